import { keyOf } from '../names.ts'
import { isPassing } from '../patience.ts'
import type { Step } from '../plan/plan.ts'
import type { Round, StepTurn } from './round.ts'
import { StepFailed } from './run-step.ts'
import type { Turn } from './turns.ts'

/** A wave costs a lease and a commit for each lane, which fewer steps would not repay. */
const FEWEST_STEPS = 8
const MOST_STEPS = 200
/** A lane begins no step after this long, so a crash loses little. */
const LANE_MS = 1000

/**
 * An embedded engine plans a small query on one core, so independent steps run there in lanes, each a transaction on its own
 * connection. Lanes cannot commit together with state, so a wave takes only steps that a lease can undo: those that make a
 * new object, or that write nothing.
 */
export class Waves {
  private enabled: boolean

  constructor(private readonly round: Round) {
    const { plan, concurrency } = round.context
    // What the user's statements set, or make for the time being, holds for their own connection alone.
    this.enabled = concurrency > 1 && plan.before.length === 0 && !plan.steps.some(({ alone }) => alone)
  }

  private canBeUndone({ action, makes, table, copies }: Step): boolean {
    const { input, turns } = this.round.context
    if (action === 'audit' || action === 'record') return true
    return makes !== undefined && !copies && !input.objects.has(keyOf(makes)) && !turns.journal.tables.has(table)
  }

  private readySteps(): number[] {
    const { board, last } = this.round
    const ready: number[] = []
    for (const index of board.startable()) {
      if (!last.has(index) && this.canBeUndone(board.step(index))) ready.push(index)
      if (ready.length === MOST_STEPS) break
    }
    return ready
  }

  /** Gives false if too few steps are ready for a wave. */
  async runNext(): Promise<boolean> {
    const ready = this.enabled ? this.readySteps() : []
    if (ready.length < FEWEST_STEPS) return false
    const { round } = this
    const { turns, concurrency, sideBySide, session: sessionOf } = round.context
    const [session, ...helpers] = await Promise.all([
      sessionOf(0),
      ...Array.from({ length: concurrency - 1 }, (_, i) => sessionOf(i + 1)),
    ])
    const queue = [...ready]
    const deadline = performance.now() + LANE_MS
    function* taken(): Generator<number> {
      do yield* queue.splice(0, 1)
      while (queue.length > 0 && performance.now() < deadline)
    }
    const committed: StepTurn[] = []
    const failures: unknown[] = []
    const work: Turn['work'] = async () => {
      const outcomes = await Promise.all(
        [session, ...helpers].map(async (own) => {
          const lane = round.stepTurn(own, [], taken)
          try {
            const outcome = await own.transaction(lane.work)
            committed.push(lane)
            return outcome
          } catch (error) {
            failures.push(error)
            return {}
          }
        }),
      )
      return {
        steps: outcomes.flatMap(({ steps = [] }) => steps),
        changes: outcomes.flatMap(({ changes = [] }) => changes),
      }
    }
    const { covers, makes } = round.stepTurn(session, ready)
    const held = await turns.take(
      session,
      () => ({ covers, makes, helpers, work: () => sideBySide?.(work) ?? work() }),
      helpers,
    )
    if (held) await turns.perform(session, held)
    for (const lane of committed) lane.committed()
    for (const error of failures) this.takeIn(error)
    return true
  }

  /** What a lane has rolled back runs again. So does a statement that failed, alone, since two may not fit in memory. */
  private takeIn(error: unknown): void {
    if (error instanceof StepFailed && error.failure.audit) this.round.fail(error)
    else if (error instanceof StepFailed || isPassing(error)) this.enabled = false
    else throw error
  }
}
