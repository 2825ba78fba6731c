import type { ObjectName } from '../adapter.ts'
import { nameSafeDigest } from '../hash.ts'
import type { Content, Idioms, Partitions } from '../idioms.ts'
import type { Model } from '../model/model.ts'
import { objectSql } from '../names.ts'
import type { Check, Operation, Phase } from '../plan/plan.ts'
import type { Range } from '../time/ranges.ts'
import { eachColumn } from './by-name.ts'
import type { Compiler, When } from './compiler.ts'
import { inModel, layoutOf, partitionsOf } from './layout.ts'
import { timeFilter } from './time-filter.ts'

export const run = (...statements: readonly string[]): Operation[] => statements.map((sql) => ({ sql }))

/** Takes operations out of the transaction, where the warehouse allows no DDL in one. */
export const outside = ({ idioms }: Compiler, phase: Phase, operations: readonly Operation[]): Operation[] =>
  operations.map((operation) => (idioms.transactionalDdl ? operation : { ...operation, phase }))

/** One run of a model's query into its table, and the pieces of SQL that every kind builds its statements from. */
export class Batch {
  readonly table: string
  private text?: string
  private partitioning?: Partitions

  constructor(
    readonly compiler: Compiler,
    readonly model: Model,
    readonly object: ObjectName,
    readonly when: When,
    /** Columns of the model that the table does not have. */
    private readonly omitted: readonly string[] = [],
    /** Stands in for the model's query. */
    private readonly source?: string,
  ) {
    this.table = objectSql(object, compiler.dialect)
  }

  reading(source: string): Batch {
    return new Batch(this.compiler, this.model, this.object, this.when, this.omitted, source)
  }

  into(object: ObjectName): Batch {
    return new Batch(this.compiler, this.model, object, this.when, this.omitted, this.source)
  }

  get range(): Range {
    return [this.when.times.start, this.when.times.end]
  }

  quote(name: string): string {
    return this.compiler.column(this.model, name)
  }

  get partitions(): Partitions {
    this.partitioning ??= partitionsOf(this.compiler, this.model, this.when)
    return this.partitioning
  }

  /** The conditions, with the one that a table which requires a partition filter needs. */
  where(alias: string | undefined, ...conditions: readonly (string | undefined)[]): string {
    return [...conditions, this.partitions.any?.(alias)].filter(Boolean).join(' AND ')
  }

  create(content: Content): Operation[] {
    const { compiler, model, object, when } = this
    const layout = layoutOf(compiler, model, when)
    const operation =
      'query' in content && (this.partitions.needTypes || this.partitions.hidden)
        ? { create: object, ...content, layout: { ...layout } }
        : { sql: inModel(model, () => compiler.idioms.createTable(object, content, layout)) }
    return outside(compiler, 'before', [operation])
  }

  clear(): Operation[] {
    return run(this.compiler.idioms.clear(this.table))
  }

  /** Temporary tables that are made ahead of a transaction are all there at once, so each needs its own name. */
  temporaryName(stem: string): string {
    return this.compiler.idioms.transactionalDdl ? stem : `${stem}_${nameSafeDigest(this.object, this.range)}`
  }

  /** The temporary table that `staged` fills. */
  get stage(): string {
    return this.temporaryName('weft_batch')
  }

  /** The names of the columns that the query gives, if all of them are known. */
  get columns(): string[] | undefined {
    const { columns, restHash, kind } = this.model
    const given = 'scd' in kind ? columns.slice(0, -2) : columns
    return restHash ? undefined : given.map(({ name }) => name).filter((name) => !this.omitted.includes(name))
  }

  /** The model's query, with the columns and types that it declares. */
  query(): string {
    this.text ??= this.writeQuery()
    return this.text
  }

  private writeQuery(): string {
    const { model, compiler } = this
    const query = this.source ?? compiler.query(model, this.when)
    if (!model.declaredColumns) return query
    const declared = model.declaredColumns.filter(({ name }) => this.columns?.includes(name))
    const items = declared.map(
      ({ name, type }) => `CAST(${this.quote(name)} AS ${compiler.type(model, type)}) AS ${this.quote(name)}`,
    )
    return `SELECT ${items.join(', ')} FROM (${query}) AS weft_rows`
  }

  /** The condition that a row is in the batch's range, for a model with a time column. */
  inRange(): string | undefined {
    const { model } = this
    return 'timeColumn' in model.kind
      ? timeFilter(model, model.kind.timeColumn, this.range, this.compiler.dialect)
      : undefined
  }

  /** The same for the rows of the table, with what lets the warehouse skip its other partitions. */
  storedInRange(): string {
    return this.where(undefined, this.inRange(), this.partitions.hidden?.within?.(this.range))
  }

  /** The query's rows, without those outside the batch's range. */
  rows(): string {
    const inRange = this.inRange()
    return inRange ? `SELECT * FROM (${this.query()}) AS weft_rows WHERE ${inRange}` : this.query()
  }

  /** The SQL of each column, if all of them are known. */
  get columnList(): string[] | undefined {
    return this.columns?.map((name) => this.quote(name))
  }

  /** What an insert names and what it gives them, with `value` as the pattern of a column's value. */
  inserted(value = '?'): [names: string, values: string] {
    const { hidden } = this.partitions
    const [names, values] = [eachColumn(this.columnList, '?'), eachColumn(this.columnList, value)]
    return hidden?.value ? [`${hidden.name}, ${names}`, `${hidden.value}, ${values}`] : [names, values]
  }

  /** A statement that lists the columns of `source`. */
  listing(sql: string, source: string): Operation {
    return this.columns ? { sql } : { sql, columnsOf: source }
  }

  /** Columns go in by name, so the table's own order does not matter. */
  insertFrom(source: string, condition?: string): Operation {
    const [names, values] = this.inserted()
    const where = condition ? ` WHERE ${condition}` : ''
    return this.listing(`INSERT INTO ${this.table} (${names}) SELECT ${values} FROM ${source}${where}`, source)
  }

  /** Runs the query once, into a temporary table that `operations` read. */
  staged(operations: readonly Operation[]): Operation[] {
    const { compiler, stage } = this
    const { idioms } = compiler
    const rows = `SELECT * FROM (${this.query()}) AS weft_rows`
    const filling = idioms.transactionalDdl
      ? run(...idioms.createTemporary(stage, { query: this.query() }))
      : [
          ...outside(compiler, 'before', run(...idioms.createTemporary(stage, { query: `${rows} LIMIT 0` }))),
          ...run(`INSERT INTO ${stage} ${rows}`),
        ]
    return [...filling, ...operations, ...outside(compiler, 'after', run(`DROP TABLE ${stage}`))]
  }

  expression(sql: string, table?: string): string {
    return this.compiler.expression(this.model, sql, this.when, table)
  }

  /** The staged rows in parts, each with the way to match its keys. Only those with a NULL in a key need the slow way. */
  keyedParts(keys: readonly string[]): { readonly rows: string; readonly equal: Idioms['equal'] }[] {
    const { stage } = this
    const { equal, equalIsSlow } = this.compiler.idioms
    if (!equalIsSlow || !keys.every((key) => /^(\w+|"[^"]+"|`[^`]+`)$/.test(key))) return [{ rows: stage, equal }]
    const hasNull = keys.map((key) => `${this.expression(key)} IS NULL`).join(' OR ')
    return [
      { rows: `(SELECT * FROM ${stage} WHERE NOT (${hasNull}))`, equal: (left, right) => `${left} = ${right}` },
      { rows: `(SELECT * FROM ${stage} WHERE ${hasNull})`, equal },
    ]
  }

  /** The condition that `target` and `source` agree on some expressions. A NULL matches a NULL. */
  matching(keys: readonly string[], equal = this.compiler.idioms.equal): string {
    return keys.map((key) => equal(this.expression(key, 'target'), this.expression(key, 'source'))).join(' AND ')
  }

  /** The items that give some expressions the names `weft_key_0` and so on. */
  keyItems(keys: readonly string[], table?: string): string {
    return keys.map((key, i) => `${this.expression(key, table)} AS weft_key_${i}`).join(', ')
  }

  /** The condition that the expressions of `table` are those that `keyItems` gave in `keyed`. */
  matchingItems(keys: readonly string[], table: string, keyed: string, equal = this.compiler.idioms.equal): string {
    return keys.map((key, i) => equal(this.expression(key, table), `${keyed}.weft_key_${i}`)).join(' AND ')
  }

  /** With two rows for one key, any choice between them would be arbitrary. */
  uniqueKeys(keys: readonly string[], table: string): Check {
    const list = keys.map((key) => this.expression(key))
    const positions = keys.map((_, i) => i + 1).join(', ')
    return {
      check: `SELECT ${list.join(', ')}, COUNT(*) AS row_count FROM ${table} GROUP BY ${positions} HAVING COUNT(*) > 1`,
      screen: this.compiler.idioms.mayRepeat?.(list, table),
      blocking: true,
    }
  }
}
