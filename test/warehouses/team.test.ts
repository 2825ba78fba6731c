import { describe, expect, onTestFinished, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { findPostgres, startPostgres } from '../../scripts/postgres.js'
import { BY_DAY, eventually, hasPostgres, IN_BATCH, may, postgresClient, postgresDatabase, siteOn } from './sites.ts'

const ADDING = 'when_matched (WHEN MATCHED THEN UPDATE SET v = target.v + source.v)'
/** A model's query waits here for as long as a test holds the lock of that number. */
const gate = (number) => `(SELECT COUNT(*) FROM pg_advisory_xact_lock_shared(${number})) = 1`

async function team(options = {}) {
  const p = await siteOn('postgres', { dialect: 'postgres', ...options })
  await p.events(20)
  const client = await postgresClient(p.gateway.connection)
  onTestFinished(() => client.end())
  const ask = async (text) => (await client.query({ text, rowMode: 'array' })).rows.map((row) => row.join())
  return {
    p,
    ask,
    close: (number) => ask(`SELECT pg_advisory_lock(${number})`),
    open: (number) => ask(`SELECT pg_advisory_unlock(${number})`),
    reached: (count = 1) =>
      eventually(
        async () =>
          (
            await ask(
              "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
            )
          ).length >= count,
      ),
    plan: async (day, request = {}, workspace = p.another()) =>
      weft.apply(
        workspace,
        await weft.plan(workspace, await workspace.load(), { executionTime: may(day), applying: true, ...request }),
      ),
    run: async (day, options = {}, workspace = p.another()) =>
      weft.apply(workspace, await weft.planRun(workspace, { executionTime: may(day) }), options),
  }
}

describe.skipIf(!hasPostgres).each([undefined, 'postgres'])('with state in %s', (state) => {
  test('four runs at once share the work, and double nothing', async () => {
    const { p, ask } = await team({ state, connection: { concurrent_tasks: 1 } })
    const slowly = `${IN_BATCH} AND (SELECT COUNT(*) FROM pg_sleep(0.1)) = 1`
    for (const i of [0, 1, 2, 3]) {
      p.model(`log${i}`, 'kind INCREMENTAL_UNMANAGED (batch_size 2)', `SELECT id, d, v FROM raw.events ${slowly}`)
      p.model(
        `sum${i}`,
        `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 4, ${ADDING})`,
        `SELECT 1 AS k, SUM(v) AS v FROM m.log${i} ${slowly}`,
      )
    }
    await p.deploy(2)
    const runs = await Promise.all([0, 1, 2, 3].map(() => p.command('run --end 2023-05-17').ended))
    expect(
      runs.map(({ code }) => code),
      runs.map(({ output }) => output).join(),
    ).toEqual([0, 0, 0, 0])
    for (const i of [0, 1, 2, 3])
      expect(await ask(`SELECT COUNT(*), COUNT(DISTINCT id), (SELECT v FROM m.sum${i}) FROM m.log${i}`)).toEqual([
        '17,17,17',
      ])
    const counts = runs.map(({ output }) => output.match(/ filled /g)?.length ?? 0)
    expect(counts.reduce((sum, count) => sum + count)).toBe(4 * (8 + 4))
    expect(counts.filter((count) => count > 0).length).toBeGreaterThan(1)
  })

  test('of two promotions at once, one wins and the other says so', async () => {
    const { p, ask, close, open, reached, plan } = await team({ state })
    const edit = (n) => ['a', 'b'].map((name) => p.model(name, 'kind FULL', `SELECT ${n} AS n WHERE ${gate(1)}`))
    edit(0)
    await p.deploy(2)
    await close(1)
    edit(1)
    const first = plan(2)
    await reached(2)
    edit(2)
    const second = plan(2)
    await reached(4)
    await open(1)
    const results = await Promise.allSettled([first, second])
    const winner = results.findIndex(({ status }) => status === 'fulfilled')
    expect(results[1 - winner].reason.message).toContain('now at revision 2: a plan by tester got there first')
    expect(await ask('SELECT a.n, b.n FROM m.a, m.b')).toEqual([`${winner + 1},${winner + 1}`])
  })

  test("a long backfill does not hold up prod's runs, and catches up with them before it is promoted", async () => {
    const { p, ask, close, open, reached, plan, run } = await team({ state })
    p.model('source', BY_DAY, `SELECT id, d, v FROM raw.events ${IN_BATCH}`)
    p.model('a', BY_DAY, `SELECT d, v FROM m.source ${IN_BATCH}`)
    await p.deploy(4)
    await close(1)
    p.model('a', BY_DAY, `SELECT d, v * 10 AS v FROM m.source ${IN_BATCH} AND ${gate(1)}`)
    const backfill = plan(4)
    await reached()
    await run(7)
    expect(await ask('SELECT SUM(v) FROM m.a')).toEqual(['6'])
    await open(1)
    expect((await backfill).promoted).toBe(true)
    expect(await ask('SELECT SUM(v) FROM m.a')).toEqual(['60'])
  })

  test('a parent that is restated while a child is being built from it reaches that child', async () => {
    const { p, ask, close, open, reached, plan, run } = await team({ state })
    p.model('source', BY_DAY, `SELECT id, d, v FROM raw.events ${IN_BATCH}`)
    await p.deploy(4)
    await close(1)
    p.model('a', BY_DAY, `SELECT d, v FROM m.source ${IN_BATCH} AND ${gate(1)}`)
    const building = plan(4)
    await reached()
    await ask('UPDATE raw.events SET v = 100 WHERE id = 1')
    await plan(4, { restate: ['m.source'], start: '2023-05-02', end: '2023-05-02' })
    await open(1)
    await building
    await run(4)
    expect(await ask('SELECT SUM(v) FROM m.a')).toEqual(['102'])
  })

  test.each([false, true])(
    'a run whose environment is planned meanwhile follows it, or stops if asked to (%s)',
    async (stopIfSuperseded) => {
      const { p, ask, close, open, reached, plan, run } = await team({ state })
      p.model('slow', BY_DAY, `SELECT id, d FROM raw.events ${IN_BATCH} AND ${gate(1)}`)
      p.model('a', BY_DAY, `SELECT d, 1 AS v FROM m.slow ${IN_BATCH}`)
      await p.deploy(3)
      await close(1)
      const running = run(5, { stopIfSuperseded })
      await reached()
      p.model('a', BY_DAY, `SELECT d, 10 AS v FROM m.slow ${IN_BATCH}`)
      await plan(3)
      await open(1)
      expect((await running).superseded).toBe(stopIfSuperseded)
      expect(await ask('SELECT SUM(v) FROM m.a')).toEqual([stopIfSuperseded ? '20' : '40'])
    },
  )

  test('a command that has frozen loses its lease, and adds nothing when it wakes', async () => {
    const { p, ask, close, open, reached, run } = await team({ state })
    p.model('log', 'kind INCREMENTAL_UNMANAGED', `SELECT id FROM raw.events ${IN_BATCH} AND ${gate(1)}`)
    await p.deploy(3)
    await close(1)
    const frozen = p.command('run --end 2023-05-05')
    await reached()
    frozen.child.kill('SIGSTOP')
    await open(1)
    const waited = []
    const taking = run(6, { onEvent: ({ holder }) => holder && waited.push(holder) })
    await eventually(() => waited.length > 0)
    expect(waited[0]).toContain(`(PID ${frozen.child.pid})`)
    await (await p.workspace.connect('write')).store.session.execute([
      "UPDATE weft.leases SET expires = now() - INTERVAL '1 second'",
    ])
    expect((await taking).done).toHaveLength(1)
    frozen.child.kill('SIGCONT')
    expect(await frozen.ended).toMatchObject({ code: 0, output: expect.stringContaining('shared') })
    expect(await ask('SELECT COUNT(*), COUNT(DISTINCT id) FROM m.log')).toEqual(['5,5'])
  })

  test('a step that outlasts its lease keeps it, for as long as its command lives', async () => {
    const { p, close, open, reached, run } = await team({ state })
    p.model('log', 'kind INCREMENTAL_UNMANAGED', `SELECT id FROM raw.events ${IN_BATCH} AND ${gate(1)}`)
    await p.deploy(3)
    await close(1)
    p.leaseSeconds = 2
    const first = run(6)
    await reached()
    const second = run(6)
    await new Promise((resolve) => setTimeout(resolve, 3000))
    await open(1)
    expect([(await first).done.length, (await second).done.length, (await second).shared.length]).toEqual([1, 0, 1])
  })

  test('the janitor leaves alone a table that is being written, and a plan builds again what it has dropped', async () => {
    const { p, ask, close, open, reached, plan } = await team({ state })
    p.model('first', 'kind FULL', 'SELECT 1 AS n')
    p.model('second', 'kind FULL', `SELECT 2 AS n WHERE ${gate(1)}`)
    await close(1)
    const planning = plan(3)
    await reached()
    await eventually(async () => (await weft.janitor(p.another(), { ignoreTtl: true })).dropped === 1)
    await open(1)
    expect((await planning).promoted).toBe(true)
    expect(await ask('SELECT a.n, b.n FROM m.first AS a, m.second AS b')).toEqual(['1,2'])
  })

  test('Ctrl+C stops the statement on the server, and lets go of its lease', async () => {
    const { p, ask, close, reached } = await team({ state })
    p.model('a', 'kind FULL', `SELECT 1 AS n WHERE ${gate(1)}`)
    await close(1)
    const { child, ended } = p.command('plan --auto-apply')
    await reached()
    child.kill('SIGINT')
    expect((await ended).code).toBe(130)
    expect(
      await ask(
        "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())",
      ),
    ).toEqual([])
    expect((await (await p.workspace.connect('read')).store.session.query('SELECT * FROM weft.leases')).rows).toEqual(
      [],
    )
  })
})

test.skipIf(!findPostgres()).each([false, true])(
  'a server that crashes and restarts in mid-run loses nothing (state apart: %s)',
  async (apart) => {
    const server = await startPostgres(findPostgres())
    onTestFinished(() => server.stop())
    const p = await siteOn('duckdb', { dialect: 'postgres' })
    p.configure(
      {
        connection: await postgresDatabase(server.url),
        state_connection: apart ? await postgresDatabase(server.url) : undefined,
      },
      '',
      'postgres',
    )
    await p.events(20)
    p.model(
      'log',
      'kind INCREMENTAL_UNMANAGED (batch_size 1)',
      `SELECT id, d, v FROM raw.events ${IN_BATCH} AND (SELECT COUNT(*) FROM pg_sleep(0.02)) = 1`,
    )
    p.model(
      'sum',
      `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 1, ${ADDING})`,
      `SELECT 1 AS k, SUM(v) AS v FROM m.log ${IN_BATCH}`,
    )
    await p.deploy(2)
    await p.reopen()
    const { printed, ended } = p.command('run --end 2023-05-20')
    for (const step of [3, 24]) {
      await eventually(() => printed().includes(`${step}/38]`))
      await server.restart()
    }
    expect(await ended).toMatchObject({ code: 0 })
    expect(await p.sql('SELECT COUNT(*), COUNT(DISTINCT id), (SELECT v FROM m.sum) FROM m.log')).toEqual(['20,20,20'])
  },
)
