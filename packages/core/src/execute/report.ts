import type { Step } from '../plan/plan.ts'
import type { ApplyEvent, ApplyOptions, ApplyResult, AuditFailure, StepFailure } from './events.ts'

/** Tells of each thing as it happens, and keeps it for the result. */
export class Report {
  readonly notices: string[] = []
  /** The keys of the models that have begun to be written, by this command or another. */
  readonly begun = new Set<string>()
  promoted = false
  unfinished = false
  superseded = false
  private readonly committed: Step[] = []
  private readonly sharedSteps: Step[] = []
  private readonly failures: StepFailure[] = []
  private readonly warnings: AuditFailure[] = []
  private readonly skippedModels = new Set<string>()

  constructor(private readonly options: ApplyOptions) {}

  emit(event: ApplyEvent): void {
    this.options.onEvent?.(event)
  }

  done(step: Step, milliseconds: number, warnings: readonly AuditFailure[]): void {
    this.committed.push(step)
    if (step.action !== 'copy') this.begun.add(step.key)
    this.warnings.push(...warnings)
    this.emit({ event: 'done', step, milliseconds })
    for (const audit of warnings) this.emit({ event: 'warning', audit })
  }

  shared(step: Step): void {
    this.sharedSteps.push(step)
    if (step.action !== 'copy') this.begun.add(step.key)
    this.emit({ event: 'shared', step })
  }

  failed(failure: StepFailure): void {
    this.failures.push(failure)
    this.emit({ event: 'failed', failure })
  }

  skipped(step: Step): void {
    this.skippedModels.add(step.model)
    this.emit({ event: 'skipped', step })
  }

  get progress(): number {
    return this.committed.length + this.sharedSteps.length + this.failures.length
  }

  hasFailed(key?: string): boolean {
    return this.failures.some(({ step }) => (key ?? step.key) === step.key)
  }

  get result(): ApplyResult {
    const { committed: done, sharedSteps: shared, failures, warnings, notices, promoted, unfinished, superseded } = this
    const failed = new Set(failures.map(({ step }) => step.model))
    const skipped = [...this.skippedModels].filter((model) => !failed.has(model))
    const cancelled = this.options.signal?.aborted ?? false
    return { done, shared, failures, skipped, warnings, notices, promoted, unfinished, superseded, cancelled }
  }
}
