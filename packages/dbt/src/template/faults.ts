import { WarehouseError, WeftError } from '@weft/core'
import { JinjaError } from '@weft/jinja'
import { BUILT_IN } from './macros.ts'

/** The template must wait until the model runs. */
export class NeedsWarehouse extends Error {}

/** An error that a template raises on purpose. */
export class Raised extends Error {
  readonly hint = 'The template raised this error itself.'
}

/** A fault in a template as the user's, at its place. `file` is that of the node. */
export function placed(error: unknown, file: string, isWritten = true): unknown {
  if (!(error instanceof JinjaError)) return error
  const { cause, path = file, line, column, message, hint = 'Check the Jinja at, or just before, this place.' } = error
  if (cause instanceof NeedsWarehouse || cause instanceof WeftError) return cause
  if (cause instanceof WarehouseError && cause.nature !== 'lasting') return cause
  const inMacro = path !== file && path !== BUILT_IN
  const position = inMacro || (isWritten && error.path === file) ? { line, column } : undefined
  return new WeftError({
    code: cause instanceof Raised ? 'template-raised' : 'bad-template',
    message: inMacro ? `${message} (Called from ${file}.)` : message,
    file: inMacro ? path : file,
    position,
    hint,
  })
}
