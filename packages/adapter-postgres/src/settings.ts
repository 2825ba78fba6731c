import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { ConnectionOptions } from 'node:tls'
import { badSetting, type ConnectionSettings, messageOf, valuesOf } from '@weft/core'
import type { ClientConfig } from 'pg'

export const KEYS = [
  'host',
  'port',
  'user',
  'password',
  'database',
  'connect_timeout',
  'keepalives_idle',
  'role',
  'sslmode',
  'sslrootcert',
  'sslcert',
  'sslkey',
  'application_name',
]

/** The client's own parsers round numbers, and move dates into this process's zone. */
export const RAW_TEXT = { getTypeParser: () => (value: string) => value } as ClientConfig['types']

const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const

/** The ways to connect, in the order in which libpq would try them. The client's own modes mean other things. */
function encryptions(settings: ConnectionSettings, directory: string): (ConnectionOptions | false)[] {
  const values = valuesOf({ sslmode: process.env.PGSSLMODE, sslrootcert: process.env.PGSSLROOTCERT, ...settings })
  const file = (key: string) => {
    const path = values.text(key)
    try {
      return path === undefined || path === 'system' ? undefined : readFileSync(resolve(directory, path))
    } catch (error) {
      throw badSetting(`The connection's ${key} cannot be read: ${messageOf(error)}`, 'Correct its path.')
    }
  }
  const mode = values.oneOf('sslmode', SSL_MODES) ?? 'prefer'
  if (mode === 'disable' || values.text('host')?.startsWith('/')) return [false]
  const ca = file('sslrootcert')
  const tls: ConnectionOptions = {
    ca,
    cert: file('sslcert'),
    key: file('sslkey'),
    rejectUnauthorized: mode.startsWith('verify') || (mode === 'require' && ca !== undefined),
    ...(mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  }
  return mode === 'allow' ? [false, tls] : mode === 'prefer' ? [tls, false] : [tls]
}

export function clientConfigs(settings: ConnectionSettings, directory: string): ClientConfig[] {
  const { text, required, count } = valuesOf(settings)
  const config: ClientConfig = {
    host: text('host'),
    port: count('port'),
    user: text('user'),
    password: text('password'),
    database: required('database'),
    application_name: text('application_name') ?? 'weft',
    connectionTimeoutMillis: (count('connect_timeout') ?? 10) * 1000,
    // A long statement sends nothing, and a firewall would drop its connection.
    keepAlive: true,
    keepAliveInitialDelayMillis: (count('keepalives_idle') ?? 60) * 1000,
    types: RAW_TEXT,
  }
  return encryptions(settings, directory).map((ssl) => ({ ...config, ssl }))
}
