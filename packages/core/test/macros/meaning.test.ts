import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { newProject } from '../support/project.ts'
import { sharedProject } from './macro-project.ts'

const { project, gives } = sharedProject()
const DIALECTS = ['duckdb', 'bigquery', 'postgres', 'snowflake']

describe('where SQLMesh fails or pastes text, a macro is one value', () => {
  test.each([
    ['@DEF(x, 1 + 2); SELECT @x * 3', '9'],
    ['SELECT a FROM m.t WHERE NOT @OR(a = 1, a = 2)', '3'],
    ['SELECT COALESCE(@EACH([b, a], c -> c)) FROM m.t', '10 | 2 | 30'],
    ['SELECT @EACH([1, 2], x -> @EACH([3, 4], y -> x * y AS v_@{x}_@{y}))', '3,4,6,8'],
    ['SELECT @EACH([1, 2, 3], x -> @IF(x > 1, x))', '2,3'],
    ['SELECT a FROM m.t WHERE a > 1 AND @IF(FALSE, a > 2)', '2 | 3'],
    ['SELECT @IF(2 IN @ids, 1, 0)', '1'],
    ["@UNION(1 > 2, 'all', m.t, m.u)", '1,x | 2,y | 3,x'],
    ["SELECT @EACH([1], day -> DATE '2024-01-01' + INTERVAL 1 DAY + INTERVAL (day) YEAR)", '2025-01-02 00:00:00'],
  ])('%s', gives)
})

test.each([
  ["SELECT 'Hi there', 1.5", 'Hi there,1.5'],
  ['SELECT a + 1, a::TEXT, 7, 7, t.k FROM m.t AS t', '_col_0,a,7,_col_3,k'],
  ["SELECT @STAR(m.t, exclude := [k], prefix := 'p_') FROM m.t", 'p_a,p_b'],
  ["SELECT @PIVOT(k, ['x', 'y'], suffix := '_n') FROM m.t", 'x_n,y_n'],
  ['SELECT @EACH([a, b], c -> SUM(c) AS t_@c) FROM m.t', 't_a,t_b'],
])('the columns of %s', async (body, names) => expect((await project.outcome(body)).names.join()).toBe(names))

describe.each(DIALECTS.slice(1))('in a %s model', (dialect) => {
  test.each([
    'SELECT @STAR(m.t, exclude := [k]) FROM m.t',
    'SELECT @GENERATE_SURROGATE_KEY(a, b, k) FROM m.t',
    "SELECT @GENERATE_SURROGATE_KEY(k, hash_function := 'SHA256') FROM m.t",
    'SELECT @SAFE_ADD(a, b), @SAFE_SUB(a, b), CAST(@SAFE_DIV(b, a - 1) AS INT) FROM m.t',
    '@UNION(m.t, m.u)',
    "SELECT CAST(FLOOR(@HAVERSINE_DISTANCE(51.5, -0.12, 48.85, 2.35, 'km')) AS INT)",
    "SELECT @PIVOT(k, ['x', 'y']) FROM m.t",
    "@DEDUPLICATE(m.t, [k], ['a desc'])",
    "@DATE_SPINE('week', '2024-01-03', '2024-01-20')",
    "@DATE_SPINE('quarter', '2024-01-01', '2024-07-01')",
    "@DATE_SPINE('day', @start_date, @end_ds)",
    'SELECT @start_ds, @end_date, @end_ts, @end_dtntz, @end_millis, @end_hour',
    'SELECT a, @nasty FROM m.t WHERE k IN @names AND a IN @ids',
    'SELECT NVL(b, 0), IIF(a > 1, 1, 0), LEN(k), CHARINDEX(k, k), STARTSWITH(k, k), YEAR(@end_date) FROM m.t',
    'SELECT LOGICAL_OR(a > 2) OVER (), COUNTIF(a > 1) OVER () FROM m.t',
  ])('%s gives the rows that it gives in DuckDB', async (body) => {
    expect((await project.outcome(body, dialect)).rows).toEqual((await project.outcome(body)).rows)
  })
})

test.each(DIALECTS)("a variable's text stays text in a %s model, as a value and as a name", async (dialect) => {
  const piece = fc.constantFrom("'", '"', '`', '\\', '--', '/*', ';', ')', '@n', '$$', '\n', '.', 'é', ' x')
  const texts = fc
    .sample(fc.array(piece, { minLength: 1, maxLength: 6 }), { seed: 1, numRuns: 25 })
    .map((all) => all.join(''))
  const own = newProject(
    `variables: ${JSON.stringify({ n: 1, ...Object.fromEntries(texts.map((text, i) => [`v${i}`, text])) })}`,
    dialect,
  )
  own.model('c', 'kind FULL', `SELECT ${texts.map((_, i) => `@v${i} AS c${i}_@{v${i}}, @'<@{v${i}}>' AS d${i}`)}`)
  await own.deploy(2)
  const { session } = await own.workspace.connect('write')
  const { columns, rows } = await session.query('FROM m.c')
  expect(rows).toEqual([texts.flatMap((text) => [text, `<${text}>`])])
  expect(columns.map(({ name }) => name.toLowerCase())).toEqual(texts.flatMap((text, i) => [`c${i}_${text}`, `d${i}`]))
})

test.each([
  ['@STAR(m.t, exclud := [b])', '@STAR has no argument exclud. Did you mean exclude?'],
  ["@GENERATE_SURROGATE_KEY(1, hash := 'SHA1')", 'has no argument hash.'],
  ['@SAFE_DIV(1, 2, 3)', '@SAFE_DIV is given too many arguments.'],
  ['@SAFE_DIV(1, 2, numerator := 3)', '@SAFE_DIV is given numerator twice.'],
  ['@f(x := 1, x := 2)', '@F is given x twice.'],
  ['@f(x := 1, y := 2)', '@F has no argument y.'],
])('an argument that %s would not read is an error', async (call, fault) => {
  const project = newProject()
  project.model('t', '', 'SELECT 1 AS a, 2 AS b')
  project.model('a', '', `@DEF(f, x -> x); SELECT ${call} FROM m.t`)
  expect(await project.faults()).toEqual([expect.stringContaining(fault)])
})

test('a query that a macro gives is a subquery wherever a value stands', async () => {
  const project = newProject()
  const one = "@SQL('SELECT 1')"
  project.model('a', '', `SELECT ${one} AS a, COALESCE(${one}, 0) AS b, CASE WHEN EXISTS ${one} THEN ${one} END AS c`)
  await project.deploy(2)
  expect(await project.sql('FROM m.a')).toEqual(['1,1,1'])
})
