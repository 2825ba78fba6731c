import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createProtocolConnection } from 'vscode-languageserver-protocol/node.js'

/** Starts `weft lsp` for a folder, and talks to it over standard input and output as an editor does. */
export async function startEditor([program, ...args], folder, options = {}) {
  const child = spawn(program, [...args, 'lsp'], { ...options, stdio: ['pipe', 'pipe', 'inherit'] })
  const ended = once(child, 'close')
  const connection = createProtocolConnection(child.stdout, child.stdin)
  const root = pathToFileURL(folder).href
  const uriOf = (path) => pathToFileURL(join(folder, path)).href
  const pathOf = (uri) => decodeURIComponent(uri.slice(root.length + 1))
  const [texts, diagnostics, messages] = [new Map(), new Map(), []]
  let [version, onPublished] = [0, () => {}]
  connection.onNotification('textDocument/publishDiagnostics', (told) => {
    diagnostics.set(pathOf(told.uri), told.diagnostics)
    onPublished(pathOf(told.uri))
  })
  connection.onNotification('window/showMessage', ({ message }) => void messages.push(message))
  connection.listen()
  const { capabilities } = await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: root,
    capabilities: {},
  })
  await connection.sendNotification('initialized', {})
  const ask = (method, path, more) =>
    connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(path) }, ...more })
  return {
    ...{ capabilities, diagnostics, messages, ask, pathOf },
    textOf: (path) => texts.get(path) ?? readFileSync(join(folder, path), 'utf8'),
    /** Opens or changes a document. Resolves once every diagnostic that follows from that has come. */
    async type(path, text) {
      const published = new Promise((resolve) => {
        onPublished = (told) => told === path && resolve()
      })
      const textDocument = { uri: uriOf(path), version: ++version, languageId: 'sql', text }
      const [method, more] = texts.has(path) ? ['didChange', { contentChanges: [{ text }] }] : ['didOpen']
      texts.set(path, text)
      await connection.sendNotification(`textDocument/${method}`, { textDocument, ...more })
      await published
      // Answers come after all that was sent before them.
      await ask('prepareRename', '..', { position: { line: 0, character: 0 } })
    },
    async close(path) {
      texts.delete(path)
      await connection.sendNotification('textDocument/didClose', { textDocument: { uri: uriOf(path) } })
    },
    /** Gives the server's exit code. */
    async stop() {
      await connection.sendRequest('shutdown')
      await connection.sendNotification('exit')
      const [code] = await ended
      connection.dispose()
      return code
    },
  }
}
