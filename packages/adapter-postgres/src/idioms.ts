import { contentSql, type Idioms, idiomsOf, passedOn } from '@weft/core'
import { sql } from './server.ts'

/** Well under `deadlock_timeout`, so that in a deadlock it is Weft that gives way, and never a reader. */
export const WAIT_BRIEFLY = "SET LOCAL lock_timeout = '300ms'"

/** Some types, such as money, can be grouped and have no hash function. */
const HASHED_TYPES = 'int2,int4,int8,numeric,text,varchar,bpchar,bytea,uuid,date,timestamp,timestamptz,bool'

const usual = idiomsOf('postgres')

const withOptions = (options: readonly string[]): string => (options.length > 0 ? ` WITH (${options.join(', ')})` : '')

export const idioms: Partial<Idioms> = {
  fitsTransaction: (statement) =>
    !/^\s*(VACUUM\b|(CREATE\s+(UNIQUE\s+)?INDEX|DROP\s+INDEX|REINDEX\s+\w+)\s+CONCURRENTLY\b)/i.test(statement),
  beforeLocking: ["SET LOCAL idle_in_transaction_session_timeout = '30s'", 'SET LOCAL lock_timeout = 0'],
  beforeDropping: [WAIT_BRIEFLY],
  createSchema: ({ schema }) => `CREATE SCHEMA IF NOT EXISTS ${sql.name(schema)}`,
  dropSchema: ({ schema }) => `DROP SCHEMA IF EXISTS ${sql.name(schema)}`,
  createTable(table, content, layout) {
    // A crash empties an unlogged table, and the ledger would not know, so creatable_type is left out.
    const options = withOptions(passedOn(layout, ['fillfactor'], ['creatable_type']))
    const body = 'query' in content ? `${options} ${contentSql(content)}` : ` ${contentSql(content)}${options}`
    return `CREATE TABLE ${sql.object(table)}${body}`
  },
  createTemporary: (name, content) => [
    `DROP TABLE IF EXISTS pg_temp.${name}`,
    `CREATE TEMPORARY TABLE ${name} ${contentSql(content)}`,
    // Autovacuum cannot see it, and without statistics a join of millions of rows can be planned as a nested loop.
    ...('query' in content ? [`ANALYZE pg_temp.${name}`] : []),
  ],
  // IS NOT DISTINCT FROM joins only in a nested loop. Arrays hash, and must be of one type, which each CASE gives them.
  equal: (left, right) =>
    ['TRUE', 'FALSE'].map((first) => `ARRAY[CASE WHEN ${first} THEN ${left} ELSE ${right} END]`).join(' = '),
  equalIsSlow: true,
  mayRepeat(keys, table) {
    const hashable = keys.map((key) => `pg_typeof(${key}) = ANY ('{${HASHED_TYPES}}'::regtype[])`).join(' AND ')
    const hash = keys.map((key, seed) => `hash_array_extended(ARRAY[${key}], ${seed})`).join(' # ')
    return `SELECT 1 FROM ${table} HAVING COUNT(DISTINCT CASE WHEN ${hashable} THEN ${hash} END) < COUNT(*)`
  },
  // A cursor gets no parallel workers, and a plain LIMIT gets a plan that counts on finding rows soon.
  firstRows: (query, count) => `WITH weft_all AS MATERIALIZED (${query}) SELECT * FROM weft_all LIMIT ${count}`,
  groupable: ({ sql: column, type }) =>
    ['json', 'array', 'struct', 'map', 'named', 'unknown'].includes(type.family) ? `CAST(${column} AS TEXT)` : column,
  retype: (column, type) => `ALTER COLUMN ${column} SET DATA TYPE ${type} USING CAST(${column} AS ${type})`,
  // Each statement would write the table anew.
  alterTable: (table, clauses) => [`ALTER TABLE ${table} ${clauses.join(', ')}`],
  createView(definition) {
    const options = withOptions(passedOn(definition, ['security_invoker', 'security_barrier']))
    const [, ...comments] = usual.createView(definition)
    return [`CREATE OR REPLACE VIEW ${sql.object(definition.view)}${options} AS ${definition.query}`, ...comments]
  },
  sortOf: (object) =>
    `SELECT CASE WHEN relkind IN ('v', 'm') THEN 'view' ELSE 'table' END FROM pg_class WHERE oid = to_regclass(${sql.string(sql.object({ ...object, catalog: '' }))})`,
  movesTables: true,
  renameTable: (table, to, keyword = 'TABLE') => [
    ...usual.renameTable(table, to, keyword),
    ...(to.schema === table.schema
      ? []
      : [`ALTER ${keyword} ${sql.object({ ...table, name: to.name })} SET SCHEMA ${sql.name(to.schema)}`]),
  ],
  viewDefinitions: (schemas) =>
    `SELECT current_database(), schemaname, viewname, definition FROM pg_views WHERE schemaname IN (${schemas.map(({ schema }) => sql.string(schema)).join(', ')})`,
}
