import { Argument, type Command, InvalidArgumentError, Option } from 'commander'
import { accepting, actionsOf, collect, wholeNumber } from './shared.ts'

const runs = actionsOf(() => import('../commands/tools.ts'))
const runsOnState = actionsOf(() => import('../commands/state.ts'))

function twoNames(text: string): [string, string] {
  const [, source, target] = /^((?:"[^"]*"|`[^`]*`|[^:"`])+):((?:"[^"]*"|`[^`]*`|[^:"`])+)$/.exec(text) ?? []
  if (source && target) return [source, target]
  throw new InvalidArgumentError('Write SOURCE:TARGET, such as prod:dev or raw.old:raw.new.')
}

function addTableDiff(program: Command): void {
  const command = program
    .command('table_diff')
    .description("compare two tables, or models' rows in two environments")
    .argument('<source:target>', 'two tables, or two environments', twoNames)
    .argument('[model]', 'the model to compare between environments')
  accepting(command, '--temp-schema <schema>')
    .option('-m, --select-model <selector>', 'compare these models between environments', collect)
    .option('-o, --on <key>', 'a key column, or "s.a = t.b" (default: the grain)', collect)
    .option('-s, --skip-columns <column>', 'leave this column out', collect)
    .option('--where <condition>', 'compare only the rows of each side that meet this')
    .option('--show-sample', 'show rows that differ')
    .option('--limit <rows>', 'the most rows of each kind to show', wholeNumber, 20)
    .option('-d, --decimals <digits>', 'compare floats and decimals to this many decimals', wholeNumber, 3)
    .option('--skip-grain-check', 'do not warn of keys that repeat or are NULL')
    .option('--warn-grain-check', 'compare whole rows where there is no grain')
    .option('--schema-diff-ignore-case', 'do not list names that differ only in letter case')
    .action(runs('tableDiff'))
}

function addState(program: Command): void {
  const state = program.command('state').description("export or import Weft's state")
  accepting(state.command('export').description('write state to a file'), '--no-confirm')
    .requiredOption('-o, --output-file <file>', 'the file to write')
    .option('--environment <environment>', 'only this environment and its tables', collect)
    .addOption(new Option('--local', "the project's models as its files have them").conflicts('environment'))
    .action(runsOnState('exportState'))
  state
    .command('import')
    .description('read state from a file that state export wrote')
    .requiredOption('-i, --input-file <file>', 'the file to read')
    .option('--replace', 'forget the environments that the file lacks')
    .option('--no-confirm', 'do not ask')
    .action(runsOnState('importState'))
  program
    .command('migrate')
    .description("bring state to this release's format, with a backup")
    .action(runsOnState('migrate'))
  program.command('rollback').description('undo the last migration of state').action(runsOnState('rollback'))
  program
    .command('destroy')
    .description('drop every table and view that Weft made, and its state')
    .option('--no-confirm', 'do not ask')
    .action(runsOnState('destroy'))
}

function addCompletion(program: Command): void {
  program
    .command('completion')
    .description('print the script that completes weft in a shell')
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish']))
    .action(actionsOf(() => import('../completion/scripts.ts'))('printScript'))
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => (await import('../completion/complete.ts')).printCompletions(program, words))
}

export function addTools(program: Command): void {
  program
    .command('create_external_models')
    .description("declare the models' source tables in external_models.yaml, from the warehouse")
    .option('--strict', 'fail, and write nothing, if a source is not in the warehouse')
    .action(runs('createExternalModels'))
  program
    .command('pull')
    .description("fill a local DuckDB gateway with a sample of the models' sources")
    .argument('[sources...]', 'only these')
    .requiredOption('--from <gateway>', 'the gateway to read from')
    .option('--limit <rows>', 'the most rows of each source (default: 10000)', wholeNumber)
    .option('--where <condition>', 'take only rows that meet this')
    .option('--overwrite', 'also replace local tables that no pull made')
    .action(runs('pull'))
  addTableDiff(program)
  program
    .command('table_name')
    .description("print the name of a model's physical table")
    .argument('<model>')
    .option('--env, --environment <environment>', 'the environment (default: prod)')
    .option('--prod', "the table that prod will use for that environment's version")
    .action(runs('tableName'))
  program.command('clean').description('remove the cache').action(runs('clean'))
  addState(program)
  addCompletion(program)
  program
    .command('schema')
    .description('print the JSON Schema of a kind of YAML file')
    .addArgument(new Argument('<kind>').choices(['config', 'tests', 'external_models', 'exposures']))
    .action(runs('schema'))
}
