import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { onTestFinished } from 'vitest'
import { driver } from '../../../adapter-duckdb/src/index.ts'
import * as weft from '../../src/index.ts'

export const BY_DAY = 'kind INCREMENTAL_BY_TIME_RANGE (time_column d)'
export const IN_BATCH = 'WHERE d BETWEEN @start_date AND @end_date'

/** One row a day from 1 May 2023: id from 0, the date d, and v = 1. */
export const days = (count) =>
  `CREATE SCHEMA IF NOT EXISTS raw; CREATE TABLE raw.events AS SELECT i::INT AS id, DATE '2023-05-01' + i::INT AS d, 1 AS v FROM range(${count}) AS t(i)`

/** 02:00 on a day of May 2023, so that the days before it are due. */
export const may = (day) => `2023-05-${String(day).padStart(2, '0')} 02:00`

/** A project in a temporary folder. Its warehouse is in memory, unless `config` gives it a connection. */
export class TestProject {
  directory = mkdtempSync(join(tmpdir(), 'weft-test-'))
  now = Date.UTC(2023, 5, 1)
  opened?: weft.Workspace

  constructor(config = '', dialect = 'duckdb') {
    this.write('config.yaml', `model_defaults: {dialect: ${dialect}, start: 2023-05-01}\n${config}`)
  }

  get workspace() {
    const env = { SQLMESH_HOME: `${this.directory}/none`, USER: 'tester' }
    this.opened ??= new weft.Workspace({ directory: this.directory, drivers: [driver], env, clock: () => this.now })
    return this.opened
  }

  /** Reads the configuration again at the next operation. A warehouse in memory is lost. */
  async reopen() {
    await this.opened?.close()
    this.opened = undefined
  }

  async dispose() {
    await this.reopen()
    rmSync(this.directory, { recursive: true })
  }

  write(path, text) {
    mkdirSync(dirname(join(this.directory, path)), { recursive: true })
    writeFileSync(join(this.directory, path), text)
  }

  remove(path, options?) {
    rmSync(join(this.directory, path), options)
  }

  /** Writes the model `m.<name>`. */
  model(name, properties, query) {
    this.write(`models/${name}.sql`, `MODEL (name m.${name}${properties ? `, ${properties}` : ''});\n${query}\n`)
  }

  /** The last statement's rows, each as its values joined by commas. */
  async sql(text) {
    const warehouse = await this.workspace.connect('write')
    warehouse.writes++
    warehouse.forgetListing()
    const { rows } = await warehouse.session.query(text)
    return rows.map((row) => row.map((value) => (typeof value === 'object' ? JSON.stringify(value) : value)).join())
  }

  async plan(day, request = {}) {
    return weft.plan(this.workspace, await this.workspace.load(), {
      executionTime: may(day),
      applying: true,
      ...request,
    })
  }

  /** Applies a proposal. `built` names the models whose tables were written, without their schema. */
  async attempt(proposal, options?) {
    const result = await weft.apply(this.workspace, proposal, options)
    const written = result.done.filter(({ action }) => action === 'build' || action === 'fill')
    return {
      ...result,
      plan: proposal.plan,
      built: [...new Set(written.map(({ model }) => model.replace('m.', '')))].sort(),
    }
  }

  async succeed(proposal) {
    const result = await this.attempt(proposal)
    if (result.failures.length > 0)
      throw new Error(result.failures.map(({ step, message }) => `${step.model}: ${message}`).join('\n'))
    return result
  }

  async deploy(day, request = {}) {
    return this.succeed(await this.plan(day, request))
  }

  async run(day, request = {}) {
    return this.succeed(await weft.planRun(this.workspace, { executionTime: may(day), ...request }))
  }

  /** The faults that loading the project reports, each as `file:line: message hint`. */
  async faults() {
    try {
      await this.workspace.load()
      return []
    } catch (error) {
      if (!(error instanceof weft.WeftError)) throw error
      return error.diagnostics.map(
        ({ file, position, message, hint }) => `${file}:${position?.line}: ${message} ${hint}`,
      )
    }
  }
}

export function newProject(config?, dialect?) {
  const project = new TestProject(config, dialect)
  onTestFinished(() => project.dispose())
  return project
}
