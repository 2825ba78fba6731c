import { hash } from 'node:crypto'
import type { Model, Project, Workspace } from '@weft/core'
import { consumersOf, objectSql, secretHider, shownName, tablesReadBy } from '@weft/core/toolkit'
import { DIALECTS, isKnown, typeText } from '@weft/sql'
import { projects } from '../load.ts'
import { idOf, type Node, viewOf } from '../project/node.ts'
import { type JsonMap, mapOf } from '../values.ts'
import { auditIdOf, factsOf, metadataOf, modelIdOf, packageOf, testIdOf, testMetadataOf } from './ids.ts'

/** Those that say what a node is and where it goes. The others may hold hooks, grants and what they took from the environment. */
const CONFIG_KEYS = [
  'enabled',
  'materialized',
  'alias',
  'schema',
  'database',
  'tags',
  'meta',
  'group',
  'access',
  'unique_key',
  'incremental_strategy',
  'event_time',
  'strategy',
  'updated_at',
  'severity',
  'where',
]
const MATERIALIZED: Readonly<Record<string, string>> = {
  VIEW: 'view',
  EMBEDDED: 'ephemeral',
  SEED: 'seed',
  AUDIT: 'test',
}

interface Resource {
  readonly unique_id: string
  readonly resource_type: string
  readonly parents: readonly string[]
  readonly [key: string]: unknown
}

const checksumOf = (text: string) => ({ name: 'sha256', checksum: hash('sha256', text) })

const placeOf = (id: string, name: string, file: string, fqn?: readonly string[]) => {
  const [resource_type = '', package_name = ''] = id.split('.')
  const folders = file.split('/').slice(1, -1)
  return {
    unique_id: id,
    resource_type,
    package_name,
    name,
    original_file_path: file,
    path: file.replace(/^[^/]*\//, ''),
    fqn: fqn ?? [package_name, ...folders, name],
  }
}

const configOf = (config: JsonMap): JsonMap => ({
  enabled: true,
  tags: [],
  meta: {},
  ...Object.fromEntries(CONFIG_KEYS.flatMap((key) => (config[key] === undefined ? [] : [[key, config[key]]]))),
})

/** Gives every resource of a project, whichever way it is written. `node` is a dbt project's own record of one. */
class Resources {
  private readonly own: string
  private readonly nodes: ReadonlyMap<string, Node>
  private readonly undeclared = new Map<string, Resource>()

  constructor(
    private readonly workspace: Workspace,
    private readonly project: Project,
  ) {
    const dbt = project.foreign && projects.get(project.foreign)
    this.own = packageOf(workspace)
    this.nodes = new Map(dbt?.nodes.map((node) => [node.type === 'test' ? testIdOf(node) : idOf(node), node]))
  }

  /** A table that no file declares is a source too. */
  private idOfTable(key: string): string {
    const model = this.project.models.get(key)
    if (model) return modelIdOf(model, this.own)
    const [name = '', schema = '', database = ''] = key.split('.').reverse()
    const id = `source.${this.own}.${shownName({ catalog: database, schema, name }, this.project.settings.defaultCatalog)}`
    const source = { source_name: schema, source_description: '', loader: '', identifier: name }
    this.undeclared.set(id, {
      ...placeOf(id, name, '', [this.own, schema, name]),
      database,
      schema,
      ...source,
      parents: [],
    })
    return id
  }

  private parentsOf(node: Node): string[] {
    return node.dependsOn.map(({ id, key }) => (id.startsWith('weft.') ? this.idOfTable(key) : id))
  }

  private model(model: Model): Resource {
    const { name, object, kind, file, source, tags = [], owner, description = '' } = model
    const [id, dialect] = [modelIdOf(model, this.own), DIALECTS[model.dialect]]
    const node = this.nodes.get(id)
    const view = node && viewOf(node)
    const described = mapOf(view?.columns as JsonMap)
    const columns = model.columns.map(({ name, type, description = '' }) => {
      const { meta = {}, tags = [] } = mapOf(described[name])
      return [name, { name, description, data_type: isKnown(type) ? typeText(type, dialect) : null, meta, tags }]
    })
    const materialized = MATERIALIZED[kind.name] ?? (model.incremental ? 'incremental' : 'table')
    const config = configOf(
      node?.config ?? { materialized, schema: object.schema, tags: [...tags], meta: owner ? { owner } : {} },
    )
    const common = {
      ...placeOf(id, node?.name ?? object.name, file, node?.fqn),
      ...(view && { path: view.path }),
      ...{
        database: object.catalog,
        schema: object.schema,
        relation_name: objectSql(object, dialect),
        description,
        tags,
        config,
      },
      columns: Object.fromEntries(columns),
      meta: { ...mapOf(config.meta), weft: { name, kind: kind.name, cron: model.cron } },
    }
    if (kind.name === 'EXTERNAL')
      return {
        ...common,
        source_name: node?.source ?? object.schema,
        source_description: '',
        loader: '',
        identifier: object.name,
        loaded_at_field: view?.loaded_at_field ?? null,
        parents: [],
      }
    const built = {
      ...common,
      alias: object.name,
      checksum: checksumOf(source.text),
      raw_code: model.seed ? '' : source.text,
      group: config.group ?? null,
    }
    if (model.seed) return { ...built, depends_on: { macros: [] }, parents: [] }
    const parents = node ? this.parentsOf(node) : [...tablesReadBy(model)].map((key) => this.idOfTable(key))
    const ofModels = node?.type === 'model' ? { version: node.version ?? null, access: view?.access } : {}
    return {
      ...built,
      ...ofModels,
      language: 'sql',
      refs: view?.refs ?? [],
      sources: view?.sources ?? [],
      depends_on: { macros: [], nodes: parents },
      parents,
    }
  }

  private test(
    place: ReturnType<typeof placeOf>,
    parents: readonly string[],
    text: string,
    config: JsonMap,
    more: object,
  ): Resource {
    const database = this.project.settings.defaultCatalog
    const node = {
      database,
      schema: 'dbt_test__audit',
      alias: place.name,
      checksum: checksumOf(text),
      raw_code: text,
      language: 'sql',
    }
    return {
      ...place,
      ...node,
      config: configOf({ materialized: 'test', ...config }),
      tags: config.tags ?? [],
      depends_on: { macros: [], nodes: parents },
      parents,
      ...more,
    }
  }

  private audits(model: Model): Resource[] {
    const attached_node = modelIdOf(model, this.own)
    return model.audits.flatMap(({ name, args, blocking, body }) => {
      const id = auditIdOf(model, name, this.own)
      if (this.nodes.has(id)) return []
      const place = placeOf(id, `${name}_${model.object.name}`, model.file)
      const generic = { attached_node, test_metadata: { name, kwargs: args, namespace: null } }
      return this.test(place, [attached_node], body?.text ?? '', { severity: blocking ? 'error' : 'warn' }, generic)
    })
  }

  private dbtTest(id: string, node: Node): Resource {
    const { name, file, fqn, test, text, config } = node
    const generic = test && {
      test_metadata: testMetadataOf(node),
      column_name: test.column ?? null,
      attached_node: idOf(test.of),
    }
    return this.test(placeOf(id, name, file, fqn), this.parentsOf(node), text, config, generic ?? {})
  }

  private exposures(): Resource[] {
    const { workspace, project } = this
    const consumers = consumersOf({ ...workspace, folders: project.folders }, project.models, project.models)
    consumers.faults.throwIfAny()
    return consumers
      .flattened()
      .map(({ name, type, owner, file, reads, label = null, url = null, maturity = null, description = '', tags }) => {
        const [, person = owner, email = null] = /^(.*) <(.*)>$/.exec(owner ?? '') ?? []
        const parents = [...new Set(reads.map(({ table }) => this.idOfTable(table)))]
        return {
          ...placeOf(`exposure.${this.name}.${name}`, name, file),
          ...{ label, url, maturity, description, tags, parents },
          type: !type || type === 'service' ? 'application' : type,
          owner: { name: person ?? null, email },
          depends_on: { macros: [], nodes: parents },
        }
      })
  }

  get name(): string {
    return (this.project.foreign && projects.get(this.project.foreign)?.view.root) ?? this.own
  }

  all(): Resource[] {
    const models = [...this.project.models.values()]
    const found = [
      // A dbt test that needs a table is a model to Weft, and a test here.
      ...models
        .filter((model) => factsOf(model)?.type !== 'test')
        .flatMap((model) => [this.model(model), ...this.audits(model)]),
      ...[...this.nodes].flatMap(([id, node]) => (node.type === 'test' ? this.dbtTest(id, node) : [])),
      ...this.exposures(),
    ]
    const known = new Set(found.map(({ unique_id }) => unique_id))
    // A dbt source may be a file, or a table that the project builds, and is then no model of its own.
    const others = [...this.nodes].flatMap(([id, { type, name, file, fqn, source, relation }]) =>
      type === 'source' && !known.has(id)
        ? {
            ...placeOf(id, name, file, fqn),
            database: relation.database,
            schema: relation.schema,
            identifier: relation.identifier,
            source_name: source,
            source_description: '',
            loader: '',
            parents: [],
          }
        : [],
    )
    return [...found, ...others, ...this.undeclared.values()]
  }
}

export function manifest(workspace: Workspace, project: Project): JsonMap {
  const resources = new Resources(workspace, project)
  const all = resources.all()
  const section = (...types: string[]) =>
    Object.fromEntries(
      all.flatMap(({ parents: _, ...one }) => (types.includes(one.resource_type) ? [[one.unique_id, one]] : [])),
    )
  const children = new Map(all.map(({ unique_id }) => [unique_id, new Set<string>()]))
  for (const { unique_id, parents } of all) for (const parent of parents) children.get(parent)?.add(unique_id)
  const empty = [
    'macros',
    'docs',
    'metrics',
    'groups',
    'selectors',
    'disabled',
    'group_map',
    'saved_queries',
    'semantic_models',
    'unit_tests',
  ]
  const whole = {
    metadata: {
      ...metadataOf('manifest/v12', workspace.now()),
      project_name: resources.name,
      adapter_type: project.settings.target,
    },
    nodes: section('model', 'seed', 'snapshot', 'test'),
    sources: section('source'),
    exposures: section('exposure'),
    parent_map: Object.fromEntries(all.map(({ unique_id, parents }) => [unique_id, [...new Set(parents)].sort()])),
    child_map: Object.fromEntries([...children].map(([id, ids]) => [id, [...ids].sort()])),
    ...Object.fromEntries(empty.map((key) => [key, {}])),
  }
  const hidden = secretHider(project.config.env)
  const isName = (key: string) =>
    /^(\d+|unique_id|name|database|schema|alias|package_name|adapter_type|relation_name|attached_node)$/.test(key)
  return JSON.parse(JSON.stringify(whole), (key, value) =>
    typeof value === 'string' && !isName(key) ? hidden(value) : value,
  )
}
