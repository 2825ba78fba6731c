import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { driver } from '../../../adapter-duckdb/src/index.ts'
import * as weft from '../../src/index.ts'
import { newProject } from '../support/project.ts'
import { outcomes, run } from './run.ts'

const passing = (name, more = '') =>
  `${name}: {model: m.c, inputs: {m.p: [{id: 5}]}, outputs: {query: [{id: 5}]}${more}}\n`

function shop(config?, dialect?) {
  const project = newProject(config, dialect)
  project.model('p', '', 'SELECT 1 AS id')
  project.model('c', '', 'SELECT id FROM m.p')
  return project
}

async function sqlIn(project, database, sql) {
  const adapter = await driver.open({ type: 'duckdb', database }, { directory: project.directory, readOnly: false })
  return (await (await adapter.connect()).query(sql).finally(() => adapter.close())).rows
}

test('tests are found by their file names, and chosen by place and by pattern', async () => {
  const project = shop()
  project.write('tests/test_a.yaml', passing('one') + passing('two', ', description: The second'))
  project.write('tests/sub/test_ab.yml', passing('three'))
  project.write('tests/rows.yaml', '- not a test')
  project.write('tests/test_empty.yaml', '')
  const names = async (options) => Object.keys(await outcomes(project, options))
  expect(await names({})).toEqual(['three', 'one', 'two'])
  expect(await names({ only: ['tests/sub'] })).toEqual(['three'])
  expect(await names({ only: [join(project.directory, 'tests/test_a.yaml')] })).toEqual(['one', 'two'])
  expect(await names({ patterns: ['_ab', 'o*e'] })).toEqual(['three', 'one'])
  project.write('tests/test_broken.yaml', '[')
  expect(await run(project, { only: ['./tests/test_a.yaml::two'] })).toMatchObject([{ description: 'The second' }])
})

test('a test of an unknown model is skipped', async () => {
  const project = shop()
  project.write('tests/test_a.yaml', 'a: {model: m.cc, outputs: {query: []}}')
  expect(await run(project)).toMatchObject([{ status: 'skipped', problems: [{ hint: 'Did you mean m.c?' }] }])
})

test('a file that passed runs again only once something that it reads has changed', async () => {
  const project = shop()
  project.write('tests/test_a.yaml', 'a: {model: m.c, inputs: {m.p: {path: in.csv}}, outputs: {query: [{id: 5}]}}')
  project.write('in.csv', 'id\n5')
  const open = vi.spyOn(driver, 'open')
  const cached = async () => [(await outcomes(project, { cached: true })).a, open.mock.calls.length]
  expect(await cached()).toEqual(['passed', 1])
  expect(await cached()).toEqual(['passed', 1])
  project.write('in.csv', 'id\n6')
  expect(await cached()).toEqual([expect.stringContaining('other rows'), 2])
  project.write('in.csv', 'id\n5')
  expect(await cached()).toEqual(['passed', 3])
  project.model('c', '', 'SELECT -id AS id FROM m.p')
  expect(await cached()).toEqual([expect.stringContaining('other rows'), 4])
  open.mockRestore()
})

test.each([
  ['bigquery', "project: {{ env_var('NO_PROJECT') }}, keyfile: {{ env_var('NO_KEY') }}"],
  ['snowflake', "account: {{ env_var('NO_ACCOUNT') }}, database: shop, password: {{ env_var('NO_PASSWORD') }}"],
  ['postgres', "host: {{ env_var('NO_HOST') }}, port: {{ env_var('NO_PORT') }}, database: shop"],
])('a %s project is tested with no adapter and no credentials', async (type, settings) => {
  const connection = `{type: ${type}, ${settings} }`
  const project = shop(`gateways: {cloud: {connection: ${connection}, test_connection: ${connection} } }`, type)
  project.write('tests/test_a.yaml', passing('a').replace('m.c', 'shop.m.c'))
  expect(await outcomes(project)).toEqual({ a: 'passed' })
  await expect(project.plan(1)).rejects.toThrow(`npm install @weft/adapter-${type}`)
})

test("a test's gateway gives its connection, and the variables of the file's Jinja", async () => {
  const project = shop(`gateways:
  first: {variables: {n: 1}}
  second: {variables: {n: 2, only: 3}, test_connection: {type: duckdb, database: second.db}}`)
  await sqlIn(project, 'second.db', 'CREATE TABLE known AS SELECT 2 AS id')
  const expecting = "outputs: {query: [{id: {{ var('n') }} }]}"
  project.write(
    'tests/test_a.yaml',
    `a: {model: m.c, inputs: {m.p: [{id: 1}]}, ${expecting} }
b: {model: m.c, gateway: Second, inputs: {m.p: {query: FROM known}}, ${expecting} }`,
  )
  project.write('tests/test_c.yaml', passing('c', ", gateway: second, description: {{ var('only') + 1 }} "))
  expect(await outcomes(project)).toEqual({ a: 'passed', b: 'passed', c: 'passed' })
})

test('Jinja reads the environment and the user', async () => {
  const project = newProject()
  project.model('c', '', "SELECT 'tester' AS a, 'tester' AS b, 'x' AS c")
  const row = "{a: {{ env_var('USER') }}, b: {{ user() }}, c: {{ env_var('NO_SUCH', 'x') }} }"
  project.write('tests/test_a.yaml', `a: {model: m.c, outputs: {query: [${row}]}}`)
  expect(await outcomes(project)).toEqual({ a: 'passed' })
})

test("fixtures go in the test's schema, are kept only on request, and take nothing else with them", async () => {
  const project = shop('default_test_connection: {type: duckdb, database: tests.db}')
  const objects = () => sqlIn(project, 'tests.db', "SELECT schema || '.' || name FROM (SHOW ALL TABLES) ORDER BY 1")
  await sqlIn(project, 'tests.db', 'CREATE SCHEMA mine; CREATE TABLE mine.precious (a INT)')
  project.write('tests/test_a.yaml', passing('a', ', schema: mine') + passing('b'))
  expect(await outcomes(project)).toEqual({ a: 'passed', b: 'passed' })
  expect(await objects()).toEqual([['mine.precious']])
  for (const _ of [1, 2])
    expect(await outcomes(project, { preserveFixtures: true })).toEqual({ a: 'passed', b: 'passed' })
  expect(await objects()).toEqual([['mine.m__p'], ['mine.precious'], ['weft_b.m__p']])
})

test('with no database to keep fixtures in, they get a file', async () => {
  const project = shop()
  project.write('tests/test_a.yaml', passing('a'))
  const [{ fixtures }] = await run(project, { preserveFixtures: true })
  expect(await sqlIn(project, fixtures.database, `FROM ${fixtures.schema}.m__p`)).toEqual([['5']])
})

test("a test's columns do not reach the plan that follows it", async () => {
  const project = shop()
  project.model('c', '', 'SELECT @STAR(m.p) FROM m.p')
  const input = '{columns: {extra: int}, rows: [{id: 5}]}'
  project.write(
    'tests/test_a.yaml',
    `a: {model: m.c, inputs: {m.p: ${input}}, outputs: {query: [{id: 5, extra: null}]}}`,
  )
  await project.workspace.load()
  const loaded = await project.workspace.load()
  expect(await weft.test(project.workspace, loaded)).toMatchObject([{ status: 'passed' }])
  await project.succeed(await weft.plan(project.workspace, loaded, { applying: true }))
  expect(await project.sql('FROM m.c')).toEqual(['1'])
})

test('each open project has its tests run', async () => {
  const [first, second] = [shop('project: one'), newProject('project: two')]
  second.model('d', '', 'SELECT id FROM m.c')
  second.write('in.csv', 'id\n5')
  second.write('tests/test_d.yaml', 'd: {model: m.d, inputs: {m.c: {path: in.csv}}, outputs: {query: [{id: 5}]}}')
  const workspace = new weft.Workspace({ ...first.workspace.options, otherDirectories: [second.directory] })
  const [{ status, file }] = await weft.test(workspace, await workspace.loadAlone())
  expect([status, existsSync(join(first.directory, file))]).toEqual(['passed', true])
})
