import { pipeline } from 'node:stream/promises'
import {
  batchesOf,
  Calls,
  type Label,
  type ObjectName,
  type Rows,
  type Session,
  stoppable,
  type TextRows,
  WarehouseError,
} from '@weft/core'
import type { Client, FieldDef } from 'pg'
import { classified, isDisconnection } from './errors.ts'
import { type Connection, IDENTITY, type Server, sql } from './server.ts'
import { RAW_TEXT } from './settings.ts'
import type { Values } from './values.ts'

const PAGE_ROWS = 10_000
const COPY_CHARACTERS = 1 << 16
const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n', '\r': '\\r' }

async function* copyText(rows: TextRows): AsyncIterable<string> {
  const field = (text: string | null) => text?.replace(/[\\\t\n\r]/g, (character) => ESCAPES[character] ?? '') ?? '\\N'
  let chunk = ''
  for await (const batch of batchesOf(rows)) {
    for (const row of batch) {
      chunk += `${row.map(field).join('\t')}\n`
      if (chunk.length < COPY_CHARACTERS) continue
      yield chunk
      chunk = ''
    }
  }
  yield chunk
}

/** A cursor that is closing waits for an answer, and does not notice that the connection has gone. */
function unlessLost<T>(client: Client, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const lost = () => reject(new Error('The connection was lost.'))
    client.once('end', lost)
    work()
      .then(resolve, reject)
      .finally(() => client.off('end', lost))
  })
}

export class PostgresSession implements Session {
  private readonly calls = new Calls()
  private connection?: Connection
  private streams = 0
  private inTransaction = false
  /** The names of the settings that the last label changed. */
  private labelled: readonly string[] = []

  constructor(
    private readonly server: Server,
    private readonly values: Values,
    private readonly onClosed: () => void,
  ) {}

  get isIdle(): boolean {
    return this.connection !== undefined && !this.inTransaction && this.calls.isIdle
  }

  private inTurn<T>(text: string, call: (client: Client, signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.calls.run(async (signal) => {
      // The rest of a transaction must not run by itself on a new connection.
      if (!this.connection && this.inTransaction) throw new WarehouseError('The connection was lost.', 'passing')
      this.connection ??= await this.server.connect()
      const { client, identity } = this.connection
      try {
        return await stoppable(
          signal,
          () => this.interrupt(identity),
          () => unlessLost(client, () => call(client, signal)),
        )
      } catch (error) {
        if (isDisconnection(error)) this.disconnect()
        throw classified(error, text, this.server.redact)
      }
    })
  }

  private async interrupt(identity: string): Promise<void> {
    const { client } = await this.server.connect()
    const stop = `RESET ROLE; SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE ${IDENTITY} = ${sql.string(identity)}`
    await client.query(stop).finally(() => client.end())
  }

  private disconnect(): Promise<void> | undefined {
    const { connection } = this
    this.connection = undefined
    return connection?.client.end().catch(() => {})
  }

  async execute(statements: readonly string[]): Promise<void> {
    // Statements that are sent together are one transaction, which some of them refuse to be in.
    for (const text of this.inTransaction ? [statements.join('\n;')] : statements)
      if (text) await this.inTurn(text, (client) => client.query(text))
  }

  query(text: string, limit?: number): Promise<Rows> {
    return this.inTurn(text, async (client) => {
      if (limit === undefined) {
        const { fields = [], rows = [] } = [await client.query({ text, rowMode: 'array' })].flat().at(-1) ?? {}
        return this.values.rows(client, fields, rows)
      }
      const cursor = client.query(new this.server.libraries.Cursor(text, [], { rowMode: 'array', types: RAW_TEXT }))
      // To the server, a count of 0 is all of them.
      const [fields, rows] = await new Promise<[FieldDef[], string[][]]>((resolve, reject) =>
        cursor.read(Math.max(limit, 1), (error, rows, result) =>
          error ? reject(error) : resolve([result?.fields ?? [], rows]),
        ),
      )
      await cursor.close()
      return this.values.rows(client, fields, rows.slice(0, limit))
    })
  }

  async *stream(text: string): AsyncIterable<Rows> {
    const cursor = `weft_stream_${this.streams++}`
    await this.execute([`DECLARE ${cursor} NO SCROLL CURSOR ${this.inTransaction ? '' : 'WITH HOLD '}FOR ${text}`])
    try {
      for (let more = true; more; ) {
        const page = await this.query(`FETCH ${PAGE_ROWS} FROM ${cursor}`)
        more = page.rows.length === PAGE_ROWS
        yield page
      }
    } finally {
      // After a failure, the rollback closes it.
      await this.execute([`CLOSE ${cursor}`]).catch(() => {})
    }
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    // The lock on state counts on each statement seeing what has committed before it.
    await this.execute(['BEGIN ISOLATION LEVEL READ COMMITTED'])
    this.inTransaction = true
    try {
      const result = await work()
      const { command } = await this.inTurn('', (client) => client.query('COMMIT'))
      if (command === 'COMMIT') return result
      throw new WarehouseError('A statement of the transaction failed, so it was rolled back.', 'lasting')
    } catch (error) {
      await this.execute(['ROLLBACK']).catch(() => this.disconnect())
      throw error
    } finally {
      this.inTransaction = false
    }
  }

  async load(table: ObjectName, rows: TextRows): Promise<void> {
    const text = `COPY ${sql.object(table)} FROM STDIN`
    let unreadable: { error: unknown } | undefined
    async function* source() {
      try {
        yield* copyText(rows)
      } catch (error) {
        unreadable = { error }
        throw error
      }
    }
    const { copyFrom } = this.server.libraries
    await this.inTurn(text, (client, signal) => pipeline(source, client.query(copyFrom(text)), { signal })).catch(
      (error) => Promise.reject(unreadable?.error ?? error),
    )
  }

  identity(): Promise<string> {
    return this.inTurn('', async () => this.connection?.identity ?? '')
  }

  /** Settings that another warehouse would know, and Postgres does not, are left out. */
  async label({ properties = {} }: Label): Promise<void> {
    const settings = Object.entries(properties).map(
      ([name, { value }]) => `(${sql.string(name)}, ${sql.string([value].flat().join(', '))})`,
    )
    const known = "(name LIKE '%.%' OR current_setting(name, TRUE) IS NOT NULL)"
    const resets = this.labelled.map((name) => `RESET ${name}`)
    const set =
      settings.length > 0 &&
      `SELECT name, set_config(name, value, FALSE) FROM (VALUES ${settings.join(', ')}) AS given (name, value) WHERE ${known} AND lower(name) <> 'timezone'`
    await this.execute(resets)
    this.labelled = set ? (await this.query(set)).rows.map(([name]) => String(name)) : []
  }

  cancel(): void {
    this.calls.cancel()
  }

  close(): Promise<unknown> {
    return this.calls.close(() => this.disconnect()?.then(this.onClosed))
  }
}
