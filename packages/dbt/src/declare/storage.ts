import { WeftError } from '@weft/core'
import type { Declaration } from '@weft/core/toolkit'
import type { Dialect } from '@weft/sql'
import type { Node } from '../project/node.ts'
import { type JsonMap, mapOf, optionalText, textOf, textsOf } from '../values.ts'

interface Partition {
  readonly field: string
  /** What a row's partition is worked out by. */
  readonly sql: string
  readonly unit: string
  readonly byIngestion: boolean
}

/** BigQuery's `partition_by`. */
export function partitionOf({ partition_by }: JsonMap): Partition | undefined {
  const {
    field: given,
    data_type = 'date',
    granularity = 'day',
    range,
    time_ingestion_partitioning,
  } = mapOf(partition_by)
  if (!given) return undefined
  const [field, type, unit] = [textOf(given), textOf(data_type).toUpperCase(), textOf(granularity).toUpperCase()]
  const { start, end, interval } = mapOf(range)
  const byTime = type === 'DATE' && unit === 'DAY' ? field : `${type}_TRUNC(${field}, ${unit})`
  const sql =
    type === 'INT64'
      ? `RANGE_BUCKET(${field}, GENERATE_ARRAY(${[start, end, interval].map(textOf).join(', ')}))`
      : byTime
  return { field, sql, unit, byIngestion: time_ingestion_partitioning === true }
}

const pairs = (properties: Readonly<Record<string, string | false | undefined>>): string | undefined => {
  const given = Object.entries(properties).flatMap(([name, sql]) => (sql ? `${name} = ${sql}` : []))
  return given.length > 0 ? `(${given.join(', ')})` : undefined
}

const defined = (map: Readonly<Record<string, string | undefined>>): Record<string, string> | undefined => {
  const entries = Object.entries(map).filter(([, value]) => value)
  return entries.length > 0 ? (Object.fromEntries(entries) as Record<string, string>) : undefined
}

/** A node's configs for its warehouse, as a model's properties. With `elsewhere`, it runs on another. */
export function storageOf(
  { config }: Node,
  dialect: Dialect,
  elsewhere: boolean,
): Pick<Declaration, 'partitionedBy' | 'storage' | 'metadata'> {
  const string = (value: unknown) => (value ? dialect.spelling.string(textOf(value)) : undefined)
  const isTable = !['view', 'ephemeral'].includes(textOf(config.materialized))
  const clustered = isTable && config.cluster_by ? `(${textsOf(config.cluster_by).join(', ')})` : undefined
  if (dialect.name === 'snowflake') {
    const isDynamic = config.materialized === 'dynamic_table'
    const physical = pairs({
      creatable_type: isTable && (config.transient ?? !isDynamic) === true && 'TRANSIENT',
      ...(isDynamic && {
        target_lag: string(config.target_lag),
        warehouse: string(config.snowflake_warehouse),
        refresh_mode: optionalText(config.refresh_mode),
        initialize: optionalText(config.initialize),
      }),
    })
    const session = pairs({ warehouse: !isDynamic && string(config.snowflake_warehouse) })
    return {
      storage: defined({ clustered_by: clustered, physical_properties: physical }),
      metadata: defined({
        virtual_properties: pairs({ creatable_type: config.secure === true && 'SECURE' }),
        session_properties: session,
      }),
    }
  }
  if (dialect.name !== 'bigquery' || !isTable) return {}
  const partition = partitionOf(config)
  const ingests = partition?.byIngestion && !elsewhere
  const labels = Object.entries(mapOf(config.labels)).map(
    ([name, value]) => `(${string(name)}, ${string(value) ?? "''"})`,
  )
  const physical = pairs({
    require_partition_filter: config.require_partition_filter === true && 'TRUE',
    partition_expiration_days: optionalText(config.partition_expiration_days),
    copy_partitions: mapOf(config.partition_by).copy_partitions === true && 'TRUE',
    partition_time_column: ingests && partition.field,
    kms_key_name: string(config.kms_key_name),
    labels: labels.length > 0 && `[${labels.join(', ')}]`,
  })
  return {
    partitionedBy: partition && [ingests ? `TIMESTAMP_TRUNC(_PARTITIONTIME, ${partition.unit})` : partition.sql],
    storage: defined({ clustered_by: clustered, physical_properties: physical }),
  }
}

/** For a table that a script makes on BigQuery. */
export function layoutSql(config: JsonMap): string {
  const [partition, clustered] = [partitionOf(config), textsOf(config.cluster_by)]
  return `${partition ? ` partition by ${partition.sql}` : ''}${clustered.length > 0 ? ` cluster by ${clustered.join(', ')}` : ''}`
}

/** Readers of a view on BigQuery need the table beneath it too. */
export function grantsOf({ config, file }: Node, dialect: Dialect): Declaration['grants'] {
  const given = Object.entries(mapOf(config.grants))
  const odd = given.find(([privilege]) => !/^[\w./]+([ -][\w./]+)*$/.test(privilege))
  if (odd)
    throw new WeftError({
      code: 'bad-config',
      message: `${odd[0]} is not a privilege.`,
      file,
      hint: 'Write grants: {select: [role]}.',
    })
  const wanted = given.flatMap(([privilege, grantees]) => textsOf(grantees).map((grantee) => ({ privilege, grantee })))
  const hasView = given.length > 0 && config.materialized !== 'ephemeral'
  return hasView ? { layer: dialect.name === 'bigquery' ? 'all' : 'virtual', wanted } : undefined
}
