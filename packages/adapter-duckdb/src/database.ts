import { existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api'
import { badSetting, type ConnectionSettings, messageOf, type OpenOptions, type Redact, WeftError } from '@weft/core'
import { withoutExcerpt } from './session.ts'
import {
  type Catalog,
  catalogsOf,
  connectorConfigOf,
  extensionsOf,
  IN_MEMORY,
  identifier,
  literal,
  secretStatements,
} from './settings.ts'
import type { Client } from './values.ts'

export interface Database {
  readonly instance: DuckDBInstance
  /** What each new connection runs first. */
  readonly sessionSetup: string
  /** All of it is in files, and none has a log of changes that it lacks. */
  isWrittenOut(): boolean
  close(): void
}

const LOCK_WAITS_MS = [50, 100, 200, 400, 750]
const LOCKED = /Could not set lock on file|being used by another process|already open in/
/** Every table takes a block, so DuckDB's 256 KB would make a file of 276 MB for a thousand small ones. */
const NEW_FILE_BLOCK_BYTES = 65_536
/** The oldest format in which DuckDB writes many small tables out quickly: three times as fast as in its default. */
const NEW_FILE_STORAGE = 'v1.3.0'

type Stage = 'start' | 'beforeExtensions' | 'beforeCatalogs' | 'last'

/** Some settings say where extensions are, some exist only once theirs is loaded, and some forbid the other steps. */
function stageOf(setting: string): Stage {
  if (/^(allow_(unsigned|community)_extensions|allow_unredacted_secrets|custom_user_agent)$/.test(setting))
    return 'start'
  if (/^(enable_external_access|disabled_filesystems|lock_configuration|search_path|schema)$/.test(setting))
    return 'last'
  return /extension|^http_proxy|home_directory/.test(setting) ? 'beforeExtensions' : 'beforeCatalogs'
}

/** The lock is the process's, so DuckDB would let a second instance here open a file and lose the first one's writes. */
const openFiles = new Map<string, { readers: number; isWritten: boolean }>()

function fileError(code: string, file: string, message: string, hint: string): WeftError {
  return new WeftError({ code, file, message, hint })
}

function claim(path: string, readOnly: boolean): () => void {
  const file = existsSync(path) ? realpathSync(path) : join(realpathSync(dirname(path)), basename(path))
  const use = openFiles.get(file) ?? { readers: 0, isWritten: false }
  if (use.isWritten || (!readOnly && use.readers > 0)) {
    const hint = 'Close it first. If it is also the state_connection, remove that setting: it is the default.'
    throw fileError('database-locked', path, `This process (PID ${process.pid}) already has the database open.`, hint)
  }
  openFiles.set(file, use)
  if (readOnly) use.readers++
  else use.isWritten = true
  return () => {
    if (!readOnly || --use.readers === 0) openFiles.delete(file)
  }
}

function checkPlace({ path }: Catalog): void {
  if (!existsSync(join(dirname(path), '/'))) {
    const hint = "Create it, or correct the connection's path."
    throw fileError('missing-folder', path, `The folder ${dirname(path)} does not exist.`, hint)
  }
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    throw fileError('not-a-database', path, 'This is a folder, not a DuckDB database.', 'Give the path of a file.')
  }
}

function attachError({ name, path, isFile }: Catalog, message: string): WeftError {
  if (!isFile)
    return badSetting(
      `The catalog ${name} cannot be attached: ${message}`,
      'Check its path, and list the extension that it needs under extensions.',
    )
  if (LOCKED.test(message)) {
    const holder = /\(PID (\d+)\)/.exec(message)?.[1]
    const hint = 'Close that program or wait for it to finish: only one process can use a DuckDB file that is written.'
    return fileError(
      'database-locked',
      path,
      `The database is locked by another process${holder ? ` (PID ${holder})` : ''}.`,
      hint,
    )
  }
  if (/not a valid DuckDB database/.test(message)) {
    return fileError(
      'not-a-database',
      path,
      'This file is not a DuckDB database.',
      'Choose another path, or move the file away.',
    )
  }
  return fileError(
    'unreadable-database',
    path,
    `The database cannot be opened: ${message}`,
    'Check the file and its permissions.',
  )
}

/** A database that does not exist yet is read as an empty one in memory. */
function attachSql(catalog: Catalog, readOnly: boolean): string {
  const inMemory =
    catalog.path.startsWith(IN_MEMORY) || (readOnly && catalog.isFile && !catalog.readOnly && !existsSync(catalog.path))
  if (inMemory) return `ATTACH ${literal(IN_MEMORY)} AS ${identifier(catalog.name)}`
  // With no type, DuckDB would open a CSV or SQLite file as something else, and keep no write to it.
  const options = [
    ...(catalog.isFile ? ['TYPE duckdb'] : catalog.options),
    ...(catalog.isFile && !existsSync(catalog.path) ? [`STORAGE_VERSION '${NEW_FILE_STORAGE}'`] : []),
    ...(readOnly || catalog.readOnly ? ['READ_ONLY'] : []),
  ]
  const alias = catalog.path.startsWith('md:') ? '' : ` AS ${identifier(catalog.name)}`
  return `ATTACH ${literal(catalog.path)}${alias}${options.length > 0 ? ` (${options.join(', ')})` : ''}`
}

async function attach(
  connection: DuckDBConnection,
  catalog: Catalog,
  readOnly: boolean,
  redact: Redact,
): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    try {
      await connection.run(attachSql(catalog, readOnly))
      return
    } catch (error) {
      const message = redact(withoutExcerpt(messageOf(error)))
      const wait = LOCK_WAITS_MS[attempt]
      if (wait === undefined || !LOCKED.test(message)) throw attachError(catalog, message)
      await sleep(wait)
    }
  }
}

/** Every catalog is attached to an instance in memory, so that one path opens them all, after the extensions. */
export async function openDatabase(
  client: Client,
  settings: ConnectionSettings,
  { directory, readOnly }: OpenOptions,
  redact: Redact,
): Promise<Database> {
  if ([settings.filesystems ?? []].flat().length > 0) {
    throw badSetting(
      "The connection's filesystems need Python.",
      'Use a DuckDB extension, such as azure, with secrets.',
    )
  }
  const catalogs = catalogsOf(settings, directory)
  const config = connectorConfigOf(settings)
  const attempt = async <T>(subject: string, hint: string, call: () => Promise<T>) => {
    try {
      return await call()
    } catch (error) {
      throw badSetting(`DuckDB refused ${subject}: ${redact(withoutExcerpt(messageOf(error)))}`, hint)
    }
  }
  const [main] = catalogs
  const options = {
    autoinstall_known_extensions: 'false',
    default_block_size: String(NEW_FILE_BLOCK_BYTES),
    // Until it is written out, a small table holds forty times its share of the log in memory.
    checkpoint_threshold: '6MB',
    // Large sorts spill beside the database, as they would had it been opened directly.
    ...(main.isFile ? { temp_directory: `${main.path}.tmp` } : {}),
    ...Object.fromEntries(
      config.filter(({ name }) => stageOf(name) === 'start').map(({ name, value }) => [name, String(value)]),
    ),
  }
  const releases: (() => void)[] = []
  const close = () => {
    for (const release of releases.splice(0).reverse()) release()
  }
  try {
    for (const catalog of catalogs.filter(({ isFile }) => isFile)) {
      checkPlace(catalog)
      if (!readOnly || existsSync(catalog.path)) releases.push(claim(catalog.path, readOnly || catalog.readOnly))
    }
    const instance = await attempt('connector_config', 'Correct its values.', () =>
      client.DuckDBInstance.create(IN_MEMORY, options),
    )
    releases.push(() => instance.closeSync())
    const connection = await instance.connect()
    releases.push(() => connection.closeSync())
    await connection.run(`SET GLOBAL TimeZone = 'UTC'; SET GLOBAL file_search_path = ${literal(directory)}`)

    const perSession: string[] = []
    const set = async (sql: string) => {
      try {
        await connection.run(sql.replace('SET', 'SET GLOBAL'))
      } catch (error) {
        if (!/cannot be set globally/.test(messageOf(error))) throw error
        await connection.run(sql)
        perSession.push(sql)
      }
    }
    const setAll = async (wanted: Stage) => {
      for (const { name, sql } of config.filter((setting) => stageOf(setting.name) === wanted)) {
        await attempt(`${name} in connector_config`, 'Correct or remove it.', () => set(sql))
      }
    }
    await setAll('beforeExtensions')
    for (const { name, install, isForced } of extensionsOf(settings)) {
      const load = `LOAD ${literal(name)}`
      const fetch = () => connection.run(`${install}; ${load}`)
      await attempt(`the extension ${name}`, 'Check its name and repository, and the network.', () =>
        isForced ? fetch() : connection.run(load).catch(fetch),
      )
    }
    await setAll('beforeCatalogs')
    for (const sql of secretStatements(settings)) {
      await attempt('a secret', 'Check its fields, and list the extension for its type under extensions.', () =>
        connection.run(sql),
      )
    }
    // DuckDB replays a crashed file's log against the instance's own catalog, so that one goes only to free its name.
    for (const catalog of catalogs) {
      if (catalog.name.toLowerCase() === 'memory') {
        if (catalog.path.startsWith(IN_MEMORY)) continue
        await connection.run(`ATTACH ${literal(IN_MEMORY)} AS weft_spare; USE weft_spare; DETACH memory`)
      }
      await attach(connection, catalog, readOnly, redact)
    }
    const use = `USE ${identifier(main.name)}`
    await connection.run(use)
    await setAll('last')
    const isWrittenOut = () => catalogs.every(({ isFile, path }) => isFile && !existsSync(`${path}.wal`))
    return { instance, sessionSetup: [use, ...perSession].join(';'), isWrittenOut, close }
  } catch (error) {
    close()
    throw error
  }
}
