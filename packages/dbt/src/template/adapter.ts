import type { ObjectName } from '@weft/core'
import type { LateHost } from '@weft/core/toolkit'
import { hostFunction, hostObject, hostTuple, type Instance, LIMITS } from '@weft/jinja'
import { mapValues, refuse, taking } from '../values.ts'
import { columnValue, translatedType } from './column.ts'
import { macroValue } from './macros.ts'
import { nameOf, objectOf, quotedIn, type Relation, relationOf, relationValue } from './relation.ts'
import type { Rendering } from './rendering.ts'
import { tableValue } from './table.ts'

const RESPONSE = hostObject({
  type: 'AdapterResponse',
  attributes: { code: 'OK', rows_affected: -1 },
  text: () => 'OK',
})

/** What an adapter does on the warehouse. Each has the names of its arguments. */
function operations(rendering: Rendering, host: LateHost) {
  const { dialect, project } = rendering
  const { defaultCatalog, models } = host.context.host
  const objectIn = (relation: unknown): ObjectName => objectOf(relationOf(relation), dialect, defaultCatalog)
  const sql = (relation: unknown) => nameOf(relationOf(relation), dialect)
  const run = (text: string, limit?: number) => host.run(text, dialect.name, limit)
  const columnsOf = async (relation: unknown) =>
    (await host.columnsOf(objectIn(relation))).map(({ name, type }) => ({
      name,
      value: columnValue(name, type, host.compiler.dialect),
    }))
  const found = async (relation: Relation) => {
    const type = await host.sortOf(objectOf(relation, dialect, defaultCatalog))
    return type ? relationValue({ ...relation, type }, dialect) : null
  }
  const catalogOf = (view: string, database: string, schema?: string) => {
    const within = dialect.grammar.tablePaths ? { database, schema } : dialect.name === 'snowflake' ? { database } : {}
    return [nameOf({ ...within, quoting: project.quoting }, dialect), 'INFORMATION_SCHEMA', view]
      .filter(Boolean)
      .join('.')
  }
  const schemasOf = async (database: string) =>
    (await run(`SELECT DISTINCT schema_name FROM ${catalogOf('SCHEMATA', database)}`, LIMITS.listLength)).rows.map(
      ([name]) => String(name),
    )
  const execute = async (text: string, fetch: boolean) => {
    const rows = await run(text, fetch ? LIMITS.listLength + 1 : undefined)
    if (rows.rows.length > LIMITS.listLength)
      refuse(`A template can fetch at most ${LIMITS.listLength} rows.`, 'Do that work in SQL.')
    return hostTuple([RESPONSE, rendering.kept(tableValue(rows, host.compiler.dialect, rendering.log))])
  }
  /** Only a model's own materialization may take its table away. */
  const unlessModel = async (relation: unknown, statement: string) => {
    const { catalog, schema, name } = objectIn(relation)
    if (models.get(`${catalog}.${schema}.${name}`.toLowerCase())?.kind.name.match(/^(?!EXTERNAL)/))
      rendering.log(
        `${sql(relation)} is a model, so it is left as it is. Weft drops its tables once no environment uses them.`,
      )
    else await run(statement)
    return null
  }
  const sortIn = (relation: unknown) => (relationOf(relation).type ?? 'table').replace('_', ' ')
  const nothing = async () => null
  return {
    execute: ['sql auto_begin fetch', (text: string, _: boolean, fetch: boolean) => execute(text, fetch)],
    add_query: ['sql', (text: string) => execute(text, false)],
    get_relation: [
      'database schema identifier',
      (database: string, schema: string, identifier: string) =>
        found({ database, schema, identifier, quoting: project.quoting }),
    ],
    get_columns_in_relation: [
      'relation',
      async (relation: unknown) => (await columnsOf(relation)).map(({ value }) => value),
    ],
    get_missing_columns: [
      'from_relation to_relation',
      async (from: unknown, to: unknown) => {
        const present = new Set((await columnsOf(to)).map(({ name }) => name.toLowerCase()))
        return (await columnsOf(from)).flatMap(({ name, value }) => (present.has(name.toLowerCase()) ? [] : value))
      },
    ],
    get_column_schema_from_query: [
      'sql',
      async (query: string) =>
        (await run(`SELECT * FROM (\n${query}\n) AS weft_rows LIMIT 0`, 0)).columns.map(({ name, type }) =>
          columnValue(name, type, host.compiler.dialect),
        ),
    ],
    list_schemas: ['database', schemasOf],
    check_schema_exists: [
      'database schema',
      async (database: string, schema: string) =>
        (await schemasOf(database)).some((name) => name.toLowerCase() === schema.toLowerCase()),
    ],
    list_relations_without_caching: [
      'schema_relation',
      async (given: unknown) => {
        const { database, schema, quoting } = relationOf(given)
        const wanted = dialect.spelling.string(String(schema).toLowerCase())
        const query = `SELECT table_name, table_type FROM ${catalogOf('TABLES', String(database), String(schema))} WHERE LOWER(table_schema) = ${wanted}`
        return (await run(query, LIMITS.listLength)).rows.map(([name, type]) =>
          relationValue(
            {
              database,
              schema,
              quoting,
              identifier: String(name),
              type: /view/i.test(String(type)) ? 'view' : 'table',
            },
            dialect,
          ),
        )
      },
    ],
    create_schema: [
      'relation',
      (relation: unknown) => run(`CREATE SCHEMA IF NOT EXISTS ${schemaIn(relation)}`).then(nothing),
    ],
    drop_schema: [
      'relation',
      (relation: unknown) => run(`DROP SCHEMA IF EXISTS ${schemaIn(relation)} CASCADE`).then(nothing),
    ],
    drop_relation: [
      'relation',
      (relation: unknown) => unlessModel(relation, `DROP ${sortIn(relation)} IF EXISTS ${sql(relation)}`),
    ],
    truncate_relation: [
      'relation',
      (relation: unknown) => unlessModel(relation, host.context.idioms.clear(sql(relation))),
    ],
    rename_relation: [
      'from_relation to_relation',
      (from: unknown, to: unknown) =>
        unlessModel(from, host.context.idioms.renameTable(objectIn(from), objectIn(to), sortIn(from)).join(';')),
    ],
    expand_target_column_types: ['from_relation to_relation', nothing],
  } satisfies Record<string, readonly [string, (...args: never[]) => Promise<unknown>]>

  function schemaIn(relation: unknown): string {
    const own = relationOf(relation)
    return nameOf({ ...own, identifier: null, database: dialect.name === 'postgres' ? null : own.database }, dialect)
  }
}

/** What each gives while a project is first read, when no query runs. */
const WHEN_PARSING: Readonly<Record<keyof ReturnType<typeof operations>, unknown>> = {
  execute: hostTuple([RESPONSE, null]),
  add_query: null,
  get_relation: null,
  get_columns_in_relation: [],
  get_missing_columns: [],
  get_column_schema_from_query: [],
  list_schemas: [],
  check_schema_exists: false,
  list_relations_without_caching: [],
  create_schema: null,
  drop_schema: null,
  drop_relation: null,
  truncate_relation: null,
  rename_relation: null,
  expand_target_column_types: null,
}

/** dbt's `adapter`. */
export function adapterValue(rendering: Rendering): Instance {
  const { dialect, macros, node, pass, project } = rendering
  const working = pass.host
    ? mapValues(operations(rendering, pass.host), ([names, body]) => taking(names, body))
    : undefined
  const own: Record<string, unknown> = {
    type: hostFunction(() => project.target.type),
    quote: taking('identifier', (name: string) => quotedIn(dialect, String(name))),
    quote_as_configured: taking('identifier quote_key', (name: string, part: 'schema') =>
      nameOf({ [part]: name, quoting: project.quoting }, dialect),
    ),
    convert_type: taking('dtype', (label: string) => translatedType(label, dialect)),
    dispatch: taking('macro_name macro_namespace', (name: string, namespace?: string) =>
      macroValue(macros.dispatched(name, namespace ?? undefined, node.package_name)),
    ),
    commit: hostFunction(() => ''),
    cache_added: hostFunction(() => ''),
    cache_dropped: hostFunction(() => ''),
    cache_renamed: hostFunction(() => ''),
  }
  const attributes = (name: string) => {
    if (Object.hasOwn(own, name)) return own[name]
    if (name === 'Relation' || name === 'Column') return (rendering.lookUp('api') as Record<string, unknown>)[name]
    if (!Object.hasOwn(WHEN_PARSING, name))
      return hostFunction(() =>
        pass.parsing ? null : refuse(`Weft does not support adapter.${name}.`, 'Write it as SQL, with run_query.'),
      )
    return working?.[name] ?? hostFunction(() => (pass.parsing ? WHEN_PARSING[name as 'execute'] : rendering.wait()))
  }
  return hostObject({ type: 'adapter', attributes })
}
