import { randomUUID } from 'node:crypto'
import * as weft from '@weft/core'
import { Job } from './job.ts'
import { faultsOf, type ServedProject } from './served-project.ts'

/** Each page may be showing another. */
const PLANS_KEPT = 4
const SAMPLE_ROWS = 10

type PlanForm = Pick<
  weft.PlanRequest,
  'environment' | 'select' | 'restate' | 'start' | 'end' | 'forwardOnly' | 'includeUnmodified'
>

/** A plan without its SQL, and with its words. */
function reviewOf({ plan, models }: weft.Proposal) {
  const { environment, revision, comparedWith, changes, exposures = [], notices, zone, scan } = plan
  return {
    ...{ environment, revision, comparedWith, exposures, notices },
    groups: Object.entries(weft.CHANGE_TITLES)
      .map(([kind, title]) => ({ title, changes: changes.filter(({ change }) => change === kind) }))
      .filter((group) => group.changes.length > 0),
    spared: [...weft.whySpared(plan, models)].map(([model, reason]) => ({ model, reason })),
    backfills: plan.backfills.map((one) => ({
      model: one.model,
      what: weft.backfillText(one, zone),
      reason: one.reason,
    })),
    work: weft.hasWork(plan) ? [weft.workText(plan), scan && weft.scanText(scan)].filter(Boolean).join(' ') : undefined,
  }
}

export function deployingCalls(served: ServedProject) {
  const proposals = new Map<string, weft.Proposal>()

  function keep(proposal: weft.Proposal): string {
    const id = randomUUID()
    proposals.set(id, proposal)
    for (const old of [...proposals.keys()].slice(0, -PLANS_KEPT)) proposals.delete(old)
    return id
  }

  return {
    plan: ({ environment, select, restate, start, end, forwardOnly, includeUnmodified }: PlanForm) =>
      served.withWarehouse(async (workspace) => {
        const project = await workspace.load()
        const request = { environment, select, restate, start, end, forwardOnly, includeUnmodified }
        const { proposal, lint, tests } = await weft.checkAndPlan(workspace, project, request)
        const { changes } = select || !proposal ? await weft.diff(workspace, project, environment) : proposal.plan
        return {
          violations: lint?.violations ?? [],
          tests: {
            passed: tests.filter(({ status }) => status === 'passed').length,
            failed: tests.filter(({ status }) => status === 'failed'),
          },
          /** What there is to select from. */
          edited: changes.flatMap(({ model, change }) => (change === 'indirect' ? [] : model)),
          review: proposal && { id: keep(proposal), ...reviewOf(proposal) },
        }
      }),
    /** Answers at once. The rest is told as news. */
    apply({ id }: { id: string }) {
      const proposal = proposals.get(id)
      if (!proposal)
        throw new weft.WeftError({ code: 'unknown-plan', message: 'This plan is no longer kept.', hint: 'Plan again.' })
      const applied = served.withWarehouse((workspace) =>
        weft.apply(workspace, proposal, { onEvent: job.onEvent, signal: job.signal }),
      )
      const job: Job = new Job(id, proposal.plan, (progress) =>
        served.announce((news) => ({ progress, applied: news.applied + Number(progress.outcome !== undefined) })),
      )
      served.job = job
      applied.then(
        (result) => job.end(result),
        (error) => job.fail(faultsOf(error)),
      )
      return null
    },
    cancel: () => served.job?.cancel() ?? null,
    environments: () => served.withWarehouse(weft.environments),
    history: ({ environment }: { environment: string }) =>
      served.withWarehouse((workspace) => weft.history(workspace, environment)),
    calendar: ({ environment, end }: { environment: string; end?: string }) =>
      served.withWarehouse((workspace) => weft.calendar(workspace, { environment, end })),
    diff: ({ source, target, select }: { source: string; target: string; select?: string }) =>
      served.withWarehouse((workspace) =>
        weft.tableDiff(workspace, { source, target, select: [select ?? '*'], sample: SAMPLE_ROWS, allowNoGrain: true }),
      ),
  }
}
