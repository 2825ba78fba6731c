import { userInfo } from 'node:os'
import { basename, relative, resolve, sep } from 'node:path'
import { didYouMean } from '@weft/sql'
import type { CloseOptions, SchemaName } from '../adapter.ts'
import type { CodeHost } from '../code/load-rows.ts'
import { findPackagesIn } from '../code/run-code.ts'
import { type Config, loadConfig } from '../config/load-config.ts'
import { type DriverSource, findDriver } from '../drivers.ts'
import { WeftError } from '../errors.ts'
import type { TurnOptions } from '../execute/turns.ts'
import type { YamlMap } from '../files/yaml.ts'
import type { ProjectFormat } from '../foreign/format.ts'
import type { Model, Models } from '../model/model.ts'
import { patiently } from '../patience.ts'
import { environmentName, schemasFor } from '../plan/object-names.ts'
import type { PlanSettings } from '../plan/plan.ts'
import { Faults } from '../project/faults.ts'
import { type Folder, type FolderConfig, type FolderOptions, openFolder } from '../project/folder.ts'
import { type LoadOptions, loadProject, type Project } from '../project/load-project.ts'
import type { Drafts } from '../project/project-files.ts'
import { type Environment, modelsOf, PROD, type State } from '../state/state.ts'
import { parseEnd, parseStart } from '../time/parse-time.ts'
import { type Catalog, targetOf, Warehouse } from '../warehouse.ts'

export interface WorkspaceOptions extends DriverSource {
  readonly directory: string
  /** More projects to deploy with it. The first one's configuration says where they all go. */
  readonly otherDirectories?: readonly string[]
  /** Where the relative paths of a connection start. By default, at `directory`. */
  readonly workingDirectory?: string
  /** They win over the configuration's. */
  readonly variables?: YamlMap
  /** The export of config.ts to use, in place of its default. */
  readonly configName?: string
  readonly gateway?: string
  readonly dotenv?: string
  /** Defaults to the process's. */
  readonly env?: Readonly<Record<string, string | undefined>>
  /** Whether analysis and test results are kept between commands. They are by default. */
  readonly cache?: boolean
  /** The real clock, in epoch milliseconds. */
  readonly clock?: () => number
  /** How long others wait for a command that has gone silent before they take its work over. By default, 30. */
  readonly leaseSeconds?: number
  /** Other tools' ways to write a project. */
  readonly formats?: readonly ProjectFormat[]
  /** For a dbt project: the folder of profiles.yml. */
  readonly profilesDirectory?: string
  readonly drafts?: Drafts
  /** Takes what templates log. */
  readonly log?: (text: string) => void
}

/** Times as people write them: `2024-01-31`, `yesterday`, `2 weeks ago`. An end that is a date includes that day. */
export interface TimeOptions {
  readonly start?: string
  readonly end?: string
  readonly executionTime?: string
}

export interface Snapshot extends Catalog {
  readonly state: State
  readonly warehouse: Warehouse
  readonly writes: number
}

/** A project's folder and its warehouse. Each is read or opened when an operation first needs it. */
export class Workspace {
  readonly directory: string
  readonly config: Config
  readonly settings: PlanSettings
  readonly now: () => number
  readonly folders: LoadOptions['folders']
  private warehouse?: Warehouse

  /** Throws a WeftError if the configuration has faults. */
  constructor(readonly options: WorkspaceOptions) {
    const { drivers, env = process.env } = options
    this.directory = resolve(options.directory)
    this.now = options.clock ?? Date.now
    const folderOf = (path: string): FolderConfig => {
      const directory = resolve(path)
      const root = relative(this.directory, directory).replaceAll(sep, '/')
      findPackagesIn(directory)
      return { directory, root: root && `${root}/`, config: loadConfig({ ...options, directory, env }) }
    }
    const others = new Set(options.otherDirectories?.map((path) => resolve(path)))
    others.delete(this.directory)
    this.folders = [folderOf(this.directory), ...[...others].map(folderOf)]
    this.config = this.folders[0].config
    const { config } = this
    const connection = config.connection ?? { type: drivers[0].type }
    this.settings = {
      ...targetOf(connection, options),
      dialect: config.dialect,
      gateway: config.gateway,
      physicalSchemas: config.physicalSchemaMapping,
      tableNames: config.physicalTableNamingConvention,
      suffixTarget: config.environmentSuffixTarget,
      environmentCatalogs: config.environmentCatalogMapping,
      environmentTtl: config.environmentTtl,
      pinnedEnvironments: config.pinnedEnvironments,
      registerComments: !/^false$/i.test(String(connection.register_comments)),
    }
  }

  /** What the project is called where others hear of it. */
  get name(): string {
    return this.config.project || basename(this.directory)
  }

  get user(): string {
    const { username, env } = this.config
    try {
      return username ?? env.USER ?? env.USERNAME ?? userInfo().username
    } catch {
      // A container may run under a user that has no name.
      return 'unknown'
    }
  }

  /** Reads the files as they are now. A project with a `project` name also takes other projects' models from prod. */
  async load(only?: LoadOptions['only']): Promise<Project> {
    return this.loadBeside(await this.modelsOfOthers(), only)
  }

  /** Reads the files, and never the warehouse. Other projects' models are then tables like any other. */
  loadAlone(only?: LoadOptions['only']): Promise<Project> {
    return this.loadBeside([], only)
  }

  /** As `loadAlone`, unless the files need the columns of other projects' models, which only prod knows. */
  async loadSparingWarehouse(): Promise<Project> {
    try {
      return await this.loadAlone()
    } catch (error) {
      const others = await this.modelsOfOthers().catch(() => [])
      if (others.length === 0) throw error
      return this.loadBeside(others, undefined)
    }
  }

  /** Each project's settings, with its audits and macros. No model is read, so no fault of one is thrown. */
  openFolders(): Folder[] {
    return this.folders.map((folder) => openFolder(folder, this.folderOptions, new Faults()).folder)
  }

  get folderOptions(): FolderOptions {
    const { cache = true, formats, drafts } = this.options
    return { ...this.settings, cache, formats, drafts }
  }

  get format(): ProjectFormat | undefined {
    return this.options.formats?.find(({ name }) => name === this.config.projectFormat)
  }

  private loadBeside(deployed: readonly Model[], only: LoadOptions['only']): Promise<Project> {
    return loadProject({ ...this.folderOptions, folders: this.folders, deployed, only })
  }

  /** Those that prod has of the projects which are not open. */
  async modelsOfOthers(): Promise<Model[]> {
    const open = this.folders.map(({ config }) => config.project)
    // Without its adapter, a project can still be linted and rendered. Whatever needs the warehouse fails on connecting.
    const { connection } = this.config
    if (!open.some(Boolean) || (connection && !findDriver(connection, this.options))) return []
    const state = await (await this.connect('read')).store.read([PROD])
    const deployed = modelsOf(state.environments.get(PROD), state)
    return [...deployed.values()].filter(({ project = '' }) => !open.includes(project))
  }

  /** A warehouse that is open for writing stays open, since that may be all that keeps one in memory. */
  async connect(mode: 'read' | 'write'): Promise<Warehouse> {
    if (mode === 'write' && this.warehouse?.readOnly) await this.close()
    const { workingDirectory = this.directory } = this.options
    this.warehouse ??= await Warehouse.open(this.config, this.options, workingDirectory, mode === 'read')
    return this.warehouse
  }

  /**
   * State, with the models of the environments named, and the warehouse's objects in the schemas that those use and in
   * `more`. Models in `known` are not read again. For writing, it first settles what a crash has left.
   */
  async snapshot(
    mode: 'read' | 'write',
    environments: readonly string[] = [],
    known: Iterable<Model> = [],
    more: readonly SchemaName[] = [],
  ): Promise<Snapshot> {
    const warehouse = await this.connect(mode)
    const { store, adapter } = warehouse
    const models = [...known]
    const read = () => patiently(() => store.read(environments, models))
    for (let state = await read(), settles = mode === 'write'; ; state = await read()) {
      if (state.unsettled && settles) {
        const { Turns } = await import('../execute/turns.ts')
        await Turns.during(warehouse, state, this.turnOptions(PROD), (turns) => turns.settleLapsed(warehouse.session))
        warehouse.forgetListing()
        settles = false
        continue
      }
      const { writes } = warehouse
      const schemas = () => [...schemasFor(state, environments, this.settings), ...more]
      const catalog = await patiently(() => warehouse.catalog(schemas, state.pending))
      // Views that were promoted between the two reads would look like someone else's.
      if (adapter.exclusive || !(await patiently(() => store.environmentsMovedSince(state))))
        return { warehouse, writes, state, ...catalog }
    }
  }

  turnOptions(environment: string): TurnOptions {
    return { environment, user: this.user, settings: this.settings, leaseSeconds: this.options.leaseSeconds }
  }

  codeHost(models: Models, { driver }: Warehouse): CodeHost {
    const { formats, log } = this.options
    return { ...this.settings, models, temporary: driver.temporary, env: this.config.env, formats, log }
  }

  /** Lets go of the warehouse, and of any lock on its file. A later operation opens it again. */
  async close(options?: CloseOptions): Promise<void> {
    const { warehouse } = this
    this.warehouse = undefined
    await warehouse?.close(options)
  }

  environmentName(written: string | undefined): string {
    const name = environmentName(written ?? this.config.defaultTargetEnvironment)
    if (name) return name
    throw new WeftError({
      code: 'bad-environment',
      message: 'An environment needs a name.',
      hint: `Give one, or leave it out for ${PROD}.`,
    })
  }

  times({ start, end, executionTime }: TimeOptions): { start?: number; end?: number; executionTime: number } {
    const zone = this.config.timeZone
    const now = executionTime === undefined ? this.now() : parseStart(executionTime, this.now(), zone)
    const times = {
      start: start === undefined ? start : parseStart(start, now, zone),
      end: end === undefined ? end : parseEnd(end, now, zone),
      executionTime: now,
    }
    if ((times.start ?? Number.NEGATIVE_INFINITY) < (times.end ?? Number.POSITIVE_INFINITY)) return times
    throw new WeftError({
      code: 'bad-range',
      message: `The start ${start} is after the end ${end}.`,
      hint: 'Swap them.',
    })
  }
}

export function existingEnvironment(name: string, { environments }: State): Environment {
  const environment = environments.get(name)
  if (environment) return environment
  const hint = didYouMean(name, environments.keys(), `Make it with: weft plan${name === PROD ? '' : ` ${name}`}`)
  throw new WeftError({ code: 'unknown-environment', message: `There is no environment named ${name}.`, hint })
}
