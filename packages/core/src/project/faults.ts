import { isAbsolute } from 'node:path'
import { type Diagnostic, locate, type Source, SqlError } from '@weft/sql'
import type { Config } from '../config/load-config.ts'
import { WeftError } from '../errors.ts'

/** A fault in SQL that the configuration holds, under a key such as `model_defaults.audits`. */
export class SettingError extends SqlError {
  constructor(
    readonly setting: string,
    { code, message, hint }: SqlError,
  ) {
    super(code, `In ${setting}: ${message}`, undefined, hint)
  }
}

export function inSetting<T>(setting: string, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof SqlError ? new SettingError(setting, error) : error
  }
}

/** Gives the user's fault to `report`, and then nothing. */
export function reporting<T>(report: (error: SqlError) => void, work: () => T): T | undefined {
  try {
    return work()
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
    report(error)
    return undefined
  }
}

/** Gives nothing where the user's SQL has a fault. */
export const quietly = <T>(work: () => T): T | undefined => reporting(() => {}, work)

/** Gathers a project's faults, so that all of them are reported at once. */
export class Faults {
  /** How often a fault has been added here, though it was known. */
  added = 0

  constructor(
    private readonly settingPlaces: Config['sqlPlaces'] = {},
    private readonly root = '',
    private readonly found = new Map<string, Diagnostic>(),
  ) {}

  /** The same faults, for a project whose paths start at `root`. */
  within(root: string, settingPlaces: Config['sqlPlaces']): Faults {
    return new Faults(settingPlaces, root, this.found)
  }

  get count(): number {
    return this.found.size
  }

  add(given: Diagnostic): void {
    this.added++
    const diagnostic = given.file && !isAbsolute(given.file) ? { ...given, file: this.root + given.file } : given
    this.found.set(JSON.stringify([diagnostic.file, diagnostic.position, diagnostic.message]), diagnostic)
  }

  /** Takes a fault of the user's, placing it in `source` if it has no file. Anything else is thrown on. */
  take(error: unknown, source: Source): void {
    if (error instanceof SettingError) this.add({ ...locate(error, source), ...this.settingPlaces[error.setting] })
    else if (error instanceof SqlError) this.add(locate(error, source))
    else if (error instanceof WeftError)
      for (const diagnostic of error.diagnostics) this.add({ file: source.path, ...diagnostic })
    else throw error
  }

  attempt<T>(source: Source, work: () => T): T | undefined {
    try {
      return work()
    } catch (error) {
      this.take(error, source)
      return undefined
    }
  }

  /** In the order of their files and lines. */
  list(): Diagnostic[] {
    const place = ({ position }: Diagnostic) => (position?.line ?? 0) * 1e6 + (position?.column ?? 0)
    return [...this.found.values()].sort((a, b) => (a.file ?? '').localeCompare(b.file ?? '') || place(a) - place(b))
  }

  throwIfAny(): void {
    if (this.found.size > 0) throw new WeftError(this.list())
  }
}
