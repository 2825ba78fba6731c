import { isMap, type Json, type JsonMap, listOf, mapOf } from '../values.ts'

const APPENDED = new Set(['tags', 'pre-hook', 'post-hook', 'packages'])
const MERGED = new Set(['meta', 'quoting', 'column_types', 'docs', 'contract', 'snapshot_meta_column_names'])
const ALIASES: Readonly<Record<string, string>> = {
  pre_hook: 'pre-hook',
  post_hook: 'post-hook',
  project: 'database',
  dataset: 'schema',
}
/** In a tree these are settings though they are maps without a plus, since no folder is named so. */
const MAPS = new Set([
  ...MERGED,
  'pre-hook',
  'post-hook',
  'pre_hook',
  'post_hook',
  'grants',
  'persist_docs',
  'partition_by',
])

function mergedGrants(lower: JsonMap, upper: JsonMap): JsonMap {
  const merged: Record<string, Json | undefined> = { ...lower }
  for (const [key, grantees] of Object.entries(upper)) {
    const privilege = key.replace(/^\+/, '')
    merged[privilege] = [...(key === privilege ? [] : listOf(merged[privilege])), ...listOf(grantees)]
  }
  return merged
}

/** Later layers win. */
export function mergedConfig(layers: readonly JsonMap[]): JsonMap {
  const merged: Record<string, Json | undefined> = {}
  for (const layer of layers) {
    for (const [written, value] of Object.entries(layer)) {
      const key = Object.hasOwn(ALIASES, written) ? (ALIASES[written] as string) : written
      if (value === undefined) continue
      if (APPENDED.has(key)) merged[key] = [...listOf(merged[key]), ...listOf(value)]
      else if (MERGED.has(key)) merged[key] = { ...mapOf(merged[key]), ...mapOf(value) }
      else merged[key] = key === 'grants' ? mergedGrants(mapOf(merged[key]), mapOf(value)) : value
    }
  }
  return merged
}

/** The settings of a tree in dbt_project.yml along a node's path, from the top down. */
export function layersAlong(tree: Json | undefined, fqn: readonly string[]): JsonMap[] {
  const layers: JsonMap[] = []
  for (let [level, depth] = [tree, 0]; isMap(level); level = level[fqn[depth++] ?? '']) {
    const own = Object.entries(level).filter(
      ([key, value]) => key.startsWith('+') || !isMap(value) || (MAPS.has(key) && key !== fqn[depth]),
    )
    layers.push(Object.fromEntries(own.map(([key, value]) => [key.replace(/^\+\s*/, ''), value])))
  }
  return layers
}

export interface Hook extends JsonMap {
  readonly sql: string
  readonly transaction: boolean
}

export const hooksOf = (value: Json | undefined): Hook[] =>
  listOf(value).map((hook) => ({
    sql: String(isMap(hook) ? hook.sql : hook),
    transaction: mapOf(hook).transaction !== false,
  }))
