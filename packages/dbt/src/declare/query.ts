import type { Dialect } from '@weft/sql'
import { nameOf } from '../template/relation.ts'
import type { NodeView } from '../template/rendering.ts'
import { mapOf } from '../values.ts'
import { enforcesContract } from './kinds.ts'
import { partitionOf } from './storage.ts'
import { contractList, withoutEnding } from './tests.ts'

/** Both bounds are inside the batch. BigQuery compares only times of one type. */
export const inBatch = (column: string, dialect: Dialect, from = '@start_ts', to = '@end_ts'): string =>
  `${dialect.name === 'bigquery' ? `cast(${column} as timestamp)` : column} between ${from} and ${to}`

/** What goes before and after the query of a model with a contract, which sets the order of its columns. */
export function contractWrapping({ config, columns }: NodeView, dialect: Dialect): readonly [string, string] {
  const listed = enforcesContract(config) ? contractList(Object.values(mapOf(columns)).map(mapOf), dialect) : ''
  return listed ? [`select ${listed} from (\n`, '\n) as model_subq'] : ['', '']
}

/** A model's query as it runs, from what its template gave. */
export function finished(given: string, node: NodeView, dialect: Dialect): string {
  const [before, after] = contractWrapping(node, dialect)
  const field = partitionOf(node.config)?.field
  // On BigQuery, dbt declares this variable before the query.
  const latest = () =>
    `(select max(${field}) from ${nameOf({ ...node, identifier: node.alias } as never, dialect)} where ${field} is not null)`
  return before + withoutEnding(field ? given.replace(/\b_dbt_max_partition\b/g, latest) : given) + after
}
