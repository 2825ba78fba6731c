import { withStandIns } from '../config/secrets.ts'
import { WeftError } from '../errors.ts'
import { digestOf } from '../hash.ts'
import { consumersOf } from '../lineage/consumers.ts'
import { environmentOf } from '../macros/environment.ts'
import { variablesOf } from '../macros/variables.ts'
import type { Models } from '../model/model.ts'
import { withAncestors } from '../plan/graph.ts'
import type { PlanOptions } from '../plan/plan.ts'
import type { Project } from '../project/load-project.ts'
import { mixModels } from '../project/mix.ts'
import { selectModels } from '../project/select.ts'
import { Alerts } from '../reporting/alerts.ts'
import { type Hooks, modelsOf, PROD } from '../state/state.ts'
import { parseStart } from '../time/parse-time.ts'
import { type CleanUpResult, janitor } from './environments.ts'
import { type Proposal, propose } from './proposal.ts'
import { existingEnvironment, type Snapshot, type TimeOptions, type Workspace } from './workspace.ts'

/** Models are given by selectors. */
export interface PlanRequest extends TimeOptions {
  readonly environment?: string
  readonly createFrom?: string
  readonly includeUnmodified?: boolean
  /** Takes local edits of these models only. The others stay as they are deployed. */
  readonly select?: readonly string[]
  readonly restate?: readonly string[]
  readonly backfill?: readonly string[]
  readonly noBackfill?: PlanOptions['noBackfill']
  readonly noGaps?: boolean
  readonly forwardOnly?: boolean
  /** Edited incremental models get new tables, though they are forward-only. */
  readonly fullRefresh?: boolean
  /** A failed audit is only a warning. */
  readonly auditsWarn?: boolean
  readonly effectiveFrom?: string
  readonly allowDestructive?: readonly string[]
  readonly allowAdditive?: readonly string[]
  /** SCD models to take back to how they stood at `rewindTo`. */
  readonly rewind?: readonly string[]
  readonly rewindTo?: string
  readonly minIntervals?: number
  /** Shows edits as differences of the rendered queries. */
  readonly diffRendered?: boolean
  /** Also fills what is due, as a run would. */
  readonly run?: boolean
  readonly ignoreCron?: boolean
  /** Says that the plan will be applied at once, so that the warehouse is opened once, for writing. */
  readonly applying?: boolean
}

export interface RunRequest extends TimeOptions {
  readonly environment?: string
  readonly ignoreCron?: boolean
  readonly select?: readonly string[]
  /** Leaves out the ancestors of the selected models. */
  readonly withoutAncestors?: boolean
  /** Runs these models now, though nothing of theirs is due. Others run only if that makes them stale, or are due. */
  readonly refresh?: readonly string[]
  /** Takes every range as ready, without asking signals. */
  readonly ignoreSignals?: boolean
  /** A failed audit is only a warning. */
  readonly auditsWarn?: boolean
  /** Says that the run will not be applied, so that the warehouse is only read. */
  readonly dry?: boolean
  /** With it, what has expired is dropped first, and it is told what that was. */
  readonly cleanedUp?: (result: CleanUpResult) => void
}

/** Those of the projects that are open, and of the others as they are deployed, in one order whichever are open. */
export function hooksOf({ folders }: Project, deployed: Hooks = []): Hooks | undefined {
  const own = folders.map(({ config, settings, foreign }) => {
    const guarded = (texts: readonly string[]) => texts.map((text) => withStandIns(text, config.env))
    const [before, after] = [guarded(config.beforeAll), guarded(config.afterAll)]
    const { project, dialect } = settings
    return {
      project,
      dialect,
      before,
      after,
      template: foreign?.hooks,
      ...environmentOf([...before, ...after], settings),
    }
  })
  const names = own.map(({ project }) => project)
  const kept = names.some(Boolean) ? deployed.filter(({ project }) => project && !names.includes(project)) : []
  const all = [...own, ...kept].filter(({ before, after, template }) => before.length + after.length > 0 || template)
  return all.length > 0 ? all.sort((a, b) => (a.project ?? '').localeCompare(b.project ?? '', 'en')) : undefined
}

function checkRequest(
  request: PlanRequest,
  environment: string,
  times: ReturnType<Workspace['times']>,
  zone: string | undefined,
): void {
  const refuse = (message: string, hint: string) => {
    throw new WeftError({ code: 'bad-request', message, hint })
  }
  if (environment === PROD && !request.restate && (request.start ?? request.end) !== undefined) {
    refuse(
      'A plan for prod takes --start and --end only when it restates.',
      'Name a development environment, or add --restate-model.',
    )
  }
  if (request.effectiveFrom !== undefined && !request.forwardOnly)
    refuse('--effective-from is for forward-only plans.', 'Add --forward-only.')
  for (const time of [request.effectiveFrom, request.rewindTo])
    if (time !== undefined && parseStart(time, times.executionTime, zone) > times.executionTime)
      refuse(`The time ${time} is in the future.`, 'Give an earlier one.')
  if (!request.rewind !== !request.rewindTo)
    refuse('A rewind needs its models and its time.', 'Give both --rewind-model and --rewind-to.')
  if ((times.start ?? 0) > times.executionTime)
    refuse(`The start ${request.start} is in the future.`, 'Give an earlier one.')
}

function checkParentsTaken(selected: readonly string[], local: Models, taken: Models): void {
  const faults = selected.flatMap((key) => {
    const { name, file, parents = [] } = local.get(key) ?? {}
    const missing = parents.flatMap((parent) => (taken.has(parent) ? [] : (local.get(parent) ?? [])))
    return missing
      .filter(({ kind }) => kind.name !== 'EXTERNAL')
      .map((parent) => ({
        code: 'bad-request',
        message: `${name} reads ${parent.name}, which is neither deployed nor selected.`,
        file,
        hint: `Select its ancestors too, with --select-model +${name}`,
      }))
  })
  if (faults.length > 0) throw new WeftError(faults)
}

function checkRewindable(keys: readonly string[], models: Models): void {
  const others = keys.flatMap((key) => models.get(key) ?? []).filter(({ kind }) => !('scd' in kind))
  const hint = 'Use --restate-model to compute it again.'
  if (others.length > 0)
    throw new WeftError(
      others.map(({ name }) => ({ code: 'bad-request', message: `${name} is not an SCD model.`, hint })),
    )
}

/** dbt projects load sample sources as seeds once, and then disable them. Those stay, until a real table takes the name. */
function seedsTurnedSources({ foreign, models }: Project, deployed: Models, { objects }: Snapshot): Set<string> {
  const stands = (key: string) =>
    deployed.get(key)?.seed && models.get(key)?.kind.name === 'EXTERNAL' && objects.get(key)?.type === 'view'
  return new Set(foreign ? [...deployed.keys()].filter(stands) : [])
}

/** Plans an environment from the project's files, or for a restatement from what is deployed. It writes nothing. */
export async function plan(workspace: Workspace, project: Project, request: PlanRequest = {}): Promise<Proposal> {
  const { config } = workspace
  const environment = workspace.environmentName(request.environment)
  const createFrom = request.createFrom === undefined ? PROD : workspace.environmentName(request.createFrom)
  const times = workspace.times(request)
  checkRequest(request, environment, times, config.timeZone)
  const snapshot = await workspace.snapshot(
    request.applying ? 'write' : 'read',
    [PROD, environment, createFrom],
    project.models.values(),
  )
  const { state } = snapshot
  if (createFrom !== PROD) existingEnvironment(createFrom, state)
  // What is computed again is what is deployed, so local edits play no part.
  const redoes = request.restate ?? request.rewind
  const recreate = config.plan.alwaysRecreateEnvironment && environment !== PROD && !redoes
  const base =
    (recreate ? undefined : state.environments.get(environment)) ??
    (redoes ? existingEnvironment(createFrom, state) : state.environments.get(createFrom))
  const deployed = modelsOf(base, state)
  const pick = (selectors: readonly string[] | undefined, from: Models) =>
    selectors && selectModels(selectors, from, workspace)
  const selected = pick(
    request.select,
    new Map([...project.models, ...[...deployed].filter(([key]) => !project.models.has(key))]),
  )
  const standing = seedsTurnedSources(project, deployed, snapshot)
  const taken =
    standing.size > 0
      ? (selected ?? [...project.models.keys(), ...deployed.keys()]).filter((key) => !standing.has(key))
      : selected
  const models = redoes ? deployed : taken ? await mixModels(project, deployed, new Set(taken)) : project.models
  if (selected && !redoes) checkParentsTaken(selected, project.models, models)
  const backfill = pick(request.backfill, models)
  const timeOf = (text: string | undefined) =>
    text === undefined ? text : parseStart(text, times.executionTime, config.timeZone)
  const rewound = pick(request.rewind, models)
  checkRewindable(rewound ?? [], models)
  const consumers = consumersOf({ ...workspace, folders: project.folders }, project.models, deployed)
  consumers.faults.throwIfAny()
  return propose(
    workspace,
    snapshot,
    models,
    redoes ? base?.hooks : hooksOf(project, state.environments.get(PROD)?.hooks),
    {
      environment,
      ...times,
      createFrom,
      recreate,
      catchUp: request.run,
      ignoreCron: request.ignoreCron,
      includeUnmodified: request.includeUnmodified ?? config.plan.includeUnmodified,
      restate: pick(request.restate, models),
      backfill: backfill && [...withAncestors(backfill, models)],
      noBackfill: request.noBackfill,
      noGaps: request.noGaps,
      fullRefresh: request.fullRefresh,
      auditsWarn: request.auditsWarn,
      forwardOnly: request.forwardOnly || config.plan.forwardOnly || config.virtualEnvironmentMode === 'dev_only',
      effectiveFrom: timeOf(request.effectiveFrom),
      rewind: rewound && { models: rewound, to: timeOf(request.rewindTo) ?? 0 },
      minIntervals: request.minIntervals,
      diffRendered: request.diffRendered,
      allowDestructive: pick(request.allowDestructive, models),
      allowAdditive: pick(request.allowAdditive, models),
    },
    consumers.flattened(),
  )
}

/** A variable is part of a model's version, so a run that took another value would mix two versions in one table. */
function checkVariables({ options }: Workspace, models: Models): void {
  for (const [given, value] of Object.entries(variablesOf(options.variables ?? {}))) {
    const name = given.toLowerCase()
    const user = [...models.values()].find(
      ({ source }) => Object.hasOwn(source.variables, name) && digestOf(source.variables[name]) !== digestOf(value),
    )
    const message = `${user?.name} is deployed with another value of ${name}, and a run uses models as they are deployed.`
    if (user)
      throw new WeftError({ code: 'bad-request', message, hint: 'Deploy the new value first, with weft plan --vars.' })
  }
}

/** Plans what is due in an environment, from the models that are deployed there. The project's files play no part. */
export async function planRun(workspace: Workspace, request: RunRequest = {}): Promise<Proposal> {
  const name = workspace.environmentName(request.environment)
  return proposeRun(workspace, name, request).catch(async (error) => {
    // Nobody watches a run, so one that cannot even begin must be heard of.
    if (!request.dry) await new Alerts(workspace, name).stopped('run', error).sent()
    throw error
  })
}

async function proposeRun(workspace: Workspace, name: string, request: RunRequest): Promise<Proposal> {
  const times = workspace.times(request)
  const read = () => workspace.snapshot(request.dry ? 'read' : 'write', [PROD, name])
  const found = await read()
  request.cleanedUp?.(await janitor(workspace, { waits: false }, found))
  const snapshot = found.writes === found.warehouse.writes ? found : await read()
  const environment = existingEnvironment(name, snapshot.state)
  const models = modelsOf(environment, snapshot.state)
  checkVariables(workspace, models)
  const selected = request.select && selectModels(request.select, models, workspace)
  const backfill = selected && (request.withoutAncestors ? selected : [...withAncestors(selected, models)])
  const options = {
    environment: name,
    ...times,
    scheduled: true,
    ignoreSignals: request.ignoreSignals,
    auditsWarn: request.auditsWarn,
    catchUp: true,
    ignoreCron: request.ignoreCron,
    backfill,
    refresh: request.refresh && selectModels(request.refresh, models, workspace),
  }
  return propose(workspace, snapshot, models, environment.hooks, options)
}

/** Plans an environment back to one of its earlier revisions: by default the one before the present. */
export async function planRevert(
  workspace: Workspace,
  request: PlanRequest & { readonly revision?: number },
): Promise<Proposal> {
  const name = workspace.environmentName(request.environment)
  const { store } = await workspace.connect(request.applying ? 'write' : 'read')
  const revisions = await store.revisions(name)
  const wanted = request.revision ?? (revisions.at(-1)?.revision ?? 0) - 1
  const earlier = revisions.find(({ revision }) => revision === wanted)
  const definitions = await store.definitions(earlier ? [earlier] : [])
  const snapshot = await workspace.snapshot('read', [PROD, name], definitions.values())
  existingEnvironment(name, snapshot.state)
  if (!earlier) {
    throw new WeftError({
      code: 'unknown-revision',
      message:
        request.revision === undefined ? `${name} has no earlier revision.` : `${name} has no revision ${wanted}.`,
      hint: `See its revisions with: weft history ${name}`,
    })
  }
  const models = modelsOf(earlier, snapshot.state)
  // A fault in an exposure must not stand in the way of going back.
  const consumers = consumersOf(workspace, models, modelsOf(snapshot.state.environments.get(name), snapshot.state))
  const allowDestructive = request.allowDestructive && selectModels(request.allowDestructive, models, workspace)
  return propose(
    workspace,
    snapshot,
    models,
    earlier.hooks,
    {
      environment: name,
      ...workspace.times(request),
      forwardOnly: request.forwardOnly,
      allowDestructive,
    },
    consumers.flattened(),
  )
}
