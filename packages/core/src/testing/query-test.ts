import { build, didYouMean, type Position, type Query } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { Batch } from '../kinds/batch.ts'
import { codeRows } from '../kinds/code.ts'
import type { Model } from '../model/model.ts'
import { expectRows, type Outcome } from './expect-rows.ts'
import type { Sandbox, Subject } from './sandbox.ts'
import { keyOfWritten } from './stand-ins.ts'
import { orEpoch, type TestVars } from './test-vars.ts'
import { NO_ROWS, type TestProblem, type TestTable, type UnitTest, unquoted } from './unit-test.ts'

/** Gives a fault that has no place of its own this one in the test's file. */
export async function placedAt<T>(position: Position | undefined, work: () => Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (!(error instanceof WeftError)) throw error
    throw new WeftError(error.diagnostics.map((fault) => (fault.file ? fault : { position, ...fault })))
  }
}

export async function giveInputs(box: Sandbox, inputs: UnitTest['inputs'], reader: Model): Promise<void> {
  for (const [name, table] of Object.entries(inputs))
    await placedAt(table.position, () => box.give(keyOfWritten(name, box.project), table, reader))
}

export async function readyToRun(box: Sandbox, subject: Subject): Promise<void> {
  const missing = box.missingInputs(subject).map((key) => box.shown(key))
  if (missing.length === 0) return box.defineFunctions(subject)
  const message = `The test gives no input for ${missing.join(', ')}.`
  throw new WeftError({ code: 'missing-input', message, hint: 'Add each under inputs, with [] for no rows.' })
}

/** Makes the test's inputs. The model's own table is empty unless it is one of them. */
export async function prepareQuery(box: Sandbox, test: UnitTest, model: Model, vars: TestVars): Promise<Subject> {
  box.frozenAt = vars.times.execution
  if (model.readsItself) await box.give(model.key, NO_ROWS, model)
  await giveInputs(box, test.inputs, model)
  const when = { stage: 'testing', times: orEpoch(vars.times), incremental: test.incremental } as const
  return box.subject({ ...model, source: test.source ?? model.source }, vars.variables, when)
}

const isOrdered = (query: Query): boolean =>
  query.orderBy !== undefined || (query.kind === 'nestedQuery' && isOrdered(query.query))

function cteQuery({ with: ctes }: Query, written: string): { query: Query; ordered: boolean } {
  const name = unquoted(written)
  const cte = ctes?.ctes.find((other) => other.name.name.toLowerCase() === name.toLowerCase())
  if (ctes && cte)
    return { query: { ...build.selectAll(build.table([cte.name])), with: ctes }, ordered: isOrdered(cte.query) }
  const names = ctes?.ctes.map((other) => other.name.name) ?? []
  const hint = didYouMean(name, names, 'Only those of its outermost WITH can be tested.')
  throw new WeftError({ code: 'unknown-cte', message: `The query has no CTE ${name}.`, hint })
}

/** The rows of the query, or of one of its CTEs. */
export async function outcomeOf(box: Sandbox, subject: Subject, cte?: string): Promise<Outcome> {
  const { model, compiler, when } = subject
  if (model.source.program?.rows && cte === undefined) {
    const { before, batch } = codeRows(new Batch(compiler, model, model.object, when))
    await box.run(subject, before)
    return { ...(await box.session.query(batch.query())), ordered: false }
  }
  let ordered = false
  const sql = compiler.query(model, when, (query) => {
    const picked = cte === undefined ? { query, ordered: isOrdered(query) } : cteQuery(query, cte)
    ordered = picked.ordered
    return picked.query
  })
  return { ...(await box.query(subject, sql)), ordered }
}

/** Runs the query alone over the test's inputs. Adds to `problems`, which keeps them if a later step throws. */
export async function testQuery(
  box: Sandbox,
  test: UnitTest,
  subject: Subject,
  problems: TestProblem[],
): Promise<void> {
  const expect = (what: string, expected: TestTable, cte?: string) =>
    placedAt(expected.position, async () => {
      problems.push(...(await expectRows(box, what, expected, await outcomeOf(box, subject, cte))))
    })
  await readyToRun(box, subject)
  for (const [name, expected] of Object.entries(test.ctes)) await expect(`The CTE ${name}`, expected, name)
  if (test.query) await expect('The query', test.query)
}
