import { mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { crc32 } from 'node:zlib'
import { digestOf } from '../hash.ts'

const CHECKSUM_BYTES = 4

export const cacheFolderOf = (directory: string, { cacheDir = '.cache' }: { cacheDir?: string }): string =>
  resolve(directory, cacheDir, 'weft')

/** A digest that the bundler puts in, so that the command, the library and the editor server share one cache. */
declare const WEFT_SOURCES: string | undefined

/** Tells one build of Weft from another, so that none reads what another worked out. */
function release(): unknown {
  if (typeof WEFT_SOURCES === 'string') return WEFT_SOURCES
  const { size, mtimeMs } = statSync(fileURLToPath(import.meta.url))
  return [size, mtimeMs]
}

/** How an entry is written, where plain JSON would repeat too much. */
interface StoredForm<Entry> {
  write(entry: Entry): unknown
  read(stored: never): Entry
}

/** One file of results, valid only under the key that it was written with. Anything wrong with it is a miss. */
export class Cache<Entry> {
  private readonly key: string
  private readonly stored: ReadonlyMap<string, Entry>
  private readonly kept = new Map<string, Entry>()
  private changed = false

  /** Without a folder, nothing is read or written. */
  constructor(
    private readonly folder: string | undefined,
    private readonly name: string,
    inputs: unknown,
    private readonly form: StoredForm<Entry> = { write: (entry) => entry, read: (stored) => stored },
  ) {
    this.key = digestOf(release(), inputs)
    this.stored = new Map(this.read().map(([key, stored]) => [key, form.read(stored)]))
  }

  private read(): [string, never][] {
    try {
      const file = readFileSync(join(this.folder ?? '\0', this.name))
      const body = file.subarray(CHECKSUM_BYTES)
      return file.readUInt32LE(0) === crc32(body, crc32(this.key)) ? JSON.parse(body.toString()) : []
    } catch {
      return []
    }
  }

  get(key: string): Entry | undefined {
    return this.stored.get(key)
  }

  /** Only entries that are set are saved, so the file holds nothing of models that are gone. */
  set(key: string, entry: Entry): void {
    this.changed ||= this.stored.get(key) !== entry
    this.kept.set(key, entry)
  }

  save(): void {
    if (!this.folder || (!this.changed && this.kept.size === this.stored.size)) return
    try {
      const body = Buffer.from(JSON.stringify(Array.from(this.kept, ([key, entry]) => [key, this.form.write(entry)])))
      const checksum = Buffer.alloc(CHECKSUM_BYTES)
      checksum.writeUInt32LE(crc32(body, crc32(this.key)))
      const path = join(this.folder, this.name)
      mkdirSync(this.folder, { recursive: true })
      writeFileSync(`${path}.${process.pid}`, Buffer.concat([checksum, body]))
      renameSync(`${path}.${process.pid}`, path)
    } catch {
      // A folder that cannot be written costs time, and nothing else.
    }
  }
}
