import { Alerts, formatTimestamp, WeftError, type Workspace } from '@weft/core'
import { type LateHost, reported, selectModels } from '@weft/core/toolkit'
import type { Node } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import { parseIso } from '../python/parse-time.ts'
import { nameOf, objectOf } from '../template/relation.ts'
import { type Json, type JsonMap, mapOf, optionalText, textOf } from '../values.ts'
import { hostOn, loadDbt } from './operation.ts'

export interface Freshness {
  /** As `source.table`. */
  readonly source: string
  readonly status: 'pass' | 'warn' | 'error'
  /** In epoch milliseconds. Both are absent for a source that has no rows. */
  readonly loadedAt?: number
  readonly age?: number
}

const PERIODS: Readonly<Record<string, number>> = { minute: 60_000, hour: 3_600_000, day: 86_400_000 }

/** A table's settings go over its source's, key by key, and a null takes them all away. */
function criteriaOf({ layers, config }: Node): JsonMap {
  const written = [config.freshness, ...layers.map((layer) => layer.freshness)].filter((one) => one !== undefined)
  return config.freshness === null ? {} : Object.assign({}, ...written.map(mapOf))
}

function limitOf(node: Node, written: Json | undefined): number {
  const { count, period } = mapOf(written)
  if (count === undefined || count === null) return Number.POSITIVE_INFINITY
  if (Object.hasOwn(PERIODS, textOf(period))) return Number(count) * (PERIODS[textOf(period)] as number)
  throw new WeftError({
    code: 'bad-config',
    message: `The freshness of ${node.name} has no period.`,
    file: node.file,
    hint: 'Use minute, hour or day.',
  })
}

async function queryFor(node: Node, dbt: DbtProject, host: LateHost): Promise<string> {
  const { config, relation, file, name } = node
  const { dialect } = dbt
  const [field, query, filter] = [config.loaded_at_field, config.loaded_at_query, criteriaOf(node).filter].map(
    optionalText,
  )
  if (query) return dbt.rendering(node, { host }).renderAsync(query)
  if (field)
    return `select max(${field}) from ${relation.text ?? nameOf(relation, dialect)}${filter ? ` where ${filter}` : ''}`
  const object = objectOf(relation, dialect, dbt.folder.settings.defaultCatalog)
  const { string } = dialect.spelling
  if (dialect.name === 'snowflake')
    return `select last_altered from ${nameOf({ database: relation.database }, dialect)}.information_schema.tables where table_schema = ${string(object.schema)} and table_name = ${string(object.name)}`
  if (dialect.name === 'bigquery')
    return `select timestamp_millis(last_modified_time) from ${nameOf({ ...relation, identifier: '__TABLES__' }, dialect)} where table_id = ${string(object.name)}`
  throw new WeftError({
    code: 'bad-config',
    message: `${dialect.title} does not say when ${name} was loaded.`,
    file,
    hint: 'Give it a loaded_at_field or a loaded_at_query.',
  })
}

function instantOf(text: string, { file, name }: Node): number {
  if (!/^\d{4}-/.test(text))
    throw new WeftError({
      code: 'bad-config',
      message: `The time at which ${name} was loaded is not a timestamp.`,
      file,
      hint: 'Cast its loaded_at_field.',
    })
  const {
    fields: [year = 0, month = 1, ...rest],
    minutes = 0,
  } = parseIso(text)
  return Date.UTC(year, month - 1, ...rest.slice(0, -1)) - minutes * 60_000
}

export async function sourceFreshness(
  workspace: Workspace,
  options: { select?: readonly string[]; executionTime?: string } = {},
): Promise<Freshness[]> {
  const { project, dbt } = await loadDbt(workspace)
  const chosen = options.select && new Set(selectModels(options.select, project.models, project))
  const host = await hostOn(workspace, 'read', workspace.environmentName(undefined), options.executionTime)
  const results: Freshness[] = []
  const owners = new Map<string, string | undefined>()
  for (const node of dbt.nodes.filter(({ type, key }) => type === 'source' && (chosen?.has(key) ?? true))) {
    const { warn_after, error_after } = criteriaOf(node)
    const [warnAfter, errorAfter] = [limitOf(node, warn_after), limitOf(node, error_after)]
    if (!Number.isFinite(Math.min(warnAfter, errorAfter))) continue
    const { rows } = await reported({ path: node.file, text: '' }, async () =>
      host.run(await queryFor(node, dbt, host), dbt.dialect.name, 1),
    )
    const loadedAt = typeof rows[0]?.[0] === 'string' ? instantOf(rows[0][0], node) : undefined
    const age = loadedAt === undefined ? undefined : host.late.when.times.execution - loadedAt
    const exceeds = (limit: number) => (age ?? Number.MAX_VALUE) > limit
    owners.set(`${node.source}.${node.name}`, project.models.get(node.key)?.owner)
    results.push({
      source: `${node.source}.${node.name}`,
      status: exceeds(errorAfter) ? 'error' : exceeds(warnAfter) ? 'warn' : 'pass',
      loadedAt,
      age,
    })
  }
  const late = results
    .filter(({ status }) => status !== 'pass')
    .map(({ source, status, loadedAt }) => ({
      model: source,
      owner: owners.get(source),
      message: `It is past its ${status}_after: ${loadedAt === undefined ? 'it has no rows' : `its newest row is from ${formatTimestamp(loadedAt)} UTC`}.`,
    }))
  await new Alerts(workspace).late(late).sent()
  return results
}
