import { describe, expect, test, vi } from 'vitest'
import * as weft from '../../src/index.ts'
import { BY_DAY, days, IN_BATCH, may, newProject } from '../support/project.ts'

const found = (audits) => audits.map(({ audit, count }) => `${audit} ${count}`).sort()

async function withSource(config?) {
  const p = newProject(config)
  await p.sql(days(10))
  return p
}

const attemptRun = async (p, day) => p.attempt(await weft.planRun(p.workspace, { executionTime: may(day) }))

test('arguments take := or =, lists of any spelling, and names in any case', async () => {
  const p = await withSource()
  p.write(
    'audits/own.sql',
    'AUDIT (name Above, blocking false); SELECT * FROM @this_model WHERE @AND(@EACH(@columns, c -> c > @Least))',
  )
  p.model(
    'a',
    'kind FULL, audits (ABOVE(columns := (id, v), least := 0), above(columns = [id], LEAST = 7), above(columns := id, least := 8),)',
    'SELECT id, v FROM raw.events',
  )
  expect(found((await p.deploy(3)).warnings)).toEqual(['above 1', 'above 2', 'above 9'])
})

test('built-in audits that block, and pass, cost one query together', async () => {
  const p = await withSource()
  p.model(
    'a',
    'kind FULL, audits (not_null(columns := id), unique_values(columns := id), at_least_one(column := v))',
    'SELECT id, v FROM raw.events',
  )
  await p.deploy(3)
  const query = vi.spyOn((await p.workspace.connect('write')).session, 'query')
  const results = await weft.audit(p.workspace, await p.workspace.load())
  expect(results.map(({ failure }) => failure)).toEqual([undefined, undefined, undefined])
  expect(query.mock.calls.filter(([sql]) => sql.includes('m__a__'))).toHaveLength(1)
})

test('an inline audit is private to its file', async () => {
  const p = newProject()
  p.model('a', 'audits (own)', 'SELECT 1 AS a; AUDIT (name own); SELECT * FROM @this_model WHERE a < 0')
  p.model('b', 'audits (own)', 'SELECT 1 AS a')
  expect(await p.faults()).toEqual([expect.stringContaining('models/b.sql:1: No audit is named own.')])
})

test('an audit sees each batch of a time range, and all of any other table', async () => {
  const p = await withSource()
  p.write('audits/seen.sql', 'AUDIT (name seen, blocking false); SELECT * FROM @this_model')
  const query = `SELECT id, d FROM raw.events ${IN_BATCH}`
  p.model('ranged', 'kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 3), audits (seen)', query)
  p.model('keyed', 'kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, batch_size 3), audits (seen)', query)
  const { warnings } = await p.deploy(6)
  expect(warnings.map(({ model, count }) => `${model} ${count}`)).toEqual([
    'm.keyed 3',
    'm.keyed 5',
    'm.ranged 3',
    'm.ranged 2',
  ])
})

test.each(['kind VIEW', 'kind FULL', BY_DAY])(
  'a blocking failure shows rows and a query that finds them, and stops descendants and promotion: %s',
  async (kind) => {
    const p = await withSource()
    p.write('audits/small.sql', 'AUDIT (name small); SELECT id FROM @this_model WHERE id > 2 ORDER BY id')
    p.model('a', `${kind}, audits (small)`, 'SELECT id, d FROM raw.events')
    p.model('child', 'kind FULL', 'SELECT id FROM m.a')
    const { failures, skipped, promoted } = await p.attempt(await p.plan(11))
    const [{ message, audit }] = failures
    expect([message, skipped, promoted]).toEqual(['The audit small found 7 rows.', ['m.child'], false])
    expect(audit.sample.rows.join()).toBe('3,4,5,6,7')
    expect((await p.sql(audit.sql)).join()).toBe('3,4,5,6,7,8,9')
  },
)

test.each([
  ['kind FULL', ''],
  ['kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id)', ''],
  ['kind INCREMENTAL_UNMANAGED', ''],
  ['kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns v)', ''],
  [BY_DAY, IN_BATCH],
])('rows that fail in a run are never visible, and come once they pass: %s', async (kind, filter) => {
  const p = await withSource()
  p.model('a', `${kind}, audits (accepted_range(column := v, min_v := 0))`, `SELECT id, d, v FROM raw.events ${filter}`)
  await p.deploy(3)
  const before = await p.sql('FROM m.a ORDER BY ALL')
  await p.sql('UPDATE raw.events SET v = -1')
  expect((await attemptRun(p, 4)).failures).toHaveLength(1)
  expect(await p.sql('FROM m.a ORDER BY ALL')).toEqual(before)
  await p.sql('UPDATE raw.events SET v = 2')
  await p.run(4)
  expect(await p.sql('SELECT max(v) FROM m.a')).toEqual(['2'])
})

test('an audit of a source, or of a seed, holds back its readers', async () => {
  const p = await withSource()
  p.write(
    'external_models.yaml',
    '- {name: raw.events, columns: {v: INT}, audits: [{name: not_null, columns: "[v]", error_above: 10%}]}',
  )
  p.model('a', 'kind FULL', 'SELECT v FROM raw.events')
  await p.deploy(3)
  await p.sql('UPDATE raw.events SET v = NULL WHERE id < 2')
  expect((await attemptRun(p, 4)).skipped).toEqual(['m.a'])
  p.write('seeds/s.csv', 'id\n1\n1\n')
  p.model('s', "kind SEED (path '../seeds/s.csv'), audits (unique_values(columns := id))", '')
  p.model('b', 'kind FULL', 'SELECT id FROM m.s')
  expect((await p.attempt(await p.plan(3))).skipped).toContain('m.b')
})

test('an audit reads other models as the environment has them', async () => {
  const p = newProject()
  p.write('audits/known.sql', 'AUDIT (name known); SELECT * FROM @this_model WHERE id NOT IN (SELECT id FROM m.z)')
  for (const [id, environment] of [
    [1, 'prod'],
    [2, 'dev'],
  ]) {
    p.model('a', 'kind FULL, audits (known)', `SELECT ${id} AS id`)
    p.model('z', 'kind FULL', `SELECT ${id} AS id`)
    expect((await p.deploy(3, { environment })).promoted).toBe(true)
  }
})

describe('an audit that reads a model which is built later', () => {
  async function inCycle(blocking = true) {
    const p = await withSource()
    p.write(
      'audits/known.sql',
      `AUDIT (name known, blocking ${blocking}); SELECT id FROM @this_model WHERE id NOT IN (SELECT id FROM @other)`,
    )
    p.model(
      'a',
      `${BY_DAY}, audits (known(other := m.child), not_null(columns := id))`,
      `SELECT id, d, v FROM raw.events ${IN_BATCH}`,
    )
    p.model('child', 'kind FULL', 'SELECT id FROM m.a WHERE v > 0')
    return p
  }

  test('waits for it, in any environment, and two models may audit each other', async () => {
    const p = await inCycle()
    p.model('x', 'kind FULL, audits (known(other := m.y))', 'SELECT 1 AS id')
    p.model('y', 'kind VIEW, audits (known(other := m.x))', 'SELECT 1 AS id')
    await p.deploy(3, { environment: 'dev' })
    expect((await p.deploy(3)).done).toEqual([])
    await p.run(5)
    expect((await p.run(5)).done).toEqual([])
  })

  test('keeps a plan from being promoted for as long as it fails', async () => {
    const p = await inCycle()
    await p.sql('UPDATE raw.events SET v = 0 WHERE id = 1')
    for (const _ of [1, 2]) {
      const { failures, promoted } = await p.attempt(await p.plan(4))
      expect([failures.map(({ message }) => message), promoted]).toEqual([
        ['The audit known(other := m.child) found 1 row.'],
        false,
      ])
    }
  })

  test('takes back the rows of a run that it refuses', async () => {
    const p = await inCycle()
    await p.deploy(3)
    await p.sql('UPDATE raw.events SET v = 0 WHERE id = 2')
    expect((await attemptRun(p, 4)).failures).toHaveLength(1)
    expect(await p.sql('SELECT count(*) FROM m.a')).toEqual(['2'])
  })

  test('sees only the rows that a run has written', async () => {
    const p = await inCycle(false)
    await p.sql('UPDATE raw.events SET v = 0')
    expect(found((await p.deploy(4)).warnings)).toEqual(['known 3'])
    expect(found((await p.run(5)).warnings)).toEqual(['known 1'])
  })

  test('runs when it is added to a model that is spared', async () => {
    const p = await inCycle()
    await p.deploy(4)
    p.model('child', 'kind FULL, audits (known(other := m.grandchild))', 'SELECT id FROM m.a WHERE v > 0')
    p.model('grandchild', 'kind FULL', 'SELECT id FROM m.child WHERE id > 0')
    for (const environment of ['dev', 'prod'])
      expect(found((await p.attempt(await p.plan(4, { environment }))).failures.map(({ audit }) => audit))).toEqual([
        'known 1',
      ])
  })
})

test('an edit to an audit, or to a variable that it names, runs it again and builds nothing', async () => {
  const p = await withSource('variables: {most: 20}')
  const define = (margin) =>
    p.write(
      'audits/most.sql',
      `AUDIT (name at_most, blocking false); SELECT * FROM @this_model WHERE id > @most - ${margin}`,
    )
  define(0)
  p.model('a', 'kind FULL, audits (at_most)', 'SELECT id FROM raw.events')
  await p.deploy(3)
  define(12)
  const edited = await p.deploy(3)
  p.workspace.config.variables.most = 19
  const varied = await p.deploy(3)
  expect([edited, varied].map(({ built, warnings }) => [built, found(warnings)])).toEqual([
    [[], ['at_most 1']],
    [[], ['at_most 2']],
  ])
})

test('a standalone audit runs after its tables, on its own schedule, and blocks nothing', async () => {
  const p = await withSource()
  p.model('a', BY_DAY, `SELECT id, d FROM raw.events ${IN_BATCH}`)
  p.write(
    'audits/alone.sql',
    `AUDIT (name fresh, standalone true, description 'New rows', owner ann, tags (x), stamp 'one', defaults (least = 1));
     SELECT * FROM m.a WHERE id >= @least AND d BETWEEN @start_date AND @end_date;
     AUDIT (name weekly, standalone true, cron '@weekly', cron_tz 'UTC', interval_unit day, start '2023-04-01', end '2023-05-20', depends_on (m.a));
     SELECT 1 FROM raw.events;
     AUDIT (name tolerant, standalone true, warn_above 4);
     SELECT * FROM m.a`,
  )
  expect(found((await p.deploy(4)).warnings)).toEqual(['fresh 2', 'weekly 10'])
  expect(found((await p.run(6)).warnings)).toEqual(['fresh 2', 'tolerant 5'])
  expect(found((await p.run(6)).warnings)).toEqual([])
  expect(found((await p.run(7)).warnings)).toEqual(['fresh 1', 'tolerant 6', 'weekly 10'])
})

test('audit runs them on what is built, for some models and dates', async () => {
  const p = await withSource()
  p.model(
    'a',
    `${BY_DAY}, audits (forall_non_blocking(criteria := id < 2), not_null(columns := id))`,
    `SELECT id, d FROM raw.events ${IN_BATCH}`,
  )
  p.model('b', 'kind FULL, audits (not_null(columns := b))', 'SELECT 1 AS b')
  await p.deploy(6)
  const results = async (options) =>
    (await weft.audit(p.workspace, await p.workspace.load(), options)).map(
      ({ audit, failure }) => `${audit} ${failure?.count ?? 0}`,
    )
  expect(await results({})).toEqual(['forall 3', 'not_null 0', 'not_null 0'])
  expect(await results({ models: ['m.a'], start: '2023-05-02', end: '2023-05-03' })).toEqual(['forall 1', 'not_null 0'])
})

describe('thresholds', () => {
  // Of 200 rows, a is NULL in 10 and k is the same in 20.
  const ROWS = `SELECT i, CASE WHEN i >= 10 THEN i END AS a, GREATEST(i, 19) AS k FROM range(200) AS t(i)`
  const CASES = [
    ['not_null(columns := a, error_above := 10)', 'warning: 10 rows'],
    ['not_null(columns := a, error_above := 9)', 'error: 10 rows, and error_above is 9'],
    ['not_null(columns := a, warn_above := 10)', 'passed'],
    ['not_null(columns := a, warn_above := 9)', 'warning: 10 rows, and warn_above is 9'],
    ["not_null(columns := a, warn_above := '5%', error_above := '10%')", 'passed'],
    ['not_null(columns := a, warn_above := 2, error_above := 5%)', 'warning: 10 rows (5% of 200), and warn_above is 2'],
    ["not_null(columns := a, error_above := '4.9%')", 'error: 10 rows (5% of 200), and error_above is 4.9%'],
    [
      "not_null(columns := a, condition := i < 30, error_above := '30%')",
      'error: 10 rows (33.3% of 30), and error_above is 30%',
    ],
    ["unique_values(columns := k, error_above := '9%')", 'error: 20 rows (10% of 200), and error_above is 9%'],
    ['unique_combination_of_columns(columns := k, warn_above := 20)', 'passed'],
    ["number_of_rows(threshold := 500, error_above := '50%')", 'error: row_count = 200, and expects more than 500'],
    ['number_of_rows(threshold := 500, warn_above := 5)', 'warning: row_count = 200, and expects more than 500'],
    ['not_null(columns := a, error_above := @limit)', 'error: 10 rows, and error_above is 3'],
    ['few(below := 2)', 'passed'],
    ['few(below := 4)', 'warning: 4 rows (2% of 200), and warn_above is 2'],
    ['few(below := 5)', 'error: 5 rows (2.5% of 200), and error_above is 2%'],
    ['few(below := 5, error_above := 5)', 'warning: 5 rows, and warn_above is 2'],
    ['few(below := 5, blocking := false)', 'warning: 5 rows (2.5% of 200), and error_above is 2%'],
  ]

  test('let so many rows pass, or only warn', async () => {
    const p = newProject('variables: {limit: 3}')
    p.write(
      'audits/few.sql',
      "AUDIT (name few, warn_above 2, error_above '2%'); SELECT * FROM @this_model WHERE i < @below",
    )
    for (const [i, [audit]] of CASES.entries()) p.model(`t${i}`, `kind FULL, audits (${audit})`, ROWS)
    const { failures, warnings } = await p.attempt(await p.plan(3))
    const all = [...failures.map(({ audit }) => audit), ...warnings]
    const outcomes = CASES.map(([audit], i) => {
      const failure = all.find(({ model }) => model === `m.t${i}`)
      return [audit, failure ? `${failure.blocking ? 'error' : 'warning'}: ${failure.found}` : 'passed']
    })
    expect(outcomes).toEqual(CASES)
  })

  test.each([
    ['not_null(columns := a, error_above := 0.5)', 'error_above cannot be 0.5'],
    ["not_null(columns := a, warn_above := '120%')", 'warn_above cannot be 120%'],
    ['not_null(columns := a, warn_above := -1)', 'warn_above cannot be -1'],
    ['not_null(columns := a, warn_above := 5, error_above := 2)', 'warn_above is higher'],
    ['not_null_non_blocking(columns := a, error_above := 2)', 'does not block'],
    ['not_null(columns := a, warn_abov := 2)', 'Did you mean warn_above'],
  ])('%s is refused', async (audit, message) => {
    const p = newProject()
    p.model('a', `audits (${audit})`, 'SELECT 1 AS a')
    expect(await p.faults()).toEqual([expect.stringMatching(new RegExp(`^models/a.sql:1: .*${message}`))])
  })

  test.each(['error_above 1', "warn_above '1%'"])('a standalone audit takes no %s', async (property) => {
    const p = newProject()
    p.write('audits/a.sql', `AUDIT (name a, standalone true, ${property}); SELECT 1`)
    expect(await p.faults()).toEqual([expect.stringContaining('A standalone audit has no model')])
  })
})
