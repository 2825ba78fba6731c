import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Diagnostic } from '@weft/sql'
import type { Workspace } from '../api/workspace.ts'
import { readText } from '../files/read-text.ts'
import { startsWithModelBlock } from '../foreign/format.ts'
import { RULE_OF_FAULT } from '../lint/built-in.ts'
import { lintProject, type Violation } from '../lint/lint-project.ts'
import { declareFile } from '../model/declare.ts'
import type { Declaration, Model } from '../model/model.ts'
import type { Analysed, Declared } from '../project/analyse-all.ts'
import { Faults } from '../project/faults.ts'
import { type DeclaredProject, declareProject, type Project } from '../project/load-project.ts'
import type { Drafts, ProjectFile } from '../project/project-files.ts'
import { diagnosticsOf } from '../user-faults.ts'

/** Opens the project anew, with these drafts in place of their files. Throws if its configuration has faults. */
export type Opener = (drafts: Drafts) => Workspace

interface Loaded {
  readonly workspace: Workspace
  readonly files: DeclaredProject
  readonly declared: ReadonlyMap<string, Declared>
  /** Those that reading the files found, before any analysis. */
  readonly declarationFaults: readonly Diagnostic[]
  readonly project: Project
  readonly analysed: ReadonlyMap<string, Analysed>
}

const thrown = (error: unknown): readonly Diagnostic[] => {
  const diagnostics = diagnosticsOf(error)
  if (!diagnostics) throw error
  return diagnostics
}

/**
 * A project as an editor sees it: with drafts, and as far as its faults allow. An edit gives a new one, and analyses only the
 * models whose parents' columns it changes. So its hashes may be out of date, and it must never be planned.
 */
export class Inspection {
  private byFile?: Map<string, Model[]>

  private constructor(
    private readonly open: Opener,
    readonly drafts: Drafts,
    readonly faults: readonly Diagnostic[],
    /** If `isStale`, it is from before the faults that keep the project from loading. */
    private readonly loaded: Loaded | undefined,
    private readonly isStale = false,
  ) {}

  static async of(open: Opener, drafts: Drafts = new Map(), before?: Inspection): Promise<Inspection> {
    try {
      const workspace = open(drafts)
      // With the warehouse out of reach, other projects' models are tables like any other.
      const deployed = await workspace.modelsOfOthers().catch(() => [])
      await workspace.close()
      const faults = new Faults(workspace.config.sqlPlaces)
      const files = await declareProject({ ...workspace.folderOptions, folders: workspace.folders, deployed }, faults)
      const declarationFaults = faults.list()
      const result = await files.analyse(files.declared, faults)
      if (faults.count === 0 && drafts.size === 0) files.save(result.analysed)
      const loaded = { workspace, files, declared: files.declared, declarationFaults, ...result }
      return new Inspection(open, drafts, faults.list(), loaded)
    } catch (error) {
      return new Inspection(open, drafts, thrown(error), before?.loaded, true)
    }
  }

  /** Absent until the project has loaded once. */
  get project(): Project | undefined {
    return this.loaded?.project
  }

  /** Its warehouse is closed. */
  get workspace(): Workspace | undefined {
    return this.loaded?.workspace
  }

  reloaded(drafts = this.drafts): Promise<Inspection> {
    return Inspection.of(this.open, drafts, this)
  }

  modelsIn(path: string): readonly Model[] {
    if (!this.byFile) {
      this.byFile = new Map()
      for (const model of this.project?.models.values() ?? [])
        this.byFile.get(model.file)?.push(model) ?? this.byFile.set(model.file, [model])
    }
    return this.byFile.get(path) ?? []
  }

  /** The draft, or else the file. One that cannot be read is empty. */
  textOf(path: string): string {
    return this.drafts.get(path) ?? this.savedText(path) ?? ''
  }

  private savedText(path: string): string | undefined {
    const { project } = this
    return project && new Faults().attempt({ text: '' }, () => readText(join(project.directory, path), path))
  }

  /** A model's file may have been saved since. Any other that has been is about to be loaded anew. */
  private analysedText(path: string): string | undefined {
    const [model] = this.modelsIn(path)
    return this.drafts.get(path) ?? (model && /\.sql$/i.test(path) ? model.source.text : this.savedText(path))
  }

  /** The models that a text declares, if it is a model's file and no other file's models can depend on it but by reading. */
  declarationsOf(file: ProjectFile, faults: Faults): readonly Declaration[] | 'faulty' | undefined {
    const { project } = this
    if (!project || !/\.sql$/i.test(file.path)) return undefined
    const { foreign, settings } = project
    const isOwn = file.path.startsWith('models/') && !foreign
    const read = () => {
      if (isOwn) return declareFile({ ...file, block: 'MODEL' }, settings, (error) => faults.take(error, file))
      const declaration = startsWithModelBlock(file.text) ? undefined : foreign?.redeclare(file)
      return declaration ? [declaration] : null
    }
    const declarations = faults.attempt(file, read)
    return declarations === null ? undefined : (declarations ?? 'faulty')
  }

  /** With a draft of one file. Without `text`, with the file as it is now saved. */
  async edited(path: string, text?: string): Promise<Inspection> {
    const drafts = new Map(this.drafts)
    if (text === undefined) drafts.delete(path)
    else drafts.set(path, text)
    const { loaded } = this
    // Opening a file, or closing one that is saved, changes nothing.
    const isSame =
      (text ?? this.savedText(path)) === this.analysedText(path) && (text !== undefined || this.drafts.has(path))
    if (isSame && !this.faults.some(({ file }) => file === path))
      return new Inspection(this.open, drafts, this.faults, loaded, this.isStale)
    const onDisk = join(loaded?.project.directory ?? '.', path)
    const isKnown = this.modelsIn(path).length > 0 || text !== undefined
    if (!loaded || this.isStale || !isKnown || (text === undefined && !existsSync(onDisk))) return this.reloaded(drafts)
    const faults = new Faults(loaded.project.config.sqlPlaces)
    const source = { path, text: text ?? faults.attempt({ text: '' }, () => readText(onDisk, path)) ?? '' }
    for (const fault of loaded.declarationFaults) if (fault.file !== path) faults.add(fault)
    const declarations = this.declarationsOf(source, faults)
    const declared = declarations && this.redeclared(loaded, source, declarations)
    if (!declared || loaded.declarationFaults.some(({ code }) => code === 'duplicate-model'))
      return this.reloaded(drafts)
    const declarationFaults = faults.list()
    const result = await loaded.files.analyse(declared, faults)
    return new Inspection(this.open, drafts, faults.list(), { ...loaded, declared, declarationFaults, ...result })
  }

  /** Gives nothing if the file now takes a name from another. A file that declares nothing keeps its models as they were. */
  private redeclared(
    { declared, analysed }: Loaded,
    source: ProjectFile,
    declarations: readonly Declaration[] | 'faulty',
  ): Map<string, Declared> | undefined {
    const next = new Map<string, Declared>()
    const keeps = declarations === 'faulty' || declarations.length === 0
    for (const [key, one] of declared) {
      const earlier = analysed.get(key)
      const isEdited = one.declaration.file === source.path
      const pinned = one.pinned || isEdited || (earlier?.model.seed !== undefined && !earlier.faulty)
      if (!isEdited || (keeps && earlier)) next.set(key, { ...one, earlier, former: earlier, pinned })
    }
    for (const declaration of keeps ? [] : declarations) {
      if (next.has(declaration.key)) return undefined
      next.set(declaration.key, { declaration, source, former: analysed.get(declaration.key) })
    }
    return next
  }

  /** Every fault, and what the linter finds in these files. */
  diagnostics(linted: Iterable<string> = []): Violation[] {
    const errors = this.faults.map((fault): Violation => ({ severity: 'error', ...fault }))
    const { loaded } = this
    const faulty = new Set(errors.flatMap(({ file, code }) => (RULE_OF_FAULT[code] ? [] : file)))
    const models = [...linted].flatMap((path) => (faulty.has(path) ? [] : this.modelsIn(path)))
    if (!loaded || this.isStale || models.length === 0) return errors
    const { project, workspace } = loaded
    const uncached = { ...project, folders: project.folders.map((folder) => ({ ...folder, cacheFolder: undefined })) }
    try {
      return [
        ...errors,
        ...lintProject(uncached, new Set(models.map(({ key }) => key)), () => workspace.user).violations,
      ]
    } catch (error) {
      return [...errors, ...thrown(error).map((fault): Violation => ({ severity: 'error', ...fault }))]
    }
  }
}
