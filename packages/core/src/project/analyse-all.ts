import { lineAndColumn, locate, type Source, SqlError } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { descriptionsHash } from '../lineage/descriptions.ts'
import { analyseModel, loadingOccasion, renderForLoading, tablesRead } from '../model/analyse.ts'
import { analyseSeed, contentHashOf, seedFileOf } from '../model/analyse-seed.ts'
import { type AuditUse, type Declaration, declarationOf, type Model } from '../model/model.ts'
import { modelsOfBareNames } from '../model/named-tables.ts'
import { interfaceOf } from '../model/shapes.ts'
import { statementsAround } from '../model/statements-around.ts'
import { externalContent, externalOffset } from './externals.ts'
import type { Faults } from './faults.ts'
import type { LoadSettings } from './settings.ts'

/** A model, and what its analysis saw of each table that it reads: the interface of a model, or '' for any other. */
export interface Analysed {
  readonly model: Model
  readonly inputs: Readonly<Record<string, string>>
  /** The model's own interface, which its readers compare with. */
  readonly shows: string
  /** The other tables that its audits read, if any. */
  readonly audited?: readonly string[]
  /** Its analysis reported a fault, so only an editor has a use for it. */
  readonly faulty?: boolean
}

export interface Declared {
  readonly declaration: Declaration
  /** The file that it is in. */
  readonly source: Source
  /** From the cache. It holds only if its inputs are still the same. */
  readonly earlier?: Analysed
  /** `earlier` holds whatever the files say now. */
  readonly pinned?: boolean
  /**
   * For an editor: the model before an edit. It stands in if this one cannot be analysed, and readers are analysed again
   * only if the names, types or descriptions of its columns differ. Their hashes are then out of date.
   */
  readonly former?: Analysed
}

/** A model that was analysed before, to be hashed again. A seed keeps its rows, whatever its file holds now. */
export function redeclared(model: Model): Declared {
  const source = { path: model.file, text: model.source.text }
  const earlier = model.seed && { model, inputs: {}, shows: interfaceOf(model) }
  return { declaration: declarationOf(model), source, earlier, pinned: earlier !== undefined }
}

function looksAlike(a: Model, b: Model): boolean {
  const look = ({ dialect, restHash, columns }: Model) =>
    JSON.stringify([dialect, !restHash, columns.map(({ name, type, description }) => [name, type, description])])
  return look(a) === look(b)
}

/** Analyses models parents first. It keeps its own stack, since a chain of models may be thousands long. */
export class ProjectAnalysis {
  /** Parents come before their children. */
  readonly done = new Map<string, Analysed>()
  private readonly failed = new Set<string>()
  /** Where each model reads the parents that it waits for. */
  private readonly places = new Map<string, ReadonlyMap<string, number>>()
  private readonly rendered = new Map<string, ReturnType<typeof renderForLoading>>()

  constructor(
    private readonly declared: ReadonlyMap<string, Declared>,
    private readonly settings: LoadSettings,
    private readonly directory: string,
    private readonly faults: Faults,
    /** The file of an audit that is not in its model's. */
    private readonly auditSource?: (use: AuditUse) => Source | undefined,
  ) {}

  private readonly isPending = (key: string): boolean =>
    this.declared.has(key) && !this.done.has(key) && !this.failed.has(key)

  async run(keys: Iterable<string>): Promise<void> {
    for (const root of keys) {
      const path = [root]
      const onPath = new Set(path)
      for (let key = path.at(-1); key !== undefined; key = path.at(-1)) {
        const parent = this.isPending(key) ? await this.attempt(key, onPath) : undefined
        if (parent === undefined) onPath.delete(path.pop() ?? '')
        else if (onPath.has(parent)) this.reportCycle(path.slice(path.indexOf(parent)))
        else onPath.add(parent) && path.push(parent)
      }
    }
  }

  private reportCycle(cycle: readonly string[]): void {
    const members = cycle.flatMap((key) => this.declared.get(key) ?? [])
    const names = [...members, ...members.slice(0, 1)].map(({ declaration }) => declaration.name)
    const shown = names.length > 12 ? [...names.slice(0, 6), '…', ...names.slice(-3)] : names
    const last = members.at(-1)
    const offset = this.places.get(cycle.at(-1) ?? '')?.get(cycle[0] ?? '') ?? last?.declaration.at
    const error = new SqlError(
      'cycle',
      `These models read one another in a cycle: ${shown.join(' → ')}.`,
      offset,
      'Remove one of those reads, or move what both need into a model of its own.',
    )
    if (last) this.faults.take(error, last.source)
    for (const key of cycle) this.failed.add(key)
  }

  /** Analyses the model, or gives a parent that must come first. */
  private async attempt(key: string, onPath: ReadonlySet<string>): Promise<string | undefined> {
    const { declaration, source, earlier, pinned, former } = this.declared.get(key) as Declared
    if (earlier && pinned) return void this.done.set(key, earlier)
    try {
      const seed = declaration.kind.name === 'SEED' ? seedFileOf(declaration, this.directory) : undefined
      const contentHash =
        seed && (await contentHashOf(seed).catch((error) => this.missingSeed(error, declaration, source)))
      if (earlier && !earlier.faulty && earlier.model.seed?.contentHash === contentHash) {
        const inputs = Object.entries(earlier.inputs)
        const first = inputs.find(([table]) => this.isPending(table) && !onPath.has(table))
        if (first) return first[0]
        const holds = ([table, seen]: [string, string]) =>
          (this.done.get(table)?.shows ?? (this.declared.has(table) ? undefined : '')) === seen
        if (inputs.every(holds)) return void this.done.set(key, earlier)
      }
      const read = seed && (await analyseSeed(declaration, seed))
      const content = declaration.kind.name === 'EXTERNAL' ? externalContent(declaration) : read?.content
      const found = contentHash ? { contentHash, survey: read?.survey } : undefined
      return this.analyse(declaration, source, { content, seed: found })
    } catch (error) {
      this.faults.take(error, source)
      if (former) this.done.set(key, { ...former, faulty: true })
      else this.failed.add(key)
      return undefined
    }
  }

  /** The model's line says where the path is written, which the missing file cannot. */
  private missingSeed(error: unknown, { at }: Declaration, source: Source): never {
    const [fault] = error instanceof WeftError ? error.diagnostics : []
    if (!fault) throw error
    const position = lineAndColumn(source.text, Math.max(source.text.toLowerCase().indexOf('path', at), 0))
    const hint = `${fault.hint} A seed's path starts at its model's folder.`
    throw new WeftError({
      ...fault,
      message: `The seed ${fault.file} cannot be read. ${fault.message}`,
      file: source.path,
      position,
      hint,
    })
  }

  private analyse(
    declaration: Declaration,
    source: Source,
    given: Pick<Parameters<typeof analyseModel>[0], 'content' | 'seed'>,
  ): string | undefined {
    const { key } = declaration
    const { settings, faults } = this
    const asked = new Set<string>()
    const find = (table: string) => asked.add(table) && this.done.get(table)?.model
    const pending = () => [...asked].find((table) => table !== key && this.isPending(table))
    const occasion = loadingOccasion(declaration, settings, find)
    let rendered = this.rendered.get(key)
    try {
      rendered ??= renderForLoading(declaration, occasion)
    } catch (error) {
      // A macro such as @STAR needs a parent's columns, and cannot be blamed for a parent's fault.
      if (pending()) return pending()
      if ([...asked].some((table) => this.failed.has(table))) return void this.failed.add(key)
      throw error
    }
    if (asked.size === 0) this.rendered.set(key, rendered)
    const tables =
      this.places.get(key) ??
      new Map([
        ...tablesRead(declaration, rendered.later?.query, settings),
        ...tablesRead(declaration, rendered.query, settings, statementsAround(declaration, rendered, occasion)),
      ])
    this.places.set(key, tables)
    for (const table of tables.keys()) asked.add(table)
    if (pending()) return pending()
    const faultsBefore = faults.added
    const report = (error: SqlError, audit?: AuditUse) => {
      const file = (audit && this.auditSource?.(audit)) || source
      // An external model's offsets are not those of the YAML file that lists it.
      const own = declaration.kind.name === 'EXTERNAL' ? externalOffset(declaration, source.text) : error.offset
      const offset = audit ? file.text.indexOf(audit.body?.text ?? '') + (error.offset ?? 0) : own
      faults.add(locate({ code: error.code, message: error.message, hint: error.hint, offset }, file))
    }
    const bare = modelsOfBareNames(tables, rendered.pre).filter(({ table }) => !this.declared.has(table))
    for (const { meant, at } of bare) {
      const other = this.declared.get(meant)?.declaration
      if (!other || other.kind.name === 'EXTERNAL') continue
      const hint = `Write ${other.name}, so that it is built first and read in the right environment.`
      report(new SqlError('bare-model-name', `This reads the model ${other.name} without its schema.`, at, hint))
    }
    const audited = new Set<string>()
    const auditReads = (table: string) => void (table !== key && audited.add(table))
    const places = new Map([...asked].map((table) => [table, tables.get(table) ?? declaration.at]))
    const model = analyseModel(
      { declaration, settings, find, report, auditReads, ...given },
      rendered,
      occasion,
      places,
    )
    const inputs = [...asked, ...bare.map(({ meant }) => meant)]
      .filter((table) => table !== key)
      .map((table) => [table, this.done.get(table)?.shows ?? ''])
    const { former } = this.declared.get(key) as Declared
    this.done.set(key, {
      model,
      faulty: faults.added > faultsBefore || undefined,
      inputs: Object.fromEntries(inputs),
      shows: former && looksAlike(former.model, model) ? former.shows : interfaceOf(model) + descriptionsHash(model),
      audited: audited.size > 0 ? [...audited] : undefined,
    })
    this.rendered.delete(key)
    return undefined
  }
}
