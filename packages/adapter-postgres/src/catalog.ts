import {
  type Listing,
  listingOf,
  type MissingPermission,
  type NeededSchema,
  type SchemaName,
  type Session,
} from '@weft/core'
import { sql } from './server.ts'

/** Joins `reader`, a view, to `d`, its hold on a relation. */
export const READERS = `pg_depend AS d
  JOIN pg_rewrite AS rule ON d.classid = 'pg_rewrite'::regclass AND rule.oid = d.objid AND d.refclassid = 'pg_class'::regclass
  JOIN pg_class AS reader ON reader.oid = rule.ev_class AND reader.oid <> d.refobjid
  JOIN pg_namespace AS reader_schema ON reader_schema.oid = reader.relnamespace`

const names = (schemas: readonly SchemaName[]): string =>
  `ARRAY[${schemas.map(({ schema }) => sql.string(schema)).join(', ')}]::text[]`

export async function list(session: Session, schemas: readonly SchemaName[]): Promise<Listing> {
  const { rows } = await session.query(`
    WITH wanted AS (SELECT oid, nspname::text FROM pg_namespace WHERE nspname = ANY (${names(schemas)})),
    readers AS (
      SELECT d.refobjid AS oid, jsonb_agg(DISTINCT jsonb_build_array(reader_schema.nspname, reader.relname))::text AS names
      FROM ${READERS} GROUP BY 1
    )
    SELECT current_database()::text, nspname, relname::text, CASE relkind WHEN 'v' THEN 'view' ELSE 'table' END, readers.names
    FROM wanted JOIN pg_class ON relnamespace = wanted.oid AND relkind IN ('r', 'p', 'v', 'm', 'f')
    LEFT JOIN readers ON readers.oid = pg_class.oid
    UNION ALL SELECT current_database()::text, nspname, '', 'schema', NULL FROM wanted`)
  const relations = rows.filter(([, , , sort]) => sort !== 'schema')
  const { schemas: found, objects } = listingOf({ rows })
  return {
    schemas: found,
    objects: objects.map((object, i) => {
      const readers: [string, string][] | null = JSON.parse(String(relations[i]?.[4]))
      return readers
        ? { ...object, readers: readers.map(([schema, name]) => ({ catalog: object.catalog, schema, name })) }
        : object
    }),
  }
}

export async function missingPermissions(
  session: Session,
  schemas: readonly NeededSchema[],
): Promise<MissingPermission[]> {
  const absent = schemas.filter(({ exists }) => !exists)
  const { rows } = await session.query(`
    SELECT privilege, 'DATABASE', current_database(), current_user, NULL
    FROM unnest(ARRAY['TEMPORARY'${absent.length > 0 ? ", 'CREATE'" : ''}]) AS privilege WHERE NOT has_database_privilege(current_database(), privilege)
    UNION ALL
    SELECT privilege, 'SCHEMA', nspname, current_user, NULL FROM pg_namespace, unnest(ARRAY['USAGE', 'CREATE']) AS privilege
    WHERE nspname = ANY (${names(schemas)}) AND NOT has_schema_privilege(oid, privilege)
    UNION ALL
    SELECT DISTINCT 'OWNERSHIP', 'SCHEMA', nspname, current_user, pg_get_userbyid(relowner) FROM pg_class JOIN pg_namespace AS n ON n.oid = relnamespace
    WHERE nspname = ANY (${names(schemas)}) AND nspname LIKE 'weft\\_\\_%' AND NOT pg_has_role(relowner, 'USAGE')`)
  return rows.map((row) => {
    const [privilege, sort, name, user, owner] = row.map(String) as [string, string, string, string, string]
    const purpose =
      privilege === 'CREATE' && sort === 'DATABASE' ? `, to make ${absent.map(({ schema }) => schema).join(', ')}` : ''
    return privilege === 'OWNERSHIP'
      ? {
          missing: `membership of ${owner}, which owns tables in the schema ${name}`,
          remedy: `GRANT ${sql.name(owner)} TO ${sql.name(user)}`,
        }
      : {
          missing: `${privilege} on the ${sort.toLowerCase()} ${name}${purpose}`,
          remedy: `GRANT ${privilege} ON ${sort} ${sql.name(name)} TO ${sql.name(user)}`,
        }
  })
}
