import { generateKeyPairSync } from 'node:crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { BY_DAY, eventually, IN_BATCH, may, siteOn } from './sites.ts'
import { BYTES_PER_ROW } from './stand-ins/bigquery.ts'

// The statements that are expected here are written from BigQuery's reference of DDL and DML.

async function site(options = {}) {
  const p = await siteOn('bigquery', { dialect: 'bigquery', real: false, ...options })
  const sent = (pattern) =>
    p.standIn.log.map(({ text }) => text.replace(/__\w{12}\b/g, '')).filter((text) => pattern.test(text))
  return { p, sent }
}

const daily = `SELECT id, d, v FROM raw.events ${IN_BATCH}`
const TABLE = '`weft-test.weft__m.m__a`'

describe('logging in', () => {
  const { privateKey } = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  })

  async function loggedIn(settingsFor) {
    const { p } = await site()
    const token_uri = `${p.standIn.url}/token`
    const key = { type: 'service_account', client_email: 'robot@example.com', private_key: privateKey, token_uri }
    p.write('key.json', JSON.stringify(key))
    p.configure({
      ...p.gateway,
      connection: { ...p.gateway.connection, token: undefined, ...settingsFor({ key, token_uri, p }) },
    })
    await p.sql('SELECT 1')
    const claims = p.standIn.logins[0]?.assertion?.split('.')[1]
    return { ...p.standIn, claims: claims && JSON.parse(Buffer.from(claims, 'base64url')) }
  }

  test("by a service account's key, in a file or in the settings", async () => {
    const scopes = ['https://www.googleapis.com/auth/drive']
    for (const settingsFor of [
      () => ({ method: 'service-account', keyfile: 'key.json', scopes }),
      ({ key }) => ({ method: 'service-account-json', keyfile_json: key, scopes }),
    ]) {
      const { claims, headers } = await loggedIn(settingsFor)
      expect([claims.iss, claims.scope, headers.authorization]).toEqual([
        'robot@example.com',
        `https://www.googleapis.com/auth/bigquery ${scopes}`,
        'Bearer good-issued-token',
      ])
    }
  })

  test('by default credentials, billed to a quota project', async () => {
    onTestFinished(() => void vi.unstubAllEnvs())
    const { logins, headers } = await loggedIn(({ p, token_uri }) => {
      p.write(
        'default.json',
        JSON.stringify({
          type: 'authorized_user',
          client_id: 'id',
          client_secret: 'secret',
          refresh_token: 'refreshing',
        }),
      )
      vi.stubEnv('GOOGLE_APPLICATION_CREDENTIALS', `${p.directory}/default.json`)
      return { method: undefined, token_uri, quota_project: 'payer' }
    })
    expect([logins[0].refresh_token, headers['x-goog-user-project']]).toEqual(['refreshing', 'payer'])
  })

  test('by a refresh token, as another service account', async () => {
    const secrets = { refresh_token: 'refreshing', client_id: 'id', client_secret: 'secret' }
    const { logins, headers } = await loggedIn(({ p, token_uri }) => ({
      ...secrets,
      token_uri,
      impersonated_service_account: 'other@example.com',
      impersonation_endpoint: p.standIn.url,
    }))
    expect(logins).toMatchObject([secrets, { impersonated: 'other@example.com', by: 'Bearer good-issued-token' }])
    expect(headers.authorization).toBe('Bearer good-impersonated-token')
  })

  test('a refusal, or a damaged key, shows no secret', async () => {
    const refused = loggedIn(({ token_uri }) => ({
      refresh_token: 'revoked-secret',
      client_id: 'id',
      client_secret: 'secret',
      token_uri,
    }))
    await expect(refused).rejects.toThrow(/^Google refused the credentials: invalid_grant(?!.*revoked-secret)/s)
    const damaged = loggedIn(
      ({ p }) =>
        p.write('key.json', '{"private_key": oops-secret') ?? { method: 'service-account', keyfile: 'key.json' },
    )
    await expect(damaged).rejects.toThrow(/^The connection's keyfile is not JSON(?!.*oops)/s)
  })
})

test('state is not kept in BigQuery', async () => {
  const { p } = await site()
  p.configure({ connection: p.gateway.connection })
  await expect(p.plan(3)).rejects.toThrow('Give the gateway a state_connection')
})

test('jobs run in the execution project and the location of the datasets, with labels, and tables stay in the other', async () => {
  const { p } = await site()
  await p.events(3)
  await p.reopen()
  p.configure(
    {
      ...p.gateway,
      connection: { ...p.gateway.connection, location: undefined, execution_project: 'payer', priority: 'batch' },
    },
    '',
    'bigquery',
  )
  p.write('seeds/s.csv', 'n\n1\n')
  p.model('s', "kind SEED (path '../seeds/s.csv')", '')
  p.model(
    'Mixed',
    "kind FULL, session_properties (query_label = [('Team', 'Data Eng'), ('tier', '1')])",
    'SELECT n FROM m.s',
  )
  p.standIn.log.length = 0
  await p.deploy(3)
  expect(new Set(p.standIn.log.map(({ project }) => project))).toEqual(new Set(['payer']))
  expect(p.standIn.log.filter(({ text }) => text.startsWith('LOAD'))).toHaveLength(1)
  expect(p.standIn.log.find(({ text }) => /^INSERT.*Mixed/.test(text))).toMatchObject({
    priority: 'BATCH',
    labels: { weft_environment: 'prod', weft_model: 'm_mixed', team: 'data_eng', tier: '1' },
  })
  expect(await p.sql('SELECT n FROM `weft-test`.m.Mixed')).toEqual(['1'])
})

test.each([
  [BY_DAY, 'PARTITION BY `d`'],
  ['kind INCREMENTAL_BY_TIME_RANGE (time_column t)', 'PARTITION BY TIMESTAMP_TRUNC(`t`, DAY)'],
  [`${BY_DAY}, cron '@monthly', start '2023-04-01'`, 'PARTITION BY DATE_TRUNC(`d`, MONTH)'],
  [
    'kind INCREMENTAL_BY_TIME_RANGE (time_column d, partition_by_time_column false), clustered_by id',
    'CLUSTER BY `id`',
  ],
  [
    'kind FULL, partitioned_by RANGE_BUCKET(id, GENERATE_ARRAY(0, 100, 10))',
    'PARTITION BY RANGE_BUCKET(id, GENERATE_ARRAY(0, 100, 10))',
  ],
  [
    "kind FULL, partitioned_by DATE(t), clustered_by (id, d), physical_properties (partition_expiration_days = @days, labels = [('a', 'b')])",
    "PARTITION BY DATE(t) CLUSTER BY `id`, `d` OPTIONS (partition_expiration_days = 7, labels = [('a', 'b')])",
  ],
])('%s is stored with %s', async (properties, clauses) => {
  const { p, sent } = await site({ config: 'variables: {days: 7}' })
  p.model('a', properties, "SELECT 1 AS id, DATE '2023-05-01' AS d, TIMESTAMP '2023-05-01 10:00:00' AS t")
  await p.deploy(3)
  expect(sent(/^CREATE TABLE/)[0].split(' AS SELECT')[0]).toBe(`CREATE TABLE ${TABLE} ${clauses}`)
})

test.each([
  ['DATE', ' PARTITION BY `t`'],
  ['DATETIME', ' PARTITION BY DATETIME_TRUNC(`t`, DAY)'],
  ['STRING', ''],
])('a time column of %s, whose type only BigQuery knows, gives%s', async (type, clause) => {
  const { p, sent } = await site()
  await p.sql(`CREATE SCHEMA raw; CREATE TABLE raw.events AS SELECT CAST('2023-05-01' AS ${type}) AS t`)
  p.model('a', 'kind INCREMENTAL_BY_TIME_RANGE (time_column t)', 'SELECT * FROM raw.events')
  await p.deploy(3)
  expect(sent(/^CREATE TABLE `/)[0].split(' AS SELECT')[0]).toBe(`CREATE TABLE ${TABLE}${clause}`)
})

test("a view carries its descriptions, options and grants, and the project's default properties apply", async () => {
  const { p, sent } = await site()
  p.write(
    'config.yaml',
    `model_defaults: {dialect: bigquery, physical_properties: {partition_expiration_days: 3, friendly_name: "'x'"}}\ngateways: {main: ${JSON.stringify(p.gateway)}}`,
  )
  const properties = `kind FULL, description "It's a.", physical_properties (friendly_name = NULL), virtual_properties (labels = [('a', 'b')]), grants ('roles/bigquery.dataViewer' = ['group:g@example.com'])`
  p.model('a', properties, 'SELECT 1 AS id, -- The key.\n 2 AS v')
  await p.deploy(3)
  expect(sent(/^CREATE TABLE/)[0]).toContain(' OPTIONS (partition_expiration_days = 3) AS')
  expect(sent(/VIEW/)).toEqual([
    `CREATE OR REPLACE VIEW \`weft-test.m.a\` (\`id\` OPTIONS (description = 'The key.'), \`v\`) OPTIONS (description = 'It\\'s a.', labels = [('a', 'b')]) AS SELECT * FROM ${TABLE}`,
    "GRANT `roles/bigquery.dataViewer` ON VIEW `weft-test.m.a` TO 'group:g@example.com'",
  ])
})

test('a table that requires a partition filter is written, audited and compared', async () => {
  const { p } = await site()
  await p.events(6)
  const filtered =
    'partitioned_by d, physical_properties (require_partition_filter = TRUE), audits (not_null(columns := (id)))'
  const edit = (more) => {
    p.model('a', `${BY_DAY}, ${filtered}`, daily.replace(' v ', ` v${more} `))
    p.model('keyed', `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id), ${filtered}`, daily.replace(' v ', ` v${more} `))
    p.model(
      'history',
      `kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns [v], invalidate_hard_deletes true), ${filtered}`,
      'SELECT id, d, v FROM raw.events',
    )
  }
  edit('')
  await p.deploy(3)
  await p.run(5)
  edit(', 1 AS more')
  await p.deploy(5)
  expect(await p.sql("SELECT COUNT(*) FROM m.keyed WHERE d > '2023-01-01'")).toEqual(['4'])
})

test('ingestion-time partitions follow the time column, and reach models and views', async () => {
  const { p, sent } = await site()
  await p.events(6)
  p.model(
    'a',
    `${BY_DAY}, partitioned_by _PARTITIONDATE`,
    `SELECT CAST(id AS INT64) AS id, CAST(d AS DATE) AS d FROM raw.events ${IN_BATCH}`,
  )
  p.model('child', 'kind FULL', "SELECT COUNT(*) AS n FROM m.a WHERE _PARTITIONTIME >= TIMESTAMP '2023-05-03'")
  await p.deploy(3)
  await p.run(5)
  expect(sent(/^CREATE TABLE.*m__a` /)[0]).toBe(
    `CREATE TABLE ${TABLE} (\`id\` INT64, \`d\` DATE) PARTITION BY _PARTITIONDATE`,
  )
  expect(sent(/^INSERT INTO \S*m__a`/)[0]).toContain(
    '(_PARTITIONTIME, `id`, `d`) SELECT TIMESTAMP_TRUNC(CAST(`d` AS TIMESTAMP), DAY), `id`, `d` FROM',
  )
  expect(await p.sql("SELECT * FROM m.a WHERE partition_time = TIMESTAMP '2023-05-02'")).toEqual([
    '1,2023-05-02,2023-05-02 00:00:00+00',
  ])
  expect(await p.sql('SELECT n FROM m.child')).toEqual(['2'])
})

test('partitions are copied once they have passed their audits, and those without rows are emptied', async () => {
  const { p, sent } = await site()
  await p.events(6)
  p.model(
    'a',
    'kind INCREMENTAL_BY_TIME_RANGE (time_column d, lookback 2), physical_properties (copy_partitions = TRUE), audits (not_null(columns := (v)))',
    daily,
  )
  await p.deploy(4)
  await p.sql('DELETE FROM raw.events WHERE id = 1; UPDATE raw.events SET v = NULL WHERE id = 2')
  await expect(p.run(5)).rejects.toThrow('not_null')
  expect([await p.sql('SELECT SUM(v) FROM m.a'), await p.objects('weft__m')]).toEqual([['3'], ['weft__m.m__a']])
  await p.sql('UPDATE raw.events SET v = 7 WHERE id = 2')
  await p.run(5)
  expect(sent(/^COPY/).sort()).toEqual(['COPY m__a$20230503', 'COPY m__a$20230504'])
  expect([await p.sql('SELECT id, v FROM m.a ORDER BY id'), await p.objects('weft__m')]).toEqual([
    ['0,1', '2,7', '3,1'],
    ['weft__m.m__a'],
  ])
})

test('a backfill is cut where it would write more partitions than one job may', async () => {
  const { p } = await site()
  p.model(
    'a',
    `${BY_DAY}, start '2010-01-01'`,
    'SELECT d FROM UNNEST(GENERATE_DATE_ARRAY(@start_date, @end_date)) AS d',
  )
  expect((await p.deploy(1)).plan.backfills[0].batches).toBe(2)
  expect(await p.sql("SELECT COUNT(*) = DATE_DIFF('2023-05-01', '2010-01-01', DAY) FROM m.a")).toEqual(['true'])
})

test("temporary functions serve each batch, and never reach another model's view", async () => {
  const { p } = await site({ connection: { concurrent_tasks: 1 } })
  await p.events(6)
  const defining = (factor) =>
    `CREATE TEMP FUNCTION scaled(x INT64) AS (x * ${factor}); SELECT d, scaled(v) AS v FROM raw.events ${IN_BATCH}`
  p.model('a', 'kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 1)', defining(2))
  p.model('b', BY_DAY, defining(3))
  p.model('both', 'kind VIEW', 'SELECT SUM(a.v + b.v) AS v FROM m.a JOIN m.b USING (d)')
  await p.deploy(3)
  expect(await p.sql('SELECT v FROM m.both')).toEqual(['10'])
})

test('a preview is a clone', async () => {
  const { p, sent } = await site()
  await p.events(6)
  p.model('a', BY_DAY, daily)
  await p.deploy(3)
  p.model('a', BY_DAY, daily.replace(' v ', ' v, 1 AS x, 2 AS y '))
  await p.deploy(3, { environment: 'dev', forwardOnly: true })
  expect(sent(/CLONE|ALTER/)).toEqual([
    `CREATE TABLE ${TABLE} CLONE ${TABLE}`,
    `ALTER TABLE ${TABLE} ADD COLUMN \`x\` INT64, ADD COLUMN \`y\` INT64`,
  ])
})

test('a plan shows what its queries would scan, and runs none of them', async () => {
  const { p } = await site()
  await p.events(6)
  p.model('a', BY_DAY, daily)
  p.model('b', 'kind FULL', 'SELECT COUNT(*) AS n FROM m.a')
  p.standIn.log.length = 0
  expect((await p.plan(3, { applying: false })).plan.scan).toEqual({ bytes: 6 * BYTES_PER_ROW, queries: 2, unknown: 1 })
  expect(p.standIn.log).toEqual([])
  await p.reopen()
  expect((await p.command('plan --explain').ended).output).toContain(
    'would scan at least 6 KiB. Dry runs cannot tell yet for 1 of 2.',
  )
})

describe('a batch that only appends', () => {
  async function appending(options?) {
    const { p } = await site(options)
    await p.events(9)
    p.model('a', 'kind INCREMENTAL_UNMANAGED (batch_size 1)', daily)
    await p.deploy(2)
    return p
  }
  const INSERT = /^INSERT INTO \S*m__a/

  test.each([
    ['lostReply', INSERT],
    ['lostReply', /^COMMIT/],
    ['unavailable', INSERT],
    ['backendError', INSERT],
    ['backendError', /^COMMIT/],
    ['rateLimitExceeded', INSERT],
    ['expiry', /^COMMIT/],
    ['expiry', /^BEGIN/],
  ])('is written once, despite %s at %s', async (fault, pattern) => {
    const p = await appending()
    const injected = p.standIn.inject(pattern, fault)
    await p.run(4)
    expect([injected.times, await p.sql('SELECT id FROM m.a ORDER BY id')]).toEqual([0, ['0', '1', '2']])
  })

  test("waits out a table's rate limit", async () => {
    const p = await appending()
    p.standIn.options.windowMs = 1500
    for (let i = 0; i < 24; i++) await p.sql(`DELETE FROM ${await weft.tableName(p.workspace, 'm.a')} WHERE FALSE`)
    await p.run(9)
    expect([...p.standIn.jobs.values()].some(({ error }) => error?.reason === 'rateLimitExceeded')).toBe(true)
    expect(await p.sql('SELECT COUNT(*), COUNT(DISTINCT id) FROM m.a')).toEqual(['8,8'])
  })

  test('is not tried again past a daily quota, or the limit on bytes', async () => {
    const p = await appending()
    const injected = p.standIn.inject(INSERT, 'quotaExceeded', 2)
    await expect(p.run(3)).rejects.toThrow('larger batch_size')
    expect(injected.times--).toBe(1)
    await p.reopen()
    p.configure(
      { ...p.gateway, connection: { ...p.gateway.connection, maximum_bytes_billed: BYTES_PER_ROW } },
      '',
      'bigquery',
    )
    await expect(p.run(3)).rejects.toThrow("Raise the connection's maximum_bytes_billed")
  })

  test('has its job cancelled, and leaves no session open', async () => {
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
})

test('a load whose reply is lost is loaded once, and a large result comes in pages', async () => {
  const { p } = await site()
  p.write('seeds/s.csv', `n\n${Array.from({ length: 2000 }, (_, i) => i).join('\n')}\n`)
  p.model('s', "kind SEED (path '../seeds/s.csv')", '')
  const injected = p.standIn.inject(/^LOAD/, 'lostReply')
  await p.deploy(3)
  expect([injected.times, (await p.sql('SELECT n FROM m.s')).length]).toEqual([0, 2000])
})

test('a promotion that stops midway is finished by the next run', async () => {
  const { p } = await site({ connection: { concurrent_tasks: 1 } })
  const edit = (n) => ['a', 'b'].map((name) => p.model(name, 'kind FULL', `SELECT ${n} AS n`))
  edit(1)
  p.model('gone', 'kind FULL', 'SELECT 1 AS n')
  await p.deploy(3)
  edit(2)
  p.remove('models/gone.sql')
  p.standIn.inject(/^DROP VIEW/, 'quotaExceeded')
  await expect(p.deploy(3)).rejects.toThrow('the update of the views of prod')
  await p.run(3)
  expect([await p.sql('SELECT a.n + b.n FROM m.a, m.b'), await p.objects('m')]).toEqual([['4'], ['m.a', 'm.b']])
})

test('values are exact', async () => {
  const { p } = await site()
  const { columns, rows } = await weft.fetchRows(
    p.workspace,
    "SELECT 9007199254740993 AS n, NUMERIC '0.000000001' AS x, TIMESTAMP '1969-12-31 23:59:59.999999' AS t, [STRUCT(TRUE AS ok, b'a' AS raw)] AS list",
  )
  expect(rows).toEqual([
    ['9007199254740993', '0.000000001', '1969-12-31 23:59:59.999999+00', [{ ok: true, raw: '\\x61' }]],
  ])
  expect(columns.map(({ type }) => type)).toEqual([
    'INT64',
    'NUMERIC',
    'TIMESTAMP',
    'ARRAY<STRUCT<`ok` BOOL, `raw` BYTES>>',
  ])
})

test('info names the permissions that are missing', async () => {
  const { p } = await site()
  await p.sql('CREATE SCHEMA m')
  p.model('a', 'kind FULL', 'SELECT 1 AS n')
  const missing = async (denied) => {
    p.standIn.denied = denied
    return (await weft.checkConnections(p.workspace, await p.workspace.load()))[0].missing.map((one) => one.missing)
  }
  expect(await missing(/^CREATE/)).toEqual([
    'bigquery.datasets.create on the project weft-test',
    'bigquery.tables.create on the dataset weft-test.m',
  ])
  expect(await missing(/./)).toEqual(['bigquery.jobs.create on the project weft-test'])
})
