import { type Command, Option } from 'commander'
import { accepting, actionsOf, collect, wholeNumber, withSelection, withTimes } from './shared.ts'

const runs = actionsOf(() => import('../commands/planning.ts'))

const withReports = (command: Command): Command =>
  command
    .option('--events <file>', 'write a line of JSON for each event; - is standard output')
    .option('--run-results <file>', "write what came of it in the shape of dbt's run_results.json")
    .option('--openlineage <file>', 'write a line for each OpenLineage event')

const withApproval = (command: Command): Command =>
  withReports(command)
    .option('--auto-apply', 'apply without asking')
    .option('--explain', 'show the exact SQL, and apply nothing')
    .addOption(
      new Option('--format <format>', 'print the plan as json or markdown, and apply nothing').choices([
        'text',
        'json',
        'markdown',
      ]),
    )
    .option('--out <file>', 'save the plan for weft apply, and apply nothing')
    .option('--no-diff', 'leave out the text of edits')
    .option('--forward-only', "keep prod's incremental tables, and apply changes from now on")
    .option('--allow-destructive-model <selector>', 'let these models lose columns or history', collect)
    .option('-v, --verbose', 'list every model, however many there are')

export function addPlanning(program: Command): void {
  const plan = program
    .command('plan')
    .description('show what would change in an environment, then build and promote it')
    .argument('[environment]', 'prod, unless given')
  accepting(
    withApproval(withSelection(withTimes(plan))),
    '--no-prompts',
    '--no-auto-categorization',
    '--enable-preview',
  )
    .option('--create-from <environment>', 'the base of a new environment (default: prod)')
    .option('--include-unmodified', 'give a development environment a view of every model')
    .option('--select-model <selector>', 'take local edits of these models only', collect)
    .option('-r, --restate-model <selector>', 'compute these models, and their readers, again', collect)
    .option('--backfill-model <selector>', 'fill only these models and their ancestors', collect)
    .option('--skip-backfill', 'apply, but leave the tables unfilled')
    .addOption(new Option('--dry-run').hideHelp().implies({ skipBackfill: true }))
    .option('--empty-backfill', 'record ranges as filled without computing them')
    .option('--no-gaps', 'refuse a table that lacks ranges which the one it replaces has')
    .option('--full-refresh', 'build edited incremental models anew, though they are forward-only')
    .option('--audits-warn', 'let no audit block')
    .option('--effective-from <time>', 'with --forward-only, compute again from this time')
    .option('--allow-additive-model <selector>', 'let these models gain columns in place', collect)
    .option('--rewind-model <selector>', 'take these SCD models back to how they stood at --rewind-to', collect)
    .option('--rewind-to <time>', 'the time to rewind to')
    .option('--min-intervals <count>', 'with --start, still give each model this many intervals', wholeNumber)
    .option('--diff-rendered', 'show edits as differences of the rendered queries')
    .option('--run', 'also fill what is due')
    .option('--ignore-cron', 'fill every finished interval, whatever the cron says')
    .option('--data-diff <environment>', 'with markdown, compare the changed models with their rows there')
    .option('--skip-linter', 'do not lint the models first')
    .option('--skip-tests', 'do not run the unit tests first')
    .action(runs('plan'))
  withReports(program.command('apply'))
    .description('apply a saved plan, unless its environment has moved')
    .argument('<file>')
    .option('--model <selector>', "only these models' steps, and no promotion", collect)
    .addOption(
      new Option('--step <index>', 'only this step, counting from 0, and no promotion')
        .argParser(wholeNumber)
        .conflicts('model'),
    )
    .action(runs('apply'))
  withTimes(
    withSelection(
      withReports(program.command('run'))
        .description('fill what is due, with the models that are deployed')
        .argument('[environment]'),
    ),
  )
    .addOption(
      new Option('--model <selector>', 'run these models alone, and do not clean up: one task of many')
        .argParser<string[]>(collect)
        .conflicts('selectModel'),
    )
    .option('--select-model <selector>', 'run only these models and their ancestors', collect)
    .option('--no-auto-upstream', 'leave out the ancestors of selected models')
    .option('--ignore-cron', 'fill every finished interval, whatever the cron says')
    .option('--refresh-model <selector>', 'run these models now, though nothing of theirs is due', collect)
    .option('--audits-warn', 'let no audit block')
    .option('--skip-janitor', 'do not clean up first')
    .option(
      '--exit-on-env-update <code>',
      'stop with this code if a plan changes the environment meanwhile',
      wholeNumber,
    )
    .action(runs('run'))
  withApproval(
    program.command('revert').description('put an environment back to an earlier revision').argument('[environment]'),
  )
    .option('--to <revision>', 'the revision (default: the one before the present)', wholeNumber)
    .option('--execution-time <time>', 'act as if it were this time')
    .addOption(new Option('--no-prompts').hideHelp())
    .action(runs('revert'))
  const intervals = program
    .command('check_intervals')
    .description('list the ranges that are due and not filled')
    .argument('[environment]')
  withTimes(intervals)
    .option('--no-signals', 'take every range as ready, without asking signals')
    .option('--select-model <selector>', 'only these models', collect)
    .action(runs('checkIntervals'))
}
