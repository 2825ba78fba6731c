import { type ExtensionContext, workspace } from 'vscode'
import { LanguageClient } from 'vscode-languageclient/node.js'

export async function activate({ subscriptions }: ExtensionContext): Promise<void> {
  const settings = workspace.getConfiguration('weft')
  const server = {
    command: settings.get('command', 'weft'),
    args: [...settings.get<string[]>('arguments', []), 'lsp'],
    // npm installs a command on Windows as a batch file.
    options: { cwd: workspace.workspaceFolders?.[0]?.uri.fsPath, shell: process.platform === 'win32' },
  }
  // By pattern, since other extensions give these files languages of their own.
  const documentSelector = [{ scheme: 'file', pattern: '**/*.{sql,yaml,yml}' }]
  const client = new LanguageClient('weft', 'Weft', server, { documentSelector })
  subscriptions.push(client)
  await client.start()
}
