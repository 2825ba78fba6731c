import { describe, expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { BY_DAY, IN_BATCH, may, siteOn, WAREHOUSES } from './sites.ts'

// Ways in which a tool of this kind can lose or spoil data. Each story ends with what a reader sees.

const visits = (v = 'v') => `SELECT id, d, ${v} AS v FROM raw.events ${IN_BATCH}`
const on = (day) => ({ start: `2023-05-0${day}`, end: `2023-05-0${day}` })

describe.each(WAREHOUSES)('on %s', (warehouse) => {
  async function deployed(day, kind = BY_DAY) {
    const p = await siteOn(warehouse)
    await p.events(9)
    p.model('visits', kind, visits())
    await p.deploy(day)
    return p
  }

  test('development leaves prod alone, and its tables are promoted as they are', async () => {
    const p = await deployed(5)
    p.model('visits', BY_DAY, visits('v + 4'))
    await p.deploy(5, { environment: 'dev' })
    expect(await p.sql('SELECT (SELECT SUM(v) FROM m.visits), (SELECT SUM(v) FROM m__dev.visits)')).toEqual(['4,20'])
    await p.sql('UPDATE raw.events SET v = 0 WHERE TRUE')
    expect((await p.deploy(5)).built).toEqual([])
    expect(await p.sql('SELECT SUM(v) FROM m.visits')).toEqual(['20'])
  })

  test('an edit rebuilds the readers of its column, and no others', async () => {
    const p = await deployed(4)
    p.model('counted', 'kind FULL', 'SELECT COUNT(id) AS n FROM m.visits')
    p.model('added', 'kind FULL', 'SELECT SUM(v) AS n FROM m.visits')
    await p.deploy(4)
    p.model('visits', BY_DAY, visits('v + 1'))
    expect((await p.deploy(4)).built).toEqual(['added', 'visits'])
    expect(await p.sql('SELECT c.n, a.n FROM m.counted AS c CROSS JOIN m.added AS a')).toEqual(['3,6'])
  })

  test("a preview's partial history never becomes prod's", async () => {
    const p = await deployed(7)
    p.model('so_far', BY_DAY, 'SELECT d, SUM(v) OVER (ORDER BY d) AS v FROM m.visits WHERE d <= @end_date')
    await p.deploy(7)
    p.model('visits', BY_DAY, visits('v * 3'))
    await p.deploy(7, { environment: 'dev', start: '2023-05-05' })
    await p.deploy(7)
    expect(await p.sql('SELECT MAX(v) FROM m.so_far')).toEqual(['18'])
  })

  test('a restatement reaches totals, leaves no gap when prod is behind, and outlasts a revert', async () => {
    const p = await deployed(5)
    const adding = 'when_matched (WHEN MATCHED THEN UPDATE SET v = target.v + source.v)'
    p.model(
      'totals',
      `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 2, ${adding})`,
      `SELECT 1 AS k, SUM(v) AS v FROM m.visits ${IN_BATCH}`,
    )
    await p.deploy(5)
    p.model('visits', BY_DAY, visits('v * 2'))
    await p.deploy(5)
    await p.sql('UPDATE raw.events SET v = 50 WHERE id = 1')
    await p.deploy(6, { restate: ['m.visits'], ...on(2) })
    await p.run(6)
    expect(await p.sql('SELECT v FROM m.totals')).toEqual(['108'])
    await p.succeed(await weft.planRevert(p.workspace, { executionTime: may(6), applying: true }))
    expect(await p.sql('SELECT v, (SELECT SUM(v) FROM m.visits) FROM m.totals')).toEqual(['54,54'])
  })

  test('a late row that a lookback finds reaches the children, and a run reads no older day', async () => {
    const p = await deployed(5, 'kind INCREMENTAL_BY_TIME_RANGE (time_column d, lookback 1)')
    p.model('daily', BY_DAY, `SELECT d, SUM(v) AS v FROM m.visits ${IN_BATCH} GROUP BY d`)
    await p.deploy(5)
    await p.sql("INSERT INTO raw.events VALUES (70, DATE '2023-05-04', 100), (71, DATE '2023-05-01', 1000)")
    await p.run(6)
    expect(await p.sql('SELECT SUM(v) FROM m.daily')).toEqual(['105'])
  })

  test('a child computes no day that its slower parent lacks', async () => {
    const p = await deployed(3, `${BY_DAY}, cron '0 0 * * 0'`)
    p.model('daily', BY_DAY, `SELECT id, d FROM m.visits ${IN_BATCH}`)
    await p.deploy(3)
    await p.run(5)
    await p.run(8)
    expect(await p.sql('SELECT COUNT(*), MAX(d) FROM m.daily')).toEqual(['6,2023-05-06'])
  })

  test('a rebuild stops where the source has purged history, and readers follow where it has changed', async () => {
    const p = await deployed(5)
    p.model('daily', BY_DAY, `SELECT d, v FROM m.visits ${IN_BATCH}`)
    await p.deploy(5)
    await p.sql('DELETE FROM raw.events WHERE id = 0; UPDATE raw.events SET v = 7 WHERE id = 2')
    p.model('visits', BY_DAY, visits('1 AS more, v'))
    await expect(p.deploy(5)).rejects.toThrow('no rows for 2023-05-01')
    expect(await p.sql('SELECT COUNT(*) FROM m.visits')).toEqual(['4'])
    await p.deploy(5, { allowDestructive: ['m.visits'] })
    await p.run(5)
    expect(await p.sql('SELECT COUNT(*), SUM(v) FROM m.daily')).toEqual(['3,9'])
  })

  test('timestamps are compared by their interval', async () => {
    const p = await siteOn(warehouse)
    await p.events(4)
    const query = (more) => `SELECT CAST(d AS TIMESTAMP) + INTERVAL 5 HOUR AS t${more} FROM raw.events ${IN_BATCH}`
    p.model('stamped', 'kind INCREMENTAL_BY_TIME_RANGE (time_column t)', query(''))
    await p.deploy(4)
    await p.sql('DELETE FROM raw.events WHERE id = 1')
    p.model('stamped', 'kind INCREMENTAL_BY_TIME_RANGE (time_column t)', query(', v'))
    await expect(p.deploy(4)).rejects.toThrow('no rows for 2023-05-02 00:00:00')
  })

  test("someone's own table is neither replaced nor cleaned up", async () => {
    const p = await deployed(3)
    await p.sql('CREATE TABLE m.theirs AS SELECT 5 AS n')
    p.model('theirs', 'kind FULL', 'SELECT 1 AS n')
    await expect(p.deploy(3)).rejects.toThrow(/m.theirs that Weft did not make/i)
    await p.deploy(3, { environment: 'dev' })
    await p.sql('CREATE TABLE m__dev.notes AS SELECT 6 AS n')
    await weft.invalidate(p.workspace, 'dev', { sync: true })
    await weft.janitor(p.workspace, { ignoreTtl: true })
    expect(await p.objects('m', 'm__dev', 'weft__m')).toEqual([
      'm.theirs',
      'm.visits',
      'm__dev.notes',
      'weft__m.m__visits',
    ])
    await weft.destroy(p.workspace, await weft.planDestroy(p.workspace))
    expect(await p.objects('m', 'm__dev', 'weft__m', 'weft')).toEqual(['m.theirs', 'm__dev.notes'])
  })

  test('a column that a child reads cannot go, and nothing is built', async () => {
    const p = await deployed(3)
    p.model('added', 'kind FULL', 'SELECT SUM(v) AS n FROM m.visits')
    await p.deploy(3)
    p.model('visits', BY_DAY, `SELECT id, d FROM raw.events ${IN_BATCH}`)
    await expect(p.deploy(3)).rejects.toThrow('models/added.sql')
    expect(await p.objects('weft__m')).toHaveLength(2)
  })

  test('a table that was dropped is built again', async () => {
    const p = await deployed(4)
    const table = await weft.tableName(p.workspace, 'm.visits')
    const warehouseItself = await p.workspace.connect('write')
    await warehouseItself.session.execute([`DROP TABLE ${table}${warehouse === 'postgres' ? ' CASCADE' : ''}`])
    warehouseItself.writes++
    await p.deploy(4)
    expect(await p.sql('SELECT COUNT(*) FROM m.visits')).toEqual(['3'])
  })

  test('state that is exported and imported elsewhere goes on from where it was', async () => {
    const p = await deployed(4, 'kind INCREMENTAL_UNMANAGED')
    const exported = await weft.exportState(p.workspace)
    await p.reopen()
    p.configure({ ...p.gateway, state_connection: { type: 'duckdb', database: 'moved.db' } })
    expect((await weft.importState(p.workspace, exported)).unfinished).toEqual([])
    await p.run(6)
    expect(await p.sql('SELECT COUNT(*), COUNT(DISTINCT id) FROM m.visits')).toEqual(['5,5'])
  })

  test('the tools that read the warehouse work on it', async () => {
    const p = await deployed(4, `${BY_DAY}, grain id, audits (not_null(columns := (id)))`)
    p.write('seeds/few.csv', 'id\n1\n2\n')
    p.model('few', "kind SEED (path '../seeds/few.csv')", '')
    p.model('unbuilt', 'kind FULL', 'SELECT COUNT(*) AS n FROM m.visits JOIN m.few USING (id)')
    expect((await weft.evaluate(p.workspace, 'm.unbuilt')).rows).toEqual([['2']])
    p.model('visits', `${BY_DAY}, grain id, audits (not_null(columns := (id)))`, `${visits('v + id % 2')} AND id > 0`)
    await p.deploy(4, { environment: 'dev' })
    expect((await weft.audit(p.workspace, await p.workspace.load())).map(({ failure }) => failure)).toEqual([undefined])
    const { diffs } = await weft.tableDiff(p.workspace, {
      source: 'prod',
      target: 'dev',
      select: ['m.visits'],
      sample: 5,
    })
    expect(diffs[0]).toMatchObject({ source: { rows: 3, only: 1 }, target: { rows: 2, only: 0 }, same: 1, changed: 1 })
    const [{ changes }] = await weft.createExternalModels(p.workspace)
    expect(changes.map(({ name }) => name.toLowerCase())).toEqual(['raw.events'])
    await p.deploy(4)
    expect(await p.sql('SELECT SUM(v) FROM m.visits')).toEqual(['3'])
    expect(await weft.checkConnections(p.workspace, await p.workspace.load())).toContainEqual(
      expect.objectContaining({ purpose: 'warehouse', faults: [], missing: [], unreadable: [] }),
    )
  })

  test('a pull fills a local gateway, on which the same models run', async () => {
    const p = await siteOn(warehouse)
    await p.events(9)
    await p.sql(
      `CREATE TABLE raw.odd AS SELECT CAST(1.5 AS DECIMAL(10, 2)) AS price, TIMESTAMPTZ '2023-05-01 10:00:00.25+02' AS seen, TRUE AS ok, CAST(NULL AS TEXT) AS note, CAST('{"a": [1]}' AS JSON) AS doc`,
    )
    p.model('visits', BY_DAY, visits())
    p.model('odd', 'kind VIEW', 'SELECT price + 1 AS price, seen, ok, note, doc FROM raw.odd')
    await p.reopen()
    p.write(
      'config.yaml',
      `model_defaults: {dialect: duckdb, start: 2023-05-01}\ngateways: ${JSON.stringify({ local: { connection: { type: 'duckdb', database: 'local.db' } }, far: p.gateway })}`,
    )
    expect(await weft.pull(p.workspace, { from: 'far', limit: 5 })).toEqual([
      { source: 'raw.events', rows: 5 },
      { source: 'raw.odd', rows: 1 },
    ])
    await weft.pull(p.workspace, { from: 'far', sources: ['raw.events'], where: "d > DATE '2023-05-06'" })
    await p.deploy(10)
    expect(await p.sql('SELECT MIN(id), COUNT(*) FROM m.visits')).toEqual(['6,3'])
    expect(await p.sql("SELECT price, seen, ok, note, doc->>'$.a[0]' FROM m.odd")).toEqual([
      '2.5,2023-05-01 08:00:00.25+00,true,null,1',
    ])
    await p.sql('CREATE OR REPLACE TABLE raw.odd AS SELECT 1 AS mine')
    expect((await weft.pull(p.workspace, { from: 'far', sources: ['raw.odd'] }))[0].failure).toContain('--overwrite')
    expect(await p.sql('FROM raw.odd')).toEqual(['1'])
  })
})
