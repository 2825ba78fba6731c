import { describe, expect, test } from 'vitest'
import { BY_DAY, days, IN_BATCH, newProject } from './support/project.ts'

async function deployed(properties, query, day = 3, setUp = days(10)) {
  const p = newProject()
  await p.sql(setUp)
  p.model('t', properties, query)
  await p.deploy(day)
  return p
}

describe('a time range', () => {
  test.each([
    ['a date', 'd', 'd'],
    ['a timestamp', 'd + INTERVAL 23 HOUR', 'd'],
    ['a zoned timestamp', '(d + INTERVAL 1 HOUR)::TIMESTAMPTZ', 'd'],
    ['ISO text', 'd::TEXT', 'd'],
    ['text in a format', "strftime(d, '%Y/%m/%d')", "(d, '%Y/%m/%d')"],
    ['text in the notation of other dialects', 'd::TEXT', "(d, 'YYYY-MM-dd')"],
    ['a number', "strftime(d, '%Y%m%d')::INT", "(d, '%Y%m%d')"],
  ])('keeps only the batch’s rows when its column is %s', async (_, value, timeColumn) => {
    const p = await deployed(
      `kind INCREMENTAL_BY_TIME_RANGE (time_column ${timeColumn})`,
      `SELECT id, ${value} AS d FROM raw.events`,
    )
    await p.run(5)
    expect(await p.sql('SELECT id FROM m.t ORDER BY id')).toEqual(['0', '1', '2', '3'])
  })

  test('of an hour keeps the rest of its day when its column is a date', async () => {
    const hours =
      "CREATE TABLE main.hours AS SELECT range AS t FROM range(TIMESTAMP '2023-05-01', TIMESTAMP '2023-05-04', INTERVAL 1 HOUR)"
    const p = await deployed(
      `${BY_DAY}, cron '@hourly'`,
      'SELECT t::DATE AS d, t FROM main.hours WHERE t BETWEEN @start_ts AND @end_ts',
      2,
      hours,
    )
    await p.run(2, { executionTime: '2023-05-02 05:00' })
    expect(await p.sql("SELECT count(*), count(DISTINCT t) FROM m.t WHERE t < '2023-05-02 05:00'")).toEqual(['29,29'])
  })

  test('that reads itself builds on each batch, and a restatement goes on to the present', async () => {
    const properties = 'kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 1), columns (d DATE, total INT)'
    const query = `SELECT d, v + COALESCE((SELECT total FROM m.t WHERE t.d = e.d - 1), 0) AS total FROM raw.events AS e ${IN_BATCH}`
    const p = await deployed(properties, query, 5)
    await p.sql("UPDATE raw.events SET v = 10 WHERE d = '2023-05-02'")
    await p.deploy(5, { restate: ['m.t'], start: '2023-05-02', end: '2023-05-02' })
    expect(await p.sql('SELECT total FROM m.t ORDER BY d')).toEqual(['1', '11', '12', '13'])
  })
})

describe('a unique key', () => {
  const LATEST = `SELECT id % 2 AS k, d, v FROM raw.events ${IN_BATCH}`

  test('keeps the latest row of each key', async () => {
    const p = await deployed('kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 1)', LATEST, 6)
    expect(await p.sql('SELECT k, d FROM m.t ORDER BY k')).toEqual(['0,2023-05-05', '1,2023-05-04'])
  })

  test('that a batch repeats is an error which names it', async () => {
    const p = await deployed('kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k)', LATEST)
    await expect(p.run(6)).rejects.toThrow('several rows for 1 key')
    expect(await p.sql('SELECT max(d) FROM m.t')).toEqual(['2023-05-02'])
  })

  test('updates as when_matched says', async () => {
    const matched = 'when_matched (WHEN MATCHED AND source.k = 0 THEN UPDATE SET target.v = target.v + source.v)'
    const p = await deployed(`kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 1, ${matched})`, LATEST, 6)
    expect(await p.sql('FROM m.t ORDER BY k')).toEqual(['0,2023-05-01,3', '1,2023-05-02,1'])
  })

  test('inserts again a key that merge_filter hides', async () => {
    const p = await deployed(
      'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k, batch_size 1, merge_filter target.k = 0)',
      LATEST,
      5,
    )
    expect(await p.sql('SELECT k, d FROM m.t ORDER BY d')).toEqual(['1,2023-05-02', '0,2023-05-03', '1,2023-05-04'])
  })

  test('loses, in a restatement, the keys that its source has lost', async () => {
    const p = await deployed(
      'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, batch_size 2)',
      `SELECT id, d FROM raw.events ${IN_BATCH}`,
      6,
    )
    await p.sql('DELETE FROM raw.events WHERE id = 1')
    await p.deploy(6, { restate: ['m.t'], start: '2023-05-04' })
    expect(await p.sql('SELECT id FROM m.t ORDER BY id')).toEqual(['0', '2', '3', '4'])
  })
})

test('by partition replaces the partitions that a batch gives, and keeps the others', async () => {
  const p = await deployed(
    'kind INCREMENTAL_BY_PARTITION, partitioned_by part',
    `SELECT id, id % 3 AS part FROM raw.events ${IN_BATCH}`,
    4,
  )
  await p.run(5)
  expect(await p.sql('SELECT id FROM m.t ORDER BY id')).toEqual(['1', '2', '3'])
})

test('an unmanaged model appends, and is not replayed when its parent is restated', async () => {
  const p = await deployed(BY_DAY, `SELECT d, v FROM raw.events ${IN_BATCH}`)
  p.model('log', 'kind INCREMENTAL_UNMANAGED', `SELECT d, v FROM m.t ${IN_BATCH}`)
  await p.deploy(3)
  await p.sql('UPDATE raw.events SET v = 2')
  await p.deploy(3, { restate: ['m.t'] })
  await p.run(4)
  expect(await p.sql('SELECT v FROM m.log ORDER BY d')).toEqual(['1', '1', '2'])
})

test('a materialized view, an embedded model and a seed give their rows to readers', async () => {
  const p = newProject()
  p.write('seeds/s.csv', 'n\n1\n2\n')
  p.model('s', "kind SEED (path '../seeds/s.csv')", '')
  p.model('e', 'kind EMBEDDED', 'SELECT n * 2 AS n FROM m.s')
  p.model('v', 'kind VIEW (materialized true)', 'SELECT sum(m.e.n) AS n FROM m.e')
  await p.deploy(3)
  expect(
    await p.sql(
      "SELECT n, (SELECT list(view_name ORDER BY 1) FROM duckdb_views() WHERE schema_name = 'm')::TEXT FROM m.v",
    ),
  ).toEqual(['6,[s, v]'])
})

test('an unmanaged model with insert_overwrite replaces partitions', async () => {
  const properties = 'kind INCREMENTAL_UNMANAGED (insert_overwrite true, batch_size 1), partitioned_by k'
  const p = await deployed(properties, `SELECT id % 2 AS k, id FROM raw.events ${IN_BATCH}`, 6)
  expect(await p.sql('FROM m.t ORDER BY k')).toEqual(['0,4', '1,3'])
})

test('a key may be an expression, and a NULL in it matches a NULL', async () => {
  const properties = 'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key (id % 2, nothing), batch_size 1)'
  const p = await deployed(properties, `SELECT id, NULL::INT AS nothing FROM raw.events ${IN_BATCH}`, 6)
  expect(await p.sql('SELECT id FROM m.t ORDER BY id')).toEqual(['3', '4'])
})

describe('SCD type 2', () => {
  const PEOPLE =
    "CREATE TABLE main.people AS FROM (VALUES (1, 'a', TIMESTAMP '2023-04-01'), (2, 'b', TIMESTAMP '2023-04-01')) p(id, city, updated_at)"
  const QUERY = 'SELECT id, city, updated_at FROM main.people'
  const rows = (p) =>
    p.sql(
      "SELECT id, city, strftime(valid_from, '%y-%m-%d'), strftime(valid_to, '%y-%m-%d') FROM m.t ORDER BY id, valid_from",
    )
  const move = (p, city, day) =>
    p.sql(`UPDATE main.people SET city = '${city}', updated_at = '2023-05-0${day} 01:00' WHERE id = 1`)

  test('by time closes a row when updated_at rises, and a deleted key that returns opens where it closed', async () => {
    const p = await deployed('kind SCD_TYPE_2_BY_TIME (unique_key id, invalidate_hard_deletes true)', QUERY, 3, PEOPLE)
    await move(p, 'c', 3)
    await p.sql('DELETE FROM main.people WHERE id = 2')
    await p.run(4)
    await p.sql("INSERT INTO main.people VALUES (2, 'b', '2023-04-01'), (3, 'n', '2023-05-04')")
    await p.run(5)
    expect(await rows(p)).toEqual([
      '1,a,70-01-01,23-05-03',
      '1,c,23-05-03,null',
      '2,b,70-01-01,23-05-04',
      '2,b,23-05-04,null',
      '3,n,70-01-01,null',
    ])
  })

  test('by column closes a row when a listed column differs, at the time of the run', async () => {
    const p = await deployed('kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns (city))', QUERY, 3, PEOPLE)
    await p.sql(
      "UPDATE main.people SET city = NULL WHERE id = 1; UPDATE main.people SET updated_at = now(); INSERT INTO main.people VALUES (3, 'n', NULL)",
    )
    await p.run(5)
    await p.run(6)
    expect(await rows(p)).toEqual([
      '1,a,70-01-01,23-05-05',
      '1,null,23-05-05,null',
      '2,b,70-01-01,null',
      '3,n,23-05-05,null',
    ])
  })

  test.each([
    ['SCD_TYPE_2 (unique_key id, updated_at_as_valid_from true)', '23-04-01', '23-05-03'],
    ['SCD_TYPE_2_BY_COLUMN (unique_key id, columns *, execution_time_as_valid_from true)', '23-05-03', '23-05-04'],
    ['SCD_TYPE_2_BY_COLUMN (unique_key id, columns city, updated_at_name updated_at)', '70-01-01', '23-05-03'],
  ])('opens and closes rows as %s says', async (kind, opened, changed) => {
    const p = await deployed(`kind ${kind}`, QUERY, 3, PEOPLE)
    await move(p, 'c', 3)
    await p.sql('DELETE FROM main.people WHERE id = 2')
    await p.run(4)
    expect(await rows(p)).toEqual([`1,a,${opened},${changed}`, `1,c,${changed},null`, `2,b,${opened},null`])
  })

  test('by column opens a key that returns at the time of the run, in columns of the type given', async () => {
    const kind = 'SCD_TYPE_2_BY_COLUMN (unique_key id, columns city, invalidate_hard_deletes true, time_data_type DATE)'
    const p = await deployed(`kind ${kind}`, `${QUERY} WHERE id = 2 AND @execution_ds <> '2023-05-04'`, 3, PEOPLE)
    for (const day of [4, 6]) await p.run(day)
    expect(await p.sql('SELECT valid_from, valid_to FROM m.t ORDER BY 1')).toEqual([
      '1970-01-01,2023-05-04',
      '2023-05-06,null',
    ])
  })

  test('refuses two rows for one key', async () => {
    const both = deployed('kind SCD_TYPE_2 (unique_key updated_at)', QUERY, 3, PEOPLE)
    await expect(both).rejects.toThrow('several rows for 1 key')
  })

  test('is rewound to how it stood, and goes on from there', async () => {
    const p = await deployed('kind SCD_TYPE_2 (unique_key id)', QUERY, 3, PEOPLE)
    p.model('n', 'kind FULL', 'SELECT count(*) AS n FROM m.t')
    await p.deploy(3)
    await move(p, 'c', 3)
    await p.run(4)
    await move(p, 'wrong', 5)
    await p.run(6)
    await move(p, 'c', 3)
    await p.deploy(6, { rewind: ['m.t'], rewindTo: '2023-05-05' })
    expect(await rows(p)).toEqual(['1,a,70-01-01,23-05-03', '1,c,23-05-03,null', '2,b,70-01-01,null'])
    expect(await p.sql('FROM m.n')).toEqual(['3'])
  })

  test('keeps its history through an edit, and refuses a change of kind that would lose it', async () => {
    const p = await deployed('kind SCD_TYPE_2 (unique_key id)', QUERY, 3, PEOPLE)
    await move(p, 'c', 3)
    await p.run(4)
    p.model('t', 'kind SCD_TYPE_2 (unique_key id)', 'SELECT id, 7 AS extra, city, updated_at FROM main.people')
    await p.deploy(4)
    expect(await rows(p)).toHaveLength(3)
    p.model('t', 'kind FULL', QUERY)
    await expect(p.plan(4)).rejects.toThrow('holds history')
  })
})

describe('a forward-only change', () => {
  const edit = (p, items, properties = BY_DAY) =>
    p.model('t', properties, `SELECT ${items} FROM raw.events ${IN_BATCH}`)
  const start = () => deployed(BY_DAY, `SELECT d, v FROM raw.events ${IN_BATCH}`, 4)

  test('is previewed in a copy, and in prod applies from now on', async () => {
    const p = await start()
    edit(p, 'id, d, v * 2 AS v')
    p.model('total', 'kind FULL', 'SELECT sum(v) AS v FROM m.t')
    await p.deploy(4, { environment: 'dev', forwardOnly: true })
    expect(await p.sql('FROM m__dev.t ORDER BY d')).toEqual([
      'null,2023-05-01,1',
      'null,2023-05-02,1',
      '2,2023-05-03,2',
    ])
    expect(await p.sql('SELECT count(*) FROM (DESCRIBE m.t)')).toEqual(['2'])
    await p.deploy(4)
    expect(await p.sql('FROM m.total')).toEqual(['3'])
    await p.run(5)
    expect(await p.sql('SELECT id, v FROM m.t ORDER BY d')).toEqual(['null,1', 'null,1', 'null,1', '3,2'])
  })

  test('reaches back to --effective-from, and going back undoes what it wrote', async () => {
    const p = await start()
    edit(p, 'd, v * 2 AS v')
    await p.deploy(4, { forwardOnly: true, effectiveFrom: '2023-05-03' })
    await p.run(5)
    expect(await p.sql('SELECT v FROM m.t ORDER BY d')).toEqual(['1', '1', '2', '2'])
    edit(p, 'd, v')
    await p.sql("DELETE FROM raw.events WHERE d < '2023-05-03'")
    await p.deploy(5)
    expect(await p.sql('SELECT v FROM m.t ORDER BY d')).toEqual(['1', '1', '1', '1'])
  })

  test.each([
    ['drops a column', 'd', 'would drop v'],
    ['narrows a type', 'd, v::TEXT AS v', 'from INTEGER to VARCHAR'],
  ])('that %s stops unless it is allowed', async (_, items, message) => {
    const p = await start()
    edit(p, items)
    await expect(p.deploy(4, { forwardOnly: true })).rejects.toThrow(message)
    expect(await p.sql('SELECT sum(v) FROM m.t')).toEqual(['3'])
    await p.deploy(4, { forwardOnly: true, allowDestructive: ['m.t'] })
    expect(await p.sql('SELECT count(*) FROM m.t')).toEqual(['3'])
  })

  test.each([
    ['error', undefined],
    ['ignore', ['2023-05-04,1']],
    ['allow', ['2023-05-04,1,3']],
  ])('that adds a column follows on_additive_change %s', async (policy, expected) => {
    const p = await start()
    edit(
      p,
      'd, v, id',
      `kind INCREMENTAL_BY_TIME_RANGE (time_column d, forward_only true, on_additive_change ${policy})`,
    )
    if (!expected) return expect(p.plan(4)).rejects.toThrow('adds id')
    await p.deploy(4)
    await p.run(5)
    expect(await p.sql('FROM m.t ORDER BY d DESC LIMIT 1')).toEqual(expected)
  })

  test('that fails leaves prod’s table as it was', async () => {
    const p = await start()
    edit(p, "d, error('no') AS w")
    await expect(
      p.deploy(4, { forwardOnly: true, effectiveFrom: '2023-05-02', allowDestructive: ['m.t'] }),
    ).rejects.toThrow('no')
    expect(await p.sql('SELECT sum(v) FROM m.t')).toEqual(['3'])
  })
})

test.each(['duckdb', 'postgres'])('in %s, a model may be named by a reserved word', async (dialect) => {
  const p = newProject('', dialect)
  p.model('order', 'kind FULL', 'SELECT 1 AS id')
  p.model('reader', 'kind FULL', 'SELECT m.Order.id + id AS id FROM m.Order')
  await p.deploy(3)
  expect(await p.sql('FROM m.reader')).toEqual(['2'])
})
