import { describe, expect, test } from 'vitest'
import * as weft from '../src/index.ts'
import { BY_DAY, days, IN_BATCH, may, newProject } from './support/project.ts'

const WEEK = 7 * 86_400_000

/** A root with the columns x and y, a reader of each, and a view over the reader of x. */
async function family(config?) {
  const p = newProject(config)
  await p.sql(days(10))
  p.model('root', BY_DAY, `SELECT id, d, v AS x, v + 1 AS y FROM raw.events ${IN_BATCH}`)
  p.model('of_x', 'kind FULL', 'SELECT SUM(x) AS total FROM m.root')
  p.model('of_y', BY_DAY, `SELECT d, y FROM m.root ${IN_BATCH}`)
  p.model('shown', '', 'SELECT total * 10 AS scaled FROM m.of_x')
  await p.deploy(6)
  const editX = () => p.model('root', BY_DAY, `SELECT id, d, v * 3 AS x, v + 1 AS y FROM raw.events ${IN_BATCH}`)
  return { p, editX }
}

const objectsIn = (p, schema) =>
  p.sql(`SELECT table_name FROM information_schema.tables WHERE table_schema = '${schema}' ORDER BY 1`)

describe('a change', () => {
  test('rebuilds only the readers of the column, and says why', async () => {
    const { p, editX } = await family()
    editX()
    const { built, plan } = await p.deploy(6)
    expect(built).toEqual(['of_x', 'root'])
    expect(plan.spared).toEqual(['m.of_y'])
    expect(plan.changes.map(({ model, change, breaking }) => [model, change, breaking])).toEqual([
      ['m.root', 'direct', true],
      ['m.of_x', 'indirect', true],
      ['m.shown', 'indirect', true],
    ])
    expect(plan.changes[1].reasons.join()).toContain('m.root.x')
    expect(await p.sql('FROM m.shown')).toEqual(['150'])
  })

  test('in development leaves prod alone, and its promotion builds nothing', async () => {
    const { p, editX } = await family()
    editX()
    await p.deploy(6, { environment: 'dev' })
    expect(await p.sql('SELECT p.scaled, d.scaled FROM m.shown p, m__dev.shown d')).toEqual(['50,150'])
    expect((await p.deploy(6)).built).toEqual([])
    expect(await p.sql('FROM m.shown')).toEqual(['150'])
  })

  test('that is promoted after prod has run on is first brought up to date', async () => {
    const { p, editX } = await family()
    editX()
    await p.deploy(6, { environment: 'dev' })
    await p.run(9)
    expect((await p.deploy(9)).built).toEqual(['of_x', 'root'])
    expect(await p.sql('SELECT (FROM m.shown), (SELECT count(*) FROM m.of_y)')).toEqual(['240,8'])
  })

  test('of a name builds nothing, and neither does a return to earlier code', async () => {
    const { p, editX } = await family()
    editX()
    await p.deploy(6)
    p.remove('models/of_x.sql')
    p.model('sum_x', 'kind FULL', 'SELECT SUM(x) AS total FROM m.root')
    p.model('shown', '', 'SELECT total * 10 AS scaled FROM m.sum_x')
    expect((await p.deploy(6)).built).toEqual([])
    expect(await objectsIn(p, 'm')).toEqual(['of_y', 'root', 'shown', 'sum_x'])
    expect((await p.succeed(await weft.planRevert(p.workspace, { revision: 1, executionTime: may(6) }))).built).toEqual(
      [],
    )
    expect(await p.sql('SELECT (FROM m.shown), (FROM m.of_x)')).toEqual(['50,5'])
    expect((await weft.history(p.workspace)).map(({ revision, appliedBy }) => `${revision} ${appliedBy}`)).toEqual([
      '1 tester',
      '2 tester',
      '3 tester',
      '4 tester',
    ])
  })

  test('can be taken for selected models alone', async () => {
    const { p, editX } = await family()
    editX()
    p.model('of_y', BY_DAY, `SELECT d, -y AS y FROM m.root ${IN_BATCH}`)
    expect((await p.deploy(6, { select: ['m.root'] })).built).toEqual(['of_x', 'root'])
    expect(await p.sql('SELECT (FROM m.shown), (SELECT sum(y) FROM m.of_y)')).toEqual(['150,10'])
    expect((await p.deploy(6)).built).toEqual(['of_y'])
  })

  test('that only adds an audit runs it, and a failure keeps it from prod', async () => {
    const { p } = await family()
    p.model('of_x', 'kind FULL, audits (forall(criteria := total > 99))', 'SELECT SUM(x) AS total FROM m.root')
    const { built, failures, promoted } = await p.attempt(await p.plan(6))
    expect([built, failures[0].audit.audit, promoted]).toEqual([[], 'forall', false])
  })
})

describe('a development environment', () => {
  test('that needs more than prod holds takes a table of its own', async () => {
    const { p } = await family()
    p.model('of_y', BY_DAY, `SELECT d, -y AS y FROM m.root ${IN_BATCH}`)
    await p.deploy(6, { environment: 'dev' })
    await p.run(9, { environment: 'dev' })
    expect(await p.sql('SELECT (SELECT count(*) FROM m.root), (SELECT count(*) FROM m__dev.of_y)')).toEqual(['5,8'])
  })

  test('restates its own copies', async () => {
    const { p } = await family()
    await p.deploy(6, { environment: 'dev', includeUnmodified: true })
    await p.sql('UPDATE raw.events SET v = 7')
    await p.deploy(6, { environment: 'dev', restate: ['m.root'], start: '2023-05-02', end: '2023-05-02' })
    expect(
      await p.sql('SELECT p.scaled, d.scaled, (SELECT sum(y) FROM m__dev.of_y) FROM m.shown p, m__dev.shown d'),
    ).toEqual(['50,110,16'])
    expect((await p.run(6)).built).toEqual([])
  })

  test.each([
    ['environment_suffix_target: table', 'm.shown__dev'],
    ['', 'm__dev.shown'],
  ])('names its views by the setting %j', async (config, view) => {
    const { p, editX } = await family(config)
    editX()
    await p.deploy(6, { environment: 'Dev' })
    expect(await p.sql(`FROM ${view}`)).toEqual(['150'])
  })

  test('expires, and its tables go a while after it', async () => {
    const { p, editX } = await family()
    editX()
    await p.deploy(6, { environment: 'dev' })
    const tables = (await objectsIn(p, 'weft__m')).length
    p.now += WEEK - 1
    expect(await weft.janitor(p.workspace)).toEqual({ environments: [], dropped: 0, notices: [] })
    p.now += 1
    expect((await weft.janitor(p.workspace)).environments).toEqual(['dev'])
    expect(await p.sql("SELECT count(*) FROM duckdb_schemas() WHERE schema_name = 'm__dev'")).toEqual(['0'])
    expect((await objectsIn(p, 'weft__m')).length).toBe(tables)
    p.now += WEEK
    await weft.janitor(p.workspace)
    expect((await objectsIn(p, 'weft__m')).length).toBe(4)
    expect(await p.sql('FROM m.shown')).toEqual(['50'])
  })
})

describe('a saved plan', () => {
  const saved = async (p, day) => weft.readProposal(weft.proposalText(await p.plan(day)), 'plan.json')

  test('applies what was reviewed, whatever the files say by then, and catches up with prod', async () => {
    const { p, editX } = await family()
    editX()
    const proposal = await saved(p, 6)
    p.model('root', BY_DAY, `SELECT id, d, 0 AS x, 0 AS y FROM raw.events ${IN_BATCH}`)
    await p.run(9)
    await p.succeed(proposal)
    expect(await p.sql('FROM m.shown')).toEqual(['240'])
  })

  test('is refused once the environment has moved, or the file has been edited', async () => {
    const { p, editX } = await family()
    editX()
    const text = weft.proposalText(await p.plan(6))
    expect(() => weft.readProposal(text.replaceAll('v * 3', 'v * 4'), 'plan.json')).toThrow(
      'changed since it was saved',
    )
    p.model('other', '', 'SELECT 1 AS one')
    await p.deploy(6)
    await expect(p.attempt(weft.readProposal(text, 'plan.json'))).rejects.toThrow('now at revision 2')
  })

  test('is all that a protected environment takes, beside runs', async () => {
    const p = newProject('protected_environments: [prod]')
    p.model('one', 'kind FULL', 'SELECT 1 AS one')
    await expect(p.deploy(6)).rejects.toThrow('protected')
    await p.succeed(await saved(p, 6))
    expect((await p.run(7)).built).toEqual(['one'])
  })
})

describe('what is not Weft’s', () => {
  test('is never replaced by a view', async () => {
    const p = newProject()
    await p.sql('CREATE SCHEMA m; CREATE VIEW m.mine AS SELECT 5 AS kept')
    p.model('mine', '', 'SELECT 1 AS one')
    await expect(p.deploy(6)).rejects.toThrow('m.mine that Weft did not make')
    expect(await p.sql('FROM m.mine')).toEqual(['5'])
  })

  test('stays when the environment around it goes', async () => {
    const { p, editX } = await family()
    editX()
    await p.deploy(6, { environment: 'dev' })
    await p.sql('CREATE MACRO m__dev.mine() AS 3')
    await weft.invalidate(p.workspace, 'dev', { sync: true })
    expect([await objectsIn(p, 'm__dev'), await p.sql('SELECT m__dev.mine()')]).toEqual([[], ['3']])
  })
})

test('a view or table that someone dropped is made again', async () => {
  const { p } = await family()
  const [table] = await p.sql("SELECT table_name FROM duckdb_tables() WHERE table_name LIKE '%root%'")
  await p.sql(`DROP VIEW m.shown; DROP TABLE weft__m.${table}`)
  expect((await p.run(6)).built).toEqual(['root'])
  expect(await p.sql('SELECT (FROM m.shown), (SELECT count(*) FROM m.root)')).toEqual(['50,5'])
})
