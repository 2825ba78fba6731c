import { type Environment, tablesOf } from '../state/state.ts'
import type { Step } from './plan.ts'

/** Marks the steps that touch a table which is being served, and those that follow from them. The rest need not wait. */
export function lastSteps(steps: readonly Step[], environment: Environment | undefined): Step[] {
  const served = tablesOf(environment)
  const marked: Step[] = []
  for (const step of steps) {
    const last = served.has(step.table) || step.needs.some((needed) => marked[needed]?.last)
    marked.push(last ? { ...step, last } : step)
  }
  return marked
}
