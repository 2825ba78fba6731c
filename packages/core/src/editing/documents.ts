import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { dirname, extname, join, sep } from 'node:path'
import { CODE_EXTENSIONS } from '../code/compile.ts'
import { WeftError } from '../errors.ts'
import { findFiles } from '../files/find-files.ts'
import { readText } from '../files/read-text.ts'
import { digest } from '../hash.ts'
import { savedLike, writeWhole } from '../tools/write-file.ts'

export const DOCUMENT_EXTENSIONS = ['.sql', '.yaml', '.yml', '.md', '.csv', ...CODE_EXTENSIONS]
/** Far above any model. A larger seed is for another editor. */
const MOST_BYTES = 5_000_000
/** Hidden files and profiles hold secrets, and the others are what tools put there. */
const OTHERS = ['.*', 'node_modules', 'venv', '/target', '/logs', 'profiles.yml']
const OTHER_PATH = /(^|\/)(\.|(node_modules|venv|profiles\.yml)(\/|$))|^(target|logs)(\/|$)/i

export const isOtherPath = (path: string): boolean => OTHER_PATH.test(path)

export interface Document {
  readonly path: string
  readonly text: string
  /** Stands for the bytes that were read. */
  readonly version: string
}

/** The files of a project that an editor may read and write: its text files, and none outside its folder, even by a link. */
export class Documents {
  private readonly root: string

  constructor(directory: string) {
    this.root = realpathSync(directory)
  }

  private isOwn(path: string): boolean {
    const isDocument = (name: string) => DOCUMENT_EXTENSIONS.includes(extname(name).toLowerCase()) && !isOtherPath(name)
    if (!isDocument(path) || /^\/|[\\:\0]/.test(path)) return false
    let found = join(this.root, path)
    while (!existsSync(found)) found = dirname(found)
    const real = realpathSync(found)
    const within = real.slice(this.root.length + 1).replaceAll(sep, '/')
    return (
      (real + sep).startsWith(this.root + sep) &&
      (found === join(this.root, path) ? isDocument(within) : !isOtherPath(within))
    )
  }

  /** Throws unless it is one of them, or could be. */
  placeOf(path: string): string {
    if (this.isOwn(path)) return join(this.root, path)
    const hint = `Give a path from the project's folder that ends in ${DOCUMENT_EXTENSIONS.join(' ')}.`
    throw new WeftError({
      code: 'not-a-project-file',
      message: "This is not one of the project's own files.",
      file: path,
      hint,
    })
  }

  list(): string[] {
    return findFiles(this.root, '', { extensions: DOCUMENT_EXTENSIONS, ignore: OTHERS }).filter((path) =>
      this.isOwn(path),
    )
  }

  read(path: string): Document {
    const place = this.placeOf(path)
    if (existsSync(place) && statSync(place).size > MOST_BYTES) {
      const message = `This file is larger than ${MOST_BYTES / 1e6} MB.`
      throw new WeftError({ code: 'too-large', message, file: path, hint: 'Open it in another editor.' })
    }
    // In this order, a change in between makes the version stale, and never the text.
    const version = this.versionOf(place) ?? ''
    return { path, text: readText(place, path), version }
  }

  private versionOf(place: string): string | undefined {
    return statSync(place, { throwIfNoEntry: false })?.isFile() ? digest(readFileSync(place)) : undefined
  }

  /** Writes the file if it is still at `version`. Without one, if it does not exist. */
  save(path: string, text: string, version: string | undefined): Document {
    const place = this.placeOf(path)
    if (this.versionOf(place) !== version) {
      const message =
        version === undefined ? 'This file exists already.' : 'This file has changed on disk since it was opened.'
      throw new WeftError({
        code: 'file-changed',
        message,
        file: path,
        hint: 'Nothing was written. Load it again, and redo the edit.',
      })
    }
    mkdirSync(dirname(place), { recursive: true })
    const written = savedLike(place, text)
    writeWhole(place, written, path)
    return { path, text, version: digest(written) }
  }
}
