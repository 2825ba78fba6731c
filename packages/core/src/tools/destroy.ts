import type { SchemaName } from '../adapter.ts'
import type { Snapshot, Workspace } from '../api/workspace.ts'
import { WeftError } from '../errors.ts'
import { dropAll, dropEmptySchemas, housekeep } from '../execute/housekeeping.ts'
import { receiptsTable } from '../execute/receipts.ts'
import { keyOf, shownName } from '../names.ts'
import { dropStatement, planCleanUp } from '../plan/janitor.ts'
import { isSchemaOf } from '../plan/object-names.ts'
import { JANITOR } from '../state/leases.ts'
import { viewsOf } from '../state/state.ts'
import { clean } from './clean.ts'
import { viewDefinitions } from './views.ts'

/** All that `destroy` would drop. */
export interface Destruction {
  readonly environments: readonly string[]
  /** The tables and views, by name. */
  readonly objects: readonly string[]
  /** Views that state lists, but that someone has replaced with their own. They stay. */
  readonly replaced: readonly string[]
  /** Absent if there is no state. */
  readonly stateSchema?: string
}

async function survey(workspace: Workspace, { state, objects, warehouse }: Snapshot) {
  const { config, settings } = workspace
  const guarded = config.protectedEnvironments.find((name) => state.environments.has(name))
  if (guarded) {
    const hint = 'Remove it from protected_environments first.'
    throw new WeftError({ code: 'protected', message: `${guarded} is protected, so it cannot be destroyed.`, hint })
  }
  const expired = new Map([...state.environments].map(([name, one]) => [name, { ...one, expiresAt: 0 }]))
  const { drops: all, notices } = planCleanUp({
    state: { ...state, environments: expired },
    objects,
    settings,
    now: workspace.now(),
  })
  if (notices.length > 0)
    throw new WeftError(
      notices.map((message) => ({
        code: 'view-in-the-way',
        message,
        hint: 'Drop that first. Nothing has been dropped.',
      })),
    )
  const views = viewsOf(state.environments.values()).filter((view) => objects.has(keyOf(view)))
  const definitions = await viewDefinitions(warehouse.session, views, settings.idioms)
  const replaced = new Set(
    [...state.environments.values()].flatMap(({ members, unfinished }) =>
      Object.values(members).flatMap(({ view, table = '' }) => {
        const sql = view && definitions.get(keyOf(view))
        const shown = state.tables.get(table)?.object.name.toLowerCase() ?? ''
        // An unfinished promotion may have left a view on any table of Weft's.
        const isOurs =
          sql?.includes(shown) ||
          (unfinished && [...state.tables.values()].some(({ object }) => sql?.includes(object.name.toLowerCase())))
        return view && sql && !isOurs ? keyOf(view) : []
      }),
    ),
  )
  const namesOf = (list: typeof all) => list.map(({ object }) => shownName(object, settings.defaultCatalog))
  const drops = all.filter(({ object }) => !replaced.has(keyOf(object)))
  const destruction: Destruction = {
    environments: [...state.environments.keys()],
    objects: namesOf(drops),
    replaced: namesOf(all.filter(({ object }) => replaced.has(keyOf(object)))),
    stateSchema: warehouse.store.format ? warehouse.store.place.schema : undefined,
  }
  return { destruction, drops }
}

/** The schemas whose names are Weft's own. Any other may have been there before, with grants of its own. */
async function ownSchemas({ state, warehouse }: Snapshot): Promise<SchemaName[]> {
  const ofTables = [...state.tables.values()]
    .map(({ object }) => object)
    .filter(({ schema }) => /^weft__/i.test(schema))
  const ofViews = (await warehouse.store.revisions()).flatMap(({ name, members }) =>
    Object.values(members).flatMap(({ view }) => (view && isSchemaOf(name, view) ? view : [])),
  )
  return [...ofTables, ...ofViews]
}

/** What `destroy` would drop. It changes nothing. */
export async function planDestroy(workspace: Workspace): Promise<Destruction> {
  return (await survey(workspace, await workspace.snapshot('read'))).destruction
}

/** Drops all that `planDestroy` listed, then state and the cache. Nothing cascades. */
export async function destroy(workspace: Workspace, approved: Destruction): Promise<void> {
  const { settings } = workspace
  const { session, store } = await workspace.connect('write')
  await housekeep(workspace, async (snapshot) => {
    const { destruction, drops } = await survey(workspace, snapshot)
    if (JSON.stringify(destruction) !== JSON.stringify(approved)) {
      const message = 'The warehouse has changed since its objects were listed. Nothing has been dropped.'
      throw new WeftError({ code: 'stale-plan', message, hint: 'Run weft destroy again.' })
    }
    const { warehouse, state } = snapshot
    const catalogs = new Set([
      settings.defaultCatalog,
      ...Array.from(state.tables.values(), ({ object }) => object.catalog),
    ])
    const places = [...catalogs].map((catalog) => receiptsTable(warehouse, catalog))
    const { objects } = await warehouse.catalog(() => places)
    const receipts = places.flatMap((table) => objects.get(keyOf(table)) ?? [])
    const schemas = new Set(
      [...(await ownSchemas(snapshot)), ...receipts].flatMap((schema) => settings.idioms.dropSchema(schema) ?? []),
    )
    const work = async () => {
      await dropAll(
        session,
        [...drops, ...receipts.map((object) => ({ object, sql: dropStatement(object, settings) }))],
        settings,
      )
      await dropEmptySchemas(session, schemas)
      return {}
    }
    return { result: undefined, covers: [JANITOR], conflicts: () => true, work }
  })
  // State goes last, so that the same command can finish what an interrupted one began.
  await store.drop()
  await dropEmptySchemas(store.session, [store.idioms.dropSchema(store.place) ?? []].flat())
  clean(workspace)
}
