import type { DialectName } from '@weft/sql'
import { CODE_EXTENSIONS, type CodeModule, compileFiles, isCode } from '../code/compile.ts'
import { LIBRARY_FOLDERS, libraryOf } from '../code/library.ts'
import type { Config } from '../config/load-config.ts'
import type { ForeignProject, ProjectFormat } from '../foreign/format.ts'
import { hookScope } from '../macros/hook-scope.ts'
import { EPOCH } from '../macros/time-variables.ts'
import { variablesOf } from '../macros/variables.ts'
import type { FileToDeclare } from '../model/declare.ts'
import { statementsOf } from '../model/sql-file.ts'
import { cacheFolderOf } from './cache.ts'
import { type Faults, inSetting } from './faults.ts'
import { type Drafts, ProjectFiles } from './project-files.ts'
import { refusePython } from './python.ts'
import { readAudits } from './read-audits.ts'
import type { LoadSettings } from './settings.ts'

export interface FolderConfig {
  readonly directory: string
  /** Its path from the first project's folder, with a closing slash. Empty for the first. */
  readonly root: string
  readonly config: Config
}

/** One of the projects that are open together. */
export interface Folder extends FolderConfig {
  readonly settings: LoadSettings
  /** Absent if nothing is to be cached. */
  readonly cacheFolder?: string
  readonly drafts?: Drafts
  readonly format?: ProjectFormat
  /** What it holds in that format, once its models are loaded. */
  readonly foreign?: ForeignProject
}

export interface FolderOptions {
  readonly target: DialectName
  readonly defaultCatalog: string
  readonly cache: boolean
  readonly formats?: readonly ProjectFormat[]
  /** For the first project's files. */
  readonly drafts?: Drafts
}

export interface OpenFolder {
  readonly folder: Folder
  readonly files: ProjectFiles
  readonly standaloneAudits: readonly FileToDeclare[]
  readonly codeModels: readonly CodeModule[]
}

/** Renders `before_all` and `after_all` once, so that their faults are reported with the others. */
function checkHooks({ config, settings }: Folder, faults: Faults): void {
  const environment = { name: 'prod', views: [{ catalog: 'c', schema: 's', name: 'v' }] }
  for (const [stage, texts] of [
    ['before_all', config.beforeAll],
    ['after_all', config.afterAll],
  ] as const) {
    const scope = hookScope({ ...settings, stage, times: EPOCH }, environment)
    for (const text of texts)
      faults.attempt({ path: config.file, text }, () => inSetting(stage, () => statementsOf(text, scope)))
  }
}

/** Reads all that a project's models depend on. Faults in its code stop it here, since each would cause many more. */
export function openFolder(given: FolderConfig, options: FolderOptions, all: Faults): OpenFolder {
  const { directory, root, config } = given
  const faults = all.within(root, config.sqlPlaces)
  const drafts = root ? undefined : options.drafts
  const files = new ProjectFiles(directory, config.ignorePatterns, faults, drafts)
  const cacheFolder = options.cache ? cacheFolderOf(directory, config) : undefined
  const paths = ['models', ...Object.keys(LIBRARY_FOLDERS)]
    .flatMap((folder) => files.find(folder, ...CODE_EXTENSIONS))
    .filter(isCode)
  const before = faults.count
  if (!config.projectFormat) refusePython(files, paths)
  const modules = faults.attempt({ text: '' }, () => compileFiles(directory, paths, cacheFolder, 'code')) ?? []
  const isModel = ({ file }: CodeModule) => file.startsWith('models/')
  const library = libraryOf(
    modules.filter((module) => !isModel(module)),
    (path) => files.read([path])[0]?.text ?? '',
    faults,
  )
  if (faults.count > before) faults.throwIfAny()

  const { audits, standalone } = readAudits(files.read(files.find('audits', '.sql')), config.dialect, faults)
  const settings: LoadSettings = {
    project: config.project || undefined,
    dialect: config.dialect,
    writtenDialect:
      config.normalizationStrategy && `${config.dialect},normalization_strategy=${config.normalizationStrategy}`,
    target: options.target,
    defaultCatalog: options.defaultCatalog,
    gateway: config.gateway,
    zone: config.timeZone,
    variables: variablesOf(config.variables),
    modelDefaults: config.modelDefaults,
    timeColumnFormat: config.timeColumnFormat,
    inferNames: config.modelNaming.inferNames,
    jinjaMacros: Object.fromEntries(files.read(files.find('macros', '.sql')).map(({ path, text }) => [path, text])),
    library,
    audits,
  }
  const folder = {
    ...given,
    settings,
    cacheFolder,
    drafts,
    format: options.formats?.find(({ name }) => name === config.projectFormat),
  }
  checkHooks(folder, faults)
  return { folder, files, standaloneAudits: standalone, codeModels: modules.filter(isModel) }
}
