import { createPrivateKey } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { badSetting, type ConnectionSettings, mapAt, spellingOf, textAt, valuesOf, wordAt } from '@weft/core'
import type { ConnectionOptions } from 'snowflake-sdk'

export const sql = spellingOf('snowflake')

export const KEYS = [
  'account',
  'user',
  'password',
  'warehouse',
  'database',
  'schema',
  'role',
  'authenticator',
  'token',
  'host',
  'port',
  'protocol',
  'private_key',
  'private_key_path',
  'private_key_passphrase',
  'passcode',
  'oauth_client_id',
  'oauth_client_secret',
  'oauth_token_request_url',
  'oauth_authorization_url',
  'oauth_scope',
  'session_parameters',
  'application',
]

/** What Weft's SQL, and its reading of results, count on. */
export const FIXED_PARAMETERS: Readonly<Record<string, string>> = {
  TIMEZONE: "'UTC'",
  AUTOCOMMIT: 'TRUE',
  DATE_OUTPUT_FORMAT: "'YYYY-MM-DD'",
  TIME_OUTPUT_FORMAT: "'HH24:MI:SS.FF9'",
  TIMESTAMP_OUTPUT_FORMAT: "'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM'",
  TIMESTAMP_NTZ_OUTPUT_FORMAT: "'YYYY-MM-DD HH24:MI:SS.FF9'",
  TIMESTAMP_LTZ_OUTPUT_FORMAT: "'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM'",
  TIMESTAMP_TZ_OUTPUT_FORMAT: "'YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM'",
}

/** The name that the catalog holds: in upper case, unless it is in double quotes or could not be written without them. */
export const storedName = (written: string): string =>
  /^"(.*)"$/s.exec(written)?.[1]?.replaceAll('""', '"') ??
  (/^[a-z_][\w$]*$/i.test(written) ? written.toUpperCase() : written)

export function sessionSetUp(settings: ConnectionSettings): string {
  const given = Object.entries(mapAt('session_parameters', settings.session_parameters ?? {})).map(([key, value]) => {
    const name = wordAt('session_parameters', key).toUpperCase()
    const text = typeof value === 'boolean' ? String(value) : textAt(`session_parameters.${key}`, value)
    if (name === 'TIMEZONE' && !/^(etc\/)?utc$/i.test(text))
      throw badSetting(
        'Weft runs every connection in UTC.',
        'Remove TIMEZONE from session_parameters, and use CONVERT_TIMEZONE.',
      )
    return [name, /^(\d+|true|false)$/i.test(text) ? text : sql.string(text)]
  })
  const all = Object.entries({ ...Object.fromEntries(given), ...FIXED_PARAMETERS })
  return `ALTER SESSION SET ${all.map(([name, value]) => `${name} = ${value}`).join(', ')}`
}

/** The client takes a key only as unencrypted PEM. */
function privateKeyOf(settings: ConnectionSettings, directory: string): string | undefined {
  const { text } = valuesOf(settings)
  const [given, path, passphrase] = ['private_key', 'private_key_path', 'private_key_passphrase'].map(text)
  if (given === undefined && path === undefined) return undefined
  try {
    const bytes =
      given === undefined
        ? readFileSync(resolve(directory, path ?? ''))
        : Buffer.from(given, given.includes('-----') ? 'utf8' : 'base64')
    const format = bytes.includes('-----') ? 'pem' : 'der'
    return String(
      createPrivateKey({ key: bytes, format, type: 'pkcs8', passphrase }).export({ format: 'pem', type: 'pkcs8' }),
    )
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).syscall
      ? 'its file cannot be opened'
      : 'it is no key, or its passphrase is wrong or missing'
    throw badSetting(
      `The connection's private key cannot be read: ${cause}.`,
      'Give a PKCS #8 key, as PEM or as DER in base64, and its private_key_passphrase if it has one.',
    )
  }
}

export const asksAPerson = (settings: ConnectionSettings): boolean =>
  /browser|mfa|authorization_code/i.test(String(settings.authenticator))

export function connectionOptions(settings: ConnectionSettings, directory: string): ConnectionOptions {
  const { text, required, count, oneOf } = valuesOf(settings)
  const privateKey = privateKeyOf(settings, directory)
  if (privateKey && text('password'))
    throw badSetting('The connection has both a private key and a password.', 'Keep one of them.')
  const authenticator = text('authenticator') ?? (privateKey ? 'SNOWFLAKE_JWT' : text('token') ? 'OAUTH' : 'SNOWFLAKE')
  const [host, port] = [text('host'), count('port')]
  const protocol = oneOf('protocol', ['https', 'http']) ?? 'https'
  if (protocol === 'http' && !/^(localhost|127(\.\d+){3})$/.test(host ?? ''))
    throw badSetting(
      'With protocol http, the credentials would cross the network as they are.',
      'Remove protocol, or give a host on this machine.',
    )
  const address = host && (port && port !== 443 ? `${host}:${port}` : host)
  const options = {
    account: required('account'),
    username: text('user'),
    password: text('password'),
    passcode: text('passcode'),
    token: /^oauth$/i.test(authenticator) ? required('token') : text('token'),
    privateKey,
    authenticator,
    oauthClientId: text('oauth_client_id'),
    oauthClientSecret: text('oauth_client_secret'),
    oauthTokenRequestUrl: text('oauth_token_request_url'),
    oauthAuthorizationUrl: text('oauth_authorization_url'),
    oauthScope: text('oauth_scope'),
    database: required('database'),
    schema: text('schema'),
    warehouse: text('warehouse'),
    role: text('role'),
    application: text('application') ?? 'Weft',
    // A browser's login goes by the host alone, so that has the port too.
    host: address,
    accessUrl: address && `${protocol}://${address}`,
    // One login then serves all of a command's connections.
    clientStoreTemporaryCredential: true,
    clientRequestMFAToken: true,
    representNullAsStringNull: false,
  }
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined))
}
