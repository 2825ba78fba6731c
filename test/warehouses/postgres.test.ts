import { execFileSync } from 'node:child_process'
import { chmodSync, chownSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { driver } from '../../packages/adapter-postgres/src/index.ts'
import * as weft from '../../packages/core/src/index.ts'
import { findPostgres, startPostgres } from '../../scripts/postgres.js'
import { BY_DAY, eventually, hasPostgres, IN_BATCH, postgresClient, postgresDatabase, siteOn } from './sites.ts'

async function sessionOn(connection) {
  const adapter = await driver.open(connection, { directory: '.', readOnly: false })
  onTestFinished(() => adapter.close())
  return adapter.connect()
}

async function site(options?) {
  const p = await siteOn('postgres', { dialect: 'postgres', ...options })
  const role = `${p.gateway.connection.database}_reader`
  await p.sql(`CREATE ROLE ${role} LOGIN PASSWORD 'readers-secret'`)
  return { p, role }
}

describe.skipIf(!hasPostgres)('a session', () => {
  test('gives exact values, with their types', async () => {
    const session = await sessionOn(await postgresDatabase())
    const { columns, rows } =
      await session.query(`SELECT 9007199254740993::bigint, 0.1234567890123456789012::numeric(30, 22), 0.1::float8 + 0.2,
      '2023-05-01 00:00:00.000001+02'::timestamptz, '2023-05-01'::date, ARRAY[1.10, NULL], ARRAY[TRUE, FALSE], FALSE, 'a'::varchar(5), '\\x00ff'::bytea, '{"n": 9007199254740993}'::jsonb`)
    expect(rows).toEqual([
      [
        '9007199254740993',
        '0.1234567890123456789012',
        '0.30000000000000004',
        '2023-04-30 22:00:00.000001+00',
        '2023-05-01',
        ['1.10', null],
        [true, false],
        false,
        'a',
        '\\x00\\xff',
        '{"n": 9007199254740993}',
      ],
    ])
    expect(columns.slice(1, 9).map(({ type }) => type)).toEqual([
      'numeric(30,22)',
      'double precision',
      'timestamp with time zone',
      'date',
      'numeric[]',
      'boolean[]',
      'boolean',
      'character varying(5)',
    ])
  })

  test('fetches no more rows than are asked for, and streams the rest in pages', async () => {
    const session = await sessionOn(await postgresDatabase())
    expect((await session.query('SELECT 1 / (5 - generate_series(1, 10))', 2)).rows).toHaveLength(2)
    const sizes = []
    for await (const { rows } of session.stream('SELECT generate_series(1, 25000)'))
      sizes.push(rows.length + (await session.query('SELECT 1')).rows.length)
    expect(sizes).toEqual([10_001, 10_001, 5001])
  })

  test('a load that fails midway leaves no rows, and the session goes on', async () => {
    const { database, ...server } = await postgresDatabase()
    const session = await sessionOn({ ...server, database })
    const table = { catalog: database, schema: 'public', name: 't' }
    await session.execute(['CREATE TABLE t (n INT)'])
    async function* broken() {
      yield Array.from({ length: 50_000 }, (_, i) => [String(i)])
      throw new Error('The file ends.')
    }
    await expect(session.transaction(() => session.load(table, broken()))).rejects.toThrow('The file ends.')
    await expect(session.load(table, [['1'], ['x']])).rejects.toThrow('invalid input syntax for type integer')
    expect((await session.query('SELECT count(*) FROM t')).rows).toEqual([['0']])
  })

  test('a transaction whose failure was swallowed does not report a commit', async () => {
    const session = await sessionOn(await postgresDatabase())
    await expect(session.transaction(() => session.execute(['SELECT 1 / 0']).catch(() => {}))).rejects.toThrow(
      'rolled back',
    )
  })

  test.each([
    [{ password: 'wrong-secret' }, /password authentication failed.*Check the user and the password/s],
    [{ database: 'absent' }, /"absent" does not exist.*Create the database/s],
    [{ port: 1 }, /127.0.0.1:1: .*ECONNREFUSED.*server is running/s],
    [{ role: 'absent' }, /role "absent" does not exist.*member/s],
    [{ sslmode: 'require' }, /does not support SSL.*sslmode/s],
    [{ sslmode: 'yes' }, /Use one of disable/],
  ])('that cannot connect with %o says why', async (setting, message) => {
    await expect(sessionOn({ ...(await postgresDatabase()), ...setting })).rejects.toThrow(message)
  })
})

test.skipIf(!findPostgres())('sslmode means what it means to libpq', async () => {
  const p = await siteOn('duckdb')
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(p.directory, name))
  execFileSync(
    'openssl',
    ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-subj', '/CN=elsewhere', '-out', cert, '-keyout', key],
    { stdio: 'ignore' },
  )
  chmodSync(p.directory, 0o755)
  if (statSync(key).uid === 0) chownSync(key, Number(execFileSync('id', ['-u', 'nobody'])), 0)
  const server = await startPostgres(findPostgres(), ['ssl=on', `ssl_cert_file=${cert}`, `ssl_key_file=${key}`])
  onTestFinished(() => server.stop())
  const connection = await postgresDatabase(server.url)
  const encrypted = (settings) =>
    sessionOn({ ...connection, ...settings })
      .then((session) => session.query('SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()'))
      .then(
        ({ rows }) => rows[0][0],
        () => 'refused',
      )
  const modes = [
    {},
    { sslmode: 'disable' },
    { sslmode: 'require' },
    { sslmode: 'verify-ca' },
    { sslmode: 'verify-ca', sslrootcert: cert },
    { sslmode: 'verify-full', sslrootcert: cert },
  ]
  expect(await Promise.all(modes.map(encrypted))).toEqual([true, false, true, 'refused', true, 'refused'])
})

describe.skipIf(!hasPostgres)("a user's own view", () => {
  async function withTheirs() {
    const { p, role } = await site()
    p.model('a', 'kind FULL', 'SELECT 1 AS id, 10 AS v')
    await p.deploy(3)
    await p.sql('CREATE VIEW public.theirs AS SELECT v FROM m.a')
    return { p, role }
  }

  test('survives a rebuild, and a new column at the end', async () => {
    const { p } = await withTheirs()
    p.model('a', 'kind FULL', "SELECT 1 AS id, 20 AS v, 'x' AS note")
    await p.deploy(3)
    await p.run(4)
    await weft.janitor(p.workspace, { ignoreTtl: true })
    expect([await p.sql('SELECT * FROM theirs'), await p.objects('weft__m')]).toEqual([['20'], ['weft__m.m__a']])
  })

  test.each(['SELECT 10 AS v', 'SELECT 10 AS v, 1 AS id', 'SELECT 1 AS id, 10::bigint AS v', undefined])(
    'stops the plan before it writes: %s',
    async (query) => {
      const { p } = await withTheirs()
      if (query) p.model('a', 'kind FULL', query)
      else p.remove('models/a.sql')
      await expect(p.plan(3)).rejects.toThrow('m.a is read by public.theirs')
    },
  )

  test('stops a promotion whose types only the server knew, and the tables that it reads stay', async () => {
    const { p } = await withTheirs()
    await p.sql('CREATE TABLE public.source AS SELECT 1 AS id, 0.5 AS v')
    p.model('a', 'kind FULL', 'SELECT id, v FROM public.source')
    p.model('b', 'kind FULL', 'SELECT 1 AS n')
    await expect(p.deploy(3)).rejects.toThrow('m.a is read by public.theirs')
    expect([await p.sql('SELECT * FROM theirs'), await p.objects('m')]).toEqual([['10'], ['m.a']])
  })

  test('keeps an expired environment, and a table that nothing else uses, from being dropped', async () => {
    const { p } = await withTheirs()
    await p.sql(`CREATE MATERIALIZED VIEW public.direct AS SELECT * FROM ${await weft.tableName(p.workspace, 'm.a')}`)
    p.model('a', 'kind FULL', 'SELECT 1 AS id, 20 AS v')
    await p.deploy(3)
    p.model('a', 'kind FULL', 'SELECT 1 AS id, 30 AS v')
    await p.deploy(3, { environment: 'dev' })
    await p.sql('CREATE VIEW public.tried AS SELECT v FROM m__dev.a')
    await weft.invalidate(p.workspace, 'dev')
    const { dropped, notices } = await weft.janitor(p.workspace, { ignoreTtl: true })
    expect([dropped, notices]).toEqual([
      0,
      [expect.stringMatching(/dev stays.*public.tried/), expect.stringMatching(/m__a.* stays.*public.direct/)],
    ])
    await expect(weft.planDestroy(p.workspace)).rejects.toThrow('public.theirs')
  })
})

describe.skipIf(!hasPostgres)('on Postgres', () => {
  test("grants that were made by hand outlast a view that is made anew, and a model's own are kept in step", async () => {
    const { p, role } = await site()
    const may = (table) =>
      p.sql(
        `SELECT has_table_privilege('${role}', '${table}', 'SELECT'), has_column_privilege('${role}', '${table}', 'v', 'UPDATE')`,
      )
    p.model('a', 'kind FULL', 'SELECT 1 AS id, 10 AS v')
    p.model('b', `kind FULL, grants ('select' = ['${role.toUpperCase()}'])`, 'SELECT 1 AS id, 10 AS v')
    await p.deploy(3)
    await p.sql(`GRANT SELECT, UPDATE (v), INSERT (id) ON m.a TO ${role}; GRANT UPDATE ON m.b TO ${role}`)
    p.model('a', 'kind FULL', 'SELECT 10 AS v')
    p.model('b', `kind FULL, grants ('select' = ['${role}'])`, 'SELECT 10 AS v')
    await p.deploy(3)
    expect([await may('m.a'), await may('m.b')]).toEqual([['true,true'], ['true,false']])
  })

  test('a promotion gives way to a long reader without holding up others, and gets through afterwards', async () => {
    const { p } = await site()
    const edit = (n) => ['a', 'b'].map((name) => p.model(name, 'kind FULL', `SELECT ${n} AS n`))
    edit(1)
    await p.deploy(3)
    const [slow, other] = await Promise.all([0, 1].map(() => postgresClient(p.gateway.connection)))
    onTestFinished(() => Promise.all([slow.end(), other.end()]))
    await slow.query('BEGIN; SELECT * FROM m.b')
    edit(2)
    const promoting = p.deploy(3)
    await eventually(
      async () =>
        (await other.query("SELECT 1 FROM pg_locks WHERE NOT granted AND relation = 'm.b'::regclass")).rowCount > 0,
    )
    expect((await slow.query('SELECT n FROM m.a')).rows).toEqual([{ n: '1' }])
    expect((await other.query('SELECT a.n + b.n AS n FROM m.a, m.b')).rows).toEqual([{ n: '2' }])
    await slow.query('COMMIT')
    await promoting
    expect(await p.sql('SELECT a.n + b.n FROM m.a, m.b')).toEqual(['4'])
  })

  test('keys join by hashing, whatever their types', async () => {
    const session = await sessionOn(await postgresDatabase())
    await session.execute([
      'CREATE TABLE a AS SELECT i::bigint AS k FROM generate_series(1, 9999) AS i',
      'CREATE TABLE b AS SELECT k::int FROM a',
      'ANALYZE',
    ])
    const { rows } = await session.query(`EXPLAIN SELECT * FROM a JOIN b ON ${driver.idioms({}).equal('a.k', 'b.k')}`)
    expect(rows[0][0]).toMatch(/^(Hash|Merge) Join/)
  })

  test('a batch has statistics by the time it is joined', async () => {
    const { p } = await site()
    await p.events(4)
    const analysed = "(SELECT COUNT(*) FROM pg_catalog.pg_stats WHERE tablename = 'weft_batch')"
    p.model(
      'keyed',
      `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key v, when_matched (WHEN MATCHED THEN UPDATE SET target.id = ${analysed}))`,
      `SELECT v, 0 AS id, d FROM raw.events ${IN_BATCH}`,
    )
    await p.deploy(2)
    await p.run(3)
    expect(await p.sql('SELECT id FROM m.keyed')).toEqual(['3'])
  })

  test('an audit is read by parallel workers', async () => {
    const { p } = await site()
    const session = await sessionOn(p.gateway.connection)
    await session.execute([
      'CREATE FUNCTION reader_of(id INT) RETURNS INT PARALLEL SAFE LANGUAGE plpgsql AS $$ BEGIN RETURN pg_backend_pid(); END $$',
    ])
    p.write(
      'audits/in_workers.sql',
      'AUDIT (name in_workers);\nSELECT * FROM @this_model WHERE reader_of(id) = (SELECT pg_backend_pid())',
    )
    const audited = (more) =>
      `kind FULL, audits (in_workers), session_properties (parallel_setup_cost = 0, parallel_tuple_cost = 0, min_parallel_table_scan_size = 0, ${more})`
    p.model('numbers', audited('max_parallel_workers_per_gather = 0'), 'SELECT generate_series(1, 1000) AS id')
    await expect(p.deploy(2)).rejects.toThrow('found 1000 rows')
    p.model('numbers', audited("parallel_leader_participation = 'off'"), 'SELECT generate_series(1, 1000) AS id')
    await p.deploy(2)
    expect(await p.sql('SELECT COUNT(*) FROM m.numbers')).toEqual(['1000'])
  })

  test('statements that no transaction takes, session settings and storage options all apply', async () => {
    const { p } = await site()
    await p.events(5)
    const properties = `${BY_DAY}, physical_properties (fillfactor = 70), session_properties (work_mem = '7MB', warehouse = 'big')`
    p.model(
      'a',
      properties,
      `SELECT d, current_setting('work_mem') AS memory FROM raw.events ${IN_BATCH}; CREATE INDEX CONCURRENTLY IF NOT EXISTS by_day ON @this_model (d); VACUUM @this_model`,
    )
    p.model('b', 'kind FULL', "SELECT MAX(memory) AS theirs, current_setting('work_mem') AS own FROM m.a")
    await p.deploy(3)
    await p.run(4)
    expect(
      await p.sql(
        "SELECT * FROM m.b, (SELECT reloptions FROM pg_class JOIN pg_index ON indrelid = oid WHERE indexrelid = 'weft__m.by_day'::regclass) AS t",
      ),
    ).toEqual(['7MB,4MB,["fillfactor=70"]'])
  })

  test('a name that the server would cut is refused, and a long schema still gets its tables', async () => {
    const { p } = await site()
    const schema = 's'.repeat(60)
    p.write('models/a.sql', `MODEL (name ${schema}.${'t'.repeat(63)}, kind FULL); SELECT 1 AS n`)
    await p.deploy(3)
    expect((await p.plan(3)).plan.steps).toEqual([])
    await expect(p.plan(3, { environment: 'dev', includeUnmodified: true })).rejects.toThrow('longer than the 63 bytes')
  })

  test('info names each missing permission with its remedy, which is enough to deploy', async () => {
    const { p, role } = await site()
    await p.events(2)
    await p.sql('CREATE SCHEMA m')
    const owner = await postgresClient(p.gateway.connection)
    onTestFinished(() => owner.end())
    p.model('a', 'kind FULL', 'SELECT id FROM raw.events')
    await p.reopen()
    p.configure({ connection: { ...p.gateway.connection, user: role, password: 'readers-secret' } })
    const { code, output } = await p.command('info').ended
    expect([code, output]).toEqual([
      1,
      expect.stringMatching(
        /CREATE on the database \w+, to make weft__m, weft\n.*USAGE on the schema m.*unreadable: raw.events: permission denied/s,
      ),
    ])
    await owner.query(
      `${output.match(/GRANT .*/g).join(';')}; GRANT USAGE ON SCHEMA raw TO ${role}; GRANT SELECT ON raw.events TO ${role}`,
    )
    expect((await p.command('info').ended).code).toBe(0)
    expect((await p.deploy(3)).built).toEqual(['a'])
  })
})
