import { type LateHost, nameSafeDigest, strftime, type Template } from '@weft/core/toolkit'
import { hostFunction, hostObject } from '@weft/jinja'
import { DIALECTS } from '@weft/sql'
import { enforcesContract, strategyMacro, strategyOf } from '../declare/kinds.ts'
import { finished, inBatch } from '../declare/query.ts'
import { layoutSql, partitionOf } from '../declare/storage.ts'
import { withoutEnding } from '../declare/tests.ts'
import { type Hook, hooksOf } from '../project/configs.ts'
import { instantValue } from '../python/datetime.ts'
import { type Macro, Macros, macroValue } from '../template/macros.ts'
import { Refs, type Request, requestText } from '../template/refs.ts'
import { nameOf, quotedIn } from '../template/relation.ts'
import { type NodeView, type Pass, Rendering } from '../template/rendering.ts'
import { listOf, mapOf, mapValues, refuse, templateValue, textOf, textsOf } from '../values.ts'
import type { Bundle, Part } from './bundle.ts'
import { CONTRACT, contractBreaches } from './contract.ts'

const tables = new WeakMap<Bundle, Macros>()

function renderingOf(bundle: Bundle, { node, vars }: Part, host: LateHost, more?: Partial<Pass>): Rendering {
  const { project, relations, overrides = {} } = bundle
  const macros = tables.get(bundle) ?? new Macros(bundle.macros, project)
  tables.set(bundle, macros)
  const refs = new Refs(relations, project.root)
  const resolve = (request: Request) =>
    refs.find(request, node.package_name) ??
    refuse(
      `${requestText(request)} is reached only when the template runs, so nothing has built it first.`,
      `Add this line: -- depends_on: {{ ${requestText(request)} }}`,
    )
  const replaced = mapValues(mapOf(overrides.macros), (value) => hostFunction(() => templateValue(value)))
  return new Rendering(project, macros, node, {
    host,
    incremental: host.late.when.incremental,
    vars: { ...vars, ...mapOf(overrides.vars) },
    env: { ...host.context.host.env, ...mapValues(mapOf(overrides.env_vars), textOf) },
    resolve,
    graph: () => templateValue(bundle.graph ?? {}),
    ...more,
    given: { ...replaced, ...more?.given },
  })
}

const ownText = (rendering: Rendering, { node, isMade }: Part): Promise<string> =>
  rendering.renderAsync(node.raw_code, undefined, isMade ? undefined : node.original_file_path)

/** The model's query as its template gives it. */
function queryOf(bundle: Bundle, host: LateHost): Promise<string> {
  const { node, project } = bundle
  const { start, end } = host.late.when.times
  if (strategyOf(node.config) !== 'microbatch' || host.late.when.stage === 'testing')
    return ownText(renderingOf(bundle, bundle, host), bundle)
  const batch = {
    id: strftime(node.config.batch_size === 'hour' ? '%Y%m%d%H' : '%Y%m%d', start),
    event_time_start: instantValue(start),
    event_time_end: instantValue(end),
  }
  const [from, to] = [strftime('%F %T', start), strftime('%F %T.%f', end, 'end')].map((time) => `'${time}'`)
  const pass = {
    inBatch: (column: string) => inBatch(column, DIALECTS[project.dialect], from, to),
    given: { model: { ...(templateValue(node) as object), batch } },
  }
  return ownText(renderingOf(bundle, bundle, host, pass), bundle)
}

async function wholeQuery(bundle: Bundle, host: LateHost): Promise<string> {
  return finished(await queryOf(bundle, host), bundle.node, DIALECTS[bundle.project.dialect])
}

/** Postgres names an index within its schema, so each table needs its own names. */
function indexStatements({ node, project }: Bundle, host: LateHost): string[] {
  const table = host.model && host.placeOf(host.model.object)
  if (!table || host.compiler.dialect.name !== 'postgres') return []
  const dialect = DIALECTS[project.dialect]
  return listOf(node.config.indexes)
    .map(mapOf)
    .map(({ columns, unique, type }) => {
      const name = quotedIn(dialect, `index_${nameSafeDigest(table, columns, unique, type)}`)
      const on = nameOf({ schema: table.schema, identifier: table.name }, dialect)
      return `create ${unique ? 'unique ' : ''}index if not exists ${name} on ${on} ${type ? `using ${textOf(type)} ` : ''}(${textsOf(columns).join(', ')})`
    })
}

async function runHooks(bundle: Bundle, host: LateHost, part: 'pre' | 'post'): Promise<void> {
  const rendering = renderingOf(bundle, bundle, host)
  const { dialect } = bundle.project
  if (part === 'post') for (const sql of indexStatements(bundle, host)) await host.run(sql, dialect)
  const hooks = bundle.waitingHooks?.includes(part) ? hooksOf(bundle.node.config[`${part}-hook`]) : []
  for (const { sql } of hooks) await host.run(await rendering.renderAsync(sql), dialect)
}

/** In a script, the model's own names are those of the table that holds it, so that it can make, swap and rename that. */
async function runScript(bundle: Bundle, host: LateHost): Promise<void> {
  const { node, project } = bundle
  const dialect = DIALECTS[project.dialect]
  const { catalog, schema, name } = host.placeOf(host.model?.object as never)
  const [statement] = host.statementsIn(await wholeQuery(bundle, host), dialect)
  const sql = statement ? host.relocated(statement, dialect) : ''
  const quoting = { database: true, schema: true, identifier: true }
  const own: NodeView = {
    ...node,
    database: catalog,
    schema,
    alias: name,
    compiled_code: sql,
    config: { ...node.config, quoting },
  }
  const hooks = (key: string): Hook[] => hooksOf(node.config[key])
  const given = {
    sql,
    compiled_code: sql,
    pre_hooks: hooks('pre-hook'),
    post_hooks: hooks('post-hook'),
    weft_is_afresh: !host.late.when.incremental && node.resource_type !== 'snapshot',
    weft_layout: host.compiler.dialect.name === 'bigquery' ? layoutSql(node.config) : '',
    weft_strategy: strategyMacro(node.config),
    weft_partition: partitionOf(node.config)?.sql,
  }
  const rendering = renderingOf(bundle, { ...bundle, node: own }, host, { given })
  const { macros } = rendering
  await rendering.renderAsync('{% do weft_script() %}', {
    weft_script: macroValue(macros.materialization(textOf(node.config.materialized)) as Macro),
  })
  for (const index of indexStatements(bundle, host)) await host.run(index, project.dialect)
}

/** `on-run-start` and `on-run-end`. */
async function runOperations(bundle: Bundle, host: LateHost, part: 'pre' | 'post'): Promise<void> {
  const {
    outcomes = [],
    host: { models },
  } = host.context
  const results = [...outcomes].flatMap(([key, status]) => {
    const { origin, object } = models.get(key) ?? {}
    const { id, name, type, package: owner, config } = mapOf(origin?.facts)
    const node = {
      unique_id: id,
      name,
      resource_type: type,
      package_name: owner,
      config,
      database: object?.catalog,
      schema: object?.schema,
      alias: object?.name,
    }
    const attributes = {
      node,
      status,
      message: status,
      execution_time: 0,
      failures: null,
      adapter_response: {},
      timing: [],
      thread_id: 'MainThread',
    }
    return id && type !== 'source'
      ? hostObject({ type: 'RunResult', attributes: { ...attributes, to_dict: hostFunction(() => attributes) } })
      : []
  })
  const places = [
    ...new Map(
      Object.values(host.late.tables).map(({ object }) => [
        `${object.catalog}.${object.schema}`,
        [object.catalog, object.schema],
      ]),
    ).values(),
  ]
  const given =
    part === 'post'
      ? { results, database_schemas: places, schemas: [...new Set(places.map(([, schema]) => schema))] }
      : {}
  for (const operation of bundle.operations?.[part] ?? [])
    await host.run(await ownText(renderingOf(bundle, operation, host, { given }), operation), bundle.project.dialect)
}

async function testOf(bundle: Bundle, host: LateHost, name: string): Promise<string> {
  if (name === CONTRACT && enforcesContract(bundle.node.config))
    return contractBreaches(withoutEnding(await queryOf(bundle, host)), bundle, host)
  const test = bundle.tests?.[name] as NonNullable<Bundle['tests']>[string]
  return test.before + withoutEnding(await ownText(renderingOf(bundle, test, host), test)) + test.after
}

export async function render({ data }: Template, host: LateHost): Promise<string> {
  const bundle = data as Bundle
  const { part, audit = '' } = host.late
  if (part === 'query') return wholeQuery(bundle, host)
  if (part === 'audit') return testOf(bundle, host, audit)
  await (part === 'script'
    ? runScript(bundle, host)
    : bundle.operations
      ? runOperations(bundle, host, part)
      : runHooks(bundle, host, part))
  return ''
}
