import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { redactor } from '@weft/core'
import { beforeEach, expect, onTestFinished, test } from 'vitest'
import { motherduck } from '../src/driver.ts'
import { driver } from '../src/index.ts'
import { catalogsOf, connectorConfigOf, extensionsOf } from '../src/settings.ts'

process.env.TZ = 'Asia/Kolkata'

let directory = ''
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'weft-'))
  const made = directory
  onTestFinished(() => rmSync(made, { recursive: true, force: true }))
})

async function open(settings = {}, readOnly = false) {
  const adapter = await driver.open({ type: 'duckdb', ...settings }, { directory, readOnly })
  onTestFinished(() => adapter.close())
  const session = await adapter.connect()
  return { adapter, session, rows: async (sql, limit) => (await session.query(sql, limit)).rows }
}

const TABLE = { catalog: 'memory', schema: 'main', name: 't' }
const ENDLESS = 'SELECT sum(hash(range)) FROM range(1000000000000)'

test('values are exact text, in UTC', async () => {
  const { session } = await open()
  const { columns, rows } =
    await session.query(`SELECT 1 a, 9007199254740993 a, 1.10::DECIMAL(38,2), 0.1::FLOAT, true, NULL,
    '2024-01-01 00:00:00.000001'::TIMESTAMPTZ, 'infinity'::DATE, 'infinity'::TIMESTAMPTZ, [{x: 0.1::FLOAT}], MAP {1: 'a'}, '{}'::JSON`)
  expect(rows).toEqual([
    [
      '1',
      '9007199254740993',
      '1.10',
      '0.1',
      true,
      null,
      '2024-01-01 00:00:00.000001+00',
      'infinity',
      'infinity',
      [{ x: '0.1' }],
      { 1: 'a' },
      '{}',
    ],
  ])
  expect(columns.slice(0, 2)).toEqual([
    { name: 'a', type: 'INTEGER' },
    { name: 'a', type: 'BIGINT' },
  ])
  expect(columns.at(-1).type).toBe('JSON')
})

test('a limit leaves the rest unread, and hides no failure', async () => {
  const { rows } = await open()
  expect(await rows('FROM range(1000000000000)', 2)).toEqual([['0'], ['1']])
  const failsLate = "SELECT CASE WHEN range = 400000 THEN error('late') END FROM range(500000)"
  await expect(rows(failsLate)).rejects.toThrow('late')
  await expect(rows(failsLate, 450_000).then(({ length }) => length)).rejects.toThrow('late')
})

test.each(['db.db', 'sushi-example.duckdb', 'a.b.db', 'main.db', 'memory.db', "it's.db", ':memory:'])(
  'the catalog of %s is the one that DuckDB would name',
  async (database) => {
    const { DuckDBInstance } = await import('@duckdb/node-api')
    const path = database === ':memory:' ? database : join(directory, database)
    const instance = await DuckDBInstance.create(path, { autoinstall_known_extensions: 'false' })
    const connection = await instance.connect()
    const expected = (await connection.runAndReadAll('SELECT current_database()')).getRows()
    connection.closeSync()
    instance.closeSync()
    expect([[driver.defaultCatalog({ type: 'duckdb', database })]]).toEqual(expected)
    expect(await (await open({ database })).rows('SELECT current_database()')).toEqual(expected)
  },
)

test('catalogs are attached, the first as the default, and listed together', async () => {
  const { adapter, session } = await open({ catalogs: { one: 'a.db', '"t w o"': ':memory:' } })
  await session.execute([
    'CREATE TABLE t (a INT) -- note',
    'CREATE VIEW "t w o".v AS SELECT 1;',
    'CREATE TEMP TABLE x (a INT)',
  ])
  expect((await adapter.list([])).objects).toEqual([
    { catalog: 'one', schema: 'main', name: 't', type: 'table' },
    { catalog: 't w o', schema: 'main', name: 'v', type: 'view' },
  ])
})

test('settings reach every session, and nothing is downloaded unasked', async () => {
  const { rows } = await open({ extensions: ['json'], connector_config: { threads: 1, max_expression_depth: 77 } })
  const settings = ['threads', 'max_expression_depth', 'autoinstall_known_extensions', 'TimeZone']
  expect(await rows(`SELECT ${settings.map((name) => `current_setting('${name}')`)}`)).toEqual([
    ['1', '77', false, 'UTC'],
  ])
})

test('relative paths in SQL start at the project', async () => {
  writeFileSync(join(directory, 'a.csv'), 'a\n5\n')
  expect(await (await open()).rows("FROM 'a.csv'")).toEqual([['5']])
})

test('secrets are created, and never shown', async () => {
  const { rows } = await open({ secrets: { mine: { type: 'http', bearer_token: "hunter'2" } } })
  expect(await rows('SELECT name FROM duckdb_secrets()')).toEqual([['mine']])
  await expect(rows("SELECT error('hunter''2')")).rejects.toThrow(/: \*\*\*$/)
  await expect(rows("CREATE SECRET (TYPE http, bearer_token 'hunter3' oops)")).rejects.toThrow(/^Parser(?!.*hunter)/s)
  await expect(open({ secrets: [{ type: 'http', select: 'hunter2' }] })).rejects.toThrow(
    /^DuckDB refused a secret(?!.*hunter)/s,
  )
})

test('reading creates and changes nothing', async () => {
  const empty = await open({ database: 'db.db' }, true)
  expect((await empty.adapter.list([])).objects).toEqual([])
  expect(readdirSync(directory)).toEqual([])
  const writer = await open({ database: 'db.db' })
  await writer.session.execute(['CREATE TABLE t AS SELECT 1'])
  await expect(open({ database: './db.db' })).rejects.toThrow('already has the database open')
  await writer.adapter.close()
  const reader = await open({ database: 'db.db' }, true)
  expect(await reader.rows('FROM db.main.t')).toEqual([['1']])
  await expect(reader.session.execute(['DROP TABLE t'])).rejects.toThrow('read-only')
})

test.each([
  [{ database: 'no/db.db' }, 'missing-folder'],
  [{ database: 'notes.csv' }, 'not-a-database'],
  [{ database: '.' }, 'not-a-database'],
  [{ database: 'a.db', catalogs: { a: 'a.db' } }, 'bad-connection'],
  [{ connector_config: { threds: 1 } }, 'bad-connection'],
  [{ connector_config: { TimeZone: 'Asia/Tokyo' } }, 'bad-connection'],
])('%j is refused', async (settings, code) => {
  writeFileSync(join(directory, 'notes.csv'), 'a,b\n')
  await expect(open(settings)).rejects.toMatchObject({ name: 'WeftError', diagnostics: [{ code }] })
  expect(readFileSync(join(directory, 'notes.csv'), 'utf8')).toBe('a,b\n')
})

test('a lock names its holder, and a brief one is waited for', async () => {
  const script = `require('@duckdb/node-api').DuckDBInstance.create(process.argv[1], { autoinstall_known_extensions: 'false' })
    .then((db) => { console.log(); process.stdin.on('end', () => db.closeSync()).resume() })`
  const holder = spawn(process.execPath, ['-e', script, join(directory, 'db.db')], { cwd: import.meta.dirname })
  onTestFinished(() => holder.kill())
  await once(holder.stdout, 'data')
  await expect(open({ database: 'db.db' })).rejects.toThrow(`PID ${holder.pid}`)
  const waiting = open({ database: 'db.db' })
  holder.stdin.end()
  expect(await (await waiting).rows('SELECT 1')).toEqual([['1']])
})

test('what was committed before a kill is there afterwards', async () => {
  const script = `require('@duckdb/node-api').DuckDBInstance.create(process.argv[1], { autoinstall_known_extensions: 'false' })
    .then((db) => db.connect())
    .then((c) => c.run('CREATE TABLE t AS SELECT 1 a; ALTER TABLE t ADD b INT DEFAULT abs(-2)'))
    .then(() => process.kill(process.pid, 'SIGKILL'))`
  await once(spawn(process.execPath, ['-e', script, join(directory, 'db.db')], { cwd: import.meta.dirname }), 'exit')
  expect(readdirSync(directory)).toContain('db.db.wal')
  for (const readOnly of [true, false]) {
    const { adapter, rows } = await open({ database: 'db.db' }, readOnly)
    expect(await rows('FROM t')).toEqual([['1', '2']])
    await adapter.close()
  }
})

test('a transaction rolls back, and never passes for committed once it is aborted', async () => {
  const { session, rows } = await open()
  const failing = ['CREATE TABLE t (a INT)', "SELECT error('no')"]
  await expect(session.transaction(() => session.execute(failing))).rejects.toMatchObject({ nature: 'lasting' })
  await expect(session.transaction(() => session.execute(failing).catch(() => {}))).rejects.toThrow('aborted')
  expect(await rows('SHOW TABLES')).toEqual([])
})

test('a conflict is passing', async () => {
  const { adapter, session } = await open()
  const other = await adapter.connect()
  await session.execute(['CREATE TABLE t AS SELECT 1 a'])
  for (const sql of ['UPDATE t SET a = 2', 'CREATE SCHEMA s']) {
    await session.transaction(async () => {
      await session.execute([sql])
      await expect(other.execute([sql])).rejects.toMatchObject({ nature: 'passing' })
    })
  }
})

test('cancelling and closing stop a running statement', async () => {
  const { adapter, session, rows } = await open()
  for (const stop of [() => session.cancel(), () => adapter.close()]) {
    expect(await rows('SELECT 1')).toEqual([['1']])
    const running = session.transaction(() => {
      setImmediate(stop)
      return session.execute([ENDLESS])
    })
    await expect(running).rejects.toMatchObject({ nature: 'cancelled' })
  }
})

test('loading casts exactly, and is all or nothing', async () => {
  const { session, rows } = await open()
  await session.execute(['CREATE TABLE t (a BIGINT, b DECIMAL(38,2), c TIMESTAMPTZ, d INT[], e BOOLEAN)'])
  const row = ['9007199254740993', '123456789012345678901.25', '2024-01-01 10:00:00', '[1]', null]
  async function* failing() {
    yield [row]
    throw new RangeError('source')
  }
  await expect(session.load(TABLE, failing())).rejects.toThrow(RangeError)
  await expect(session.load(TABLE, [row, ['1', 'x', null, null, null]])).rejects.toMatchObject({
    name: 'WarehouseError',
  })
  await session.load(TABLE, [row])
  expect(await rows('FROM t')).toEqual([[row[0], row[1], '2024-01-01 10:00:00+00', ['1'], null]])
})

test("MotherDuck's settings become its extension, its token and an attachment, and its token stays out of messages", () => {
  const settings = { type: 'motherduck', database: 'shop', token: "it's-secret" }
  expect([motherduck.defaultCatalog(settings), catalogsOf(settings, '.')[0].path]).toEqual(['shop', 'md:shop'])
  expect(extensionsOf(settings).map(({ install }) => install)).toEqual(["INSTALL 'motherduck'"])
  const statements = connectorConfigOf(settings).map(({ sql }) => redactor(settings)(sql))
  expect(statements).toEqual(["SET motherduck_token = '***'", "SET motherduck_attach_mode = 'single'"])
})

test('cached blocks are let go of, and the limit on memory is kept', async () => {
  const { adapter, session, rows } = await open({ database: 'w.db', connector_config: { memory_limit: '2GiB' } })
  await session.execute(['CREATE TABLE t AS SELECT hash(range) AS n FROM range(10000000)', 'CHECKPOINT'])
  const cached = async () =>
    (await rows("SELECT memory_usage_bytes FROM duckdb_memory() WHERE tag = 'BASE_TABLE'"))[0][0]
  const sum = await rows('SELECT SUM(n) FROM t')
  expect(Number(await cached())).toBeGreaterThan(70e6)
  await adapter.spareMemory()
  expect(Number(await cached())).toBeLessThan(20e6)
  expect(await rows("SELECT current_setting('memory_limit')")).toEqual([['2.0 GiB']])
  expect(await rows('SELECT SUM(n) FROM t')).toEqual(sum)
  await session.execute(["SET memory_limit = '1GiB'"])
  await adapter.spareMemory()
  expect(Number(await cached())).toBeLessThan(20e6)
  expect(await rows("SELECT current_setting('memory_limit')")).toEqual([['1.0 GiB']])
})

test('the log is written out on request', async () => {
  const { adapter, session, rows } = await open({ database: 'w.db' })
  await session.execute(['CREATE TABLE t AS SELECT 1 AS n'])
  const logged = async () => (await rows("SELECT wal_size FROM pragma_database_size() WHERE database_name = 'w'"))[0][0]
  await adapter.spareMemory()
  expect(await logged()).not.toBe('0 bytes')
  await adapter.spareMemory({ writeOut: true })
  expect(await logged()).toBe('0 bytes')
})

test('a long list of statements runs whole, and in order', async () => {
  const { session, rows } = await open()
  await session.execute(['CREATE TABLE t (n INT)', ...Array(1200).fill('INSERT INTO t SELECT COUNT(*) FROM t -- next')])
  expect(await rows('SELECT COUNT(DISTINCT n), MAX(n) FROM t')).toEqual([['1200', '1199']])
})
