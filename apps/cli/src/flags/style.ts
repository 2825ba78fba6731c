import { type Command, InvalidArgumentError, Option } from 'commander'
import { actionsOf, collect, wholeNumber } from './shared.ts'

const runs = actionsOf(() => import('../commands/style.ts'))

const MOST_SPACES = 32

function spaces(text: string): number {
  if (wholeNumber(text) <= MOST_SPACES) return Number(text)
  throw new InvalidArgumentError(`Give at most ${MOST_SPACES}.`)
}

function letterCase(text: string): string {
  if (/^(upper|lower)$/i.test(text)) return text.toLowerCase()
  throw new InvalidArgumentError('Give upper or lower.')
}

export const withStyle = (command: Command): Command =>
  command
    .option('--normalize', 'put names without quotes in lower case')
    .option('--pad <spaces>', "indent a clause's list by this much", spaces)
    .option('--indent <spaces>', 'indent conditions and brackets by this much', spaces)
    .option('--normalize-functions <case>', 'write the names of functions in upper or lower case', letterCase)
    .option('--leading-comma', 'start lines with commas')
    .option('--max-text-width <columns>', 'break lines that are longer than this', wholeNumber)

export function addStyle(program: Command): void {
  withStyle(program.command('format').description('format the SQL files of models and audits'))
    .argument('[paths...]', 'files or folders (default: all)')
    .option('--check', 'write nothing, and exit 1 if a file would change')
    .option('-t, --transpile <dialect>', 'rewrite the files in this dialect')
    .option('--append-newline', 'end each file with a line break')
    .option('--rewrite-casts', 'write CAST(x AS T) as x::T, whatever the configuration says')
    .option('--no-rewrite-casts', 'keep CAST(x AS T)')
    .action(runs('format'))
  program
    .command('lint')
    .description('check the models by the rules of the linter; exit 1 on an error')
    .option('--model <selector>', 'only these models', collect)
    .addOption(new Option('--models <selector>').argParser<string[]>(collect).hideHelp())
    .action(runs('lint'))
}
