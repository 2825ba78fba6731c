import { styleText } from 'node:util'

const colours = process.env.FORCE_COLOR
  ? process.env.FORCE_COLOR !== '0'
  : process.stdout.isTTY && process.stdout.hasColors()

const style =
  (format: Parameters<typeof styleText>[0]) =>
  (text: string): string =>
    colours ? styleText(format, text, { validateStream: false }) : text

export const bold = style('bold')
export const dim = style('dim')
export const red = style('red')
export const green = style('green')
export const yellow = style('yellow')
export const cyan = style('cyan')

// When the reader has gone, as with `| head`, the command still finishes what it is writing to the warehouse.
process.stdout.on('error', () => {})

let forPeople: NodeJS.WriteStream = process.stdout

/** Leaves standard output to what another program reads. */
export function divertPrinting(): void {
  forPeople = process.stderr
}

/** Whether printing goes to standard output, and that is a terminal. */
export const isInteractive = (): boolean => forPeople === process.stdout && process.stdout.isTTY

export function print(text = ''): void {
  forPeople.write(`${text}\n`)
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`)
}

/** Users' text with its control characters spelled out, so that it cannot steer the terminal. */
export const harmless = (text: string): string =>
  text.replace(/(?![\n\t])\p{Cc}/gu, (c) => JSON.stringify(c).slice(1, -1).replace(c, '?'))

export { plural } from '@weft/core'

export const indent = (text: string, by: number): string => text.replace(/^(?=.)/gm, ' '.repeat(by))
