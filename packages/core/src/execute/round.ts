import type { Adapter, Session } from '../adapter.ts'
import type { Model } from '../model/model.ts'
import { keyOf, objectSql } from '../names.ts'
import { isLasting, patiently } from '../patience.ts'
import type { Phase, Plan, PlanInput, Step } from '../plan/plan.ts'
import { Board } from './board.ts'
import type { AuditFailure } from './events.ts'
import type { Report } from './report.ts'
import { runStep, type StepContext, StepFailed } from './run-step.ts'
import { covering, type Outcome, Overtaken, type Remember, type Turn, type Turns } from './turns.ts'
import { Waves } from './wave.ts'

/** A commit costs more than a small model does, so steps share one until this much work would be lost with it. */
const COMMIT_EVERY_MS = 400

export interface RoundContext extends Omit<StepContext, 'session'> {
  readonly plan: Plan
  readonly input: PlanInput
  readonly turns: Turns
  readonly report: Report
  readonly signal?: AbortSignal
  /** The session of one of the workers. The first is the command's own. */
  session(worker: number): Promise<Session>
  readonly concurrency: number
  readonly sideBySide?: Adapter['sideBySide']
  readonly spareMemory?: Adapter['spareMemory']
}

/** A turn that runs steps. */
export interface StepTurn extends Turn {
  /** Tells the board and the user, once the turn is recorded. */
  committed(): void
}

/** Runs a plan's steps, for as long as the plan fits state. Other commands may be doing the same steps. */
export class Round {
  readonly board: Board
  /** The steps that wait for the promotion. */
  readonly last: ReadonlySet<number>

  constructor(readonly context: RoundContext) {
    const { plan, input, turns, report, idioms } = context
    this.board = new Board(plan, input.models, turns.journal, report)
    const last = plan.steps.flatMap((step, i) => (step.last ? i : []))
    // What runs ahead of a transaction would not see the rows of the steps before it.
    const together = idioms.transactionalDdl || !last.some((i) => this.board.step(i).alone)
    this.last = new Set(together ? last : [])
    for (const [i, { key }] of plan.steps.entries())
      if (report.hasFailed(key) && !this.board.is(i, 'lost')) this.board.lose(i)
  }

  /** Puts restatements into the ledger. */
  async mark(): Promise<void> {
    const { plan, input, turns } = this.context
    const { journal } = turns
    const { board } = this
    if (board.marked) return
    await journal.change((locked) => {
      board.catchUp()
      if (journal.entries.some(({ author }) => author === journal.holder)) return undefined
      // Another run may have made the same automatic restatement.
      const repeats =
        input.options.scheduled && plan.marks.some((mark) => 'update' in mark && board.disturbed.has(mark.update))
      if (board.upset || repeats) throw new Overtaken()
      return journal.record(locked, { author: journal.holder, environment: plan.environment, changes: plan.marks })
    })
    board.marked = true
  }

  /** A turn of the steps that `indexes` gives. With more than one, all commit together. */
  stepTurn(session: Session, planned: readonly number[], indexes: () => Iterable<number> = () => planned): StepTurn {
    const { board, context } = this
    const { input, plan, report, signal, turns } = context
    const steps = planned.map((index) => board.step(index))
    const ran = new Map<number, { milliseconds: number; warnings: AuditFailure[] }>()
    const run = async (index: number, phase: Phase | 'during', remember?: Remember) => {
      const step = board.step(index)
      signal?.throwIfAborted()
      const tally = ran.get(index) ?? { milliseconds: 0, warnings: [] }
      if (!ran.has(index)) {
        report.emit({ event: 'started', step })
        ran.set(index, tally)
      }
      const operations = step.operations.filter((operation) => (operation.phase ?? 'during') === phase)
      if (operations.length === 0) return
      const started = performance.now()
      await session.label?.({ environment: plan.environment, model: step.model, properties: step.session })
      const model = input.models.get(step.key) as Model
      tally.warnings.push(...(await runStep({ ...context, session, remember }, step, model, operations)))
      tally.milliseconds += performance.now() - started
    }
    const having = (phase: Phase | undefined) =>
      planned.filter((index) => board.step(index).operations.some((operation) => operation.phase === phase))
    const transacts = context.idioms.transactionalDdl || having(undefined).length > 0
    const copied = steps.flatMap(({ copies }) => copies ?? [])
    return {
      covers: [
        ...new Set(
          steps.flatMap(({ table, ledger, operations, action }) =>
            ledger.length > 0 || (action !== 'audit' && operations.length > 0) ? table : [],
          ),
        ),
      ],
      catalog: transacts ? steps[0]?.catalog : undefined,
      once: steps.some(({ once, action }) => once || action === 'rewind'),
      makes: steps.flatMap(({ makes }) => makes ?? []),
      before: async (remember) => {
        ran.clear()
        for (const index of having('before')) await run(index, 'before', remember)
      },
      work: async (): Promise<Outcome> => {
        for (const index of indexes()) await run(index, 'during')
        const all = [...ran.keys()].sort((a, b) => a - b)
        return {
          steps: all.map((index) => board.signatures[index] as string),
          changes: all.flatMap((index) => board.step(index).ledger),
        }
      },
      after: async () => {
        for (const index of having('after')) await run(index, 'after')
      },
      check:
        copied.length === 0
          ? undefined
          : () => {
              // The copy must hold just what its record says.
              board.catchUp()
              if (steps.some((step) => board.isOvertaken(step)) || turns.journal.leases.some(covering(copied)))
                throw new Overtaken()
            },
      committed: () => {
        for (const [index, { milliseconds, warnings }] of [...ran].sort(([a], [b]) => a - b)) {
          board.finish(index)
          report.done(board.step(index), milliseconds, warnings)
        }
      },
    }
  }

  fail({ failure }: StepFailed): void {
    this.context.report.failed(failure)
    this.board.lose(this.context.plan.steps.indexOf(failure.step))
  }

  private readonly isDue = (index: number): boolean => this.board.is(index, 'waiting') && !this.last.has(index)

  /** Runs all but the last steps. */
  async runSteps(): Promise<void> {
    const { plan, turns, concurrency, spareMemory } = this.context
    if (plan.steps.every(({ catalog }) => turns.needsNoLease(catalog))) {
      const waves = new Waves(this)
      for (let next = 0, turn = 0; next < plan.steps.length; ) {
        if (!this.isDue(next)) {
          next++
          continue
        }
        if (turn++ > 0) await spareMemory?.()
        if (!(await waves.runNext())) next = await this.runGroup(next, plan.steps.length)
      }
      return
    }
    const busy = new Set<Promise<unknown>>()
    // An embedded engine uses every core for each statement, so there only waves are worth more connections.
    const count = turns.isAlone ? 1 : Math.min(concurrency, plan.steps.length)
    const workers = Array.from({ length: count }, (_, worker) =>
      this.work(worker, busy).catch((error) => {
        // The others end what they have begun, and begin no more.
        this.board.upset = true
        throw error
      }),
    )
    for (const result of await Promise.allSettled(workers)) if (result.status === 'rejected') throw result.reason
  }

  /** Runs steps from `first` in one transaction, and gives the index to go on from. A failure is noted, and the rest run again. */
  private async runGroup(first: number, end: number): Promise<number> {
    const { board, isDue, context } = this
    const session = await context.session(0)
    if (!isDue(first)) return first + 1
    let next = first
    const turn = this.stepTurn(session, [first], function* () {
      const deadline = performance.now() + COMMIT_EVERY_MS
      const joins = (step: Step) => !board.step(first).alone && !step.alone && performance.now() < deadline
      for (next = first; next < end && (next === first || joins(board.step(next))); next++) if (isDue(next)) yield next
    })
    try {
      await patiently(() => context.turns.perform(session, { turn }), context.signal)
      turn.committed()
      return next
    } catch (error) {
      if (!(error instanceof StepFailed)) throw error
      const failed = next
      for (let again = first; again < failed; ) again = await this.runGroup(again, failed)
      this.fail(error)
      return failed + 1
    }
  }

  private async work(worker: number, busy: Set<Promise<unknown>>): Promise<void> {
    const { board, context, last } = this
    const startable = function* () {
      for (const index of board.startable()) if (!last.has(index)) yield index
    }
    for (;;) {
      if (startable().next().done) {
        if (busy.size === 0) return
        await Promise.race(busy)
        continue
      }
      await patiently(async () => this.runNext(await context.session(worker), startable, busy), context.signal)
    }
  }

  private async runNext(
    session: Session,
    startable: () => Iterable<number>,
    busy: Set<Promise<unknown>>,
  ): Promise<void> {
    const { board, context } = this
    let [index, turn] = [-1, undefined as StepTurn | undefined]
    let ended = () => {}
    const running = new Promise<void>((resolve) => {
      ended = resolve
    })
    busy.add(running)
    try {
      const held = await context.turns.take(session, (isFree) => {
        if (turn) board.set(index, 'waiting')
        board.catchUp()
        for (const candidate of startable()) {
          const { table, copies = table } = board.step(candidate)
          turn = this.stepTurn(session, [candidate])
          if (!isFree(covering(turn.covers.length > 0 ? [table, copies] : []))) continue
          index = candidate
          board.set(index, 'running')
          return this.guarded(session, turn)
        }
        turn = undefined
        return undefined
      })
      if (!held || !turn) return
      await context.turns.perform(session, held)
      turn.committed()
    } catch (error) {
      if (turn && board.is(index, 'running')) board.set(index, 'waiting')
      if (error instanceof StepFailed) this.fail(error)
      else if (error instanceof Overtaken) board.upset = true
      else throw error
    } finally {
      busy.delete(running)
      ended()
    }
  }

  /**
   * What a failed turn has made is dropped. So a table that the ledger knows, and that a listing did not show, must really
   * be gone before a turn says that it makes it.
   */
  private guarded(session: Session, turn: Turn): Turn {
    const { turns, dialect } = this.context
    const repaired = turn.makes?.find((object) => object.type === 'table' && turns.journal.tables.has(keyOf(object)))
    if (!repaired || turns.sharesState(turn.catalog)) return turn
    return {
      ...turn,
      makes: [],
      before: async (remember) => {
        const isThere = await session
          .query(`SELECT 1 FROM ${objectSql(repaired, dialect)} LIMIT 0`)
          .catch((error) => (isLasting(error) ? undefined : Promise.reject(error)))
        if (isThere) throw new Overtaken()
        await remember({ undo: [`DROP TABLE IF EXISTS ${objectSql(repaired, dialect)}`], afterwards: [] })
        await turn.before?.(remember)
      },
    }
  }
}
