import { WeftError } from '../errors.ts'
import { listed } from './changes.ts'
import type { Plan, Step } from './plan.ts'

/** The part of a plan that one of many workers takes. With neither, it is all of it. */
export interface Share {
  /** Their keys. */
  readonly models?: readonly string[]
  /** One of the steps that the plan showed. */
  readonly step?: Step
}

/** Plans are made again as they are applied, so a step is known by what it does. Its range may have been begun by another. */
function isLike(step: Step, wanted: Step): boolean {
  const overlaps = !step.range || !wanted.range || (step.range[0] < wanted.range[1] && wanted.range[0] < step.range[1])
  return step.key === wanted.key && step.action === wanted.action && overlaps
}

/** Those steps alone, with no promotion. What must commit with the promotion is left to it. */
export function shareOf(plan: Plan, { models, step: wanted }: Share): Plan {
  const isWanted = (step: Step) => !step.last && (wanted ? isLike(step, wanted) : models?.includes(step.key))
  const taken = new Set(plan.steps.flatMap((step, i) => (isWanted(step) ? i : [])))
  const stepAt = (index: number) => plan.steps[index] as Step
  const lacking = new Set<string>()
  for (const index of taken)
    for (const needed of stepAt(index).needs) {
      // Nobody need be sent to do what only changes the ledger.
      if (stepAt(needed).operations.length === 0) taken.add(needed)
      else if (!taken.has(needed)) lacking.add(stepAt(needed).model)
    }
  if (lacking.size > 0) {
    const message = `Earlier steps of ${listed([...lacking])} are not done yet.`
    throw new WeftError({ code: 'not-ready', message, hint: 'Apply those first. The plan lists what each step needs.' })
  }
  const places = new Map([...taken].sort((a, b) => a - b).map((index, place) => [index, place]))
  const steps = [...places.keys()].map((index) => ({
    ...stepAt(index),
    needs: stepAt(index).needs.flatMap((needed) => places.get(needed) ?? []),
  }))
  return { ...plan, steps, promotion: undefined, after: [], atomic: undefined }
}
