import { bind, DIALECTS, type Name, type Query, type SqlError, type Table } from '@weft/sql'
import { packed } from '../code/packed.ts'
import { digestOf } from '../hash.ts'
import { described } from '../lineage/descriptions.ts'
import { EPOCH } from '../macros/time-variables.ts'
import { keyOf, objectNamed } from '../names.ts'
import type { LoadSettings } from '../project/settings.ts'
import { analyseQueries, lateContent } from './analyse-branches.ts'
import type { Resolver } from './analyse-query.ts'
import { checkKeys, checkSelfRead, checkStatements, checkTimes } from './checks.ts'
import type { AuditUse, Declaration, Model, ParentRead } from './model.ts'
import { columnsAsSeen, type Occasion, type Rendered, renderModel } from './render.ts'
import { renderings } from './renderings.ts'
import { type StatementsAround, statementsAround } from './statements-around.ts'
import { type Content, versionOf } from './versions.ts'

export interface AnalysisInput {
  readonly declaration: Declaration
  readonly settings: LoadSettings
  /** Gives nothing for a table that is no model. */
  find(key: string): Model | undefined
  /** For a seed or an external model, which have no query. */
  readonly content?: Content
  readonly seed?: Model['seed']
  /** Told of each table that one of its audits names. */
  auditReads(key: string): void
  /** `audit` is given for a fault in that audit's own text. */
  report(error: SqlError, audit?: AuditUse): void
}

const NO_STATEMENTS: Rendered = {
  pre: [],
  post: [],
  virtual: [],
  comments: [],
  dynamic: { query: false, statements: false },
  variables: new Set(),
}

const keyOfName = (name: Name, { dialect }: Declaration, { defaultCatalog }: LoadSettings): string =>
  keyOf(objectNamed(name, DIALECTS[dialect], defaultCatalog))

export function loadingOccasion(
  declaration: Declaration,
  settings: LoadSettings,
  find: AnalysisInput['find'],
): Occasion {
  const columnsOf = (name: Name) =>
    columnsAsSeen(find(keyOfName(name, declaration, settings)), DIALECTS[declaration.dialect])
  // Statements that run with every batch are the ones that can change rows, so that stage is the one to hash.
  return { stage: 'evaluating', times: EPOCH, columnsOf }
}

export const renderForLoading = (declaration: Declaration, occasion: Occasion): Rendered =>
  declaration.kind.name === 'EXTERNAL' ? NO_STATEMENTS : renderModel(declaration, occasion)

/** The keys of the tables that a model's query reads, each with the place where it first does. */
export function tablesRead(
  declaration: Declaration,
  query: Query | undefined,
  settings: LoadSettings,
  statements?: StatementsAround,
): Map<string, number> {
  const tables = new Map((declaration.dependsOn ?? []).map((key) => [key, declaration.at]))
  const schema = (table: Table) =>
    void tables.set(keyOfName(table.name, declaration, settings), table.at ?? declaration.at)
  if (query) bind(query, { dialect: DIALECTS[declaration.dialect], schema })
  for (const name of statements?.reads ?? []) {
    const key = keyOfName(name, declaration, settings)
    if (key !== declaration.key && !tables.has(key)) tables.set(key, name[0]?.at ?? declaration.at)
  }
  return tables
}

function withValidity(model: Declaration, content: Content): Content {
  if (!('scd' in model.kind)) return content
  const { validFrom, validTo, timeType } = model.kind.scd
  const added = [validFrom, validTo].map((name, i) => ({
    name,
    type: timeType,
    hash: digestOf('validity', i),
    reads: [],
  }))
  return {
    ...content,
    columns: [...content.columns.filter(({ name }) => name !== validFrom && name !== validTo), ...added],
  }
}

/** The last comment on each entry of the outermost select list. */
function commentedColumns({ query, comments }: Rendered): Record<string, string> | undefined {
  let select = query
  while (select?.kind === 'setOperation') select = select.first
  if (select?.kind !== 'select' || comments.length === 0) return undefined
  const { items, from } = select
  const entries = items.flatMap(({ alias, value, at = 0 }, i) => {
    const name = alias ?? (value.kind === 'column' ? value.name.at(-1) : undefined)
    const [previous, next] = [
      items[i - 1]?.at ?? select.at ?? 0,
      items[i + 1]?.at ?? from?.at ?? Number.POSITIVE_INFINITY,
    ]
    const own = comments.findLast(({ start, ownLine }) =>
      ownLine ? start > previous && start < at : start > at && start < next,
    )
    return name && own ? [[name.name.toLowerCase(), own.text.trim()]] : []
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** Works out a model's columns, hashes and parents. `tables` are the keys of those that it reads, with where it does. */
export function analyseModel(
  input: AnalysisInput,
  rendered: Rendered,
  occasion: Occasion,
  tables: ReadonlyMap<string, number>,
): Model {
  const { declaration, settings, find, report } = input
  const resolver: Resolver = {
    keyOf: (table) => keyOfName(table.name, declaration, settings),
    model: (key) => (key === declaration.key ? undefined : find(key)),
  }
  const parents = [...tables.keys()].flatMap((key) => resolver.model(key) ?? [])
  const { query, dynamic } = rendered
  if (query) checkTimes(declaration, query, report)
  const analysed = query && analyseQueries(declaration, query, rendered, resolver, report)
  const late = declaration.source.template?.query
  const given = analysed?.content ??
    (late ? lateContent(late, parents) : input.content) ?? { rows: { hash: '', reads: [] }, columns: [] }
  checkKeys(declaration, given, report)
  const statements = statementsAround(declaration, rendered, occasion)
  const hashes = versionOf(declaration, withValidity(declaration, given), rendered, statements, parents)
  const proved = dynamic.query ? [] : (analysed?.parentReads ?? [])
  const readBeside = statements.reads.map((name) => keyOfName(name, declaration, settings))
  const unproved = parents.filter(
    ({ key }) =>
      !proved.some((read) => read.parent === key) || declaration.dependsOn?.includes(key) || readBeside.includes(key),
  )
  const parentReads: ParentRead[] = [...proved, ...unproved.map(({ key }) => ({ parent: key, limits: {} }))]
  const ownHash = digestOf({ ...packed(declaration), file: '', root: '' }, input.seed?.contentHash)
  const comments = commentedColumns(rendered)
  const columns = described(hashes.columns, declaration.columnDescriptions ?? comments, parents)
  const model: Model = {
    ...declaration,
    commentedColumns: comments,
    ...hashes,
    ...(late && declaration.kind.name === 'VIEW' && { usesTimes: true }),
    columns,
    id: digestOf(ownHash, declaration.file.slice(declaration.root?.length), { ...hashes, columns }, parentReads),
    ownHash,
    parents: parents.map(({ key }) => key),
    parentReads,
    readsItself: (rendered.later ? given.readsItself : tables.has(declaration.key)) || undefined,
    hasStatements:
      rendered.pre.length + rendered.post.length + rendered.virtual.length > 0 || dynamic.statements || undefined,
    dynamic: dynamic.query || dynamic.statements || undefined,
    seed: input.seed,
  }
  if (model.readsItself) checkSelfRead(model, tables.get(model.key) ?? model.at, report)
  checkStatements(model, rendered, occasion, resolver, input)
  renderings.set(model, rendered)
  return model
}
