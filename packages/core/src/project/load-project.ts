import type { AuditUse, Declaration, Model, Models } from '../model/model.ts'
import { ProjectAnalysis } from './analyse-all.ts'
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

/** Reads and analyses the files of some projects. Throws a WeftError that lists every fault. */
export async function loadProject(options: LoadOptions): Promise<Project> {
  const faults = new Faults(options.folders[0].config.sqlPlaces)
  const opened = options.folders.map((folder) => openFolder(folder, options, faults))
  const declarations = new Declarations(faults)
  const folders: Folder[] = []
  for (const one of opened) folders.push({ ...one.folder, foreign: await declarations.addFolder(one) })
  const first = folders[0] as Folder
  // A template that failed has no model, and its readers would only repeat that.
  if (first.foreign && !options.despiteFaults) faults.throwIfAny()
  declarations.addDeployed(options.deployed ?? [])

  const declared = declarations.byKey
  const analysis = new ProjectAnalysis(declared, first.settings, first.directory, faults, (use) =>
    auditSource(opened, use),
  )
  if (options.only) faults.throwIfAny()
  await analysis.run(options.only?.([...declared.values()].map(({ declaration }) => declaration)) ?? declared.keys())
  if (!options.despiteFaults) faults.throwIfAny()
  if (!options.only && faults.count === 0) declarations.save(analysis.done)
  return { ...first, folders, models: buildOrder(analysis.done) }
}
