import { type DialectName, didYouMean } from '@weft/sql'
import type { Driver, Session, TextRow } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import type { ProjectFormat } from '../foreign/format.ts'
import { Compiler, type Location, type When } from '../kinds/compiler.ts'
import type { Model, Models } from '../model/model.ts'
import { plainOn } from '../names.ts'
import { contextFor } from './context.ts'
import type { Row, RowsContext } from './definitions.ts'
import { definitionOf, type Program } from './program.ts'
import { CodeQueries } from './queries.ts'
import { codeFault } from './run-code.ts'
import { isNested, isRecord, textFor } from './values.ts'

const ROWS_PER_LOAD = 10_000

/** Runs a model's code, and loads the rows that it gives into a temporary table. */
export interface RowLoad {
  /** The table's name. */
  readonly loadRows: string
  readonly when: When
  /** Where the models that it may read are. */
  readonly sources: Readonly<Record<string, Location>>
  /** The code is stopped once it has given this many rows. */
  readonly limit?: number
}

/** What running code needs, beside a session. */
export interface CodeHost {
  readonly models: Models
  readonly target: DialectName
  readonly defaultCatalog: string
  readonly temporary: Driver['temporary']
  readonly env: RowsContext['env']
  readonly signal?: AbortSignal
  readonly formats?: readonly ProjectFormat[]
  /** Takes what a template logs. */
  readonly log?: (text: string) => void
}

function badRow({ file }: Model, message: string, hint: string): WeftError {
  return new WeftError({ code: 'bad-row', message, file, hint })
}

/** Letter case plays no part, and a column that a row leaves out is NULL. */
function rowWriter(model: Model): (row: Row) => TextRow {
  const columns = model.declaredColumns ?? []
  const places = new Map(columns.flatMap(({ name }, i) => [[name.toLowerCase(), i] as const]))
  return (row) => {
    if (!isRecord(row)) {
      const hint = (row as unknown) instanceof Promise ? 'This is a promise: await it.' : 'Give rows such as { id: 1 }.'
      throw badRow(model, 'A row must be an object, with a key for each column.', hint)
    }
    const texts: (string | null)[] = columns.map(() => null)
    for (const key in row) {
      const place = places.get(key) ?? places.get(key.toLowerCase())
      const column = columns[place ?? -1]
      if (place === undefined || !column)
        throw badRow(
          model,
          `A row has the key ${key}, which is no column.`,
          didYouMean(key, places.keys(), 'Add it to columns.'),
        )
      const text = textFor(row[key], column.type, model.zone)
      if (text === undefined) {
        const hint = isNested(column.type)
          ? 'Give a list or an object, with the fields and the types that the column declares.'
          : 'Give text, a boolean, a date or a number; for an integer column, a whole number or a bigint.'
        throw badRow(model, `A row has a value for ${key} that does not fit its type.`, hint)
      }
      texts[place] = text
    }
    return texts
  }
}

const isIterable = (value: unknown): value is Iterable<unknown> | AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value)

/** Code may be waiting for a server, and cannot be stopped. It is left behind, and loads no more. */
function unlessAborted(work: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason)
    signal?.addEventListener('abort', abort)
    work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort))
  })
}

export async function loadRows(session: Session, host: CodeHost, model: Model, load: RowLoad): Promise<void> {
  const program = model.source.program as Program
  const compiler = new Compiler({ ...host, locate: (key) => load.sources[key] })
  const queries = new CodeQueries(session, compiler, model, load.when, ({ key, name, kind }) => {
    // Otherwise nothing would build it first, or build this again when it changes.
    if (kind.name !== 'EXTERNAL' && !model.dependsOn?.includes(key))
      throw new Error(`This query reads ${name}, so add that to the model's depends_on`)
  })
  const { query, stream } = queries
  const context = contextFor(queries.scope, model.at, { env: host.env, query, stream })
  const definition = definitionOf(program)
  const write = rowWriter(model)
  const waiting: TextRow[] = []
  const flush = () =>
    session.load({ ...host.temporary, name: plainOn(load.loadRows, compiler.dialect) }, waiting.splice(0))
  const consume = async () => {
    let taken = 0
    const rows = await definition.rows?.(context)
    // Taking nothing for no rows would empty the table.
    if (!isIterable(rows))
      throw badRow(
        model,
        'The rows function gave no list of rows.',
        'Return a list, which may be empty, or yield rows.',
      )
    for await (const given of Array.isArray(rows) && rows.every(isRecord) ? [rows] : rows) {
      host.signal?.throwIfAborted()
      const list = Array.isArray(given) ? given : [given]
      for (const row of list) if (waiting.push(write(row)) >= ROWS_PER_LOAD) await flush()
      taken += list.length
      if (taken >= (load.limit ?? Infinity)) return
    }
  }
  try {
    await unlessAborted(consume(), host.signal)
  } catch (error) {
    throw host.signal?.aborted ? error : codeFault(error, program.module, { env: host.env, root: model.root })
  }
  await flush()
}
