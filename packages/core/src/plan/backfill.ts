import type { TableState } from '../kinds/operations.ts'
import type { Model } from '../model/model.ts'
import { ALL_TIME, affected, type LedgerChange } from '../state/ledger.ts'
import { endOf, FOREVER, type TableRecord } from '../state/state.ts'
import { lastTick } from '../time/cron.ts'
import { formatRanges } from '../time/format-time.ts'
import { batchesOn, stepOn } from '../time/grid.ts'
import { intersect, type Range, type Ranges, subtract, union } from '../time/ranges.ts'
import { unitsBetween } from '../time/units.ts'
import type { Builder } from './builder.ts'
import { listed } from './changes.ts'
import { computableRanges, coveredBy, missingRanges } from './coverage.ts'
import type { Draft } from './model-steps.ts'
import { traitsOf } from './placement.ts'
import { type Backfill, isDueAtOnce, type PlanInput } from './plan.ts'
import type { Span } from './schedule.ts'
import type { Work } from './work.ts'

/** Above any real backfill. Each batch is a step with its own SQL, so past this a plan would exhaust memory. */
const MAX_BATCHES = 200_000

function reasonFor({ restated, stale, filled }: TableRecord, { placement }: Work): string {
  if (placement.repaired) return 'its table was dropped'
  if (filled.length === 0) return 'new table'
  return stale.length === 0 ? 'due' : restated ? 'restated' : 'a parent was written again'
}

/** Rows that no later batch would touch must not outlive a restatement, and no batch may be added to totals twice. */
function mustBeEmptied({ redo, restated, filled, stale }: TableRecord, span: Span): boolean {
  if (redo !== 'afresh') return restated === true && (redo === 'whole' || redo === 'never')
  return stale.length > 0 || subtract([[span.start, endOf(filled) ?? span.start]], filled).length > 0
}

/** Adds the steps that give one table the rows that it lacks, as far as its parents cover what it reads. */
export class Backfiller {
  private readonly model: Model

  constructor(
    private readonly work: Work,
    private readonly builder: Builder,
    private readonly input: PlanInput,
  ) {
    this.model = work.model
  }

  run(): Backfill | undefined {
    return this.model.incremental ? this.fill() : this.refresh()
  }

  private get held(): Ranges {
    return this.input.options.held?.[this.model.key] ?? []
  }

  private isHeld(range: Range): boolean {
    return intersect([range], this.held).length > 0
  }

  private coverage(): { name: string; ranges: Ranges }[] {
    const { builder } = this
    return builder.reads.tablesOf(this.model).map((read) => {
      const { key, name } = read.parent
      return { name, ranges: coveredBy(read, builder.tableOf(key), builder.spans.get(key)) }
    })
  }

  private covered(): Ranges {
    return this.coverage().reduce<Ranges>((all, { ranges }) => intersect(all, ranges), [ALL_TIME])
  }

  /** What a write also records: where the rows came from, and which audits all of them have passed. */
  private provenance(whole: boolean, written: Ranges): LedgerChange {
    const { model, builder } = this
    const { id, table } = this.work
    const audited = builder.auditor.markAfterWrite(model, table, whole)
    const reads = { ...(whole ? {} : table.reads), ...builder.readsOf(model) }
    const borrowed = union(
      whole ? [] : (table.borrowed ?? []),
      table.owner ? written : intersect(written, this.readsOwnRows()),
    )
    return {
      update: id,
      with: { ...traitsOf(model), audited, reads, borrowed: borrowed.length > 0 ? borrowed : undefined },
    }
  }

  /** The ranges that would be computed from rows which a development environment wrote to its own copy of a table. */
  private readsOwnRows(): Ranges {
    return union(
      this.builder.reads.tablesOf(this.model).flatMap(({ parent, reach }) => {
        const table = this.builder.tableOf(parent.key)
        return (table?.owner ? (table.borrowed ?? []) : []).map((range) => affected(range, reach, false))
      }),
    )
  }

  private refresh(): Backfill | undefined {
    const { model, work } = this
    const { span, id, table } = work
    const { options } = this.input
    const scheduled = model.kind.name === 'FULL'
    const heldTo = endOf(table.filled) ?? -FOREVER
    const asked = options.refresh?.includes(model.key) && !options.resumed?.includes(model.key)
    const forced = asked || (scheduled && isDueAtOnce(model, options))
    const sound = table.stale.length === 0 && !(scheduled && (span.end > (table.scheduledTo ?? -FOREVER) || forced))
    if (sound && heldTo >= span.end) return undefined
    const [prefix] = this.covered()
    const covers = prefix?.[0] === -FOREVER ? prefix[1] : 1 - FOREVER
    // It was built while a parent was behind, and is built again once that has moved on.
    if (sound && heldTo >= covers) return undefined
    const waits = scheduled && this.isHeld([span.end - 1, span.end])
    // A reader of what is held is better made from what there is than left empty. It stays due.
    if (waits && (model.signals || table.filled.length > 0))
      return void this.builder.notices.push(`${model.name} waits for a signal.`)
    const readAt = Math.min(options.executionTime, options.restate ? FOREVER : (options.end ?? FOREVER))
    const served = scheduled
      ? { scheduledTo: Math.max(span.end - Number(waits), table.scheduledTo ?? -FOREVER), readAt }
      : {}
    const period = forced ? -FOREVER : scheduled && !work.absent ? span.end : undefined
    const ledger = [this.provenance(true, [ALL_TIME]), { refresh: id, covers, period }, { update: id, with: served }]
    if (options.noBackfill && scheduled) return void work.defer(...ledger)
    work.add(work.steps.write([span.start, span.end], work.absent ? 'absent' : 'filled', ledger))
    work.absent = false
    return { model: model.name, batches: 1, reason: reasonFor(table, work) }
  }

  /** The unfinished interval that a model with `allow_partials` also runs now. The ledger does not count it as filled. */
  private partial(): { range: Range; change: LedgerChange } | undefined {
    const { model } = this
    const { span, table, id } = this.work
    const { executionTime, ignoreCron, catchUp, end = FOREVER } = this.input.options
    const repeatable = table.redo !== 'never' && table.redo !== 'afresh'
    if (!model.allowPartials || !repeatable || !(catchUp || table.filled.length === 0)) return undefined
    const tick = lastTick(model.cron, model.cronZone ?? model.zone, executionTime)
    const until = Math.min(executionTime, end, span.last ?? FOREVER)
    const due =
      until > span.end && !this.isHeld([span.end, until]) && (ignoreCron || tick > (table.scheduledTo ?? -FOREVER))
    return due ? { range: [span.end, until], change: { update: id, with: { scheduledTo: tick } } } : undefined
  }

  /** The ranges to write now. With `whole`, it is all of them or none. */
  private computable(wanted: Ranges, whole: boolean): Ranges {
    const { model, builder } = this
    const signalled = { name: 'a signal', ranges: subtract([ALL_TIME], this.held) }
    const ranges = computableRanges(model, this.work.table, wanted, intersect(this.covered(), signalled.ranges))
    const waiting = subtract(wanted, ranges)
    if (waiting.length === 0) return ranges
    const late = [...this.coverage(), signalled].filter((parent) => subtract(waiting, parent.ranges).length > 0)
    const when = listed(formatRanges(waiting, model.zone))
    builder.notices.push(`${model.name} waits for ${listed(late.map(({ name }) => name))} before it computes ${when}.`)
    return whole && intersect(waiting, this.work.table.filled).length > 0 ? [] : ranges
  }

  private batches(ranges: Ranges): Range[] {
    const { model } = this
    const largest = ranges[0] && this.work.steps.largestBatch(ranges[0])
    const size = largest ? Math.min(largest, model.incremental?.batchSize ?? largest) : model.incremental?.batchSize
    const intervals = ranges.reduce((count, [start, end]) => count + unitsBetween(start, end, model.unit), 0)
    if (!size || intervals / size <= MAX_BATCHES) return ranges.flatMap((range) => batchesOn(range, model, size))
    const message = `${model.name} would take more than ${MAX_BATCHES} batches.`
    this.builder.placer.fault(model, 'too-many-batches', message, 'Give it a later start, or a larger batch_size.')
    return []
  }

  /** A model that is due at every run, and has no unfinished interval to run, repeats its last. Its query picks what is new. */
  private again(): Ranges {
    const { model, work } = this
    const end = endOf(work.table.filled)
    const repeats = isDueAtOnce(model, this.input.options) && !model.allowPartials && work.table.redo !== 'afresh'
    return repeats && end !== undefined ? [[stepOn(end, model, -1), end]] : []
  }

  private fill(): Backfill | undefined {
    const { model, work } = this
    const { span, id, table } = work
    const { options, state } = this.input
    const clears = mustBeEmptied(table, span)
    const missing = missingRanges(model, clears ? { ...table, redo: 'whole', stale: table.filled } : table, span)
    const wanted = missing.length > 0 ? missing : this.again()
    const partial = this.partial()
    if (wanted.length === 0 && !partial) return undefined
    const ranges = this.computable(wanted, clears)
    // A table that is new to the environment gains rows that its readers already have from the table before it.
    const quietly =
      work.placement.repaired || state.environments.get(options.environment)?.members[model.key]?.table !== id
    const writes = this.batches(ranges).map((range) => ({
      range,
      change: { fill: id, range, quietly } as LedgerChange,
    }))
    if (partial && subtract(wanted, ranges).length === 0) writes.push(partial)
    const first: TableState = work.absent
      ? 'absent'
      : clears
        ? 'cleared'
        : table.filled.length === 0
          ? 'empty'
          : 'filled'
    const provenance = [
      this.provenance(first !== 'filled', union(writes.map(({ range }) => range))),
      ...(clears ? [{ differ: id, range: ALL_TIME }] : []),
    ]
    if (writes.length === 0) return undefined
    if (options.noBackfill) return void work.defer(...provenance, ...writes.map(({ change }) => change))
    const drafts = writes.map(({ range, change }, i) =>
      work.steps.write(range, i === 0 ? first : 'filled', i === 0 ? [...provenance, change] : [change]),
    )
    const [opening] = drafts
    if (opening?.range && first !== 'absent')
      drafts[0] = { ...opening, operations: [...work.steps.followSources(opening.range), ...opening.operations] }
    // Between its batches an emptied table would lack rows that readers had, so they all commit together.
    // What runs ahead of a transaction would run for all batches at once, which a model's own statements do not expect.
    const joins = clears && (this.builder.compiler.idioms.transactionalDdl || !model.hasStatements)
    for (const draft of joins ? [joined(drafts)] : drafts) work.add(draft)
    work.absent = false
    return {
      model: model.name,
      ranges: union(writes.map(({ range }) => range)),
      batches: writes.length,
      reason: reasonFor(table, work),
    }
  }
}

function joined(drafts: readonly Draft[]): Draft {
  const [range] = union(drafts.flatMap((draft) => (draft.range ? [draft.range] : [])))
  return {
    action: 'fill',
    range,
    operations: drafts.flatMap(({ operations }) => operations),
    ledger: drafts.flatMap(({ ledger }) => ledger),
    makes: drafts[0]?.makes,
    scans: drafts[0]?.scans && drafts.flatMap(({ scans }) => scans ?? []),
  }
}
