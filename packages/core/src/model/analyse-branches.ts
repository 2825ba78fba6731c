import type { Query, SqlError } from '@weft/sql'
import { digestOf } from '../hash.ts'
import { analyseQuery, type Resolver } from './analyse-query.ts'
import type { Declaration, Model, Read } from './model.ts'
import type { Rendered } from './render.ts'
import type { Content } from './versions.ts'

const merged = (...lists: readonly (Iterable<Read> | undefined)[]): Read[] => [
  ...new Set(lists.flatMap((list) => [...(list ?? [])])),
]

/** A model that has one query for an empty table and another for the batches after that is hashed by both. */
function withLaterQuery(model: Declaration, first: Content, later: Content): Content {
  const own = `${model.key}/`
  const foreign = (reads: readonly Read[]) => reads.filter((read) => !read.startsWith(own))
  const columns = first.columns.map((column) => {
    const other = later.columns.find(({ name }) => name === column.name)
    const reads = foreign(merged(column.reads, other?.reads))
    return { ...column, hash: digestOf(column.hash, other?.hash), reads, volatile: column.volatile || other?.volatile }
  })
  const readBack = merged(later.rows.reads, later.rest?.reads, ...later.columns.map(({ reads }) => reads))
  // The columns that it reads from its own table may decide any row, so they count as its rows do.
  const deciding = columns.filter(
    ({ name }) => readBack.includes(own + name.toLowerCase()) || readBack.includes(`${own}*`),
  )
  const extra = later.columns.filter(({ name }) => !first.columns.some((column) => column.name === name))
  const hash = digestOf(
    first.rows.hash,
    later.rows.hash,
    later.rest?.hash,
    [...deciding, ...extra].map(({ name, hash }) => [name, hash]),
  )
  return {
    ...first,
    columns,
    rows: {
      hash,
      reads: foreign(merged(first.rows.reads, later.rows.reads, ...deciding.map(({ reads }) => reads))),
      volatile: first.rows.volatile || later.rows.volatile,
    },
  }
}

export function analyseQueries(
  model: Declaration,
  query: Query,
  { later }: Rendered,
  resolver: Resolver,
  report: (error: SqlError) => void,
): ReturnType<typeof analyseQuery> {
  const first = analyseQuery(model, query, resolver, report)
  if (!later?.query) return first
  const second = analyseQuery(model, later.query, resolver, report)
  return {
    content: withLaterQuery(model, first.content, second.content),
    parentReads: [...first.parentReads, ...second.parentReads],
  }
}

/** Nothing is known of a query that is rendered when it runs, so it reads all of each parent. */
export function lateContent(hash: string, parents: readonly Model[]): Content {
  const reads = parents.flatMap(({ key, columns }) => [`${key}/*`, ...columns.map(({ name }) => `${key}/${name}`)])
  return {
    rows: { hash, reads: [...parents.map(({ key }) => `${key}/`), ...reads] },
    columns: [],
    rest: { hash, reads: [] },
  }
}
