import { changesRows, contentSql, type Idioms, type Layout, passedOn } from '@weft/core'
import { partitioningOf, partitions } from './partitioning.ts'
import { sql } from './values.ts'

const LONGEST_DESCRIPTION = { table: 16_384, column: 1024 }
const MOST_CLUSTER_COLUMNS = 4

const VIEW_OPTIONS = ['labels', 'friendly_name', 'expiration_timestamp', 'tags']
const TABLE_OPTIONS = [
  ...VIEW_OPTIONS,
  'description',
  'partition_expiration_days',
  'require_partition_filter',
  'kms_key_name',
  'default_rounding_mode',
  'enable_change_history',
  'max_staleness',
  'enable_refresh',
  'refresh_interval_minutes',
  'allow_non_incremental_definition',
]

const optionsOf = (options: readonly string[]): string => (options.length > 0 ? ` OPTIONS (${options.join(', ')})` : '')

const described = (text: string | undefined, longest: number): string[] =>
  text ? [`description = ${sql.string(text.slice(0, longest))}`] : []

/** All of it goes into the CREATE, since a table takes only five updates in ten seconds. */
function storageOf(layout: Layout): string {
  const partitioning = partitioningOf(layout)
  const { clusteredBy, native } = layout
  const clustered = native
    ? clusteredBy
    : clusteredBy.filter((item) => /^`[^`]+`$/.test(item)).slice(0, MOST_CLUSTER_COLUMNS)
  return [
    partitioning ? ` PARTITION BY ${partitioning.clause}` : '',
    clustered.length > 0 ? ` CLUSTER BY ${clustered.join(', ')}` : '',
    optionsOf(passedOn(layout, TABLE_OPTIONS, ['copy_partitions', 'partition_time_column', 'creatable_type'])),
  ].join('')
}

export const idioms: Partial<Idioms> = {
  transactionalDdl: false,
  billsBytes: true,
  fitsTransaction: changesRows,
  createTable: (table, content, layout) =>
    `CREATE TABLE ${sql.object(table)}${'query' in content ? `${storageOf(layout)} ${contentSql(content)}` : ` ${contentSql(content)}${storageOf(layout)}`}`,
  copyTable: (table, source) => `CREATE TABLE ${sql.object(table)} CLONE ${sql.object(source)}`,
  partitions,
  clear: (table) => `TRUNCATE TABLE ${table}`,
  deleteMatching: (table, source, condition) =>
    `MERGE INTO ${table} AS target USING ${source} AS source ON ${condition} WHEN MATCHED THEN DELETE`,
  // IS NOT DISTINCT FROM can defeat a required partition filter.
  equal: (left, right) => `((${left}) = (${right}) OR ((${left}) IS NULL AND (${right}) IS NULL))`,
  groupable: ({ sql: column, type }) =>
    ['json', 'array', 'struct', 'named', 'unknown'].includes(type.family) ? `TO_JSON_STRING(${column})` : column,
  except: 'EXCEPT DISTINCT',
  truncated: ({ sql: column, type }, unit) =>
    `${type.family === 'timestamp' && type.zoned ? 'TIMESTAMP' : 'DATETIME'}_TRUNC(${column}, ${unit.toUpperCase()})`,
  alterTable: (table, clauses) => [`ALTER TABLE ${table} ${clauses.join(', ')}`],
  createView(definition) {
    const { view, query, description, columns, allColumns } = definition
    const list =
      allColumns &&
      columns?.map((column) => column.sql + optionsOf(described(column.description, LONGEST_DESCRIPTION.column)))
    const options = [
      ...described(description, LONGEST_DESCRIPTION.table),
      ...passedOn(definition, VIEW_OPTIONS, description ? ['description'] : []),
    ]
    return [
      `CREATE OR REPLACE VIEW ${sql.object(view)}${list ? ` (${list.join(', ')})` : ''}${optionsOf(options)} AS ${query}`,
    ]
  },
  storedViews: {
    keywords: { materialized: 'MATERIALIZED VIEW' },
    create: (_sort, view, query, layout) =>
      `CREATE OR REPLACE MATERIALIZED VIEW ${sql.object(view)}${storageOf(layout)} AS ${query}`,
  },
  sortOf: (object) =>
    `SELECT table_type FROM ${sql.schema(object)}.INFORMATION_SCHEMA.TABLES WHERE table_name = ${sql.string(object.name)}`,
  viewDefinitions: (schemas) =>
    schemas
      .map(
        (schema) =>
          `SELECT table_catalog, table_schema, table_name, view_definition FROM ${sql.schema(schema)}.INFORMATION_SCHEMA.VIEWS`,
      )
      .join(' UNION ALL '),
}
