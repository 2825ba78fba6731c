import { tokenize } from '../../../packages/sql/src/index.ts'
import { literal, quote, Refusal } from './engine.ts'

const NAME = '((?:"[^"]+"|\\w+)(?:\\.(?:"[^"]+"|\\w+))*)'
const statement = (pattern) => new RegExp(`^${pattern.replaceAll('<name>', NAME)}$`, 's')
const STRING = "'(?:[^'\\\\]|\\\\.|'')*'"
const PROPERTY = `(?:\\s*(?!COMMENT)\\w+ = (?:${STRING}|"[^"]+"|\\w+))*`
const CLUSTER = '\\s*(?:CLUSTER BY \\((?<cluster>.*)\\))?'

/** The manual's order of the clauses of each CREATE. */
const CLAUSES = {
  TABLE: statement(`(?:CLONE (?<clone>.*)|${CLUSTER}${PROPERTY})`),
  VIEW: statement(`${PROPERTY}\\s*(?<copies>COPY GRANTS)?\\s*(?:COMMENT = ${STRING})?`),
  'MATERIALIZED VIEW': statement(`(?<copies>COPY GRANTS)?${CLUSTER}`),
  'DYNAMIC TABLE': statement(`TARGET_LAG = (?:'\\d+ \\w+'|DOWNSTREAM) WAREHOUSE = \\S+${PROPERTY}${CLUSTER}`),
}
const sortOf = (head) => /(MATERIALIZED VIEW|DYNAMIC TABLE|TABLE|VIEW)/.exec(head)[1]
const CHANGES_ROWS = new RegExp(`^(INSERT INTO|UPDATE|DELETE FROM|MERGE INTO|TRUNCATE TABLE) ${NAME}`)

const texts = (names, rows) => ({ columns: names.map((name) => ({ name, type: 'VARCHAR' })), rows })

/** Snowflake's statements, as its manual gives them. */
export class SnowflakeSql {
  constructor(
    private readonly engine,
    private readonly options,
  ) {}

  /** Folds unquoted words to upper case. DuckDB ignores case, so a name that differs from the catalog's in that alone is refused here. */
  private async folded(session, text) {
    const shapes = [...(await this.engine.shapes(session))]
      .filter(([key]) => !key.startsWith('info_'))
      .map(([, shape]) => shape)
    const known = new Set(shapes.flatMap(({ names, columns }) => [...names, ...columns.map(({ name }) => name.name)]))
    const lower = new Set([...known].map((name) => name.toLowerCase()))
    let [output, at] = ['', 0]
    for (const { type, value, start, end } of tokenize(text, this.engine.dialect.lexicon).tokens) {
      // A key in a path keeps its case.
      if ((type !== 'word' && type !== 'quoted') || /[^:]:$/.test(text.slice(start - 2, start))) continue
      const name = type === 'word' ? value.toUpperCase() : value
      if (type === 'quoted' && !known.has(name) && lower.has(name.toLowerCase()))
        throw new Refusal(`SQL compilation error: invalid identifier '"${name}"'`, '000904')
      output += text.slice(at, start) + (type === 'word' ? name : text.slice(start, end))
      at = end
    }
    return output + text.slice(at)
  }

  private async withCatalog(session, text) {
    const { engine } = this
    const objects = await engine.objects(session)
    const meta = (parts) => engine.meta.get(parts.slice(0, 3).join('.').toLowerCase())
    const named = objects.filter(([, , name]) => name)
    const type = (one) => ({ TABLE: 'BASE TABLE', 'DYNAMIC TABLE': 'BASE TABLE' })[meta(one)?.sort] ?? meta(one)?.sort
    const schemas = objects.filter(([, , name]) => !name)
    const views = {
      TABLES: [
        'TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, TABLE_TYPE, IS_DYNAMIC',
        named.map((one) => [...one.slice(0, 3), type(one), meta(one)?.sort === 'DYNAMIC TABLE' ? 'YES' : 'NO']),
      ],
      VIEWS: [
        'TABLE_CATALOG, TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION',
        named.map((one) => [...one.slice(0, 3), meta(one)?.query]),
      ],
      SCHEMATA: ['CATALOG_NAME, SCHEMA_NAME', schemas.map((one) => one.slice(0, 2))],
      OBJECT_PRIVILEGES: [
        'OBJECT_TYPE, OBJECT_NAME, PRIVILEGE_TYPE, GRANTEE',
        this.options.privileges ?? [
          ['DATABASE', engine.catalogs[0], 'OWNERSHIP', 'WEFT'],
          ...schemas.map(([, name]) => ['SCHEMA', name, 'OWNERSHIP', 'WEFT']),
        ],
      ],
    }
    const pattern = /"[^"]+"\.INFORMATION_SCHEMA\.(\w+)/g
    for (const [, view] of text.matchAll(pattern)) {
      const [columns, rows] = views[view]
      await session.db.execute([
        `CREATE OR REPLACE TEMP TABLE INFO_${view} (${columns.replaceAll(',', ' TEXT,')} TEXT)`,
        ...rows.map((row) => `INSERT INTO INFO_${view} VALUES (${row.map(literal)})`),
      ])
    }
    session.columns = undefined
    return text.replace(pattern, 'INFO_$1').replace('IS_ROLE_IN_SESSION(GRANTEE)', "GRANTEE = 'WEFT'")
  }

  private async create(session, text) {
    const { engine } = this
    const parsed = engine.parseCreate(text)
    const sort = sortOf(parsed.head)
    const found = CLAUSES[sort].exec(parsed.clauses)
    if (!found) throw new Refusal(`SQL compilation error: syntax error at ${parsed.clauses}`, '001003')
    const { clone, copies, cluster } = found.groups ?? {}
    const key = engine.keyOf(parsed.name)
    if (clone && engine.meta.get(engine.keyOf(clone)).head.includes('TRANSIENT') && !parsed.head.includes('TRANSIENT'))
      throw new Refusal('Transient object cannot be cloned to a permanent object.', '002120')
    await engine.create(session, parsed, { clone })
    const width = (await engine.shapes(session)).get(key)?.columns.length
    engine.meta.set(key, {
      ...parsed,
      sort,
      clone,
      cluster,
      width,
      grants: (copies && engine.meta.get(key)?.grants) || [],
    })
  }

  /** A view keeps the columns that it was made with, and fails once its query gives others. */
  private async checkViews(session, text) {
    const { engine } = this
    for (const [, name] of text.matchAll(new RegExp(`(?:FROM|JOIN) ${NAME}`, 'g'))) {
      const { sort, width } = (name.includes('.') && engine.meta.get(engine.keyOf(name))) || {}
      const { columns } = sort === 'VIEW' ? await session.db.query(`FROM ${engine.nameOf(name)} LIMIT 0`) : {}
      if (columns && columns.length !== width)
        throw new Refusal(
          `View definition for '${name}' declared ${width} column(s), but view query produces ${columns.length} column(s).`,
          '002057',
        )
    }
  }

  private async changeRows(session, text, [, verb, name]) {
    const { engine } = this
    if (/^(VIEW|DYNAMIC)/.test(engine.meta.get(engine.keyOf(name))?.sort))
      throw new Refusal(`${name} takes no DML.`, '000002')
    // A transaction that has blocked another is aborted once it has idled for five minutes, which here is `idleMs`.
    if (verb !== 'INSERT INTO' && name.includes('.'))
      await engine.lock(
        session,
        engine.keyOf(name),
        (holder) => Date.now() - (holder.idleSince ?? Infinity) > this.options.idleMs && engine.endSession(holder),
      )
    await session.db.execute([await engine.translate(session, text)])
  }

  private context(session, text) {
    const values = {
      SESSION: session.number,
      WAREHOUSE: session.warehouse ?? null,
      DATABASE: this.engine.catalogs[0],
      SCHEMA: 'PUBLIC',
      ROLE: 'WEFT',
    }
    const asked = [...text.matchAll(/CURRENT_(\w+)\(\)/g)].map(([, name]) => name)
    return texts(asked, [asked.map((name) => values[name])])
  }

  /** Gives rows for a query, and nothing for any other statement. */
  async run(session, given, sent) {
    const { engine } = this
    if (sent.length > 1_000_000) throw new Refusal('The statement is too large.', '001003')
    const text = await this.folded(session, given.trim())
    const is = (pattern) => statement(pattern).exec(text)
    if (/\b(EXCEPT|INTERSECT) ALL\b|\bINSERT INTO \S+ BY NAME|OVER \(\)\s+AS WEFT/.test(text))
      throw new Refusal('SQL compilation error: syntax error', '001003')
    if (is('BEGIN')) {
      if (!session.inTransaction) await session.db.execute(['BEGIN'])
      session.inTransaction = true
      return
    }
    if (is('COMMIT|ROLLBACK')) return engine.endTransaction(session, text)
    if (is('SELECT CURRENT_(SESSION|WAREHOUSE|ROLE)\\(\\).*')) return this.context(session, text)
    const used = is('USE WAREHOUSE "(.*)"')
    if (used) return void Object.assign(session, { warehouse: used[1] })
    if (is('ALTER SESSION SET .*')) {
      for (const [, name, value] of text.matchAll(/(\w+) = ('[^']*'|\w+)/g))
        session.parameters[name] = value.replaceAll("'", '')
      return
    }
    const described = is("DESCRIBE RESULT '(.*)'")
    if (described) return texts(['name', 'type'], engine.described.get(described[1]))
    const shown = is('SHOW GRANTS ON (?:DYNAMIC TABLE|MATERIALIZED VIEW|TABLE|VIEW) <name>')
    if (shown) {
      const grants = [{ privilege: 'OWNERSHIP', role: 'WEFT' }, ...engine.meta.get(engine.keyOf(shown[1])).grants]
      return texts(
        ['created_on', 'privilege', 'granted_to', 'grantee_name'],
        grants.map(({ privilege, role }) => ['', privilege, 'ROLE', role]),
      )
    }
    const changes = CHANGES_ROWS.exec(text)
    const reads = /^[(\s]*(SELECT|WITH)\b/.test(text)
    if ((changes || reads) && !session.warehouse)
      throw new Refusal('No active warehouse selected in the current session.', '000606')
    if (changes) return this.changeRows(session, text, changes)
    if (reads) {
      await this.checkViews(session, text)
      return session.db.query(
        await engine.translate(
          session,
          text.includes('INFORMATION_SCHEMA') ? await this.withCatalog(session, text) : text,
        ),
      )
    }

    // All the rest is DDL, which commits the open transaction.
    await engine.endTransaction(session, 'COMMIT')
    const schema = is('(CREATE SCHEMA(?: IF NOT EXISTS)?|DROP SCHEMA IF EXISTS) <name>(?: CASCADE)?')
    if (schema)
      return engine.change(session, [
        `${schema[1]} ${schema[2]
          .split('.')
          .map((part) => quote(part.replaceAll('"', '')))
          .join('.')}${schema[1].startsWith('DROP') ? ' CASCADE' : ''}`,
      ])
    if (text.startsWith('CREATE')) return this.create(session, text)
    const dropped = is('DROP (TABLE|VIEW|MATERIALIZED VIEW|DYNAMIC TABLE) (IF EXISTS )?<name>')
    if (dropped) {
      const [, sort, ifExists = '', name] = dropped
      if ((engine.meta.get(engine.keyOf(name))?.sort ?? sort) !== sort)
        throw new Refusal(`Object found is not of the specified type '${sort}'.`, '002203')
      await engine.change(session, [`DROP ${sort === 'TABLE' ? sort : 'VIEW'} ${ifExists}${engine.nameOf(name)}`])
      return void engine.meta.delete(engine.keyOf(name))
    }
    const altered = is('ALTER TABLE <name> (.*)')
    if (altered && /SET DATA TYPE (?!VARCHAR|NUMBER)/.test(text))
      throw new Refusal('SQL compilation error: cannot change column type', '002108')
    if (altered) return engine.alter(session, altered[1], altered[2])
    const granted = is(
      '(GRANT|REVOKE) (\\w+) ON (?:DYNAMIC TABLE|MATERIALIZED VIEW|TABLE|VIEW) <name> (?:TO|FROM) ROLE "?([^"]+)"?',
    )
    if (!granted) throw new Refusal(`SQL compilation error: ${text}`, '001003')
    const [, action, privilege, name, role] = granted
    const meta = engine.meta.get(engine.keyOf(name))
    meta.grants = [
      ...meta.grants.filter((one) => one.role !== role || one.privilege !== privilege),
      ...(action === 'GRANT' ? [{ privilege, role }] : []),
    ]
  }
}
