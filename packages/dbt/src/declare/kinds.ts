import { WeftError } from '@weft/core'
import { columnName, type Declaration, type IncrementalSettings, type Kind } from '@weft/core/toolkit'
import { type Dialect, didYouMean, identifier } from '@weft/sql'
import type { Node } from '../project/node.ts'
import { BUILT_IN, type Macros } from '../template/macros.ts'
import { type JsonMap, listOf, mapOf, optionalText, textOf, textsOf, unsupported } from '../values.ts'
import { partitionOf } from './storage.ts'

export type KindSettings = Pick<Declaration, 'kind' | 'incremental' | 'start' | 'allowPartials'> &
  Partial<Pick<Declaration, 'unit'>> & {
    /** A materialization in Jinja writes its table. */
    readonly scripted?: boolean
  }

/** Each is what happens to a column that comes, and to one that goes. */
const SCHEMA_CHANGES = {
  ignore: ['ignore', 'ignore'],
  fail: ['error', 'error'],
  append_new_columns: ['allow', 'ignore'],
  sync_all_columns: ['allow', 'allow'],
} as const

/** The macros of dbt's own materializations. Where a project replaces one, Weft's kind would not do what it says. */
const TABLE_MACROS = ['create_table_as', 'get_create_table_as_sql']
const REPLACEABLE: Readonly<Record<string, readonly string[]>> = {
  table: TABLE_MACROS,
  view: ['create_view_as', 'get_create_view_as_sql'],
  incremental: [
    ...TABLE_MACROS,
    'get_merge_sql',
    'get_delete_insert_merge_sql',
    'get_insert_into_sql',
    'get_incremental_default_sql',
    'process_schema_changes',
  ],
}
const BATCH_SIZES = ['hour', 'day', 'month', 'year'] as const

const bad = ({ file }: Node, message: string, hint: string) =>
  new WeftError({ code: 'bad-config', message, file, hint })

function oneOf<T extends string>(node: Node, key: string, allowed: readonly T[], fallback?: T): T {
  const value = optionalText(node.config[key]) ?? fallback
  if (allowed.includes(value as T)) return value as T
  throw bad(
    node,
    value ? `${key} cannot be ${value}.` : `${node.name} needs the config ${key}.`,
    didYouMean(value ?? '', allowed, `Use ${allowed.join(', ')}.`),
  )
}

function required(node: Node, key: string): string {
  const value = optionalText(node.config[key])
  if (value) return value
  throw bad(node, `${node.name} needs the config ${key}.`, 'Add it to its config.')
}

/** As in dbt, an edit keeps the table, and applies to the rows that come after it. */
function incrementalOf(node: Node): IncrementalSettings {
  const policy = oneOf(
    node,
    'on_schema_change',
    Object.keys(SCHEMA_CHANGES) as (keyof typeof SCHEMA_CHANGES)[],
    'ignore',
  )
  const [onAdditiveChange, onDestructiveChange] = SCHEMA_CHANGES[policy]
  const disableRestatement = node.type === 'snapshot' || node.config.full_refresh === false
  return { forwardOnly: true, disableRestatement, onAdditiveChange, onDestructiveChange }
}

export const strategyOf = ({ incremental_strategy: given }: JsonMap): string => optionalText(given) ?? 'default'

export const strategyMacro = (config: JsonMap): string => `get_incremental_${strategyOf(config).replace('+', '_')}_sql`

function scripted(node: Node, materialization: string): KindSettings {
  const kind = { name: 'CUSTOM', materialization, properties: '', replacesRanges: false } as const
  return {
    kind: node.type === 'snapshot' ? { ...kind, keepsHistory: true } : kind,
    incremental: incrementalOf(node),
    scripted: true,
  }
}

function keyed(node: Node, strategy: 'merge' | 'delete+insert'): Kind {
  const {
    unique_key,
    incremental_predicates,
    predicates = incremental_predicates,
    merge_update_columns,
    merge_exclude_columns,
  } = node.config
  const uniqueKey = textsOf(unique_key).flatMap((key) =>
    /^[\w\s,]+$/.test(key) ? key.split(',').map((part) => part.trim()) : key,
  )
  if (uniqueKey.length === 0) return { name: 'INCREMENTAL_UNMANAGED', insertOverwrite: false }
  const [updated, kept] = [merge_update_columns, merge_exclude_columns].map((names) =>
    strategy === 'merge' ? textsOf(names) : [],
  )
  if (updated?.length && kept?.length)
    throw bad(node, 'A model takes merge_update_columns or merge_exclude_columns, not both.', 'Keep one.')
  const filter = textsOf(predicates).map(
    (sql) => `(${sql.replace(/\bDBT_INTERNAL_DEST\b/gi, 'target').replace(/\bDBT_INTERNAL_SOURCE\b/gi, 'source')})`,
  )
  return {
    name: 'INCREMENTAL_BY_UNIQUE_KEY',
    uniqueKey,
    strategy,
    mergeFilter: filter.join(' AND ') || undefined,
    whenMatched: updated?.length
      ? `WHEN MATCHED THEN UPDATE SET ${updated.map((name) => `target.${name} = source.${name}`).join(', ')}`
      : undefined,
    keptColumns: kept?.length ? kept.map((name) => name.toLowerCase()) : undefined,
  }
}

function microbatch(node: Node, dialect: Dialect): KindSettings {
  const column = required(node, 'event_time')
  const timeColumn = {
    name: /^["`]/.test(column) ? column.slice(1, -1) : columnName(identifier(column), dialect),
    format: '%Y-%m-%d',
  }
  const merges = dialect.name === 'postgres' && listOf(node.config.unique_key).length > 0
  return {
    kind: merges ? keyed(node, 'merge') : { name: 'INCREMENTAL_BY_TIME_RANGE', timeColumn },
    incremental: { ...incrementalOf(node), batchSize: 1, lookback: Number(node.config.lookback ?? 1) },
    unit: oneOf(node, 'batch_size', BATCH_SIZES),
    start: required(node, 'begin'),
    allowPartials: true,
  }
}

function incremental(node: Node, macros: Macros, dialect: Dialect): KindSettings {
  const { config } = node
  const strategy = strategyOf(config)
  const macro = macros.find(strategyMacro(config), node.owner.name) ?? macros.anywhere(strategyMacro(config))
  if (strategy === 'microbatch' && !macro) return microbatch(node, dialect)
  if (!macro) {
    const hint = didYouMean(
      strategy,
      ['append', 'merge', 'delete+insert', 'insert_overwrite', 'microbatch'],
      `Define the macro ${strategyMacro(config)}.`,
    )
    throw bad(node, `There is no incremental strategy ${strategy}.`, hint)
  }
  if (macro.package !== BUILT_IN || macros.overrides(macro.name)) return scripted(node, 'incremental')
  const settings = (kind: Kind) => ({ kind, incremental: incrementalOf(node) })
  if (strategy === 'append') return settings({ name: 'INCREMENTAL_UNMANAGED', insertOverwrite: false })
  if (strategy === 'insert_overwrite') {
    if (dialect.name !== 'bigquery') return scripted(node, 'incremental')
    if (!partitionOf(config)) throw bad(node, 'insert_overwrite needs partition_by.', 'Add it to the config.')
    return listOf(config.partitions).length > 0
      ? scripted(node, 'incremental')
      : settings({ name: 'INCREMENTAL_BY_PARTITION' })
  }
  const merges =
    strategy === 'merge' || (strategy === 'default' && (dialect.name === 'bigquery' || dialect.name === 'snowflake'))
  return settings(keyed(node, merges ? 'merge' : 'delete+insert'))
}

function checkSnapshot(node: Node): void {
  required(node, 'unique_key')
  required(node, oneOf(node, 'strategy', ['timestamp', 'check']) === 'check' ? 'check_cols' : 'updated_at')
  oneOf(node, 'hard_deletes', ['ignore', 'invalidate', 'new_record'], 'ignore')
}

/** The kind that does what a node's materialization says. `waits` says that its query is rendered when it runs. */
export function kindOf(node: Node, macros: Macros, dialect: Dialect, waits: boolean): KindSettings {
  const name = textOf(node.config.materialized)
  const macro = macros.materialization(name)
  if (macro && (macro.package !== BUILT_IN || REPLACEABLE[name]?.some((one) => macros.overrides(one))))
    return scripted(node, name)
  switch (name) {
    case 'view':
      return { kind: { name: 'VIEW' } }
    case 'table':
      return { kind: { name: 'FULL' } }
    // A query that is not known yet cannot be put into its readers.
    case 'ephemeral':
      return { kind: { name: waits ? 'VIEW' : 'EMBEDDED' } }
    // On Postgres one is refreshed by each run, just as a table is.
    case 'materialized_view':
      return { kind: dialect.name === 'postgres' ? { name: 'FULL' } : { name: 'VIEW', materialized: true } }
    case 'dynamic_table':
      return { kind: { name: 'VIEW', managed: true } }
    case 'incremental':
      return incremental(node, macros, dialect)
    case 'snapshot':
      checkSnapshot(node)
      return scripted(node, name)
    case 'external':
    case 'table_function':
      throw unsupported(
        node.file,
        `the materialization ${name}`,
        'Make it a table or a view. A post-hook with COPY writes a file.',
      )
    default:
      throw bad(
        node,
        `No materialization is named ${name}.`,
        didYouMean(name, ['view', 'table', 'incremental', 'ephemeral'], 'Define it with {% materialization %}.'),
      )
  }
}

export const enforcesContract = ({ contract }: JsonMap): boolean => mapOf(contract).enforced === true
