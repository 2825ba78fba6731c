import { DIALECTS, isExact, isQuery, type Query, SqlError } from '@weft/sql'
import { type Rows, type Session, WarehouseError } from '../adapter.ts'
import type { Compiler, When } from '../kinds/compiler.ts'
import type { Fragment } from '../macros/fragments.ts'
import type { MacroScope } from '../macros/scope.ts'
import type { Model } from '../model/model.ts'
import { parseExpanded } from '../model/sql-file.ts'
import { foldedName, identifierFor } from '../names.ts'
import type { Row } from './definitions.ts'
import { isSql, type Sql } from './sql.ts'
import { SqlWriter } from './sql-tokens.ts'
import { objectsOf } from './values.ts'

/** Throws the warehouse's refusal with the trace of this call, which leads to the author's line. */
function fromHere(): (error: unknown) => never {
  const here = new Error()
  return (error) => {
    throw error instanceof WarehouseError && error.nature === 'lasting'
      ? Object.assign(here, { message: error.message })
      : error
  }
}

/** Runs the queries of a model's code and signals. They are in its dialect, and name models as its own query would. */
export class CodeQueries {
  readonly scope: MacroScope

  /** `check` is told of each model that a query reads, and may throw. */
  constructor(
    private readonly session: Session,
    private readonly compiler: Compiler,
    private readonly model: Model,
    private readonly when: When,
    private readonly check: (read: Model) => void,
  ) {
    this.scope = compiler.scope(model, when)
  }

  parse(tokens: Fragment): Query {
    const { dialect, writtenDialect } = this.scope.context
    const query = parseExpanded(tokens, dialect, writtenDialect)
    if (!isQuery(query)) throw new SqlError('bad-code', 'Only a query can be run here.', query.at, 'Write a SELECT.')
    for (const read of this.compiler.modelsRead(query, dialect)) this.check(read)
    return query
  }

  /** A fault is thrown as code's own are, so that its trace leads to the author's line. */
  private textOf(given: Sql): string {
    if (!isSql(given)) throw new TypeError('A query must be a sql`…` template, which keeps its values apart')
    try {
      const query = this.parse(new SqlWriter(this.scope, this.model.at).tokens(given))
      return this.compiler.statements([query], this.scope.context.dialect, this.when).join()
    } catch (error) {
      throw error instanceof SqlError ? new Error([error.message, error.hint].join(' ').trim()) : error
    }
  }

  readonly query = async <R = Row>(given: Sql): Promise<R[]> =>
    this.objects(await this.session.query(this.textOf(given)).catch(fromHere())) as R[]

  readonly stream = <R = Row>(given: Sql): AsyncIterable<R[]> =>
    this.pages(this.textOf(given), fromHere()) as AsyncIterable<R[]>

  private async *pages(query: string, refused: ReturnType<typeof fromHere>): AsyncIterable<Row[]> {
    try {
      for await (const page of this.session.stream(query)) if (page.rows.length > 0) yield this.objects(page)
    } catch (error) {
      refused(error)
    }
  }

  /** Columns have the names that the model's own dialect would give them, whichever way the warehouse folds those. */
  private objects({ columns, rows }: Rows): Row[] {
    const [own, target] = [DIALECTS[this.model.dialect], this.compiler.dialect]
    const folded = (name: string) =>
      own !== target && target.lexicon.folds && !isExact(identifierFor(name, target)) ? foldedName(name, own) : name
    return objectsOf({ columns: columns.map((column) => ({ ...column, name: folded(column.name) })), rows }, target)
  }
}
