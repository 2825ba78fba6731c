import { canonicalType, DIALECTS, tokenize, walk } from '@weft/sql'
import { digest, digestOf, nameSafeDigest } from '../hash.ts'
import { environmentOf, type MacroEnvironment } from '../macros/environment.ts'
import { timeVariable } from '../macros/time-variables.ts'
import { type Declaration, isStored, type Kind, type Model, type ModelColumn, type Read } from './model.ts'
import type { Rendered } from './render.ts'
import { interfaceOf } from './shapes.ts'
import { readModelSource } from './sql-file.ts'
import type { StatementsAround } from './statements-around.ts'

interface Hashed {
  readonly hash: string
  readonly volatile?: boolean
}

type ContentColumn = ModelColumn & Hashed

/** A model's query or seed, hashed by its rows and by each column, before its properties are taken in. */
export interface Content {
  readonly rows: Hashed & { readonly reads: readonly Read[] }
  readonly columns: readonly ContentColumn[]
  readonly rest?: Hashed & { readonly reads?: Iterable<Read> }
  readonly layout?: string
  /** Its own ORDER BY, and the order of the tables that it reads. */
  readonly order?: Hashed
  readonly storedOrder?: string
  readonly readsItself?: boolean
}

const tokensOf = ({ dialect }: Declaration, sql: string) =>
  tokenize(sql, DIALECTS[dialect].lexicon, { macros: true }).tokens.filter(({ type }) => type !== 'end')

const codeOf = ({ library = [] }: MacroEnvironment): string[] => library.map(({ hash }) => hash)

/** SQL from a property, whatever its spacing and letter case, with the variables that it may read when it runs. */
function canonicalSql(model: Declaration, sql: string | undefined): unknown {
  if (sql === undefined) return ''
  const tokens = tokensOf(model, sql)
  // After a colon, or a second dot, a word may be a key of JSON.
  const isPath = (i: number) => tokens[i - 1]?.key === ':' || (tokens[i - 1]?.key === '.' && tokens[i - 3]?.key === '.')
  const text = tokens.map((token, i) => (isPath(i) ? token.text : token.key || token.text))
  if (!sql.includes('@')) return text
  const { variables, predefined, blueprint } = model.source
  const named = Object.entries({ ...variables, ...blueprint, ...predefined })
  const used = environmentOf([sql], model.source)
  return [text, named.filter(([name]) => sql.toLowerCase().includes(name)), used.variables, codeOf(used)]
}

/** The expressions by which a kind decides which rows it keeps. */
function keysOf({ kind, partitionedBy }: Declaration): readonly string[] {
  if ('uniqueKey' in kind) return kind.uniqueKey
  const replaces = kind.name === 'INCREMENTAL_BY_PARTITION' || ('insertOverwrite' in kind && kind.insertOverwrite)
  return (replaces && partitionedBy) || []
}

function customKindOf(model: Declaration, kind: Extract<Kind, { name: 'CUSTOM' }>): unknown {
  const used = environmentOf([kind.materialization], model.source)
  return [kind.materialization, canonicalSql(model, kind.properties), used.variables, codeOf(used)]
}

/** How a kind picks rows, and the columns that it looks at. */
function hashKind(model: Declaration, { columns, rest }: Content): { hash: unknown; keys: ContentColumn[] } {
  const { kind } = model
  const keys: ContentColumn[] = []
  // FULL, VIEW and EMBEDDED give the same rows, so a change between them rebuilds no reader.
  if (!model.incremental) return { hash: '', keys }
  const valuesOf = (name: string) => {
    const found = columns.filter((column) => column.name.toLowerCase() === name.toLowerCase())
    keys.push(...found)
    return found.length > 0 ? found.map(({ hash }) => hash) : [rest?.hash]
  }
  const keyHash = (sql: string) => {
    const tokens = tokensOf(model, sql)
    const values = tokens.flatMap(({ type, value }) => (type === 'word' || type === 'quoted' ? valuesOf(value) : []))
    return JSON.stringify([canonicalSql(model, sql), values])
  }
  const sql = (text: string | undefined) => canonicalSql(model, text)
  const hash = [
    kind.name,
    model.unit,
    keysOf(model).map(keyHash).sort(),
    'timeColumn' in kind && [kind.timeColumn, valuesOf(kind.timeColumn.name)],
    kind.name === 'INCREMENTAL_BY_UNIQUE_KEY' && [
      sql(kind.whenMatched),
      sql(kind.mergeFilter),
      ...(kind.strategy ? [kind.strategy, kind.keptColumns] : []),
    ],
    kind.name === 'CUSTOM' && customKindOf(model, kind),
    'scd' in kind && { ...kind.scd, timeType: canonicalType(kind.scd.timeType), checked: kind.scd.checked?.map(sql) },
  ]
  return { hash, keys }
}

/** Whether what the table holds already takes part in making its rows, so that any column may decide any other. */
function feedsBack({ kind }: Declaration, { readsItself }: Content): boolean {
  const merges =
    kind.name === 'INCREMENTAL_BY_UNIQUE_KEY' &&
    (kind.whenMatched ?? kind.mergeFilter ?? kind.keptColumns) !== undefined
  return merges || kind.name === 'CUSTOM' || 'scd' in kind || readsItself === true
}

function usesTimes({ query, pre, post, dynamic }: Rendered): boolean {
  let found = dynamic.query || dynamic.statements
  for (const statement of [...pre, ...post, ...(query ? [query] : [])]) {
    walk(statement, (node) => {
      found ||= node.kind === 'parameter' && timeVariable(node.text) !== undefined
    })
  }
  return found
}

/** One rendering does not show every edit to a template that branches on the stage or the dates. */
function templateOf({ source, dialect, kind }: Declaration): unknown {
  const { variables, predefined, blueprint, jinjaMacros, defaults } = source
  const { body: chunks } = readModelSource(source, DIALECTS[dialect], kind.name === 'AUDIT' ? 'AUDIT' : 'MODEL')
  const body = chunks.map(({ jinja, tokens }) => jinja?.text ?? tokens.map((token) => token.text))
  const words = JSON.stringify([body, jinjaMacros, defaults, source.program?.module.text, source.library]).toLowerCase()
  const named = Object.entries(predefined).filter(([name]) => words.includes(name))
  return [body, variables, named, blueprint, jinjaMacros, defaults, source.program?.module.hash, codeOf(source)]
}

function storageOf(model: Declaration): unknown {
  const { kind, partitionedBy, storage = {}, physicalSchema } = model
  return [
    kind.name,
    kind.name === 'VIEW' && (kind.managed ? 'managed' : kind.materialized === true),
    partitionedBy?.map((sql) => canonicalSql(model, sql)),
    Object.keys(storage)
      .sort()
      .map((key) => [key, canonicalSql(model, storage[key])]),
    physicalSchema,
  ]
}

type Hashes = Pick<
  Model,
  | 'version'
  | 'rowsHash'
  | 'rowReads'
  | 'columns'
  | 'restHash'
  | 'restReads'
  | 'layoutHash'
  | 'orderHash'
  | 'volatile'
  | 'usesTimes'
>

export function versionOf(
  model: Declaration,
  content: Content,
  rendered: Rendered,
  statements: StatementsAround,
  parents: readonly Model[],
): Hashes {
  const { rest, layout, order } = content
  const unproved = statements.effects !== undefined || rendered.dynamic.query
  const entangled = unproved || feedsBack(model, content)
  const kind = hashKind(model, content)
  const deciding = entangled ? content.columns : kind.keys
  const named = content.columns.map(({ name, hash }) => [name, hash])
  const rows = digestOf(
    content.rows.hash,
    model.dialect,
    kind.hash,
    entangled && [named, rest?.hash, layout],
    model.stamp,
    model.zone && (model.incremental || usesTimes(rendered)) ? model.zone : '',
    statements.effects,
    // Only its query is put into its readers.
    model.kind.name === 'EMBEDDED' && (statements.effects ?? model.declaredColumns) !== undefined,
    (rendered.dynamic.query || statements.unseen) && templateOf(model),
    (unproved || model.dependsOn) &&
      parents.filter(({ key }) => unproved || model.dependsOn?.includes(key)).map(interfaceOf),
    // Readers can see a row's partition then, as if it were a column.
    ...(model.partitionedBy ?? []).filter((sql) =>
      sql
        .toUpperCase()
        .split(/\W+/)
        .some((word) => DIALECTS[model.dialect].scoping.pseudoColumns.has(word)),
    ),
  )
  const version = nameSafeDigest(rows, named, rest?.hash, layout, order?.hash, storageOf(model), statements.texts)
  // What a volatile function gave belongs to one table: once that is rebuilt, it has changed.
  const settled = (hash: string, volatile: boolean | undefined) =>
    volatile ? digest(hash + model.key + version) : hash
  const chance = content.rows.volatile || statements.volatile || deciding.some((column) => column.volatile)
  // A table keeps the order that it was built in, while a view shows that of its parents.
  const orders = [order && settled(order.hash, order.volatile), isStored(model) ? undefined : content.storedOrder]
  return {
    version,
    rowsHash: settled(rows, chance || (rest?.volatile && model.incremental !== undefined)),
    rowReads: [...new Set([...content.rows.reads, ...deciding.flatMap((column) => column.reads)])],
    columns: content.columns.map(({ name, type, hash, reads, copied, volatile }) => ({
      name,
      type,
      // Statements and merges go by name, so two columns that the query fills alike may end up different.
      hash: settled(entangled ? digestOf(hash, name) : hash, volatile),
      reads,
      copied,
    })),
    restHash: rest && settled(rest.hash, rest.volatile),
    restReads: rest?.reads && [...rest.reads],
    layoutHash: layout,
    usesTimes: (!isStored(model) && usesTimes(rendered)) || undefined,
    volatile: chance || rest?.volatile || content.columns.some((column) => column.volatile) || undefined,
    orderHash: orders.some(Boolean) ? digestOf(orders) : undefined,
  }
}
