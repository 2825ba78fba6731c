import type { ApplyEvent, ApplyResult, AuditFailure, StepFailure } from '../execute/events.ts'
import type { Step } from '../plan/plan.ts'

// Events and results as other programs get them: with no SQL, and no rows.

const stepRecord = ({ model, action, range }: Step) => {
  const [start, end] = range?.map((at) => new Date(at).toISOString()) ?? []
  return { model, action, start, end }
}

const auditRecord = ({ model, audit, args, blocking, count, found }: AuditFailure) => ({
  model,
  audit,
  args,
  blocking,
  count,
  found,
})

const failureRecord = ({ step, file, position, message, hint, audit }: StepFailure) => ({
  ...stepRecord(step),
  ...{ file, position, message, hint },
  audit: audit && auditRecord(audit),
})

export function eventRecord(given: ApplyEvent): object {
  const { event } = given
  if (event === 'began') return { event, environment: given.plan.environment, steps: given.plan.steps.length }
  if (event === 'failed') return { event, ...failureRecord(given.failure) }
  if (event === 'warning') return { event, ...auditRecord(given.audit) }
  if (!('step' in given)) return given
  return {
    event,
    ...stepRecord(given.step),
    milliseconds: event === 'done' ? Math.round(given.milliseconds) : undefined,
  }
}

export const resultRecord = (result: ApplyResult) => ({
  ...result,
  done: result.done.map(stepRecord),
  shared: result.shared.map(stepRecord),
  failures: result.failures.map(failureRecord),
  warnings: result.warnings.map(auditRecord),
})
