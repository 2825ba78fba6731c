import { diagnosticsOf, listed, markdownText } from '@weft/core'
import * as editing from '@weft/core/editing'
import {
  CompletionItemKind,
  type Connection,
  LSPErrorCodes,
  MessageType,
  type Position,
  ResponseError,
  type ServerCapabilities,
  ShowMessageNotification,
  TextDocumentSyncKind,
  type TextEdit,
} from 'vscode-languageserver'
import type { Files } from './files.ts'

export const CAPABILITIES: ServerCapabilities = {
  textDocumentSync: TextDocumentSyncKind.Incremental,
  completionProvider: { triggerCharacters: ['.', '@', "'"] },
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  renameProvider: { prepareProvider: true },
  documentFormattingProvider: true,
}

const KINDS = {
  model: CompletionItemKind.Class,
  column: CompletionItemKind.Field,
  macro: CompletionItemKind.Function,
  variable: CompletionItemKind.Variable,
}
const MOST_HOVERED_COLUMNS = 60

function hoverText({ title, detail, description, columns = [] }: editing.Hover): string {
  const plain = (text = '') => markdownText(text)
  const rows = columns
    .slice(0, MOST_HOVERED_COLUMNS)
    .map(
      (column) =>
        `- **${plain(column.name)}** ${[column.type, column.description].filter(Boolean).map(plain).join(': ')}`,
    )
  const more = columns.length > rows.length ? [`- and ${columns.length - rows.length} more`] : []
  return [`**${plain(title)}** ${plain(detail)}`, plain(description), [...rows, ...more].join('\n')]
    .filter(Boolean)
    .join('\n\n')
}

interface Request {
  readonly textDocument: { readonly uri: string }
  readonly position?: Position
}

/** Gives the project with every edit so far, and the path of a document in it. */
export type Locate = (uri: string) => Promise<{ files: Files; path: string } | undefined>

export function addFeatures(connection: Connection, locate: Locate): void {
  const answer =
    <Params extends Request, Result>(work: (files: Files, path: string, offset: number, params: Params) => Result) =>
    async (params: Params): Promise<NonNullable<Awaited<Result>> | null> => {
      const found = await locate(params.textDocument.uri)
      if (!found) return null
      const { files, path } = found
      try {
        return (await work(files, path, params.position ? files.offsetOf(path, params.position) : 0, params)) ?? null
      } catch (error) {
        const [fault] = diagnosticsOf(error) ?? []
        if (!fault) throw error
        throw new ResponseError(
          LSPErrorCodes.RequestFailed,
          [fault.file && `${fault.file}:`, fault.message, fault.hint].filter(Boolean).join(' '),
        )
      }
    }

  connection.onCompletion(
    answer((files, file, end) => {
      const { start, items } = editing.complete(files.inspection, file, end)
      const range = files.rangeOf({ file, start, end })
      return items.map(({ label, kind, detail, description }, i) => ({
        label,
        kind: KINDS[kind],
        detail,
        documentation: description,
        sortText: String(i).padStart(6, '0'),
        textEdit: { range, newText: label },
      }))
    }),
  )
  connection.onHover(
    answer((files, path, offset) => {
      const hover = editing.hover(files.inspection, path, offset)
      return (
        hover && {
          contents: { kind: 'markdown' as const, value: hoverText(hover) },
          range: files.rangeOf(hover.location),
        }
      )
    }),
  )
  connection.onDefinition(
    answer((files, path, offset) => {
      const location = editing.definition(files.inspection, path, offset)
      return location && files.locationOf(location)
    }),
  )
  connection.onReferences(
    answer((files, path, offset) =>
      editing.references(files.inspection, path, offset).map((one) => files.locationOf(one)),
    ),
  )
  connection.onPrepareRename(
    answer((files, path, offset) => {
      const location = editing.renamable(files.inspection, path, offset)
      return location && files.rangeOf(location)
    }),
  )
  connection.onRenameRequest(
    answer(async (files, path, offset, { newName }) => {
      const { edits, mentionedIn } = await editing.rename(files.inspection, path, offset, newName)
      const message = `These also hold the old name, and are left as they are: ${listed(mentionedIn, 10)}.`
      if (mentionedIn.length > 0)
        connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message })
      const changes: Record<string, TextEdit[]> = {}
      for (const edit of edits) {
        const { uri, range } = files.locationOf(edit)
        changes[uri] = [...(changes[uri] ?? []), { range, newText: edit.text }]
      }
      return { changes }
    }),
  )
  connection.onDocumentFormatting(
    answer((files, file) => {
      const [text, newText] = [files.documentOf(file).getText(), editing.formatted(files.inspection, file)]
      return newText === undefined || newText === text
        ? []
        : [{ range: files.rangeOf({ file, start: 0, end: text.length }), newText }]
    }),
  )
}
