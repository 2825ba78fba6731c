import { DIALECTS, type Dialect, tokenize } from '@weft/sql'
import { type Adapter, type Session, WarehouseError } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import { nameSafeDigest } from '../hash.ts'

export type Environment = Readonly<Record<string, string | undefined>>

const SECRET_NAME = /token|secret|passw|credential|(^|_)(api)?(key|pwd|pass|dsn)$/i
/** A variable may feed a macro's logic, so a name such as SORT_KEY must not turn it into a stand-in. */
const CREDENTIAL_NAME = /token|secret|passw|credential|(api|access|private)_?key$|(^|_)(pwd|dsn)$/i
const SHORTEST_SECRET = 6
/** A plain word, so that it survives parsing and translation wherever it stands. */
const STAND_IN = /weft_env_(\w+?)(?:_x([0-9a-f]{4}))?_weft/gi

/** The longest come first, since one may hold another. */
const secretsIn = (env: Environment): [name: string, value: string][] =>
  Object.entries(env)
    .flatMap(([name, value = '']): [string, string][] =>
      SECRET_NAME.test(name) && /^\w+$/.test(name) && value.length >= SHORTEST_SECRET ? [[name, value]] : [],
    )
    .sort(([, a], [, b]) => b.length - a.length)

const starredOut = (secrets: ReturnType<typeof secretsIn>, text: string): string =>
  secrets.reduce((left, [, value]) => left.replaceAll(value, '***').replaceAll(encodeURIComponent(value), '***'), text)

/** For a message, which may repeat the address or the statement that failed. */
export const withoutSecrets = (text: string, env: Environment): string => starredOut(secretsIn(env), text)

/** Gives what takes secrets, and what stands in for them, out of texts that are published. */
export function secretHider(env: Environment): (text: string) => string {
  const secrets = secretsIn(env)
  return (text) => starredOut(secrets, text).replace(STAND_IN, '***')
}

/** For SQL that plans and state keep: a secret's name stands in for its value. */
export const withStandIns = (sql: string, env: Environment): string =>
  secretsIn(env).reduce((left, [name, value]) => left.replaceAll(value, `weft_env_${name}_weft`), sql)

/** Enough to tell that a value has changed, and too little to find it by. */
const fingerprint = (value: string): string => nameSafeDigest(value).slice(0, 4)

/** The environment with stand-ins for the credentials that `text` holds, if it holds any. A new value gives a new stand-in. */
export function withoutCredentialsIn<Env extends Environment>(text: string, env: Env): Env | undefined {
  const held = secretsIn(env).filter(
    ([name, value]) => CREDENTIAL_NAME.test(name) && text.includes(JSON.stringify(value).slice(1, -1)),
  )
  const standIns = held.map(([name, value]) => [name, `weft_env_${name}_x${fingerprint(value)}_weft`])
  return held.length > 0 ? { ...env, ...Object.fromEntries(standIns) } : undefined
}

function secretNamed(name: string, deployed: string | undefined, env: Environment): string {
  const value = env[name] ?? env[name.toUpperCase()]
  if (value !== undefined && (deployed?.toLowerCase() ?? fingerprint(value)) === fingerprint(value)) return value
  throw new WeftError({
    code: 'missing-secret',
    ...(value === undefined
      ? {
          message: `The environment variable ${name} is not set, and the project's SQL needs it.`,
          hint: 'Set it, or put it in .env. State keeps its name, and never its value.',
        }
      : {
          message: `The environment variable ${name} has another value than when the models that use it were planned.`,
          hint: 'Deploy the new value with weft plan.',
        }),
  })
}

export const withSecrets = (text: string, env: Environment): string =>
  text.replace(STAND_IN, (_, name: string, deployed?: string) => secretNamed(name, deployed, env))

/** Inside a string, a secret stays text whatever it holds. */
function sqlWithSecrets(sql: string, env: Environment, { lexicon, spelling }: Dialect): string {
  if (sql.search(STAND_IN) < 0) return sql
  let [output, at] = ['', 0]
  for (const { type, value, start, end } of tokenize(sql, lexicon).tokens) {
    if (type === 'end' || value.search(STAND_IN) < 0) continue
    output +=
      sql.slice(at, start) +
      (type === 'string' ? spelling.string(withSecrets(value, env)) : withSecrets(sql.slice(start, end), env))
    at = end
  }
  return output + sql.slice(at)
}

/** For JSON that is written to state through a guarded session, and must keep its stand-ins. */
export const keepingStandIns = (json: string): string => json.replace(/(weft)_(env_)/gi, '$1\\u005f$2')

/** A session that puts secrets in at the last moment, and takes them out of its errors. */
function guarded(session: Session, env: Environment, dialect: Dialect): Session {
  const filled = (sql: string) => sqlWithSecrets(sql, env, dialect)
  const hiding = (sent: readonly string[]) => (error: unknown) => {
    const carried = sent.some((sql) => sql.search(STAND_IN) >= 0)
    // An excerpt of the statement may be cut in the middle of one.
    if (carried && error instanceof WarehouseError)
      error.message = withoutSecrets(error.message, env).replace(/\s*\nLINE \d+:.*$/s, '')
    return Promise.reject(error)
  }
  const [execute, query, stream] = [
    session.execute.bind(session),
    session.query.bind(session),
    session.stream.bind(session),
  ]
  return Object.assign(session, {
    execute: async (statements: readonly string[]) => execute(statements.map(filled)).catch(hiding(statements)),
    query: async (sql: string, limit?: number) => query(filled(sql), limit).catch(hiding([sql])),
    stream: (sql: string) => stream(filled(sql)),
  })
}

export const guardedAdapter = (adapter: Adapter, env: Environment): Adapter => ({
  ...adapter,
  connect: async () => guarded(await adapter.connect(), env, DIALECTS[adapter.dialect]),
})
