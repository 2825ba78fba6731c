import * as weft from '@weft/core'
import { answer } from '../output/answer.ts'
import { refusal } from '../output/confirm.ts'
import { outputTo } from '../output/files.ts'
import { showBeforePlan } from '../output/lint.ts'
import { showBackfills, showPlan, showSql } from '../output/plan.ts'
import { dim, harmless, plural, print } from '../output/terminal.ts'
import { showTests } from '../output/tests.ts'
import { executor, type ReportFlags } from './applying.ts'
import { type GlobalFlags, inWorkspace, type SelectionFlags, selectorsOf } from './workspace.ts'

interface ApprovalFlags extends GlobalFlags, ReportFlags {
  readonly autoApply?: boolean
  readonly explain?: boolean
  readonly format?: 'text' | 'json' | 'markdown'
  readonly dataDiff?: string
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
  explain === true || (format ?? 'text') !== 'text' || out !== undefined

const appliesUnasked = (flags: ApprovalFlags, { config }: weft.Workspace): boolean =>
  !onlyShows(flags) && (flags.autoApply ?? config.plan.autoApply)

async function printMarkdown(
  workspace: weft.Workspace,
  checked: Partial<weft.CheckedPlan>,
  { dataDiff }: ApprovalFlags,
): Promise<void> {
  const { sampleRows } = weft.botSettings(workspace.config)
  const { plan } = checked.proposal ?? {}
  const diff = plan && dataDiff ? await weft.diffOfChanges(workspace, plan, dataDiff, sampleRows) : undefined
  process.stdout.write(`${weft.reviewMarkdown({ ...checked, diff })}\n`)
}

/** Gives what shows a plan, and applies it if the flags or the user say so. */
function reviewer(flags: ApprovalFlags) {
  const execute = executor(flags)
  return async (workspace: weft.Workspace, checked: Partial<weft.CheckedPlan>): Promise<number> => {
    const { proposal, lint, tests } = checked
    if (flags.format === 'markdown') await printMarkdown(workspace, checked, flags)
    if (!proposal) {
      answer({ violations: lint?.violations ?? [], tests })
      return 1
    }
    const { plan } = proposal
    if (flags.out !== undefined) outputTo(flags.out, '--out')(weft.proposalText(proposal))
    answer(plan)
    if ((flags.format ?? 'text') !== 'text') return 0
    await showPlan(plan, { diff: flags.diff && !workspace.config.plan.noDiff, verbose: flags.verbose })
    if (flags.explain) showSql(plan)
    if (flags.out !== undefined) print(`Saved. Apply it with: weft apply ${flags.out}`)
    if (onlyShows(flags)) return 0
    if (!weft.hasWork(plan))
      return (flags.events ?? flags.runResults) ? execute(workspace, proposal, { onIdle() {} }) : 0
    weft.checkAllowed(workspace, proposal)
    const question = `Apply this plan to ${plan.environment}?`
    const refused = appliesUnasked(flags, workspace)
      ? undefined
      : await refusal(workspace, question, '--auto-apply', 'applied')
    return refused ?? execute(workspace, proposal)
  }
}

export const plan = (flags: PlanFlags, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const review = reviewer(flags)
    const onChecked = ({ lint, tests, passed }: weft.Checks) => {
      if (lint) showBeforePlan(lint)
      if (tests.length > 0 && (!passed || (flags.format ?? 'text') === 'text')) showTests(tests, false)
    }
    const checked = await weft.checkAndPlan(workspace, await workspace.load(), {
      onChecked,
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
    return review(workspace, checked)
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
    return reviewer(flags)(workspace, { proposal: await weft.planRevert(workspace, request) })
  })

export const apply = (
  flags: GlobalFlags & ReportFlags & { model?: string[]; step?: number },
  file: string,
): Promise<number> =>
  inWorkspace(flags, (workspace) =>
    executor(flags)(workspace, weft.readProposal(weft.readText(file), file), { models: flags.model, step: flags.step }),
  )

interface RunFlags extends GlobalFlags, ReportFlags, SelectionFlags, weft.TimeOptions {
  readonly model?: string[]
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
    const execute = executor(flags)
    const cleans = !flags.skipJanitor && !flags.model && workspace.environmentName(environment) === 'prod'
    const proposal = await weft.planRun(workspace, {
      ...flags,
      environment,
      select: selectorsOf(flags, flags.selectModel ?? flags.model),
      refresh: flags.refreshModel,
      withoutAncestors: !flags.autoUpstream || !flags.selectModel,
      cleanedUp: cleans ? showCleanUp : undefined,
    })
    for (const notice of proposal.plan.notices) print(notice)
    const onIdle = () => print(`Nothing is due in ${proposal.plan.environment}.`)
    return execute(workspace, proposal, { exitIfSuperseded: flags.exitOnEnvUpdate, onIdle })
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
    const { backfills, notices } = plan
    answer({ environment: plan.environment, backfills, notices }, () => {
      showBackfills('Due and not filled', plan, true)
      for (const notice of notices) print(notice)
      if (backfills.length + notices.length === 0) print(`Nothing is missing in ${plan.environment}.`)
    })
    return true
  })
