import {
  type Adapter,
  type ConnectionSettings,
  type Driver,
  type OpenOptions,
  pause,
  Sessions,
  valuesOf,
} from '@weft/core'
import { boundViews } from './bound-views.ts'
import { list, missingPermissions } from './catalog.ts'
import { grants } from './grants.ts'
import { idioms } from './idioms.ts'
import { IDENTITY, Server, sql } from './server.ts'
import { PostgresSession } from './session.ts'
import { KEYS } from './settings.ts'
import { Values } from './values.ts'

/** COPY takes round trips of its own, and the server reads a long statement as quickly. */
const INLINE_CHARACTERS = 20_000_000

async function open(settings: ConnectionSettings, { directory }: OpenOptions): Promise<Adapter> {
  const [pg, cursor, copy] = await Promise.all([import('pg'), import('pg-cursor'), import('pg-copy-streams')])
  const libraries = { pg, Cursor: cursor.default, copyFrom: copy.from }
  const server = new Server(libraries, settings, directory)
  const values = new Values(libraries)
  const sessions = new Sessions((onClosed) => new PostgresSession(server, values, onClosed))
  /** For the catalog, which is read while other sessions are in a transaction. It connects when it is first used. */
  const own = sessions.open()
  /** The command's own session. While it is idle it reads the catalog, since logging in again takes several round trips. */
  let first: PostgresSession | undefined

  async function endSession(identity: string): Promise<void> {
    const session = sessions.open()
    // Only the user who logged in, and not a role of theirs, may end their own sessions. Another user's show no start.
    const end = `RESET ROLE; SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE pid = ${Number.parseInt(identity, 10)} AND COALESCE(${IDENTITY} = ${sql.string(identity)}, usesysid::text = split_part(${sql.string(identity)}, '/', 3))`
    try {
      while ((await session.query(end)).rows.length > 0) await pause(20)
    } finally {
      session.close()
    }
  }

  return {
    dialect: 'postgres',
    concurrency: Number(settings.concurrent_tasks ?? 4),
    inlineCharacters: INLINE_CHARACTERS,
    async connect() {
      const session = sessions.open()
      await session.identity()
      first ??= session
      return session
    },
    list: (schemas) => list(first?.isIdle ? first : own, schemas),
    endSession,
    missingPermissions: (schemas) => missingPermissions(own, schemas),
    close: () => sessions.close(),
  }
}

export const driver: Driver = {
  type: 'postgres',
  dialect: 'postgres',
  keys: KEYS,
  temporary: { catalog: '', schema: 'pg_temp' },
  idioms: () => idioms,
  boundViews,
  grants,
  lineageNamespace: (settings) =>
    `postgres://${valuesOf(settings).text('host') ?? 'localhost'}:${settings.port ?? 5432}`,
  defaultCatalog: (settings) => valuesOf(settings).text('database') ?? '',
  open,
}
