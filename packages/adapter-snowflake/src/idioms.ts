import {
  type ConnectionSettings,
  changesRows,
  contentSql,
  type Idioms,
  type Layout,
  passedOn,
  valuesOf,
  WeftError,
} from '@weft/core'
import { sql, storedName } from './settings.ts'

const TABLE_PROPERTIES = [
  'data_retention_time_in_days',
  'max_data_extension_time_in_days',
  'change_tracking',
  'default_ddl_collation',
]
const DYNAMIC_PROPERTIES = [...TABLE_PROPERTIES, 'refresh_mode', 'initialize']

const isOfType = ({ properties }: Partial<Pick<Layout, 'properties'>>, type: string): string =>
  String(properties?.creatable_type?.value).toUpperCase() === type ? `${type} ` : ''

const clustering = ({ clusteredBy }: Layout): string[] =>
  clusteredBy.length > 0 ? [`CLUSTER BY (${clusteredBy.join(', ')})`] : []

const commented = (text: string | undefined, sign: string): string[] =>
  text ? [`COMMENT ${sign}${sql.string(text)}`] : []

function refreshOf({ properties }: Layout, settings: ConnectionSettings): string[] {
  const lag = properties.target_lag?.value
  const warehouse = properties.warehouse?.value ?? valuesOf(settings).text('warehouse')
  if (!lag || !warehouse) {
    const hint =
      "Add physical_properties (target_lag = '1 hour', warehouse = name). The warehouse may also be the connection's."
    throw new WeftError({
      code: 'bad-property',
      message: `A dynamic table needs its ${lag ? 'warehouse' : 'target_lag'}.`,
      hint,
    })
  }
  return [
    `TARGET_LAG = ${/^downstream$/i.test(String(lag)) ? 'DOWNSTREAM' : sql.string(String(lag))}`,
    `WAREHOUSE = ${sql.name(storedName(String(warehouse)))}`,
  ]
}

export const idiomsFor = (settings: ConnectionSettings): Partial<Idioms> => ({
  transactionalDdl: false,
  fitsTransaction: changesRows,
  // Even with RESTRICT, it would drop the stages, functions and tables that others keep there.
  dropSchema: () => undefined,
  createTable(table, content, layout) {
    const storage = [...clustering(layout), ...passedOn(layout, TABLE_PROPERTIES, ['creatable_type'])]
    const body = 'query' in content ? [...storage, contentSql(content)] : [contentSql(content), ...storage]
    return [`CREATE ${isOfType(layout, 'TRANSIENT')}TABLE ${sql.object(table)}`, ...body].join(' ')
  },
  // Only development clones, and a transient table can be cloned as nothing else.
  copyTable: (table, source) => `CREATE TRANSIENT TABLE ${sql.object(table)} CLONE ${sql.object(source)}`,
  createView(definition) {
    const { view, query, description, columns, allColumns } = definition
    const list = allColumns && columns?.map((column) => [column.sql, ...commented(column.description, '')].join(' '))
    return [
      [
        `CREATE OR REPLACE ${isOfType(definition, 'SECURE')}VIEW ${sql.object(view)}`,
        ...(list ? [`(${list.join(', ')})`] : []),
        ...passedOn(definition, ['change_tracking'], ['creatable_type']),
        'COPY GRANTS',
        ...commented(description, '= '),
        `AS ${query}`,
      ].join(' '),
    ]
  },
  storedViews: {
    keywords: { managed: 'DYNAMIC TABLE', materialized: 'MATERIALIZED VIEW' },
    create(sort, view, query, layout) {
      const head =
        sort === 'managed'
          ? [
              `${isOfType(layout, 'TRANSIENT')}DYNAMIC TABLE ${sql.object(view)}`,
              ...refreshOf(layout, settings),
              ...passedOn(layout, DYNAMIC_PROPERTIES, ['creatable_type', 'target_lag', 'warehouse']),
            ]
          : [`${isOfType(layout, 'SECURE')}MATERIALIZED VIEW ${sql.object(view)} COPY GRANTS`]
      return ['CREATE OR REPLACE', ...head, ...clustering(layout), `AS ${query}`].join(' ')
    },
  },
  sortOf: ({ catalog, schema, name }) =>
    `SELECT table_type FROM ${sql.name(catalog)}.INFORMATION_SCHEMA.TABLES WHERE table_schema = ${sql.string(schema)} AND table_name = ${sql.string(name)}`,
  movesTables: true,
  renameTable: (table, to, keyword = 'TABLE') => [`ALTER ${keyword} ${sql.object(table)} RENAME TO ${sql.object(to)}`],
  viewDefinitions: (schemas) =>
    [...new Set(schemas.map(({ catalog }) => catalog))]
      .map(
        (catalog) =>
          `SELECT table_catalog, table_schema, table_name, view_definition FROM ${sql.name(catalog)}.INFORMATION_SCHEMA.VIEWS WHERE table_schema IN (${schemas.map(({ schema }) => sql.string(schema)).join(', ')})`,
      )
      .join(' UNION ALL '),
})
