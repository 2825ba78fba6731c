import { diagnosticsOf } from '@weft/core'
import { formatDiagnostic } from '@weft/sql'
import { EXIT } from '../exit-codes.ts'
import { answer } from './answer.ts'
import { harmless, plural, printError, red } from './terminal.ts'

const MOST_SHOWN = 200

/** Shows the user's faults without a stack trace. Anything else is a fault of Weft's own, and its trace is what mends it. */
export function reportError(error: unknown): void {
  const diagnostics = diagnosticsOf(error)
  process.exitCode = diagnostics?.[0]?.code === 'not-ready' ? EXIT.notReady : EXIT.failed
  answer({ errors: diagnostics ?? [{ code: 'internal', message: String(error) }] })
  if (!diagnostics) {
    printError(
      `Weft has hit a fault of its own. Please report it, with this trace:\n${error instanceof Error ? error.stack : error}`,
    )
    return
  }
  for (const diagnostic of diagnostics.slice(0, MOST_SHOWN))
    printError(`${red('error:')} ${harmless(formatDiagnostic(diagnostic))}`)
  if (diagnostics.length > 1)
    printError(
      `\n${plural(diagnostics.length, 'error')}${diagnostics.length > MOST_SHOWN ? `, of which the first ${MOST_SHOWN} are shown` : ''}.`,
    )
}
