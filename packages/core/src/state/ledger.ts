import type { Reach } from '../model/model.ts'
import { ceilOn, floorOn } from '../time/grid.ts'
import { intersect, type Range, type Ranges, subtract, union } from '../time/ranges.ts'
import { currentTenant, endOf, FOREVER, type TableRecord } from './state.ts'

export const ALL_TIME: Range = [-FOREVER, FOREVER]

/** A change to the ledger. A plan lists these, and planning and applying work out their effects with the same code. */
export type LedgerChange =
  | { readonly put: TableRecord }
  | { readonly update: string; readonly with: Partial<TableRecord> }
  | { readonly forget: string }
  /** Someone wants these ranges computed again. */
  | { readonly restate: string; readonly range: Range }
  /** The same, but readers follow as they do after a lookback. */
  | { readonly expire: string; readonly range: Range }
  /** `quietly` marks no reader, for rows that are new to the table but not to those who read it. */
  | { readonly fill: string; readonly range: Range; readonly quietly?: boolean }
  /** Readers that are replaced whole come due again if they were run for `period`, or a later one, before this was. */
  | { readonly refresh: string; readonly covers: number; readonly period?: number }
  /** These ranges hold other values than the table that readers were computed from. */
  | { readonly differ: string; readonly range: Range; readonly readers?: readonly string[] }

/**
 * What a change means for other tables. Work that was under way on one of them hears it again once that has committed,
 * since it may have read the rows from before.
 */
export type Echo =
  | { readonly parent: string; readonly ranges: Ranges; readonly restated: boolean; readonly only?: readonly string[] }
  | { readonly parent: string; readonly period: number }
  | { readonly table: string; readonly range: Range; readonly restated: boolean }

/** Which ranges of each table are filled, and which are stale. */
export class Ledger {
  private readonly tables: Map<string, TableRecord>
  /** The ids of the tables that have changed. */
  readonly touched = new Set<string>()
  readonly echoes: Echo[] = []
  private readers?: Map<string, Set<string>>

  /** Nothing here marks a table in `shielded`, which is how development leaves prod alone. */
  constructor(
    tables: ReadonlyMap<string, TableRecord>,
    private readonly shielded: ReadonlySet<string> = new Set(),
  ) {
    this.tables = new Map(tables)
  }

  get records(): ReadonlyMap<string, TableRecord> {
    return this.tables
  }

  get(id: string | undefined): TableRecord | undefined {
    return id === undefined ? undefined : this.tables.get(id)
  }

  private set(record: TableRecord): void {
    const { readers } = this
    if (readers && record.reads !== this.tables.get(record.id)?.reads) index(readers, record)
    this.tables.set(record.id, record)
    this.touched.add(record.id)
  }

  private readersOf(id: string): TableRecord[] {
    if (!this.readers) {
      this.readers = new Map()
      for (const record of this.tables.values()) index(this.readers, record)
    }
    return [...(this.readers.get(id) ?? [])].flatMap((reader) => (reader === id ? [] : (this.tables.get(reader) ?? [])))
  }

  apply(change: LedgerChange): void {
    if ('put' in change) this.set(change.put)
    else if ('forget' in change) this.forget(change.forget)
    else {
      const table = this.get(tableOf(change))
      if (!table) return
      if ('update' in change) this.set({ ...table, ...change.with })
      else if ('restate' in change) this.send({ table: table.id, range: change.range, restated: true })
      else if ('expire' in change) this.send({ table: table.id, range: change.range, restated: false })
      else if ('differ' in change) this.markReaders(table.id, [change.range], true, change.readers)
      else if ('fill' in change) this.fill(table, change.range, change.quietly ?? false)
      else {
        this.markReaders(table.id, table.stale, table.restated ?? false)
        this.markModelReaders(table, table.stale, table.restated ?? false)
        if (change.period !== undefined) this.send({ parent: table.id, period: change.period })
        this.set({ ...table, filled: [[-FOREVER, change.covers]], stale: [], restated: undefined })
      }
    }
  }

  private fill(table: TableRecord, range: Range, quietly: boolean): void {
    const restated = table.restated ? intersect(table.stale, [range]) : []
    const seen = quietly ? intersect([range], [[-FOREVER, endOf(table.filled) ?? -FOREVER]]) : [range]
    this.markReaders(table.id, restated, true)
    this.markReaders(table.id, subtract(seen, restated), false)
    if (!quietly) {
      this.markModelReaders(table, restated, true)
      this.markModelReaders(table, subtract(intersect(table.filled, [range]), restated), false)
    }
    const later =
      table.redo === 'ranges' || table.redo === 'never' ? [] : intersect(table.filled, [[range[1], FOREVER]])
    const stale = union(subtract(table.stale, [range]), later)
    const tenants = table.tenants.map((tenant, i, all) => ({
      ...tenant,
      wrote: i === all.length - 1 ? union(tenant.wrote, [range]) : subtract(tenant.wrote, [range]),
    }))
    this.set({
      ...table,
      tenants,
      filled: union(table.filled, [range]),
      stale,
      restated: (stale.length > 0 && table.restated) || undefined,
    })
  }

  private forget(id: string): void {
    for (const reader of this.readersOf(id)) {
      const { [id]: _gone, ...reads } = reader.reads
      this.set({ ...reader, reads })
    }
    this.tables.delete(id)
    this.touched.add(id)
  }

  private send(echo: Echo): void {
    this.echoes.push(echo)
    this.hear(echo)
  }

  /** With `among`, no other table is marked. */
  hear(echo: Echo, among?: readonly string[]): void {
    const tables = 'table' in echo ? [this.get(echo.table) ?? []].flat() : this.readersOf(echo.parent)
    for (const { id } of tables.filter(({ id }) => among?.includes(id) ?? true)) {
      const table = () => this.get(id) as TableRecord
      if ('table' in echo) this.markStale(table(), echo.range, echo.restated)
      else if ('period' in echo) {
        // It is not marked stale, which would reach the history of its own readers.
        if ((table().scheduledTo ?? -FOREVER) >= echo.period && !this.shielded.has(id))
          this.set({ ...table(), ...dueAgain(table()) })
      } else {
        const { parent, ranges, restated, only } = echo
        const reach = table().reads[parent]
        if (!reach || (only && !only.includes(id)) || (restated && table().ignoresRestatement)) continue
        for (const range of ranges) this.markStale(table(), affected(range, reach, restated), restated)
      }
    }
  }

  /** A table that was computed from another table of the same model may be put to read this one later. */
  private markModelReaders(table: TableRecord, ranges: Ranges, restated: boolean): void {
    const model = currentTenant(table)?.model
    if (model && !table.owner) this.markReaders(model, ranges, restated)
  }

  private markReaders(parent: string, ranges: Ranges, restated: boolean, only?: readonly string[]): void {
    if (ranges.length > 0) this.send({ parent, ranges, restated, only })
  }

  private markStale(table: TableRecord, [from, to]: Range, restated: boolean): void {
    const { redo, unit, zone, filled } = table
    if (redo === 'never' || this.shielded.has(table.id)) return
    const whole = redo === 'afresh' || (redo === 'whole' && restated)
    const start = whole ? -FOREVER : unit && from > -FOREVER ? floorOn(from, { unit, zone }) : from
    const end = redo !== 'ranges' || to >= FOREVER ? FOREVER : unit ? ceilOn(to, { unit, zone }) : to
    // A range that the table does not hold leaves it alone, even where it would have to be redone whole.
    if (intersect(filled, [[from, redo === 'ranges' ? to : FOREVER]]).length === 0) return
    this.set({
      ...table,
      stale: union(table.stale, intersect(filled, [[start, end]])),
      restated: restated || table.restated,
    })
  }
}

/** The change by which a table that is replaced whole no longer counts as run for its last cron period. */
export const dueAgain = ({ unit, scheduledTo }: TableRecord): Partial<TableRecord> =>
  unit || scheduledTo === undefined ? {} : { scheduledTo: scheduledTo - 1 }

function index(readers: Map<string, Set<string>>, { id, reads }: TableRecord): void {
  for (const parent of Object.keys(reads)) readers.set(parent, (readers.get(parent) ?? new Set()).add(id))
}

function tableOf(change: Exclude<LedgerChange, { put: unknown } | { forget: unknown }>): string {
  if ('update' in change) return change.update
  if ('restate' in change) return change.restate
  if ('expire' in change) return change.expire
  return 'fill' in change ? change.fill : 'differ' in change ? change.differ : change.refresh
}

/** The reader's time that a rewritten range of its parent may change. Without proof, a restatement changes all of it. */
export function affected([start, end]: Range, { before, after }: Reach, restated: boolean): Range {
  return [
    after === undefined && restated ? -FOREVER : start - (after ?? 0),
    before === undefined ? FOREVER : end + before,
  ]
}
