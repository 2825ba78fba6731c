import { digestOf } from '../hash.ts'
import type { AuditUse, Model } from '../model/model.ts'
import { isStored } from '../model/model.ts'
import type { LedgerChange } from '../state/ledger.ts'
import { endOf, FOREVER, type TableRecord } from '../state/state.ts'
import { type Range, union } from '../time/ranges.ts'
import type { Builder } from './builder.ts'
import { isDueAtOnce, type PlanInput } from './plan.ts'
import type { Work } from './work.ts'

/** Changes with a model's audits, and with the variables that they name. */
function auditsHash({ audits, source }: Model): string {
  const text = JSON.stringify(audits).toLowerCase()
  const named = Object.entries({ ...source.variables, ...source.blueprint }).filter(([name]) => text.includes(name))
  return digestOf(audits, named)
}

export const isAudited = ({ audits, kind }: Model): boolean => audits.length > 0 || kind.name === 'AUDIT'

/** A model's audits, by when they can run. */
export interface AuditOrder {
  /** These run with each write. */
  readonly early: readonly AuditUse[]
  /** These read a model that is built later, such as a descendant, so they run once all models are. */
  readonly late: readonly AuditUse[]
  /** The keys of the other models that each group reads. */
  readonly earlyReads: readonly string[]
  readonly lateReads: readonly string[]
}

/** Decides when audits run, and keeps the record of which ones a table's rows have passed. */
export class Auditor {
  /** A table that is being served gets rows which a later, blocking audit may refuse. */
  mayTakeBack = false
  private readonly orders = new Map<string, AuditOrder>()
  private readonly postponed: { readonly work: Work; readonly range: Range }[] = []
  private positions?: ReadonlyMap<string, number>

  constructor(
    private readonly builder: Builder,
    private readonly input: PlanInput,
  ) {}

  orderOf(model: Model): AuditOrder {
    const order = this.orders.get(model.key) ?? this.findOrder(model)
    this.orders.set(model.key, order)
    return order
  }

  private findOrder(model: Model): AuditOrder {
    const order = {
      early: [] as AuditUse[],
      late: [] as AuditUse[],
      earlyReads: [] as string[],
      lateReads: [] as string[],
    }
    for (const use of model.audits) {
      const reads = this.builder.compiler.modelsAudited(model, use).filter((key) => key !== model.key)
      const isLate = reads.some((key) => this.positionOf(key) > this.positionOf(model.key))
      order[isLate ? 'late' : 'early'].push(this.input.options.auditsWarn ? { ...use, blocking: false } : use)
      order[isLate ? 'lateReads' : 'earlyReads'].push(...reads)
    }
    return order
  }

  private positionOf(key: string): number {
    this.positions ??= new Map([...this.input.models.keys()].map((one, i) => [one, i]))
    return this.positions.get(key) ?? 0
  }

  /** What the ledger holds once all of a table's rows have passed the early audits. */
  private earlyMark(model: Model): string {
    return auditsHash(model) + (this.orderOf(model).late.length > 0 ? ' early' : '')
  }

  /** The table's `audited` after a write. With `whole`, it leaves no older rows. */
  markAfterWrite(model: Model, { audited }: TableRecord, whole: boolean): string {
    const passed = !this.input.options.noBackfill && (whole || audited.startsWith(auditsHash(model)))
    return passed ? this.earlyMark(model) : ''
  }

  /** A view's rows change with its parents', so it is audited when any of those is written, and when its cron ticks. */
  auditUnstored(work: Work): void {
    const { model, span, id, table } = work
    const { options } = this.input
    // In a run, a standalone audit goes by its cron alone.
    const follows = model.kind.name !== 'AUDIT' || !options.scheduled
    const served = table.scheduledTo ?? -FOREVER
    const due =
      span.end > served ||
      isDueAtOnce(model, options) ||
      (follows && (this.builder.awaited.get(model.key)?.length ?? 0) > 0)
    if (!isAudited(model) || !due || options.noBackfill || (this.builder.shielded.has(id) && !work.absent)) return
    const from = table.scheduledTo !== undefined && served < span.end ? served : span.start
    const passed = { scheduledTo: Math.max(span.end, served), audited: this.earlyMark(model) }
    work.add(work.steps.audit([from, span.end], [{ update: id, with: passed }]))
  }

  /** Rows that are there already must pass a model's audits before an environment takes the model in. */
  auditAgain(work: Work): void {
    const { model, id, table, span } = work
    const { state, options } = this.input
    if (model.audits.length === 0 || options.noBackfill || (isStored(model) && table.filled.length === 0)) return
    const hash = auditsHash(model)
    if (table.audited === hash) return
    const member = state.environments.get(options.environment)?.members[model.key]
    const before = state.definitions.get(member?.definition ?? '')
    const known = member?.table === id && before !== undefined && auditsHash(before) === hash
    const all: Range = model.incremental
      ? [table.filled[0]?.[0] ?? 0, endOf(table.filled) ?? 0]
      : [span.start, span.end]
    const halfway = table.audited === this.earlyMark(model)
    if (!halfway && !known) work.add(work.steps.audit(all, this.recorded(id, this.earlyMark(model))))
    const { late } = this.orderOf(model)
    const written = work.written.length > 0
    if (late.length === 0 || (known && !written && (!halfway || this.builder.shielded.has(id)))) return
    const ranges = union(work.written)
    const sound = written && (state.tables.get(id)?.audited === hash || (!halfway && known))
    this.postponed.push({ work, range: sound ? [ranges[0]?.[0] ?? 0, endOf(ranges) ?? 0] : all })
    this.mayTakeBack ||= written && member?.table === id && late.some(({ blocking }) => blocking)
  }

  private recorded(id: string, audited: string): LedgerChange[] {
    return this.builder.shielded.has(id) ? [] : [{ update: id, with: { audited } }]
  }

  /** Adds the steps of the late audits. Every model has its own steps by now. */
  finish(): void {
    for (const { work, range } of this.postponed) {
      const { model, id, table } = work
      const { late, lateReads } = this.orderOf(model)
      const passed = table.audited === this.earlyMark(model) ? this.recorded(id, auditsHash(model)) : []
      work.add(work.steps.audit(range, passed, late), lateReads)
    }
  }
}
