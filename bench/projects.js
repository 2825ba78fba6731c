import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { DuckDBInstance } from '@duckdb/node-api'
import { weft } from './commands.js'
import { BenchError, run, runApart } from './measure.js'

export const DATABASE = 'warehouse.duckdb'
export const APPLY = ['--auto-apply', '--no-prompts']
export const CLOCK = ['--execution-time', '2024-02-01']
const SCHEMAS = ['raw', 'staging', 'intermediate', 'marts']

/** Keeps modification times to the nanosecond, which `fs.cpSync` does not, because caches are keyed on them. */
function replaceFolder(target, source) {
  rmSync(target, { recursive: true, force: true })
  run(['cp', '-Rp', source, target])
}

/** One tool's project. Each run starts from the same files at the same path, so none gains from the run before. */
export class BenchProject {
  #saved = new Set()

  constructor(tool, folder, models, options) {
    Object.assign(this, { tool, folder, models, options, path: join(folder, 'project'), isWeft: tool === weft })
  }

  trial(args, before, check, more) {
    return { command: [...this.tool, ...args], cwd: this.path, before, check, ...more }
  }

  run(...args) {
    return run([...this.tool, ...args], { cwd: this.path })
  }

  runApart(...args) {
    return runApart([...this.tool, ...args], { cwd: this.path })
  }

  configure(connection = { type: 'duckdb', database: DATABASE }) {
    const config = { gateways: { local: { connection } }, model_defaults: { dialect: 'duckdb' } }
    this.write('config.yaml', JSON.stringify(config, null, 2))
  }

  /** Begins again with these files, each a path and a text. */
  start(files, connection) {
    this.empty()
    this.configure(connection)
    for (const [file, text] of files) this.write(file, text)
  }

  copy(folder) {
    replaceFolder(this.path, folder)
  }

  write(file, text) {
    mkdirSync(dirname(join(this.path, file)), { recursive: true })
    writeFileSync(join(this.path, file), text)
  }

  async sql(text) {
    const instance = await DuckDBInstance.create(join(this.path, DATABASE), { autoinstall_known_extensions: 'false' })
    const connection = await instance.connect()
    const rows = (await connection.runAndReadAll(text)).getRows()
    connection.closeSync()
    instance.closeSync()
    return rows
  }

  async countViews(suffix = '') {
    const rows = await this.sql('SELECT schema_name FROM duckdb_views()')
    return rows.filter(([name]) => SCHEMAS.some((schema) => name === schema + suffix)).length
  }

  /** The names of a layer's models, in order. */
  modelsIn(layer) {
    const files = readdirSync(join(this.path, 'models', layer)).sort()
    return files.map((file) => `${layer}.${basename(file, '.sql')}`)
  }

  makeProject(...args) {
    return run([process.execPath, this.options.input('make-project'), '--out', this.path, ...args])
  }

  empty() {
    rmSync(this.path, { recursive: true, force: true })
    mkdirSync(this.path, { recursive: true })
  }

  generate(...args) {
    this.empty()
    this.makeProject('--models', String(this.models), '--seed', String(this.options.seed), ...args)
  }

  save(name) {
    replaceFolder(join(this.folder, name), this.path)
    this.#saved.add(name)
  }

  /** Puts the project into the state that `prepare` makes, which runs only the first time. */
  async restore(name, prepare) {
    if (this.#saved.has(name)) return this.copy(join(this.folder, name))
    await prepare()
    this.save(name)
  }

  async checkDeployed() {
    const views = await this.countViews()
    if (views !== this.models)
      throw new BenchError(`${this.tool.join(' ')} deployed ${views} of ${this.models} models.`)
  }

  deployed() {
    return this.restore('deployed', () => {
      this.generate()
      this.run('plan', ...APPLY, ...CLOCK)
      return this.checkDeployed()
    })
  }

  async editRoot() {
    await this.deployed()
    this.makeProject('--edit', 'root-change-one-column')
  }
}

const made = new Map()

/** Weft's project of a size, and then SQLMesh's if it is given. Groups share them, since a deployment can take minutes. */
export function projectsOf(models, options) {
  const tools = [weft, ...(options.sqlmesh ? [options.sqlmesh] : [])]
  const folder = (index) => join(options.scratch, `engine-${models}-${index}`)
  if (!made.has(models))
    made.set(
      models,
      tools.map((tool, index) => new BenchProject(tool, folder(index), models, options)),
    )
  return made.get(models)
}

/** Each entry is a title, what gives a project's trial (nothing if its tool has no such command), and the job's targets. */
export const jobsOf = (entries, projects, runs = 5) =>
  Object.entries(entries).map(([name, [title, trialOf, ...targets]]) => ({
    name,
    title,
    targets,
    runs,
    async trials() {
      const trials = []
      for (const project of projects) trials.push(await trialOf(project))
      return trials.filter(Boolean)
    },
  }))
