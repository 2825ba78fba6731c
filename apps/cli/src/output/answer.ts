import { divertPrinting, print } from './terminal.ts'

let wantsJson = false
let hasAnswered = false

/** With `--format json`, standard output holds one JSON value, and all that is for people goes to standard error. */
export function chooseFormat(format: unknown): void {
  wantsJson = format === 'json'
  if (wantsJson || format === 'markdown') divertPrinting()
}

export function printJson(value: unknown): void {
  hasAnswered = true
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`)
}

/** Gives a command's result: as JSON if that is wanted, and otherwise as `show` puts it. */
export function answer<T>(value: T, show: (value: T) => unknown = () => {}): void {
  if (!wantsJson) show(value)
  else if (!hasAnswered) printJson(value)
}

export const answerSql = (sql: string): void => answer({ sql }, () => print(sql))
