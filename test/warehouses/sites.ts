import './loopback.cjs'
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { join } from 'node:path'
import pg from 'pg'
import { onTestFinished } from 'vitest'
import { driver as bigquery } from '../../packages/adapter-bigquery/src/index.ts'
import { driver as duckdb } from '../../packages/adapter-duckdb/src/index.ts'
import { driver as postgres } from '../../packages/adapter-postgres/src/index.ts'
import { driver as snowflake } from '../../packages/adapter-snowflake/src/index.ts'
import * as weft from '../../packages/core/src/index.ts'
import { TestProject } from '../../packages/core/test/support/project.ts'
import { BigQueryStandIn } from './stand-ins/bigquery.ts'
import { SnowflakeStandIn } from './stand-ins/snowflake.ts'

export { BY_DAY, IN_BATCH, may } from '../../packages/core/test/support/project.ts'

const CLI = join(import.meta.dirname, '../../apps/cli/bin/weft.js')
const DRIVERS = [duckdb, postgres, bigquery, snowflake]
/** All that the suite makes in a real account. */
const SCHEMAS = ['raw', 'm', 'm__dev', 'weft__m', 'weft']

const realAccount = (type) => JSON.parse(process.env[`WEFT_TEST_${type.toUpperCase()}`] ?? 'null')

export const hasPostgres = Boolean(process.env.WEFT_TEST_POSTGRES)
export const WAREHOUSES = ['duckdb', ...(hasPostgres ? ['postgres'] : []), 'bigquery', 'snowflake']

/** Connects as the server's owner, by the client alone. */
export async function postgresClient({ host, port, user, password, database }) {
  const client = new pg.Client({ host, port, user, password, database, types: { getTypeParser: () => (text) => text } })
  client.on('error', () => {})
  await client.connect()
  return client
}

/** A database for one test. */
export async function postgresDatabase(url = process.env.WEFT_TEST_POSTGRES) {
  const { hostname: host, port, username: user, password, pathname } = new URL(url)
  const server = { host, port, user, password, database: pathname.slice(1) }
  const administer = async (text) => {
    const client = await postgresClient(server)
    await client.query(text).finally(() => client.end())
  }
  const database = `weft_${randomUUID().slice(0, 8)}`
  await administer(`CREATE DATABASE ${database}`)
  onTestFinished(() => administer(`DROP DATABASE ${database} WITH (FORCE)`))
  return { type: 'postgres', ...server, database }
}

async function inRealAccount(connection) {
  const driver = DRIVERS.find(({ type }) => type === connection.type)
  const adapter = await driver.open(connection, { directory: '.', readOnly: false })
  const cased = (name) => (connection.type === 'snowflake' ? name.toUpperCase() : name)
  const schemas = SCHEMAS.map((schema) => ({ catalog: driver.defaultCatalog(connection), schema: cased(schema) }))
  if ((await adapter.list(schemas)).schemas.length > 0)
    throw new Error(`The suite needs an account with none of the schemas ${SCHEMAS}.`)
  onTestFinished(async () => {
    const named = weft.spellingOf(driver.dialect).schema
    await (await adapter.connect()).execute(schemas.map((schema) => `DROP SCHEMA IF EXISTS ${named(schema)} CASCADE`))
    await adapter.close()
  })
  return { connection }
}

export async function warehouseOf(type, { standIn: options, real = true }) {
  if (type === 'duckdb') return { connection: { type, database: 'warehouse.db' } }
  if (type === 'postgres') return { connection: await postgresDatabase() }
  if (real && realAccount(type)) return inRealAccount({ type, ...realAccount(type) })
  const standIn = await new (type === 'bigquery' ? BigQueryStandIn : SnowflakeStandIn)(options).listen()
  onTestFinished(() => standIn.stop())
  return { connection: standIn.connection, standIn }
}

/** A project on some warehouse. Its own SQL, like its models, is in the project's dialect. */
export class Site extends TestProject {
  standIn
  gateway
  leaseSeconds

  configure(gateway, more = '', dialect = 'duckdb') {
    this.gateway = gateway
    this.write(
      'config.yaml',
      `model_defaults: {dialect: ${dialect}, start: 2023-05-01}\ngateways: {main: ${JSON.stringify(gateway)}}\n${more}`,
    )
  }

  get env() {
    return { SQLMESH_HOME: `${this.directory}/none`, USER: 'tester' }
  }

  get workspace() {
    this.opened ??= this.another()
    return this.opened
  }

  /** The workspace of another command. */
  another(options = {}) {
    const { directory, env, leaseSeconds } = this
    const workspace = new weft.Workspace({
      directory,
      drivers: DRIVERS,
      env,
      clock: () => this.now,
      leaseSeconds,
      ...options,
    })
    onTestFinished(() => workspace.close())
    return workspace
  }

  /** Warehouses give decimals different numbers of zeros. */
  async sql(text) {
    const { rows } = await weft.fetchRows(this.workspace, text)
    const plain = (value) =>
      typeof value === 'object'
        ? JSON.stringify(value)
        : String(value).replace(/^(-?\d+)(?:\.0*|(\.\d*?[1-9])0*)$/, '$1$2')
    return rows.map((row) => row.map(plain).join())
  }

  /** One row a day from 1 May 2023: id from 0, the date d, and v = 1. */
  events(count) {
    const rows = Array.from(
      { length: count },
      (_, i) => `(${i}, DATE '${new Date(Date.UTC(2023, 4, 1 + i)).toISOString().slice(0, 10)}', 1)`,
    )
    return this.sql(
      `CREATE SCHEMA IF NOT EXISTS raw; CREATE TABLE raw.events (id INT, d DATE, v INT); INSERT INTO raw.events VALUES ${rows}`,
    )
  }

  /** The tables and views of some schemas, each as schema.name without its hash. */
  async objects(...names) {
    const { adapter } = await this.workspace.connect('read')
    const cased = (name) => (adapter.dialect === 'snowflake' ? name.toUpperCase() : name)
    const { objects } = await adapter.list(
      names.map((name) => ({ catalog: this.workspace.settings.defaultCatalog, schema: cased(name) })),
    )
    const found = objects.filter(({ schema }) => names.includes(schema.toLowerCase()))
    return found.map(({ schema, name }) => `${schema}.${name}`.toLowerCase().replace(/__\w{12}$/, '')).sort()
  }

  /** Starts the built command. `ended` gives its exit code and all that it printed. */
  command(line) {
    const child = spawn(
      process.execPath,
      ['--require', join(import.meta.dirname, 'loopback.cjs'), CLI, ...line.split(' ')],
      { cwd: this.directory, env: { ...process.env, ...this.env, NO_COLOR: '1' } },
    )
    let output = ''
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))
    onTestFinished(() => void child.kill('SIGKILL'))
    return {
      child,
      printed: () => output,
      ended: once(child, 'close').then(([code, signal]) => ({ code, signal, output })),
    }
  }
}

/** `state` is where state is kept, if not in the warehouse: `postgres`, or `duckdb`, as it is for BigQuery by default. */
export async function siteOn(type, options: { config?; dialect?; state?; standIn?; real?; connection? } = {}) {
  const { connection, standIn } = await warehouseOf(type, options)
  const state = options.state ?? (type === 'bigquery' ? 'duckdb' : undefined)
  const state_connection =
    state === 'postgres' ? await postgresDatabase() : state && { type: state, database: 'state.db' }
  const site = new Site()
  site.standIn = standIn
  site.configure(
    { connection: { ...connection, ...options.connection }, state_connection },
    options.config,
    options.dialect,
  )
  onTestFinished(() => site.dispose())
  return site
}

export async function eventually(condition, seconds = 20) {
  for (
    const end = Date.now() + 1000 * seconds;
    !(await condition());
    await new Promise((resolve) => setTimeout(resolve, 10))
  )
    if (Date.now() > end) throw new Error(`This never came true: ${condition}`)
}
