import { Compiler, type Location } from '../kinds/compiler.ts'
import { hasObject, isStored, type Model, type Reach } from '../model/model.ts'
import { Ledger } from '../state/ledger.ts'
import { FOREVER, PROD, shieldedFrom, type TableRecord } from '../state/state.ts'
import type { Range } from '../time/ranges.ts'
import { Auditor, isAudited } from './auditing.ts'
import { Backfiller } from './backfill.ts'
import { missingRanges } from './coverage.ts'
import { ModelSteps } from './model-steps.ts'
import { type Placement, Placer } from './placement.ts'
import { type Backfill, isDueAtOnce, type PlanInput, type Step } from './plan.ts'
import { Reads } from './reads.ts'
import { prepareTable } from './redo.ts'
import { type Span, spansOf } from './schedule.ts'
import { locationOf } from './views.ts'
import { type Draftboard, Work } from './work.ts'

/** Whether prod's table falls short of what another environment needs. What is stale there is prod's to mend. */
function fallsShort(model: Model, table: TableRecord, span: Span): boolean {
  return model.incremental
    ? missingRanges(model, { ...table, stale: [] }, span).length > 0
    : span.end > (table.scheduledTo ?? -FOREVER)
}

/** Decides, parents first, where each model's rows live and what must run so that they are there. */
export class Builder implements Draftboard {
  readonly ledger: Ledger
  readonly steps: Step[] = []
  readonly awaited = new Map<string, readonly number[]>()
  readonly placer: Placer
  readonly reads: Reads
  readonly auditor: Auditor
  readonly compiler: Compiler
  readonly spans: ReadonlyMap<string, Span>
  /** The id of each model's table. */
  readonly tables = new Map<string, string>()
  readonly backfills: Backfill[] = []
  readonly notices: string[] = []
  /** The tables that this plan may not write. */
  readonly shielded: ReadonlySet<string>
  private readonly previewed = new Set<string>()
  private readonly work = new Map<string, Work>()
  private readonly backfilled?: ReadonlySet<string>

  constructor(private readonly input: PlanInput) {
    const { models, state, options, settings } = input
    this.shielded = shieldedFrom(options.environment, state)
    this.ledger = new Ledger(state.tables, this.shielded)
    this.placer = new Placer(input, this.ledger)
    this.reads = new Reads(models)
    this.spans = spansOf(input, this.reads)
    this.compiler = new Compiler({ models, ...settings, locate: (key) => this.locate(key) })
    this.auditor = new Auditor(this, input)
    this.backfilled = options.backfill && new Set(options.backfill)
  }

  tableOf(key: string): TableRecord | undefined {
    return this.ledger.get(this.tables.get(key))
  }

  locate(key: string): Location | undefined {
    return locationOf(this.input.models.get(key), this.tableOf(key))
  }

  /** What a model is computed from, and how far from its own time it reads each. */
  readsOf(model: Model): Record<string, Reach> {
    const tables = this.reads
      .tablesOf(model)
      .flatMap(({ parent: { key }, reach }) => [this.tables.get(key) ?? '', key].map((name) => [name, reach]))
    return Object.fromEntries([...tables, ...this.reads.passedBy(model)])
  }

  /** What a view over these parents depends on, beside its own version. */
  private objectsBehind(parents: readonly string[]): unknown[] {
    return parents.map((key) => {
      const parent = this.input.models.get(key)
      return parent?.kind.name === 'EMBEDDED' ? this.objectsBehind(parent.parents) : (this.locate(key) ?? key)
    })
  }

  private fills({ key, kind }: Model): boolean {
    return kind.name === 'SEED' || ((this.backfilled?.has(key) ?? true) && this.input.options.noBackfill !== 'skip')
  }

  /** Whether this plan leaves a table without rows that no later one would add: by recording them, or by starting late. */
  private leavesOut(model: Model, table: TableRecord): boolean {
    const { environment, noBackfill } = this.input.options
    const span = this.spans.get(model.key) as Span
    if (environment === PROD || model.kind.name === 'SEED' || !this.fills(model)) return false
    if (noBackfill === 'empty') return fallsShort(model, table, span)
    return table.redo === 'never' && table.filled.length === 0 && span.late === true
  }

  /** Prod's table is never written from another environment, not even to repair it. That takes one of its own. */
  private ownIfWritten(model: Model, placement: Placement, redone: boolean): Placement {
    const { record, isNew } = placement
    if (!isStored(model)) return placement
    if (this.leavesOut(model, record)) {
      const own = record.owner ? placement : { ...this.placer.fork(model, record), copyOf: isNew ? undefined : record }
      return { ...own, record: { ...own.record, provisional: true } }
    }
    if (!this.shielded.has(record.id)) return placement
    if (isNew) return { ...this.placer.fork(model, record), copyOf: undefined }
    const written =
      model.kind.name !== 'SEED' &&
      this.fills(model) &&
      (redone || fallsShort(model, record, this.spans.get(model.key) as Span))
    return written ? this.placer.fork(model, record) : placement
  }

  /**
   * Gives a model its table. Every model is placed before any is built, so that an environment's own copies are there
   * to be marked when their parents are written. `needed` is false for a model that the environment neither shows nor
   * computes anything from, and `redone` says that it, or an ancestor, is to be computed again.
   */
  place(model: Model, needed: boolean, redone: boolean): void {
    const { key, parents } = model
    const previewed = parents.some((parent) => this.previewed.has(parent))
    this.placer.passOn(model)
    if (previewed && !isStored(model)) this.previewed.add(key)
    if (!hasObject(model) && !isAudited(model)) return
    const found = isStored(model)
      ? this.placer.table(model, previewed)
      : this.placer.view(model, this.objectsBehind(parents))
    const placement = needed ? this.ownIfWritten(model, found, redone) : found
    const { copyOf } = placement
    const record = copyOf ? { ...placement.record, reads: this.readsOf(model) } : placement.record
    this.tables.set(key, record.id)
    if (record.preview || record.provisional || (record.owner && previewed)) this.previewed.add(key)
    if (!needed) return
    const steps = new ModelSteps(this.compiler, model, record, this.input, () => this.auditor.orderOf(model))
    const work = new Work(this, model, this.spans.get(key) as Span, { ...placement, record }, steps)
    this.work.set(key, work)
    if (copyOf) work.add(steps.copy(copyOf, []))
  }

  build(model: Model, restated: readonly Range[]): void {
    const { key, parents } = model
    this.awaited.set(key, [...new Set([key, ...parents].flatMap((other) => this.awaited.get(other) ?? []))])
    const work = this.work.get(key)
    if (!work) return
    if (!isStored(model)) this.buildView(work)
    else if (!this.shielded.has(work.id)) this.buildTable(work, restated)
    this.auditor.auditAgain(work)
    work.finish()
  }

  private usesTimes({ usesTimes, parents }: Model): boolean {
    const inlined = parents
      .flatMap((key) => this.input.models.get(key) ?? [])
      .filter(({ kind }) => kind.name === 'EMBEDDED')
    return usesTimes === true || inlined.some((parent) => this.usesTimes(parent))
  }

  private buildView(work: Work): void {
    const { model, span, id, table } = work
    // Times are written into a view, so one that names any is made again when its cron ticks.
    const timed = model.kind.name === 'VIEW' && this.usesTimes(model)
    const ticked = span.end > (table.scheduledTo ?? -FOREVER) || isDueAtOnce(model, this.input.options)
    const due = timed && ticked && this.fills(model) && !this.shielded.has(id)
    if (model.kind.name === 'VIEW' && (work.absent || due))
      work.add(
        work.steps.view(
          [span.start, span.end],
          timed ? [{ update: id, with: { scheduledTo: span.end } }] : [],
          work.absent,
        ),
      )
    if (this.fills(model)) this.auditor.auditUnstored(work)
  }

  private buildTable(work: Work, restated: readonly Range[]): void {
    const { model, span } = work
    prepareTable(work, restated, this.input.options, this.placer)
    if (work.placement.repaired)
      this.notices.push(`The table of ${model.name} was dropped, so it is built again from what its sources hold now.`)
    const backfill = this.fills(model) ? new Backfiller(work, this, this.input).run() : undefined
    if (backfill) this.backfills.push(backfill)
    if (work.absent) work.add(work.steps.create([span.start, Math.max(span.start, span.end)], []))
  }
}
