import type { Violation } from '@weft/core'
import { markedRange } from '@weft/core/editing'
import { type Connection, type Diagnostic, DiagnosticSeverity } from 'vscode-languageserver'
import type { Files } from './files.ts'

function diagnosticOf(violation: Violation, file: string, files: Files): Diagnostic {
  const { severity, code, message, hint } = violation
  return {
    range: files.rangeOf({ file, ...markedRange(files.documentOf(file).getText(), violation) }),
    severity: severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: 'weft',
    message: hint ? `${message}\n${hint}` : message,
  }
}

/** Tells the editor of each file's faults, whether or not it is open, and takes back those that are gone. */
export class Publisher {
  private readonly sent = new Map<string, string>()

  constructor(private readonly connection: Connection) {}

  /** An editor waits for the file that was `edited`, so that one is sent though nothing is new. */
  publish(files: Files, open: readonly string[], edited?: string): void {
    const byFile = new Map([...this.sent.keys(), ...(edited ? [edited] : [])].map((file) => [file, [] as Diagnostic[]]))
    for (const violation of files.inspection.diagnostics(open)) {
      const file = violation.file ?? edited ?? open[0] ?? 'config.yaml'
      byFile.set(file, [...(byFile.get(file) ?? []), diagnosticOf(violation, file, files)])
    }
    for (const [file, diagnostics] of byFile) {
      const text = JSON.stringify(diagnostics)
      if (file === edited || text !== this.sent.get(file))
        this.connection.sendDiagnostics({ uri: files.uriOf(file), diagnostics })
      if (diagnostics.length > 0) this.sent.set(file, text)
      else this.sent.delete(file)
    }
  }
}
