import { chmodSync, existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { WeftError } from '../errors.ts'
import { errorCode } from '../files/read-text.ts'

/** Replaces a file whole or not at all. It keeps its permissions, and a link to it stays a link. */
export function writeWhole(path: string, text: string, shownAs = path, mode?: number): void {
  const exists = existsSync(path)
  const isFile = exists && statSync(path).isFile()
  const target = isFile ? realpathSync(path) : path
  const draft = `${target}.${process.pid}.tmp`
  try {
    // A rename would put a plain file in the place of a device or a pipe.
    if (exists && !isFile) return void writeFileSync(target, text)
    writeFileSync(draft, text, { mode })
    if (exists) chmodSync(draft, statSync(target).mode)
    renameSync(draft, target)
  } catch (error) {
    if (existsSync(draft)) rmSync(draft)
    throw new WeftError({
      code: 'unwritable',
      message: `This file cannot be written (${errorCode(error)}).`,
      file: shownAs,
      hint: 'Check that its folder exists, and that you may write there.',
    })
  }
}

/** The text with the byte-order mark and the line endings that the file has now. */
export function savedLike(path: string, text: string): string {
  const saved = existsSync(path) ? readFileSync(path, 'utf8') : ''
  return (saved.startsWith('\ufeff') ? '\ufeff' : '') + (saved.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text)
}
