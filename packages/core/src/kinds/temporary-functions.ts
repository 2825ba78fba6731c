import { DIALECTS, type Statement } from '@weft/sql'
import type { Model } from '../model/model.ts'
import type { Compiler, When } from './compiler.ts'

/** A session outlasts a batch, and so does a temporary function that the batch makes. */
export const repeatable = (statement: Statement): Statement =>
  statement.kind === 'createFunction' && statement.temporary && !statement.ifNotExists
    ? { ...statement, orReplace: true }
    : statement

/** The functions that a model defines before its query, for running that query alone and leaving nothing behind. */
export function temporaryFunctions(compiler: Compiler, model: Model, when: When): string[] {
  const functions = compiler
    .rendered(model, when)
    .pre.filter(({ kind }) => kind === 'createFunction')
    .map((create) => ({ ...create, temporary: true, orReplace: true, ifNotExists: false }))
  return compiler.statements(functions, DIALECTS[model.dialect], when)
}
