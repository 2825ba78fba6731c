import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { WarehouseError } from '../src/adapter.ts'
import * as weft from '../src/index.ts'
import { BY_DAY, days, IN_BATCH, newProject } from './support/project.ts'

const onFile = (more = '') => `gateways: {local: {connection: {type: duckdb, database: w.duckdb}${more}}}`

test('planning writes nothing, not even the database', async () => {
  const p = newProject(onFile())
  p.model('one', 'kind FULL', 'SELECT 1 AS one')
  expect((await p.plan(3, { applying: false })).plan.steps).toHaveLength(1)
  expect(existsSync(join(p.directory, 'w.duckdb'))).toBe(false)
})

test('state of a newer format is refused, untouched', async () => {
  const p = newProject(onFile())
  p.model('one', 'kind FULL', 'SELECT 1 AS one')
  await p.deploy(3)
  await p.sql('UPDATE weft.format SET version = version + 1')
  await p.reopen()
  const before = readFileSync(join(p.directory, 'w.duckdb'))
  p.model('one', 'kind FULL', 'SELECT 2 AS one')
  for (const operation of [
    () => p.deploy(3),
    () => p.run(4),
    () => weft.janitor(p.workspace),
    () => weft.history(p.workspace),
  ]) {
    await expect(operation()).rejects.toThrow('has format 3')
  }
  await p.reopen()
  expect(readFileSync(join(p.directory, 'w.duckdb')).equals(before)).toBe(true)
})

/** Format 1 has the same documents, and neither a journal nor leases. */
async function inFormatOne() {
  const p = newProject(onFile())
  await p.sql(days(9))
  p.model('log', 'kind INCREMENTAL_UNMANAGED', `SELECT id FROM raw.events ${IN_BATCH}`)
  await p.deploy(3)
  await p.sql('DROP TABLE weft.journal; DROP TABLE weft.leases; UPDATE weft.format SET version = 1')
  await p.reopen()
  return p
}

const STATE_TABLES = "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'weft' ORDER BY 1"

test('state of format 1 is read as it is, and the first write migrates it with a backup', async () => {
  const p = await inFormatOne()
  expect(weft.hasWork((await p.plan(3, { applying: false })).plan)).toBe(false)
  const ledger = await p.sql('FROM weft.ledger')
  expect(await p.sql('FROM weft.format')).toEqual(['1'])
  await p.run(5)
  expect(await p.sql('SELECT count(*), count(DISTINCT id) FROM m.log')).toEqual(['4,4'])
  expect([await p.sql('FROM weft.format'), await p.sql('FROM weft.ledger_backup')]).toEqual([['2'], ledger])
  await expect(weft.rollBack(p.workspace)).rejects.toThrow('have changed state since it was migrated')
})

test('a migration is rolled back to just what was there', async () => {
  const p = await inFormatOne()
  const all = async () =>
    Promise.all((await p.sql(STATE_TABLES)).map(async (name) => [name, await p.sql(`FROM weft.${name} ORDER BY 1`)]))
  const before = await all()
  expect([await weft.migrate(p.workspace), await weft.migrate(p.workspace)]).toEqual([
    { from: 1, to: 2 },
    { from: 2, to: 2 },
  ])
  expect([await weft.rollBack(p.workspace), await all()]).toEqual([1, before])
  await expect(weft.rollBack(p.workspace)).rejects.toThrow('no migration')
})

test('a run works from state alone, with the variables that were deployed', async () => {
  const p = newProject(`${onFile()}\nvariables: {factor: 2}`)
  await p.sql(days(9))
  p.model('a', BY_DAY, `SELECT d, v * @factor AS v FROM raw.events ${IN_BATCH}`)
  await p.deploy(3)
  await p.reopen()
  p.remove('models/a.sql')
  p.write('config.yaml', `model_defaults: {dialect: duckdb}\n${onFile()}\nvariables: {factor: 100}`)
  await p.run(5)
  expect(await p.sql('SELECT sum(v) FROM m.a')).toEqual(['8'])
})

test('state holds only the variables that a model names', async () => {
  const p = newProject('variables: {factor: 2, api_secret: hunter2}')
  p.model('a', 'kind FULL', 'SELECT @factor AS v')
  await p.deploy(3)
  expect(
    await p.sql(
      "SELECT count(*) FILTER (document LIKE '%factor%'), count(*) FILTER (document LIKE '%hunter2%') FROM weft.definitions",
    ),
  ).toEqual(['1,0'])
})

test('state can live in another database than the rows', async () => {
  const p = newProject(onFile(', state_connection: {type: duckdb, database: state.duckdb}'))
  await p.sql(days(9))
  p.model('a', BY_DAY, `SELECT d FROM raw.events ${IN_BATCH}`)
  await p.deploy(3)
  await p.reopen()
  await p.run(5)
  expect(
    await p.sql("SELECT count(*), (SELECT count(*) FROM duckdb_tables() WHERE table_name = 'ledger') FROM m.a"),
  ).toEqual(['4,0'])
})

test('models can live in several catalogs', async () => {
  const p = newProject('gateways: {local: {connection: {type: duckdb, catalogs: {first: a.duckdb, second: b.duckdb}}}}')
  p.write('models/far.sql', 'MODEL (name second.m.far, kind FULL); SELECT 4 AS n')
  p.model('near', 'kind FULL', 'SELECT n + 1 AS n FROM second.m.far')
  await p.deploy(3)
  expect(await p.sql('SELECT far.n, near.n FROM second.m.far, first.m.near')).toEqual(['4,5'])
  expect(weft.hasWork((await p.plan(3)).plan)).toBe(false)
})

test('a passing error is tried again', async () => {
  const p = newProject()
  p.model('one', 'kind FULL', 'SELECT 1 AS one')
  const proposal = await p.plan(3)
  const { session } = await p.workspace.connect('write')
  const execute = session.execute.bind(session)
  let conflicts = 2
  session.execute = (statements) =>
    statements.some((sql) => sql.includes('AS SELECT 1')) && conflicts-- > 0
      ? Promise.reject(new WarehouseError('Conflict', 'passing'))
      : execute(statements)
  await p.succeed(proposal)
  expect([conflicts, await p.sql('FROM m.one')]).toEqual([-1, ['1']])
})
