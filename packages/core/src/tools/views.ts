import type { ObjectName, Session } from '../adapter.ts'
import type { Idioms } from '../idioms.ts'
import { distinctSchemas, keyOf } from '../names.ts'

/** The SQL of these views at least, in lower case, by key. It tells which table a view shows now. */
export async function viewDefinitions(
  session: Session,
  views: readonly ObjectName[],
  idioms: Idioms,
): Promise<Map<string, string>> {
  const schemas = distinctSchemas(views)
  const { rows = [] } = schemas.length > 0 ? await session.query(idioms.viewDefinitions(schemas)) : {}
  return new Map(
    rows.map(([catalog, schema, name, sql]) => [
      keyOf({ catalog: String(catalog), schema: String(schema), name: String(name) }),
      String(sql).toLowerCase(),
    ]),
  )
}
