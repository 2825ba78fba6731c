import { writeFileSync } from 'node:fs'
import * as weft from '@weft/core'
import { confirm } from '../output/confirm.ts'
import { showBeforePlan } from '../output/lint.ts'
import { showBackfills, showPlan, showSql } from '../output/plan.ts'
import { Progress, showOutcome } from '../output/progress.ts'
import { dim, harmless, plural, print } from '../output/terminal.ts'
import { showTests } from '../output/tests.ts'
import { type GlobalFlags, inWorkspace, type SelectionFlags, selectorsOf } from './workspace.ts'

const EXIT_INTERRUPTED = 130

interface ApprovalFlags extends GlobalFlags {
  readonly autoApply?: boolean
  readonly explain?: boolean
  readonly format?: 'text' | 'json'
  readonly out?: string
  readonly diff: boolean
  readonly forwardOnly?: boolean
  readonly allowDestructiveModel?: string[]
  readonly verbose?: boolean
  readonly executionTime?: string
}

interface PlanFlags extends ApprovalFlags, SelectionFlags, weft.TimeOptions {
  readonly createFrom?: string
  readonly includeUnmodified?: boolean
  readonly selectModel?: string[]
  readonly restateModel?: string[]
  readonly rewindModel?: string[]
  readonly backfillModel?: string[]
  readonly skipBackfill?: boolean
  readonly emptyBackfill?: boolean
  readonly gaps: boolean
  readonly effectiveFrom?: string
  readonly allowAdditiveModel?: string[]
  readonly run?: boolean
  readonly ignoreCron?: boolean
  readonly skipTests?: boolean
  readonly skipLinter?: boolean
}

const onlyShows = ({ explain, format, out }: ApprovalFlags): boolean =>
  explain === true || format === 'json' || out !== undefined

const appliesUnasked = (flags: ApprovalFlags, { config }: weft.Workspace): boolean =>
  !onlyShows(flags) && (flags.autoApply ?? config.plan.autoApply)

async function execute(workspace: weft.Workspace, proposal: weft.Proposal, exitIfSuperseded?: number): Promise<number> {
  const stop = new AbortController()
  const interrupt = () => stop.abort()
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt)
  const progress = new Progress()
  try {
    const result = await weft.apply(workspace, proposal, {
      onEvent: progress.onEvent,
      signal: stop.signal,
      stopIfSuperseded: exitIfSuperseded !== undefined,
    })
    progress.finish()
    showOutcome(proposal.plan, result, progress.seconds)
    return result.cancelled
      ? EXIT_INTERRUPTED
      : result.failures.length > 0
        ? 1
        : result.superseded
          ? (exitIfSuperseded ?? 0)
          : 0
  } finally {
    progress.finish()
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt)
  }
}

function save(path: string, proposal: weft.Proposal): void {
  try {
    writeFileSync(path, weft.proposalText(proposal))
  } catch (error) {
    throw new weft.WeftError({
      code: 'unwritable',
      message: `The plan cannot be saved: ${(error as Error).message}.`,
      file: path,
      hint: 'Give --out a file in a folder that exists.',
    })
  }
}

async function review(workspace: weft.Workspace, proposal: weft.Proposal, flags: ApprovalFlags): Promise<number> {
  const { plan } = proposal
  if (flags.out !== undefined) save(flags.out, proposal)
  if (flags.format === 'json') print(JSON.stringify(plan, null, 2))
  else await showPlan(plan, { diff: flags.diff && !workspace.config.plan.noDiff, verbose: flags.verbose })
  if (flags.explain && flags.format !== 'json') showSql(plan)
  if (flags.out !== undefined && flags.format !== 'json') print(`Saved. Apply it with: weft apply ${flags.out}`)
  if (onlyShows(flags) || !weft.hasWork(plan)) return 0
  weft.checkAllowed(workspace, proposal)
  if (!appliesUnasked(flags, workspace)) {
    // No lock is held while someone thinks.
    await workspace.close()
    const answer = await confirm(`Apply this plan to ${plan.environment}?`)
    if (!answer)
      print(
        answer === undefined
          ? 'Nothing was applied, since nobody answered. To apply without asking, pass --auto-apply.'
          : 'Nothing was applied.',
      )
    if (!answer) return answer === undefined ? 1 : 0
  }
  return execute(workspace, proposal)
}

export const plan = (flags: PlanFlags, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const project = await workspace.load()
    if (!flags.skipLinter && !flags.restateModel && !flags.rewindModel) {
      const linted = await weft.lint(workspace, project)
      showBeforePlan(linted)
      if (!linted.passed) return false
    }
    const results =
      flags.skipTests || flags.restateModel || flags.rewindModel
        ? []
        : await weft.test(workspace, project, { cached: true })
    const passed = results.every(({ status }) => status !== 'failed')
    if (results.length > 0 && (!passed || flags.format !== 'json')) showTests(results, false)
    if (!passed) return false
    const proposal = await weft.plan(workspace, project, {
      ...flags,
      environment,
      select: selectorsOf(flags, flags.selectModel),
      restate: flags.restateModel,
      rewind: flags.rewindModel,
      backfill: flags.backfillModel,
      noBackfill: flags.emptyBackfill ? 'empty' : flags.skipBackfill ? 'skip' : undefined,
      noGaps: !flags.gaps,
      allowDestructive: flags.allowDestructiveModel,
      allowAdditive: flags.allowAdditiveModel,
      applying: appliesUnasked(flags, workspace),
    })
    return review(workspace, proposal, flags)
  })

export const revert = (flags: ApprovalFlags & { readonly to?: number }, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const request = {
      ...flags,
      environment,
      revision: flags.to,
      allowDestructive: flags.allowDestructiveModel,
      applying: appliesUnasked(flags, workspace),
    }
    return review(workspace, await weft.planRevert(workspace, request), flags)
  })

export const apply = (flags: GlobalFlags, file: string): Promise<number> =>
  inWorkspace(flags, (workspace) => execute(workspace, weft.readProposal(weft.readText(file), file)))

interface RunFlags extends GlobalFlags, SelectionFlags, weft.TimeOptions {
  readonly selectModel?: string[]
  readonly refreshModel?: string[]
  readonly autoUpstream: boolean
  readonly ignoreCron?: boolean
  readonly skipJanitor?: boolean
  readonly exitOnEnvUpdate?: number
  readonly signals?: boolean
}

function showCleanUp({ dropped, notices }: weft.CleanUpResult): void {
  for (const notice of notices) print(dim(harmless(notice)))
  if (dropped > 0) print(dim(`Dropped ${plural(dropped, 'expired table or view', 'expired tables and views')}.`))
}

export const run = (flags: RunFlags, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const cleans = !flags.skipJanitor && workspace.environmentName(environment) === 'prod'
    const proposal = await weft.planRun(workspace, {
      ...flags,
      environment,
      select: selectorsOf(flags, flags.selectModel),
      refresh: flags.refreshModel,
      withoutAncestors: !flags.autoUpstream || !flags.selectModel,
      cleanedUp: cleans ? showCleanUp : undefined,
    })
    for (const notice of proposal.plan.notices) print(notice)
    if (weft.hasWork(proposal.plan)) return execute(workspace, proposal, flags.exitOnEnvUpdate)
    print(`Nothing is due in ${proposal.plan.environment}.`)
    return true
  })

export const checkIntervals = (flags: RunFlags, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const { plan } = await weft.planRun(workspace, {
      ...flags,
      environment,
      select: flags.selectModel,
      withoutAncestors: true,
      dry: true,
      ignoreSignals: flags.signals === false,
    })
    showBackfills('Due and not filled', plan, true)
    for (const notice of plan.notices) print(notice)
    if (plan.backfills.length + plan.notices.length === 0) print(`Nothing is missing in ${plan.environment}.`)
    return true
  })
