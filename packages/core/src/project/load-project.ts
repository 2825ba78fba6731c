import type { AuditUse, Declaration, Model, Models } from '../model/model.ts'
import { type Analysed, type Declared, ProjectAnalysis } from './analyse-all.ts'
import { buildOrder } from './build-order.ts'
import { Declarations } from './declarations.ts'
import { Faults } from './faults.ts'
import { type Folder, type FolderConfig, type FolderOptions, type OpenFolder, openFolder } from './folder.ts'

/** The models of the projects that are open, with the folder and the settings of the first. */
export interface Project extends Folder {
  /** Parents come before their children. */
  readonly models: Models
  /** Every project that is open, this one first. */
  readonly folders: readonly Folder[]
}

export interface LoadOptions extends FolderOptions {
  readonly folders: readonly [FolderConfig, ...FolderConfig[]]
  /** The deployed models of other projects, which are kept, and hashed again if they read these. */
  readonly deployed?: readonly Model[]
  /** Gives the models that could be analysed, faulty or not. They must never be deployed. */
  readonly despiteFaults?: boolean
  /** Picks the models that are wanted. Only they and their ancestors are analysed. */
  readonly only?: (declarations: readonly Declaration[]) => readonly string[]
}

function auditSource(opened: readonly OpenFolder[], { name, body }: AuditUse) {
  for (const { folder, files } of opened) {
    const defined = folder.settings.audits[name]
    const [file] = defined && defined.text === body?.text ? files.read([defined.file]) : []
    if (file) return { ...file, path: folder.root + file.path }
  }
  return undefined
}

/** A project's files, read and not yet analysed. */
export interface DeclaredProject {
  readonly declared: ReadonlyMap<string, Declared>
  readonly folders: readonly Folder[]
  /** Analyses some models and their ancestors, or all. Their faults go to `faults`. */
  analyse(
    declared: ReadonlyMap<string, Declared>,
    faults: Faults,
    keys?: Iterable<string>,
  ): Promise<{ project: Project; analysed: ReadonlyMap<string, Analysed> }>
  /** Keeps the analysis of a project that has no faults in the cache. */
  save(analysed: ReadonlyMap<string, Analysed>): void
}

export async function declareProject(options: LoadOptions, faults: Faults): Promise<DeclaredProject> {
  const opened = options.folders.map((folder) => openFolder(folder, options, faults))
  const declarations = new Declarations(faults)
  const folders: Folder[] = []
  for (const one of opened) folders.push({ ...one.folder, foreign: await declarations.addFolder(one) })
  const first = folders[0] as Folder
  declarations.addDeployed(options.deployed ?? [])
  return {
    declared: declarations.byKey,
    folders,
    async analyse(declared, found, keys = declared.keys()) {
      const sourceOf = (use: AuditUse) => auditSource(opened, use)
      const analysis = new ProjectAnalysis(declared, first.settings, first.directory, found, sourceOf)
      await analysis.run(keys)
      return { project: { ...first, folders, models: buildOrder(analysis.done) }, analysed: analysis.done }
    },
    save: (analysed) => declarations.save(analysed),
  }
}

/** Reads and analyses the files of some projects. Throws a WeftError that lists every fault. */
export async function loadProject(options: LoadOptions): Promise<Project> {
  const { only, despiteFaults } = options
  const faults = new Faults(options.folders[0].config.sqlPlaces)
  const { declared, folders, analyse, save } = await declareProject(options, faults)
  // A template that failed has no model, and its readers would only repeat that.
  if ((folders[0]?.foreign && !despiteFaults) || only) faults.throwIfAny()
  const wanted = only?.([...declared.values()].map(({ declaration }) => declaration))
  const { project, analysed } = await analyse(declared, faults, wanted)
  if (!despiteFaults) faults.throwIfAny()
  if (!only && faults.count === 0) save(analysed)
  return project
}
