import { readFileSync } from 'node:fs'
import { WeftError } from '../errors.ts'

/** The `code` of an error from Node, such as ENOENT. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined
}

const MISSING = ['There is no such file.', 'Check the path, and its letter case.'] as const
const CAUSES: Readonly<Record<string, readonly [message: string, hint: string]>> = {
  ENOENT: MISSING,
  ENOTDIR: MISSING,
  EISDIR: ['This is a folder, not a file.', 'Give the path of a file.'],
  EACCES: ['There is no permission to read this.', 'Make it readable for the user who runs Weft.'],
  ERR_ENCODING_INVALID_ENCODED_DATA: ['The file is not UTF-8 text.', 'Save it as UTF-8.'],
}

/** Turns a failure to read `file` into a WeftError. Anything else is returned as it is. */
export function unreadable(error: unknown, file: string): unknown {
  const code = errorCode(error)
  if (code === undefined) return error
  const [message, hint] = CAUSES[code] ?? [`This cannot be read (${code}).`, 'Check the file and its disk.']
  return new WeftError({ code: message === MISSING[0] ? 'missing-file' : 'unreadable-file', message, file, hint })
}

/** Text with the line breaks that all offsets count on. */
export const asRead = (text: string): string => text.replace(/\r\n?/g, '\n')

let utf8: InstanceType<typeof TextDecoder> | undefined

/** A file's UTF-8 text, with no byte-order mark and `\n` for each line break. Throws a WeftError that calls the file `shownAs`. */
export function readText(path: string, shownAs = path): string {
  utf8 ??= new TextDecoder('utf-8', { fatal: true })
  try {
    return asRead(utf8.decode(readFileSync(path)))
  } catch (error) {
    throw unreadable(error, shownAs)
  }
}
