import { crc32 } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { BY_DAY, IN_BATCH, siteOn } from '../warehouses/sites.ts'
import { dbtOn, ENGINES } from './support.ts'

const typeOf = (site, name) =>
  site.sql(`SELECT table_type FROM information_schema.tables WHERE table_schema = 'm' AND table_name = '${name}'`)

describe.each(ENGINES)('from dbt, on %s', (engine) => {
  /** No model's query gives v = 9, so a 9 shows that a row was not built again. */
  async function builtByDbt(more = '') {
    const site = await dbtOn(engine, {
      'models/log.sql': `{{ config(materialized='incremental') }} select id, v from raw.events
        {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
      'models/shown.sql': "select id, v from {{ ref('log') }}",
      'models/total.sql': "{{ config(materialized='table') }} select max(v) as v from {{ ref('shown') }}",
    })
    await site.events(3)
    await site.raw(`CREATE SCHEMA m; CREATE TABLE m.log AS SELECT id, 9 AS v FROM raw.events WHERE id < 2;
      CREATE VIEW m.shown AS SELECT id, v FROM m.log; CREATE TABLE m.total AS SELECT 99 AS v ${more};
      CREATE VIEW raw.readers AS SELECT id FROM m.log`)
    return site
  }

  test('nothing is built, the next plan is empty, and the next run adds only new rows', async () => {
    const site = await builtByDbt()
    await expect(site.deploy()).rejects.toThrow(/m\.(log|total|shown)/)
    expect((await site.adopt()).adopted).toHaveLength(3)
    expect((await site.proposal()).plan.steps).toEqual([])
    expect(await site.sql('SELECT v FROM m.total')).toEqual(['99'])
    expect(await site.adopt()).toMatchObject({ adopted: [], held: 3 })
    await site.run()
    expect(await site.sql('SELECT id, v FROM m.shown ORDER BY id')).toEqual(['0,9', '1,9', '2,1'])
    expect(await site.sql('SELECT COUNT(*) FROM raw.readers')).toEqual(['3'])
  })

  test('a table with other columns is reported, and left as it is', async () => {
    const site = await builtByDbt(', 1 AS extra')
    const { left } = await site.adopt()
    expect(left).toMatchObject([{ model: 'm.total', reason: expect.stringContaining('extra') }])
    expect(await typeOf(site, 'total')).toEqual(['BASE TABLE'])
  })

  test('undoing gives the tables their names again, with the rows added since', async () => {
    const site = await builtByDbt()
    await site.adopt()
    await site.run()
    expect(await typeOf(site, 'log')).toEqual(['VIEW'])
    await weft.undoAdoption(site.workspace)
    expect(await typeOf(site, 'log')).toEqual(['BASE TABLE'])
    expect(await site.sql('SELECT COUNT(*) FROM m.shown JOIN raw.readers USING (id)')).toEqual(['3'])
  })

  test('it can be repeated after a break at any write', async () => {
    for (let allowed = 0, isCut = true; isCut; allowed++) {
      const site = await builtByDbt()
      const { session } = await site.workspace.connect('write')
      const execute = session.execute.bind(session)
      let writes = 0
      session.execute = (all) => (writes++ === allowed ? Promise.reject(new Error('cut')) : execute(all))
      await site.adopt().catch((error) => expect(error.message).toBe('cut'))
      isCut = writes > allowed
      expect(isCut || allowed > 1).toBe(true)
      await site.reopen()
      await site.adopt()
      await site.run()
      expect(await site.sql('SELECT id, v FROM m.shown ORDER BY id')).toEqual(['0,9', '1,9', '2,1'])
    }
  })
})

test.each(['bigquery', 'snowflake'])('from dbt, on %s', async (type) => {
  const site = await dbtOn(type, {
    'models/log.sql': `{{ config(materialized='incremental') }} select id, v from raw.events
      {% if is_incremental() %} where id > (select max(id) from {{ this }}) {% endif %}`,
    'models/shown.sql': "select id, v from {{ ref('log') }}",
  })
  await site.events(3)
  await site.sql(`CREATE SCHEMA m; CREATE TABLE m.log AS SELECT id, 9 AS v FROM raw.events WHERE id < 2;
    CREATE VIEW m.shown AS SELECT id, v FROM m.log`)
  expect((await site.adopt()).adopted).toHaveLength(2)
  expect((await site.proposal()).plan.steps).toEqual([])
  await site.run()
  await weft.undoAdoption(site.workspace)
  expect(await site.sql('SELECT id, v FROM m.shown ORDER BY id')).toEqual(['0,9', '1,9', '2,1'])
})

test.each(ENGINES)(
  'from SQLMesh, on %s: its ranges count as filled, and its table leaves its reach',
  async (engine) => {
    const site = await siteOn(engine)
    const query = `SELECT id, d, v FROM raw.events ${IN_BATCH}`
    site.model('a', BY_DAY, query)
    await site.events(4)
    const name = `"${site.workspace.settings.defaultCatalog}"."m"."a"`
    const fingerprint = { data_hash: '1', metadata_hash: '2', parent_data_hash: '0', parent_metadata_hash: '0' }
    const entry = {
      name,
      version: '77',
      physical_schema: 'sqlmesh__m',
      kind_name: 'INCREMENTAL_BY_TIME_RANGE',
      fingerprint,
    }
    const id = crc32('1;2;0;0')
    const { session } = await site.workspace.connect('write')
    await session.execute([
      `CREATE SCHEMA sqlmesh; CREATE SCHEMA sqlmesh__m; CREATE SCHEMA m;
    CREATE TABLE sqlmesh__m.m__a__77 AS SELECT id, d, 9 AS v FROM raw.events WHERE id < 2;
    CREATE VIEW m.a AS SELECT * FROM sqlmesh__m.m__a__77;
    CREATE TABLE sqlmesh._environments AS SELECT 'prod' AS name, 1 AS finalized_ts, $$${JSON.stringify([entry])}$$ AS snapshots;
    CREATE TABLE sqlmesh._snapshots AS SELECT '${name}' AS name, '${id}' AS identifier, $$${JSON.stringify({ node: { query: { sql: query } } })}$$ AS snapshot;
    CREATE TABLE sqlmesh._intervals AS SELECT '${name}' AS name, '${id}' AS identifier, '77' AS version, 1 AS created_ts,
      ${Date.UTC(2023, 4, 1)} AS start_ts, ${Date.UTC(2023, 4, 3)} AS end_ts, FALSE AS is_dev, FALSE AS is_removed`,
    ])
    await site.reopen()
    site.now = Date.UTC(2023, 4, 5)
    const project = await site.workspace.load()
    await weft.adopt(site.workspace, project, await weft.planAdoption(site.workspace, project))
    expect(await site.objects('sqlmesh__m')).not.toContain('sqlmesh__m.m__a__77')
    expect(await site.sql('SELECT v FROM m.a')).toEqual(['9', '9'])
    await site.succeed(await weft.planRun(site.workspace, {}))
    expect(await site.sql('SELECT v FROM m.a ORDER BY id')).toEqual(['9', '9', '1', '1'])
  },
)
