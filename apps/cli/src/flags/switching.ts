import { type Command, Option } from 'commander'
import { actionsOf, withSelection } from './shared.ts'

const runs = actionsOf(() => import('../commands/switching.ts'))

export function addSwitching(program: Command): void {
  program
    .command('adopt')
    .description('take over the tables that dbt or SQLMesh has built, and build nothing')
    .option('--auto-apply', 'adopt without asking')
    .option('--undo', 'give the tables back, as they were named')
    .addOption(
      new Option('--from <tool>', "whose tables they are (default: SQLMesh's if it has state here)").choices([
        'dbt',
        'sqlmesh',
      ]),
    )
    .option('--execution-time <time>', 'act as if it were this time')
    .action(runs('adopt'))
  program
    .command('convert')
    .description('write a dbt project as a native one, in a new folder')
    .option('-o, --out <folder>', 'the folder to write', 'weft_project')
    .action(runs('convert'))
  program
    .command('deps')
    .description("install a dbt project's packages")
    .option('--upgrade', 'take the newest versions, whatever package-lock.yml says')
    .action(runs('deps'))
  program
    .command('run-operation')
    .description('call a macro of a dbt project')
    .argument('<macro>')
    .option('--args <arguments>', 'its arguments, as a YAML map')
    .option('--environment <name>', 'the environment whose models it sees (default: prod)')
    .action(runs('runOperation'))
  const source = program.command('source').description("check a dbt project's sources")
  withSelection(source.command('freshness').description('say which sources are older than their limits'))
    .option('--execution-time <time>', 'act as if it were this time')
    .action(runs('freshness'))
}
