import { hash } from 'node:crypto'
import * as weft from '@weft/core'
import type { Request } from './host.ts'

const FORWARD_ONLY_LABEL = 'forward-only'

/** Reports a fault of the user's as part of a review. */
export function faultsOf(error: unknown): NonNullable<weft.Review['faults']> {
  const faults = weft.diagnosticsOf(error)
  if (!faults) throw error
  return faults
}

export const hasFailed = ({ faults = [], passed, trial }: weft.Review): boolean =>
  faults.length > 0 || passed === false || (trial?.result.failures.length ?? 0) > 0

/** The same exactly when the commit, prod's revision and what the plan does to each model are. Runs do not change it. */
export function fingerprintOf({ head }: Request, { plan, models, hooks, options }: weft.Proposal): string {
  const verdicts = plan.changes.map(({ model, change, forwardOnly }) => [model, change, forwardOnly])
  return hash(
    'sha256',
    JSON.stringify([head, plan.revision, models.map(({ id }) => id), hooks, options.forwardOnly, verdicts]),
  ).slice(0, 32)
}

/** Lints and tests a request, builds and audits it in an environment of its own, and plans it for prod. */
export async function examine(
  workspace: weft.Workspace,
  request: Request,
  environment: string,
  options: weft.ApplyOptions,
): Promise<weft.Review> {
  const settings = weft.botSettings(workspace.config)
  const { forwardOnlyBranchSuffix: suffix } = settings
  const forwardOnly = (suffix !== '' && request.branch.endsWith(suffix)) || request.labels.includes(FORWARD_ONLY_LABEL)
  let review: weft.Review = {}
  try {
    const project = await workspace.load()
    const { proposal: trying, ...checks } = await weft.checkAndPlan(workspace, project, {
      ...{ environment, forwardOnly, applying: true },
      start: settings.defaultPrStart,
      minIntervals: settings.prMinIntervals,
      includeUnmodified: settings.prIncludeUnmodified,
      noBackfill: settings.skipPrBackfill ? 'skip' : undefined,
    })
    review = checks
    if (!trying) return review
    review = { ...review, trial: { plan: trying.plan, result: await weft.apply(workspace, trying, options) } }
    const proposal = await weft.plan(workspace, project, {
      environment: 'prod',
      forwardOnly,
      noGaps: true,
      run: settings.runOnDeployToProd,
      applying: true,
    })
    review = { ...review, proposal }
    if (hasFailed(review) || settings.skipPrBackfill) return review
    // A comparison only informs, so one that cannot be made is a note.
    const diff = await weft
      .diffOfChanges(workspace, proposal.plan, environment, settings.sampleRows)
      .catch((error) => ({
        ...{ source: 'prod', target: environment, diffs: [], shared: [] },
        notices: faultsOf(error).map(({ message }) => `There is no data diff. ${message}`),
      }))
    return { ...review, diff }
  } catch (error) {
    return { ...review, faults: faultsOf(error) }
  }
}
