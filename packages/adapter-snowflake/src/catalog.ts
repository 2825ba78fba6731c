import {
  type CatalogObject,
  type GrantSupport,
  type Listing,
  listingOf,
  type MissingPermission,
  type NeededSchema,
  type SchemaName,
  type Session,
} from '@weft/core'
import { sql, storedName } from './settings.ts'

const catalogsOf = (schemas: readonly SchemaName[]): string[] => [...new Set(schemas.map(({ catalog }) => catalog))]

export async function list(session: Session, schemas: readonly SchemaName[]): Promise<Listing> {
  const sort =
    "CASE WHEN is_dynamic = 'YES' THEN 'DYNAMIC TABLE' WHEN table_type = 'VIEW' THEN 'view' WHEN table_type = 'MATERIALIZED VIEW' THEN table_type ELSE 'table' END"
  const selects = catalogsOf(schemas).flatMap((catalog) => {
    const views = `${sql.name(catalog)}.INFORMATION_SCHEMA`
    const names = schemas.flatMap((one) => (one.catalog === catalog ? sql.string(one.schema) : [])).join(', ')
    return [
      `SELECT table_catalog, table_schema, table_name, ${sort} FROM ${views}.TABLES WHERE table_schema IN (${names})`,
      `SELECT catalog_name, schema_name, '', 'schema' FROM ${views}.SCHEMATA WHERE schema_name IN (${names})`,
    ]
  })
  return listingOf(selects.length > 0 ? await session.query(selects.join(' UNION ALL ')) : { rows: [] })
}

/** What the session lacks that no query can do without. */
export async function missingContext(session: Session): Promise<MissingPermission[]> {
  const { rows } = await session.query('SELECT CURRENT_WAREHOUSE(), CURRENT_DATABASE(), CURRENT_SCHEMA()')
  const needs = ['a warehouse', 'the database', 'a schema for temporary tables'] as const
  return (['warehouse', 'database', 'schema'] as const).flatMap((key, i) =>
    rows[0]?.[i]
      ? []
      : {
          missing: `USAGE on ${needs[i]}`,
          remedy: `Name the ${key} in the connection, and grant its role USAGE on it.`,
        },
  )
}

export async function missingPermissions(
  session: Session,
  schemas: readonly NeededSchema[],
): Promise<MissingPermission[]> {
  const role = sql.name(String((await session.query('SELECT CURRENT_ROLE()')).rows[0]?.[0]))
  const found = new Map<string, MissingPermission>()
  for (const catalog of catalogsOf(schemas)) {
    const { rows } = await session.query(
      `SELECT object_type, object_name, privilege_type FROM ${sql.name(catalog)}.INFORMATION_SCHEMA.OBJECT_PRIVILEGES WHERE object_type IN ('DATABASE', 'SCHEMA') AND IS_ROLE_IN_SESSION(grantee)`,
    )
    const held = new Set(rows.map((row) => row.join('/')))
    for (const one of schemas.filter((schema) => schema.catalog === catalog)) {
      const [type, name, named] = one.exists
        ? ['SCHEMA', one.schema, sql.schema(one)]
        : ['DATABASE', catalog, sql.name(catalog)]
      for (const privilege of one.exists ? ['USAGE', 'CREATE TABLE', 'CREATE VIEW'] : ['CREATE SCHEMA']) {
        const missing = `${privilege} on the ${type.toLowerCase()} ${name}`
        if (!held.has(`${type}/${name}/${privilege}`) && !held.has(`${type}/${name}/OWNERSHIP`))
          found.set(missing, { missing, remedy: `GRANT ${privilege} ON ${type} ${named} TO ROLE ${role}` })
      }
    }
  }
  return [...found.values()]
}

const onObject = (object: CatalogObject): string =>
  `ON ${object.keyword ?? object.type.toUpperCase()} ${sql.object(object)}`

/** `database.role` is a database role. */
function roleSql(grantee: string): string {
  const parts = /^[\w$]+\.[\w$]+$/.test(grantee) ? grantee.split('.') : [grantee]
  return `${parts.length > 1 ? 'DATABASE ' : ''}ROLE ${parts.map((part) => sql.name(storedName(part))).join('.')}`
}

export const grants: GrantSupport = {
  async read(session, objects) {
    const all = []
    for (const object of objects) {
      const { columns, rows } = await session.query(`SHOW GRANTS ${onObject(object)}`)
      const places = ['privilege', 'granted_to', 'grantee_name'].map((name) =>
        columns.findIndex((column) => column.name === name),
      )
      const found = rows.map((row) => places.map((place) => String(row[place])))
      all.push(
        found.flatMap(([privilege = '', sort, name = '']) => {
          if (privilege === 'OWNERSHIP' || (sort !== 'ROLE' && sort !== 'DATABASE_ROLE')) return []
          return { privilege, grantee: sort === 'ROLE' || name.includes('.') ? name : `${object.catalog}.${name}` }
        }),
      )
    }
    return all
  },
  statement: (action, object, { privilege, grantee }) =>
    `${action.toUpperCase()} ${privilege} ${onObject(object)} ${action === 'grant' ? 'TO' : 'FROM'} ${roleSql(grantee)}`,
}
