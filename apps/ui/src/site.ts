import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { WeftError } from '@weft/core'
import { type Catalogue, catalogueText } from '@weft/core/editing'
import { type OpenOptions, openWorkspace } from '@weft/library'
import { page } from './page.ts'

const MARK = '<meta name="generator" content="Weft">\n'

function write(folder: string, catalogue: string): void {
  const index = join(folder, 'index.html')
  if (existsSync(index) && !readFileSync(index, 'utf8').includes(MARK))
    throw new WeftError({
      code: 'file-exists',
      message: 'Weft did not write this page.',
      file: index,
      hint: 'Give --out another folder.',
    })
  mkdirSync(folder, { recursive: true })
  cpSync(join(import.meta.dirname, 'site'), join(folder, 'assets'), { recursive: true })
  // A script, since a page that is opened as a file may fetch nothing.
  writeFileSync(join(folder, 'assets/catalogue.js'), `self.weftCatalogue = ${JSON.stringify(catalogue)}\n`)
  writeFileSync(
    index,
    page('<script src="assets/catalogue.js"></script>\n<script src="assets/main.js"></script>', MARK),
  )
}

/** Writes the catalogue and lineage as a static site. Gives how many models it has. */
export async function buildSite(options: OpenOptions, folder: string): Promise<number> {
  const workspace = openWorkspace(options)
  const project = await workspace.loadSparingWarehouse().finally(() => workspace.close())
  const text = catalogueText(project, workspace)
  const { faults, entries }: Catalogue = JSON.parse(text)
  if (faults.length > 0) throw new WeftError(faults)
  try {
    write(folder, text)
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    if (error instanceof WeftError || !code) throw error
    const hint = 'Give --out a folder that you may write to.'
    throw new WeftError({ code: 'unwritable', message: `The site cannot be written (${code}).`, file: folder, hint })
  }
  return entries.filter(({ type }) => type === 'model').length
}
