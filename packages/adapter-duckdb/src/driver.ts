import { availableParallelism } from 'node:os'
import {
  type Adapter,
  type CloseOptions,
  type ConnectionSettings,
  type Driver,
  listingOf,
  type OpenOptions,
  redactor,
} from '@weft/core'
import { cacheTrimmer } from './cached-blocks.ts'
import { openDatabase } from './database.ts'
import { idioms } from './idioms.ts'
import { DuckDBSession } from './session.ts'
import { catalogsOf, IN_MEMORY } from './settings.ts'
import { withThreadsResting } from './side-by-side.ts'

/** Each running statement holds one of libuv's four threads, and reading a file needs one too. */
const MAX_CONCURRENCY = 3

const LIST_OBJECTS = `
  SELECT database_name, schema_name, table_name, 'table' FROM duckdb_tables() WHERE NOT internal AND NOT temporary
  UNION ALL
  SELECT database_name, schema_name, view_name, 'view' FROM duckdb_views() WHERE NOT internal AND NOT temporary
  UNION ALL
  SELECT database_name, schema_name, '', 'schema' FROM duckdb_schemas()`

async function open(settings: ConnectionSettings, options: OpenOptions): Promise<Adapter> {
  const { client } = await import('./client.ts')
  const redact = redactor(settings)
  const database = await openDatabase(client, settings, options, redact)
  const sessions = new Set<DuckDBSession>()
  const trimCache = cacheTrimmer()

  async function connect(): Promise<DuckDBSession> {
    const session = new DuckDBSession(client, await database.instance.connect(), redact, () => sessions.delete(session))
    sessions.add(session)
    await session.execute([database.sessionSetup])
    return session
  }

  async function apart<T>(work: (session: DuckDBSession) => Promise<T>): Promise<T> {
    const session = await connect()
    return work(session).finally(() => session.close())
  }

  async function close({ exiting }: CloseOptions = {}): Promise<void> {
    // Freeing the catalog of a thousand tables takes a tenth of a command that has nothing to do.
    if (exiting && database.isWrittenOut()) return
    const open = [...sessions]
    for (const session of open) session.close()
    await Promise.all(open.map((session) => session.idle()))
    database.close()
  }

  const [{ isFile, path }] = catalogsOf(settings, options.directory)
  const exclusive = isFile || path.startsWith(IN_MEMORY)
  // A connection waits for JavaScript between its statements, so two cores have room for a third.
  const usual = exclusive && availableParallelism() > 1 ? MAX_CONCURRENCY : 1
  const concurrency = Math.min(Number(settings.concurrent_tasks ?? usual), MAX_CONCURRENCY)
  return {
    dialect: 'duckdb',
    concurrency,
    exclusive,
    connect,
    list: () => apart(async (session) => listingOf(await session.query(LIST_OBJECTS))),
    sideBySide: (work) => apart((control) => withThreadsResting(control, sessions, work)),
    spareMemory: (options) =>
      apart(async (session) => {
        // It refuses while another connection has a transaction open.
        if (options?.writeOut) await session.execute(['CHECKPOINT']).catch(() => {})
        await trimCache(session, options?.writeOut ? 0 : undefined)
      }),
    close,
  }
}

export const driver: Driver = {
  type: 'duckdb',
  dialect: 'duckdb',
  keys: ['database', 'catalogs', 'extensions', 'connector_config', 'secrets', 'filesystems'],
  temporary: { catalog: 'temp', schema: 'main' },
  idioms: () => idioms,
  defaultCatalog: (settings) => catalogsOf(settings, '')[0].name,
  open,
}

export const motherduck: Driver = { ...driver, type: 'motherduck', keys: [...driver.keys, 'token'] }
