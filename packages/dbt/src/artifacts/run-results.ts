import type { ApplyEvent, ApplyResult, Model, Proposal, Step, Workspace } from '@weft/core'
import { auditIdOf, metadataOf, modelIdOf, packageOf } from './ids.ts'

interface Outcome {
  readonly status: 'success' | 'error' | 'skipped' | 'pass' | 'warn' | 'fail'
  readonly message?: string
  readonly failures?: number
}

/** Follows a plan or a run as it is applied, and gives what came of it in the shape of dbt's run_results.json. */
export class RunResults {
  private readonly began: number
  private readonly times = new Map<string, { started: number; completed: number; milliseconds: number }>()
  private readonly models: ReadonlyMap<string, Model>
  private steps: readonly Step[] = []

  constructor(
    private readonly workspace: Workspace,
    private readonly proposal: Proposal,
  ) {
    this.began = workspace.now()
    this.models = new Map(proposal.models.map((model) => [model.name, model]))
  }

  private idOf(name: string, audit?: string): string {
    const [model, own] = [this.models.get(name), packageOf(this.workspace)]
    // A run may have followed its environment to models that it was not planned with.
    if (!model) return `model.${own}.${name}`
    return audit === undefined || model.kind.name === 'AUDIT' ? modelIdOf(model, own) : auditIdOf(model, audit, own)
  }

  readonly onEvent = (event: ApplyEvent): void => {
    if (event.event === 'began') this.steps = event.plan.steps
    const step =
      event.event === 'failed'
        ? event.failure.step
        : event.event === 'started' || event.event === 'done'
          ? event.step
          : undefined
    if (!step) return
    const [id, now] = [this.idOf(step.model), this.workspace.now()]
    const { started = now, milliseconds = 0 } = this.times.get(id) ?? {}
    this.times.set(id, {
      started,
      completed: now,
      milliseconds: milliseconds + (event.event === 'done' ? event.milliseconds : 0),
    })
  }

  /** A later outcome of an id takes the place of an earlier one. */
  private outcomes({ done, shared, failures, warnings }: ApplyResult): Map<string, Outcome> {
    const outcomes = new Map<string, Outcome>()
    const finished = new Set([...done, ...shared])
    const runs = ({ action, model }: Step) => action !== 'record' && this.models.get(model)?.kind.name !== 'EXTERNAL'
    for (const { model } of [...finished].filter(runs)) outcomes.set(this.idOf(model), { status: 'success' })
    for (const { model, operations } of finished)
      for (const one of operations)
        if ('check' in one && one.audit) outcomes.set(this.idOf(model, one.audit), { status: 'pass', failures: 0 })
    for (const step of this.steps)
      if (runs(step) && !finished.has(step)) outcomes.set(this.idOf(step.model), { status: 'skipped' })
    for (const { model, audit, count, found } of warnings)
      outcomes.set(this.idOf(model, audit), { status: 'warn', failures: count, message: `It found ${found}.` })
    for (const { step, audit, message } of failures) {
      if (runs(step)) outcomes.set(this.idOf(step.model), { status: 'error', message })
      if (audit) outcomes.set(this.idOf(step.model, audit.audit), { status: 'fail', failures: audit.count, message })
    }
    return outcomes
  }

  of(result: ApplyResult) {
    const now = this.workspace.now()
    const results = [...this.outcomes(result)].map(([id, { status, message = null, failures = null }]) => {
      const time = this.times.get(id)
      const [started_at, completed_at] = [time?.started, time?.completed].map((at = now) => new Date(at).toISOString())
      return {
        ...{ unique_id: id, status, message, failures },
        timing: time ? [{ name: 'execute', started_at, completed_at }] : [],
        execution_time: (time?.milliseconds ?? 0) / 1000,
        thread_id: 'main',
        adapter_response: {},
        compiled: null,
        compiled_code: null,
        relation_name: null,
      }
    })
    const args = { which: 'build', environment: this.proposal.plan.environment }
    return { metadata: metadataOf('run-results/v6', now), results, elapsed_time: (now - this.began) / 1000, args }
  }
}
