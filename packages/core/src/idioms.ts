import { type DataType, DIALECTS, type DialectName } from '@weft/sql'
import type { ObjectName, SchemaName } from './adapter.ts'
import { keyOf, objectSql, quoted, schemaSql } from './names.ts'
import type { Range } from './time/ranges.ts'
import type { IntervalUnit } from './time/units.ts'

export type PropertyValue = string | readonly PropertyValue[]

/** One of a model's maps of properties, by name in lower case. Each has its SQL, and its value without quotes. */
export type Properties = Readonly<Record<string, { readonly sql: string; readonly value: PropertyValue }>>

/** Here and below, all SQL is in the warehouse's dialect, with its names quoted. */
export interface LayoutColumn {
  readonly sql: string
  readonly type: DataType
}

/** How a model wants its table to be stored. A warehouse takes what it has a use for. */
export interface Layout {
  /** `column` is there for an entry that is just a column. */
  readonly partitionedBy: readonly { readonly sql: string; readonly column?: LayoutColumn }[]
  readonly clusteredBy: readonly string[]
  /** With `partitions`, the table is partitioned by it unless `partitionedBy` says otherwise. */
  readonly timeColumn?: LayoutColumn & { readonly unit: IntervalUnit; readonly partitions: boolean }
  readonly properties: Properties
  /** The model is written for this warehouse, so properties that the adapter does not know are passed on too. */
  readonly native: boolean
}

/** What writing to a table must know of its partitions. */
export interface Partitions {
  /** They depend on a type that is not known, so the table's statement is written once the warehouse has told it. */
  readonly needTypes?: boolean
  /** The condition that any partition meets, for a table that refuses statements which have none. */
  readonly any?: (alias?: string) => string
  /** A column that `*` leaves out. Inserts give it `value`, and views show it as `shownAs`. */
  readonly hidden?: {
    readonly name: string
    readonly shownAs: string
    readonly value?: string
    /** The condition on it that all rows of a range of time meet. */
    within?(range: Range): string
  }
  /** Rows are partitioned by their time column, in this unit. One statement writes at most `most` partitions. */
  readonly byTime?: { readonly unit: IntervalUnit; readonly most: number }
  /** The SQL of a partition's id, if batches are to be copied in whole partitions. */
  readonly copiedBy?: string
}

/** A new table's query, or the list of its columns. */
export type Content = { readonly query: string } | { readonly columns: string }

export interface ViewDefinition {
  readonly view: ObjectName
  readonly query: string
  readonly description?: string
  /** In order, if any has a description. */
  readonly columns?: readonly { readonly sql: string; readonly description?: string }[]
  /** The view is sure to have no others. */
  readonly allColumns?: boolean
  readonly properties?: Properties
  readonly native?: boolean
}

/** `managed` is kind MANAGED, and `materialized` a VIEW that asks for it. */
export type StoredView = 'managed' | 'materialized'

/** The statements and capabilities in which warehouses differ. The logic of each kind is built on these alone. */
export interface Idioms {
  /** Otherwise a step makes its tables first, and only changes rows in its transaction. */
  readonly transactionalDdl: boolean
  /** A table can be replaced in a transaction, whatever reads it. Otherwise its rows are. */
  readonly replacesTables: boolean
  /** A query costs what it reads, which `Session.bytesScanned` tells. */
  readonly billsBytes?: boolean
  /** Whether a statement of the user's may run inside a transaction. */
  fitsTransaction(sql: string): boolean
  /** Run before state is locked, so that a client which then stalls does not hold up the others. */
  readonly beforeLocking: readonly string[]
  /** Run first in a transaction that would rather fail in passing than wait for a lock, with readers queuing behind it. */
  readonly beforeDropping: readonly string[]
  createSchema(schema: SchemaName): string
  /** Nothing, if the warehouse would drop whatever the schema holds with it. */
  dropSchema(schema: SchemaName): string | undefined
  createTable(table: ObjectName, content: Content, layout: Layout): string
  /** Replaces any of that name. */
  createTemporary(name: string, content: Content): string[]
  copyTable(table: ObjectName, source: ObjectName): string
  /** Throws a WeftError if the warehouse cannot store a table so. */
  partitions(layout: Layout): Partitions
  clear(table: string): string
  /** Deletes the rows of `table AS target` for which a row of `source AS source` meets the condition. */
  deleteMatching(table: string, source: string, condition: string): string
  /** A condition to join on, by which a NULL matches a NULL. */
  equal(left: string, right: string): string
  /** A join on `equal` is much slower than one on `=`, and can use no index. */
  readonly equalIsSlow?: boolean
  /** A query that gives no row only if no two rows share these keys, and is quicker than grouping by them. */
  mayRepeat?(keys: readonly string[], table: string): string
  /** A query of another's first rows, for a warehouse that is slower if the client just stops reading. */
  firstRows?(query: string, count: number): string
  /** A form of the value that rows can be grouped by. */
  groupable(column: LayoutColumn): string
  /** The set operator that leaves distinct rows. */
  readonly except: string
  truncated(column: LayoutColumn, unit: string): string
  retype(column: string, type: string): string
  /** Each clause is one such as `ADD COLUMN a INT`. */
  alterTable(table: string, clauses: readonly string[]): string[]
  /** The first statement makes the view, or replaces it. */
  createView(definition: ViewDefinition): string[]
  /** The keyword of each sort that the warehouse has. Any other is a plain view. */
  readonly storedViews?: {
    readonly keywords: Partial<Record<StoredView, string>>
    create(sort: StoredView, view: ObjectName, query: string, layout: Layout): string
  }
  /** Gives one row if the object exists, whose first value holds the word view if it is one. */
  sortOf(object: ObjectName): string
  /** Gives a table another name, in the same schema unless `movesTables`. */
  renameTable(table: ObjectName, to: ObjectName, keyword?: string): string[]
  readonly movesTables?: boolean
  /** Gives the catalog, schema, name and SQL of the views in these schemas, at least. */
  viewDefinitions(schemas: readonly SchemaName[]): string
}

export const contentSql = (content: Content): string =>
  'query' in content ? `AS ${content.query}` : `(${content.columns})`

/** The properties that are meant for this warehouse, without those that its adapter reads itself. */
export const passedOn = (
  { properties = {}, native }: Pick<ViewDefinition, 'properties' | 'native'>,
  known: readonly string[],
  own: readonly string[] = [],
): string[] =>
  Object.entries(properties).flatMap(([name, { sql }]) =>
    (native || known.includes(name)) && !own.includes(name) ? `${name} = ${sql}` : [],
  )

/** For a warehouse whose transactions take nothing but queries and changes to rows. */
export const changesRows = (sql: string): boolean =>
  /^(\s|--.*|\/\*[\s\S]*?\*\/)*(INSERT|UPDATE|DELETE|MERGE|TRUNCATE|SELECT|WITH)\b/i.test(sql)

export function idiomsOf(target: DialectName, own?: Partial<Idioms>): Idioms {
  const dialect = DIALECTS[target]
  const { string } = dialect.spelling
  const named = (object: ObjectName) => objectSql(object, dialect)
  return {
    transactionalDdl: true,
    replacesTables: false,
    fitsTransaction: () => true,
    beforeLocking: [],
    beforeDropping: [],
    createSchema: (schema) => `CREATE SCHEMA IF NOT EXISTS ${schemaSql(schema, dialect)}`,
    dropSchema: (schema) => `DROP SCHEMA IF EXISTS ${schemaSql(schema, dialect)}`,
    createTable: (table, content) => `CREATE TABLE ${named(table)} ${contentSql(content)}`,
    createTemporary: (name, content) => [`CREATE OR REPLACE TEMPORARY TABLE ${name} ${contentSql(content)}`],
    copyTable: (table, source) => `CREATE TABLE ${named(table)} AS SELECT * FROM ${named(source)}`,
    partitions: () => ({}),
    clear: (table) => `DELETE FROM ${table}`,
    deleteMatching: (table, source, condition) =>
      `DELETE FROM ${table} AS target USING ${source} AS source WHERE ${condition}`,
    equal: (left, right) => `(${left}) IS NOT DISTINCT FROM (${right})`,
    groupable: ({ sql }) => sql,
    except: 'EXCEPT',
    truncated: ({ sql }, unit) => `DATE_TRUNC('${unit}', ${sql})`,
    retype: (column, type) => `ALTER COLUMN ${column} SET DATA TYPE ${type}`,
    alterTable: (table, clauses) => clauses.map((clause) => `ALTER TABLE ${table} ${clause}`),
    createView: ({ view, query, description, columns = [] }) => [
      `CREATE OR REPLACE VIEW ${named(view)} AS ${query}`,
      ...(description ? [`COMMENT ON VIEW ${named(view)} IS ${string(description)}`] : []),
      ...columns.flatMap(({ sql, description }) =>
        description ? `COMMENT ON COLUMN ${named(view)}.${sql} IS ${string(description)}` : [],
      ),
    ],
    sortOf: ({ catalog, schema, name }) =>
      `SELECT table_type FROM information_schema.tables WHERE LOWER(table_catalog || '.' || table_schema || '.' || table_name) = ${string(keyOf({ catalog, schema, name }))}`,
    renameTable: (table, to, keyword = 'TABLE') => [
      `ALTER ${keyword} ${named(table)} RENAME TO ${quoted(to.name, dialect)}`,
    ],
    viewDefinitions: () =>
      'SELECT table_catalog, table_schema, table_name, view_definition FROM information_schema.views',
    ...own,
  }
}
