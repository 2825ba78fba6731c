import { type BoundViews, isLasting, keyOf, type ObjectName, type Session, WarehouseError } from '@weft/core'
import { READERS } from './catalog.ts'
import { WAIT_BRIEFLY } from './idioms.ts'
import { sql } from './server.ts'

/** A view cannot be replaced by one whose columns do not begin with its own. */
const OTHER_COLUMNS = '42P16'
const STILL_READ = '2BP01'

const OUT_OF_DATE =
  'This view is out of date, since a table that it read has changed. Plan its environment again with Weft.'

interface Reader {
  readonly view: ObjectName
  /** Makes it as it is. */
  readonly definition: string
  /** Gives it the same columns and no hold on anything. Reading it is then an error. */
  readonly detachment: string
  readonly isPlain: boolean
}

const regclass = (object: ObjectName): string => `${sql.string(sql.object(object))}::regclass`

/** Changes what views read without ever dropping one that is not Weft's, and without CASCADE. */
class Rebinder {
  constructor(
    private readonly session: Session,
    private readonly isOwn: (view: ObjectName) => boolean,
  ) {}

  /** Gives the refusal, if there is one, and the transaction goes on. */
  async attempt(statements: readonly string[]): Promise<WarehouseError | undefined> {
    try {
      await this.session.execute(['SAVEPOINT weft_views', ...statements, 'RELEASE weft_views'])
      return undefined
    } catch (error) {
      if (!isLasting(error)) throw error
      await this.session.execute(['ROLLBACK TO weft_views', 'RELEASE weft_views'])
      return error
    }
  }

  /** The views that read a relation, or some of its columns. Throws if any is not Weft's. */
  async readersOf(relation: ObjectName, columns?: readonly string[]): Promise<Reader[]> {
    const numbers = `SELECT attnum FROM pg_attribute WHERE attrelid = d.refobjid AND attname = ANY (ARRAY[${columns?.map(sql.string)}]::text[])`
    const { rows } = await this.session.query(`
      SELECT DISTINCT reader_schema.nspname::text, reader.relname::text, pg_get_viewdef(reader.oid), array_to_string(reader.reloptions, ', '), (
        SELECT string_agg(format('CAST(NULL AS %s)%s AS %I', format_type(atttypid, atttypmod),
          CASE WHEN attcollation <> 0 THEN ' COLLATE ' || attcollation::regcollation END, attname), ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = reader.oid AND attnum > 0), reader.relkind = 'v'
      FROM ${READERS} WHERE d.refobjid = ${regclass(relation)} ${columns ? `AND d.refobjsubid IN (${numbers})` : ''}`)
    const readers = rows.map(([schema, name, query, options, items, isPlain]) => {
      const view = { catalog: relation.catalog, schema: String(schema), name: String(name) }
      const head = `CREATE OR REPLACE VIEW ${sql.object(view)}${options ? ` WITH (${options})` : ''} AS`
      return {
        view,
        isPlain: isPlain === true,
        definition: `${head} ${query}`,
        detachment: `${head} SELECT ${items} WHERE CAST(CAST('${OUT_OF_DATE}' AS TEXT) AS BOOLEAN)`,
      }
    })
    const others = readers.filter(({ view }) => !this.isOwn(view)).map(({ view }) => `${view.schema}.${view.name}`)
    if (others.length === 0) return readers
    const message = `${relation.schema}.${relation.name} is read by ${others.join(', ')}, which Weft did not make, so its columns cannot be dropped, moved or retyped. Drop that first and make it again afterwards, or make it a model.`
    throw new WarehouseError(message, 'lasting', 'view-in-the-way')
  }

  /** Gives what attaches the readers again. One that no longer fits stays detached, as it would be broken elsewhere. */
  async detach(relation: ObjectName, columns?: readonly string[]): Promise<() => Promise<void>> {
    const readers = await this.readersOf(relation, columns)
    await this.session.execute(readers.map(({ detachment }) => detachment))
    return async () => {
      for (const { view, definition } of readers) {
        const refusal = await this.attempt([definition])
        if (refusal?.code === OTHER_COLUMNS) await this.remake(view, [definition])
      }
    }
  }

  async whileDetached(
    relation: ObjectName,
    columns: readonly string[] | undefined,
    work: () => Promise<void>,
  ): Promise<void> {
    const attach = await this.detach(relation, columns)
    await work()
    await attach()
  }

  /** The statements that give a view its owner, its grants and its comment again. */
  async belongings(view: ObjectName): Promise<string[]> {
    const grant = (column: string) => `format('GRANT %s%s ON %s TO %s%s', privilege_type, ${column}, name,
      CASE grantee WHEN 0 THEN 'PUBLIC' ELSE quote_ident(pg_get_userbyid(grantee)) END, CASE WHEN is_grantable THEN ' WITH GRANT OPTION' END)`
    const { rows } = await this.session.query(`
      WITH old AS (SELECT oid, relowner, relacl, ${sql.string(sql.object(view))} AS name FROM pg_class WHERE oid = ${regclass(view)})
      SELECT format('ALTER VIEW %s OWNER TO %I', name, pg_get_userbyid(relowner)) FROM old WHERE pg_get_userbyid(relowner) <> current_user
      UNION ALL SELECT ${grant("''")} FROM old, aclexplode(relacl) WHERE grantee <> relowner
      UNION ALL SELECT ${grant("format(' (%I)', attname)")} FROM old JOIN pg_attribute ON attrelid = old.oid, aclexplode(attacl)
      UNION ALL SELECT format('COMMENT ON VIEW %s IS %L', name, obj_description(oid, 'pg_class')) FROM old`)
    return rows.map(([statement]) => String(statement))
  }

  /** Drops a view and makes it with other columns. */
  async remake(view: ObjectName, [create = '', ...more]: readonly string[]): Promise<void> {
    await this.whileDetached(view, undefined, async () => {
      const belongings = await this.belongings(view)
      await this.session.execute([`DROP VIEW ${sql.object(view)}`, create])
      for (const statement of belongings) {
        const refusal = await this.attempt([statement])
        // A grant goes with its column.
        if (refusal && refusal.code !== '42703') throw refusal
      }
      await this.session.execute(more)
    })
  }

  async change(view: ObjectName, statements: readonly string[]): Promise<void> {
    const refusal = await this.attempt(statements)
    if (refusal?.code === OTHER_COLUMNS) await this.remake(view, statements)
    else if (refusal?.code === STILL_READ) {
      const readers = await this.readersOf(view)
      await this.session.execute([...readers.map(({ detachment }) => detachment), ...statements])
    } else if (refusal) throw refusal
  }
}

const WAIT_AS_USUAL = 'SET LOCAL lock_timeout TO DEFAULT'

export const boundViews: BoundViews = {
  async change(session, changes, isOwn) {
    if (changes.length === 0) return
    const rebinder = new Rebinder(session, isOwn)
    // Two that lock in the same order cannot deadlock.
    const sorted = changes.toSorted((a, b) => (keyOf(a.view) < keyOf(b.view) ? -1 : 1))
    await session.execute([WAIT_BRIEFLY])
    if (await rebinder.attempt(sorted.flatMap(({ statements }) => statements)))
      for (const { view, statements } of sorted) await rebinder.change(view, statements)
    await session.execute([WAIT_AS_USUAL])
  },
  async alter(session, { table, columns, statements }, isOwn) {
    await session.execute([WAIT_BRIEFLY])
    await new Rebinder(session, isOwn).whileDetached(table, columns, () => session.execute(statements))
    await session.execute([WAIT_AS_USUAL])
  },
  detach: (session, table, isOwn) => new Rebinder(session, isOwn).detach(table),
  async succession(session, object, successor) {
    const rebinder = new Rebinder(session, () => true)
    // A materialized view cannot be replaced, and goes on reading the same table.
    const readers = (await rebinder.readersOf(object)).filter(({ isPlain }) => isPlain)
    return [
      ...(successor === 'view' ? await rebinder.belongings(object) : []),
      ...readers.map(({ definition }) => definition),
    ]
  },
}
