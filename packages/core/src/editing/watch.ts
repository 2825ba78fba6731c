import { extname, relative, sep } from 'node:path'
import { watch } from 'chokidar'
import { DOCUMENT_EXTENSIONS, isOtherPath } from './documents.ts'

/** A checkout or a formatter changes many files at once. */
const SETTLE_MS = 40
const SETTINGS = ['.env', 'profiles.yml', '.dbtignore']

/** Tells of the files that change in a project's folder, by their paths from it. Gives what stops it. */
export function watchProject(directory: string, onChange: (paths: readonly string[]) => void): () => Promise<void> {
  const pathOf = (file: string) => relative(directory, file).replaceAll(sep, '/')
  const changed = new Set<string>()
  let timer: NodeJS.Timeout | undefined
  const watcher = watch(directory, {
    ignoreInitial: true,
    ignored(file, stats) {
      const path = pathOf(file)
      if (SETTINGS.includes(path)) return false
      return (
        isOtherPath(path) || (stats?.isFile() === true && !DOCUMENT_EXTENSIONS.includes(extname(path).toLowerCase()))
      )
    },
  })
  watcher.on('error', (error) => console.error(`Some files are not followed: ${(error as Error).message}`))
  watcher.on('all', (_, file) => {
    changed.add(pathOf(file))
    clearTimeout(timer)
    timer = setTimeout(() => {
      const paths = [...changed]
      changed.clear()
      onChange(paths)
    }, SETTLE_MS)
  })
  return () => {
    clearTimeout(timer)
    return watcher.close()
  }
}
