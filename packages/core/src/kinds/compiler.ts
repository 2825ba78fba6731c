import {
  bind,
  build,
  type DataType,
  DIALECTS,
  type Dialect,
  type DialectName,
  type Expr,
  type FromItem,
  identifier,
  meaningOf,
  type Name,
  type Node,
  parseExpr,
  parseQuery,
  parseWhole,
  type Query,
  rewrite,
  type Statement,
  type Table,
  type TableShape,
  TEXT,
  type Token,
  Translator,
  typeText,
} from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import { AUDITED_ROWS, renderAudit } from '../audits/render-audit.ts'
import { isNested } from '../code/values.ts'
import { type Late, lateMarker } from '../foreign/late.ts'
import { type Idioms, idiomsOf } from '../idioms.ts'
import { expand } from '../macros/expand.ts'
import { fragmentOf } from '../macros/fragments.ts'
import { MacroScope, type Stage, Usage } from '../macros/scope.ts'
import { EPOCH, type Times } from '../macros/time-variables.ts'
import { withTimes } from '../model/analyse-query.ts'
import { withDeclaredSources } from '../model/declared-sources.ts'
import type { AuditUse, Model, Models } from '../model/model.ts'
import { columnsAsSeen, contextOf, type Occasion, type Rendered, renderModel } from '../model/render.ts'
import { renderings } from '../model/renderings.ts'
import { shapeOf } from '../model/shapes.ts'
import { columnSql, exactly, keyOf, objectNamed, objectSql, partsOf, quoted, storedName } from '../names.ts'

/** Where a table's rows are to be read from. */
export interface Location {
  readonly object: ObjectName
  /** The table has other columns, or another order of them, than its model. */
  readonly columns?: readonly string[]
}

export interface CompilerOptions {
  readonly models: Models
  readonly target: DialectName
  readonly defaultCatalog: string
  readonly idioms?: Idioms
  /** Gives nothing for a table that is read under its own name, or an embedded model that is inlined. */
  locate(key: string): Location | undefined
  /** Also inlines these models' queries. */
  readonly inlined?: ReadonlySet<string>
  readonly pretty?: boolean
}

export interface When {
  readonly stage: Stage
  readonly times: Times
  /** The model asks whether its table holds rows that the batch adds to, and it does. */
  readonly incremental?: boolean
}

/** Turns models' statements into the warehouse's SQL, for given times and given tables. */
export class Compiler {
  readonly dialect: Dialect
  readonly idioms: Idioms
  /** The columns of the tables that were put in, by the very name objects that were. */
  private readonly shapes = new WeakMap<Name, TableShape>()

  constructor(private readonly options: CompilerOptions) {
    this.dialect = DIALECTS[options.target]
    this.idioms = options.idioms ?? idiomsOf(options.target)
  }

  /** A column of a model's table, in SQL. */
  column(model: Model, name: string): string {
    return columnSql(model, name, this.dialect)
  }

  private keyOf(name: Name, dialect: Dialect): string {
    return keyOf(objectNamed(name, dialect, this.options.defaultCatalog))
  }

  private occasion(model: Model, when: When): Occasion {
    const key = (name: Name) => this.keyOf(name, DIALECTS[model.dialect])
    return {
      stage: when.stage,
      times: when.times,
      columnsOf: (name) => columnsAsSeen(this.options.models.get(key(name)), DIALECTS[model.dialect]),
      physical: (name) => this.options.locate(name ? key(name) : model.key)?.object,
    }
  }

  /** A model is parsed once, unless its macros look at the stage or the times. */
  rendered(model: Model, when: When): Rendered {
    const rendered =
      (model.dynamic ? undefined : renderings.get(model)) ?? renderModel(model, this.occasion(model, when))
    if (!model.dynamic) renderings.set(model, rendered)
    return (when.incremental && rendered.later) || rendered
  }

  /** The marker for a part of a model that its template gives when it runs. */
  late(model: Model, when: When, late: Pick<Late, 'part' | 'audit' | 'views'>, reads: readonly string[] = []): string {
    const tables = this.locations([model.key, ...model.parents, ...reads])
    // A unit test may have a template of its own for the model.
    const template = when.stage === 'testing' ? model.source.template : undefined
    return lateMarker({ ...late, model: model.key, template, when, tables })
  }

  private withSources(model: Model, when: When): Rendered {
    const { models } = this.options
    const rendered = this.rendered(model, when)
    const dialect = DIALECTS[model.dialect]
    if (!rendered.query || !model.parents.some((key) => models.get(key)?.kind.name === 'EXTERNAL')) return rendered
    const modelOf = ({ name }: Table) => models.get(this.keyOf(name, dialect))
    return { ...rendered, query: withDeclaredSources(rendered.query, dialect, modelOf) }
  }

  private fromItem(table: Table, dialect: Dialect, when: When, readable: boolean): FromItem | undefined {
    const { models, locate, inlined, defaultCatalog } = this.options
    const key = this.keyOf(table.name, dialect)
    const model = models.get(key)
    const location = locate(key)
    const alias = readable ? (table.alias ?? standingAlone(table.name.slice(-1), dialect)[0]) : table.alias
    const inlines = model && (inlined?.has(key) || (model.kind.name === 'EMBEDDED' && !location))
    const query = inlines ? this.inDialect(model, dialect, when) : undefined
    if (query) return { kind: 'derivedTable', query, alias, columns: table.columns, sample: table.sample }
    // A schema that is named like its catalog needs the catalog before it, or the name could mean either.
    const ambiguous = table.name.length === 2 && table.name[0]?.name.toLowerCase() === defaultCatalog.toLowerCase()
    const name = location ? partsOf(location.object) : ambiguous ? [exactly(defaultCatalog), ...table.name] : table.name
    if (model) this.shapes.set(name, shapeOf(model, dialect))
    if (!location) return { ...table, name }
    if (!location.columns || !readable) return { ...table, name, alias }
    const items = location.columns.map((column) => build.aliased(build.column(shapeName(model, column, dialect))))
    return {
      kind: 'derivedTable',
      query: { kind: 'select', items, from: build.table(name) },
      alias,
      columns: table.columns,
    }
  }

  /** A model's query with its tables in place, as a tree in the dialect of the query that it becomes part of. */
  private inDialect(model: Model, dialect: Dialect, when: When): Query | undefined {
    const own = DIALECTS[model.dialect]
    const { query } = this.withSources(model, when)
    const placed = query && this.place(query, own, when)
    return !placed || own === dialect ? placed : parseWhole(this.translate(placed, own, dialect), dialect, parseQuery)
  }

  /** Puts in the times, and for each model's name the place where its rows are. */
  place<T extends Node>(node: T, dialect: Dialect, when: When): T {
    const isModel = (name: Name) => {
      const key = name.length > 1 ? this.keyOf(name, dialect) : ''
      return this.options.models.has(key) || this.options.locate(key) !== undefined
    }
    const relocated = (name: Name) => {
      const object = name.length > 1 ? this.options.locate(this.keyOf(name, dialect))?.object : undefined
      return object ? partsOf(object) : name
    }
    const bare = (table: Table) => (this.fromItem(table, dialect, when, false) ?? table) as Table
    const replace = (inner: Node): Node | undefined => {
      switch (inner.kind) {
        case 'table':
          return inner.name.length > 1 || this.options.models.has(this.keyOf(inner.name, dialect))
            ? this.fromItem(inner, dialect, when, true)
            : inner
        case 'column':
          // The table is now known by its alias alone.
          return isModel(inner.name.slice(0, -1))
            ? { ...inner, name: standingAlone(inner.name.slice(-2), dialect) }
            : inner
        case 'star':
          return inner.base?.kind === 'column' && isModel(inner.base.name)
            ? { ...inner, base: { ...inner.base, name: standingAlone(inner.base.name.slice(-1), dialect) } }
            : undefined
        case 'createIndex':
        case 'truncate':
        case 'alterTable':
          return { ...inner, table: bare(inner.table) }
        case 'insert':
          return { ...inner, table: bare(inner.table), query: inner.query && rewrite(inner.query, replace) }
        case 'drop':
          return { ...inner, names: inner.names.map(relocated) }
        case 'opaque':
          return { ...inner, tokens: this.relocateTokens(inner.tokens, dialect) }
        default:
          return undefined
      }
    }
    return rewrite(withTimes(node, when.times), replace)
  }

  /** In a statement that is kept as text, any dotted name that is a model's stands for its table. */
  private relocateTokens(tokens: readonly Token[], dialect: Dialect): Token[] {
    const output: Token[] = []
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i] as Token
      const match = [3, 2].flatMap((length) => {
        const run = tokens.slice(i, i + 2 * length - 1)
        const dotted =
          run.length === 2 * length - 1 &&
          run.every(({ type, key }, j) => (j % 2 ? key === '.' : type === 'word' || type === 'quoted'))
        const parts = run.filter((_, j) => j % 2 === 0).map(({ value }) => exactly(value))
        const object = dotted ? this.options.locate(this.keyOf(parts, dialect))?.object : undefined
        return object ? { object, run } : []
      })[0]
      output.push(
        match ? { ...token, text: objectSql(match.object, dialect), end: match.run.at(-1)?.end ?? -1 } : token,
      )
      i += (match?.run.length ?? 1) - 1
    }
    return output
  }

  private translator(from: Dialect, to = this.dialect): Translator {
    const tables = (table: Table) => this.shapes.get(table.name)
    return new Translator({ from, to, tables, pretty: this.options.pretty })
  }

  translate(statement: Statement, from: Dialect, to = this.dialect): string {
    return this.translator(from, to).translate(statement).join(';\n')
  }

  /** `earlier` are not written. They may define what the list uses, such as a function that the target must inline. */
  statements(list: readonly Statement[], dialect: Dialect, when: When, earlier: readonly Statement[] = []): string[] {
    const translator = this.translator(dialect)
    const translate = (statement: Statement) => translator.translate(this.place(statement, dialect, when))
    if (dialect !== this.dialect) earlier.forEach(translate)
    return list.flatMap(translate)
  }

  /** The model's query as it is written. `change` may alter its tree first. */
  query(model: Model, when: When, change: (query: Query) => Query = (query) => query): string {
    if (model.source.template?.query) return this.late(model, when, { part: 'query' })
    const { query, pre } = this.withSources(model, when)
    if (!query) throw new Error(`${model.name} has no query.`)
    return this.statements([change(query)], DIALECTS[model.dialect], when, pre).join(';\n')
  }

  /** SQL from a model's properties, such as a key. With `table`, its columns are that alias's. */
  expression(model: Model, sql: string, when: When, table?: string): string {
    const dialect = DIALECTS[model.dialect]
    const qualify = (node: Node) =>
      node.kind === 'column' && table ? { ...node, name: [exactly(table), ...node.name.slice(-1)] } : undefined
    const expr: Expr = rewrite(parseWhole(this.expanded(model, sql, when), dialect, parseExpr), qualify)
    const select: Query = { kind: 'select', items: [build.aliased(expr)] }
    return this.statements([select], dialect, when)
      .join()
      .replace(/^SELECT\s+/, '')
  }

  expanded(model: Model, sql: string, when: When): readonly Token[] {
    return expand(fragmentOf(sql, DIALECTS[model.dialect], model.at), this.scope(model, when))
  }

  scope(model: Model, when: When): MacroScope {
    return new MacroScope(contextOf(model, this.occasion(model, when)), new Usage())
  }

  modelsRead(query: Query, dialect: Dialect): Model[] {
    const keys = new Set<string>()
    bind(query, { dialect, schema: ({ name }) => void keys.add(this.keyOf(name, dialect)) })
    return [...keys].flatMap((key) => this.options.models.get(key) ?? [])
  }

  /** Where some models are, and the models that those which are embedded read. */
  locations(keys: readonly string[]): Record<string, Location> {
    const all = new Set(keys)
    const found: Record<string, Location> = {}
    for (const key of all) {
      const location = this.options.locate(key)
      if (location) found[key] = location
      else for (const parent of this.options.models.get(key)?.parents ?? []) all.add(parent)
    }
    return found
  }

  /** The keys of the models that an audit names. */
  modelsAudited(model: Model, use: AuditUse): string[] {
    if (use.late) return [...use.late.reads]
    // Only a subquery, or a macro that may give one, lets a built-in audit name a table.
    if (!use.body && !/\bFROM\b|@/i.test(Object.values(use.args).join())) return []
    const { query, dialect } = renderAudit(
      use,
      contextOf(model, this.occasion(model, { stage: 'auditing', times: EPOCH })),
    )
    return this.modelsRead(query, dialect).map(({ key }) => key)
  }

  /** The query of an audit. `rows` is a query, in the warehouse's dialect, of the rows to check. */
  audit(model: Model, use: AuditUse, rows: string, times: Times): string {
    const when: When = { stage: 'auditing', times }
    if (use.late) return this.late(model, when, { part: 'audit', audit: use.name }, use.late.reads)
    const { query, dialect } = renderAudit(use, contextOf(model, this.occasion(model, when)))
    const marked = rewrite(query, (node) => {
      if (node.kind !== 'table' || node.name[0]?.name !== AUDITED_ROWS) return undefined
      const name = [exactly(AUDITED_ROWS)]
      this.shapes.set(name, shapeOf(model, dialect))
      return {
        ...node,
        name,
        alias: node.alias ?? { name: model.object.name, quoted: true, key: model.object.name.toUpperCase() },
      }
    })
    const marker = quoted(AUDITED_ROWS, this.dialect)
    return this.statements([marked], dialect, when)
      .join()
      .replaceAll(marker, () => `(${rows})`)
  }

  /** Reads a list or a struct from a column of JSON text, and bytes from their escapes. A plain cast reads any other type. */
  fromText(column: string, type: DataType): string {
    if (!isNested(type) && type.family !== 'bytes') return column
    const { duckdb } = DIALECTS
    const text = isNested(type) ? 'CAST(weft_text AS JSON)' : 'weft_text'
    const select = `SELECT CAST(${text} AS ${typeText(meaningOf(type), duckdb)}) FROM weft_texts`
    const tables = () => ({ columns: [{ name: identifier('weft_text'), type: TEXT }] })
    const [sql = ''] = new Translator({ from: duckdb, to: this.dialect, tables }).translate(
      parseWhole(select, duckdb, parseQuery),
    )
    return sql.replace(/^SELECT\s+|\s+FROM weft_texts$/g, '').replaceAll(/\bweft_text\b/g, () => column)
  }

  /** A type that a model declares, in the warehouse's dialect. */
  type(model: Model, type: DataType): string {
    return typeText(model.dialect === this.dialect.name ? type : meaningOf(type), this.dialect)
  }
}

/** A name such as `order` needs no quotes after a schema's, but does once it comes first. */
function standingAlone([first, ...rest]: Name, dialect: Dialect): Name {
  if (!first) return []
  const reserved = !first.quoted && dialect.grammar.reserved.has(first.key)
  return [reserved ? { ...first, name: storedName(first, dialect), quoted: true } : first, ...rest]
}

function shapeName(model: Model | undefined, column: string, dialect: Dialect) {
  const index = model?.columns.findIndex(({ name }) => name === column) ?? -1
  return (model && shapeOf(model, dialect).columns[index]?.name) ?? exactly(column)
}
