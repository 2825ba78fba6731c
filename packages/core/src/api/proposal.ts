import { WeftError } from '../errors.ts'
import type { ApplyEvent, ApplyOptions, ApplyResult } from '../execute/events.ts'
import { Report } from '../execute/report.ts'
import { digestOf } from '../hash.ts'
import type { Exposure } from '../lineage/exposures.ts'
import { touchedExposures } from '../lineage/touched-exposures.ts'
import type { Model, Models } from '../model/model.ts'
import { listed } from '../plan/changes.ts'
import { hasWork, type Plan, type PlanInput, type PlanOptions, type PlanSettings } from '../plan/plan.ts'
import { makePlan } from '../plan/planner.ts'
import { shareOf } from '../plan/share.ts'
import { selectModels } from '../project/select.ts'
import { Alerts } from '../reporting/alerts.ts'
import { type Hooks, modelsOf, PROD } from '../state/state.ts'
import { scanOf } from './scan.ts'
import { existingEnvironment, type Snapshot, type Workspace } from './workspace.ts'

const SAVED_FORMAT = 1

/** A plan, with all that it was made from apart from state. */
export interface Proposal {
  readonly plan: Plan
  readonly options: PlanOptions
  readonly settings: PlanSettings
  readonly models: readonly Model[]
  readonly hooks?: Hooks
}

interface Origin {
  readonly plan: Plan
  readonly input: PlanInput
  readonly snapshot: Snapshot
}

/** What each proposal was made from, which still holds if nothing has been written to the warehouse since. */
const origins = new WeakMap<Proposal, Origin>()
const saved = new WeakSet<Proposal>()

function planFrom(
  workspace: Workspace,
  snapshot: Snapshot,
  models: Models,
  hooks: Hooks | undefined,
  options: PlanOptions,
): Origin {
  const { state, objects, schemas } = snapshot
  const input = {
    models,
    hooks,
    state,
    objects,
    schemas,
    options,
    settings: workspace.settings,
    now: workspace.now(),
    user: workspace.user,
  }
  return { plan: makePlan(input), input, snapshot }
}

/** A misspelt variable would otherwise deploy its default in silence. */
function unusedVariables({ options, format }: Workspace, models: Models, hooks: Hooks = []): string[] {
  // Another tool's settings read variables too, and leave no record of it.
  if (format) return []
  const users = [...Array.from(models.values(), ({ source }) => source), ...hooks]
  return Object.keys(options.variables ?? {})
    .filter((name) => !users.some(({ variables }) => Object.hasOwn(variables, name.toLowerCase())))
    .map((name) => `No model uses the variable ${name}.`)
}

export async function propose(
  workspace: Workspace,
  snapshot: Snapshot,
  models: Models,
  hooks: Hooks | undefined,
  given: PlanOptions,
  exposures: readonly Exposure[] = [],
): Promise<Proposal> {
  const unheld = planFrom(workspace, snapshot, models, hooks, given)
  // Planning is pure, so signals are asked about its first answer, and theirs go into a second.
  const asks = !given.ignoreSignals && !given.noBackfill && [...models.values()].some(({ signals }) => signals)
  const held = asks && (await (await import('./signals.ts')).heldRanges(workspace, snapshot, unheld.input, unheld.plan))
  const options = held ? { ...given, held } : given
  const origin = held ? planFrom(workspace, snapshot, models, hooks, options) : unheld
  const notices = [...origin.plan.notices, ...unusedVariables(workspace, models, hooks)]
  const scan = options.scheduled ? undefined : await scanOf(origin.plan, snapshot.warehouse.session)
  const plan = { ...origin.plan, notices, scan, exposures: touchedExposures(exposures, origin.plan, origin.input) }
  const proposal = { plan, options, settings: workspace.settings, models: [...models.values()], hooks }
  origins.set(proposal, origin)
  return proposal
}

/** The text of a file that `readProposal` reads back. */
export function proposalText(proposal: Proposal): string {
  return JSON.stringify({ weftPlan: SAVED_FORMAT, checksum: digestOf(proposal), proposal })
}

export function readProposal(text: string, file: string): Proposal {
  const parse = () => {
    try {
      return JSON.parse(text)
    } catch {
      return undefined
    }
  }
  const { weftPlan, checksum, proposal } = parse() ?? {}
  if (weftPlan === SAVED_FORMAT && checksum === digestOf(proposal)) {
    saved.add(proposal)
    return proposal
  }
  const message =
    weftPlan === SAVED_FORMAT
      ? 'This plan has been changed since it was saved.'
      : 'This is not a plan that this release of Weft saved.'
  throw new WeftError({ code: 'bad-plan', message, file, hint: 'Make one with: weft plan --out FILE' })
}

/** Throws if the proposal is for an environment that takes only saved plans, and is not one. */
export function checkAllowed({ config }: Workspace, proposal: Proposal): void {
  const { environment, scheduled, refresh } = proposal.options
  if (!config.protectedEnvironments.includes(environment) || saved.has(proposal) || (scheduled && !refresh)) return
  const hint = 'Save the plan with --out FILE, have it reviewed, and run: weft apply FILE'
  throw new WeftError({
    code: 'protected',
    message: `${environment} is protected, so it takes only saved plans.`,
    hint,
  })
}

/** Another environment's plan may change what this one means, as a forward-only preview does. */
function checkAsReviewed(reviewed: Plan, now: Plan): void {
  const verdicts = ({ changes }: Plan) =>
    new Map(changes.map(({ model, change, forwardOnly }) => [model, `${change} ${forwardOnly}`]))
  const [before, after] = [verdicts(reviewed), verdicts(now)]
  const differing = [...new Set([...before.keys(), ...after.keys()])].filter(
    (model) => before.get(model) !== after.get(model),
  )
  if (differing.length === 0) return
  const message = `Since other plans were applied, this one would now change ${listed(differing)} in another way than it showed.`
  throw new WeftError({ code: 'environment-moved', message, hint: 'Plan again, and review what has changed.' })
}

/** The proposal as it stands now. Runs may have moved the ledger since it was made, but no plan may have moved the environment. */
async function current(workspace: Workspace, proposal: Proposal): Promise<Origin> {
  if (digestOf(proposal.settings) !== digestOf(workspace.settings)) {
    const message = 'This plan was made for another gateway, or with other naming settings.'
    throw new WeftError({
      code: 'settings-changed',
      message,
      hint: 'Apply it with the configuration that it was made with, or plan again.',
    })
  }
  const origin = origins.get(proposal)
  const warehouse = await workspace.connect('write')
  if (origin?.snapshot.warehouse === warehouse && origin.snapshot.writes === warehouse.writes) return origin
  const replanned = await replan(workspace, proposal)
  checkAsReviewed(proposal.plan, replanned.plan)
  return replanned
}

async function replan(workspace: Workspace, { plan, models, hooks, options }: Proposal): Promise<Origin> {
  const snapshot = await workspace.snapshot('write', [PROD, options.environment, options.createFrom ?? PROD], models)
  const { revision = 0, appliedBy } = snapshot.state.environments.get(options.environment) ?? {}
  if (revision !== plan.revision) {
    const by = appliedBy ? `: a plan by ${appliedBy} got there first` : ''
    throw new WeftError({
      code: 'environment-moved',
      message: `This plan starts from revision ${plan.revision} of ${options.environment}, which is now at revision ${revision}${by}.`,
      hint: 'Plan again, and review what has changed. What this plan has built is kept.',
    })
  }
  return planFrom(workspace, snapshot, new Map(models.map((model) => [model.key, model])), hooks, options)
}

/** The rest of a proposal, once other commands have overtaken it. A run follows its environment to a new revision. */
async function remainder(
  workspace: Workspace,
  proposal: Proposal,
  resumed: PlanOptions['resumed'],
  stops = false,
): Promise<Origin | undefined> {
  const options = { ...proposal.options, resumed }
  if (!options.scheduled) {
    const replanned = await replan(workspace, { ...proposal, options })
    if (options.environment === PROD) checkAsReviewed(proposal.plan, replanned.plan)
    return replanned
  }
  const snapshot = await workspace.snapshot('write', [PROD, options.environment])
  const environment = existingEnvironment(options.environment, snapshot.state)
  if (stops && environment.revision !== proposal.plan.revision) return undefined
  const models = modelsOf(environment, snapshot.state)
  return origins.get(await propose(workspace, snapshot, models, environment.hooks, { ...options, held: undefined }))
}

/** Gives what cuts a plan down to the part that the options ask for. */
function sharing(
  workspace: Workspace,
  { plan, models, options }: Proposal,
  asked: ApplyOptions,
): (origin: Origin) => Origin {
  if (asked.models === undefined && asked.step === undefined) return (origin) => origin
  const refusal = (message: string, hint: string) => new WeftError({ code: 'bad-request', message, hint })
  if (options.restate ?? options.rewind)
    throw refusal(
      'A restatement cannot be applied in parts.',
      'Apply it with --skip-backfill, and share the run that follows.',
    )
  const step = asked.step === undefined ? undefined : plan.steps[asked.step]
  if (asked.step !== undefined && !step)
    throw refusal(`The plan has no step ${asked.step}.`, `It has ${plan.steps.length}, which count from 0.`)
  const keys = asked.models && selectModels(asked.models, new Map(models.map((model) => [model.key, model])), workspace)
  return (origin) => ({ ...origin, plan: shareOf(origin.plan, { models: keys, step }) })
}

async function execute(
  workspace: Workspace,
  proposal: Proposal,
  options: ApplyOptions,
  onBegun: () => void,
): Promise<ApplyResult> {
  checkAllowed(workspace, proposal)
  const share = sharing(workspace, proposal, options)
  const origin = share(await current(workspace, proposal))
  if (!hasWork(origin.plan)) return new Report(options).result
  onBegun()
  const { Executor } = await import('../execute/executor.ts')
  const traces = options.onLineage ?? workspace.config.env.OPENLINEAGE_URL
  const lineage = traces
    ? new (await import('../reporting/open-lineage.ts')).OpenLineage(workspace, origin.input, options.onLineage)
    : undefined
  const onEvent = (event: ApplyEvent) => {
    lineage?.onEvent(event)
    options.onEvent?.(event)
  }
  return new Executor(workspace, origin.snapshot.warehouse, { ...options, onEvent })
    .run(origin, async (resumed) => {
      const rest = await remainder(workspace, proposal, resumed, options.stopIfSuperseded)
      return rest && share(rest)
    })
    .finally(() => lineage?.close())
}

/**
 * Builds what a plan lists, then points the environment's views. A model that fails stops only its descendants. It sends the
 * project's alerts.
 */
export async function apply(
  workspace: Workspace,
  proposal: Proposal,
  options: ApplyOptions = {},
): Promise<ApplyResult> {
  const work = proposal.options.scheduled ? 'run' : 'apply'
  const alerts = new Alerts(workspace, proposal.plan.environment)
  if (work === 'run') alerts.waiting(proposal.options, proposal.models)
  let hasBegun = false
  try {
    const result = await execute(workspace, proposal, options, () => {
      hasBegun = true
      alerts.began(work)
    })
    if (hasBegun) alerts.ended(work, result, proposal.models)
    return result
  } catch (error) {
    alerts.stopped(work, error)
    throw error
  } finally {
    await alerts.sent()
  }
}
