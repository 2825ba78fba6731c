import { DIALECTS } from '@weft/sql'
import { type Session, WarehouseError } from '../adapter.ts'
import type { Workspace } from '../api/workspace.ts'
import { withSecrets } from '../config/secrets.ts'
import { WeftError } from '../errors.ts'
import { lateSession } from '../foreign/late-session.ts'
import { renderings } from '../model/renderings.ts'
import { keyOf } from '../names.ts'
import { patiently, pause } from '../patience.ts'
import { ownObjects } from '../plan/obstacles.ts'
import { hasWork, type Plan, type PlanInput } from '../plan/plan.ts'
import type { Warehouse } from '../warehouse.ts'
import { conclude } from './conclude.ts'
import type { ApplyOptions, ApplyResult } from './events.ts'
import { Report } from './report.ts'
import { Round } from './round.ts'
import { Overtaken, Turns } from './turns.ts'

/** So many plans in a row that get nothing done mean that other commands leave no room. */
const MOST_IDLE_ROUNDS = 30

export interface Planned {
  readonly plan: Plan
  readonly input: PlanInput
}

/** Plans the same again, from state as it is now. `resumed` is as in the plan's options. Nothing says to stop. */
export type Replan = (resumed: readonly string[] | undefined) => Promise<Planned | undefined>

/** Applies a plan. When other commands change what it counted on, it plans again and goes on from there. */
export class Executor {
  private readonly report: Report
  private readonly sessions: Promise<Session>[]
  private marked = false

  constructor(
    private readonly workspace: Workspace,
    private readonly warehouse: Warehouse,
    private readonly options: ApplyOptions,
  ) {
    this.report = new Report(options)
    this.sessions = [Promise.resolve(warehouse.session)]
  }

  private readonly session = (worker: number): Promise<Session> => {
    this.sessions[worker] ??= patiently(() => this.warehouse.adapter.connect(), this.options.signal)
    return this.sessions[worker]
  }

  private eachSession(from: number, act: (session: Session) => void): Promise<unknown> {
    return Promise.allSettled(this.sessions.slice(from).map((session) => session.then(act)))
  }

  async run(first: Planned, replan: Replan): Promise<ApplyResult> {
    const { report, options } = this
    const { signal } = options
    const cancel = () => {
      this.warehouse.session.cancel()
      this.eachSession(1, (session) => session.cancel())
    }
    signal?.addEventListener('abort', cancel)
    // The plan holds its SQL, and an embedded warehouse needs the memory more.
    renderings.clear()
    const { before, after } = first.plan
    // A secret that is missing must stop the plan before it begins.
    for (const sql of [...before, ...after]) withSecrets(sql, this.workspace.config.env)
    try {
      report.emit({ event: 'began', plan: first.plan })
      await this.statements('before_all', before, first.input)
      let planned: Planned | undefined = first
      for (let idle = 0; planned && hasWork(planned.plan); ) {
        const progress = report.progress
        if (await this.round(planned)) break
        idle = report.progress > progress ? 0 : idle + 1
        if (idle > MOST_IDLE_ROUNDS) {
          const message = 'Other commands keep changing the tables that this one needs.'
          throw new WeftError({
            code: 'overtaken',
            message,
            hint: 'Run it again when they have ended: what was built is kept.',
          })
        }
        await pause(20 * idle, signal)
        planned = await replan(this.marked ? [...report.begun] : undefined)
        if (planned) report.emit({ event: 'began', plan: planned.plan })
      }
      report.superseded = !planned
      // A run keeps what succeeded, so it has ended even if a model failed. A plan then deploys nothing.
      if (!report.hasFailed() || first.input.options.scheduled) await this.statements('after_all', after, first.input)
    } catch (error) {
      if (!signal?.aborted) throw error
    } finally {
      signal?.removeEventListener('abort', cancel)
      await this.eachSession(1, (session) => session.close())
    }
    return report.result
  }

  private async statements(
    what: string,
    statements: readonly string[],
    { models, settings }: PlanInput,
  ): Promise<void> {
    const { workspace, warehouse } = this
    const outcomes = new Map([...this.report.begun].map((key) => [key, 'success' as 'success' | 'error']))
    for (const { step } of this.report.result.failures) outcomes.set(step.key, 'error')
    const host = workspace.codeHost(models, warehouse)
    const session = lateSession({ session: warehouse.session, host, idioms: settings.idioms, outcomes })
    try {
      for (const sql of statements) await session.execute([sql])
    } catch (error) {
      throw refused(error, what, 'Correct the statement, and run the command again.')
    }
  }

  /** Gives false if the plan has been overtaken. */
  private round({ plan, input }: Planned): Promise<boolean> {
    const { workspace, warehouse, report } = this
    const { signal } = this.options
    const { driver, adapter, session } = warehouse
    const onWait = (holder: string) => report.emit({ event: 'waiting', holder })
    const options = { ...workspace.turnOptions(plan.environment), signal, onWait }
    const own = ownObjects(input.state)
    for (const { table } of plan.steps) own.add(table)
    let stage = ['the commit', 'Run the command again: it goes on from what was committed.'] as [string, string]
    return Turns.during(warehouse, input.state, options, async (turns) => {
      const round = new Round({
        plan,
        input,
        turns,
        report,
        signal,
        session: this.session,
        concurrency: adapter.concurrency,
        sideBySide: adapter.sideBySide,
        spareMemory: adapter.spareMemory,
        dialect: DIALECTS[driver.dialect],
        idioms: input.settings.idioms,
        directory: workspace.directory,
        grants: driver.grants,
        boundViews: driver.boundViews,
        isOwn: (object) => own.has(keyOf(object)),
        host: { ...workspace.codeHost(input.models, warehouse), signal },
      })
      await session.label?.({ environment: plan.environment })
      await patiently(() => session.execute(plan.schemas), signal).catch((error) =>
        Promise.reject(refused(error, 'a new schema', 'See which permissions are missing with: weft info')),
      )
      await round.mark()
      this.marked = true
      await round.runSteps()
      if (round.board.with('waiting').some((index) => !round.last.has(index))) return false
      if (report.hasFailed() && !input.options.scheduled) return true
      if (plan.promotion)
        stage = [
          `the update of the views of ${plan.environment}`,
          'Remove the cause and plan again: what was built is kept.',
        ]
      await conclude(round, report.hasFailed() ? undefined : plan.promotion)
      return true
    }).catch((error) => (error instanceof Overtaken ? false : Promise.reject(refused(error, ...stage))))
  }
}

function refused(error: unknown, what: string, hint: string): unknown {
  if (!(error instanceof WarehouseError) || error.nature === 'cancelled') return error
  return new WeftError({ code: 'warehouse', message: `The warehouse refused ${what}: ${error.message}`, hint })
}
