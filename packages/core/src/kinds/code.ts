import { DIALECTS, locate, SqlError, TEXT } from '@weft/sql'
import { argumentsOf, kindCall } from '../code/arguments.ts'
import { columnInfo, contextFor } from '../code/context.ts'
import { findIn } from '../code/library.ts'
import { inCode } from '../code/run-code.ts'
import { isSql, Sql } from '../code/sql.ts'
import { SqlTokens, SqlWriter } from '../code/sql-tokens.ts'
import { WeftError } from '../errors.ts'
import { fragmentOf, splitAt } from '../macros/fragments.ts'
import type { Kind } from '../model/model.ts'
import { parseExpanded } from '../model/sql-file.ts'
import { objectSql } from '../names.ts'
import type { Operation } from '../plan/plan.ts'
import { type Batch, outside, run } from './batch.ts'

/** For a model whose code gives rows: the operations that fetch them into a temporary table, and a batch that reads it. */
export function codeRows(batch: Batch): { before: Operation[]; batch: Batch; after: Operation[] } {
  const { model, compiler, when } = batch
  if (!model.source.program?.rows) return { before: [], batch, after: [] }
  const table = batch.temporaryName('weft_code_rows')
  const declared = model.declaredColumns ?? []
  // The batch casts them, which names the column of a value that does not fit.
  const columns = declared.map(({ name }) => `${batch.quote(name)} ${compiler.type(model, TEXT)}`).join(', ')
  const items = declared.map(
    ({ name, type }) => `${compiler.fromText(batch.quote(name), type)} AS ${batch.quote(name)}`,
  )
  return {
    before: outside(compiler, 'before', [
      ...run(...compiler.idioms.createTemporary(table, { columns })),
      { loadRows: table, when, sources: compiler.locations(model.dependsOn ?? []) },
    ]),
    batch: batch.reading(`SELECT ${items.join(', ')} FROM ${table}`),
    after: outside(compiler, 'after', run(`DROP TABLE ${table}`)),
  }
}

function customStatements(batch: Batch, kind: Extract<Kind, { name: 'CUSTOM' }>, first: boolean): string[] {
  const { model, compiler, when } = batch
  const { at } = model
  const dialect = DIALECTS[model.dialect]
  const scope = compiler.scope(model, when)
  const found = findIn(model.source.library, 'kind', kind.materialization)
  if (!found) throw new Error(`${model.name} was loaded without its kind.`)
  const call = kindCall(kind, scope, at)
  const properties = argumentsOf(call, found.definition.params)
  const context = contextFor(scope, at, {
    table: new SqlTokens(fragmentOf(objectSql(batch.object, dialect), dialect, at)),
    batch: new Sql([batch.stage]),
    tableColumns: model.columns
      .filter(({ name }) => batch.columns?.includes(name))
      .map((column) => columnInfo(column, dialect, at)),
    first,
  })
  const written = [inCode(found.module, () => found.definition.write(properties, context))]
    .flat()
    .filter((statement) => statement !== undefined)
  if (written.length === 0)
    call.fail(
      'gives no statement, so the batch would be lost',
      `Return some from its write function in ${found.module.file}.`,
    )
  if (!written.every((statement) => isSql(statement)))
    call.fail('must give its statements as sql`…` templates', `Correct its write function in ${found.module.file}.`)
  const statements = written.flatMap((statement) => splitAt(new SqlWriter(scope, at).tokens(statement), ';'))
  return compiler.statements(
    statements.map((tokens) => parseExpanded(tokens, dialect)),
    dialect,
    when,
  )
}

/** The statements that a kind of the project's own writes a batch with. They are part of the plan, as any kind's are. */
export function customOperations(batch: Batch, kind: Extract<Kind, { name: 'CUSTOM' }>, first: boolean): Operation[] {
  try {
    return batch.staged(run(...customStatements(batch, kind, first)))
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
    const fault = locate(error, { path: batch.model.file, text: batch.model.source.text })
    const named = fault.message.startsWith('The kind')
    throw new WeftError(named ? fault : { ...fault, message: `In the kind ${kind.materialization}: ${fault.message}` })
  }
}
