import type { ObjectName } from '@weft/core'
import { storedName } from '@weft/core/toolkit'
import { hostFunction, hostObject, type Instance } from '@weft/jinja'
import { type Dialect, parseTableName, parseWhole } from '@weft/sql'
import { mapOf, refuse, taking } from '../values.ts'

const PARTS = ['database', 'schema', 'identifier'] as const
type Part = (typeof PARTS)[number]
export type Policy = Readonly<Partial<Record<Part, boolean>>>

/** It is plain JSON. */
export interface Relation extends Readonly<Partial<Record<Part, string | null>>> {
  readonly type?: string | null
  readonly quoting?: Policy
  readonly included?: Policy
  /** What it prints as, in place of its name. */
  readonly text?: string
}

const EPHEMERAL_PREFIX = '__dbt__cte__'
const relations = new WeakMap<object, Relation>()

export const quotedIn = (dialect: Dialect, name: string): string => {
  const mark = dialect.lexicon.nameQuote
  return mark + name.replaceAll(mark, mark === '`' ? '\\`' : mark + mark) + mark
}

/** Names are quoted by default, except where the warehouse folds them to upper case. */
export function nameOf(relation: Relation, dialect: Dialect): string {
  const { quoting, included } = relation
  return PARTS.flatMap((part) => {
    const name = relation[part]
    if (!name || included?.[part] === false) return []
    return (quoting?.[part] ?? dialect.lexicon.folds !== 'upper') ? quotedIn(dialect, name) : name
  }).join('.')
}

/** An object without a schema is a temporary one. */
export function objectOf(relation: Relation, dialect: Dialect, defaultCatalog: string): ObjectName {
  const parts = parseWhole(
    nameOf({ ...relation, included: { ...relation.included, database: true } }, dialect),
    dialect,
    parseTableName,
  )
  const [name = '', schema = '', catalog = defaultCatalog] = parts.map((part) => storedName(part, dialect)).reverse()
  return relation.schema && relation.included?.schema !== false
    ? { catalog, schema, name }
    : { catalog: '', schema: '', name }
}

export const relationOf = (value: unknown): Relation =>
  relations.get(value as object) ??
  refuse(`Expected a relation but found ${String(value)}.`, 'Give it ref(), source() or this.')

const given = <T>(values: readonly T[]) =>
  Object.fromEntries(PARTS.flatMap((part, i) => (values[i] === undefined ? [] : [[part, values[i]]])))

/** dbt's Relation. With `filtered` it prints as that, and its `render()` still gives its name. */
export function relationValue(relation: Relation, dialect: Dialect, filtered?: string): Instance {
  const { database = null, schema = null, identifier = null, type = null } = relation
  const changed = (change: Partial<Relation>) => relationValue({ ...relation, ...change }, dialect)
  const name = () => relation.text ?? nameOf(relation, dialect)
  const policy = (key: 'quoting' | 'included') =>
    taking(PARTS.join(' '), (...flags: boolean[]) =>
      changed({ [key]: { ...relation[key], ...given(flags.map((flag) => flag ?? undefined)) } }),
    )
  const member = (key: string): unknown => {
    switch (key) {
      case 'database':
      case 'project':
        return database
      case 'schema':
      case 'dataset':
        return schema
      case 'identifier':
      case 'name':
      case 'table':
        return identifier
      case 'type':
        return type
      case 'path':
        return { database, schema, identifier }
      case 'metadata':
        return { type: 'Relation' }
      case 'is_table':
      case 'is_view':
      case 'is_cte':
      case 'is_materialized_view':
      case 'is_dynamic_table':
        return type === key.slice(3)
      case 'can_be_renamed':
      case 'can_be_replaced':
        return type === 'table' || type === 'view'
      case 'render':
        return hostFunction(name)
      case 'include':
        return policy('included')
      case 'quote':
        return policy('quoting')
      case 'get':
        return taking('key default', (wanted: string, fallback: unknown) => member(wanted) ?? fallback)
      case 'incorporate':
        return hostFunction((_, { path, type: sort = type }) => changed({ ...mapOf(path), type: sort as string }))
      case 'replace_path':
        return hostFunction((_, path) => changed(path))
      case 'without_identifier':
        return hostFunction(() => changed({ identifier: null }))
      case 'information_schema':
        return taking('view_name', (view?: string) =>
          changed({
            text: [
              nameOf(
                dialect.grammar.tablePaths
                  ? { ...relation, identifier: null }
                  : { database, quoting: relation.quoting },
                dialect,
              ),
              'INFORMATION_SCHEMA',
              view,
            ]
              .filter(Boolean)
              .join('.'),
          }),
        )
      case 'matches':
        return taking(PARTS.join(' '), (...names: (string | undefined)[]) =>
          PARTS.every((part, i) => !names[i] || names[i].toLowerCase() === relation[part]?.toLowerCase()),
        )
      default:
        return undefined
    }
  }
  const instance = hostObject({
    type: 'Relation',
    isMapping: true,
    attributes: member,
    text: () => filtered ?? name(),
    repr: () => `<Relation ${name()}>`,
    key: () => `relation ${name()}`,
  })
  relations.set(instance, relation)
  return instance
}

/** `api.Relation`. */
export const relationClass = (dialect: Dialect, quoting: Policy | undefined) => ({
  create: taking(
    'database schema identifier type quote_policy',
    (database: string, schema: string, identifier: string, type: string, policy: Policy) =>
      relationValue({ database, schema, identifier, type, quoting: { ...quoting, ...policy } }, dialect),
  ),
  add_ephemeral_prefix: taking('name', (name: string) => EPHEMERAL_PREFIX + name),
  Table: 'table',
  View: 'view',
  CTE: 'cte',
  MaterializedView: 'materialized_view',
})
