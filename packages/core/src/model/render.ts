import {
  type Aliased,
  type Comment,
  DIALECTS,
  type Dialect,
  type Expr,
  type Identifier,
  identifier,
  isQuery,
  type Query,
  SqlError,
  type Statement,
  write,
} from '@weft/sql'
import { BODY } from '../code/body.ts'
import { fragmentOf } from '../macros/fragments.ts'
import { type MacroContext, MacroScope, type NamedType, Usage } from '../macros/scope.ts'
import { columnName, foldedName, objectSql } from '../names.ts'
import { inSetting } from '../project/faults.ts'
import type { Declaration, Model } from './model.ts'
import { pairsOf } from './properties.ts'
import { type Chunk, defineAll, expandChunk, parseExpanded, readModelSource, readSqlFile } from './sql-file.ts'

/** A model's statements as trees, with macros expanded. Times are parameters, and tables have their models' names. */
export interface Rendered {
  readonly query?: Query
  readonly pre: readonly Statement[]
  readonly post: readonly Statement[]
  /** Run when the model's view is pointed at a table. */
  readonly virtual: readonly Statement[]
  /** Those of the whole file. */
  readonly comments: readonly Comment[]
  /** Whether the query, and whether the other statements, may render differently on another occasion. */
  readonly dynamic: { readonly query: boolean; readonly statements: boolean }
  readonly variables: ReadonlySet<string>
  /** For a table that holds rows already, if the model asks whether it does. */
  readonly later?: Rendered
}

export type Occasion = Pick<MacroContext, 'stage' | 'times' | 'columnsOf' | 'physical'>

export function contextOf({ source, dialect: name, object, metadata }: Declaration, occasion: Occasion): MacroContext {
  const { variables, blueprint, predefined, jinjaMacros, library, program } = source
  const dialect = DIALECTS[name]
  const thisModel = objectSql(object, dialect)
  return {
    dialect,
    writtenDialect: metadata?.dialect,
    variables,
    blueprint,
    predefined,
    jinjaMacros,
    library,
    program,
    written: source.text,
    thisModel,
    ...occasion,
  }
}

/** A parent's columns, if all are known, by the names that find them in `dialect`. */
export function columnsAsSeen(parent: Model | undefined, dialect: Dialect): readonly NamedType[] | undefined {
  if (!parent || parent.restHash) return undefined
  const name = (given: string) => (parent.dialect === dialect.name ? given : foldedName(given, dialect))
  return parent.columns.map((column) => ({ name: name(column.name), type: column.type }))
}

function impliedName(expr: Expr): Identifier | undefined {
  if (expr.kind === 'cast') return impliedName(expr.value)
  if (expr.kind === 'number') return identifier(expr.text)
  if (expr.kind === 'string') return expr.value ? identifier(expr.value) : undefined
  return expr.kind === 'column' ? expr.name.at(-1) : expr.kind === 'field' ? expr.name : undefined
}

const isLiteral = (expr: Expr): boolean =>
  expr.kind === 'cast' ? isLiteral(expr.value) : expr.kind === 'number' || expr.kind === 'string'

/** Gives each column the name that the model's table has for it: a cast keeps its column's, a literal is its own, and others get `_col_N`. */
function nameColumns(query: Query, dialect: Dialect, keepsCase: boolean): Query {
  if (query.kind === 'setOperation') return { ...query, first: nameColumns(query.first, dialect, keepsCase) }
  if (query.kind === 'nestedQuery') return { ...query, query: nameColumns(query.query, dialect, keepsCase) }
  if (query.kind !== 'select') return query
  const taken = new Set(
    query.items.flatMap(
      ({ alias, value }) => (alias ?? (isLiteral(value) ? undefined : impliedName(value)))?.key ?? [],
    ),
  )
  const items = query.items.map((item, i): Aliased => {
    const { value, alias } = item
    const spreads = value.kind === 'call' && ['COLUMNS', 'UNNEST'].includes(value.name[0]?.key ?? '')
    if (value.kind === 'star' || (spreads && !alias)) return item
    const implied = alias ?? impliedName(value)
    const isRepeat = implied && !alias && isLiteral(value) && taken.has(implied.key)
    const given = !implied || isRepeat ? identifier(`_col_${i}`) : implied
    taken.add(given.key)
    const name = columnName(given, dialect)
    return (keepsCase || name === given.name) && (alias || value.kind === 'column')
      ? item
      : { ...item, alias: { ...given, name } }
  })
  return { ...query, items }
}

const isSeedMarker = ({ tokens }: Chunk): boolean => tokens[0]?.text.toUpperCase() === '@INSERT_SEED'

const QUERY_START = new RegExp(`^(SELECT|WITH|FROM|VALUES|\\(|JINJA_QUERY_BEGIN|@UNION|@WITH|@${BODY})$`, 'i')

/** Beside one of these, a macro that gives a query is only a statement. */
const startsQuery = ({ tokens }: Chunk): boolean => QUERY_START.test(tokens[0]?.text ?? '')

export function renderModel(model: Declaration, occasion: Occasion): Rendered {
  const { generated } = model.source
  const usage = new Usage()
  const first = renderOnce(model, contextOf(model, occasion), usage)
  if (!model.incremental || !(usage.branches || generated?.incremental)) return first
  const other = { ...model, source: { ...model.source, generated: generated?.incremental } }
  const later = renderOnce(other, { ...contextOf(model, occasion), incremental: true }, new Usage())
  // Only the query is hashed in both forms, so statements that differ are known by their source.
  const texts = ({ pre, post }: Rendered) => [...pre, ...post].map((one) => write(one, DIALECTS[model.dialect])).join()
  const dynamic = {
    query: first.dynamic.query || later.dynamic.query || texts(first) !== texts(later),
    statements: first.dynamic.statements || later.dynamic.statements,
  }
  return { ...first, dynamic, later }
}

function renderOnce(model: Declaration, context: MacroContext, usage: Usage): Rendered {
  const { dialect } = context
  const { kind, source } = model
  const file = readModelSource(source, dialect, kind.name === 'AUDIT' ? 'AUDIT' : 'MODEL')
  const scope = new MacroScope(context, usage)
  for (const [name, value] of pairsOf(fragmentOf(model.metadata?.defaults ?? '', dialect, model.at)))
    scope.values.set(name, value)
  defineAll(file.body, scope)
  const definedDynamically = usage.dynamic
  const dynamic = { query: definedDynamically, statements: false }
  const statementsOf = (chunk: Chunk) => {
    usage.dynamic = false
    const statements = expandChunk(chunk, scope).map((tokens) => parseExpanded(tokens, dialect, context.writtenDialect))
    if (usage.dynamic) dynamic[statements.some(isQuery) ? 'query' : 'statements'] = true
    return statements
  }
  const defaults = (key: string, text: string | undefined) =>
    text
      ? inSetting(model.origin ? 'its hooks' : `model_defaults.${key}`, () =>
          readSqlFile(text, dialect).chunks.flatMap(statementsOf),
        )
      : []

  const pre = defaults('pre_statements', source.defaults?.pre)
  const post = defaults('post_statements', source.defaults?.post)
  let query: Query | undefined
  let target = pre
  const queryIsWritten = file.body.some(startsQuery)
  for (const chunk of file.body) {
    if (isSeedMarker(chunk)) target = post
    for (const statement of isSeedMarker(chunk) ? [] : statementsOf(chunk)) {
      const beside =
        kind.name === 'SEED' || (queryIsWritten && !startsQuery(chunk) && chunk.tokens[0]?.type === 'macro')
      if (!isQuery(statement) || beside) target.push(statement)
      else if (query) {
        throw new SqlError(
          'bad-model',
          'A model has one query, and this is a second.',
          statement.at,
          'Join them with UNION, or give each a model.',
        )
      } else {
        query = nameColumns(statement, dialect, model.origin !== undefined)
        target = post
      }
    }
  }
  if (!query && kind.name !== 'SEED' && kind.name !== 'EXTERNAL' && !source.template?.query) {
    throw new SqlError('bad-model', `${model.name} has no query.`, model.at, 'Write a SELECT after its first block.')
  }
  const virtual = [...defaults('on_virtual_update', source.defaults?.virtual), ...file.virtual.flatMap(statementsOf)]
  return { query, pre, post, virtual, comments: file.comments, dynamic, variables: usage.variables }
}
