import { badSetting, messageOf, type Redact, WarehouseError, type WeftError } from '@weft/core'
import type { DatabaseError } from 'pg'

/** The connection is gone, or the server takes none just now. */
const DISCONNECTED = /^(08(?!P01)|57P0[1235]|25P03|53300)/
/** A deadlock, a failure to serialize, or a lock that was not waited for. */
const COLLIDED = /^(40001|40P01|55P03)$/
const EXISTS_ALREADY = /^(42P06|42P07|42710)$/

const fromServer = (error: unknown): DatabaseError | undefined =>
  (error as DatabaseError).severity ? (error as DatabaseError) : undefined

export function isDisconnection(error: unknown): boolean {
  const refusal = fromServer(error)
  return !refusal || DISCONNECTED.test(refusal.code ?? '')
}

export function classified(error: unknown, sql: string, redact: Redact): WarehouseError {
  const { code = '', detail, hint, schema } = fromServer(error) ?? {}
  const advice =
    code === '53200'
      ? 'Raise max_locks_per_transaction on the server: a promotion locks each view that it changes.'
      : hint
  const message = redact(
    [messageOf(error), detail, /CASCADE/.test(advice ?? '') ? '' : advice].filter(Boolean).join('\n'),
  )
  // Two sessions that make the same thing at once collide in the catalog, even with IF NOT EXISTS.
  const raced =
    (code === '23505' && schema === 'pg_catalog') ||
    (EXISTS_ALREADY.test(code) && sql.includes('IF NOT EXISTS')) ||
    /^tuple concurrently/.test(message)
  return new WarehouseError(
    message,
    isDisconnection(error) || COLLIDED.test(code) || raced ? 'passing' : 'lasting',
    code,
  )
}

const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/^28|password|SASL/, "Check the user and the password, and the server's pg_hba.conf."],
  [/^3D000/, 'Create the database, or correct its name.'],
  [/^(22023|42501|42704)/, 'Check the role, and that the user is a member of it and may connect to the database.'],
  [/certificate|SSL|altnames/i, "Check sslmode, and give the server's authority as sslrootcert."],
]

export function cannotConnect(error: unknown, place: string, redact: Redact): WeftError {
  // With several addresses for one name, the cause is that of each attempt.
  const cause = error instanceof AggregateError ? messageOf(error.errors[0]) : messageOf(error)
  const found = `${fromServer(error)?.code ?? ''} ${cause}`
  const hint =
    REMEDIES.find(([pattern]) => pattern.test(found))?.[1] ??
    'Check the host and the port, and that the server is running.'
  return badSetting(redact(`Weft cannot connect to Postgres at ${place}: ${cause}`), hint)
}
