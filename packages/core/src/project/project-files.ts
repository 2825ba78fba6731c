import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findFiles } from '../files/find-files.ts'
import { readText } from '../files/read-text.ts'
import { rootExternalFile } from './externals.ts'
import type { Faults } from './faults.ts'

export interface ProjectFile {
  /** From the project's folder. */
  readonly path: string
  readonly text: string
}

/** Texts that an editor has not saved, by their paths from the project's folder. They stand in for the files. */
export type Drafts = ReadonlyMap<string, string>

/** Finds and reads the files of one project. A file that cannot be read is a fault, and is left out. */
export class ProjectFiles {
  constructor(
    readonly directory: string,
    private readonly ignore: readonly string[],
    readonly faults: Faults,
    private readonly drafts?: Drafts,
  ) {}

  read(paths: readonly string[]): ProjectFile[] {
    return paths.flatMap((path) => {
      const text =
        this.drafts?.get(path) ??
        this.faults.attempt({ path, text: '' }, () => readText(join(this.directory, path), path))
      return text === undefined ? [] : { path, text }
    })
  }

  find(folder: string, ...extensions: readonly string[]): string[] {
    const saved = findFiles(this.directory, folder, { extensions, ignore: this.ignore })
    // Code is compiled from its file, so only SQL can be new.
    const isNew = (path: string) =>
      extensions.includes('.sql') &&
      path.startsWith(`${folder}/`) &&
      /\.sql$/i.test(path) &&
      !existsSync(join(this.directory, path))
    return [...saved, ...[...(this.drafts?.keys() ?? [])].filter(isNew)]
  }

  /** The same, with nothing ignored. */
  unfiltered(): ProjectFiles {
    return new ProjectFiles(this.directory, [], this.faults, this.drafts)
  }

  externalFiles(): string[] {
    const root = rootExternalFile(this.directory)
    return [...(root ? [root] : []), ...this.find('external_models', '.yaml', '.yml')]
  }
}
