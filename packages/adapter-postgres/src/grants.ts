import type { GrantSupport } from '@weft/core'
import { roleSql, sql } from './server.ts'

export const grants: GrantSupport = {
  async read(session, objects) {
    const { rows } = await session.query(`
      SELECT position, privilege_type, CASE grantee WHEN 0 THEN 'public' ELSE quote_ident(pg_get_userbyid(grantee)) END
      FROM unnest(ARRAY[${objects.map((object) => sql.string(sql.object(object))).join(', ')}]) WITH ORDINALITY AS wanted (name, position)
      JOIN pg_class ON oid = to_regclass(name), aclexplode(relacl)
      WHERE grantee <> relowner`)
    const found = objects.map(() => [] as { privilege: string; grantee: string }[])
    for (const [position, privilege, grantee] of rows)
      found[Number(position) - 1]?.push({ privilege: String(privilege), grantee: String(grantee) })
    return found
  },
  statement: (action, object, { privilege, grantee }) =>
    `${action.toUpperCase()} ${privilege} ON ${sql.object(object)} ${action === 'grant' ? 'TO' : 'FROM'} ${/^public$/i.test(grantee) ? 'PUBLIC' : roleSql(grantee)}`,
}
