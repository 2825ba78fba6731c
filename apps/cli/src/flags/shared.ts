import { type Command, InvalidArgumentError, Option } from 'commander'

export const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value]

export function wholeNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text)
  throw new InvalidArgumentError('Give a whole number.')
}

type Action = (flags: never, ...args: never[]) => Promise<number>

/** A command's code is loaded only once it runs, so that --help and mistakes in flags answer at once. */
export const actionsOf =
  <Module extends Record<keyof Module, Action>>(load: () => Promise<Module>) =>
  (name: keyof Module) =>
  async (...given: unknown[]): Promise<void> => {
    const command = given.at(-1) as Command
    const { chooseFormat } = await import('../output/answer.ts')
    chooseFormat(command.opts().format)
    const run: Action = (await load())[name]
    process.exitCode = await run(command.optsWithGlobals() as never, ...(command.processedArgs as never[]))
  }

export const withTimes = (command: Command): Command =>
  command
    .option('-s, --start <time>', 'the first date or time, such as 2024-01-31 or "1 week ago"')
    .option('-e, --end <time>', 'the last date, or the time to stop before')
    .option('--execution-time <time>', 'act as if it were this time')

/** dbt's ways to pick models. */
export const withSelection = (command: Command): Command =>
  command
    .option('--select <selectors...>', 'only these models')
    .option('--exclude <selectors...>', 'leave these models out')
    .option('--selector <name>', 'only the models of this selector in selectors.yml')

/** Flags of SQLMesh that change nothing here, accepted so that its scripts run. */
export function accepting(command: Command, ...flags: readonly string[]): Command {
  for (const flag of flags) command.addOption(new Option(flag).hideHelp())
  return command
}

/** Gives `--format json` to each command that has no formats of its own. The output of `lsp` is its protocol. */
export function addFormats(command: Command): void {
  for (const one of command.commands) addFormats(one)
  if (command.commands.length > 0 || command.name() === 'lsp') return
  if (command.options.some(({ long }) => long === '--format')) return
  command.addOption(new Option('--format <format>', 'with json, print the result as data').choices(['text', 'json']))
}
