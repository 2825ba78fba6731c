import { DIALECTS } from '@weft/sql'
import type { ListedObject, ObjectName } from '../adapter.ts'
import { keyOf, objectSql, schemaKey, shownName } from '../names.ts'
import { Ledger, type LedgerChange } from '../state/ledger.ts'
import { type State, tablesOf, viewsOf } from '../state/state.ts'
import { expiryOf } from '../time/parse-time.ts'
import { listed } from './changes.ts'
import { isSchemaOf } from './object-names.ts'
import { ownObjects } from './obstacles.ts'
import type { PlanSettings } from './plan.ts'

export interface CleanUp {
  readonly environments: readonly string[]
  /** Each drops one table or view that Weft made. None cascades. */
  readonly drops: readonly { readonly object: ObjectName; readonly sql: string }[]
  /** For the schemas of expired environments that nothing is left in. */
  readonly schemas: readonly string[]
  readonly changes: readonly LedgerChange[]
  /** Why something that has expired stays. */
  readonly notices: readonly string[]
}

export interface JanitorInput {
  readonly state: State
  readonly objects: ReadonlyMap<string, ListedObject>
  readonly settings: PlanSettings
  readonly now: number
  /** How long a table is kept after the last environment has let it go. Without it, none is. */
  readonly tableTtl?: string
  /** Cleans up this environment alone, and no tables. */
  readonly only?: string
}

/** The views that keep an object from being dropped: those that read it, or read those, and so on. */
function readersOf(object: ObjectName, objects: JanitorInput['objects']): ObjectName[] {
  const all = new Map([[keyOf(object), object]])
  for (const key of all.keys()) for (const reader of objects.get(key)?.readers ?? []) all.set(keyOf(reader), reader)
  return [...all.values()].slice(1)
}

/** Each object comes after the views that read it. */
export function readersFirst(doomed: readonly ListedObject[], objects: JanitorInput['objects']): ListedObject[] {
  const counts = new Map(doomed.map((object) => [object, readersOf(object, objects).length]))
  return doomed.toSorted((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || b.type.localeCompare(a.type))
}

/** What has expired: environments, and tables that no environment uses. */
export function planCleanUp({ state, objects, settings, now, tableTtl, only }: JanitorInput): CleanUp {
  const notices: string[] = []
  const own = ownObjects(state)
  const isFree = (object: ObjectName, what: string) => {
    const others = readersOf(object, objects).filter((reader) => !own.has(keyOf(reader)))
    const names = listed(others.map((reader) => shownName(reader, settings.defaultCatalog)))
    if (others.length > 0) notices.push(`${what} stays, since it is read by ${names}, which Weft did not make.`)
    return others.length === 0
  }
  const all = [...state.environments.values()]
  const expired = all
    .filter(({ name, expiresAt }) => expiresAt !== undefined && expiresAt <= now && (only ?? name) === name)
    .filter((one) => viewsOf([one]).every((view) => isFree(view, `The environment ${one.name}`)))
  const kept = all.filter((environment) => !expired.includes(environment))
  const used = new Set(kept.flatMap((environment) => [...tablesOf(environment)]))
  const released = new Set(expired.flatMap((environment) => [...tablesOf(environment)]).filter((id) => !used.has(id)))
  const changes: LedgerChange[] = [...released].map((id) => ({ update: id, with: { usedAt: now } }))
  const ledger = new Ledger(state.tables)
  for (const change of changes) ledger.apply(change)
  const old = [...ledger.records.values()].filter(
    ({ id, usedAt }) => !only && !used.has(id) && (!tableTtl || expiryOf(tableTtl, usedAt) <= now),
  )
  const views = viewsOf(expired)
  const going = new Set([...old.map(({ id }) => id), ...views.map(keyOf)])
  const unused = old.filter(
    ({ object }) =>
      isFree(object, shownName(object, settings.defaultCatalog)) &&
      readersOf(object, objects).every((reader) => going.has(keyOf(reader))),
  )
  changes.push(...unused.map(({ id }) => ({ forget: id })))
  const doomed = [...views.map((object) => ({ object, type: 'view' })), ...unused].flatMap((own) => {
    const found = objects.get(keyOf(own.object))
    return found && (found.type === own.type || ('scripted' in own && own.scripted)) ? found : []
  })
  const dropped = new Set(doomed.map(keyOf))
  const inUse = new Set([...objects].flatMap(([key, object]) => (dropped.has(key) ? [] : schemaKey(object))))
  const emptied = expired.flatMap((one) =>
    viewsOf([one]).filter((view) => isSchemaOf(one.name, view) && !inUse.has(schemaKey(view))),
  )
  return {
    environments: expired.map(({ name }) => name),
    drops: readersFirst(doomed, objects).map((object) => ({ object, sql: dropStatement(object, settings) })),
    schemas: [...new Set(emptied.flatMap((view) => settings.idioms.dropSchema(view) ?? []))],
    changes,
    notices,
  }
}

export const dropStatement = (object: ListedObject, { target }: Pick<PlanSettings, 'target'>): string =>
  `DROP ${object.keyword ?? object.type.toUpperCase()} IF EXISTS ${objectSql(object, DIALECTS[target])}`
