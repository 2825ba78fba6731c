import {
  DIALECTS,
  type Dialect,
  type DialectName,
  exactKey,
  type Identifier,
  isExact,
  type Name,
  tableText,
} from '@weft/sql'
import type { ObjectName, SchemaName } from './adapter.ts'

const PLAIN = /^[a-z_]\w*$/i

/** The name that a dialect's catalog holds for a schema or a table. */
export function storedName(part: Identifier, { lexicon, grammar }: Dialect): string {
  if (isExact(part) || grammar.tablePaths) return part.name
  return lexicon.folds === 'upper' ? part.key : part.name.toLowerCase()
}

/** The name that a model gives to a column. */
export function columnName(part: Identifier, { lexicon }: Dialect): string {
  // A name that needs its quotes reaches a warehouse as it is spelt.
  if (isExact(part) || !(lexicon.folds || PLAIN.test(part.name))) return part.name
  return lexicon.folds === 'upper' ? part.key : part.name.toLowerCase()
}

/** The column that a name without quotes stands for. */
export const foldedName = (name: string, dialect: Dialect): string =>
  columnName({ name, quoted: false, key: name.toUpperCase() }, dialect)

/** The identifier by which a dialect finds a stored name. */
export function identifierFor(name: string, { lexicon }: Dialect): Identifier {
  const upper = name.toUpperCase()
  const folded = lexicon.folds === undefined || name === (lexicon.folds === 'upper' ? upper : name.toLowerCase())
  return { name, quoted: true, key: folded ? upper : exactKey(name) }
}

/** What one dialect's name becomes in the catalog of another, which folds unquoted names its own way. */
export function nameOn(name: string, from: Dialect, { lexicon }: Dialect): string {
  if (!lexicon.folds || isExact(identifierFor(name, from)) || !PLAIN.test(name)) return name
  return lexicon.folds === 'upper' ? name.toUpperCase() : name.toLowerCase()
}

/** A name that Weft or the configuration gives, in the letter case that needs no quotes on the warehouse. */
export const plainOn = (name: string, target: Dialect): string => nameOn(name, DIALECTS.duckdb, target)

export function objectOn(
  { catalog, schema, name }: ObjectName,
  from: Dialect,
  { target, defaultCatalog }: { readonly target: DialectName; readonly defaultCatalog: string },
): ObjectName {
  const on = (part: string) => nameOn(part, from, DIALECTS[target])
  const isDefault = catalog.toLowerCase() === defaultCatalog.toLowerCase()
  return { catalog: isDefault ? defaultCatalog : on(catalog), schema: on(schema), name: on(name) }
}

export const exactly = (name: string): Identifier => ({ name, quoted: true, key: exactKey(name) })

export const partsOf = ({ catalog, schema, name }: ObjectName): Name =>
  [catalog, schema, name].filter(Boolean).map(exactly)

export const quoted = (name: string, dialect: Dialect): string => tableText([exactly(name)], dialect)

export const columnSql = (model: { readonly dialect: DialectName }, name: string, target: Dialect): string =>
  quoted(nameOn(name, DIALECTS[model.dialect], target), target)

export const objectSql = (object: ObjectName, dialect: Dialect): string => tableText(partsOf(object), dialect)

/** Completes a name of two or three parts. A bare name has no schema, and so is no model's. */
export function objectNamed(name: Name, dialect: Dialect, defaultCatalog: string): ObjectName {
  const [table = '', schema = '', catalog = defaultCatalog] = name.map((part) => storedName(part, dialect)).reverse()
  return { catalog, schema, name: table }
}

/** Identifies a model or a warehouse object. Letter case never tells two apart, since some warehouses cannot. */
export const keyOf = ({ catalog, schema, name }: ObjectName): string => `${catalog}.${schema}.${name}`.toLowerCase()

export function shownName({ catalog, schema, name }: ObjectName, defaultCatalog: string): string {
  return [catalog.toLowerCase() === defaultCatalog.toLowerCase() ? '' : catalog, schema, name].filter(Boolean).join('.')
}

export const schemaKey = (schema: SchemaName): string => keyOf({ ...schema, name: '' })

export const distinctSchemas = (all: readonly SchemaName[]): SchemaName[] => [
  ...new Map(all.map(({ catalog, schema }) => [schemaKey({ catalog, schema }), { catalog, schema }])).values(),
]

export const schemaSql = (schema: SchemaName, dialect: Dialect): string => objectSql({ ...schema, name: '' }, dialect)

/** Writes text and names so that they stay text and names in a warehouse's SQL. */
export function spellingOf(name: DialectName) {
  const dialect = DIALECTS[name]
  return {
    string: dialect.spelling.string,
    name: (part: string) => quoted(part, dialect),
    object: (object: ObjectName) => objectSql(object, dialect),
    schema: (schema: SchemaName) => schemaSql(schema, dialect),
  }
}
