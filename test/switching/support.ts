import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { dbt } from '../../packages/dbt/src/index.ts'
import { hasPostgres, postgresDatabase, Site, warehouseOf } from '../warehouses/sites.ts'
import { rowsIn } from './rows.ts'

export { WAREHOUSES } from '../warehouses/sites.ts'
export const ENGINES = ['duckdb', ...(hasPostgres ? ['postgres'] : [])]
const LIBRARY = join(import.meta.dirname, '../../fixtures/library')

/** A folder with a dbt project, and no file of Weft's. */
export class DbtSite extends Site {
  now = Date.UTC(2025, 0, 10, 12)
  variables = {}
  logged = []

  constructor() {
    super()
    this.remove('config.yaml')
    onTestFinished(() => this.dispose())
  }

  get env() {
    return { ...super.env, HOME: this.directory, ...this.variables }
  }

  another(options = {}) {
    return super.another({ formats: [dbt], log: (text) => this.logged.push(text), ...options })
  }

  writeAll(files) {
    for (const [path, text] of Object.entries(files)) this.write(path, text)
    return this
  }

  read(path) {
    return readFileSync(join(this.directory, path), 'utf8')
  }

  async proposal(request = {}) {
    return weft.plan(this.workspace, await this.workspace.load(), { applying: true, ...request })
  }

  async deploy(request = {}) {
    return this.succeed(await this.proposal(request))
  }

  /** A minute later, so on the same day. */
  async run(request = {}) {
    this.now += 60_000
    return this.succeed(await weft.planRun(this.workspace, request))
  }

  async adopt(options = {}) {
    const project = await this.workspace.load()
    const adoption = await weft.planAdoption(this.workspace, project, options)
    await weft.adopt(this.workspace, project, adoption)
    return adoption
  }

  /** Runs statements as they are written. */
  async raw(text) {
    const warehouse = await this.workspace.connect('write')
    warehouse.writes++
    warehouse.forgetListing()
    await warehouse.session.execute([text])
  }

  async everything() {
    return rowsIn((await this.workspace.connect('read')).session)
  }
}

/** A project named p, whose target's schema is m. */
export function dbtProject(files = {}, settings = '', output = { type: 'duckdb', path: 'wh.duckdb' }) {
  return new DbtSite().writeAll({
    'dbt_project.yml': `name: p\nprofile: p\n${settings}`,
    'profiles.yml': JSON.stringify({ p: { target: 'dev', outputs: { dev: { schema: 'm', ...output } } } }),
    ...files,
  })
}

/** The same on any warehouse. A stand-in's address is nothing that a profile can say, so Weft's own settings give it. */
export async function dbtOn(type, files, settings = '') {
  if (type === 'duckdb') return dbtProject(files, settings)
  if (type === 'postgres') return dbtProject(files, settings, await postgresDatabase())
  const { connection } = await warehouseOf(type, { real: false })
  const site = dbtProject(files, settings, connection)
  site.write('config.yaml', JSON.stringify({ gateways: { dev: { connection: { ...connection, type: undefined } } } }))
  return site
}

/** The sample project, with the first day's rows in its sources. */
export async function library(engine) {
  const site = new DbtSite()
  cpSync(LIBRARY, site.directory, { recursive: true })
  if (engine === 'postgres') {
    const { host, port, user, password, database } = await postgresDatabase()
    site.variables = {
      PGHOST: host,
      PGPORT: port,
      PGUSER: user,
      DBT_ENV_SECRET_PASSWORD: password,
      PGDATABASE: database,
      DBT_TARGET: 'server',
    }
  }
  await site.raw(site.read('desk/1.sql'))
  return site
}
