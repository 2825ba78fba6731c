import type { DialectName } from '@weft/sql'
import { branded } from './errors.ts'
import type { Idioms, Properties } from './idioms.ts'

/** A table or view, by the exact names that the warehouse's catalog holds. */
export interface ObjectName {
  readonly catalog: string
  readonly schema: string
  readonly name: string
}

export type SchemaName = Omit<ObjectName, 'name'>

export interface CatalogObject extends ObjectName {
  /** What the warehouse keeps up to date by itself, such as a dynamic table, counts as a view. */
  readonly type: 'table' | 'view'
  /** The words by which statements name its sort, if they are not TABLE or VIEW. */
  readonly keyword?: string
}

export interface ListedObject extends CatalogObject {
  /** The views that keep it from being dropped, where views do that. */
  readonly readers?: readonly ObjectName[]
}

export interface Listing {
  readonly schemas: readonly SchemaName[]
  readonly objects: readonly ListedObject[]
}

/** Reads rows of a catalog, a schema, a name and a sort: `schema`, `table`, `view`, or the keyword of a stored view. */
export function listingOf({ rows }: Pick<Rows, 'rows'>): Listing {
  const all = rows.map((row) => row.map(String) as [string, string, string, string])
  return {
    schemas: all.flatMap(([catalog, schema, , sort]) => (sort === 'schema' ? { catalog, schema } : [])),
    objects: all.flatMap(([catalog, schema, name, sort]): ListedObject[] => {
      if (sort === 'schema') return []
      return [
        sort === 'table' || sort === 'view'
          ? { catalog, schema, name, type: sort }
          : { catalog, schema, name, type: 'view', keyword: sort },
      ]
    }),
  }
}

export interface ResultColumn {
  readonly name: string
  /** In the warehouse's dialect. */
  readonly type: string
}

/**
 * Numbers, dates and times arrive as exact text, because every client's native values lose precision.
 * Lists are arrays; structs and maps are objects.
 */
export type Value = null | boolean | string | readonly Value[] | { readonly [field: string]: Value }

export interface Rows {
  readonly columns: readonly ResultColumn[]
  readonly rows: readonly (readonly Value[])[]
}

export async function allOf(stream: AsyncIterable<Rows>): Promise<Rows> {
  const pages: Rows[] = []
  for await (const page of stream) pages.push(page)
  return { columns: pages[0]?.columns ?? [], rows: pages.flatMap(({ rows }) => rows) }
}

/** The warehouse rejected a statement. The message holds no secret. */
export class WarehouseError extends Error {
  override readonly name = 'WarehouseError'
  static override [Symbol.hasInstance] = branded('WarehouseError')

  constructor(
    message: string,
    /** `passing`: the same transaction may succeed if it is run again. */
    readonly nature: 'passing' | 'cancelled' | 'lasting',
    /** The warehouse's own, such as a SQLSTATE. */
    readonly code?: string,
  ) {
    super(message)
  }
}

/** What a session is working on, for the warehouse's own history of queries. */
export interface Label {
  readonly environment: string
  readonly model?: string
  /** The model's `session_properties`. */
  readonly properties?: Properties
}

/** Puts whole partitions of one table in the place of another's. */
export interface PartitionCopy {
  readonly copyPartitionsOf: ObjectName
  readonly to: ObjectName
  /** The SQL of the id of a row's partition. */
  readonly partitionId: string
  /** The condition without which the tables refuse a query, if they need one. */
  readonly any?: string
  /** Rows that meet this condition go too, though no partition takes their place. */
  readonly replaced?: string
}

/**
 * One connection, with one transaction at a time. Its time zone is UTC. When the connection is lost, one call rejects as
 * `passing`, and the next opens another.
 */
export interface Session {
  /** Runs the statements in order, in as few round trips as the warehouse allows. */
  execute(statements: readonly string[]): Promise<void>
  /** Reads at most `limit` rows, without fetching the rest. With 0, the types are as exact as the warehouse can give them. */
  query(sql: string, limit?: number): Promise<Rows>
  /** Reads all rows, some at a time. The session takes other calls between them. */
  stream(sql: string): AsyncIterable<Rows>
  /** Commits if `work` resolves and rolls back if it rejects. */
  transaction<T>(work: () => Promise<T>): Promise<T>
  /** Appends rows in bulk. Text is cast to each column's type. A warehouse that can hold state does it in a transaction too. */
  load(table: ObjectName, rows: TextRows): Promise<void>
  /** What `Adapter.endSession` knows this connection by. */
  identity?(): Promise<string>
  /** Holds until the next call. */
  label?(label: Label): Promise<void>
  /** How many bytes a query would read, where that is what it costs. It runs nothing. */
  bytesScanned?(sql: string): Promise<number>
  /** Some rows of a table, where a query with LIMIT would be billed for all of them. Nothing says to use a query. */
  sample?(table: ObjectName, limit: number): Promise<Rows | undefined>
  copyPartitions?(copy: PartitionCopy): Promise<void>
  /** Stops the running statement, which rejects as `cancelled`. */
  cancel(): void
  close(): void
}

export type TextRow = readonly (string | null)[]

export type TextRows = Iterable<TextRow> | AsyncIterable<readonly TextRow[]>

export const batchesOf = (rows: TextRows): Iterable<Iterable<TextRow>> | AsyncIterable<Iterable<TextRow>> =>
  Symbol.asyncIterator in rows ? rows : [rows]

/** A schema that Weft must be able to make, if it is absent, and to make tables and views in. */
export interface NeededSchema extends SchemaName {
  readonly exists: boolean
}

export interface MissingPermission {
  readonly missing: string
  readonly remedy: string
}

export interface CloseOptions {
  /** The process ends next, so what it would free by ending may be left. */
  readonly exiting?: boolean
}

export interface Adapter {
  readonly dialect: DialectName
  /** How many sessions are worth running at once. */
  readonly concurrency: number
  /** No other process can use the database while this has it open. */
  readonly exclusive?: boolean
  /** How much text is quicker to send within a statement than by `load`, if that is more than usual. */
  readonly inlineCharacters?: number
  connect(): Promise<Session>
  /** The tables and views of these schemas at least, in few round trips. An `exclusive` database lists all of them. */
  list(schemas: readonly SchemaName[]): Promise<Listing>
  /** Runs work in which several sessions are busy at once, for an engine that does better if it knows. */
  sideBySide?<T>(work: () => Promise<T>): Promise<T>
  /** Lets an engine in this process free what it has cached, and with `writeOut` what it has yet to store. No statement may be running. */
  spareMemory?(options?: { readonly writeOut: boolean }): Promise<void>
  /** Resolves once a session of any process has ended, and can commit nothing more. */
  endSession?(identity: string): Promise<void>
  /** It changes nothing that lasts. */
  missingPermissions?(schemas: readonly NeededSchema[]): Promise<MissingPermission[]>
  /** Releases the warehouse, and any lock on its file. Closes the sessions that are still open. */
  close(options?: CloseOptions): Promise<void>
}

/** A gateway's `connection`, as the configuration gives it. */
export interface ConnectionSettings {
  readonly type: string
  readonly [key: string]: unknown
}

export interface OpenOptions {
  /** Relative paths start here. */
  readonly directory: string
  /** Nothing may be created or changed. A database that does not exist yet reads as empty. */
  readonly readOnly: boolean
}

export interface Grant {
  /** Letters, digits and `_./-`, in words that single spaces part. */
  readonly privilege: string
  /** Any text, which a statement must quote. */
  readonly grantee: string
}

/** How a warehouse that has privileges lists and changes them. */
export interface GrantSupport {
  /** The grants on each object, in their order, without those that come with owning it. */
  read(session: Session, objects: readonly CatalogObject[]): Promise<readonly (readonly Grant[])[]>
  statement(action: 'grant' | 'revoke', object: CatalogObject, grant: Grant): string
}

/** Points a view at a table, or drops it. */
export interface ViewChange {
  readonly view: ObjectName
  /** The first replaces or drops the view, and the others describe it. */
  readonly statements: readonly string[]
}

/** For a warehouse whose views hold on to what they read. Both run in a transaction, and neither drops another's view. */
export interface BoundViews {
  /** Makes the changes, even where a view's columns are no longer the same. */
  change(session: Session, changes: readonly ViewChange[], isOwn: (view: ObjectName) => boolean): Promise<void>
  /** Runs statements that drop or retype these columns of a table. */
  alter(
    session: Session,
    change: { readonly table: ObjectName; readonly columns: readonly string[]; readonly statements: readonly string[] },
    isOwn: (view: ObjectName) => boolean,
  ): Promise<void>
  /** Makes Weft's views let go of a table. Gives what has them read whatever then has its name. */
  detach(session: Session, table: ObjectName, isOwn: (view: ObjectName) => boolean): Promise<() => Promise<void>>
  /** The statements that hand an object's readers over to the one that takes its name. A view also gets its grants. */
  succession(session: Session, object: ObjectName, successor: CatalogObject['type']): Promise<string[]>
}

/** What an adapter package exports as `driver`. Loading it is cheap: the client library is loaded by `open`. */
export interface Driver {
  readonly type: string
  readonly dialect: DialectName
  /** The keys that a connection of this type takes, beside `type` and the keys that all types take. */
  readonly keys: readonly string[]
  /** Where a session's temporary tables are. */
  readonly temporary: SchemaName
  /** Where its statements differ from the usual ones. */
  idioms?(settings: ConnectionSettings): Partial<Idioms>
  readonly boundViews?: BoundViews
  /** Why state cannot be kept in it, if it cannot. */
  readonly refusesState?: string
  /** Absent for a warehouse that has no privileges. */
  readonly grants?: GrantSupport
  /** What OpenLineage calls the place of its tables, if that is more than its type. */
  lineageNamespace?(settings: ConnectionSettings): string
  /** The catalog of two-part names, known without connecting. */
  defaultCatalog(settings: ConnectionSettings): string
  /** Rejects with a WeftError that names the cause and the remedy: a locked file, a missing folder, a bad setting. */
  open(settings: ConnectionSettings, options: OpenOptions): Promise<Adapter>
}
