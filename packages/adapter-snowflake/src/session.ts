import { randomUUID } from 'node:crypto'
import {
  allOf,
  batchesOf,
  Calls,
  type Label,
  type ObjectName,
  patiently,
  type Rows,
  type Session,
  stoppable,
  type TextRow,
  type TextRows,
  type Value,
  valuesOf,
  WarehouseError,
} from '@weft/core'
import type { Binds, Connection, RowStatement } from 'snowflake-sdk'
import { type Account, isLost, isUnanswered } from './account.ts'
import { FIXED_PARAMETERS, sessionSetUp, sql, storedName } from './settings.ts'
import { columnOf, valueIn } from './values.ts'

const PAGE_ROWS = 10_000
const LONGEST_TAG = 2000
/** Above 100,000 bound values the client would stage them in cloud storage, and a list of VALUES holds 16,384 rows. */
const LOAD = { values: 90_000, listed: 16_000, characters: 8_000_000 }

export class SnowflakeSession implements Session {
  private readonly calls = new Calls()
  private connection?: Connection
  private id = ''
  private inTransaction = false
  private parameters: Record<string, string> = {}
  /** The one that a model's properties asked for, and the one to go back to. */
  private warehouse: { readonly used?: string; readonly usual?: string } = {}

  constructor(
    private readonly account: Account,
    private readonly onClosed: () => void,
  ) {}

  private disconnect(): Promise<unknown> | undefined {
    const { connection } = this
    this.connection = undefined
    return connection && new Promise((resolve) => connection.destroy(resolve))
  }

  /** Snowflake runs a request once, however often it is sent, so one that got no answer is sent again under its id. */
  private async send(
    connection: Connection,
    sqlText: string,
    signal: AbortSignal,
    binds?: Binds,
  ): Promise<RowStatement> {
    const options = {
      sqlText,
      binds,
      requestId: randomUUID(),
      parameters: this.parameters,
      streamResult: true,
      rowMode: 'array' as const,
    }
    let statement: RowStatement | undefined
    const once = () =>
      new Promise<RowStatement | WarehouseError>((resolve, reject) => {
        statement = connection.execute({
          ...options,
          // The client would round numbers, and cut times to milliseconds.
          fetchAsString: ['Number', 'Date', 'JSON'],
          complete: (error, done) => {
            const failure = error && this.account.classified(error)
            if (failure && isUnanswered(failure)) reject(failure)
            else resolve(failure ?? done)
          },
        })
      })
    const cancel = () => new Promise((resolve) => statement?.cancel(resolve))
    const outcome = await stoppable(signal, cancel, () => patiently(once, signal)).catch((error) =>
      this.account.classified(error),
    )
    if (!(outcome instanceof WarehouseError)) return outcome
    if (isLost(outcome) || isUnanswered(outcome)) this.disconnect()
    throw outcome
  }

  private async connected(signal: AbortSignal): Promise<Connection> {
    if (this.connection) return this.connection
    // The rest of a transaction must not run by itself in a new session.
    if (this.inTransaction) throw new WarehouseError('The session was lost.', 'passing')
    const setUp = sessionSetUp(this.account.settings)
    const connection = await this.account.connect()
    this.connection = connection
    try {
      await this.send(connection, setUp, signal)
      const { rows } = await allOf(
        this.pages(await this.send(connection, 'SELECT CURRENT_SESSION(), CURRENT_WAREHOUSE()', signal), 1),
      )
      const [id, usual] = rows[0] ?? []
      this.id = String(id)
      this.warehouse = { usual: usual ? String(usual) : undefined }
      return connection
    } catch (error) {
      this.disconnect()
      throw error
    }
  }

  private run(text: string, binds?: Binds): Promise<RowStatement> {
    return this.calls.run(async (signal) => this.send(await this.connected(signal), text, signal, binds))
  }

  /** The last page may be empty. The client forgets rows as it goes, so a result can be read once. */
  private async *pages(statement: RowStatement, limit: number): AsyncIterable<Rows> {
    const columns = (statement.getColumns() ?? []).map(columnOf)
    let rows: Value[][] = []
    try {
      for await (const cells of statement.streamRows({ end: Math.min(limit, statement.getNumRows()) - 1 })) {
        if (rows.push(columns.map((column, i) => valueIn(cells[i], column))) < PAGE_ROWS) continue
        yield { columns, rows }
        rows = []
      }
    } catch (error) {
      throw this.account.classified(error)
    }
    yield { columns, rows }
  }

  async execute(statements: readonly string[]): Promise<void> {
    if (statements.length === 0) return
    await this.calls.run(async (signal) => {
      const connection = await this.connected(signal)
      for (const text of statements) await this.send(connection, text, signal)
    })
  }

  async query(text: string, limit = Number.POSITIVE_INFINITY): Promise<Rows> {
    const statement = await this.run(text)
    if (limit > 0) return allOf(this.pages(statement, limit))
    // The client does not tell how long a column of text may be.
    const { rows } = await this.query(`DESCRIBE RESULT ${sql.string(statement.getQueryId())}`)
    return { columns: rows.map(([name, type]) => ({ name: String(name), type: String(type) })), rows: [] }
  }

  async *stream(text: string): AsyncIterable<Rows> {
    yield* this.pages(await this.run(text), Number.POSITIVE_INFINITY)
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.execute(['BEGIN'])
    this.inTransaction = true
    try {
      const result = await work()
      await this.execute(['COMMIT'])
      return result
    } catch (error) {
      // A failed statement undoes only itself, and a later commit would keep the rest.
      await this.execute(['ROLLBACK']).catch(() => this.disconnect())
      throw error
    } finally {
      this.inTransaction = false
    }
  }

  async load(table: ObjectName, rows: TextRows): Promise<void> {
    const name = sql.object(table)
    const { columns } = await this.query(`SELECT * FROM ${name} LIMIT 0`)
    const row = `(${columns.map(() => '?').join(', ')})`
    const items = columns.map(({ type }, i) =>
      /^(VARIANT|ARRAY|OBJECT)/.test(type) ? `PARSE_JSON(column${i + 1})` : `column${i + 1}`,
    )
    // An array of binds is the quick way, and takes no function.
    const parses = items.some((item) => item.startsWith('PARSE'))
    const most = (parses ? LOAD.listed : LOAD.values) / columns.length
    let [waiting, characters] = [[] as TextRow[], 0]
    const flush = async () => {
      if (waiting.length === 0) return
      if (parses)
        await this.run(
          `INSERT INTO ${name} SELECT ${items.join(', ')} FROM VALUES ${waiting.map(() => row).join(', ')}`,
          waiting.flat(),
        )
      else await this.run(`INSERT INTO ${name} VALUES ${row}`, waiting as (string | null)[][])
      waiting = []
      characters = 0
    }
    for await (const batch of batchesOf(rows)) {
      for (const one of batch) {
        for (const text of one) characters += text?.length ?? 0
        if (waiting.push(one) + 1 > most || characters > LOAD.characters) await flush()
      }
    }
    await flush()
  }

  identity(): Promise<string> {
    return this.calls.run((signal) => this.connected(signal).then(() => this.id))
  }

  /** Parameters go with each statement, so none outlasts its model, and no ALTER SESSION comes near a transaction. */
  async label({ environment, model, properties = {} }: Label): Promise<void> {
    const given = Object.entries(properties).flatMap(([name, { value }]) =>
      typeof value === 'string' && !(name.toUpperCase() in FIXED_PARAMETERS) ? [[name.toUpperCase(), value]] : [],
    )
    const { WAREHOUSE: asked, ...parameters } = Object.fromEntries(given)
    const hasOwnTag = /query_tag/i.test(Object.keys(this.account.settings.session_parameters ?? {}).join())
    const tag = JSON.stringify({
      application: valuesOf(this.account.settings).text('application') ?? 'weft',
      environment,
      model,
    })
    this.parameters = { ...(!hasOwnTag && { QUERY_TAG: tag.slice(0, LONGEST_TAG) }), ...parameters }
    await this.identity()
    const { used, usual } = this.warehouse
    const wanted = asked ? storedName(asked) : usual
    if (!wanted || wanted === (used ?? usual)) return
    await this.execute([`USE WAREHOUSE ${sql.name(wanted)}`])
    this.warehouse = { used: wanted, usual }
  }

  cancel(): void {
    this.calls.cancel()
  }

  close(): Promise<unknown> {
    return this.calls.close(() => this.disconnect()?.then(this.onClosed))
  }
}
