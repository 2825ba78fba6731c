import { canonicalType, DIALECTS, type Diagnostic, isKnown } from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import type { Model } from '../model/model.ts'
import { keyOf, shownName } from '../names.ts'
import { type Member, modelsOf, type State, viewsOf } from '../state/state.ts'
import { listed } from './changes.ts'
import { isTooLong } from './object-names.ts'
import type { PlanInput, Promotion } from './plan.ts'

/** The keys of all tables and views that Weft made. */
export const ownObjects = ({ environments, tables }: State): Set<string> =>
  new Set([...viewsOf(environments.values()).map(keyOf), ...tables.keys()])

/** Weft replaces only views that it made. Anything else under a model's name is someone's own. */
export function nameClashes(
  { state, objects, models, settings }: PlanInput,
  members: Record<string, Member>,
): Diagnostic[] {
  const made = new Set(viewsOf(state.environments.values()).map(keyOf))
  const dialect = DIALECTS[settings.target]
  return Object.entries(members).flatMap(([key, { view }]) => {
    if (!view) return []
    const { file } = models.get(key) as Model
    const long = [view.schema, view.name].find((name) => isTooLong(name, dialect))
    if (long) {
      const message = `The name ${long} is longer than the ${dialect.spelling.longestName} bytes that ${dialect.title} keeps.`
      return { code: 'name-too-long', message, file, hint: 'Give the model, or the environment, a shorter name.' }
    }
    const type = objects.get(keyOf(view))?.type
    if (!type || (type === 'view' && made.has(keyOf(view)))) return []
    const message = `The warehouse has a ${type} ${shownName(view, settings.defaultCatalog)} that Weft did not make, where this model's view would go.`
    return {
      code: 'name-taken',
      message,
      file,
      hint: 'If dbt or SQLMesh built it, run weft adopt. Otherwise rename or drop it, or give the model another name.',
    }
  })
}

/** The first column that a view would not keep in its place and with its type, as far as that is known without the warehouse. */
function firstMoved(before: Model, after: Model): string | undefined {
  if (before.restHash || after.restHash) return undefined
  return before.columns.find(({ name, type }, i) => {
    const now = after.columns[i]
    if (now?.name !== name) return true
    return isKnown(type) && isKnown(now.type) && canonicalType(type) !== canonicalType(now.type)
  })?.name
}

/** Where views hold on to what they read, a view of someone's own keeps a model's from being dropped or made anew. */
export function othersViewsInTheWay(input: PlanInput, promotion: Promotion | undefined): Diagnostic[] {
  const { state, objects, models, options, settings } = input
  const read = (promotion?.views ?? []).filter(({ view }) => objects.get(keyOf(view))?.readers?.length)
  if (read.length === 0) return []
  const own = ownObjects(state)
  const environment = state.environments.get(options.environment)
  const deployed = modelsOf(environment, state)
  const keys = new Map(Object.entries(environment?.members ?? {}).map(([key, { view }]) => [view && keyOf(view), key]))
  const leaving = new Set(promotion?.leaving.map(keyOf))
  const shown = (object: ObjectName) => shownName(object, settings.defaultCatalog)
  return read.flatMap(({ view }) => {
    const others = objects.get(keyOf(view))?.readers?.filter((reader) => !own.has(keyOf(reader))) ?? []
    const key = keys.get(keyOf(view)) ?? ''
    const [before, after] = [deployed.get(key), models.get(key)]
    const moved = before && after && firstMoved(before, after)
    if (others.length === 0 || !(moved || leaving.has(keyOf(view)))) return []
    const what = moved ? `drop, move or retype its column ${moved}` : 'drop it'
    const keep = moved ? 'keep the columns as they are, with new ones at the end' : 'keep the model'
    return {
      code: 'view-in-the-way',
      message: `${shown(view)} is read by ${listed(others.map(shown))}, which Weft did not make, and this plan would ${what}. Nothing was changed.`,
      file: after?.file,
      hint: `Drop that first and make it again afterwards, or make it a model, or ${keep}.`,
    }
  })
}
