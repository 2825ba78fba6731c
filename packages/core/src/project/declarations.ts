import { type Source, SqlError } from '@weft/sql'
import type { Library } from '../code/library.ts'
import { moduleId, type Packed, packed, unpacked } from '../code/packed.ts'
import { programsIn } from '../code/program.ts'
import { type ForeignProject, startsWithModelBlock } from '../foreign/format.ts'
import { digest } from '../hash.ts'
import { declareFile, type FileToDeclare } from '../model/declare.ts'
import { type Declaration, declarationOf, type Model } from '../model/model.ts'
import { type Analysed, type Declared, redeclared } from './analyse-all.ts'
import { Cache } from './cache.ts'
import { declareExternals, externalOffset } from './externals.ts'
import type { Faults } from './faults.ts'
import type { OpenFolder } from './folder.ts'
import type { ProjectFile } from './project-files.ts'

/** The models of one file, under the hash of its text. */
interface CachedFile {
  readonly hash: string
  readonly models: readonly Analysed[]
}

interface DeclaredFile {
  readonly cache: Cache<CachedFile>
  readonly id: string
  readonly hash: string
  readonly declarations: readonly Declaration[]
}

const isImpure = ({ source }: Declaration): boolean =>
  source.program?.module.impure === true || (source.library?.some(({ impure }) => impure) ?? false)

type StoredFile = Omit<CachedFile, 'models'> & {
  readonly models: readonly (Analysed | (Omit<Analysed, 'model'> & { readonly packed: Packed<Model> }))[]
}

/** The project's own code is part of the cache's key, so its models need not repeat it. */
function storedForm(library: Library = []) {
  const modules = new Map(library.map((module) => [moduleId(module), module]))
  const isOwn = ({ source }: Model) => source.library?.every((module) => modules.has(moduleId(module)))
  return {
    write: ({ hash, models }: CachedFile): StoredFile => ({
      hash,
      models: models.map(({ model, ...rest }) =>
        isOwn(model) ? { ...rest, packed: packed(model) } : { ...rest, model },
      ),
    }),
    read: ({ hash, models }: StoredFile): CachedFile => ({
      hash,
      models: models.map((one) => {
        if ('model' in one) return one
        const { packed, ...rest } = one
        return { ...rest, model: unpacked(packed, modules) }
      }),
    }),
  }
}

/** Gathers the models that projects declare, with what the cache knows of each. */
export class Declarations {
  readonly byKey = new Map<string, Declared>()
  private readonly files: DeclaredFile[] = []
  private readonly caches: Cache<CachedFile>[] = []

  constructor(private readonly faults: Faults) {}

  private add(declared: Declared): void {
    const { declaration, source } = declared
    const twin = this.byKey.get(declaration.key)?.declaration
    const isExternal = declaration.kind.name === 'EXTERNAL'
    // Of two external models, the one for this gateway wins, whichever file it is in.
    if (twin?.metadata?.gateway && isExternal && !declaration.metadata?.gateway) return
    const isRepeat =
      isExternal && twin?.root === declaration.root && twin?.metadata?.gateway === declaration.metadata?.gateway
    // A model takes the place of an external one, as when a source becomes a model.
    if (!twin || (twin.kind.name === 'EXTERNAL' && !isRepeat)) this.byKey.set(declaration.key, declared)
    else if (!isExternal || twin.root === declaration.root) {
      const message = `${twin.file} also has a model named ${twin.name}.`
      const at = isExternal ? externalOffset(declaration, source.text) : declaration.at
      this.faults.take(new SqlError('duplicate-model', message, at, 'Rename or remove one of them.'), source)
    }
  }

  /** Gives what the folder holds in another format, if it has one. */
  async addFolder({ folder, files, standaloneAudits, codeModels }: OpenFolder): Promise<ForeignProject | undefined> {
    const { settings, root } = folder
    const { faults } = files
    const cache = new Cache<CachedFile>(folder.cacheFolder, 'analysis', [settings, root], storedForm(settings.library))
    this.caches.push(cache)
    const placed = (declaration: Declaration) =>
      root ? { ...declaration, root, file: root + declaration.file } : declaration
    const declare = (file: ProjectFile, read: () => readonly Declaration[], id = file.path, hashed = file.text) => {
      const hash = digest(hashed)
      const cached = cache.get(id)?.hash === hash ? cache.get(id)?.models : undefined
      const declarations =
        cached?.map(({ model }) => declarationOf(model)) ?? faults.attempt(file, read)?.map(placed) ?? []
      const source: Source = { path: root + file.path, text: file.text }
      this.files.push({ cache, id, hash, declarations })
      for (const [i, declaration] of declarations.entries()) this.add({ declaration, source, earlier: cached?.[i] })
    }
    const models = (file: FileToDeclare) => declareFile(file, settings, (error) => faults.take(error, file))
    for (const file of files.read(files.externalFiles()))
      declare(file, () => declareExternals(file.path, file.text, settings, faults))
    for (const [i, file] of standaloneAudits.entries()) declare(file, () => models(file), `${file.path}#${i}`)
    for (const file of files.read(files.find('models', '.sql')))
      if (!folder.format || startsWithModelBlock(file.text)) declare(file, () => models({ ...file, block: 'MODEL' }))
    for (const module of codeModels) {
      for (const file of files.read([module.file])) {
        const read = () =>
          programsIn(module, file.text, settings.dialect).flatMap((program) =>
            models({ ...file, program, block: 'MODEL' }),
          )
        // What impure code exports may differ each time, so it is never found in the cache.
        declare(file, read, file.path, module.impure ? String(Math.random()) : file.text + module.text)
      }
    }
    const native = [...this.byKey.values()].flatMap(({ declaration }) =>
      (declaration.root ?? '') === root ? declaration : [],
    )
    const foreign = await folder.format?.load({ folder, native, faults })
    for (const given of foreign?.declarations ?? []) {
      // A file of external models may give a source its columns.
      const twin = this.byKey.get(given.key)?.declaration
      const merges = twin?.kind.name === 'EXTERNAL' && given.kind.name === 'EXTERNAL'
      const one = merges ? { ...given, declaredColumns: twin.declaredColumns } : given
      if (merges) this.byKey.delete(given.key)
      declare({ path: one.file, text: one.source.text }, () => [one], `foreign ${one.key}`, JSON.stringify(one))
    }
    return foreign
  }

  /** Adds the deployed models of projects that are not open. A model that is declared here has moved here. */
  addDeployed(models: Iterable<Model>): void {
    const [cache] = this.caches
    for (const model of models) {
      const own = this.byKey.get(model.key)?.declaration
      if (!cache || (own && (own.kind.name !== 'EXTERNAL' || model.kind.name === 'EXTERNAL'))) continue
      const [id, declared] = [`deployed ${model.key}`, redeclared(model)]
      const [earlier] = (cache.get(id)?.hash === model.id && cache.get(id)?.models) || []
      this.byKey.set(model.key, { ...declared, earlier: declared.earlier ?? earlier })
      this.files.push({ cache, id, hash: model.id, declarations: [declared.declaration] })
    }
  }

  save(done: ReadonlyMap<string, Analysed>): void {
    for (const { cache, id, hash, declarations } of this.files) {
      if (declarations.some((own) => this.byKey.get(own.key)?.declaration !== own || isImpure(own))) continue
      const models = declarations.flatMap(({ key }) => done.get(key) ?? [])
      const earlier = cache.get(id)
      const unchanged = earlier?.hash === hash && models.every((model, i) => model === earlier.models[i])
      cache.set(id, unchanged ? earlier : { hash, models })
    }
    for (const cache of this.caches) cache.save()
  }
}
