import { generateKeyPairSync } from 'node:crypto'
import { chmodSync, readdirSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { BY_DAY, eventually, IN_BATCH, may, siteOn } from './sites.ts'

// The statements that are expected here are written from Snowflake's reference of SQL commands.

async function site(options = {}) {
  const p = await siteOn('snowflake', { dialect: 'snowflake', real: false, state: 'duckdb', ...options })
  const sent = (pattern) =>
    p.standIn.log.map(({ text }) => text.replace(/__\w{12}\b/g, '')).filter((text) => pattern.test(text))
  return { p, sent }
}

const daily = `SELECT id, d, v FROM raw.events ${IN_BATCH}`
const TABLE = '"WEFT_TEST"."WEFT__M"."M__A"'

describe('logging in', () => {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const key = (options) => privateKey.export({ type: 'pkcs8', ...options })

  async function loggedIn(connection) {
    const { p } = await site({ standIn: { publicKey }, connection: { password: undefined, ...connection } })
    p.write('key.p8', key({ format: 'pem', cipher: 'aes-256-cbc', passphrase: '007' }))
    await p.sql('SELECT 1')
    return p.standIn.logins[0]
  }

  test.each([
    ['a password', { password: 'good-password' }, 'SNOWFLAKE'],
    ['a key', { private_key: key({ format: 'pem' }) }, 'SNOWFLAKE_JWT'],
    ['a key in base64', { private_key: key({ format: 'der' }).toString('base64') }, 'SNOWFLAKE_JWT'],
    ['an encrypted key file', { private_key_path: 'key.p8', private_key_passphrase: '007' }, 'SNOWFLAKE_JWT'],
    ['an OAuth token', { authenticator: 'oauth', token: 'good-token' }, 'OAUTH'],
    [
      'an access token',
      { authenticator: 'programmatic_access_token', token: 'good-token' },
      'PROGRAMMATIC_ACCESS_TOKEN',
    ],
  ])('with %s', async (_, connection, method) => {
    expect(await loggedIn(connection)).toMatchObject({ AUTHENTICATOR: method, LOGIN_NAME: 'ann' })
  })

  test('in a browser, once for all connections, with no token on disk', async () => {
    const { p } = await site({ connection: { password: undefined, authenticator: 'externalbrowser' } })
    p.write('bin/browser', `#!${process.execPath}\nfetch(process.argv[2]).catch(() => {})\n`)
    chmodSync(`${p.directory}/bin/browser`, 0o755)
    // The client asks for the address of its login page over TLS alone, which the stand-in does not speak.
    p.write(
      'bin/plain.cjs',
      "require('https').request = (options, done) => require('http').request({ ...options, protocol: 'http:', agent: false }, done)",
    )
    vi.stubEnv('NODE_OPTIONS', `--require ${p.directory}/bin/plain.cjs`)
    onTestFinished(() => void vi.unstubAllEnvs())
    for (const [name, value] of Object.entries({
      BROWSER: `${p.directory}/bin/browser`,
      HOME: `${p.directory}/bin`,
      DISPLAY: '',
      XDG_CURRENT_DESKTOP: '',
    }))
      vi.stubEnv(name, value)
    p.model('a', 'kind FULL', 'SELECT 1 AS n')
    expect(await p.command('plan --auto-apply').ended).toMatchObject({ code: 0 })
    expect(p.standIn.logins.map(({ TOKEN }) => TOKEN)).toEqual(['good-saml', 'good-id-token'])
    expect(readdirSync(p.directory, { recursive: true }).filter((name) => /credential|\.log$/.test(name))).toEqual([])
  })

  test.each([
    [
      { password: 'wrong-secret' },
      /^Weft cannot log in to Snowflake: Incorrect username or password was specified: \*\*\*/,
    ],
    [{ private_key_path: 'key.p8', private_key_passphrase: 'wrong' }, /passphrase is wrong or missing/],
    [{ private_key_path: 'key.p8', password: 'x', private_key_passphrase: '007' }, /both a private key and a password/],
    [{ authenticator: 'oauth' }, /needs its token/],
    [{ host: 'example.com' }, /would cross the network/],
    [{ password: 'good-password', session_parameters: { timezone: 'CET' } }, /every connection in UTC/],
  ])('is refused with %o', async (connection, message) => {
    await expect(loggedIn(connection)).rejects.toThrow(message)
  })
})

test('tables are transient and clustered as asked, and a preview is a clone', async () => {
  const { p, sent } = await site()
  await p.events(4)
  const stored = `${BY_DAY}, clustered_by (d, id % 8), physical_properties (creatable_type = TRANSIENT, data_retention_time_in_days = 0)`
  p.model('a', stored, daily)
  await p.deploy(3)
  p.model('a', stored, daily.replace(' v ', ' v, 1 AS x '))
  await p.deploy(3, { environment: 'dev', forwardOnly: true })
  expect(sent(/^CREATE \w* ?TABLE \S*M__A/).map((text) => text.split(' AS SELECT')[0])).toEqual([
    `CREATE TRANSIENT TABLE ${TABLE} CLUSTER BY ("D", id % 8) data_retention_time_in_days = 0`,
    `CREATE TRANSIENT TABLE ${TABLE} CLONE ${TABLE}`,
  ])
})

test('a managed model is a dynamic table, whose parents are never replaced, and is dropped as one', async () => {
  const { p, sent } = await site()
  p.model('parent', 'kind FULL', 'SELECT 1 AS n')
  p.model(
    'a',
    "kind MANAGED, physical_properties (target_lag = '20 minutes', refresh_mode = 'INCREMENTAL')",
    'SELECT n FROM m.parent',
  )
  await p.deploy(3)
  expect((await p.run(4)).built).toEqual(['M.PARENT'])
  p.remove('models/a.sql')
  await p.deploy(4)
  await weft.janitor(p.workspace, { ignoreTtl: true })
  expect(sent(/DYNAMIC TABLE "|REPLACE TABLE|DROP DYNAMIC/).map((text) => text.split(' AS SELECT')[0])).toEqual([
    `CREATE OR REPLACE DYNAMIC TABLE ${TABLE} TARGET_LAG = '20 minutes' WAREHOUSE = "SMALL" refresh_mode = 'INCREMENTAL'`,
    `DROP DYNAMIC TABLE IF EXISTS ${TABLE}`,
  ])
  p.model('a', 'kind MANAGED', 'SELECT n FROM m.parent')
  await expect(p.plan(4)).rejects.toThrow('models/a.sql: A dynamic table needs its target_lag.')
})

test('grants survive a promotion, and a view carries its comments', async () => {
  const { p, sent } = await site()
  const edit = (n) => {
    p.model(
      'a',
      "kind FULL, description 'It''s a.', virtual_properties (creatable_type = SECURE)",
      `SELECT ${n} AS n -- A number.`,
    )
    p.model('b', `kind FULL, grants ('select' = ['role_${n}'])`, `SELECT ${n} AS n`)
  }
  edit(1)
  await p.deploy(3)
  await p.sql('GRANT SELECT ON VIEW m.a TO ROLE analyst')
  edit(2)
  await p.deploy(3)
  expect(['a', 'b'].map((name) => p.standIn.meta.get(`weft_test.m.${name}`).grants)).toEqual([
    [{ privilege: 'SELECT', role: 'ANALYST' }],
    [{ privilege: 'SELECT', role: 'ROLE_2' }],
  ])
  expect(sent(/SECURE/)[0]).toBe(
    `CREATE OR REPLACE SECURE VIEW "WEFT_TEST"."M"."A" ("N" COMMENT 'A number.') COPY GRANTS COMMENT = 'It\\'s a.' AS SELECT * FROM ${TABLE}`,
  )
})

test("queries are tagged, and a model's own warehouse and parameters reach no other", async () => {
  const { p } = await site({ connection: { concurrent_tasks: 1, session_parameters: { week_start: 1 } } })
  p.model(
    'a',
    "kind FULL, session_properties (warehouse = 'large', statement_timeout_in_seconds = 60)",
    'SELECT 1 AS n',
  )
  p.model('b', 'kind FULL', 'SELECT n FROM m.a')
  await p.deploy(3)
  const tag = (model) => JSON.stringify({ application: 'weft', environment: 'prod', model })
  const inserts = p.standIn.log.filter(({ text }) => /^INSERT INTO \S*M__/.test(text))
  expect(inserts.map(({ warehouse, parameters, session }) => [warehouse, parameters, session.WEEK_START])).toEqual([
    ['LARGE', { QUERY_TAG: tag('M.A'), STATEMENT_TIMEOUT_IN_SECONDS: '60' }, '1'],
    ['SMALL', { QUERY_TAG: tag('M.B') }, '1'],
  ])
})

describe('a batch that only appends', () => {
  async function appending() {
    const { p } = await site()
    await p.events(9)
    p.model('a', 'kind INCREMENTAL_UNMANAGED (batch_size 1)', daily)
    await p.deploy(2)
    return p
  }
  const INSERT = /^INSERT INTO \S*M__A/

  test.each([
    ['lostReply', INSERT],
    ['lostReply', /^COMMIT/],
    ['unavailable', INSERT],
    ['oldToken', INSERT],
    ['lockTimeout', /RECEIPTS" \(id\)/],
    ['expiry', /^COMMIT/],
    ['expiry', /^BEGIN/],
  ])('is written once, despite %s at %s', async (fault, pattern) => {
    const p = await appending()
    const injected = p.standIn.inject(pattern, fault)
    await p.run(4)
    expect([injected.times, await p.sql('SELECT id FROM m.a ORDER BY id')]).toEqual([0, ['0', '1', '2']])
    expect(p.standIn.log.at(-1).session.TIMEZONE).toBe('UTC')
  })

  test('has its statement cancelled, and leaves no session open', async () => {
    const p = await appending()
    const injected = p.standIn.inject(INSERT, 'hang')
    const stop = new AbortController()
    const running = p.attempt(await weft.planRun(p.workspace, { executionTime: may(3) }), { signal: stop.signal })
    await eventually(() => injected.times === 0)
    stop.abort()
    expect((await running).cancelled).toBe(true)
    await p.reopen()
    expect([p.standIn.sessions.size, await p.sql('SELECT id FROM m.a')]).toEqual([0, ['0']])
  })

  test('whose command is killed in its transaction has that session ended by the next', async () => {
    const p = await appending()
    await p.reopen()
    const injected = p.standIn.inject(/^COMMIT/, 'hang')
    const { child, ended } = p.command('run --end 2023-05-03')
    await eventually(() => injected.times === 0)
    child.kill('SIGKILL')
    await ended
    await p.run(4)
    expect([...p.standIn.sessions.values()].filter(({ inTransaction }) => inTransaction)).toEqual([])
    expect(await p.sql('SELECT id FROM m.a ORDER BY id')).toEqual(['0', '1', '2'])
  })
})

test('values are exact, a seed may hold JSON, and a large result comes in chunks', async () => {
  const { p } = await site()
  const { rows } = await weft.fetchRows(
    p.workspace,
    "SELECT 9007199254740993::NUMBER, 0.1234567890123456789::NUMBER(20, 19), NULL::DATE, 'NULL', '2023-05-01 10:00:00.000001'::TIMESTAMP_NTZ, '2023-05-01 10:00:10+02:00'::TIMESTAMP_TZ",
  )
  expect(rows).toEqual([
    ['9007199254740993', '0.1234567890123456789', null, 'NULL', '2023-05-01 10:00:00.000001', '2023-05-01 08:00:10+00'],
  ])
  p.write('seeds/s.csv', `n,doc\n${Array.from({ length: 2000 }, (_, i) => `${i},"{""a"": ${i}}"`).join('\n')}\n`)
  p.model('s', "kind SEED (path '../seeds/s.csv'), columns (n INT, doc VARIANT)", '')
  await p.deploy(3)
  expect(await p.sql('SELECT n FROM m.s WHERE doc:a::INT = n')).toHaveLength(2000)
})

test('info names the privileges that are missing, and a missing warehouse is named at once', async () => {
  const { p } = await site({
    standIn: {
      privileges: [
        ['SCHEMA', 'M', 'USAGE', 'WEFT'],
        ['SCHEMA', 'M', 'CREATE TABLE', 'WEFT'],
        ['SCHEMA', 'M', 'CREATE VIEW', 'OTHERS'],
      ],
    },
  })
  await p.sql('CREATE SCHEMA weft_test.m')
  p.model('a', 'kind FULL', 'SELECT 1 AS n')
  const [{ missing }] = await weft.checkConnections(p.workspace, await p.workspace.load())
  expect(missing.map(({ remedy }) => remedy)).toEqual([
    'GRANT CREATE SCHEMA ON DATABASE "WEFT_TEST" TO ROLE "WEFT"',
    'GRANT CREATE VIEW ON SCHEMA "WEFT_TEST"."M" TO ROLE "WEFT"',
  ])
  p.configure({ ...p.gateway, connection: { ...p.gateway.connection, warehouse: undefined } })
  await p.reopen()
  await expect(p.plan(3)).rejects.toThrow('lacks USAGE on a warehouse')
})
