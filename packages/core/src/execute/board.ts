import { digestOf } from '../hash.ts'
import type { Models } from '../model/model.ts'
import type { Plan, Step } from '../plan/plan.ts'
import type { Journal } from '../state/journal.ts'
import { PROD } from '../state/state.ts'

type Status = 'waiting' | 'running' | 'done' | 'lost'

/** The same for two commands' steps exactly when one can stand in for the other. */
function signatureOf(
  { key, table, action, range, ledger, operations }: Step,
  environment: string,
  models: Models,
): string {
  const effects = ledger.filter((change) => !('put' in change || 'update' in change))
  return digestOf(environment, models.get(key)?.id, table, action, range, effects, action === 'audit' && operations)
}

export interface BoardEvents {
  shared(step: Step): void
  skipped(step: Step): void
}

/** How far each step of a plan has got, here or in another command, and whether the plan still fits state. */
export class Board {
  readonly signatures: readonly string[]
  /** The tables that others have changed in ways that this plan did not foresee. */
  readonly disturbed = new Set<string>()
  /** Something has changed that all of the plan rests on. */
  upset = false
  /** Until the plan's marks are in the ledger, no other command's step can do what one of its own is for. */
  marked: boolean
  private readonly status: Status[]
  private readonly bySignature: ReadonlyMap<string, number>
  private readonly dependents: number[][]
  private readonly unmet: number[]
  /** The waiting steps whose needs are met, in the plan's order. */
  private readonly ready: number[] = []
  private seen = 0

  constructor(
    private readonly plan: Plan,
    models: Models,
    private readonly journal: Journal,
    private readonly events: BoardEvents,
  ) {
    const { steps } = plan
    this.marked = plan.marks.length === 0
    this.signatures = steps.map((step) => signatureOf(step, plan.environment, models))
    this.bySignature = new Map(this.signatures.map((signature, i) => [signature, i]))
    this.status = steps.map(() => 'waiting')
    this.dependents = steps.map(() => [])
    this.unmet = steps.map(({ needs }, i) => {
      const distinct = new Set(needs)
      for (const needed of distinct) this.dependents[needed]?.push(i)
      if (distinct.size === 0) this.ready.push(i)
      return distinct.size
    })
  }

  step(index: number): Step {
    return this.plan.steps[index] as Step
  }

  with(status: Status): number[] {
    return this.status.flatMap((one, i) => (one === status ? i : []))
  }

  is(index: number, status: Status): boolean {
    return this.status[index] === status
  }

  /** A step that records nothing only reads, so it does not matter who else has written its table. */
  isOvertaken({ table, copies = '', ledger }: Step): boolean {
    return this.upset || (ledger.length > 0 && this.disturbed.has(table)) || this.disturbed.has(copies)
  }

  /** The steps that could begin now. Copies go first, so that they are there to be marked when their parents are written. */
  *startable(): Generator<number> {
    const copying =
      this.plan.steps[0]?.action === 'copy' &&
      this.plan.steps.some(({ action }, i) => action === 'copy' && !this.is(i, 'done') && !this.is(i, 'lost'))
    for (const index of this.ready) {
      const step = this.step(index)
      if (this.is(index, 'waiting') && (!copying || step.action === 'copy') && !this.isOvertaken(step)) yield index
    }
  }

  set(index: number, status: 'waiting' | 'running'): void {
    this.status[index] = status
  }

  private leaveReady(index: number): void {
    const at = this.ready.indexOf(index)
    if (at >= 0) this.ready.splice(at, 1)
  }

  finish(index: number): void {
    this.status[index] = 'done'
    this.leaveReady(index)
    for (const next of this.dependents[index] ?? []) {
      this.unmet[next] = (this.unmet[next] ?? 0) - 1
      if (this.unmet[next] === 0) this.ready.splice(this.ready.findLastIndex((other) => other < next) + 1, 0, next)
    }
  }

  /** The step has failed, so neither it nor any that follows from it will run. */
  lose(index: number): void {
    const lost = new Set([index])
    for (const one of lost) for (const next of this.dependents[one] ?? []) if (!this.is(next, 'lost')) lost.add(next)
    for (const one of [...lost].sort((a, b) => a - b)) {
      this.status[one] = 'lost'
      this.leaveReady(one)
      if (one !== index) this.events.skipped(this.step(one))
    }
  }

  /** Takes in what other commands have recorded. */
  catchUp(): void {
    const { entries, holder } = this.journal
    for (const { author, steps = [], tables, environments, upsets } of entries.slice(this.seen)) {
      if (author === holder) continue
      this.upset ||= upsets || environments.some((name) => name === PROD || name === this.plan.environment)
      const indexes = steps.map((signature) => this.bySignature.get(signature) ?? -1)
      const foreseen = (index: number) =>
        this.is(index, 'waiting') &&
        this.step(index).needs.every((needed) => this.is(needed, 'done') || indexes.includes(needed))
      if (this.marked && indexes.length > 0 && indexes.every(foreseen)) {
        for (const index of indexes) {
          this.finish(index)
          this.events.shared(this.step(index))
        }
      } else for (const [id] of tables) this.disturbed.add(id)
    }
    this.seen = entries.length
  }
}
