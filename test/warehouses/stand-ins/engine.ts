import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import { gunzipSync } from 'node:zlib'
import { driver } from '../../../packages/adapter-duckdb/src/index.ts'
import * as sql from '../../../packages/sql/src/index.ts'

/** A refusal in the service's own terms. */
export class Refusal extends Error {
  constructor(
    message,
    readonly reason = 'invalidQuery',
  ) {
    super(message)
  }
}

export const quote = (name) => `"${name.replaceAll('"', '""')}"`
export const literal = (text) =>
  text === null || text === undefined ? 'NULL' : `'${String(text).replaceAll("'", "''")}'`

/** What both stand-ins share: DuckDB behind Weft's transpiler, with sessions, locks on tables, a log and faults. */
export class Engine {
  /** Each statement that was run, with what came with it. */
  log = []
  /** What DuckDB does not keep of a table or view, by its key. */
  meta = new Map()
  sessions = new Map()
  private faults = []
  private locks = new Map()
  private adapter
  private columns
  private server

  constructor(
    readonly dialect,
    readonly catalogs: string[],
  ) {}

  async start(handle) {
    const catalogs = Object.fromEntries(this.catalogs.map((name) => [name, ':memory:']))
    this.adapter = await driver.open(
      { type: 'duckdb', catalogs, connector_config: { threads: 1 } },
      { directory: '.', readOnly: false },
    )
    this.server = createServer(async (request, response) => {
      try {
        const bytes = Buffer.concat(await request.toArray())
        const body = String(request.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes)
        const url = new URL(request.url, `http://${request.headers.host}`)
        const {
          status = 200,
          json,
          text,
          drop,
        } = await handle({ url, body, method: request.method, headers: request.headers })
        if (drop) request.socket.destroy()
        else
          response
            .writeHead(status, {
              'Content-Type': text === undefined ? 'application/json; charset=UTF-8' : 'application/octet-stream',
            })
            .end(text ?? JSON.stringify(json))
      } catch (error) {
        response
          .writeHead(418)
          .end(JSON.stringify({ error: { code: 418, message: `The stand-in failed: ${error.stack}` } }))
      }
    }).listen(0, '127.0.0.1')
    await once(this.server, 'listening')
    return this.server.address().port
  }

  async stop() {
    this.server.close()
    this.server.closeAllConnections()
    await this.adapter.close()
  }

  /** The next `times` statements that match meet this fault. */
  inject(pattern, fault, times = 1) {
    const injected = { pattern, fault, times }
    this.faults.push(injected)
    return injected
  }

  faultFor(text, among) {
    const found = this.faults.find(
      ({ pattern, fault, times }) => times > 0 && among.includes(fault) && pattern.test(text),
    )
    if (found) found.times--
    return found?.fault
  }

  async openSession(id, more = {}) {
    const session = {
      id,
      db: await this.adapter.connect(),
      inTransaction: false,
      functions: new Map(),
      queue: Promise.resolve(),
      ...more,
    }
    this.sessions.set(id, session)
    return session
  }

  /** A session runs one statement at a time. */
  inTurn(session, work) {
    const turn = session.queue.then(async () => {
      session.idleSince = undefined
      try {
        return await work()
      } finally {
        if (!session.inTransaction) this.unlock(session)
        session.idleSince = Date.now()
      }
    })
    session.queue = turn.catch(() => {})
    return turn
  }

  async endSession(session) {
    this.sessions.delete(session.id)
    session.db.close()
    await session.db.idle()
    this.unlock(session)
  }

  private unlock(session) {
    for (const [table, holder] of this.locks) if (holder === session) this.locks.delete(table)
  }

  /** `whenHeld` is told of the holder for as long as there is one. */
  async lock(session, key, whenHeld) {
    while ((this.locks.get(key) ?? session) !== session) {
      await whenHeld(this.locks.get(key))
      await sleep(5)
      if (!this.sessions.has(session.id)) throw new Refusal('The session has been terminated.')
    }
    this.locks.set(key, session)
  }

  async endTransaction(session, how) {
    if (!session.inTransaction) return
    session.inTransaction = false
    try {
      await session.db.execute([how])
    } finally {
      this.unlock(session)
    }
  }

  async rows(session, text) {
    return (await session.db.query(text)).rows
  }

  /** Runs DDL, after which the columns must be read again. */
  async change(session, statements) {
    try {
      await session.db.execute(statements)
    } finally {
      this.columns = undefined
      session.columns = undefined
    }
  }

  /** The columns of each table, by key. A temporary one's key is its name. */
  async shapes(session) {
    const read = async (where) => {
      const found = new Map()
      const query = `SELECT database_name, schema_name, table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal AND ${where} ORDER BY column_index`
      for (const [catalog, schema, table, name, type] of await this.rows(session, query)) {
        const key = (catalog === 'temp' ? table : `${catalog}.${schema}.${table}`).toLowerCase()
        const column = {
          name: sql.identifier(name),
          type: sql.meaningOf(sql.parseWhole(type, sql.DIALECTS.duckdb, sql.parseType)),
        }
        found.set(key, { names: [schema, table], columns: [...(found.get(key)?.columns ?? []), column] })
      }
      return found
    }
    // A transaction may not see the latest, so what it reads is not kept for others.
    const shared = this.columns ?? read("database_name <> 'temp'")
    if (!session.inTransaction) this.columns = shared
    session.columns ??= await read("database_name = 'temp'")
    return new Map([...(await shared.catch(() => read("database_name <> 'temp'"))), ...session.columns])
  }

  /** The parts of a dotted name, with the default catalog. A temporary table has one. */
  partsOf(text) {
    const parts = sql.parseWhole(text, this.dialect, sql.parseTableName).map(({ name }) => name)
    return parts[0] === '_SESSION' ? parts.slice(1) : parts.length === 2 ? [this.catalogs[0], ...parts] : parts
  }

  keyOf = (text) => this.partsOf(text).join('.').toLowerCase()

  nameOf = (text) => this.partsOf(text).map(quote).join('.')

  typeOf = (text) => sql.typeText(sql.meaningOf(sql.parseWhole(text, this.dialect, sql.parseType)), sql.DIALECTS.duckdb)

  async translate(session, text) {
    const shapes = await this.shapes(session)
    const tables = ({ name }) =>
      shapes.get(
        (name.length === 2 ? [{ name: this.catalogs[0] }, ...name] : name)
          .map((part) => part.name)
          .join('.')
          .toLowerCase(),
      )
    const translator = new sql.Translator({ from: this.dialect, to: sql.DIALECTS.duckdb, tables })
    const parsed = (one) => sql.parseWhole(one, this.dialect, sql.parseStatement)
    for (const definition of session.functions.values()) translator.translate(parsed(definition))
    return translator.translate(parsed(text)).join(';')
  }

  /** Cuts a CREATE statement at the brackets and the AS that no others hold. */
  parseCreate(text) {
    const { tokens } = sql.tokenize(text, this.dialect.lexicon)
    const between = (from, to) => (from < to ? text.slice(tokens[from].start, tokens[to - 1].end) : '')
    let at = tokens.findIndex(({ key }) => key === 'TABLE' || key === 'VIEW') + 1
    if (tokens[at].key === 'IF') at += 3
    const head = between(0, at).toUpperCase()
    const start = at++
    while (tokens[at].key === '.') at += 2
    const name = between(start, at)
    const columns = []
    let [depth, from, clauses] = [0, at + 1, at]
    for (; at < tokens.length - 1 && (depth > 0 || tokens[at].key !== 'AS'); at++) {
      const { key } = tokens[at]
      const inList = tokens[clauses].key === '('
      depth += key === '(' || (inList && key === '<') ? 1 : key === ')' || (inList && key === '>') ? -1 : 0
      if (!inList || !((depth === 1 && key === ',') || depth === 0)) continue
      columns.push({ name: tokens[from].value, rest: between(from + 1, at) })
      from = at + 1
      if (depth === 0) clauses = at + 1
    }
    return { head, name, columns, clauses: between(clauses, at), query: between(at + 1, tokens.length - 1) }
  }

  /** Makes the table or the view of `parseCreate`. A stored view is a plain one. */
  async create(session, { head, name, columns, query }, { clone, more = '' } = {}) {
    const isView = /VIEW|DYNAMIC/.test(head)
    // DuckDB keeps no temporary table in a named schema, so such a one is a plain table here.
    const plain = name.includes('.') && !name.includes('_SESSION') ? head.replace('TEMPORARY ', '') : head
    const opening = plain.replace(/TRANSIENT |SECURE |MATERIALIZED /, '').replace('DYNAMIC TABLE', 'VIEW')
    const typed = ({ name, rest }) =>
      `${quote(name)} ${this.typeOf(rest.replace(/ NOT NULL.*/, ''))}${/NOT NULL/.test(rest) ? ' NOT NULL' : ''}`
    const list =
      columns.length > 0 ? `(${columns.map(isView ? ({ name }) => quote(name) : typed).join(', ')}${more})` : ''
    const source = clone ? `AS FROM ${this.nameOf(clone)}` : query && `AS ${await this.translate(session, query)}`
    await this.change(session, [`${opening} ${this.nameOf(name)} ${list} ${source}`])
  }

  /** A new name of one part stays in the table's schema. */
  private async rename(session, table, to) {
    const parts = [...this.partsOf(table).slice(0, -this.partsOf(to).length), ...this.partsOf(to)]
    await this.change(session, [
      `CREATE TABLE ${parts.map(quote).join('.')} AS FROM ${this.nameOf(table)}`,
      `DROP TABLE ${this.nameOf(table)}`,
    ])
    this.meta.set(parts.join('.').toLowerCase(), this.meta.get(this.keyOf(table)))
    this.meta.delete(this.keyOf(table))
  }

  /** ALTER TABLE, with clauses that commas part. */
  async alter(session, table, clauses) {
    if (clauses.startsWith('RENAME TO ')) return this.rename(session, table, clauses.slice('RENAME TO '.length))
    const statements = clauses.split(/, (?=ADD|DROP|ALTER)/).map((clause) => {
      const [, action, column, rest] =
        /^(ADD COLUMN|ALTER COLUMN|DROP COLUMN IF EXISTS|RENAME COLUMN) (\S+) ?(.*)$/.exec(clause)
      const named = (text) => quote(this.partsOf(text)[0])
      const ending = {
        ADD: () => this.typeOf(rest),
        ALTER: () => `TYPE ${this.typeOf(rest.replace('SET DATA TYPE ', ''))}`,
        RENAME: () => `TO ${named(rest.slice(3))}`,
      }
      return `ALTER TABLE ${this.nameOf(table)} ${action} ${named(column)} ${ending[action.split(' ')[0]]?.() ?? ''}`
    })
    await this.change(session, statements)
  }

  /** Each as its catalog, schema, name, and whether it is a view. Schemas have no name. */
  objects(session) {
    return this.rows(
      session,
      `SELECT database_name, schema_name, table_name, FALSE FROM duckdb_tables() WHERE NOT temporary
       UNION ALL SELECT database_name, schema_name, view_name, TRUE FROM duckdb_views() WHERE NOT internal
       UNION ALL SELECT database_name, schema_name, '', FALSE FROM duckdb_schemas() WHERE NOT internal`,
    )
  }

  /** Runs `work` in a session that ends with it. */
  async apart(work) {
    const session = await this.openSession(Symbol())
    try {
      return await work(session)
    } finally {
      await this.endSession(session)
    }
  }
}

/** Whole microseconds from 1970, of DuckDB's text for a date or a time. */
export function microsOf(text) {
  const [, day, time = '00:00:00', fraction = ''] = /^(\S+)(?: ([\d:]+)(?:\.(\d+))?)?/.exec(text)
  return BigInt(Date.parse(`${day}T${time}Z`)) * 1000n + BigInt(fraction.padEnd(6, '0').slice(0, 6))
}

export const duckType = (text) => sql.parseWhole(text, sql.DIALECTS.duckdb, sql.parseType)

/** The bytes of DuckDB's text for a blob. */
export const bytesOf = (text) =>
  Buffer.from(
    text.replace(/\\x(..)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))),
    'latin1',
  )
