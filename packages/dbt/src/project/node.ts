import type { YamlPath } from '@weft/core/toolkit'
import type { Template } from '@weft/jinja'
import type { Referable, Request } from '../template/refs.ts'
import type { Relation } from '../template/relation.ts'
import type { NodeView } from '../template/rendering.ts'
import { type JsonMap, listOf, mapOf, textOf } from '../values.ts'
import type { Package } from './packages.ts'
import type { YamlFile } from './yaml.ts'

export type NodeType = 'model' | 'seed' | 'snapshot' | 'analysis' | 'test' | 'source' | 'operation'

/** One entry of a properties file. */
export interface Entry {
  /** Rendered, apart from its tests and hooks. */
  readonly value: JsonMap
  readonly file: YamlFile
  readonly at: YamlPath
  readonly owner: Package
}

/** A resource of dbt's. The fields that can change are filled in as the project is read. */
export interface Node {
  readonly type: NodeType
  readonly owner: Package
  readonly name: string
  readonly file: string
  readonly fqn: readonly string[]
  /** Its template. */
  readonly text: string
  /** The template is made from settings, so its lines are not those of the file. */
  readonly isMade?: boolean
  readonly entry?: Entry
  /** The configs of its entry. */
  readonly layers: readonly JsonMap[]
  readonly version?: string
  readonly isLatest?: boolean
  readonly source?: string
  /** For a generic test. */
  readonly test?: {
    readonly of: Node
    readonly name: string
    readonly namespace?: string
    readonly column?: string
    readonly args: JsonMap
  }
  compiled?: Template
  config: JsonMap
  requests: Request[]
  dependsOn: Referable[]
  relation: Relation
  key: string
}

export const newNode = (node: Omit<Node, 'config' | 'requests' | 'dependsOn' | 'relation' | 'key'>): Node => ({
  ...node,
  config: {},
  requests: [],
  dependsOn: [],
  relation: {},
  key: '',
})

export const idOf = ({ type, owner, source, name, version }: Node): string =>
  [type, owner.name, source, name, version && `v${version}`].filter(Boolean).join('.')

export const columnsOf = ({ entry }: Node): JsonMap[] => listOf(entry?.value.columns).map(mapOf)

export function referable(node: Node): Referable {
  const { owner, name, source, version, isLatest, relation, key, config } = node
  const eventTime = typeof config.event_time === 'string' ? config.event_time : undefined
  return { id: idOf(node), package: owner.name, name, source, version, isLatest, relation, key, eventTime }
}

/** As templates see it. */
export function viewOf(node: Node): NodeView {
  const { type, owner, name, file, fqn, config, relation, entry, test } = node
  const described = (column: JsonMap) => {
    const { tests: _, data_tests: __, ...rest } = column
    return [
      textOf(column.name),
      { description: '', meta: {}, tags: [], data_type: null, ...mapOf(column.config), ...rest },
    ]
  }
  return {
    unique_id: idOf(node),
    resource_type: type,
    name,
    package_name: owner.name,
    fqn,
    path: file.slice(owner.folder.length).replace(/^[^/]*\//, ''),
    original_file_path: file,
    raw_code: node.text,
    language: 'sql',
    config: { enabled: true, tags: [], meta: {}, ...config },
    database: relation.database ?? undefined,
    schema: relation.schema ?? undefined,
    alias: relation.identifier ?? undefined,
    tags: config.tags ?? [],
    meta: config.meta ?? {},
    description: entry && !test ? (entry.value.description ?? '') : '',
    columns: test ? {} : Object.fromEntries(columnsOf(node).map(described)),
    version: node.version ?? null,
    group: config.group ?? null,
    access: config.access ?? 'protected',
    depends_on: { nodes: node.dependsOn.map(({ id }) => id), macros: [] },
    refs: node.requests.flatMap((one) =>
      one.source ? [] : { name: one.name, package: one.package ?? null, version: one.version ?? null },
    ),
    sources: node.requests.flatMap((one) => (one.source ? [[one.source, one.name]] : [])),
    ...(type === 'source' && {
      source_name: node.source,
      identifier: relation.identifier,
      loaded_at_field: config.loaded_at_field ?? null,
    }),
    ...(test && {
      test_metadata: { name: test.name, namespace: test.namespace ?? null, kwargs: test.args },
      column_name: test.column ?? null,
      attached_node: idOf(test.of),
    }),
  }
}
