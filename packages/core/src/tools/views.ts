import type { ObjectName, Session } from '../adapter.ts'
import type { Idioms } from '../idioms.ts'
import { distinctSchemas, keyOf } from '../names.ts'

async function definitionsOf(
  session: Session,
  views: readonly ObjectName[],
  idioms: Idioms,
): Promise<Map<string, string>> {
  const schemas = distinctSchemas(views)
  const { rows = [] } = schemas.length > 0 ? await session.query(idioms.viewDefinitions(schemas)) : {}
  return new Map(
    rows.map(([catalog, schema, name, sql]) => [
      keyOf({ catalog: String(catalog), schema: String(schema), name: String(name) }),
      String(sql),
    ]),
  )
}

/** The SQL of these views at least, in lower case, by key. It tells which table a view shows now. */
export async function viewDefinitions(
  session: Session,
  views: readonly ObjectName[],
  idioms: Idioms,
): Promise<Map<string, string>> {
  return new Map(Array.from(await definitionsOf(session, views, idioms), ([key, sql]) => [key, sql.toLowerCase()]))
}

/** The statement that makes each view as it is now, by key. Some catalogs keep just the query. */
export async function viewStatements(
  session: Session,
  views: readonly ObjectName[],
  { idioms }: { idioms: Idioms },
): Promise<Map<string, string>> {
  const definitions = await definitionsOf(session, views, idioms)
  return new Map(
    views.flatMap((view) => {
      const query = definitions
        .get(keyOf(view))
        ?.replace(/^\s*CREATE\b(?:"[^"]*"|[^"])*?\sAS\s/i, '')
        .replace(/;\s*$/, '')
      return query ? [[keyOf(view), idioms.createView({ view, query })[0] ?? '']] : []
    }),
  )
}
