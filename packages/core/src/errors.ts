import { type Diagnostic, formatDiagnostic } from '@weft/sql'

/** An installed adapter has its own copy of Weft's errors, so `instanceof` goes by their names. */
export const branded =
  (name: string) =>
  (value: unknown): boolean =>
    (value as Error | undefined)?.name === name

/** Faults that the user can fix. They are shown without a stack trace; anything else that is thrown is a bug. */
export class WeftError extends Error {
  override readonly name = 'WeftError'
  static override [Symbol.hasInstance] = branded('WeftError')
  readonly diagnostics: readonly Diagnostic[]

  constructor(diagnostics: Diagnostic | readonly Diagnostic[]) {
    const all = [diagnostics].flat()
    super(all.map(formatDiagnostic).join('\n'))
    this.diagnostics = all
  }
}
