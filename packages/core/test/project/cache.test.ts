import { readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkWarmPlans, outcomeOf, startingProject } from '../support/edits.ts'
import { newProject } from '../support/project.ts'

const config = (n, name, start = '05-01') => `model_defaults: {dialect: duckdb, start: 2023-${start}}
default_connection: {type: duckdb, database: w.db}
linter: {enabled: true, warn_rules: [noselectstar, nomissingaudits]}
before_all: ['CREATE SCHEMA IF NOT EXISTS raw', 'CREATE TABLE IF NOT EXISTS raw.e AS SELECT 1 AS id']
variables: {n: ${n}, name: ${name}, region: "{{ env_var('WEFT_REGION') }}{{ env_var('FROM_FILE') }}"}`

const MACROS = `import { defineMacro, sql } from 'weft'
import { factor } from '../lib/factor.ts'
export const scaled = defineMacro({ params: { x: 'sql' }, expand: ({ x }) => sql\`\${x} * \${factor}\` })`

const VARIANTS = {
  'config.yaml': [config(1, 'p'), config(2, 'p'), config(1, 'q'), config(1, 'p', '04-30')],
  '.env': ['FROM_FILE=a', 'FROM_FILE=b'],
  $WEFT_REGION: ['eu', 'us'],
  $WEFT_TIER: ['x', 'y'],
  'macros/tier.ts': [1, 2].map(
    (more) =>
      `import { defineMacro, sql } from 'weft'\nexport const tier = defineMacro({ expand: () => sql\`\${process.env.WEFT_TIER + '${more}'}\` })`,
  ),
  'macros/scaled.ts': [MACROS, MACROS.replace('*', '+')],
  'lib/factor.ts': [2, 3].map((n) => `export const factor = ${n}`),
  'models/f.sql': ['*', '+'].map(
    (sign) => `MODEL (name m.f, kind FULL);\nSELECT @scaled(id) ${sign} 1 AS id, @region AS region FROM m.s`,
  ),
  'models/g.sql': ['tier', 'rank'].map((name) => `MODEL (name m.g);\nSELECT @tier() AS ${name}`),
  'tests/test_f.yaml': [2, 3].map(
    (id) => `test_f: {model: m.f, inputs: {m.s: [{id: 1}]}, outputs: {partial: true, query: [{id: ${id}}]}}`,
  ),
  'seeds/s.csv': ['id,v\n1,2\n', 'id,v\n1,3\n', 'id,v\n1,x\n', 'id,w\n1,2\n', null],
  'macros/m.sql': [1, 2].map((n) => `{% macro more(x) %}{{ x }} + ${n}{% endmacro %}`),
  'audits/a.sql': ['id < 0', 'id < 1', 'di < 1'].map(
    (test) => `AUDIT (name low);\nSELECT * FROM @this_model WHERE ${test}`,
  ),
  'external_models.yaml': [
    ...['id: int ', 'id: text', 'di: int '].map((column) => `- {name: raw.e, columns: {${column}}}`),
    null,
  ],
  'external_models/more.yaml': [null, '- {name: raw.e, columns: {id: date}}'],
  'models/s.sql': ["MODEL (name m.s, kind SEED (path '../seeds/s.csv'));", null],
  'models/e.sql': [null, 'MODEL (name raw.e);\nSELECT 1 AS id, 2 AS extra'],
  'models/a.sql': ['*, @n AS n FROM m.s', '*, 10 AS n FROM m.s', '*, @n AS n FROM m.c'].map(
    (rest) => `MODEL (name m.a, kind FULL, audits (low));\nSELECT ${rest}`,
  ),
  'models/b.sql': [
    "MODEL (name m.b);\nJINJA_QUERY_BEGIN; SELECT {{ more('id') }} AS id, {{ var('n') }} AS n FROM m.a JINJA_END;",
    'MODEL (name m.b);\nSELECT @STAR(m.a) FROM m.a',
    null,
  ],
  'models/c.sql': ['b', 's'].map((table) => `MODEL (name m.c);\nSELECT e.* FROM raw.e AS e, m.${table}`),
  'models/d.sql': [1, 2].map(
    (n) => `MODEL (name m.@{name}_@{k}, blueprints ((k := 0), (k := ${n})));\nSELECT @k AS k, * FROM m.c`,
  ),
}

const loaded = (project, cache) => outcomeOf(project, cache, async (workspace) => [...(await workspace.load()).models])

test('after any edits, a warm cache gives the plan, the tests and the faults that no cache gives', async () => {
  expect(await checkWarmPlans(newProject(), VARIANTS, 8)).toBeGreaterThan(12)
}, 600_000)

test('a sound cache is used, and a damaged one is a miss', async () => {
  const project = startingProject(newProject(), VARIANTS)
  const fresh = await loaded(project, true)
  const path = join(project.directory, '.cache/weft/analysis')
  const sound = readFileSync(path)
  utimesSync(path, 1e9, 1e9)
  await loaded(project, true)
  expect(statSync(path).mtimeMs).toBe(1e12)
  const flipped = fc
    .sample(fc.nat(sound.length - 1), { seed: 7, numRuns: 10 })
    .map((at) => sound.map((byte, i) => (i === at ? byte ^ 1 : byte)))
  for (const damaged of [...flipped, sound.subarray(0, 2), sound.subarray(0, -1), '']) {
    writeFileSync(path, damaged)
    expect(await loaded(project, true)).toEqual(fresh)
    expect(readFileSync(path).equals(sound)).toBe(true)
  }
})
