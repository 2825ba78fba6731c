import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { DIALECTS } from '../../../packages/sql/src/index.ts'
import { BigQuerySql } from './bigquery-sql.ts'
import { bytesOf, duckType, Engine, literal, microsOf, quote, Refusal } from './engine.ts'

const STATUSES = {
  notFound: 404,
  duplicate: 409,
  accessDenied: 403,
  rateLimitExceeded: 403,
  backendError: 400,
  authError: 401,
}
const ROWS_PER_PAGE = 700
/** What each row of a table that a query names is taken to cost. */
export const BYTES_PER_ROW = 1024

const refused = ({ reason, message }) => {
  const status = STATUSES[reason] ?? 400
  return { status, json: { error: { code: status, message, errors: [{ reason, message }] } } }
}

function fieldOf(name, type) {
  if (type.family === 'array') return { ...fieldOf(name, type.element), mode: 'REPEATED' }
  if (type.family === 'struct')
    return { name, type: 'RECORD', fields: type.fields.map((field) => fieldOf(field.name.name, field.type)) }
  const names = {
    integer: 'INTEGER',
    float: 'FLOAT',
    decimal: 'NUMERIC',
    boolean: 'BOOLEAN',
    bytes: 'BYTES',
    date: 'DATE',
    time: 'TIME',
    json: 'JSON',
  }
  return {
    name,
    type: type.family === 'timestamp' ? (type.zoned ? 'TIMESTAMP' : 'DATETIME') : (names[type.family] ?? 'STRING'),
  }
}

function cellOf(value, field) {
  if (field.mode === 'REPEATED')
    return (value ?? []).map((item) => ({ v: cellOf(item, { ...field, mode: undefined }) }))
  if (value === null) return null
  if (field.fields) return { f: field.fields.map((inner) => ({ v: cellOf(value[inner.name], inner) })) }
  if (field.type === 'TIMESTAMP') return String(microsOf(value))
  if (field.type === 'NUMERIC' && value.includes('.')) return value.replace(/\.?0*$/, '')
  if (field.type === 'BYTES') return bytesOf(value).toString('base64')
  return field.type === 'DATETIME' ? value.replace(' ', 'T') : String(value)
}

function pageOf({ columns = [], rows = [] } = {}, query) {
  const fields = columns.map(({ name, type }) => fieldOf(name, duckType(type)))
  const start = Number(query.get('pageToken') ?? 0)
  const end = start + Math.min(Number(query.get('maxResults') ?? Infinity), ROWS_PER_PAGE)
  if (fields.some(({ type }) => type === 'TIMESTAMP') && query.get('formatOptions.useInt64Timestamp') !== 'true')
    throw new Error('Timestamps would be floats.')
  const page = rows.slice(start, end).map((row) => ({ f: fields.map((field, i) => ({ v: cellOf(row[i], field) })) }))
  return { schema: { fields }, rows: page, pageToken: end < rows.length ? String(end) : undefined }
}

/** BigQuery's REST API on loopback, with Google's token endpoints. Faults: lostReply, unavailable, expiry, hang, or a job's reason. */
export class BigQueryStandIn extends Engine {
  jobs = new Map()
  /** Each request for a token. */
  logins = []
  /** The headers of the last request to the API. */
  headers
  /** Statements that match are refused for want of permission. */
  denied?: RegExp
  url
  private sql

  constructor(readonly options: { location?: string; windowMs?: number; projects?: string[] } = {}) {
    super(DIALECTS.bigquery, options.projects ?? ['weft-test'])
    this.options = { location: 'EU', windowMs: 100, ...options }
    this.sql = new BigQuerySql(this, this.options)
  }

  async listen() {
    this.url = `http://127.0.0.1:${await this.start((request) => this.handle(request).catch((error) => (error instanceof Refusal ? refused(error) : Promise.reject(error))))}`
    return this
  }

  get connection() {
    return {
      type: 'bigquery',
      project: this.catalogs[0],
      location: this.options.location,
      api_endpoint: this.url,
      method: 'oauth-secrets',
      token: 'good-given-token',
    }
  }

  private token(url, body, headers) {
    const [, impersonated] = /serviceAccounts\/(.*):generateAccessToken/.exec(url.pathname) ?? []
    const form = Object.fromEntries(new URLSearchParams(body))
    this.logins.push(impersonated ? { impersonated, by: headers.authorization, ...JSON.parse(body) } : form)
    if (impersonated) return { json: { accessToken: 'good-impersonated-token', expireTime: '2999-01-01T00:00:00Z' } }
    if (form.refresh_token?.startsWith('revoked'))
      return { status: 400, json: { error: 'invalid_grant', error_description: `Bad token ${form.refresh_token}` } }
    return { json: { access_token: 'good-issued-token', expires_in: 3600, token_type: 'Bearer' } }
  }

  private async handle({ url, body, method, headers }) {
    if (url.pathname === '/token' || url.pathname.startsWith('/v1/')) return this.token(url, body, headers)
    if (!headers.authorization?.startsWith('Bearer good-'))
      throw new Refusal('Request had invalid authentication credentials.', 'authError')
    this.headers = headers
    const [, project, sort, id, part, table, more] = /projects\/([^/]+)\/(\w+)\/?([^/]*)\/?(\w*)\/?([^/:]*)(.*)/
      .exec(url.pathname)
      .map(decodeURIComponent)
    if (sort === 'datasets')
      return {
        json: await this.apart((session) => this.catalog(session, [project, id, table], part + more, url.searchParams)),
      }
    if (sort === 'jobs' && !id) return this.insert(project, body, headers)
    const job = this.jobs.get(id)
    if (!job || url.searchParams.get('location') !== job.reference.location)
      throw new Refusal(`Not found: Job ${id}`, 'notFound')
    if (method === 'POST') job.cancel()
    if (sort === 'jobs') return { json: method === 'POST' ? { job: this.described(job) } : this.described(job) }
    await Promise.race([job.ended, sleep(300)])
    if (job.error) return refused(job.error)
    return {
      json: job.isDone ? { jobComplete: true, ...pageOf(job.result, url.searchParams) } : { jobComplete: false },
    }
  }

  private described({ reference, isDone, error, session }) {
    const errorResult = error && { reason: error.reason, message: error.message }
    return {
      jobReference: reference,
      status: { state: isDone ? 'DONE' : 'RUNNING', errorResult },
      statistics: { sessionInfo: session && { sessionId: session } },
    }
  }

  private async catalog(session, [project, dataset, table], what, query) {
    const objects = (await this.objects(session)).filter(([catalog]) => catalog === project)
    const meta = (name) => this.meta.get(`${project}.${dataset}.${name}`.toLowerCase())
    const typeOf = ([, , name, isView]) =>
      isView ? (meta(name)?.head.includes('MATERIALIZED') ? 'MATERIALIZED_VIEW' : 'VIEW') : 'TABLE'
    const paged = (key, all) => {
      const start = Number(query.get('pageToken') ?? 0)
      return {
        [key]: all.slice(start, start + 20),
        nextPageToken: start + 20 < all.length ? String(start + 20) : undefined,
      }
    }
    if (!this.catalogs.includes(project)) throw new Refusal(`Not found: Project ${project}`, 'notFound')
    if (!dataset)
      return paged(
        'datasets',
        objects
          .filter(([, , name]) => !name)
          .map(([, datasetId]) => ({ datasetReference: { datasetId }, location: this.options.location })),
      )
    const inside = objects.filter(([, schema, name]) => schema === dataset && name)
    if (!table)
      return paged(
        'tables',
        inside.map((one) => ({ tableReference: { tableId: one[2] }, type: typeOf(one) })),
      )
    const found = inside.find(([, , name]) => name === table)
    if (!found) throw new Refusal(`Not found: Table ${project}:${dataset}.${table}`, 'notFound')
    if (what.endsWith('getIamPolicy'))
      return { bindings: meta(table).grants.map(({ role, member }) => ({ role, members: [member] })) }
    const result = await session.db.query(`FROM ${[project, dataset, table].map(quote).join('.')}`)
    const { schema, ...page } = pageOf(
      result,
      what.endsWith('data') ? query : new URLSearchParams('formatOptions.useInt64Timestamp=true'),
    )
    return what.endsWith('data') ? page : { type: typeOf(found), schema }
  }

  private async bytesOf(session, text) {
    let rows = 0
    for (const [, name] of text.matchAll(/(?:FROM|JOIN) (`[^`]+`|\w+\.\w+)/g))
      rows += Number((await this.rows(session, `SELECT count(*) FROM ${this.nameOf(name)}`))[0][0])
    return /LIMIT 0$/.test(text) ? 0 : rows * BYTES_PER_ROW
  }

  private async insert(project, body, headers) {
    const [, boundary] = /boundary=(.*)/.exec(headers['content-type']) ?? []
    const [request, data] = boundary
      ? body
          .split(`--${boundary}`)
          .slice(1, 3)
          .map((part) => part.slice(part.indexOf('\r\n\r\n')).trim())
      : [body]
    const { jobReference: reference, configuration } = JSON.parse(request)
    const { query, load, copy, labels = {}, dryRun } = configuration
    const text =
      query?.query ?? (load ? `LOAD ${load.destinationTable.tableId}` : `COPY ${copy.destinationTable.tableId}`)
    if (query && query.useLegacySql !== false) throw new Refusal('The stand-in has no legacy SQL.')
    if (this.denied?.test(text)) throw new Refusal(`Access Denied: Project ${project}`, 'accessDenied')
    for (const [key, value] of Object.entries(labels))
      if (!/^[a-z][a-z0-9_-]{0,62}$/.test(key) || !/^[a-z0-9_-]{0,63}$/.test(value))
        throw new Refusal(`Invalid label ${key}`, 'invalid')
    if (dryRun) {
      const bytes = await this.apart((session) => this.bytesOf(session, text)).catch((error) =>
        Promise.reject(new Refusal(error.message, 'notFound')),
      )
      return { json: { status: { state: 'DONE' }, statistics: { totalBytesProcessed: String(bytes) } } }
    }
    if (this.faultFor(text, ['unavailable']))
      return { status: 503, json: { error: { code: 503, message: 'Unavailable' } } }
    if (this.jobs.has(reference.jobId)) throw new Refusal(`Already Exists: Job ${reference.jobId}`, 'duplicate')
    const job = { reference, cancel: () => {}, text }
    this.jobs.set(reference.jobId, job)
    job.ended = this.run(job, { project, text, data, ...configuration })
      .then((result) => Object.assign(job, { result }))
      .catch((error) =>
        Object.assign(job, {
          error:
            error instanceof Refusal
              ? error
              : new Refusal(error.message, /does not exist/.test(error.message) ? 'notFound' : undefined),
        }),
      )
      .then(() => Object.assign(job, { isDone: true }))
    return this.faultFor(text, ['lostReply']) ? { drop: true } : { json: this.described(job) }
  }

  private async run(job, configuration) {
    const { query, load, text } = configuration
    if (job.reference.location !== this.options.location)
      throw new Refusal(`Not found: Dataset was not found in location ${job.reference.location}`, 'notFound')
    const [, aborted] = /^CALL BQ.ABORT_SESSION\('(.*)'\)$/.exec(text) ?? []
    const id = aborted ?? (query ?? load)?.connectionProperties?.find(({ key }) => key === 'session_id')?.value
    if (id && this.sessions.has(id) && this.faultFor(text, ['expiry'])) await this.endSession(this.sessions.get(id))
    if (id && !this.sessions.has(id))
      throw new Refusal(`Session ${id} has expired and is no longer available.`, 'resourcesExceeded')
    if (aborted) return this.endSession(this.sessions.get(id))
    if (query?.createSession) job.session = (await this.openSession(randomUUID(), { isNamed: true })).id
    const inSession = (session) =>
      this.inTurn(session, () =>
        this.runIn(session, job, configuration).catch(async (error) => {
          await this.endTransaction(session, 'ROLLBACK')
          throw error
        }),
      )
    return id ? inSession(this.sessions.get(id)) : this.apart(inSession)
  }

  private async runIn(session, job, { project, text, data, query, load, copy, labels }) {
    const fault = this.faultFor(text, ['backendError', 'rateLimitExceeded', 'quotaExceeded', 'hang'])
    if (fault === 'hang') await new Promise((resolve) => Object.assign(job, { cancel: resolve }))
    if (fault)
      throw fault === 'hang'
        ? new Refusal('Job execution was cancelled: User requested cancellation', 'stopped')
        : new Refusal(`A ${fault}.`, fault)
    if (query?.maximumBytesBilled && (await this.bytesOf(session, text)) > Number(query.maximumBytesBilled))
      throw new Refusal(
        `Query exceeded limit for bytes billed: ${query.maximumBytesBilled}.`,
        'bytesBilledLimitExceeded',
      )
    if (!query && session.inTransaction) throw new Refusal('Only queries run in a transaction.')
    const result = await (query
      ? this.sql.run(session, text)
      : load
        ? this.load(session, load, data)
        : this.copy(session, copy))
    this.log.push({ text, labels, project, priority: query?.priority })
    return result
  }

  private async load(session, { destinationTable: { projectId, datasetId, tableId } }, data) {
    const parts = datasetId === '_SESSION' ? [tableId] : [projectId, datasetId, tableId]
    this.sql.update(parts.join('.').toLowerCase())
    const name = parts.map(quote).join('.')
    const { columns } = await session.db.query(`FROM ${name} LIMIT 0`)
    const cell = (value, type) =>
      type === 'BLOB' && value
        ? `from_base64(${literal(value)})`
        : literal(value && typeof value === 'object' ? JSON.stringify(value) : value)
    const rows = data
      .split('\n')
      .map(JSON.parse)
      .map((row) => `(${columns.map(({ name, type }) => cell(row[name], type))})`)
    await session.db.execute([`INSERT INTO ${name} VALUES ${rows}`])
  }

  private async copy(session, { sourceTable, destinationTable }) {
    const [source, target] = [sourceTable, destinationTable].map(({ projectId, datasetId, tableId }) => {
      const [table, id] = tableId.split('$')
      const parts = [projectId, datasetId, table]
      const key = parts.join('.').toLowerCase()
      return {
        key,
        rows: `${parts.map(quote).join('.')} WHERE ${id ? `${this.sql.partitionId(key)} = ${literal(id)}` : 'TRUE'}`,
      }
    })
    if (this.meta.get(source.key).partitionBy !== this.meta.get(target.key).partitionBy)
      throw new Refusal('Incompatible table partitioning specification.')
    this.sql.update(target.key)
    await session.db.transaction(() =>
      session.db.execute([
        `DELETE FROM ${target.rows}`,
        `INSERT INTO ${target.rows.split(' WHERE')[0]} BY NAME FROM ${source.rows}`,
      ]),
    )
  }
}
