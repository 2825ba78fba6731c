import { describe, expect, test } from 'vitest'
import { BY_DAY, IN_BATCH, siteOn, WAREHOUSES } from './sites.ts'

// The expected rows follow from the source by hand, and are the same on every warehouse.

/** Values that GROUP BY takes for one, though they are spelled apart or have no hash. */
const SAME_KEYS = {
  duckdb: [
    ["'a' COLLATE NOCASE", "'A' COLLATE NOCASE"],
    ["TIMESTAMPTZ '2023-05-01 02:00:00+02'", "TIMESTAMPTZ '2023-05-01 00:00:00+00'"],
    ['0.0::DOUBLE', "'-0.0'::DOUBLE"],
    ['NULL::INT', 'NULL::INT'],
    ['1.0', '1.00'],
  ],
  postgres: [
    ['1::money', '1::money'],
    ["'a'::bpchar", "'a '::bpchar"],
    ['NULL::INT', 'NULL::INT'],
    ['1.0', '1.00'],
  ],
}

describe.each(WAREHOUSES)('on %s', (warehouse) => {
  test('tables, views, embedded models and seeds give their rows, and a run brings them up to date', async () => {
    const p = await siteOn(warehouse)
    await p.events(8)
    p.write(
      'seeds/rates.csv',
      'id,rate,note,since\n0,1.25,"tab\there, \\N ""quoted""",2023-05-01 10:00:00.123456\n1,,,\n9007199254740993,0.01,{{projectId}},\n',
    )
    p.model(
      'rates',
      "kind SEED (path '../seeds/rates.csv'), columns (id BIGINT, rate DECIMAL(10, 2), note TEXT, since TIMESTAMP)",
      '',
    )
    p.model(
      'daily',
      `kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 2)`,
      `SELECT id, d, v FROM raw.events ${IN_BATCH}`,
    )
    p.model('odd', 'kind EMBEDDED', 'SELECT id, v FROM m.daily WHERE id % 2 = 1')
    p.model('total', 'kind FULL', 'SELECT COUNT(*) AS n, SUM(v) AS "Sum Of V" FROM m.odd')
    p.model('shown', 'kind VIEW', 'SELECT n, "Sum Of V" AS v FROM m.total')
    p.model('kept', 'kind VIEW (materialized true)', 'SELECT d, COUNT(*) AS n FROM m.daily GROUP BY d')
    p.model(
      'managed',
      "kind MANAGED, physical_properties (target_lag = '1 hour')",
      'SELECT MAX(d) AS latest FROM m.daily',
    )
    await p.deploy(5)
    expect(await p.sql('SELECT id, rate, note, since FROM m.rates ORDER BY id')).toEqual([
      '0,1.25,tab\there, \\N "quoted",2023-05-01 10:00:00.123456',
      '1,null,null,null',
      '9007199254740993,0.01,{{projectId}},null',
    ])
    expect(await p.sql('SELECT n, v, latest, (SELECT COUNT(*) FROM m.kept) FROM m.shown CROSS JOIN m.managed')).toEqual(
      ['2,2,2023-05-04,4'],
    )
    await p.sql('UPDATE raw.events SET v = 10 WHERE TRUE')
    expect((await p.run(8)).built).toEqual(['daily', 'total'])
    expect(await p.sql('SELECT n, v FROM m.shown')).toEqual(['3,12'])
    expect((await p.plan(8)).plan).toMatchObject({ steps: [], promotion: undefined })
  })

  test('keyed kinds merge, with NULL keys, their own clauses and columns that only the warehouse knows', async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    const keyed = (more) => `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (k, j), batch_size 1${more})`
    const query = `SELECT id % 2 AS k, CAST(NULL AS INT) AS j, d, v FROM raw.events ${IN_BATCH}`
    p.model('latest', keyed(''), query)
    p.model('summed', keyed(', when_matched (WHEN MATCHED THEN UPDATE SET target.v = target.v + source.v)'), query)
    p.model(
      'starred',
      "kind INCREMENTAL_BY_UNIQUE_KEY (unique_key v, batch_size 1, merge_filter target.d > DATE '2023-05-01')",
      `SELECT * FROM raw.events ${IN_BATCH}`,
    )
    await p.deploy(4)
    await p.run(6)
    expect(await p.sql('SELECT k, j, d FROM m.latest ORDER BY k')).toEqual(['0,null,2023-05-05', '1,null,2023-05-04'])
    expect(await p.sql('SELECT k, v FROM m.summed ORDER BY k')).toEqual(['0,3', '1,2'])
    expect(await p.sql('SELECT id FROM m.starred ORDER BY id')).toEqual(['0', '4'])
  })

  test('two rows for one key stop the batch', async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    p.model('keyed', 'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key v)', `SELECT v, d FROM raw.events ${IN_BATCH}`)
    await p.deploy(2)
    await expect(p.run(5)).rejects.toThrow('several rows for 1 key')
    expect(await p.sql('SELECT d FROM m.keyed')).toEqual(['2023-05-01'])
  })

  test.each(SAME_KEYS[warehouse] ?? [])('%s and %s are one key', async (one, other) => {
    const p = await siteOn(warehouse, { dialect: warehouse })
    await p.sql(`CREATE SCHEMA raw; CREATE TABLE raw.keys AS SELECT 1 AS n, ${one} AS k UNION ALL SELECT 2, ${other}`)
    p.model('keyed', 'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (k, j))', 'SELECT k, 0 AS j, n FROM raw.keys')
    await expect(p.deploy(2)).rejects.toThrow('several rows for 1 key')
    p.model('keyed', 'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (k, n))', 'SELECT k, 0 AS j, n FROM raw.keys')
    await p.deploy(2)
    expect(await p.sql('SELECT n FROM m.keyed ORDER BY n')).toEqual(['1', '2'])
  })

  test('partitions are replaced, rows are appended, and a table reads itself', async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    p.model(
      'parts',
      'kind INCREMENTAL_BY_PARTITION, partitioned_by part',
      `SELECT CASE WHEN id < 2 THEN DATE '2020-01-01' END AS part, id FROM raw.events ${IN_BATCH}`,
    )
    p.model('log', 'kind INCREMENTAL_UNMANAGED', 'SELECT COUNT(*) AS n FROM raw.events WHERE d <= @end_date')
    p.model(
      'running',
      'kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 1), columns (d DATE, total BIGINT)',
      `SELECT d, v + (SELECT COALESCE(MAX(total), 0) FROM m.running WHERE d < @start_date) AS total FROM raw.events ${IN_BATCH}`,
    )
    await p.deploy(4)
    await p.run(6)
    expect(await p.sql('SELECT part, id FROM m.parts ORDER BY id')).toEqual([
      '2020-01-01,0',
      '2020-01-01,1',
      'null,3',
      'null,4',
    ])
    expect(await p.sql('SELECT n FROM m.log ORDER BY n')).toEqual(['3', '5'])
    expect(await p.sql('SELECT total FROM m.running ORDER BY d')).toEqual(['1', '2', '3', '4', '5'])
  })

  test('history is kept by time and by column, through changes, deletes and returns', async () => {
    const p = await siteOn(warehouse)
    await p.sql(`CREATE SCHEMA raw; CREATE TABLE raw.people (id INT, city TEXT, updated_at TIMESTAMP);
      INSERT INTO raw.people VALUES (1, 'Oslo', TIMESTAMP '2023-04-01'), (2, 'Lima', TIMESTAMP '2023-04-01'), (NULL, 'Pune', TIMESTAMP '2023-04-01')`)
    p.model(
      'timed',
      'kind SCD_TYPE_2_BY_TIME (unique_key id, invalidate_hard_deletes true)',
      'SELECT id, city, updated_at FROM raw.people',
    )
    p.model('checked', 'kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns [city])', 'SELECT id, city FROM raw.people')
    await p.deploy(2)
    await p.sql(
      "UPDATE raw.people SET city = 'Bern', updated_at = TIMESTAMP '2023-05-02 09:00:00' WHERE id = 1; DELETE FROM raw.people WHERE id = 2",
    )
    await p.run(3)
    await p.sql("INSERT INTO raw.people VALUES (2, 'Lima', TIMESTAMP '2023-04-01')")
    await p.run(4)
    const history = (name) =>
      p.sql(`SELECT id, city, valid_from, valid_to FROM m.${name} ORDER BY COALESCE(id, 0), valid_from`)
    expect(await history('timed')).toEqual([
      'null,Pune,1970-01-01 00:00:00,null',
      '1,Oslo,1970-01-01 00:00:00,2023-05-02 09:00:00',
      '1,Bern,2023-05-02 09:00:00,null',
      '2,Lima,1970-01-01 00:00:00,2023-05-03 02:00:00',
      '2,Lima,2023-05-03 02:00:00,null',
    ])
    expect(await history('checked')).toEqual([
      'null,Pune,1970-01-01 00:00:00,null',
      '1,Oslo,1970-01-01 00:00:00,2023-05-03 02:00:00',
      '1,Bern,2023-05-03 02:00:00,null',
      '2,Lima,1970-01-01 00:00:00,null',
    ])
  })

  test("a model's code streams one table and loads another, and a kind of the project's own writes its batch", async () => {
    const p = await siteOn(warehouse)
    await p.events(5)
    p.model('daily', BY_DAY, `SELECT id, d FROM raw.events ${IN_BATCH}`)
    p.write(
      'models/coded.ts',
      `import { defineModel, sql } from 'weft'
      export default defineModel({
        name: 'm.coded', kind: 'FULL', depends_on: ['m.daily'], columns: { id: 'INT', seen: 'TIMESTAMP', day: 'DATE', note: 'TEXT' },
        async *rows({ stream }) {
          for await (const rows of stream(sql\`SELECT id, d FROM m.daily\`))
            yield rows.map(({ id, d }) => ({ id: id * 2, seen: new Date(d + 'T12:00:00Z'), day: new Date(d), note: "it's" }))
        },
      })`,
    )
    p.write(
      'materializations/kinds.ts',
      `import { defineKind, sql } from 'weft'
      export const positive = defineKind({ write: (_, { table, batch }) => [sql\`INSERT INTO \${table} (id) SELECT id FROM \${batch} WHERE id > 0\`] })`,
    )
    p.model('own', "kind CUSTOM (materialization 'positive')", `SELECT id FROM raw.events ${IN_BATCH}`)
    await p.deploy(3)
    await p.run(4)
    expect(await p.sql('SELECT id, seen, day, note FROM m.coded ORDER BY id DESC LIMIT 1')).toEqual([
      "4,2023-05-03 12:00:00,2023-05-03,it's",
    ])
    expect(await p.sql('SELECT id FROM m.own ORDER BY id')).toEqual(['1', '2'])
  })

  test("a model's own statements run around each batch, and go back with it", async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    await p.sql('CREATE TABLE raw.calls (n INT)')
    p.model(
      'a',
      `${BY_DAY}, audits (accepted_range(column := id, max_v := 3))`,
      `CREATE TABLE IF NOT EXISTS raw.made (n INT); INSERT INTO raw.calls VALUES (1); SELECT id, d FROM raw.events ${IN_BATCH}; DELETE FROM @this_model WHERE id = 0`,
    )
    await p.deploy(3)
    await p.run(4)
    await expect(p.run(6)).rejects.toThrow('accepted_range')
    expect([await p.sql('SELECT id FROM m.a ORDER BY id'), await p.sql('SELECT COUNT(*) FROM raw.calls')]).toEqual([
      ['1', '2'],
      ['2'],
    ])
  })

  test.each(['snowflake', 'postgres', 'bigquery'])(
    'a project in the dialect of %s runs, whichever way names are folded',
    async (dialect) => {
      const p = await siteOn(warehouse, { dialect })
      await p.sql(
        "CREATE SCHEMA raw; CREATE TABLE raw.events (id INT, d DATE); INSERT INTO raw.events VALUES (1, DATE '2023-05-01'), (1, DATE '2023-05-02')",
      )
      p.model(
        'keyed',
        'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key Id, batch_size 1), audits (not_null(columns := (ID)))',
        `-- Keys.\nSELECT Id, -- The key.\n D FROM raw.events ${IN_BATCH}`,
      )
      p.model('daily', BY_DAY, `SELECT ID, d FROM m.keyed ${IN_BATCH}`)
      await p.deploy(3, { environment: 'dev' })
      await p.deploy(3)
      expect(await p.sql('SELECT a.id, b.d FROM m.keyed AS a CROSS JOIN m__dev.daily AS b')).toEqual(['1,2023-05-02'])
    },
  )
})
