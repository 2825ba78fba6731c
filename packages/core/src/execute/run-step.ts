import type { Dialect } from '@weft/sql'
import type { BoundViews, GrantSupport, ObjectName, Session } from '../adapter.ts'
import { type CodeHost, loadRows } from '../code/load-rows.ts'
import { WeftError } from '../errors.ts'
import { lateSession } from '../foreign/late-session.ts'
import { syncGrants } from '../grants/sync-grants.ts'
import type { Idioms, LayoutColumn } from '../idioms.ts'
import { withColumns } from '../kinds/by-name.ts'
import { contentHashOf, seedFileOf } from '../model/analyse-seed.ts'
import type { Model } from '../model/model.ts'
import { quoted } from '../names.ts'
import { isLasting } from '../patience.ts'
import type { Creation, Step } from '../plan/plan.ts'
import { seedRows } from '../seeds/read-seed.ts'
import { describe } from '../tools/describe.ts'
import { alignColumns, columnsOf } from './align.ts'
import type { AuditFailure, StepFailure } from './events.ts'
import { checker } from './run-check.ts'
import type { Remember } from './turns.ts'

export interface StepContext {
  readonly session: Session
  readonly dialect: Dialect
  readonly directory: string
  readonly grants?: GrantSupport
  readonly host: CodeHost
  readonly idioms: Idioms
  readonly boundViews?: BoundViews
  /** Whether Weft made it. */
  readonly isOwn: (object: ObjectName) => boolean
  /** Given for what runs ahead of the transaction, and so is not rolled back with it. */
  readonly remember?: Remember
}

/** Thrown to roll a step back. */
export class StepFailed extends Error {
  constructor(readonly failure: StepFailure) {
    super(failure.message)
  }
}

function failureOf(step: Step, failure: AuditFailure): StepFailure {
  const { audit, args, count, found, sample } = failure
  const { stored = '', computed = '' } = step.reproduce ?? {}
  const sql = stored ? failure.sql.replaceAll(stored, () => computed) : failure.sql
  if (audit) return { step, audit: { ...failure, sql }, message: `The audit ${audit}${args} found ${found}.` }
  const hint = 'Make the query give one row for each key, with QUALIFY for instance, or use a smaller batch_size.'
  return { step, sample, message: `One batch has several rows for ${count} ${count === 1 ? 'key' : 'keys'}.`, hint }
}

async function loadSeed(
  { session, directory }: StepContext,
  model: Model,
  table: Parameters<Session['load']>[0],
): Promise<void> {
  const seed = seedFileOf(model, directory)
  if ((await contentHashOf(seed)) !== model.seed?.contentHash) {
    throw new WeftError({
      code: 'seed-changed',
      message: 'The file no longer holds the rows of this version of the seed.',
      file: seed.shownAs,
      hint: 'Put the file back as it was, or deploy it as it is with weft plan.',
    })
  }
  await session.load(table, seedRows(seed))
}

async function creation(
  { session, dialect, idioms }: StepContext,
  { create, query, layout }: Creation,
): Promise<string> {
  const columns = await describe(session, `(${query})`, dialect)
  const typed = <Column extends LayoutColumn>(column: Column): Column => ({
    ...column,
    type:
      columns.find(({ name }) => quoted(name, dialect).toLowerCase() === column.sql.toLowerCase())?.type ?? column.type,
  })
  const partitionedBy = layout.partitionedBy.map((entry) => ({ ...entry, column: entry.column && typed(entry.column) }))
  // No query can make a table that has a hidden column.
  const list = columns.map(({ name, typeText }) => `${quoted(name, dialect)} ${typeText}`).join(', ')
  return idioms.createTable(create, idioms.partitions(layout).hidden ? { columns: list } : { query }, {
    ...layout,
    partitionedBy,
    timeColumn: layout.timeColumn && typed(layout.timeColumn),
  })
}

/** Runs some operations of a step. Gives the audits that failed without blocking. */
export async function runStep(
  given: StepContext,
  step: Step,
  model: Model,
  operations = step.operations,
): Promise<AuditFailure[]> {
  const late = model.source.template && lateSession(given)
  const context = late ? { ...given, session: late } : given
  const { session, dialect } = context
  const warnings: AuditFailure[] = []
  const statements: string[] = []
  let runCheck: ReturnType<typeof checker> | undefined
  try {
    for (const operation of operations) {
      // A step may hold several batches, and what was found of one says nothing of the next.
      if (!('check' in operation)) runCheck = undefined
      if ('sql' in operation && !operation.columnsOf) {
        statements.push(operation.sql)
        continue
      }
      await session.execute(statements.splice(0))
      if ('sql' in operation) {
        const names = (await columnsOf(session, operation.columnsOf ?? '')).map(({ name }) => name)
        statements.push(withColumns(operation.sql, names, dialect))
      } else if ('align' in operation) await alignColumns(context, operation)
      else if ('create' in operation) statements.push(await creation(context, operation))
      else if ('copyPartitionsOf' in operation) await session.copyPartitions?.(operation)
      else if ('loadRows' in operation) await loadRows(session, context.host, model, operation)
      else if ('grantsOn' in operation) await syncGrants(session, context.grants, [operation])
      else if ('loadSeed' in operation) await loadSeed(context, model, operation.loadSeed)
      else {
        const check = (await late?.resolved(operation.check)) ?? operation.check
        runCheck ??= checker(session, context.idioms, step.model)
        const found = await runCheck({ ...operation, check })
        if (found?.blocking) throw new StepFailed({ ...failureOf(step, found), file: model.file })
        if (found) warnings.push(found)
      }
    }
    await session.execute(statements)
    return warnings
  } catch (error) {
    const [own, other] = error instanceof WeftError ? error.diagnostics : []
    if (own && !other && (own.file === model.file || (late && own.file))) {
      const { file, position, message, hint } = own
      throw new StepFailed({ step, file, position, message, hint })
    }
    const lasting = error instanceof WeftError || isLasting(error)
    throw lasting ? new StepFailed({ step, file: model.file, message: error.message }) : error
  }
}
