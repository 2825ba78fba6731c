import { type ConnectionSettings, patiently, type Redact, redactor, spellingOf, valuesOf } from '@weft/core'
import type { Client, ClientConfig, DatabaseError } from 'pg'
import type { from } from 'pg-copy-streams'
import type Cursor from 'pg-cursor'
import { cannotConnect, classified, isDisconnection } from './errors.ts'
import { clientConfigs } from './settings.ts'

export const sql = spellingOf('postgres')

/** A process id comes round again, and its start does not. */
export const IDENTITY = "pid || '/' || extract(epoch FROM backend_start) || '/' || usesysid"

const SESSION_SETTINGS = [
  "SET TimeZone = 'UTC'",
  "SET DateStyle = 'ISO, MDY'",
  "SET IntervalStyle = 'postgres'",
  'SET extra_float_digits = 3',
  'SET standard_conforming_strings = on',
  "SET bytea_output = 'hex'",
]

export interface Libraries {
  readonly pg: typeof import('pg')
  readonly Cursor: typeof Cursor
  readonly copyFrom: typeof from
}

export interface Connection {
  readonly client: Client
  readonly identity: string
}

/** Makes connections, each with the settings that Weft's SQL counts on. */
export class Server {
  readonly redact: Redact
  private configs: ClientConfig[]
  private hasAnswered = false

  constructor(
    readonly libraries: Libraries,
    private readonly settings: ConnectionSettings,
    directory: string,
  ) {
    this.redact = redactor(settings)
    this.configs = clientConfigs(settings, directory)
  }

  /** At first, a server that is down is a fault of the settings. Later it is one that passes. */
  connect(): Promise<Connection> {
    return this.hasAnswered ? this.attempt() : patiently(() => this.attempt())
  }

  private async attempt(): Promise<Connection> {
    const failures: unknown[] = []
    let place = ''
    for (const config of this.configs) {
      const client = new this.libraries.pg.Client(config)
      place = `${client.host}:${client.port}`
      // Without a listener, a connection that drops while it is idle ends the process.
      client.on('error', () => {})
      try {
        await client.connect()
        const identity = await this.setUp(client)
        this.configs = [config]
        this.hasAnswered = true
        return { client, identity }
      } catch (error) {
        client.end().catch(() => {})
        failures.push(error)
        if (!/SSL|pg_hba/.test((error as Error).message)) break
      }
    }
    const error = failures.at(-1)
    const isBusy = (error as DatabaseError).severity !== undefined || this.hasAnswered
    throw isBusy && isDisconnection(error)
      ? classified(error, '', this.redact)
      : cannotConnect(error, place, this.redact)
  }

  private async setUp(client: Client): Promise<string> {
    const role = valuesOf(this.settings).text('role')
    // A role cannot see the start of its own session, so that is asked for first.
    const asked = `SELECT ${IDENTITY} AS identity FROM pg_stat_activity WHERE pid = pg_backend_pid()`
    const results = await client.query(
      [asked, ...SESSION_SETTINGS, ...(role ? [`SET ROLE ${roleSql(role)}`] : [])].join(';'),
    )
    return [results].flat()[0]?.rows[0].identity
  }
}

/** A role's name is folded as Postgres folds it, unless it is in double quotes or could not be written without them. */
export function roleSql(role: string): string {
  const quoted = /^"(.*)"$/s.exec(role)?.[1]?.replaceAll('""', '"')
  return sql.name(quoted ?? (/^\w+$/.test(role) ? role.toLowerCase() : role))
}
