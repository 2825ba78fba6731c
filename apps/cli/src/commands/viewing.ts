import { once } from 'node:events'
import { join } from 'node:path'
import { answer } from '../output/answer.ts'
import { plural, print, printError } from '../output/terminal.ts'
import { part } from '../parts.ts'
import { type GlobalFlags, inWorkspace, optionsOf } from './workspace.ts'

const USUAL_PORT = 8000

export const ui = (flags: GlobalFlags & { readonly port?: number }): Promise<number> =>
  inWorkspace(flags, async () => {
    const server = await part('ui').serve(optionsOf(flags), flags.port ?? USUAL_PORT)
    answer({ url: server.url }, () => print(server.url))
    printError(
      'Open this address in a browser. Whoever has it can edit and deploy the project. Ctrl+C stops the server.',
    )
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')])
    await server.close()
    return true
  })

export const buildDocs = (flags: GlobalFlags & { readonly out: string }): Promise<number> =>
  inWorkspace(flags, async () => {
    const models = await part('ui').buildSite(optionsOf(flags), flags.out)
    answer({ folder: flags.out, models }, () =>
      print(`Wrote the catalogue of ${plural(models, 'model')}. Open ${join(flags.out, 'index.html')} in a browser.`),
    )
    return true
  })

/** The editor says where the project is, unless a flag does. The server ends the process. */
export function lsp(flags: GlobalFlags): Promise<number> {
  const isPlaced = flags.paths !== undefined || flags.projectDir !== undefined
  part('lsp').serve((root) =>
    isPlaced || !root ? optionsOf(flags) : { ...optionsOf({ ...flags, projectDir: root }), workingDirectory: root },
  )
  return new Promise(() => {})
}
