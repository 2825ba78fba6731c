import { describe, expect, test } from 'vitest'
import { BUILT_IN_AUDITS } from '../../packages/core/src/audits/built-in.ts'
import * as weft from '../../packages/core/src/index.ts'
import { BY_DAY, IN_BATCH, may, siteOn, WAREHOUSES } from './sites.ts'

const FOUR_ROWS = `CREATE SCHEMA raw; CREATE TABLE raw.t (n INT, x DOUBLE, s TEXT, k TEXT);
  INSERT INTO raw.t VALUES (1, 1.0, 'ab', 'p'), (2, 2.0, 'ab', 'p'), (4, 9.0, 'Xyz', 'q'), (NULL, 4.0, NULL, 'q')`

/** Each audit's arguments, and how many rows its query gives for the four of raw.t. */
const USES = {
  not_null: ['columns := (n, s)', 1],
  unique_values: ['columns := (s, k)', 3],
  unique_combination_of_columns: ['columns := (s, k)', 1],
  accepted_values: ["column := s, is_in := ('ab')", 1],
  not_accepted_values: ["column := s, is_in := ('ab')", 2],
  number_of_rows: ['threshold := 4', 1],
  forall: ['criteria := (x > 1)', 1],
  accepted_range: ['column := n, min_v := 2, max_v := 3', 2],
  at_least_one: ['column := n', 0],
  not_constant: ['column := k', 0],
  not_null_proportion: ['column := n, threshold := 0.8', 1],
  not_empty_string: ['column := s', 0],
  string_length_equal: ['column := s, v := 2', 1],
  string_length_between: ['column := s, min_v := 3, max_v := 5', 2],
  sequential_values: ['column := n', 1],
  mutually_exclusive_ranges: ['lower_bound_column := n, upper_bound_column := x', 1],
  valid_uuid: ['column := s', 3],
  valid_email: ['column := s', 3],
  valid_url: ['column := s', 3],
  valid_http_method: ['column := s', 3],
  match_regex_pattern_list: ["column := s, patterns := ('^a')", 1],
  not_match_regex_pattern_list: ["column := s, patterns := ('^a')", 2],
  match_like_pattern_list: ["column := s, patterns := ('a%')", 1],
  not_match_like_pattern_list: ["column := s, patterns := ('a%')", 2],
  mean_in_range: ['column := x, min_v := 5', 1],
  stddev_in_range: ['column := x, max_v := 3', 1],
  z_score: ['column := x, threshold := 1', 1],
  kl_divergence: ['source_column := k, target_column := k, threshold := 0.1', 0],
  chi_square: ['column_a := s, column_b := k, critical_value := 10', 1],
}

describe.each(WAREHOUSES)('on %s', (warehouse) => {
  test('rows that fail a blocking audit are never served, in any kind, and stop only their descendants', async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    const audited = 'audits (accepted_range(column := v, min_v := 0))'
    p.model('ranged', `${BY_DAY}, ${audited}`, `SELECT id, d, v FROM raw.events ${IN_BATCH}`)
    p.model('whole', `kind FULL, ${audited}`, 'SELECT id, v FROM raw.events WHERE d < @execution_ds')
    p.model(
      'keyed',
      `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key k), ${audited}`,
      `SELECT 1 AS k, MIN(v) AS v FROM raw.events ${IN_BATCH}`,
    )
    p.model('log', `kind INCREMENTAL_UNMANAGED, ${audited}`, `SELECT v FROM raw.events ${IN_BATCH}`)
    p.model('child', 'kind FULL', 'SELECT COUNT(*) AS n FROM m.ranged')
    p.model(
      'warned',
      'kind FULL, audits (accepted_range_non_blocking(column := v, min_v := 0))',
      'SELECT v FROM raw.events',
    )
    await p.deploy(3)
    await p.sql('UPDATE raw.events SET v = -1 WHERE id = 2')
    const run = () => weft.planRun(p.workspace, { executionTime: may(4) }).then((proposal) => p.attempt(proposal))
    const served = async () =>
      (
        await Promise.all(
          ['ranged', 'whole', 'keyed', 'log'].map((name) => p.sql(`SELECT COUNT(*), MIN(v) FROM m.${name}`)),
        )
      ).flat()
    const { failures, skipped, warnings, built } = await run()
    expect(failures.map(({ step }) => step.model).sort()).toEqual(['m.keyed', 'm.log', 'm.ranged', 'm.whole'])
    expect([skipped, warnings.length, built]).toEqual([['m.child'], 1, ['warned']])
    expect(await served()).toEqual(['2,1', '2,1', '1,1', '2,1'])
    await p.sql('UPDATE raw.events SET v = 0 WHERE id = 2')
    expect((await run()).failures).toEqual([])
    expect(await served()).toEqual(['3,0', '3,0', '1,0', '3,0'])
  })

  test('a first build that fails its audit leaves nothing behind', async () => {
    const p = await siteOn(warehouse)
    p.model('a', 'kind FULL, audits (not_null(columns := (v)))', 'SELECT CAST(NULL AS INT) AS v')
    await expect(p.deploy(3)).rejects.toThrow('not_null')
    expect(await p.objects('m', 'weft__m')).toEqual([])
  })

  test('an audit that reads a later model takes back all that the run wrote', async () => {
    const p = await siteOn(warehouse)
    await p.events(6)
    p.write('audits/few.sql', 'AUDIT (name few); SELECT * FROM m.total WHERE n > 3')
    p.model('log', 'kind INCREMENTAL_UNMANAGED, audits (few)', `SELECT id FROM raw.events ${IN_BATCH}`)
    p.model('total', 'kind FULL', 'SELECT COUNT(*) AS n FROM m.log')
    await p.deploy(3)
    await p.run(4)
    await expect(p.run(5)).rejects.toThrow('few')
    expect(await p.sql('SELECT n, (SELECT COUNT(*) FROM m.log) FROM m.total')).toEqual(['3,3'])
  })

  test('each built-in audit finds the rows that break it, and no others', async () => {
    const p = await siteOn(warehouse)
    await p.sql(FOUR_ROWS)
    p.model(
      't',
      `kind FULL, audits (${Object.entries(USES).map(([name, [args]]) => `${name}(${args}, blocking := false)`)})`,
      'SELECT n, x, s, k FROM raw.t',
    )
    const { warnings } = await p.deploy(3)
    const found = Object.fromEntries(
      Object.keys(BUILT_IN_AUDITS).map((name) => [name, warnings.find(({ audit }) => audit === name)?.count ?? 0]),
    )
    expect(found).toEqual(Object.fromEntries(Object.entries(USES).map(([name, [, count]]) => [name, count])))
  })

  test.each([
    ['UPDATE raw.events SET v = NULL WHERE id = 1', 'not_null'],
    ['INSERT INTO raw.events SELECT id, d, 9 FROM raw.events WHERE id = 1', 'several rows for 1 key'],
  ])('a restatement checks its later batches too: %s', async (spoil, message) => {
    const p = await siteOn(warehouse)
    await p.events(3)
    const audits = 'audits (not_null(columns := v), accepted_range(column := id, min_v := 0))'
    p.model(
      'keyed',
      `kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, batch_size 1), ${audits}`,
      `SELECT id, v FROM raw.events ${IN_BATCH}`,
    )
    await p.deploy(4)
    await p.sql(spoil)
    await expect(p.deploy(4, { restate: ['m.keyed'] })).rejects.toThrow(message)
    expect(await p.sql('SELECT id, v FROM m.keyed ORDER BY id')).toEqual(['0,1', '1,1', '2,1'])
  })

  test('a blocking audit finds its rows among others that pass', async () => {
    const p = await siteOn(warehouse)
    await p.sql(FOUR_ROWS)
    for (const [name, [args]] of Object.entries(USES))
      p.model(name, `kind FULL, audits (not_null(columns := k), ${name}(${args}))`, 'SELECT n, x, s, k FROM raw.t')
    const { failures } = await p.attempt(await p.plan(3))
    const failing = Object.entries(USES).flatMap(([name, [, count]]) => (count > 0 ? `${name} ${count}` : []))
    expect(failures.map(({ audit }) => `${audit.audit} ${audit.count}`).sort()).toEqual(failing.sort())
  })
})
