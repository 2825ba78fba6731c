import { WeftError } from '../errors.ts'
import { dropAll, dropEmptySchemas, housekeep } from '../execute/housekeeping.ts'
import { describeChanges } from '../plan/changes.ts'
import { planCleanUp } from '../plan/janitor.ts'
import type { Change } from '../plan/plan.ts'
import type { Project } from '../project/load-project.ts'
import { coversEnvironment, environmentLease, JANITOR } from '../state/leases.ts'
import { type Environment, modelsOf, PROD } from '../state/state.ts'
import { existingEnvironment, type Snapshot, type Workspace } from './workspace.ts'

export type EnvironmentSummary = Pick<
  Environment,
  'name' | 'revision' | 'appliedAt' | 'appliedBy' | 'summary' | 'expiresAt'
> & {
  readonly views: number
}

export interface CleanUpResult {
  readonly environments: readonly string[]
  /** How many tables and views were dropped. */
  readonly dropped: number
  /** Why something that has expired stays. */
  readonly notices: readonly string[]
}

function summaryOf({
  name,
  revision,
  appliedAt,
  appliedBy,
  summary,
  expiresAt,
  members,
}: Environment): EnvironmentSummary {
  return {
    name,
    revision,
    appliedAt,
    appliedBy,
    summary,
    expiresAt,
    views: Object.values(members).filter(({ view }) => view).length,
  }
}

export async function environments(workspace: Workspace): Promise<EnvironmentSummary[]> {
  return [...(await workspace.snapshot('read')).state.environments.values()].map(summaryOf)
}

/** An environment's revisions, oldest first. */
export async function history(workspace: Workspace, environment?: string): Promise<EnvironmentSummary[]> {
  const name = workspace.environmentName(environment)
  const { state, warehouse } = await workspace.snapshot('read')
  existingEnvironment(name, state)
  return (await warehouse.store.revisions(name)).map(summaryOf)
}

/** How the project's files differ from an environment, or from prod if that environment does not exist yet. */
export async function diff(
  workspace: Workspace,
  project: Project,
  environment?: string,
): Promise<{ comparedWith?: string; changes: Change[]; spared: string[] }> {
  const name = workspace.environmentName(environment)
  const { state } = await workspace.snapshot('read', [name, PROD], project.models.values())
  const base = state.environments.get(name) ?? state.environments.get(PROD)
  return { comparedWith: base?.name, ...describeChanges(modelsOf(base, state), project.models, new Set()) }
}

/** The definitions that only the revisions of these environments refer to. */
function definitionsOnlyIn(names: readonly string[], revisions: readonly Environment[]): string[] {
  const idsOf = (gone: boolean) =>
    revisions.flatMap(({ name, members }) =>
      names.includes(name) === gone ? Object.values(members).map(({ definition }) => definition) : [],
    )
  const kept = new Set(idsOf(false))
  return [...new Set(idsOf(true))].filter((id) => !kept.has(id))
}

/** It gives way to a promotion, which may be about to take a table that no environment uses yet. */
function cleanUp(
  workspace: Workspace,
  options: { tableTtl?: string; only?: string; waits: boolean },
  known?: Snapshot,
): Promise<CleanUpResult> {
  const { settings } = workspace
  return housekeep<CleanUpResult>(
    workspace,
    async ({ state, objects, warehouse }) => {
      const { environments, drops, schemas, changes, notices } = planCleanUp({
        state,
        objects,
        settings,
        now: workspace.now(),
        ...options,
      })
      const result = { environments, dropped: drops.length, notices }
      if (environments.length + changes.length === 0) return { result }
      const { session, store } = warehouse
      const forgottenDefinitions =
        environments.length > 0 ? definitionsOnlyIn(environments, await store.revisions()) : []
      return {
        result,
        covers: [JANITOR, ...changes.flatMap((change) => ('forget' in change ? change.forget : []))],
        conflicts: coversEnvironment,
        otherwise: options.waits
          ? undefined
          : {
              environments: [],
              dropped: 0,
              notices: ['The clean-up was left for later, since other work is under way.'],
            },
        // Objects go first. If this stops before state is written, the next clean-up or plan finds them missing and copes.
        async work() {
          await dropAll(session, drops, settings)
          await dropEmptySchemas(session, schemas)
          return { changes, forgottenEnvironments: environments, forgottenDefinitions }
        },
      }
    },
    [],
    known,
  )
}

/**
 * Drops expired environments, and the tables that none has used for `snapshot_ttl`; with `ignoreTtl`, all that none uses.
 * Unless it `waits`, it does nothing while other work is in its way.
 */
export function janitor(
  workspace: Workspace,
  { ignoreTtl = false, waits = true } = {},
  known?: Snapshot,
): Promise<CleanUpResult> {
  return cleanUp(workspace, { tableTtl: ignoreTtl ? undefined : workspace.config.snapshotTtl, waits }, known)
}

/** Makes an environment expire now. With `sync` its views go at once, and otherwise at the next clean-up. */
export async function invalidate(
  workspace: Workspace,
  environment: string,
  { sync = false } = {},
): Promise<CleanUpResult> {
  const name = workspace.environmentName(environment)
  if (name === PROD)
    throw new WeftError({
      code: 'bad-request',
      message: 'Prod cannot be invalidated.',
      hint: 'Name a development environment.',
    })
  await housekeep(workspace, async ({ state }) => {
    const expired = { ...existingEnvironment(name, state), expiresAt: workspace.now() }
    return { result: undefined, covers: [environmentLease(name)], work: async () => ({ environments: [expired] }) }
  })
  return sync ? cleanUp(workspace, { only: name, waits: true }) : { environments: [], dropped: 0, notices: [] }
}
