import { relative, resolve, sep } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Inspection, Location } from '@weft/core/editing'
import type { Position, Range } from 'vscode-languageserver'
import { TextDocument } from 'vscode-languageserver-textdocument'

/** Goes between an editor's URIs and positions, and Weft's paths and offsets, for one state of the project. */
export class Files {
  private readonly documents = new Map<string, TextDocument>()

  constructor(
    private readonly directory: string,
    readonly inspection: Inspection,
  ) {}

  uriOf(path: string): string {
    return pathToFileURL(resolve(this.directory, path)).href
  }

  /** Its line breaks may differ from the editor's, which moves no position. */
  documentOf(path: string): TextDocument {
    const document = this.documents.get(path) ?? TextDocument.create(path, '', 0, this.inspection.textOf(path))
    this.documents.set(path, document)
    return document
  }

  offsetOf(path: string, position: Position): number {
    return this.documentOf(path).offsetAt(position)
  }

  rangeOf({ file, start, end }: Location): Range {
    const document = this.documentOf(file)
    return { start: document.positionAt(start), end: document.positionAt(end) }
  }

  locationOf(location: Location): { uri: string; range: Range } {
    return { uri: this.uriOf(location.file), range: this.rangeOf(location) }
  }
}

/** Gives nothing for a document outside the project's folder. */
export function pathOf(directory: string, uri: string): string | undefined {
  const path = uri.startsWith('file:') ? relative(directory, fileURLToPath(uri)).replaceAll(sep, '/') : '..'
  return /^\.\.(\/|$)|^\w:/.test(path) ? undefined : path
}
