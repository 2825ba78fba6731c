import { createHash, createVerify, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { DIALECTS } from '../../../packages/sql/src/index.ts'
import { bytesOf, duckType, Engine, microsOf, Refusal } from './engine.ts'
import { SnowflakeSql } from './snowflake-sql.ts'

const ROWS_PER_CHUNK = 700
const PASSWORD = 'good-password'

const ok = (data = {}) => ({ json: { success: true, data } })
const failed = (code, message, data = {}) => ({ json: { success: false, code, message, data } })

function columnOf({ name, type: text }) {
  const type = duckType(text)
  const names = {
    integer: 'fixed',
    decimal: 'fixed',
    float: 'real',
    boolean: 'boolean',
    bytes: 'binary',
    date: 'date',
    json: 'variant',
    array: 'array',
    struct: 'object',
  }
  const sort =
    type.family === 'timestamp' ? (type.zoned ? 'timestamp_tz' : 'timestamp_ntz') : (names[type.family] ?? 'text')
  return {
    name,
    type: sort,
    nullable: true,
    precision: type.family === 'decimal' ? type.precision : 38,
    scale: sort.startsWith('time') ? 9 : (type.scale ?? 0),
  }
}

const typeText = ({ type, precision, scale }) =>
  ({ fixed: `NUMBER(${precision},${scale})`, real: 'FLOAT', text: 'VARCHAR(16777216)' })[type] ??
  type.toUpperCase() + (type.startsWith('time') ? '(9)' : '')

function cellOf(value, { type }) {
  if (value === null) return null
  if (type === 'boolean') return value ? '1' : '0'
  if (type === 'binary') return bytesOf(value).toString('hex')
  if (type === 'date') return String(microsOf(value) / 86_400_000_000n)
  if (!type.startsWith('timestamp')) return typeof value === 'string' ? value : JSON.stringify(value)
  const micros = microsOf(value)
  return `${micros / 1_000_000n}.${String(micros % 1_000_000n).padStart(6, '0')}000${type.endsWith('_tz') ? ' 1440' : ''}`
}

/** Writes bound values into the statement. An array of them is a row each. */
function bound(text, bindings) {
  if (!bindings) return text
  const { string } = DIALECTS.snowflake.spelling
  const values = Object.values(bindings).map(({ value }) => value)
  const spelt = (value) => (value === null ? 'NULL' : string(value))
  if (!Array.isArray(values[0])) return text.replace(/\?/g, () => spelt(values.shift()))
  return text.replace(/\(\?.*\)$/, () =>
    values[0].map((_, row) => `(${values.map((column) => spelt(column[row]))})`).join(),
  )
}

/** Snowflake's wire protocol on loopback. Faults: lostReply, unavailable, oldToken, expiry, hang, lockTimeout. */
export class SnowflakeStandIn extends Engine {
  /** The body of each login. */
  logins = []
  described = new Map()
  port
  private sql
  private requests = new Map()
  private chunks = new Map()
  private tokens = new Map()
  private count = 0

  constructor(readonly options: { publicKey?; privileges?; idleMs?: number } = {}) {
    super(DIALECTS.snowflake, ['WEFT_TEST'])
    this.options.idleMs ??= 1500
    this.sql = new SnowflakeSql(this, this.options)
  }

  async listen() {
    this.port = await this.start((request) => this.handle(request))
    return this
  }

  get connection() {
    return {
      type: 'snowflake',
      account: 'test',
      host: '127.0.0.1',
      port: this.port,
      protocol: 'http',
      user: 'ann',
      password: PASSWORD,
      database: 'weft_test',
      warehouse: 'small',
    }
  }

  /** The manual's rule: signed by the user's key, and issued by ACCOUNT.USER.SHA256:fingerprint. */
  private isSigned(token) {
    const { publicKey } = this.options
    const [header, payload, signature] = token.split('.')
    const fingerprint = createHash('sha256')
      .update(publicKey.export({ type: 'spki', format: 'der' }))
      .digest('base64')
    const isIssued = JSON.parse(Buffer.from(payload, 'base64url')).iss === `TEST.ANN.SHA256:${fingerprint}`
    return (
      isIssued && createVerify('RSA-SHA256').update(`${header}.${payload}`).verify(publicKey, signature, 'base64url')
    )
  }

  private async logIn(data, query) {
    this.logins.push(data)
    const { AUTHENTICATOR: method, PASSWORD: password, TOKEN: token } = data
    const isKnown = method === 'SNOWFLAKE_JWT' ? this.isSigned(token) : (token ?? password).startsWith('good-')
    if (!isKnown) return failed('390100', `Incorrect username or password was specified: ${token ?? password}`)
    const number = String(9_007_199_254_740_992n + BigInt(++this.count))
    const session = await this.openSession(number, {
      number,
      parameters: {},
      warehouse: query.get('warehouse')?.toUpperCase(),
    })
    return ok({
      ...this.issue(session),
      sessionId: this.count,
      idToken: 'good-id-token',
      parameters: [],
      validityInSeconds: 3600,
      masterValidityInSeconds: 14_400,
    })
  }

  private issue(session) {
    const [token, masterToken] = [randomUUID(), randomUUID()]
    this.tokens.set(token, session).set(masterToken, session)
    return { token, sessionToken: token, masterToken, validityInSecondsST: 3600, validityInSecondsMT: 14_400 }
  }

  private async handle({ url, body, headers }) {
    const path = url.pathname
    if (path === '/oauth/token-request')
      return {
        json: {
          access_token:
            body.includes('good-') || atob(headers.authorization?.slice(6) ?? '').includes('good')
              ? 'good-oauth'
              : 'bad',
          token_type: 'Bearer',
        },
      }
    const given = body ? JSON.parse(body) : {}
    if (path === '/session/v1/login-request') return this.logIn(given.data, url.searchParams)
    if (path === '/session/authenticator-request')
      return ok({
        ssoUrl: `http://127.0.0.1:${given.data.BROWSER_MODE_REDIRECT_PORT}/?token=good-saml`,
        proofKey: 'proof',
      })
    if (path.startsWith('/chunks/')) return { text: this.chunks.get(path) }
    const session = this.tokens.get(/Token="(.*)"/.exec(headers.authorization)?.[1])
    if (session && this.sessions.has(session.id) && this.faultFor(given.sqlText ?? '', ['expiry']))
      await this.endSession(session)
    if (!this.sessions.has(session?.id))
      return failed('390111', 'Session no longer exists. New login required to access the service.')
    if (path === '/session/token-request') return ok(this.issue(session))
    if (path === '/session') await this.endSession(session)
    if (path.endsWith('abort-request')) this.requests.get(given.requestId)?.cancel()
    if (path.endsWith('/result')) return this.answer(path.split('/')[2])
    if (!path.endsWith('query-request')) return ok()

    if (this.faultFor(given.sqlText, ['oldToken']))
      return failed('390112', 'Your session has expired. Please login again.')
    if (this.faultFor(given.sqlText, ['unavailable'])) return { status: 503, text: '' }
    const id = url.searchParams.get('requestId')
    if (!this.requests.has(id)) {
      const request = { cancel: () => {}, text: given.sqlText }
      this.requests.set(id, request)
      request.ended = this.inTurn(session, () => this.run(session, id, request, given)).catch((error) =>
        failed(error instanceof Refusal ? error.reason : '002003', error.message, { sqlState: '42000', queryId: id }),
      )
    }
    const answer = await this.answer(id)
    return this.faultFor(given.sqlText, ['lostReply']) ? { drop: true } : answer
  }

  private answer(id) {
    const running = {
      json: { success: true, code: '333334', data: { queryId: id, getResultUrl: `/queries/${id}/result` } },
    }
    return Promise.race([this.requests.get(id).ended, sleep(300).then(() => running)])
  }

  private async abort(number) {
    const session = this.sessions.get(number)
    if (!session) throw new Refusal(`Session ${number} does not exist.`, '000002')
    await this.endSession(session)
  }

  private async run(session, queryId, request, { sqlText, bindings, parameters }) {
    const fault = this.faultFor(sqlText, ['hang', 'lockTimeout'])
    if (fault === 'hang') await new Promise((resolve) => Object.assign(request, { cancel: resolve }))
    if (fault)
      throw fault === 'hang'
        ? new Refusal('SQL execution canceled', '000604')
        : new Refusal('Statement has locked table and this lock has not yet been released.', '000625')
    const [, aborted] = /^SELECT SYSTEM\$ABORT_SESSION\((\d+)\)$/.exec(sqlText) ?? []
    const result = await (aborted ? this.abort(aborted) : this.sql.run(session, bound(sqlText, bindings), sqlText))
    this.log.push({ text: sqlText, parameters, warehouse: session.warehouse, session: session.parameters })
    const { columns, rows } = result?.columns
      ? result
      : { columns: [{ name: 'status', type: 'VARCHAR' }], rows: [['Statement executed successfully.']] }
    const rowtype = columns.map(columnOf)
    this.described.set(
      queryId,
      rowtype.map((column) => [column.name, typeText(column)]),
    )
    const cells = rows.map((row) => rowtype.map((column, i) => cellOf(row[i], column)))
    const chunks = []
    for (let start = ROWS_PER_CHUNK; start < cells.length; start += ROWS_PER_CHUNK) {
      const [path, some] = [`/chunks/${queryId}/${start}`, cells.slice(start, start + ROWS_PER_CHUNK)]
      this.chunks.set(path, JSON.stringify(some).slice(1, -1))
      chunks.push({ url: `http://127.0.0.1:${this.port}${path}`, rowCount: some.length })
    }
    const all = {
      DATE_OUTPUT_FORMAT: 'MM/DD/YY',
      TIME_OUTPUT_FORMAT: 'HH24:MI',
      TIMESTAMP_OUTPUT_FORMAT: 'YYYY-MM-DD',
      TIMEZONE: 'America/Los_Angeles',
      ...session.parameters,
    }
    const settings = Object.entries(all).map(([name, value]) => ({ name, value }))
    return ok({
      queryId,
      rowtype,
      rowset: cells.slice(0, ROWS_PER_CHUNK),
      total: cells.length,
      returned: cells.length,
      version: 1,
      parameters: settings,
      chunks,
      chunkHeaders: {},
    })
  }
}
