import { type ApplyEvent, type ApplyResult, type Plan, type Rows, STEP_VERBS, stepText } from '@weft/core'
import type { Diagnostic } from '@weft/sql'

const TELL_EVERY_MS = 100
const MOST_LINES = 200

export interface Line {
  readonly number: number
  readonly verb: string
  readonly text: string
  readonly milliseconds?: number
  readonly failed?: boolean
}

export interface Outcome extends Pick<ApplyResult, 'promoted' | 'cancelled' | 'notices' | 'skipped'> {
  readonly built: number
  readonly faults: readonly (Diagnostic & { readonly sample?: Rows; readonly severity?: 'warning' })[]
}

export interface Progress {
  /** That of the plan. */
  readonly id: string
  readonly environment: string
  readonly total: number
  readonly finished: number
  readonly doing: string
  /** The latest. */
  readonly lines: readonly Line[]
  readonly outcome?: Outcome
}

/** A plan that is being applied. It tells of its progress a few times a second. */
export class Job {
  private readonly stop = new AbortController()
  private progress: Progress
  private timer?: NodeJS.Timeout

  constructor(
    id: string,
    private plan: Plan,
    private readonly tell: (progress: Progress) => void,
  ) {
    this.progress = {
      id,
      environment: plan.environment,
      total: plan.steps.length,
      finished: 0,
      doing: 'Starting',
      lines: [],
    }
    tell(this.progress)
  }

  get signal(): AbortSignal {
    return this.stop.signal
  }

  get isRunning(): boolean {
    return !this.progress.outcome
  }

  cancel(): void {
    this.stop.abort()
  }

  private update(change: Partial<Progress>): void {
    this.progress = { ...this.progress, ...change }
    this.timer ??= setTimeout(() => {
      this.timer = undefined
      this.tell(this.progress)
    }, TELL_EVERY_MS)
  }

  private add(line: Omit<Line, 'number'>): void {
    const { finished, lines } = this.progress
    const number = (lines.at(-1)?.number ?? 0) + 1
    this.update({ finished: finished + 1, lines: [...lines.slice(1 - MOST_LINES), { ...line, number }] })
  }

  readonly onEvent = (event: ApplyEvent): void => {
    if (event.event === 'began') this.plan = event.plan
    const text = 'step' in event ? stepText(event.step, this.plan.zone) : ''
    if (event.event === 'began') this.update({ total: event.plan.steps.length, finished: 0 })
    else if (event.event === 'started') this.update({ doing: text })
    else if (event.event === 'promoting') this.update({ doing: 'Updating the views' })
    else if (event.event === 'waiting') this.update({ doing: `Waiting for ${event.holder}` })
    else if (event.event === 'done')
      this.add({ verb: STEP_VERBS[event.step.action], text, milliseconds: event.milliseconds })
    else if (event.event === 'shared' || event.event === 'skipped') this.add({ verb: event.event, text })
    else if (event.event === 'failed')
      this.add({ verb: 'failed', text: stepText(event.failure.step, this.plan.zone), failed: true })
  }

  end({ done, failures, warnings, promoted, cancelled, notices, skipped }: ApplyResult): void {
    const built = new Set(done.flatMap(({ action, model }) => (action === 'build' || action === 'fill' ? model : [])))
      .size
    const faults = [
      ...failures.map(({ step, message, file, position, hint, audit, sample = audit?.sample }) => ({
        ...{ code: 'step-failed', file, position, hint, sample },
        message: `${stepText(step, this.plan.zone)} failed. ${message}`,
      })),
      ...warnings.map(({ model, audit, args, found, sample }) => ({
        ...{ code: 'audit-failed', severity: 'warning' as const, sample },
        message: `${model}: The audit ${audit}${args} found ${found}.`,
      })),
    ]
    this.update({ outcome: { built, faults, promoted, cancelled, notices, skipped } })
  }

  fail(faults: readonly Diagnostic[]): void {
    this.update({ outcome: { built: 0, faults, promoted: false, cancelled: false, notices: [], skipped: [] } })
  }
}
