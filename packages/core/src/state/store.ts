import type { Adapter, Listing, SchemaName, Session } from '../adapter.ts'
import type { LibraryModule } from '../code/library.ts'
import { MODULE_PREFIX, moduleId, modulesOf, type Packed, packed, unpacked } from '../code/packed.ts'
import { WeftError } from '../errors.ts'
import type { Idioms } from '../idioms.ts'
import type { Model } from '../model/model.ts'
import { keyOf, schemaKey } from '../names.ts'
import { patiently } from '../patience.ts'
import { DOCUMENT_TABLES, Documents } from './documents.ts'
import { backupOf, migrateFrom, newerFormat, restoreTo, STATE_FORMAT } from './formats.ts'
import type { Entry } from './journal.ts'
import { hasLapsed, type Lease } from './leases.ts'
import type { Environment, State, TableRecord } from './state.ts'

/** Nothing in a map removes the entry. */
export interface StateWrite {
  readonly tables?: ReadonlyMap<string, TableRecord | undefined>
  readonly environments?: ReadonlyMap<string, Environment | undefined>
  /** Earlier ones, beside those of `environments`. */
  readonly revisions?: readonly Environment[]
  readonly definitions?: readonly Model[]
  readonly forgottenDefinitions?: readonly string[]
  readonly entry?: Entry
  /** The entries of the journal up to this one are no longer needed. */
  readonly pruned?: number
  readonly leases?: ReadonlyMap<string, Lease | undefined>
  /** The ids of the leases that last from now, and for how many seconds. */
  readonly renewed?: { readonly ids: readonly string[]; readonly seconds: number }
}

const revisionKey = (name: string, revision: number): string => `${name}/${String(revision).padStart(9, '0')}`

const entryKey = (position: number): string => String(position).padStart(15, '0')

/** Reads and writes state in a few statements, whatever the number of models. */
export class StateStore {
  /** Nothing until state is read, or if there is none. */
  format?: number
  private readonly documents: Documents

  /** `listing` is of its schema, at least. */
  constructor(
    readonly adapter: Adapter,
    readonly session: Session,
    readonly idioms: Idioms,
    readonly place: SchemaName,
    private listing: Listing,
  ) {
    this.documents = new Documents(adapter, place)
  }

  private has(name: string): boolean {
    const key = keyOf({ ...this.place, name })
    return this.listing.objects.some((object) => keyOf(object) === key)
  }

  private async relist(): Promise<void> {
    this.listing = await this.adapter.list([this.place])
  }

  private async versionIn(session: Session, table = 'format'): Promise<number> {
    const { rows } = await session.query(`SELECT MAX(version) FROM ${this.documents.table(table)}`)
    const format = Number(rows[0]?.[0])
    if (format <= STATE_FORMAT && format > 0) return format
    throw newerFormat(this.documents, format)
  }

  /** Nothing else counts until this is known, since a later format may lay out all the rest differently. */
  private async readFormat(): Promise<number | undefined> {
    const known = this.format !== undefined || this.has('format')
    if (!known && !this.adapter.exclusive) await this.relist()
    if (known || this.has('format')) this.format = await this.versionIn(this.session)
    return this.format
  }

  private partsAs(format: number) {
    const last = `id = (SELECT MAX(id) FROM ${this.documents.table('journal')})`
    type Parts = { format: number; environments: Environment; ledger: TableRecord; journal?: Entry; leases?: Lease }
    return this.documents.read<Parts>(this.session, {
      format: 'TRUE',
      environments: 'TRUE',
      ledger: 'TRUE',
      ...(format > 1 && { journal: last, leases: 'TRUE' }),
    })
  }

  /** State is nearly always in this release's format, and asking that first would cost a round trip. */
  private async parts() {
    const hoped = this.has('journal') ? await this.partsAs(STATE_FORMAT).catch(() => undefined) : undefined
    if (hoped?.format[0] === STATE_FORMAT) {
      this.format = STATE_FORMAT
      return hoped
    }
    const format = await this.readFormat()
    return format ? this.partsAs(format) : undefined
  }

  /** `wanted` names the environments whose models are needed. Those in `known` are not read again. */
  async read(wanted: readonly string[], known: Iterable<Model> = []): Promise<State> {
    const { environments: all = [], ledger = [], journal = [], leases = [] } = (await this.parts()) ?? {}
    const environments = new Map(all.map((item) => [item.name, item]))
    return {
      environments,
      tables: new Map(ledger.map((item) => [item.id, item])),
      definitions: await this.definitions(
        wanted.flatMap((name) => environments.get(name) ?? []),
        known,
      ),
      position: journal[0]?.position ?? 0,
      pending: new Set(leases.flatMap((lease) => (lease?.recorded ? [] : (lease?.makes ?? [])))),
      unsettled: leases.some((lease) => lease && (this.adapter.exclusive || hasLapsed(lease))),
    }
  }

  /** The entries of the journal after a position, and all leases. */
  news(session: Session, position: number): Promise<{ journal: Entry[]; leases: Lease[] }> {
    return this.documents.read<{ journal: Entry; leases: Lease }>(session, {
      journal: `id > '${entryKey(position)}'`,
      leases: 'TRUE',
    })
  }

  async environmentsMovedSince({ position }: State): Promise<boolean> {
    if ((this.format ?? (await this.readFormat())) !== STATE_FORMAT) return false
    return (await this.news(this.session, position)).journal.some(({ environments }) => environments.length > 0)
  }

  async ledger(session: Session): Promise<TableRecord[]> {
    return (await this.documents.read<{ ledger: TableRecord }>(session, { ledger: 'TRUE' })).ledger
  }

  async definitions(environments: readonly Environment[], known: Iterable<Model> = []): Promise<Map<string, Model>> {
    const definitions = new Map(Array.from(known, (model) => [model.id, model]))
    const ids = environments.flatMap(({ members }) => Object.values(members).map(({ definition }) => definition))
    const models = await this.definitionsWith<Packed<Model>>(ids.filter((id) => !definitions.has(id)))
    const code = await this.definitionsWith<LibraryModule>(models.flatMap(({ source }) => source.library ?? []))
    const modules = new Map(code.map((module) => [moduleId(module), module]))
    for (const model of models) definitions.set(model.id, unpacked(model, modules))
    return definitions
  }

  private async definitionsWith<T>(ids: readonly string[]): Promise<T[]> {
    const found: T[][] = []
    for (const definitions of this.documents.among([...new Set(ids)]))
      found.push((await this.documents.read<{ definitions: T }>(this.session, { definitions })).definitions)
    return found.flat()
  }

  private unusedCodeDeletion(): string {
    const table = this.documents.table('definitions')
    const isCode = `id LIKE '${MODULE_PREFIX}%'`
    const used = `SELECT code.id FROM ${table} AS code JOIN ${table} AS model ON POSITION(code.id IN model.document) > 0 WHERE code.${isCode}`
    return `DELETE FROM ${table} WHERE ${isCode} AND id NOT IN (${used})`
  }

  /** Every revision of an environment, or of all of them, oldest first. */
  async revisions(name?: string): Promise<Environment[]> {
    if (!(await this.readFormat())) return []
    const revisions = name === undefined ? 'TRUE' : this.revisionsOf(name)
    return (await this.documents.read<{ revisions: Environment }>(this.session, { revisions })).revisions
  }

  private revisionsOf(name: string): string {
    return `SUBSTRING(id, 1, ${name.length + 1}) = ${this.documents.string(`${name}/`)}`
  }

  /** Until its transaction ends, no other can change state. */
  async lock(session: Session): Promise<void> {
    if (this.adapter.exclusive) return
    await session.execute([
      ...this.idioms.beforeLocking,
      `UPDATE ${this.documents.table('format')} SET version = version`,
    ])
  }

  /** Makes state, or migrates it. Every write needs this first. Gives the format that it migrated from, if it did. */
  async prepare(): Promise<number | undefined> {
    const { session, documents, place } = this
    if (this.format === STATE_FORMAT) return undefined
    const from = await patiently(async () => {
      await this.relist()
      const found = await this.readFormat()
      return session.transaction(async () => {
        if (found) {
          await this.lock(session)
          const format = await this.versionIn(session)
          return format < STATE_FORMAT ? migrateFrom(format, documents, session).then(() => format) : undefined
        }
        const hasSchema = this.listing.schemas.some((schema) => schemaKey(schema) === schemaKey(place))
        // The last of them says that all are there, for a warehouse that commits each by itself.
        await session.execute([
          ...(hasSchema ? [] : [this.idioms.createSchema(place)]),
          ...DOCUMENT_TABLES.map((name) => documents.creation(name)),
          `CREATE TABLE IF NOT EXISTS ${documents.table('format')} AS SELECT ${STATE_FORMAT} AS version`,
        ])
        return undefined
      })
    })
    this.format = STATE_FORMAT
    return from
  }

  /** Undoes the last migration, and gives the format that state has again. */
  async rollBack(): Promise<number> {
    const { session, documents } = this
    await this.relist()
    const refusal = (message: string, hint: string) => new WeftError({ code: 'no-migration', message, hint })
    if (!this.has(backupOf('format')))
      throw refusal(
        'There is no migration of state to roll back.',
        'To put an environment back to an earlier revision, run: weft revert',
      )
    this.format = await session.transaction(async () => {
      await this.lock(session)
      const { journal, leases } = await this.news(session, 0)
      if (journal.length + leases.length > 0) {
        const hint = `Keep this release. The backup stays in the schema ${this.place.schema}, in the tables that end in _backup.`
        throw refusal(
          'Plans or runs have changed state since it was migrated, and its backup knows nothing of their rows.',
          hint,
        )
      }
      const format = await this.versionIn(session, backupOf('format'))
      await restoreTo(format, documents, session)
      return format
    })
    return this.format
  }

  /** Drops the tables of state, and leaves their schema. */
  async drop(): Promise<void> {
    const names = ['format', ...DOCUMENT_TABLES].flatMap((name) => [name, backupOf(name)])
    const statements = names.map((name) => `DROP TABLE IF EXISTS ${this.documents.table(name)}`)
    if (await this.readFormat()) await this.session.transaction(() => this.session.execute(statements))
    this.format = undefined
    await this.relist()
  }

  /** The caller holds a transaction, and the lock. */
  write(session: Session, write: StateWrite): Promise<void> {
    const { documents } = this
    const { tables = [], environments = [], revisions = [], definitions = [], forgottenDefinitions = [] } = write
    const { entry, pruned, leases = [], renewed } = write
    const kept = [...revisions, ...[...environments].flatMap(([, environment]) => environment ?? [])]
    const gone = [...environments].flatMap(([name, environment]) => (environment ? [] : name))
    const replacements = {
      ledger: [...tables],
      definitions: [
        ...definitions.map((model) => [model.id, packed(model)] as const),
        ...modulesOf(definitions),
        ...forgottenDefinitions.map((id) => [id, undefined] as const),
      ],
      environments: [...environments],
      revisions: [...new Map(kept.map((one) => [revisionKey(one.name, one.revision), one]))],
      journal: entry ? [[entryKey(entry.position), entry] as const] : [],
      leases: [...leases],
    }
    return documents.replace(session, replacements, [
      ...(forgottenDefinitions.length > 0 ? [this.unusedCodeDeletion()] : []),
      ...gone.map((name) => `DELETE FROM ${documents.table('revisions')} WHERE ${this.revisionsOf(name)}`),
      ...(pruned ? [`DELETE FROM ${documents.table('journal')} WHERE id <= '${entryKey(pruned)}'`] : []),
      ...documents
        .among(renewed?.ids ?? [])
        .map(
          (among) =>
            `UPDATE ${documents.table('leases')} SET expires = CURRENT_TIMESTAMP + INTERVAL '${renewed?.seconds} seconds' WHERE ${among}`,
        ),
    ])
  }
}
