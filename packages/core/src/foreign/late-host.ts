import {
  DIALECTS,
  type Dialect,
  type DialectName,
  isQuery,
  parseStatement,
  parseWhole,
  SqlError,
  type Statement,
  tokenize,
  write,
} from '@weft/sql'
import type { BoundViews, CatalogObject, ObjectName, ResultColumn, Rows, Session } from '../adapter.ts'
import type { CodeHost } from '../code/load-rows.ts'
import { columnsOf } from '../execute/align.ts'
import type { Idioms } from '../idioms.ts'
import { Compiler, type Location } from '../kinds/compiler.ts'
import { splitAt } from '../macros/fragments.ts'
import type { Model } from '../model/model.ts'
import { keyOf, objectSql } from '../names.ts'
import { isLasting } from '../patience.ts'
import type { Late } from './late.ts'
import { withPlannedCatalog } from './planned-catalog.ts'

export interface LateContext {
  readonly session: Session
  readonly host: CodeHost
  readonly idioms: Idioms
  readonly boundViews?: BoundViews
  readonly isOwn?: (object: ObjectName) => boolean
  /** For the project's last hooks: what has run, by the keys of the models. */
  readonly outcomes?: ReadonlyMap<string, 'success' | 'error'>
  /** Statements that change rows find models here, where `tables` are their views. */
  readonly writable?: Readonly<Record<string, Location>>
}

/** Weft decides where transactions begin and end. */
const TRANSACTION_WORDS = /^(BEGIN|START|COMMIT|END)( TRANSACTION| WORK)?$/
const WRITES_ROWS = new Set(['insert', 'update', 'delete', 'merge', 'truncate'])

/** The warehouse as a template sees it: each model is under its own name, whichever table holds it. */
export class LateHost {
  readonly model?: Model
  readonly compiler: Compiler
  private readonly warehouse: Dialect
  /** Puts back the views that let go of a script's table. */
  private restoreViews?: () => Promise<void>

  constructor(
    readonly late: Late,
    readonly context: LateContext,
  ) {
    const { host, idioms } = context
    this.model = host.models.get(late.model ?? '')
    this.compiler = new Compiler({ ...host, idioms, locate: (key) => late.tables[key] })
    this.warehouse = DIALECTS[host.target]
  }

  /** The table that holds a model, or else the object itself. */
  placeOf(object: ObjectName): ObjectName {
    return this.late.tables[keyOf(object)]?.object ?? object
  }

  async sortOf(object: ObjectName): Promise<CatalogObject['type'] | undefined> {
    const { session, idioms, host } = this.context
    const key = keyOf(object)
    if (key !== this.late.model && this.late.tables[key])
      return host.models.get(key)?.kind.name === 'VIEW' ? 'view' : 'table'
    // The catalog of a schema that is missing cannot be asked on every warehouse. Any other fault must not pass for
    // "no table", since a script would then make its table afresh.
    const isMissing = (error: Error) => isLasting(error) && /not found|does not exist/i.test(error.message)
    const { rows } = await session
      .query(idioms.sortOf(this.placeOf(object)))
      .catch((error) => (isMissing(error) && !idioms.transactionalDdl ? { rows: [] } : Promise.reject(error)))
    return rows[0] && (/view/i.test(String(rows[0][0])) ? 'view' : 'table')
  }

  /** None if it does not exist. An object without a schema is a temporary one. */
  async columnsOf(object: ObjectName): Promise<readonly ResultColumn[]> {
    if (object.schema && !(await this.sortOf(object))) return []
    return columnsOf(this.context.session, objectSql(this.placeOf(object), this.warehouse))
  }

  /** What Weft cannot read goes to the warehouse as it is written. */
  statementsIn(sql: string, dialect: Dialect): Statement[] {
    const pieces = splitAt(tokenize(sql, dialect.lexicon).tokens, ';')
    const isControl = (tokens: (typeof pieces)[number]) =>
      TRANSACTION_WORDS.test(tokens.map(({ key }) => key).join(' '))
    // A block of a procedural language has statements inside it, and must stay whole.
    if (pieces.some((tokens) => /^(BEGIN|DECLARE)$/.test(tokens[0]?.key ?? '') && !isControl(tokens)))
      return [{ kind: 'opaque', tokens: tokenize(sql, dialect.lexicon).tokens.slice(0, -1) }]
    return pieces
      .filter((tokens) => !isControl(tokens))
      .map((tokens) => {
        try {
          return parseWhole(tokens, dialect, parseStatement)
        } catch (error) {
          if (error instanceof SqlError) return { kind: 'opaque', tokens }
          throw error
        }
      })
  }

  /** A statement in its own dialect, with the tables that hold its models. */
  relocated(statement: Statement, dialect: Dialect): string {
    return write(this.compiler.place(statement, dialect, this.late.when), dialect)
  }

  /** The warehouse's SQL for one statement. */
  async compiled(statement: Statement, dialect: Dialect): Promise<string[]> {
    const { writable, host, idioms } = this.context
    const compiler =
      writable && WRITES_ROWS.has(statement.kind)
        ? new Compiler({ ...host, idioms, locate: (key) => writable[key] })
        : this.compiler
    const seeing = isQuery(statement) ? await withPlannedCatalog(statement, this) : statement
    return compiler.statements([seeing], dialect, this.late.when)
  }

  /** Runs statements. With `limit`, it gives at most so many rows of the last. */
  async run(sql: string, written: DialectName, limit?: number): Promise<Rows> {
    const { session } = this.context
    const dialect = DIALECTS[written]
    const statements = this.statementsIn(sql, dialect)
    for (const statement of statements) {
      const texts = await this.compiled(statement, dialect)
      if (statement.kind === 'drop' || /^\s*ALTER\b/i.test(texts[0] ?? '')) await this.detachViews(texts.join())
      if (statement === statements.at(-1) && limit !== undefined) {
        await session.execute(texts.slice(0, -1))
        return session.query(texts.at(-1) ?? '', limit)
      }
      await session.execute(texts)
    }
    return { columns: [], rows: [] }
  }

  /** A script that swaps its table for another would take the views that are bound to it along. */
  private async detachViews(sql: string): Promise<void> {
    const { session, boundViews, isOwn = () => true } = this.context
    const { model, late } = this
    if (late.part !== 'script' || !model || !boundViews || this.restoreViews) return
    const table = this.placeOf(model.object)
    const namesIt = new RegExp(`${table.name}\\b`, 'i').test(sql)
    if (namesIt && (await this.sortOf(model.object))) this.restoreViews = await boundViews.detach(session, table, isOwn)
  }

  async finish(): Promise<void> {
    await this.restoreViews?.()
  }
}
