import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { asRead, type Inspection, LiveProject } from '@weft/core/editing'
import { type OpenOptions, openWorkspace } from '@weft/library'
import { createConnection, TextDocuments } from 'vscode-languageserver/node.js'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { Publisher } from './diagnostics.ts'
import { addFeatures, CAPABILITIES } from './features.ts'
import { Files, pathOf } from './files.ts'

/** Serves one editor over standard input and output. `optionsFor` is given the folder that the editor has open. */
export function serve(optionsFor: (root: string | undefined) => OpenOptions): void {
  const connection = createConnection(process.stdin, process.stdout)
  const documents = new TextDocuments(TextDocument)
  const publisher = new Publisher(connection)
  let directory = ''
  let live: LiveProject | undefined

  function publish(inspection: Inspection, edited?: string): void {
    const open = documents.keys().flatMap((uri) => pathOf(directory, uri) ?? [])
    publisher.publish(new Files(directory, inspection), open, edited)
  }

  async function draft(uri: string, text?: string): Promise<void> {
    const path = pathOf(directory, uri)
    if (live && path) publish(await live.draft(path, text && asRead(text)), path)
  }

  connection.onInitialize(({ workspaceFolders, rootUri }) => {
    const root = workspaceFolders?.[0]?.uri ?? rootUri
    const options = optionsFor(root?.startsWith('file:') ? fileURLToPath(root) : undefined)
    directory = resolve(options.directory)
    connection.onInitialized(() => {
      const refresh = async () => live && publish(await live.current)
      live = new LiveProject(directory, (drafts) => openWorkspace({ ...options, drafts }), refresh)
      refresh()
    })
    return { capabilities: CAPABILITIES, serverInfo: { name: 'weft' } }
  })
  connection.onShutdown(() => live?.close())
  documents.onDidChangeContent(({ document }) => draft(document.uri, document.getText()))
  documents.onDidClose(({ document }) => draft(document.uri))
  addFeatures(connection, async (uri) => {
    const path = pathOf(directory, uri)
    return live && path ? { files: new Files(directory, await live.current), path } : undefined
  })
  documents.listen(connection)
  connection.listen()
}
