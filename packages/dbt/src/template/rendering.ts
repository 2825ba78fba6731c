import { type LateHost, withoutCredentialsIn } from '@weft/core/toolkit'
import { hasJinja, hostFunction, hostObject, type Instance, type MappedText, type Template } from '@weft/jinja'
import { DIALECTS, type Dialect, type DialectName } from '@weft/sql'
import { instantValue } from '../python/datetime.ts'
import { modulesOf } from '../python/modules.ts'
import {
  isMap,
  type Json,
  type JsonMap,
  jsonOf,
  mapOf,
  optionalText,
  refuse,
  taking,
  templateValue,
  textOf,
} from '../values.ts'
import { adapterValue } from './adapter.ts'
import { columnClass } from './column.ts'
import { NeedsWarehouse, placed } from './faults.ts'
import { BASE_FUNCTIONS, exceptionsOf } from './functions.ts'
import { BUILT_IN, compiled, type Lookup, type Macros, macroValue } from './macros.ts'
import type { Referable, Request } from './refs.ts'
import { nameOf, type Policy, type Relation, relationClass, relationValue } from './relation.ts'

/** What all of a project's templates see. It is plain JSON, and holds no secret. */
export interface ProjectView extends Lookup {
  readonly dialect: DialectName
  readonly target: JsonMap
  readonly quoting?: Policy
}

/** A node in the shape of dbt's manifest. */
export interface NodeView extends JsonMap {
  readonly unique_id: string
  readonly name: string
  readonly package_name: string
  readonly original_file_path: string
  readonly raw_code: string
  readonly config: JsonMap
  readonly database?: string
  readonly schema?: string
  readonly alias?: string
}

/**
 * A node is rendered in up to three ways. While `parsing`, no query runs, and what it names is noted. Then it is
 * rendered for good, unless it needs the warehouse. Only then is it rendered with a `host`, each time that it runs.
 */
export interface Pass {
  readonly parsing?: boolean
  readonly host?: LateHost
  readonly incremental?: boolean
  readonly vars: JsonMap
  readonly env: Readonly<Record<string, string | undefined>>
  /** Gives nothing while parsing. */
  resolve(request: Request): Referable | undefined
  graph(): unknown
  configure?(config: JsonMap): void
  /** Told of each variable that is read. */
  read?(kind: 'var' | 'env', name: string, value: Json): void
  /** For a microbatch: the condition that a row's time is in the batch. */
  inBatch?(column: string): string
  /** Values by name, which come before all others. A dotted name is that of a package's macro. */
  readonly given?: Readonly<Record<string, unknown>>
}

const SECRET_PREFIX = 'DBT_ENV_SECRET'

/** A credential becomes a stand-in, which only the warehouse's session fills in. */
export function envValue(env: Pass['env'], name: string, fallback: unknown, takesSecrets = false): unknown {
  if (name.startsWith(SECRET_PREFIX) && !takesSecrets)
    refuse(`${name} is a secret, so it is only for profiles.yml and packages.yml.`, 'Give the variable another name.')
  const value = Object.hasOwn(env, name) ? env[name] : undefined
  if (value !== undefined)
    return takesSecrets ? value : (withoutCredentialsIn(JSON.stringify(value), { [name]: value })?.[name] ?? value)
  return fallback !== undefined
    ? fallback
    : refuse(`The environment variable ${name} is not set.`, 'Set it, or give env_var a default.')
}

const MOST_KEPT = 2000
const templates = new Map<string, Template>()

/** Hooks, tests and names repeat a few short texts. */
function snippet(text: string): Template {
  if (templates.size > MOST_KEPT) templates.clear()
  const template = templates.get(text) ?? compiled(text)
  templates.set(text, template)
  return template
}

/** dbt's context for one node. */
export class Rendering {
  readonly dialect: Dialect
  private readonly known = new Map<string, unknown>()
  private readonly results = new Map<string, unknown>()
  private readonly data = new WeakMap<object, unknown[]>()
  /** What `config.set` and a call of `config` have changed. */
  private config: JsonMap

  constructor(
    readonly project: ProjectView,
    readonly macros: Macros,
    readonly node: NodeView,
    readonly pass: Pass,
  ) {
    this.dialect = DIALECTS[project.dialect]
    this.config = node.config
  }

  readonly log = (text: string): void => this.pass.host?.context.host.log?.(text)

  wait(): never {
    throw new NeedsWarehouse()
  }

  /** Keeps a table's rows as tuples, for `load_result`. */
  kept({ table, data }: { table: Instance; data: unknown[] }): Instance {
    this.data.set(table, data)
    return table
  }

  /** What differs from run to run is no part of a version, so a template that reads it waits for its run. */
  private now(): number {
    return this.pass.host?.late.when.times.execution ?? (this.pass.parsing ? Date.now() : this.wait())
  }

  get self(): Relation {
    const { database, schema, alias, name } = this.node
    return {
      database,
      schema,
      identifier: alias ?? name,
      quoting: { ...this.project.quoting, ...mapOf(this.config.quoting) },
    }
  }

  private relation(request: Request): Instance {
    const found = this.pass.resolve(request)
    const { dialect } = this
    if (!found) return relationValue({ ...this.self, identifier: request.name }, dialect)
    const condition = found.eventTime && this.pass.inBatch?.(found.eventTime)
    // Before version 16, Postgres wants a name for every subquery.
    const alias = dialect.name === 'postgres' ? ` _dbt_et_filter_${found.name}` : ''
    const rows =
      condition &&
      `(select * from ${found.relation.text ?? nameOf(found.relation, dialect)} where ${condition})${alias}`
    return relationValue(found.relation, dialect, rows)
  }

  private configValue(): Instance {
    const { parsing, configure } = this.pass
    const from = (values: () => JsonMap, required: boolean) =>
      hostFunction(([given], named, original) => {
        const name = String(given ?? named.name)
        const value = values()[name]
        if (parsing) return ''
        if (value !== undefined && value !== null) return templateValue(value)
        return required
          ? refuse(`The config ${name} is required.`, 'Set it in config().')
          : (original(1) ?? original('default') ?? null)
      })
    const [own, meta] = [() => ({ ...mapOf(this.config.meta), ...this.config }), () => mapOf(this.config.meta)]
    const set = (change: JsonMap) => {
      configure?.(change)
      this.config = { ...this.config, ...(parsing ? {} : change) }
      return ''
    }
    const persists = (key: string) => hostFunction(() => mapOf(this.config.persist_docs)[key] === true)
    return hostObject({
      type: 'config',
      call: ([given], named) => (parsing ? set(jsonOf(isMap(given) ? given : named) as JsonMap) : ''),
      attributes: {
        get: from(own, false),
        require: from(own, true),
        meta_get: from(meta, false),
        meta_require: from(meta, true),
        set: taking('name value', (name: string, value: unknown) => set({ [name]: jsonOf(value) })),
        persist_relation_docs: persists('relation'),
        persist_column_docs: persists('columns'),
      },
    })
  }

  private varValue(): Instance {
    const { vars, parsing, read } = this.pass
    return hostObject({
      type: 'var',
      attributes: { has_var: taking('var_name', (name: string) => Object.hasOwn(vars, name)) },
      call([given], named, original) {
        const name = String(given ?? named.var_name)
        const value = Object.hasOwn(vars, name) ? vars[name] : undefined
        if (value !== undefined) read?.('var', name, value)
        if (typeof value === 'string' && hasJinja(value)) return snippet(value).included()
        if (value !== undefined) return templateValue(value)
        const fallback = original(1) ?? original('default')
        return (
          fallback ??
          (parsing
            ? null
            : refuse(
                `The variable ${name} is not set.`,
                'Set it under vars, pass it with --vars, or give var a default.',
              ))
        )
      },
    })
  }

  /** Each is made when it is first asked for, since most templates use a few. */
  private own(name: string): unknown {
    const { project, node, pass, dialect } = this
    switch (name) {
      case 'ref':
        return hostFunction((names, { v, version = v }) => {
          if (names.length < 1 || names.length > 2) refuse('ref takes a name, or a package and a name.')
          return this.relation({
            name: String(names.at(-1)),
            package: optionalText(names.at(-2)),
            version: optionalText(version),
          })
        })
      case 'source':
        return taking('source_name table_name', (source: string, table: string) =>
          this.relation({ source: String(source), name: String(table) }),
        )
      case 'this':
        return relationValue(this.self, dialect)
      case 'config':
        return this.configValue()
      case 'var':
        return this.varValue()
      case 'env_var':
        return hostFunction(([given], named, original) => {
          const value = envValue(pass.env, String(given ?? named.var), original(1) ?? original('default'))
          if (typeof value === 'string') pass.read?.('env', String(given), value)
          return value
        })
      case 'execute':
        return !pass.parsing
      case 'weft_is_incremental':
        return pass.incremental === true
      case 'adapter':
        return adapterValue(this)
      case 'api':
        return { Relation: relationClass(dialect, project.quoting), Column: columnClass(dialect) }
      case 'target':
        return templateValue(project.target)
      case 'model':
        return templateValue(node)
      case 'graph':
        return pass.parsing ? {} : pass.graph()
      case 'selected_resources':
        return Object.keys(mapOf(mapOf(this.lookUp('graph')).nodes))
      case 'project_name':
        return project.root
      case 'database':
      case 'schema':
        return node[name] ?? project.target[name]
      case 'modules':
        return modulesOf(() => this.now())
      case 'run_started_at':
        return instantValue(this.now())
      case 'invocation_id':
        return `00000000-0000-4000-8000-${this.now().toString(16).padStart(12, '0')}`
      case 'thread_id':
        return 'MainThread'
      case 'flags':
        return {
          FULL_REFRESH: false,
          STORE_FAILURES: false,
          EMPTY: false,
          WHICH: node.resource_type === 'operation' && !node.name.startsWith('on-run') ? 'run-operation' : 'build',
        }
      case 'invocation_args_dict':
        return { which: 'build', full_refresh: false, vars: {} }
      case 'dbt_metadata_envs':
        return {}
      case 'defer_relation':
        return null
      case 'validation':
        return { any: hostObject({ type: 'validation', attributes: {}, item: () => '' }) }
      case 'exceptions':
        return hostObject({ type: 'module', attributes: exceptionsOf(this.log) })
      case 'log':
      case 'print':
        return taking('msg info', (text: unknown, info: boolean) => {
          if (info || name === 'print') this.log(textOf(jsonOf(text)))
          return ''
        })
      case 'render':
        return taking('string', (text: string) => (hasJinja(String(text)) ? snippet(text).included() : text))
      case 'write':
        return hostFunction(() => '')
      case 'store_result':
        return taking('name response agate_table', (key: string, response: unknown, table?: object) => {
          this.results.set(key, { response, table: table ?? null, data: (table && this.data.get(table)) ?? [] })
          return ''
        })
      case 'store_raw_result':
        return hostFunction(([key], { name: named = key, ...response }) => {
          this.results.set(String(named), { response, table: null, data: [] })
          return ''
        })
      case 'load_result':
        return taking('name', (key: string) => this.results.get(key))
      case 'load_agate_table':
      case 'metric':
      case 'function':
        return hostFunction(() =>
          refuse(`Weft does not support ${name}() in templates.`, 'Name the table or the function in SQL.'),
        )
      case 'builtins':
        return hostObject({ type: 'dict', isMapping: true, attributes: (key) => this.own(key) })
      case 'context':
        return this.namespace((key) => this.lookUp(key))
      default:
        return Object.hasOwn(BASE_FUNCTIONS, name) ? BASE_FUNCTIONS[name] : undefined
    }
  }

  private namespace(member: (name: string) => unknown): Instance {
    const get = taking('key default', (key: string, fallback: unknown) => member(key) ?? fallback)
    return hostObject({ type: 'dict', isMapping: true, attributes: (name) => (name === 'get' ? get : member(name)) })
  }

  private find(name: string): unknown {
    const { macros, node } = this
    const { given = {} } = this.pass
    if (Object.hasOwn(given, name)) return given[name]
    const macro = macros.find(name, node.package_name)
    if (macros.hasPackage(name)) {
      return this.namespace((member) => {
        const found = macros.in(name, member)
        const replaced =
          given[`${name}.${member}`] ??
          (name === BUILT_IN && found && Object.hasOwn(given, member) ? given[member] : undefined)
        return replaced ?? (found && macroValue(found))
      })
    }
    const own = macro ? macroValue(macro) : this.own(name)
    const other = own === undefined ? macros.anywhere(name) : undefined
    return other ? macroValue(other) : own
  }

  readonly lookUp = (name: string): unknown => {
    if (!this.known.has(name)) this.known.set(name, this.find(name))
    return this.known.get(name)
  }

  private contextWith(more: Readonly<Record<string, unknown>> | undefined) {
    return more ? (name: string) => (Object.hasOwn(more, name) ? more[name] : this.lookUp(name)) : this.lookUp
  }

  private faulting<T>(work: () => T): T {
    try {
      return work()
    } catch (error) {
      throw placed(error, this.node.original_file_path)
    }
  }

  /** The node's own template. */
  mapped(template: Template): MappedText {
    return this.faulting(() => template.renderMapped(this.lookUp))
  }

  /** A text is one that is not in the node's file as it stands, such as a hook. */
  render(text: string | Template, more?: Readonly<Record<string, unknown>>): string {
    const template = () => (typeof text === 'string' ? snippet(text) : text)
    return this.faulting(() => template().render(this.contextWith(more), { lenient: this.pass.parsing }))
  }

  async renderAsync(text: string, more?: Readonly<Record<string, unknown>>, path?: string): Promise<string> {
    try {
      return await (path ? compiled(text, path) : snippet(text)).renderAsync(this.contextWith(more))
    } catch (error) {
      throw placed(error, this.node.original_file_path)
    }
  }
}
