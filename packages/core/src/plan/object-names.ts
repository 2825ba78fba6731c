import { DIALECTS, type Dialect } from '@weft/sql'
import type { ObjectName, SchemaName } from '../adapter.ts'
import { mappedName } from '../config/schema.ts'
import { nameSafeDigest } from '../hash.ts'
import { hasObject, type Model } from '../model/model.ts'
import { plainOn, schemaKey } from '../names.ts'
import { PROD, type State, viewsOf } from '../state/state.ts'
import type { PlanSettings } from './plan.ts'

/** Leaves room for the hash within the 63 bytes that the strictest warehouse allows. */
const LONGEST_STEM = 49

/** Environments' names go into the names of schemas. */
export const environmentName = (written: string): string => written.trim().toLowerCase().replace(/\W/g, '_')

/** The table for a model. `identity` is what tells it from the model's other tables. */
export function physicalName(
  { object, key, physicalSchema }: Model,
  identity: unknown,
  settings: PlanSettings,
): ObjectName {
  const stems = { schema_and_table: `${object.schema}__${object.name}`, table_only: object.name, hash_md5: 'weft' }
  const full = stems[settings.tableNames].replace(/\W/g, '_')
  const target = DIALECTS[settings.target]
  const own = `weft__${object.schema}`
  const fitting = isTooLong(own, target)
    ? `${own.replace(/\W/g, '_').slice(0, LONGEST_STEM)}__${nameSafeDigest(own)}`
    : own
  return {
    catalog: object.catalog,
    schema: plainOn(physicalSchema ?? mappedName(settings.physicalSchemas, object.schema) ?? fitting, target),
    name: plainOn(`${full.slice(-LONGEST_STEM)}__${nameSafeDigest(key, identity)}`, target),
  }
}

/** Postgres cuts a longer name without a word, and two may then be one. */
export const isTooLong = (name: string, { spelling }: Dialect): boolean =>
  Buffer.byteLength(name) > (spelling.longestName ?? Number.POSITIVE_INFINITY)

/** The view by which an environment shows a model. */
export function viewName({ object }: Model, environment: string, settings: PlanSettings): ObjectName {
  const target = DIALECTS[settings.target]
  const catalog = mappedName(settings.environmentCatalogs, environment)
  const view = { ...object, catalog: catalog ? plainOn(catalog, target) : object.catalog }
  if (environment === PROD) return view
  const part = settings.suffixTarget === 'table' ? 'name' : settings.suffixTarget
  return { ...view, [part]: view[part] + plainOn(`__${environment}`, target) }
}

/** Whether a schema is one that Weft named after an environment. */
export const isSchemaOf = (environment: string, { schema }: ObjectName): boolean =>
  environment !== PROD && schema.toLowerCase().endsWith(`__${environment}`)

/** Every schema in which state has an object, or its models would have one in these environments. */
export function schemasFor(state: State, environments: readonly string[], settings: PlanSettings): SchemaName[] {
  const samples = new Map<string, Model>()
  for (const model of state.definitions.values())
    if (hasObject(model)) samples.set(`${schemaKey(model.object)}${model.physicalSchema}`, model)
  return [
    ...Array.from(state.tables.values(), ({ object }) => object),
    ...viewsOf(state.environments.values()),
    ...[...samples.values()].flatMap((model) => [
      model.object,
      physicalName(model, '', settings),
      ...environments.map((name) => viewName(model, name, settings)),
    ]),
  ]
}
