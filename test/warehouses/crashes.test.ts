import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BY_DAY, hasPostgres, IN_BATCH, postgresClient, siteOn } from './sites.ts'

// Each round changes the project or the date, kills the command at a random point, and runs the same command again.
// The rows must then be those that follow from the source by arithmetic. WEFT_KILLS sets the kills for each site.

const KILLS = Number(process.env.WEFT_KILLS ?? 3)
const SEED = Number(process.env.WEFT_SEED ?? 1)
const SITES = [
  ['duckdb', undefined],
  ['duckdb', 'duckdb'],
  ['bigquery', 'duckdb'],
  ['snowflake', undefined],
  ...(hasPostgres
    ? [
        ['postgres', undefined],
        ['postgres', 'postgres'],
        ['bigquery', 'postgres'],
        ['snowflake', 'postgres'],
      ]
    : []),
]
const ADDING = 'when_matched (WHEN MATCHED THEN UPDATE SET v = target.v + source.v)'
const date = (days) => new Date(Date.UTC(2023, 4, days)).toISOString().slice(0, 10)

function writeModels(p, version) {
  p.model('log', 'kind INCREMENTAL_UNMANAGED (batch_size 1)', `SELECT id, d, v FROM raw.events ${IN_BATCH}`)
  p.model(
    'sum',
    `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 1, ${ADDING})`,
    `SELECT 1 AS k, SUM(v) AS v FROM m.log ${IN_BATCH}`,
  )
  p.model('history', 'kind SCD_TYPE_2_BY_COLUMN (unique_key k, columns [n])', 'SELECT 1 AS k, COUNT(*) AS n FROM m.log')
  p.model(
    'daily',
    `${BY_DAY}, audits (not_null(columns := (d)))`,
    `SELECT d, v * ${version} AS version FROM m.log ${IN_BATCH}`,
  )
  p.model('whole', 'kind FULL', 'SELECT MAX(version) AS version, COUNT(*) AS n FROM m.daily')
  p.model('shown', 'kind VIEW', `SELECT ${version} AS version`)
  // Each version adds a column in place, and drops the one before.
  p.model(
    'forward',
    'kind INCREMENTAL_BY_TIME_RANGE (time_column d, forward_only true, on_destructive_change allow)',
    `SELECT d, v AS v${version} FROM raw.events ${IN_BATCH}`,
  )
  p.remove(`models/only${version - 1}.sql`, { force: true })
  p.model(`only${version}`, 'kind FULL', 'SELECT 1 AS n')
}

const VERSIONS =
  'SELECT (SELECT MAX(version) FROM m.daily), (SELECT version FROM m.whole), (SELECT version FROM m.shown)'

/** Reads the three views, until it is stopped. Gives each combination of their versions that it saw. */
async function watch(connection) {
  const client = await postgresClient(connection)
  const seen = new Set()
  let stopped = false
  const reading = (async () => {
    for (; !stopped; await sleep(2)) seen.add((await client.query({ text: VERSIONS, rowMode: 'array' })).rows[0].join())
  })()
  return async () => {
    stopped = true
    await reading.finally(() => client.end())
    return [...seen]
  }
}

const isMixed = (versions) => new Set(versions.split(',')).size > 1

test.each(SITES)(
  'on %s, with state in %s, the same command converges after kill -9',
  async (warehouse, state) => {
    const p = await siteOn(warehouse, { state, real: false })
    await p.events(28)
    let [version, days, runs, kills] = [1, 2, 0, 0]
    writeModels(p, version)
    const command = (isPlan) =>
      isPlan ? `plan --auto-apply --skip-tests --execution-time ${date(days + 1)}` : `run --end ${date(days)}`
    await p.reopen()
    expect(await p.command(command(true)).ended).toMatchObject({ code: 0 })
    await p.sql(
      `INSERT INTO raw.events SELECT id + n * 28, CAST(d + n * 28 AS DATE), v FROM raw.events CROSS JOIN (VALUES ${[1, 2, 3, 4, 5, 6, 7].map((n) => `(${n})`)}) AS t (n)`,
    )
    const stopWatching = warehouse === 'postgres' ? await watch(p.gateway.connection) : undefined
    /** How long each sort of command has worked, from its first line of output. */
    const lasted = { true: 300, false: 300 }

    async function attempt(isPlan, share) {
      await p.reopen()
      const { child, ended } = p.command(command(isPlan))
      let began = performance.now()
      child.stdout.once('data', () => {
        began = performance.now()
        if (share !== undefined) setTimeout(() => child.kill('SIGKILL'), share * lasted[isPlan])
      })
      const { code, signal, output } = await ended
      if (signal) kills++
      else expect(code, output).toBe(0)
      if (!signal && output.includes('Done in') && share !== undefined) lasted[isPlan] = performance.now() - began
      else if (signal) lasted[isPlan] *= 1.15
      return signal
    }

    const shares = fc
      .sample(
        fc.integer({ min: 0, max: 1000 }).map((n) => n / 1000),
        { seed: SEED, numRuns: 20 * KILLS, unbiased: true },
      )
      .values()
    for (let isPlan = false; kills < KILLS; isPlan = !isPlan) {
      if (isPlan) writeModels(p, ++version)
      else [days, runs] = [days + 2, runs + 1]
      // What settles one crash may crash too.
      for (let again = 0; again < 2 && (await attempt(isPlan, shares.next().value)); again++)
        if (warehouse === 'duckdb') expect((await p.sql(VERSIONS)).filter(isMixed)).toEqual([])
      await attempt(isPlan)
      expect(
        await p.sql('SELECT COUNT(*), COUNT(DISTINCT id), (SELECT v FROM m.sum), (SELECT n FROM m.whole) FROM m.log'),
      ).toEqual([`${days},${days},${days},${days}`])
      expect(await p.sql(VERSIONS)).toEqual([`${version},${version},${version}`])
      expect(await p.sql(`SELECT COUNT(*), COUNT(v${version}) FROM m.forward`)).toEqual([
        `${days},${version === 1 ? days : isPlan ? 0 : 2}`,
      ])
      expect(await p.sql('SELECT COUNT(*), COUNT(valid_to), MAX(n) FROM m.history')).toEqual([
        `${runs + 1},${runs},${days}`,
      ])
      expect((await p.objects('m')).filter((name) => name.includes('only'))).toEqual([`m.only${version}`])
      const { state: after } = await p.workspace.snapshot('read')
      expect([(await p.objects('weft__m')).length, after.unsettled]).toEqual([after.tables.size, false])
    }
    expect((await stopWatching?.())?.filter(isMixed) ?? []).toEqual([])
  },
  60_000 * KILLS,
)
