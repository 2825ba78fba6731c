import { type Diagnostic, TranspileError } from '@weft/sql'
import { WarehouseError } from './adapter.ts'
import { isFromCode, thrownText } from './code/run-code.ts'
import { WeftError } from './errors.ts'

/** What to tell the user of something that was thrown. Nothing says that it is a fault of Weft's own. */
export function diagnosticsOf(error: unknown): readonly Diagnostic[] | undefined {
  if (error instanceof WeftError || error instanceof TranspileError) return error.diagnostics
  if (error instanceof WarehouseError) return [{ code: 'warehouse', message: error.message }]
  const message = `The project's code failed where nothing was waiting for it: ${thrownText(error)}`
  return isFromCode(error) ? [{ code: 'code-failed', message, hint: 'Await each promise that it makes.' }] : undefined
}
