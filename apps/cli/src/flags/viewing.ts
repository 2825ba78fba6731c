import type { Command } from 'commander'
import { accepting, actionsOf, wholeNumber } from './shared.ts'

const runs = actionsOf(() => import('../commands/viewing.ts'))

export function addViewing(program: Command): void {
  accepting(program.command('ui'), '--mode <mode>')
    .description('serve the catalogue, lineage, an editor, plans and environments to a browser on this machine')
    .option('--port <number>', 'the port to listen on; 0 picks a free one (default: 8000)', wholeNumber)
    .action(runs('ui'))
  program
    .command('docs')
    .description('publish the catalogue')
    .command('build')
    .description('write the catalogue and lineage as a site that needs no server')
    .option('--out <folder>', 'where to write it', 'site')
    .action(runs('buildDocs'))
  // Editors' clients add these of their own accord.
  accepting(program.command('lsp'), '--stdio', '--clientProcessId <id>')
    .description('serve an editor over standard input and output')
    .action(runs('lsp'))
}
