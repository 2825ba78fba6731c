import { contains, type Node, parseQuery, parseWhole, type Query, rewrite, type Table } from '@weft/sql'
import { columnsOf } from '../execute/align.ts'
import { quoted } from '../names.ts'
import type { LateHost } from './late-host.ts'

const LISTS = ['TABLES', 'COLUMNS']

/** BigQuery has a catalog for each dataset, which cannot show a table that is in another. */
const isCatalog = (node: Node, { compiler }: LateHost): node is Table =>
  node.kind === 'table' &&
  !compiler.dialect.grammar.tablePaths &&
  node.name.at(-2)?.name.toUpperCase() === 'INFORMATION_SCHEMA' &&
  LISTS.includes(node.name.at(-1)?.name.toUpperCase() ?? '')

async function planned(list: string, host: LateHost): Promise<Query> {
  const { dialect } = host.compiler
  const { string } = dialect.spelling
  const { models } = host.context.host
  const moved = Object.entries(host.late.tables).flatMap(([key, { object }]) => {
    const shown = models.get(key)?.object
    return shown ? { shown, object } : []
  })
  const is = ({ schema, name }: { schema: string; name: string }) =>
    `(table_schema = ${string(schema)} AND table_name = ${string(name)})`
  const renamed = (column: string, part: 'schema' | 'name') =>
    `CASE ${moved.map(({ shown, object }) => `WHEN ${is(object)} THEN ${string(shown[part])}`).join(' ')} ELSE ${column} END AS ${column}`
  const source = `information_schema.${list}`
  const items = (await columnsOf(host.context.session, source)).map(({ name }) => {
    const part = /^table_(schema|name)$/.exec(name.toLowerCase())?.[1]
    return part && moved.length > 0 ? renamed(name, part as 'schema' | 'name') : quoted(name, dialect)
  })
  const any = (conditions: readonly string[]) => ['FALSE', ...conditions].join(' OR ')
  const others = `LEFT(LOWER(table_schema), 6) <> 'weft__' AND NOT (${any(moved.map(({ shown }) => is(shown)))})`
  const rows = `SELECT * FROM ${source} WHERE ${any(moved.map(({ object }) => is(object)))} OR (${others})`
  return parseWhole(`SELECT ${items.join(', ')} FROM (${rows}) AS weft_rows`, dialect, parseQuery)
}

/**
 * Templates look models up in the catalog by name, and a plan makes the views of those names last. So the catalog lists
 * the tables that this model reads under their models' names, and none of Weft's other tables.
 */
export async function withPlannedCatalog(query: Query, host: LateHost): Promise<Query> {
  const isOwnCatalog = (node: Node): node is Table =>
    isCatalog(node, host) &&
    (node.name.length < 3 || node.name[0]?.name.toLowerCase() === host.context.host.defaultCatalog.toLowerCase())
  const listOf = ({ name }: Table) => name.at(-1)?.name.toUpperCase() ?? ''
  const queries = new Map<string, Query>()
  for (const list of LISTS)
    if (contains(query, (node) => isOwnCatalog(node) && listOf(node) === list))
      queries.set(list, await planned(list, host))
  if (queries.size === 0) return query
  return rewrite(query, (node) => {
    if (!isOwnCatalog(node)) return undefined
    return { kind: 'derivedTable', query: queries.get(listOf(node)) as Query, alias: node.alias ?? node.name.at(-1) }
  })
}
