import { existingEnvironment, type Snapshot, type Workspace } from '../api/workspace.ts'
import { WeftError } from '../errors.ts'
import { housekeep } from '../execute/housekeeping.ts'
import { keepsHistory } from '../model/model.ts'
import { keyOf, shownName } from '../names.ts'
import type { Project } from '../project/load-project.ts'
import { Alerts } from '../reporting/alerts.ts'
import { STATE_FORMAT } from '../state/formats.ts'
import { environmentLease, JANITOR } from '../state/leases.ts'
import { type Environment, tablesOf, viewsOf } from '../state/state.ts'
import type { StateExport } from './state-file.ts'
import { viewDefinitions } from './views.ts'

/** What an import does. */
export interface StateImport {
  /** Environments that state lacks, that it has otherwise, and that it has just so. */
  readonly added: readonly string[]
  readonly replaced: readonly string[]
  readonly unchanged: readonly string[]
  /** Environments that the file lacks and that are forgotten. */
  readonly removed: readonly string[]
  /** Environments whose views do not yet show the imported tables. The next plan or run points them. */
  readonly unfinished: readonly string[]
  /** Views that no environment lists afterwards. They stay in the warehouse, and are no longer Weft's. */
  readonly abandoned: readonly string[]
  /** Models that only add to their tables. If one has run since the export, the next run adds those ranges again. */
  readonly appending: readonly string[]
}

/** Brings state to this release's format, and keeps a backup of it as it was. `from` is absent if there is no state. */
export async function migrate(workspace: Workspace): Promise<{ from?: number; to: number }> {
  const { format: from } = (await workspace.snapshot('read')).warehouse.store
  if (from === undefined || from === STATE_FORMAT) return { from, to: STATE_FORMAT }
  const alerts = new Alerts(workspace).began('migration')
  try {
    await (await workspace.connect('write')).store.prepare()
    alerts.ended('migration')
  } catch (error) {
    alerts.stopped('migration', error)
    throw error
  } finally {
    await alerts.sent()
  }
  return { from, to: STATE_FORMAT }
}

/** Puts back the backup of the last migration, and gives its format. It is refused once state has changed since. */
export async function rollBack(workspace: Workspace): Promise<number> {
  const { warehouse } = await workspace.snapshot('write')
  warehouse.writes++
  return warehouse.store.rollBack()
}

/** All of state, or these environments with their history and their tables. */
export async function exportState(workspace: Workspace, environments?: readonly string[]): Promise<StateExport> {
  const { store } = await workspace.connect('read')
  for (;;) {
    const state = await store.read([])
    const names = new Set(environments?.map((name) => workspace.environmentName(name)) ?? state.environments.keys())
    const chosen = [...names].map((name) => existingEnvironment(name, state))
    const revisions = (await store.revisions()).filter(({ name }) => names.has(name))
    const tables = new Set([...revisions, ...chosen].flatMap((revision) => [...tablesOf(revision)]))
    const definitions = [...(await store.definitions([...revisions, ...chosen])).values()]
    // A plan in the meantime would leave the parts at odds.
    if (await store.environmentsMovedSince(state)) continue
    return {
      exportedAt: workspace.now(),
      catalog: workspace.settings.defaultCatalog,
      importable: true,
      environments: chosen,
      revisions,
      definitions: definitions.sort((a, b) => (a.id < b.id ? -1 : 1)),
      ledger: [...state.tables.values()].filter(({ id }) => !environments || tables.has(id)),
    }
  }
}

/** The project's models as its files have them, for other programs to read. */
export function exportLocal(workspace: Workspace, { models }: Project): StateExport {
  const none = { environments: [], revisions: [], ledger: [] }
  const { defaultCatalog: catalog } = workspace.settings
  return { exportedAt: workspace.now(), catalog, importable: false, definitions: [...models.values()], ...none }
}

const schemasIn = ({ environments, ledger }: StateExport) => [
  ...viewsOf(environments),
  ...ledger.map(({ object }) => object),
]

const contentOf = ({ members, hooks }: Environment): string => JSON.stringify([members, hooks])

async function survey(
  workspace: Workspace,
  { state, objects, warehouse }: Snapshot,
  file: StateExport,
  replace: boolean,
) {
  const { defaultCatalog } = workspace.settings
  if (file.catalog.toLowerCase() !== defaultCatalog.toLowerCase()) {
    throw new WeftError({
      code: 'bad-state-file',
      message: `This state is of the catalog ${file.catalog}, and this gateway's is ${defaultCatalog}.`,
      hint: 'Import it on a gateway whose connection opens that catalog.',
    })
  }
  // What the ledger says of a table now is newer than any export.
  const tables = file.ledger.filter(({ id }) => !state.tables.has(id))
  const ledger = new Map([...tables.map((table) => [table.id, table] as const), ...state.tables])
  const definitions = await viewDefinitions(
    warehouse.session,
    viewsOf(file.environments).filter((view) => objects.has(keyOf(view))),
    workspace.settings.idioms,
  )
  const isInPlace = ({ members }: Environment) =>
    Object.values(members).every(
      ({ view, table = '' }) =>
        !view || definitions.get(keyOf(view))?.includes(ledger.get(table)?.object.name.toLowerCase() ?? ''),
    )
  const isSame = (one: Environment) => {
    const present = state.environments.get(one.name)
    return present !== undefined && contentOf(present) === contentOf(one)
  }
  const incoming = file.environments
    .filter((one) => !isSame(one))
    .map((one): Environment => {
      const present = state.environments.get(one.name)
      const imported = { ...one, unfinished: one.unfinished || !isInPlace(one) || undefined }
      if (!present) return imported
      // It becomes a new revision, so that saved plans are refused and the import can be reverted.
      const summary = `imported revision ${one.revision}`
      return {
        ...imported,
        revision: present.revision + 1,
        appliedAt: workspace.now(),
        appliedBy: workspace.user,
        summary,
      }
    })
  const namesOf = (list: readonly Environment[]) => list.map(({ name }) => name)
  const removed = replace
    ? [...state.environments.keys()].filter((name) => !namesOf(file.environments).includes(name))
    : []
  const replaced = namesOf(incoming).filter((name) => state.environments.has(name))
  const guarded = [...replaced, ...removed].find((name) => workspace.config.protectedEnvironments.includes(name))
  if (guarded) {
    const hint = 'Remove it from protected_environments first.'
    throw new WeftError({ code: 'protected', message: `${guarded} is protected, so an import cannot change it.`, hint })
  }
  const kept = new Set(viewsOf(file.environments).map(keyOf))
  const leaving = viewsOf([...replaced, ...removed].flatMap((name) => state.environments.get(name) ?? []))
  const unseen = new Set(tables.filter(({ id }) => objects.has(id)).map(({ tenants }) => tenants.at(-1)?.model))
  const outcome: StateImport = {
    added: namesOf(incoming).filter((name) => !replaced.includes(name)),
    replaced,
    unchanged: namesOf(file.environments.filter(isSame)),
    removed,
    unfinished: namesOf(incoming.filter(({ unfinished }) => unfinished)),
    abandoned: leaving
      .filter((view) => !kept.has(keyOf(view)) && objects.has(keyOf(view)))
      .map((view) => shownName(view, defaultCatalog)),
    appending: [
      ...new Set(
        file.definitions.filter((model) => keepsHistory(model) && unseen.has(model.key)).map(({ name }) => name),
      ),
    ],
  }
  return { outcome, incoming, tables }
}

/** What `importState` would do. It changes nothing. */
export async function planImport(
  workspace: Workspace,
  file: StateExport,
  { replace = false } = {},
): Promise<StateImport> {
  return (await survey(workspace, await workspace.snapshot('read', [], [], schemasIn(file)), file, replace)).outcome
}

/**
 * Puts the file's environments into state, in one transaction; with `replace`, forgets all others.
 * No table or view is touched, and the ledger forgets none, so that the janitor can still drop them.
 */
export async function importState(
  workspace: Workspace,
  file: StateExport,
  { replace = false } = {},
): Promise<StateImport> {
  const choreFor = async (snapshot: Snapshot) => {
    const { outcome, incoming, tables } = await survey(workspace, snapshot, file, replace)
    const revisions = file.revisions.filter(({ name }) => outcome.added.includes(name))
    const used = new Set(
      [...revisions, ...incoming].flatMap(({ members }) => Object.values(members).map(({ definition }) => definition)),
    )
    const work = async () => ({
      changes: tables.map((put) => ({ put })),
      definitions: file.definitions.filter(({ id }) => used.has(id)),
      revisions,
      environments: incoming,
      forgottenEnvironments: outcome.removed,
    })
    const covers = [JANITOR, ...[...incoming.map(({ name }) => name), ...outcome.removed].map(environmentLease)]
    return { result: outcome, covers, work }
  }
  return housekeep(workspace, choreFor, schemasIn(file))
}
