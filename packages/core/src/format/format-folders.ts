import { existsSync, realpathSync } from 'node:fs'
import { join, resolve, sep } from 'node:path'
import type { Diagnostic } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { startsWithModelBlock } from '../foreign/format.ts'
import { Cache, cacheFolderOf } from '../project/cache.ts'
import { Faults } from '../project/faults.ts'
import type { Folder, FolderConfig } from '../project/folder.ts'
import { type ProjectFile, ProjectFiles } from '../project/project-files.ts'
import type { LoadSettings } from '../project/settings.ts'
import { savedLike, writeWhole } from '../tools/write-file.ts'
import { type FileFormatting, formatFile } from './format-file.ts'
import { restyled, type Style } from './style.ts'

export interface FormatResult {
  /** The files that were rewritten, or with `check` would be. */
  readonly changed: readonly string[]
  readonly unchanged: number
  /** How many files say `formatting false`. */
  readonly skipped: number
  /** Why other files were left as they are. */
  readonly faults: readonly Diagnostic[]
}

export interface FolderFormatting extends Pick<FileFormatting, 'transpile'> {
  open(): readonly Folder[]
  readonly style: Partial<Style>
  readonly paths: readonly string[]
  readonly check: boolean
  readonly cache: boolean
}

/** A path is looked for from the working directory, and then from each project's folder. */
function realPath(path: string, folders: readonly FolderConfig[]): string {
  const found = [resolve(path), ...folders.map(({ directory }) => resolve(directory, path))].find(existsSync)
  if (found) return realpathSync(found)
  throw new WeftError({
    code: 'missing-file',
    message: 'There is no such file or folder.',
    file: path,
    hint: 'Check the path, and its letter case.',
  })
}

/** Opening a project compiles its macros, which files that are formatted already have no need of. */
function lazySettings(open: () => readonly Folder[]): (root: string) => LoadSettings | undefined {
  let opened: readonly Folder[] | undefined
  return (root) => {
    opened ??= new Faults().attempt({ text: '' }, open) ?? []
    return opened.find((folder) => folder.root === root)?.settings
  }
}

/** Gives nothing for a template of another format, and for a file that says `formatting false`. */
export function formatOwnFile(file: ProjectFile, formatting: FileFormatting): string | undefined {
  const isTemplate =
    formatting.config.projectFormat && file.path.startsWith('models/') && !startsWithModelBlock(file.text)
  return isTemplate ? undefined : formatFile(file, formatting)
}

/** Formats each file by itself, so that a fault in one keeps no other from being formatted. */
export function formatFolders(folders: readonly FolderConfig[], options: FolderFormatting): FormatResult {
  const wanted = options.paths.map((path) => realPath(path, folders))
  const isWanted = (path: string) => {
    const real = existsSync(path) ? realpathSync(path) : path
    return wanted.some((given) => real === given || real.startsWith(given + sep))
  }
  const settingsOf = lazySettings(options.open)
  const all = new Faults()
  const changed: string[] = []
  let [unchanged, skipped] = [0, 0]
  for (const { directory, root, config } of folders) {
    const faults = all.within(root, {})
    const files = new ProjectFiles(directory, config.ignorePatterns, faults)
    const paths = ['audits', 'models'].flatMap((name) => files.find(name, '.sql'))
    const style = restyled(config.format, options.style)
    const formatted = new Cache<string>(options.cache ? cacheFolderOf(directory, config) : undefined, 'formatted', [
      style,
      config.dialect,
    ])
    for (const path of paths) {
      const hash = formatted.get(path)
      if (hash) formatted.set(path, hash)
    }
    const formatting = { config, style, formatted, settings: () => settingsOf(root), transpile: options.transpile }
    for (const file of files.read(paths.filter((path) => wanted.length === 0 || isWanted(join(directory, path))))) {
      faults.attempt(file, () => {
        const text = formatOwnFile(file, formatting)
        if (text === undefined) return skipped++
        if (text === file.text) return unchanged++
        const path = join(directory, file.path)
        if (!options.check) writeWhole(path, savedLike(path, text), file.path)
        return changed.push(root + file.path)
      })
    }
    formatted.save()
  }
  return { changed, unchanged, skipped, faults: all.list() }
}
