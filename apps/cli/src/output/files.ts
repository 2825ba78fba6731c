import { openSync, writeFileSync } from 'node:fs'
import { WeftError } from '@weft/core'
import { divertPrinting } from './terminal.ts'

/** Opens a file at once, so that a bad path stops a command before it begins. `-` is standard output. */
export function outputTo(path: string, flag: string): (text: string) => void {
  if (path === '-') {
    divertPrinting()
    return (text) => process.stdout.write(text)
  }
  try {
    const file = openSync(path, 'w')
    return (text) => writeFileSync(file, text)
  } catch (error) {
    const message = `This cannot be written (${(error as NodeJS.ErrnoException).code}).`
    throw new WeftError({
      code: 'unwritable',
      message,
      file: path,
      hint: `Give ${flag} a file in a folder that exists.`,
    })
  }
}

export function jsonLinesTo(path: string | undefined, flag: string): ((value: unknown) => void) | undefined {
  const write = path === undefined ? undefined : outputTo(path, flag)
  return write && ((value) => write(`${JSON.stringify(value)}\n`))
}
