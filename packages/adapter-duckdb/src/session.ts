import type { DuckDBAppender, DuckDBConnection } from '@duckdb/node-api'
import {
  batchesOf,
  cancelled,
  messageOf,
  type ObjectName,
  type Redact,
  type Rows,
  type Session,
  slicesOf,
  type TextRow,
  type TextRows,
  type Value,
  WarehouseError,
} from '@weft/core'
import { type Client, exactValue } from './values.ts'

const CONFLICT = /^TransactionContext Error:.*(conflict|another transaction|has been altered)/is
const HOLDS_SECRET = /\bsecret\b|\battach\b|\bset\s+\w*(key|token|password)/i
const INTERRUPT_EVERY_MS = 20
const PAGE_ROWS = 10_000
/** DuckDB parses all that it is given before it runs any of it. */
const STATEMENTS_AT_ONCE = 500

/** DuckDB ends a message with an excerpt of the statement, which may show a part of a secret. */
export const withoutExcerpt = (message: string): string => message.replace(/\s*\nLINE \d+:.*$/s, '')

export class DuckDBSession implements Session {
  /** Calls take turns, because a new statement on a connection ends the result that is being read from it. */
  private last: Promise<unknown> = Promise.resolve()
  private waiting = 0
  private began = 0
  private cancels = 0
  private streams = 0
  private interrupting: NodeJS.Timeout | undefined
  private isClosed = false
  /** DuckDB reports success for the COMMIT of an aborted transaction, so a failure in one is kept to check. */
  private transactionState: 'none' | 'open' | 'failed' = 'none'

  constructor(
    private readonly client: Client,
    private readonly connection: DuckDBConnection,
    private readonly redact: Redact,
    private readonly onClosed: () => void,
  ) {}

  async execute(statements: readonly string[]): Promise<void> {
    // The line break ends a trailing comment.
    const texts = slicesOf(statements, STATEMENTS_AT_ONCE).flatMap((some) => some.join('\n;') || [])
    if (texts.length === 0) return
    await this.inTurn(texts.join('\n'), async () => {
      for (const text of texts) await this.connection.run(text)
    })
  }

  query(sql: string, limit = Infinity): Promise<Rows> {
    return this.inTurn(sql, async () => {
      const result = await (limit === Infinity ? this.connection.run(sql) : this.connection.stream(sql))
      const types = result.columnTypes()
      const rows: Value[][] = []
      while (rows.length < limit) {
        const chunk = await result.fetchChunk()
        if (!chunk?.rowCount) break
        for (const row of chunk.getRows().slice(0, limit - rows.length)) {
          rows.push(row.map((value, i) => exactValue(this.client, value, types[i])))
        }
      }
      if (result.returnType === this.client.ResultReturnType.INVALID) {
        // A stream that fails midway just ends, and the client gives the cause only for a result that is run whole.
        await this.connection.run(sql)
        throw new Error('The query failed while its rows were being read.')
      }
      return {
        columns: types.map((type, i) => ({ name: result.columnName(i), type: type.alias ?? String(type) })),
        rows,
      }
    })
  }

  /** A new statement ends the result that is being read, so this one is kept in a table and read from there. */
  async *stream(sql: string): AsyncIterable<Rows> {
    const table = `weft_stream_${this.streams++}`
    await this.execute([
      `CREATE TEMPORARY TABLE ${table} AS SELECT ROW_NUMBER() OVER () AS weft_position, * FROM (${sql}\n)`,
    ])
    try {
      for (let read = 0, more = true; more; read += PAGE_ROWS) {
        const page = await this.query(
          `SELECT * EXCLUDE weft_position FROM ${table} WHERE weft_position BETWEEN ${read + 1} AND ${read + PAGE_ROWS} ORDER BY weft_position`,
        )
        more = page.rows.length === PAGE_ROWS
        yield page
      }
    } finally {
      // After a failure, the rollback drops it.
      await this.execute([`DROP TABLE ${table}`]).catch(() => {})
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    if (this.transactionState !== 'none') throw new Error('A session holds one transaction at a time.')
    this.transactionState = 'open'
    try {
      await this.execute(['BEGIN'])
      const result = await work()
      await this.commit()
      return result
    } catch (error) {
      // After a failed commit there is nothing to roll back, and closing a connection rolls back by itself.
      await this.last
      await this.execute(['ROLLBACK']).catch(() => {})
      throw error
    } finally {
      this.transactionState = 'none'
    }
  }

  load(table: ObjectName, rows: TextRows): Promise<void> {
    const append = async () => {
      const appender = await this.inTurn('', () =>
        this.connection.createAppender(table.name, table.schema, table.catalog),
      )
      const cancels = this.cancels
      try {
        for await (const batch of batchesOf(rows)) {
          if (this.cancels > cancels) throw cancelled()
          await this.inTurn('', () => appendRows(this.client, appender, batch))
        }
        await this.inTurn('', () => appender.flushSync())
      } finally {
        // Rows left in an appender would be written when it is collected, outside any transaction.
        appender.clear()
        try {
          appender.closeSync()
        } catch {
          // It repeats the failure that is already on its way out.
        }
      }
    }
    return this.transactionState === 'none' ? this.transaction(append) : append()
  }

  cancel(): void {
    this.cancels++
    if (this.waiting === 0 || this.interrupting) return
    // DuckDB forgets an interrupt when a statement starts, so one alone can miss a statement, or a list of them.
    this.connection.interrupt()
    this.interrupting = setInterval(() => this.connection.interrupt(), INTERRUPT_EVERY_MS)
  }

  close(): void {
    if (this.isClosed) return
    this.isClosed = true
    this.cancel()
    if (this.waiting === 0) this.disconnect()
  }

  /** How long the running call has taken, in milliseconds. */
  get busyFor(): number {
    return this.waiting > 0 ? performance.now() - this.began : 0
  }

  /** Resolves when no call is running. */
  async idle(): Promise<void> {
    await this.last
  }

  private disconnect(): void {
    this.connection.closeSync()
    this.onClosed()
  }

  private async commit(): Promise<void> {
    await this.last
    await this.execute(this.transactionState === 'failed' ? ['SELECT 1', 'COMMIT'] : ['COMMIT'])
  }

  private inTurn<T>(sql: string, call: () => T | Promise<T>): Promise<T> {
    if (this.isClosed) return Promise.reject(new WarehouseError('The session is closed.', 'cancelled'))
    const cancels = this.cancels
    this.waiting++
    const turn = this.last.then(async () => {
      try {
        if (this.cancels > cancels) throw cancelled()
        this.began = performance.now()
        return await call()
      } catch (error) {
        if (this.transactionState === 'open') this.transactionState = 'failed'
        throw this.cancels > cancels ? cancelled() : this.classified(error, sql)
      } finally {
        clearInterval(this.interrupting)
        this.interrupting = undefined
        if (--this.waiting === 0 && this.isClosed) this.disconnect()
      }
    })
    this.last = turn.catch(() => {})
    return turn
  }

  private classified(error: unknown, sql: string): WarehouseError {
    const message = messageOf(error).replace(/^Failed to extract statements: /, '')
    const shown = this.redact(HOLDS_SECRET.test(sql) ? withoutExcerpt(message) : message)
    return new WarehouseError(shown, CONFLICT.test(message) ? 'passing' : 'lasting')
  }
}

function appendRows(client: Client, appender: DuckDBAppender, rows: Iterable<TextRow>): void {
  // The quick way has no cast from text to an interval.
  const slow = Array.from(
    { length: appender.columnCount },
    (_, i) => appender.columnType(i).typeId === client.DuckDBTypeId.INTERVAL,
  )
  for (const row of rows) {
    for (const [i, value] of row.entries()) {
      if (value === null) appender.appendNull()
      else if (slow[i]) appender.appendValue(value, client.VARCHAR)
      else appender.appendVarchar(value)
    }
    appender.endRow()
  }
}
