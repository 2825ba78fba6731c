import type { Command } from 'commander'
import { accepting, actionsOf, collect, wholeNumber, withSelection, withTimes } from './shared.ts'
import { withStyle } from './style.ts'

const runs = actionsOf(() => import('../commands/checking.ts'))

export function addChecking(program: Command): void {
  withSelection(withTimes(program.command('audit').description('run the audits on the tables that are built')))
    .option('--model <selector>', 'only these models', collect)
    .action(runs('audit'))
  withStyle(
    withTimes(
      program.command('render').description("print a model's query with its macros expanded").argument('<model>'),
    ),
  )
    .option('--dialect <dialect>', 'translate it to this dialect')
    .option('--expand <selector>', "put these parents' queries in place of their names", collect)
    .option('--no-format', 'print it on one line')
    .action(runs('render'))
  withTimes(
    program.command('evaluate').description("print the rows of a model's query, and write nothing").argument('<model>'),
  )
    .option('--limit <rows>', 'the most rows to fetch', wholeNumber, 1000)
    .action(runs('evaluate'))
  program
    .command('fetchdf')
    .description('run SQL on the warehouse and print its rows')
    .argument('<sql>')
    .option('--limit <rows>', 'the most rows to fetch', wholeNumber)
    .action(runs('fetchdf'))
  program
    .command('diff')
    .description('show how the files differ from an environment; exit 1 if they do')
    .argument('[environment]')
    .option('-v, --verbose', 'list every model')
    .action(runs('diff'))
  accepting(
    program.command('info').description('count the models, and check each connection and its permissions'),
    '-v, --verbose',
  )
    .option('--skip-connection', 'do not open the warehouse')
    .action(runs('info'))
}
