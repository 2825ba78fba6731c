import { DIALECTS, isKnown, parseExpr, parseWhole, walk } from '@weft/sql'
import { digestOf } from '../hash.ts'
import { Batch } from '../kinds/batch.ts'
import { Compiler } from '../kinds/compiler.ts'
import { layoutColumn, partitionsOf } from '../kinds/layout.ts'
import { timeFilter, timeTypeOf } from '../kinds/time-filter.ts'
import { fragmentOf } from '../macros/fragments.ts'
import { EPOCH } from '../macros/time-variables.ts'
import type { Model, Models, TimeColumn } from '../model/model.ts'
import { objectSql } from '../names.ts'
import { ALL_TIME } from '../state/ledger.ts'
import { endOf, FOREVER, modelsOf, PROD, type TableRecord } from '../state/state.ts'
import { type Grid, stepOn } from '../time/grid.ts'
import { intersect, type Ranges } from '../time/ranges.ts'
import type { Builder } from './builder.ts'
import { goodRanges } from './coverage.ts'
import type { Comparison, PlanInput } from './plan.ts'
import { locationOf } from './views.ts'

/** A model whose table in prod gives way to another. */
interface Replacement {
  readonly model: Model
  readonly before: Model
  readonly old: TableRecord
  readonly table: TableRecord
  /** The ranges that both tables hold. */
  readonly both: Ranges
}

/** Whether a model's rows can be had from one query, with nothing written. */
const runsAlone = ({ hasStatements, source }: Model): boolean => !hasStatements && !source.program?.rows

/** Writes the queries that compare rebuilt incremental tables with the ones that prod serves. */
class Comparer {
  private readonly deployed: Models
  /** Writes the deployed models' queries, over the tables that they read now. */
  private readonly deployedCompiler: Compiler
  private keptReaders?: Map<string, Model[]>

  constructor(
    private readonly input: PlanInput,
    private readonly builder: Builder,
  ) {
    const { state, settings } = input
    this.deployed = modelsOf(state.environments.get(PROD), state)
    const locate = (key: string) => locationOf(this.deployed.get(key), this.servedTable(key))
    this.deployedCompiler = new Compiler({ ...settings, models: this.deployed, locate })
  }

  private servedTable(key: string): TableRecord | undefined {
    return this.builder.ledger.get(this.input.state.environments.get(PROD)?.members[key]?.table)
  }

  compare(model: Model): Comparison | undefined {
    const { key } = model
    const [before, old, table] = [this.deployed.get(key), this.servedTable(key), this.builder.tableOf(key)]
    if (!before || !old || !table || old.id === table.id || !this.input.objects.has(old.id)) return undefined
    if (before.source.template?.query || model.source.template?.query || this.input.options.fullRefresh)
      return undefined
    const both = intersect(goodRanges(old), table.type === 'view' ? [ALL_TIME] : goodRanges(table))
    const replacement = { model, before, old, table, both }
    if (both.length === 0 || table.type === 'none') return undefined
    if (before.kind.name === 'INCREMENTAL_BY_UNIQUE_KEY') return this.byKey(replacement, before.kind.uniqueKey)
    return 'timeColumn' in before.kind ? this.byTime(replacement, before.kind.timeColumn) : undefined
  }

  private rowsIn(model: Model, { object }: TableRecord): string {
    const { compiler } = this.builder
    const name = objectSql(object, compiler.dialect)
    const any = partitionsOf(compiler, model, { stage: 'auditing', times: EPOCH }).any?.()
    return any ? `(SELECT * FROM ${name} WHERE ${any}) AS weft_rows` : name
  }

  /** `select` gives the intervals, or the keys, of some rows. */
  private losses({ model, before, old, table, both }: Replacement, select: (rows: string) => string) {
    const { options } = this.input
    if (options.allowDestructive?.includes(model.key)) return {}
    const except = ` ${this.builder.compiler.idioms.except} `
    const lost = [this.rowsIn(before, old), this.rowsIn(model, table)].map((rows) => select(rows)).join(except)
    const edited = before.rowsHash !== model.rowsHash
    // A loss cannot then be told from an edit that meant it.
    if (edited && !runsAlone(before)) return {}
    const [start, end] = [both[0]?.[0] ?? 0, endOf(both) ?? 0]
    const rowsOf = (compiler: Compiler, of: Model, { object }: TableRecord, from: number, to: number) => {
      const times = { start: from, end: to, execution: options.executionTime, zone: of.zone }
      return select(`(${new Batch(compiler, of, object, { stage: 'evaluating', times }).query()}) AS weft_rows`)
    }
    const stillGiven = edited ? [rowsOf(this.deployedCompiler, before, old, start, end)] : []
    // A key that was updated since the last run has moved to a range which is not filled yet, and comes with that.
    if (model.kind.name === 'INCREMENTAL_BY_UNIQUE_KEY' && before.kind.name === model.kind.name && runsAlone(model))
      stillGiven.push(
        rowsOf(this.builder.compiler, model, table, end, stepOn(Math.max(end, options.executionTime), model, 1)),
      )
    const purged = stillGiven.length > 0 ? `${[lost, ...stillGiven].join(except)} ORDER BY 1` : undefined
    return { lost: `${lost} ORDER BY 1`, purged }
  }

  private byKey(replacement: Replacement, keys: readonly string[]): Comparison | undefined {
    const { model, before, old, table } = replacement
    const times = { start: 0, end: 0, execution: this.input.options.executionTime }
    const list = keys
      .map((key) => this.deployedCompiler.expression(before, key, { stage: 'evaluating', times }))
      .join(', ')
    const startsAsEarly = (table.filled[0]?.[0] ?? -FOREVER) <= (old.filled[0]?.[0] ?? 0)
    const named = keys.flatMap((key) => columnsIn(key, before))
    if (!startsAsEarly || !named.every((name) => isComparable(before, model, name))) return undefined
    return {
      model: model.name,
      table: table.id,
      ...this.losses(replacement, (rows) => `SELECT ${list} FROM ${rows}`),
      differs: [],
    }
  }

  private byTime(replacement: Replacement, timeColumn: TimeColumn): Comparison | undefined {
    const { model, before, old, table, both } = replacement
    const reformatted = 'timeColumn' in model.kind && model.kind.timeColumn.format !== timeColumn.format
    if (reformatted || !isComparable(before, model, timeColumn.name)) return undefined
    const { compiler } = this.builder
    const { dialect, idioms } = compiler
    const column = layoutColumn(compiler, model, timeColumn.name)
    const stamped = timeTypeOf(model, timeColumn).family === 'timestamp'
    // A timestamp is in UTC, so where days begin elsewhere it is compared by the hour.
    const grid: Grid =
      stamped && (model.zone || model.unit.includes('_')) ? { unit: 'hour' } : { unit: model.unit, zone: model.zone }
    const interval = `${stamped ? idioms.truncated(column, grid.unit) : column.sql} AS weft_interval`
    const inBoth = both.map((range) => `(${timeFilter(model, timeColumn, range, dialect)})`).join(' OR ')
    const select = (rows: string, list: readonly string[] = []) =>
      `SELECT ${[interval, ...list].join(', ')} FROM ${rows} WHERE ${inBoth}`
    const differs = this.readersByColumns(replacement).map(({ columns, readers }) => {
      const values = columns.map((name, i) => `${idioms.groupable(layoutColumn(compiler, model, name))} AS weft_${i}`)
      const sides = [this.rowsIn(before, old), this.rowsIn(model, table)].map((rows, i) =>
        select(rows, [...values, `${i === 0 ? 1 : -1} AS weft_side`]),
      )
      const groups = ['weft_interval', ...columns.map((_, i) => `weft_${i}`)].join(', ')
      const sql = `SELECT DISTINCT weft_interval FROM (${sides.join(' UNION ALL ')}) AS weft_both GROUP BY ${groups} HAVING SUM(weft_side) <> 0`
      return { sql, grid, readers }
    })
    return { model: model.name, table: table.id, ...this.losses(replacement, select), differs }
  }

  /** The tables that keep their rows while a parent's is replaced, by the columns of it that they read. */
  private readersByColumns({ model, before }: Replacement): { columns: string[]; readers: string[] }[] {
    if (before.rowsHash !== model.rowsHash) return []
    const same = model.columns.filter(({ name, hash }) =>
      before.columns.some((old) => old.name === name && old.hash === hash),
    )
    const groups = new Map<string, { columns: string[]; readers: string[] }>()
    for (const reader of this.keptReadersOf(model)) {
      const read = this.builder.reads.columnsRead(reader, model)
      const columns = same.map(({ name }) => name).filter((name) => read?.has(name) ?? true)
      const group = groups.get(columns.join()) ?? { columns, readers: [] }
      groups.set(columns.join(), group)
      group.readers.push(this.builder.tables.get(reader.key) ?? '')
    }
    return [...groups.values()]
  }

  private keptReadersOf({ key }: Model): readonly Model[] {
    if (!this.keptReaders) {
      this.keptReaders = new Map()
      for (const reader of this.input.models.values()) {
        const table = this.builder.tableOf(reader.key)
        const kept = table?.type === 'table' && table.id === this.servedTable(reader.key)?.id
        for (const { parent } of kept ? this.builder.reads.tablesOf(reader) : [])
          this.keptReaders.set(parent.key, [...(this.keptReaders.get(parent.key) ?? []), reader])
      }
    }
    return this.keptReaders.get(key) ?? []
  }
}

function columnsIn(sql: string, model: Model): string[] {
  const dialect = DIALECTS[model.dialect]
  const names: string[] = []
  walk(parseWhole(fragmentOf(sql, dialect, model.at), dialect, parseExpr), (node) => {
    if (node.kind === 'column') names.push(node.name.at(-1)?.name ?? '')
  })
  return names
}

/** Whether a column is surely in both tables, with values of one sort. */
function isComparable(before: Model, after: Model, column: string): boolean {
  const [old, now] = [before, after].map(({ columns }) =>
    columns.find(({ name }) => name.toLowerCase() === column.toLowerCase()),
  )
  // A star gives the column that the kind names, or the table could not be built.
  if (!old || !now) return !old && !now && digestOf(before.kind) === digestOf(after.kind)
  return old.hash === now.hash || (isKnown(old.type) && old.type.family === now.type.family)
}

/** One for each incremental table of prod that is replaced by another, since sources may have moved where no SQL did. */
export function comparisonsOf(input: PlanInput, builder: Builder): Comparison[] {
  if (input.options.environment !== PROD || input.options.noBackfill) return []
  const comparer = new Comparer(input, builder)
  return [...input.models.values()].flatMap((model) => comparer.compare(model) ?? [])
}
