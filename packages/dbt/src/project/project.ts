import { posix } from 'node:path'
import { keyOf, WeftError } from '@weft/core'
import { type Declaration, type Faults, type Folder, ProjectFiles, seedFileOf } from '@weft/core/toolkit'
import { DIALECTS, type Dialect, lineAndColumn } from '@weft/sql'
import { placed } from '../template/faults.ts'
import { compiled, Macros } from '../template/macros.ts'
import { type Referable, Refs, type Request, requestText } from '../template/refs.ts'
import { objectOf, type Policy, type Relation } from '../template/relation.ts'
import { type Pass, type ProjectView, Rendering } from '../template/rendering.ts'
import { type JsonMap, listOf, mapOf, optionalText, templateValue, textOf, textsOf } from '../values.ts'
import { hooksOf, layersAlong, mergedConfig } from './configs.ts'
import { type Entry, idOf, type Node, referable, viewOf } from './node.ts'
import { givenVars, type Package, packagesOf, varsFor } from './packages.ts'
import { type Output, outputOf, type Profile, profileOf, targetNamed, targetOf } from './profile.ts'
import { Resources } from './resources.ts'

const TREES = {
  model: 'models',
  seed: 'seeds',
  snapshot: 'snapshots',
  source: 'sources',
  test: 'data_tests',
  analysis: 'analyses',
  operation: '',
}
const DEFAULTS: Readonly<Record<string, JsonMap>> = {
  model: { materialized: 'view' },
  seed: { materialized: 'seed' },
  snapshot: { materialized: 'snapshot' },
  test: { materialized: 'test', severity: 'error', schema: 'dbt_test__audit' },
}

/** DuckDB reads such a source from its files. */
function externalLocation({ config, name, relation, source }: Node): string | undefined {
  const written = optionalText(config.external_location ?? mapOf(config.meta).external_location)
  const parts: JsonMap = {
    ...mapOf(config.meta),
    name,
    source_name: source,
    identifier: relation.identifier,
    schema: relation.schema,
  }
  const text = written?.replace(/\{(\w+)\}/g, (whole, key: string) => optionalText(parts[key]) ?? whole)
  return text === undefined || /^'|\(/.test(text) ? text : `'${text.replaceAll("'", "''")}'`
}

/** A dbt project after its first rendering: every node that is enabled, with its config, its name and its parents. */
export class DbtProject {
  readonly packages: readonly [Package, ...Package[]]
  readonly profile: Profile
  readonly output: Output
  readonly view: ProjectView
  readonly dialect: Dialect
  readonly resources: Resources
  readonly macros: Macros
  readonly nodes: Node[] = []
  readonly byId = new Map<string, Node>()
  readonly refs: Refs
  private readonly vars = new Map<Package, JsonMap>()
  private readonly names = new Map<string, string>()
  private manifest?: JsonMap

  constructor(
    readonly folder: Folder,
    native: readonly Declaration[],
    readonly faults: Faults,
  ) {
    const { directory, config, settings } = folder
    const base = { env: config.env, vars: givenVars(config.givenVariables) }
    this.profile = profileOf(directory, config.profilesDirectory, base)
    this.output = outputOf(this.profile, targetNamed(this.profile, config.gateway) ?? this.profile.defaultTarget, base)
    this.dialect = DIALECTS[this.output.dialect]
    const target = targetOf(this.profile, this.output, settings.defaultCatalog)
    this.packages = packagesOf(directory, { ...base, target })
    const [root] = this.packages
    for (const owner of this.packages) this.vars.set(owner, varsFor(owner, root, base.vars))
    const orders = listOf(root.settings.dispatch)
      .map(mapOf)
      .map((entry) => [entry.macro_namespace, textsOf(entry.search_order)])
    const quoting = root.settings.quoting as Policy | undefined
    this.view = {
      root: root.name,
      adapter: this.dialect.name,
      dialect: this.dialect.name,
      dispatch: Object.fromEntries(orders),
      target,
      quoting,
    }
    const files = new ProjectFiles(directory, config.ignorePatterns, faults, folder.drafts)
    this.resources = new Resources(this.packages, files, (owner) => ({ ...base, target, vars: this.varsOf(owner) }))
    this.macros = new Macros(this.resources.macros, this.view)

    const disabled: Node[] = []
    const seeded = new Set(
      native.flatMap((one) => (one.kind.name === 'SEED' ? seedFileOf({ ...one, root: '' }, directory).shownAs : [])),
    )
    for (const node of this.resources.nodes.filter(({ type, file }) => type !== 'seed' || !seeded.has(file))) {
      this.attempt(node, () => this.parse(node))
      ;(node.config.enabled === false ? disabled : this.nodes).push(node)
    }
    const own = native.flatMap(({ object, key, kind, file }): Referable[] => {
      const relation = {
        database: object.catalog,
        schema: object.schema,
        identifier: object.name,
        quoting: { database: true, schema: true, identifier: true },
      }
      const names =
        kind.name === 'EXTERNAL' || kind.name === 'AUDIT' ? [] : [posix.parse(file).name, object.name.toLowerCase()]
      return [...new Set(names)].map((name) => ({ id: `weft.${key}`, package: root.name, name, relation, key }))
    })
    const isNamed = ({ type }: Node) => type !== 'test' && type !== 'analysis'
    this.refs = new Refs([...this.nodes.filter(isNamed).map(referable), ...own], root.name)
    for (const node of this.nodes) this.add(node)
    const off = new Refs(disabled.filter(isNamed).map(referable), root.name)
    // As in dbt, a test of something that is disabled is left out.
    const isIdle = ({ type, requests, owner }: Node) =>
      type === 'test' &&
      requests.some((request) => !this.refs.find(request, owner.name) && off.find(request, owner.name))
    const kept = this.nodes.splice(0).filter((node) => !isIdle(node))
    for (const node of kept) if (this.attempt(node, () => this.link(node, off))) this.nodes.push(node)
  }

  attempt<T>({ file, text, isMade }: Node, work: () => T): T | undefined {
    return this.faults.attempt({ path: file, text: isMade ? '' : text }, work)
  }

  varsOf(owner: Package): JsonMap {
    return this.vars.get(owner) ?? {}
  }

  templateOf(node: Node) {
    try {
      node.compiled ??= compiled(node.text, node.isMade ? undefined : node.file)
      return node.compiled
    } catch (error) {
      throw placed(error, node.file)
    }
  }

  resolved(node: Node, request: Request): Referable {
    return this.refs.find(request, node.owner.name) ?? this.missing(node, request)
  }

  rendering(node: Node, pass: Partial<Pass>): Rendering {
    const resolve = (request: Request) => this.resolved(node, request)
    return new Rendering(this.view, this.macros, viewOf(node), {
      vars: this.varsOf(node.owner),
      env: this.folder.config.env,
      resolve,
      graph: () => templateValue(this.graph),
      ...pass,
    })
  }

  get graph(): JsonMap {
    const views = (nodes: readonly Node[]) => Object.fromEntries(nodes.map((node) => [idOf(node), viewOf(node)]))
    const exposures = this.resources.listed('exposures').map((entry) => {
      const id = `exposure.${entry.owner.name}.${textOf(entry.value.name)}`
      return [id, { ...entry.value, unique_id: id, depends_on: { nodes: this.named(entry).map((one) => one.id) } }]
    })
    this.manifest ??= {
      nodes: views(this.nodes.filter(({ type }) => type !== 'source')),
      sources: views(this.nodes.filter(({ type }) => type === 'source')),
      exposures: Object.fromEntries(exposures),
      metrics: {},
      groups: {},
    }
    return this.manifest
  }

  /** What some calls of `ref` and `source` in an entry name: by default, those that it depends on. */
  named(entry: Entry, calls = textsOf(entry.value.depends_on)): Referable[] {
    return calls.flatMap((call) => {
      const [, kind, inside = ''] = /^\s*(?:\{\{\s*)?(ref|source)\s*\((.*)\)/s.exec(call) ?? []
      if (!kind && /^\s*metric\s*\(/.test(call)) return []
      const version = /\b(?:v|version)\s*=\s*['"]?([\w.]+)/.exec(inside)?.[1]
      const [name = '', first] = Array.from(inside.matchAll(/(?:^|,)\s*['"](.*?)['"]/g), ([, text]) => text).reverse()
      const request = { name, version, ...(kind === 'source' ? { source: first } : { package: first }) }
      const found = this.refs.find(request, entry.owner.name)
      if (found) return found
      throw entry.file.fault(
        entry.at,
        `${call} names nothing that is enabled.`,
        kind ? this.refs.hint(request) : "Write ref('name') or source('name', 'table').",
        'unknown-model',
      )
    })
  }

  private configOf(node: Node, inline: readonly JsonMap[]): JsonMap {
    const [root] = this.packages
    const { type, owner, fqn, layers } = node
    const along = ({ settings }: Package) =>
      layersAlong(settings[TREES[type]] ?? (type === 'test' ? settings.tests : undefined), fqn)
    // In a generic test, config() is its macro's, and gives only defaults.
    const written = node.test ? [...inline, ...layers] : [...layers, ...inline]
    return mergedConfig([DEFAULTS[type] ?? {}, ...along(owner), ...written, ...(owner === root ? [] : along(root))])
  }

  private relationOf(node: Node): Relation {
    const { config, entry, type } = node
    const { target, quoting } = this.view
    if (type === 'source') {
      const { database = target.database, schema, identifier = node.name, quoting } = entry?.value ?? {}
      return {
        database: textOf(database),
        schema: textOf(schema),
        identifier: textOf(identifier),
        quoting: quoting as Policy,
      }
    }
    const name = (part: string, given: unknown) => {
      const [macro, custom] = [`generate_${part}_name`, optionalText(given) ?? null]
      // Nearly all nodes share a few answers, unless the project's own macro looks at the node.
      const question = JSON.stringify([part, custom, part === 'alias' && [node.name, node.version]])
      const isShared = !this.macros.overrides(macro) && !this.macros.in(node.owner.name, macro)
      const known = isShared ? this.names.get(question) : undefined
      const seen = { custom, ...(isShared && { model: { name: node.name, version: node.version ?? null } }) }
      const answer =
        known ?? this.rendering(node, { parsing: true }).render(`{{ ${macro}(custom, model) }}`, seen).trim()
      if (isShared) this.names.set(question, answer)
      return answer
    }
    return {
      database: optionalText(config.target_database) ?? name('database', config.database),
      schema: optionalText(config.target_schema) ?? name('schema', config.schema),
      identifier: name('alias', config.alias),
      type: config.materialized === 'view' ? 'view' : 'table',
      quoting: { ...quoting, ...mapOf(config.quoting) },
    }
  }

  /** Gives a node its table's name. */
  name(node: Node): void {
    node.relation = this.relationOf(node)
    node.key = keyOf(objectOf(node.relation, this.dialect, this.folder.settings.defaultCatalog))
    if (node.type === 'source') node.relation = { ...node.relation, text: externalLocation(node) }
  }

  /** Runs the templates with no query, to learn their configs and what they name. */
  private renderFirst(node: Node): JsonMap[] {
    const inline: JsonMap[] = []
    node.requests = []
    const resolve = (request: Request) => void node.requests.push(request)
    const rendering = this.rendering(node, { parsing: true, resolve, configure: (config) => inline.push(config) })
    if (node.text) rendering.render(this.templateOf(node))
    node.config = this.configOf(node, inline)
    for (const { sql } of [...hooksOf(node.config['pre-hook']), ...hooksOf(node.config['post-hook'])])
      rendering.render(sql)
    return inline
  }

  parse(node: Node): void {
    node.config = this.configOf(node, [])
    const { type, text, test } = node
    if (test?.of.config.enabled === false) node.config = { enabled: false }
    if (node.config.enabled === false && !/\benabled\b/.test(text)) return
    if (
      test &&
      !(test.namespace
        ? this.macros.in(test.namespace, `test_${test.name}`)
        : this.macros.anywhere(`test_${test.name}`))
    ) {
      const hint = 'Define it with {% test %}, or install its package with weft deps.'
      throw node.entry?.file.fault(
        node.entry.at,
        `No test is named ${[test.namespace, test.name].filter(Boolean).join('.')}.`,
        hint,
      )
    }
    node.relation = {
      database: textOf(this.view.target.database),
      schema: textOf(this.view.target.schema),
      identifier: node.name,
    }
    const inline = type === 'source' ? [] : this.renderFirst(node)
    if (type === 'test' || type === 'analysis' || type === 'operation' || node.config.enabled === false) return
    this.name(node)
    // A hook that was worked out inside config() saw `this` before its name was known.
    if (
      /\bthis\b/.test(text) &&
      inline.some((config) => Object.keys(config).some((key) => /hook|sql_header/.test(key)))
    )
      this.renderFirst(node)
  }

  private add(node: Node): void {
    const twin = this.byId.get(idOf(node))
    if (twin && node.type !== 'test')
      this.faults.add({
        code: 'duplicate-model',
        message: `${twin.file} also defines ${node.name}.`,
        file: node.file,
        hint: 'Rename or disable one of them.',
      })
    this.byId.set(idOf(node), node)
  }

  private missing(node: Node, request: Request, why = 'names nothing', hint = this.refs.hint(request)): never {
    const at = node.isMade ? -1 : node.text.search(new RegExp(`['"]${request.name.replace(/\W/g, '\\$&')}['"]`))
    const position = at < 0 ? node.entry?.file.positionOf(node.entry.at) : lineAndColumn(node.text, at)
    throw new WeftError({
      code: 'unknown-model',
      message: `${requestText(request)} ${why}.`,
      file: node.file,
      position: at < 0 && !node.isMade ? undefined : position,
      hint,
    })
  }

  private checkAccess(node: Node, request: Request, { config, owner }: Node): void {
    const isOutside =
      config.access === 'private'
        ? config.group !== node.config.group
        : config.access !== 'public' && owner !== node.owner && owner.settings['restrict-access'] === true
    if (isOutside && node.type === 'model')
      this.missing(
        node,
        request,
        `is ${config.access ?? 'protected'}, so ${node.name} may not read it`,
        'Make it public, or put both in one group.',
      )
  }

  link(node: Node, disabled?: Refs): true {
    const found = node.requests.map((request) => {
      const parent = this.refs.find(request, node.owner.name)
      if (!parent && disabled?.find(request, node.owner.name))
        this.missing(node, request, 'is disabled', 'Enable it, or disable this too.')
      const own = this.byId.get(parent?.id ?? '')
      if (own?.type === 'model') this.checkAccess(node, request, own)
      return parent ?? this.missing(node, request)
    })
    node.dependsOn = [...new Set(found)]
    return true
  }
}
