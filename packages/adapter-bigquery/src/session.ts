import {
  allOf,
  batchesOf,
  Calls,
  isPassing,
  type Label,
  type ObjectName,
  type PartitionCopy,
  patiently,
  type Rows,
  type Session,
  type TextRows,
  valuesOf,
  WarehouseError,
} from '@weft/core'
import type { Catalog } from './catalog.ts'
import { endsSession } from './errors.ts'
import { labelsOf } from './labels.ts'
import type { JobRequest, Service } from './service.ts'
import { jsonLine, rowsOf, sql } from './values.ts'

/** A table takes five loads in ten seconds, so each is large. */
const LOAD_CHARACTERS = 32_000_000
const TEMPORARY_FUNCTION =
  /^\s*CREATE\s+(?:OR\s+REPLACE\s+)?TEMP(?:ORARY)?\s+FUNCTION\s+(?:IF\s+NOT\s+EXISTS\s+)?(`[^`]+`|\w+)/i

const reference = ({ catalog, schema, name }: ObjectName, project = catalog) => ({
  projectId: catalog || project,
  datasetId: schema,
  tableId: name,
})

/** Jobs in one of BigQuery's sessions, which temporary tables and transactions need. A mere query starts none. */
export class BigQuerySession implements Session {
  private readonly calls = new Calls()
  private id?: string
  private inTransaction = false
  private labelled?: Label
  private readonly functions = new Set<string>()

  constructor(
    private readonly service: Service,
    readonly catalog: Catalog,
    private readonly onClosed: () => void,
  ) {}

  private inSession(): { key: string; value: string }[] {
    return this.id ? [{ key: 'session_id', value: this.id }] : []
  }

  private queryOf(text: string, session = this.inSession()) {
    const { oneOf, text: setting } = valuesOf(this.service.settings)
    return {
      query: text,
      useLegacySql: false,
      priority: oneOf('priority', ['batch', 'interactive'])?.toUpperCase(),
      maximumBytesBilled: setting('maximum_bytes_billed'),
      connectionProperties: [
        { key: 'time_zone', value: 'UTC' },
        { key: 'dataset_project_id', value: this.catalog.project },
        ...session,
      ],
    }
  }

  private async job(request: Omit<JobRequest, 'location'>, repeatable = true): ReturnType<Service['run']> {
    const labels = this.labelled && labelsOf(this.labelled)
    const once = {
      ...request,
      configuration: { ...request.configuration, labels },
      location: await this.catalog.location(),
    }
    const isLost = (error: WarehouseError) => error.code === 'unanswered' || endsSession(error)
    // A job that is known to have failed has changed nothing, but it has ended the transaction that it was in.
    const isFinal = (error: WarehouseError) => !isPassing(error) || isLost(error) || this.inTransaction || !repeatable
    const outcome = await patiently(
      () => this.service.run(once).catch((error: WarehouseError) => (isFinal(error) ? error : Promise.reject(error))),
      request.signal,
    )
    if (!(outcome instanceof Error)) return outcome
    if (isLost(outcome)) this.forget()
    throw outcome
  }

  private forget(): void {
    this.id = undefined
    this.functions.clear()
  }

  private async begin(signal: AbortSignal): Promise<string> {
    if (this.id) return this.id
    // The rest of a transaction must not run by itself in a new session.
    if (this.inTransaction) throw new WarehouseError('The session was lost.', 'passing')
    const query = { ...this.queryOf('SELECT 1'), createSession: true }
    const started = await this.job({ configuration: { query }, signal })
    this.id = (await patiently(() => this.service.job(started.reference))).statistics?.sessionInfo?.sessionId
    return this.id ?? ''
  }

  private statement(text: string, signal: AbortSignal, rows?: number) {
    // A script may have committed some of its statements when it fails.
    const isScript = /;\s*\S/.test(text.replace(/'(\\.|[^'\\])*'|`[^`]*`/g, ''))
    return this.job({ configuration: { query: this.queryOf(text) }, signal, rows }, !isScript)
  }

  async execute(statements: readonly string[]): Promise<void> {
    if (statements.length === 0) return
    await this.calls.run(async (signal) => {
      await this.begin(signal)
      for (const text of statements) {
        await this.statement(text, signal)
        const [, made] = TEMPORARY_FUNCTION.exec(text) ?? []
        if (made) this.functions.add(made)
      }
    })
  }

  private async *pages(text: string, limit: number): AsyncIterable<Rows> {
    let { reference, page } = await this.calls.run(async (signal) => {
      if (this.inTransaction) await this.begin(signal)
      return this.statement(text, signal, limit)
    })
    for (let left = limit; ; ) {
      yield rowsOf(page)
      left -= page.rows?.length ?? 0
      const { pageToken } = page
      if (!pageToken || left <= 0) return
      page = await patiently(() => this.service.results(reference, left, pageToken))
    }
  }

  query(text: string, limit = Number.POSITIVE_INFINITY): Promise<Rows> {
    return allOf(this.pages(text, limit))
  }

  stream(text: string): AsyncIterable<Rows> {
    return this.pages(text, Number.POSITIVE_INFINITY)
  }

  async transaction<T>(work: () => Promise<T>): Promise<T> {
    await this.execute(['BEGIN TRANSACTION'])
    this.inTransaction = true
    try {
      const result = await work()
      await this.execute(['COMMIT TRANSACTION'])
      return result
    } catch (error) {
      // BigQuery may have rolled it back already, or still be busy with a job that was cancelled.
      await this.execute(['ROLLBACK TRANSACTION']).catch(() =>
        this.calls.run((signal) => this.end(signal)).catch(() => {}),
      )
      throw error
    } finally {
      this.inTransaction = false
    }
  }

  async load(table: ObjectName, rows: TextRows): Promise<void> {
    const { columns } = await this.query(`SELECT * FROM ${sql.object(table)} LIMIT 0`, 0)
    const load = {
      destinationTable: reference(table, this.catalog.project),
      sourceFormat: 'NEWLINE_DELIMITED_JSON',
      writeDisposition: 'WRITE_APPEND',
      createDisposition: 'CREATE_NEVER',
      connectionProperties: this.inSession(),
    }
    let data = ''
    const flush = async () => {
      if (data) await this.calls.run((signal) => this.job({ configuration: { load }, data, signal }))
      data = ''
    }
    for await (const batch of batchesOf(rows)) {
      for (const row of batch) {
        data += jsonLine(row, columns)
        if (data.length >= LOAD_CHARACTERS) await flush()
      }
    }
    await flush()
  }

  async copyPartitions({
    copyPartitionsOf: source,
    to,
    partitionId,
    any = 'TRUE',
    replaced,
  }: PartitionCopy): Promise<void> {
    const { rows } = await this.query(`SELECT DISTINCT ${partitionId} FROM ${sql.object(source)} WHERE ${any}`)
    const ids = rows.map(([id]) => String(id))
    for (const id of ids) {
      // Without its decorator, the destination would be the whole table.
      const [sourceTable, destinationTable] = [source, to].map((table) =>
        reference({ ...table, name: `${table.name}$${id}` }),
      )
      const copy = {
        sourceTable,
        destinationTable,
        writeDisposition: 'WRITE_TRUNCATE',
        createDisposition: 'CREATE_NEVER',
      }
      await this.calls.run((signal) => this.job({ configuration: { copy }, signal }))
    }
    const others = ids.length > 0 ? ` AND ${partitionId} NOT IN (${ids.map(sql.string).join(', ')})` : ''
    if (replaced) await this.execute([`DELETE FROM ${sql.object(to)} WHERE ${replaced}${others}`])
  }

  async bytesScanned(text: string): Promise<number> {
    const { statistics } = await this.service.dryRun(this.queryOf(text, []), await this.catalog.location())
    return Number(statistics?.totalBytesProcessed ?? 0)
  }

  sample(table: ObjectName, limit: number): Promise<Rows | undefined> {
    return this.catalog.sample(table, limit)
  }

  identity(): Promise<string> {
    return this.calls.run((signal) => this.begin(signal))
  }

  /** One model's temporary functions must not reach the next, and no view can be made while a session has any. */
  async label(label: Label): Promise<void> {
    const stale = label.model === this.labelled?.model ? [] : [...this.functions]
    this.labelled = label
    await this.execute(stale.map((name) => `DROP FUNCTION IF EXISTS ${name}`))
    for (const name of stale) this.functions.delete(name)
  }

  private async end(signal: AbortSignal): Promise<void> {
    const { id } = this
    this.forget()
    if (id) await this.statement(abortSession(id), signal)
  }

  cancel(): void {
    this.calls.cancel()
  }

  close(): Promise<unknown> {
    return this.calls.close(() => this.end(new AbortController().signal).finally(this.onClosed))
  }
}

export const abortSession = (id: string): string => `CALL BQ.ABORT_SESSION(${sql.string(id)})`
