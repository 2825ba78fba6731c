import { posix } from 'node:path'
import type { ProjectFile, ProjectFiles } from '@weft/core/toolkit'
import { startsWithModelBlock } from '@weft/core/toolkit'
import { blocksOf } from '../template/blocks.ts'
import { type Macro, macrosIn } from '../template/macros.ts'
import { isMap, type JsonMap, listOf, mapOf, optionalText, textOf, textsOf, unsupported } from '../values.ts'
import { genericTestsOf } from './generic-tests.ts'
import { type Entry, type Node, type NodeType, newNode } from './node.ts'
import { HOOK_KEYS, type Package, pathsOf } from './packages.ts'
import { rendered, type SettingsContext } from './settings.ts'
import { YamlFile } from './yaml.ts'

const KINDS = ['model', 'seed', 'snapshot', 'analysis', 'test', 'macro'] as const
const LATER = new RegExp(`^(${HOOK_KEYS}|tests|data_tests|loaded_at_query|given|expect)$`)
const SECTIONS = [
  'models',
  'seeds',
  'snapshots',
  'analyses',
  'sources',
  'exposures',
  'unit_tests',
  'data_tests',
] as const
const OTHER_SECTIONS = ['version', 'macros', 'groups', 'metrics', 'semantic_models', 'saved_queries', 'functions']
/** These may stand beside `config` as well as in it. */
const BESIDE = [
  'meta',
  'tags',
  'docs',
  'group',
  'access',
  'freshness',
  'loaded_at_field',
  'loaded_at_query',
  'event_time',
]

const stemOf = (path: string): string => posix.basename(path, posix.extname(path))

const layersOf = (value: JsonMap = {}): JsonMap[] => [
  Object.fromEntries(BESIDE.map((key) => [key, value[key]])),
  mapOf(value.config),
]

/** The columns of one version: those of the model that it includes, and its own. */
function versionColumns(model: JsonMap, version: JsonMap): JsonMap[] {
  const own = listOf(version.columns).map(mapOf)
  const { include = 'all', exclude } = own.find((column) => column.name === undefined) ?? {}
  const named = own.filter((column) => column.name !== undefined)
  const isKept = (name: string) =>
    (include === 'all' || include === '*' || textsOf(include).includes(name)) &&
    !textsOf(exclude).includes(name) &&
    !named.some((column) => column.name === name)
  return [
    ...listOf(model.columns)
      .map(mapOf)
      .filter(({ name }) => isKept(textOf(name))),
    ...named,
  ]
}

/** Finds what the files of a project and its packages define. It renders no SQL. */
export class Resources {
  readonly nodes: Node[] = []
  readonly macros: Macro[] = []
  readonly claimed = new Set<string>()
  readonly entries = new Map(SECTIONS.map((section) => [section, [] as Entry[]]))
  private readonly docs = new Map<string, string>()

  constructor(
    packages: readonly Package[],
    private readonly files: ProjectFiles,
    private readonly contextOf: (owner: Package) => SettingsContext,
  ) {
    for (const owner of packages.toReversed()) this.readDocs(owner)
    for (const owner of packages) this.readProperties(owner)
    for (const owner of packages) this.readSql(owner)
    for (const entry of this.listed('snapshots')) if (entry.value.relation) this.addSnapshot(entry)
    for (const entry of this.listed('sources')) this.addSource(entry)
    const render = (config: JsonMap, { file, at, owner }: Entry) => rendered(config, file, at, contextOf(owner))
    for (const node of this.nodes.filter(({ type }) => type !== 'test'))
      this.nodes.push(
        ...(files.faults.attempt({ path: node.file, text: '' }, () => genericTestsOf(node, render)) ?? []),
      )
  }

  listed(section: (typeof SECTIONS)[number]): Entry[] {
    return this.entries.get(section) ?? []
  }

  private find(folders: readonly string[], ...extensions: string[]): string[] {
    // A package's folder is read though .dbtignore may list it, which is for the project's own files.
    const finder = (folder: string) => (/^(\.\.|dbt_packages)\//.test(folder) ? this.files.unfiltered() : this.files)
    return [...new Set(folders.flatMap((folder) => finder(folder).find(folder, ...extensions)))]
  }

  private each(paths: readonly string[], read: (file: ProjectFile) => void): void {
    for (const file of this.files.read(paths)) this.files.faults.attempt(file, () => read(file))
  }

  private readDocs(owner: Package): void {
    this.each(
      this.find(
        [...KINDS, 'docs' as const].flatMap((kind) => pathsOf(owner, kind)),
        '.md',
      ),
      ({ path, text }) => {
        for (const { tag, head, body } of blocksOf(text, path))
          if (tag === 'docs') this.docs.set(head, body.replace(/\{%-?\s*(end)?raw\s*-?%\}/g, '').trim())
      },
    )
  }

  private readProperties(owner: Package): void {
    const context = { ...this.contextOf(owner), docs: this.docs, later: LATER }
    const folders = KINDS.flatMap((kind) => pathsOf(owner, kind))
    const mayBeNative = (path: string) => path.startsWith('tests/')
    this.each(this.find(folders, '.yml', '.yaml'), (read) => {
      // Weft's own tests may hold templates that are not YAML until they are rendered.
      if (
        mayBeNative(read.path) &&
        !new RegExp(`^(${[...SECTIONS, ...OTHER_SECTIONS].join('|')}):`, 'm').test(read.text)
      )
        return
      const file = new YamlFile(read)
      this.claimed.add(read.path)
      for (const section of SECTIONS) {
        const all = file.value[section] ?? []
        if (!Array.isArray(all))
          throw file.fault([section], `${section} must be a list.`, 'Start each entry with "- name:".')
        for (const [i, written] of all.entries()) {
          const at = [section, i]
          if (!isMap(written) || written.name === undefined)
            throw file.fault(at, 'This entry has no name.', 'Add name: to it.')
          this.listed(section).push({ value: rendered(written, file, at, context), file, at, owner })
        }
      }
    })
  }

  private readSql(owner: Package): void {
    const [models, seeds, snapshots, analyses, tests] = (
      ['models', 'seeds', 'snapshots', 'analyses', 'data_tests'] as const
    ).map(
      (section) =>
        new Map(
          this.listed(section).flatMap((entry) => (entry.owner === owner ? [[textOf(entry.value.name), entry]] : [])),
        ),
    )
    const versions = new Map([...(models?.values() ?? [])].flatMap((entry) => this.versionsOf(entry)))
    const add = (
      type: NodeType,
      folder: string,
      { path, text }: ProjectFile,
      entry: Entry | undefined,
      more?: Partial<Node>,
    ) => {
      const name = more?.name ?? stemOf(path)
      const folders = posix.relative(folder, path).split('/').slice(0, -1)
      const fqn = [
        owner.name,
        ...folders,
        ...(type === 'snapshot' ? [stemOf(path)] : []),
        name,
        ...(more?.version ? [`v${more.version}`] : []),
      ]
      this.nodes.push(
        newNode({ type, owner, name, file: path, fqn, text, entry, layers: layersOf(entry?.value), ...more }),
      )
    }
    const generic = pathsOf(owner, 'test').map((folder) => `${folder}/generic`)
    this.each(
      this.find([...pathsOf(owner, 'macro'), ...generic], '.sql', '.jinja', '.jinja2', '.j2'),
      ({ path, text }) => {
        this.macros.push(...macrosIn(text, path, owner.name))
      },
    )
    for (const folder of pathsOf(owner, 'model')) {
      this.each(this.find([folder], '.sql'), (file) => {
        if (startsWithModelBlock(file.text) && file.path.startsWith('models/')) return
        const [stem, plain] = [stemOf(file.path), models?.get(stemOf(file.path))]
        add('model', folder, file, plain, versions.get(stem))
      })
      for (const path of this.find([folder], '.py')) add('model', folder, { path, text: '' }, models?.get(stemOf(path)))
    }
    for (const folder of pathsOf(owner, 'seed'))
      for (const path of this.find([folder], '.csv')) add('seed', folder, { path, text: '' }, seeds?.get(stemOf(path)))
    for (const folder of pathsOf(owner, 'analysis'))
      this.each(this.find([folder], '.sql'), (file) => add('analysis', folder, file, analyses?.get(stemOf(file.path))))
    for (const folder of pathsOf(owner, 'test')) {
      const singular = this.find([folder], '.sql').filter(
        (path) => !/^(generic|fixtures)\//.test(posix.relative(folder, path)),
      )
      this.each(singular, (file) => add('test', folder, file, tests?.get(stemOf(file.path))))
    }
    for (const folder of pathsOf(owner, 'snapshot')) {
      this.each(this.find([folder], '.sql'), ({ path, text }) => {
        for (const { tag, head, body, line } of blocksOf(text, path))
          if (tag === 'snapshot')
            add('snapshot', folder, { path, text: '\n'.repeat(line - 1) + body }, snapshots?.get(head), { name: head })
      })
    }
  }

  /** What each version of a model adds to its node, by the name of its file. */
  private versionsOf(entry: Entry): [string, Partial<Node>][] {
    const { versions: written, latest_version, ...model } = entry.value
    const versions = listOf(written).map(mapOf)
    const name = textOf(model.name)
    const numbered = versions.map(({ v }) => textOf(v)).sort((a, b) => a.localeCompare(b, 'en', { numeric: true }))
    const latest = optionalText(latest_version) ?? numbered.at(-1)
    if (versions.length > 0 && mapOf(mapOf(model.config).latest_version_pointer).enabled)
      throw unsupported(entry.file.path, 'latest_version_pointer', `Give the latest version of ${name} an alias.`)
    return versions.flatMap((own) => {
      const version = textOf(own.v)
      const value = { ...model, ...own, columns: versionColumns(model, own) }
      const node = {
        name,
        version,
        isLatest: version === latest,
        entry: { ...entry, value },
        layers: [...layersOf(model), ...layersOf(own)],
      }
      const stems = own.defined_in
        ? [textOf(own.defined_in)]
        : [`${name}_v${version}`, ...(node.isLatest ? [name] : [])]
      return stems.map((stem): [string, Partial<Node>] => [stem, node])
    })
  }

  private made(type: NodeType, entry: Entry, more: Partial<Node>, ...names: string[]): void {
    const { owner, file, value } = entry
    const folders = file.path.slice(owner.folder.length).split('/').slice(1, -1)
    const name = textOf(value.name)
    const node = {
      type,
      owner,
      name,
      file: file.path,
      fqn: [owner.name, ...folders, ...names, name],
      text: '',
      isMade: true,
      entry,
      layers: layersOf(value),
    }
    this.nodes.push(newNode({ ...node, ...more }))
  }

  private addSnapshot(entry: Entry): void {
    this.made('snapshot', entry, { text: `select * from {{ ${textOf(entry.value.relation)} }}` })
  }

  private addSource(entry: Entry): void {
    const { tables, name, database, schema = name, quoting, overrides } = entry.value
    if (overrides)
      return void this.files.faults.take(
        unsupported(entry.file.path, 'overrides of a source', "Set the package's variables, or disable its source."),
        { text: '' },
      )
    for (const [i, table] of listOf(tables).map(mapOf).entries()) {
      const value = { database, schema, ...table, quoting: { ...mapOf(quoting), ...mapOf(table.quoting) } }
      const layers = [...layersOf(entry.value), ...layersOf(table)]
      this.made(
        'source',
        { ...entry, value, at: [...entry.at, 'tables', i] },
        { source: textOf(name), layers },
        textOf(name),
      )
    }
  }
}
