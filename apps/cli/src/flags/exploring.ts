import { type Command, Option } from 'commander'
import { actionsOf, collect, wholeNumber } from './shared.ts'

const runs = actionsOf(() => import('../commands/exploring.ts'))

function addMetrics(metrics: Command): void {
  metrics
    .command('list')
    .description('check the metrics and list them; for those named, with their dimensions')
    .argument('[names...]')
    .action(runs('listMetrics'))
  metrics
    .command('query')
    .description('compute metrics and print their rows')
    .argument('<names...>')
    .option('-d, --dimension <expression>', 'group by this column or expression', collect)
    .option('-w, --where <condition>', 'keep only these rows, in every measure', collect)
    .addOption(
      new Option('--time-grain <grain>', 'group by time').choices(['hour', 'day', 'week', 'month', 'quarter', 'year']),
    )
    .option('--time-column <column>', "the time to go by (default: each measured model's own)")
    .option('-s, --start <time>', 'the first date or time')
    .option('-e, --end <time>', 'the last date, or the time to stop before')
    .option('--via <model>', 'join through this model, where there is more than one way', collect)
    .option('--order-by <column>', 'sort by this column, as in "revenue DESC"', collect)
    .option('--limit <rows>', 'the most rows to print', wholeNumber)
    .option('--environment <name>', 'the environment to read (default: prod)')
    .option('--sql', 'print the SQL, and run nothing')
    .action(runs('queryMetrics'))
}

export function addExploring(program: Command): void {
  program
    .command('lineage')
    .description('show where a model or a column comes from, and what uses it')
    .argument('<name>', 'MODEL, MODEL.COLUMN, metric:NAME or exposure:NAME')
    .option('--up', 'only what it comes from')
    .option('--down', 'only what uses it')
    .option('--depth <steps>', 'the most steps to follow', wholeNumber)
    .option('--columns', "list a model's columns, with their sources and descriptions")
    .addOption(new Option('--format <format>', 'how to print it').choices(['tree', 'json', 'mermaid']).default('tree'))
    .action(runs('lineage'))
  program
    .command('dag')
    .description('draw the models in one HTML file')
    .argument('<file>')
    .option('--select-model <selector>', 'only these models', collect)
    .action(runs('dag'))
  addMetrics(program.command('metrics').description('list metrics, or compute them'))
  program
    .command('rewrite')
    .description('print plain SQL for a query that selects METRIC(name)')
    .argument('<sql>')
    .option('--read <dialect>', "the dialect that it is in (default: the project's)")
    .option('--write <dialect>', "the dialect to print (default: the project's)")
    .action(runs('rewrite'))
}
