import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, posix, resolve } from 'node:path'
import { type Model, type Project, readText, WeftError, type Workspace } from '@weft/core'
import { reanalysed, redeclaredFrom, type UnitTest } from '@weft/core/toolkit'
import { isSeq, isMap as isYamlMap, parseDocument } from 'yaml'
import { loadDbt } from '../commands/operation.ts'
import type { Facts } from '../declare/declare.ts'
import type { Node } from '../project/node.ts'
import { installPathOf, PROJECT_FILE, pathsOf } from '../project/packages.ts'
import type { DbtProject } from '../project/project.ts'
import { BUILT_IN } from '../template/macros.ts'
import { nameOf as nameOfRelation } from '../template/relation.ts'
import { mapOf } from '../values.ts'
import { auditsOf } from './audits.ts'
import { modelFile } from './model-file.ts'
import { Names } from './names.ts'
import { queriesOf } from './query.ts'
import { configOf, testsFile, yamlText } from './settings.ts'

export interface Conversion {
  /** The names of the models that are native now. */
  readonly converted: readonly string[]
  /** What stays as dbt. */
  readonly kept: readonly { readonly file: string; readonly reason: string }[]
  /** What is left for a person to do. */
  readonly notes: readonly string[]
}

/** Why no native model could do what this one does. */
function obstacleOf(node: Node, model: Model, tests: readonly Node[], units: readonly UnitTest[]): string | undefined {
  const { template } = model.source
  if (node.owner.folder) return `It belongs to the package ${node.owner.name}.`
  if (node.type === 'snapshot') return `${node.name} is a snapshot, whose table has dbt's own columns.`
  if (template?.script) return 'A materialization or a strategy in Jinja writes it.'
  if (template?.query) return 'Its template asks the warehouse, or the clock, as it runs.'
  if (template?.pre || template?.post) return 'Its hooks or its indexes are rendered as it runs.'
  if (template) return 'Its contract, or one of its tests, asks the warehouse as it runs.'
  if (node.version) return 'It is one of the versions of a model.'
  if (/\btarget\s*[.[]|\benv_var\s*\(/.test(node.text)) return 'It depends on the target or on the environment.'
  if (model.kind.name === 'EMBEDDED' && tests.length > 0) return 'It is ephemeral and has tests.'
  if (tests.some(({ config }) => config.store_failures || config.store_failures_as))
    return 'One of its tests stores its failures.'
  return units.some(({ source, incremental }) => source ?? incremental)
    ? 'One of its unit tests has overrides.'
    : undefined
}

class Converter {
  readonly files = new Map<string, string>()
  readonly converted = new Set<Node>()
  readonly kept: Conversion['kept'][number][] = []
  private readonly names: Names
  private readonly units: readonly UnitTest[]
  private readonly tests = new Map<string, Node[]>()

  constructor(
    private readonly project: Project,
    private readonly dbt: DbtProject,
  ) {
    this.names = new Names(dbt)
    this.units = project.foreign?.unitTests(project.models) ?? []
    for (const test of dbt.nodes)
      if (test.type === 'test') this.tests.set(test.name, [...(this.tests.get(test.name) ?? []), test])
  }

  testsOn(model: Model): Node[] {
    const carried = (model.origin?.facts as Facts | undefined)?.tests ?? []
    return carried
      .flatMap(([name]) => this.tests.get(name) ?? [])
      .filter(({ test }) => !test || test.of.key === model.key)
  }

  private pathOf({ type, file, owner, name }: Node): string {
    const folder = pathsOf(owner, 'model').find((one) => file.startsWith(`${one}/`))
    return type === 'seed' ? `models/seeds/${name}.sql` : posix.join('models', posix.relative(folder ?? '', file))
  }

  /** A text counts only if it gives the very version that the dbt model has. Then its first plan builds nothing. */
  private async nativeText(node: Node, model: Model): Promise<string | { reason: string }> {
    const { project, dbt, names } = this
    const nameOf = (key: string) =>
      names.inYaml(project.models.get(key) ?? { key, name: key }).replace(/\{\{.*\}\}/, '@{target_schema}')
    const parts = {
      name: names.of(node.relation, true),
      dependsOn: model.dependsOn?.map(nameOf) ?? [],
      audits: auditsOf(model, this.testsOn(model), dbt, names),
      ownName: nameOfRelation(node.relation, dbt.dialect),
    }
    let reason = 'Written for Weft, it would not be the same query.'
    const failing = (error: unknown) => {
      if (!(error instanceof WeftError)) throw error
      reason = `Its template needs dbt: ${error.diagnostics[0]?.message}`
      return undefined
    }
    const queries =
      node.type === 'seed' ? [undefined] : ((await (async () => queriesOf(node, dbt, names))().catch(failing)) ?? [])
    for (const query of queries) {
      const text = modelFile(model, { ...parts, query })
      const native = await (async () =>
        reanalysed(project, redeclaredFrom(project, { path: this.pathOf(node), text })))().catch(failing)
      if (native?.version === model.version && native.key === model.key) return text
    }
    return { reason }
  }

  /** Children come first, since a microbatch that stays needs its parents' `event_time`. */
  async convertModels(): Promise<void> {
    const { project, dbt } = this
    const nodes = new Map(
      dbt.nodes.filter(({ type }) => ['model', 'seed', 'snapshot'].includes(type)).map((node) => [node.key, node]),
    )
    const needed = new Set<string>()
    for (const model of [...project.models.values()].reverse()) {
      const node = nodes.get(model.key)
      if (!node) {
        if (model.origin && model.kind.name !== 'EXTERNAL')
          this.kept.push({ file: model.file, reason: 'It is a test that reads no model, or stores its failures.' })
        continue
      }
      const units = this.units.filter((test) => test.model === model.key)
      const obstacle = needed.has(model.key)
        ? 'A microbatch model that stays as dbt needs its event_time.'
        : obstacleOf(node, model, this.testsOn(model), units)
      const text = obstacle ? { reason: obstacle } : await this.nativeText(node, model)
      if (typeof text === 'string') {
        this.converted.add(node)
        this.files.set(this.pathOf(node), text)
        if (units.length > 0)
          this.files.set(`tests/test_${node.name}.yaml`, testsFile(units, project.models, this.names))
        continue
      }
      this.kept.push({ file: node.file, reason: text.reason })
      if (model.allowPartials) for (const { key, eventTime } of node.dependsOn) if (eventTime) needed.add(key)
    }
    this.kept.reverse()
  }

  keepOthers(): void {
    const { project, dbt, kept } = this
    if (project.foreign?.hooks) kept.push({ file: PROJECT_FILE, reason: 'It has on-run-start or on-run-end.' })
    for (const { type, file, config, key, name } of dbt.nodes) {
      if (type === 'analysis') kept.push({ file, reason: 'It is an analysis.' })
      const waits = project.models.get(key)?.kind.name === 'EXTERNAL' && project.models.get(key)?.source.template
      if (type === 'source' && (Object.keys(mapOf(config.freshness)).length > 0 || waits))
        kept.push({ file, reason: `Its table ${name} has a freshness, or a test that asks the warehouse.` })
    }
  }

  /** With nothing left of dbt, sources and exposures need files of their own. */
  writeDeclarations(): void {
    const { project, dbt, names, files } = this
    const externals = [...project.models.values()].flatMap((model) => {
      if (!model.origin || model.kind.name !== 'EXTERNAL') return []
      const { calls, blocks } = auditsOf(model, this.testsOn(model), dbt, names)
      if (blocks.length > 0) files.set(`audits/${model.name.replace(/\W/g, '_')}.sql`, `${blocks.join('\n\n')}\n`)
      return { name: model.name, description: model.description, audits: calls.length > 0 ? calls : undefined }
    })
    if (externals.length > 0) files.set('external_models/sources.yaml', yamlText(externals))
    const exposures = (project.foreign?.exposures ?? [])
      .flatMap(({ text }) => JSON.parse(text))
      .map((exposure) => ({
        ...exposure,
        depends_on: exposure.depends_on.map((name: string) => name.replaceAll('"', '').replace(/^[^.]*\./, '')),
      }))
    if (exposures.length > 0) files.set('exposures/exposures.yaml', yamlText({ exposures }))
  }
}

/** A properties file without the entries of what is native now, or nothing if that was all of it. Its comments stay. */
function withoutEntries(text: string, names: ReadonlySet<string>): string | undefined {
  const document = parseDocument(text, { uniqueKeys: false })
  // An anchor may be in an entry that would go.
  if (document.errors.length > 0 || /[:-] +&\w/.test(text)) return text
  for (const [section, key] of [
    ['models', 'name'],
    ['seeds', 'name'],
    ['unit_tests', 'model'],
  ] as const) {
    const entries = document.get(section)
    if (!isSeq(entries)) continue
    entries.items = entries.items.filter((entry) => !(isYamlMap(entry) && names.has(String(entry.get(key)))))
    if (entries.items.length === 0) document.delete(section)
  }
  return Object.keys(document.toJS() ?? {}).some((key) => key !== 'version')
    ? document.toString({ lineWidth: 0 })
    : undefined
}

const NATIVE_FOLDERS = [
  'models',
  'audits',
  'metrics',
  'exposures',
  'external_models',
  'external_models.yaml',
  'exposures.yaml',
  'signals',
  'materializations',
  'linter',
  'tests',
  'macros',
]
const DBT_FILES = [
  PROJECT_FILE,
  'vars.yml',
  'packages.yml',
  'dependencies.yml',
  'package-lock.yml',
  'selectors.yml',
  '.dbtignore',
  'profiles.yml',
]

function copyProject(
  { project, dbt }: { project: Project; dbt: DbtProject },
  converter: Converter,
  folder: string,
): void {
  const { directory, foreign, models } = project
  const [root, ...others] = dbt.packages
  const isMixed = converter.kept.length > 0
  const kinds = (['model', 'seed', 'snapshot', 'test', 'macro', 'analysis', 'docs'] as const).flatMap((kind) =>
    pathsOf(root, kind),
  )
  const usesMacros = [...converter.files.values()].some((text) => text.includes('JINJA_QUERY_BEGIN'))
  const paths = isMixed ? [...NATIVE_FOLDERS, ...kinds, ...DBT_FILES] : [...NATIVE_FOLDERS, ...pathsOf(root, 'seed')]
  const done = [...converter.converted]
  const singular = [...models.values()]
    .flatMap((model) => (!isMixed || done.some(({ key }) => key === model.key) ? converter.testsOn(model) : []))
    .filter(({ test }) => !test)
  const gone = new Set(
    [
      ...done.filter(({ type }) => type === 'model'),
      ...singular,
      ...(isMixed ? [] : dbt.resources.nodes.filter(({ type, config }) => type !== 'seed' && config.enabled === false)),
    ].map(({ file }) => file),
  )
  const isDbts = (path: string) =>
    foreign?.claimed.has(path) ||
    /^tests\/(generic|fixtures)\b/.test(path) ||
    path.endsWith('.md') ||
    (!usesMacros && /^macros\/.*\.sql$/.test(path))
  for (const path of new Set(paths.filter((one) => existsSync(join(directory, one))))) {
    const filter = (source: string) => {
      const inside = posix.join(path, source.slice(join(directory, path).length).replaceAll('\\', '/'))
      return !gone.has(inside) && (isMixed || !isDbts(inside))
    }
    cpSync(join(directory, path), join(folder, path), { recursive: true, filter })
  }
  for (const { name, folder: from } of isMixed ? others : []) {
    const source = realpathSync(join(directory, from))
    const filter = (path: string) => !/^[\\/](\.git|dbt_packages|integration_tests)$/.test(path.slice(source.length))
    cpSync(source, join(folder, installPathOf(root), name), { recursive: true, filter })
  }
  const names = new Set(done.map(({ name }) => name))
  for (const path of isMixed ? (foreign?.claimed ?? []) : []) {
    if (others.some((one) => path.startsWith(one.folder))) continue
    const text = withoutEntries(readText(join(directory, path), path), names)
    if (text === undefined) rmSync(join(folder, path), { force: true })
    else writeFileSync(join(folder, path), text)
  }
}

function notesOn({ macros, profile, packages }: DbtProject, project: Project): string[] {
  const naming =
    macros.find('generate_schema_name', packages[0].name)?.package !== BUILT_IN &&
    Object.keys(profile.outputs).length > 1
  return [
    ...(naming
      ? [
          `Schemas are named as generate_schema_name names them for the target ${project.config.gateway}. Check them for the other targets.`,
        ]
      : []),
    ...(project.config.file === PROJECT_FILE
      ? []
      : [`Carry the settings of ${project.config.file} over to the new config.yaml.`]),
  ]
}

/** The project's own files are left as they are. */
export async function convert(workspace: Workspace, given: string): Promise<Conversion> {
  const folder = resolve(given)
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new WeftError({
      code: 'bad-request',
      message: 'This folder is not empty.',
      file: given,
      hint: 'Give --out a new one.',
    })
  const loaded = await loadDbt(workspace)
  const { project, dbt } = loaded
  const converter = new Converter(project, dbt)
  await converter.convertModels()
  converter.keepOthers()
  const { files, kept, converted } = converter
  if (kept.length === 0) converter.writeDeclarations()
  const notes = notesOn(dbt, project)
  files.set('config.yaml', yamlText(configOf(dbt, folder, notes)))
  files.set('.gitignore', '.cache/\n.env\n')
  copyProject(loaded, converter, folder)
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    writeFileSync(join(folder, path), text)
  }
  return { converted: [...converted].reverse().map(({ key }) => project.models.get(key)?.name ?? key), kept, notes }
}
