import { Argument, type Command, Option } from 'commander'
import { accepting, actionsOf, wholeNumber } from './shared.ts'

const runs = actionsOf(() => import('../commands/automation.ts'))

export function addAutomation(program: Command): void {
  program
    .command('manifest')
    .description("print the project in the shape of dbt's manifest.json")
    .action(runs('manifest'))
  const ci = program.command('ci').description('take a pull request from its checks to prod')
  ci.command('init')
    .description("write the host's workflow file")
    .addArgument(new Argument('[host]', 'where the repository is').choices(['github', 'gitlab']).default('github'))
    .action(runs('ciInit'))
  for (const [host, title] of [
    ['github', 'GitHub'],
    ['gitlab', 'GitLab'],
  ] as const)
    accepting(ci.command(host), '--full-logs')
      .description(`in a job on ${title}: check, build, comment on and deploy its request`)
      .addArgument(new Argument('[run-all]', "changes nothing; SQLMesh's bot takes it").choices(['run-all']))
      .option('--request <number>', "the request's number, if the job is not its own", wholeNumber)
      .addOption(new Option('--host <host>').default(host).hideHelp())
      .action(runs('ci'))
}
