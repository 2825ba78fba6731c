import { homedir } from 'node:os'
import { basename, resolve } from 'node:path'
import { badSetting, type ConnectionSettings, flagAt, isMap, mapAt, textAt, valuesOf, wordAt } from '@weft/core'

export const IN_MEMORY = ':memory:'

export interface Catalog {
  readonly name: string
  /** As ATTACH takes it. */
  readonly path: string
  /** Whether `path` is a DuckDB file on this machine. */
  readonly isFile: boolean
  readonly readOnly: boolean
  /** More options of ATTACH, as SQL. */
  readonly options: readonly string[]
}

export const literal = (text: unknown) => `'${String(text).replaceAll("'", "''")}'`
export const identifier = (name: string) => `"${name.replaceAll('"', '""')}"`

/** DuckDB's own name for a file's catalog: up to the first dot, and never one of the names that it reserves. */
function catalogNameOf(path: string): string {
  if (path === '' || path.startsWith(IN_MEMORY)) return 'memory'
  const stem = basename(path).split('.').find(Boolean) ?? 'memory'
  return /^(main|temp|system)$/i.test(stem) ? `${stem}_db` : stem
}

function catalogOf(name: string, written: unknown, directory: string): Catalog {
  const key = `catalogs.${name}`
  const known = ['type', 'path', 'read_only', 'data_path', 'encrypted', 'data_inlining_row_limit', 'metadata_schema']
  const entry = isMap(written) ? mapAt(key, written, known) : { path: written }
  const type = wordAt(`${key}.type`, entry.type ?? 'duckdb').toLowerCase()
  const path = textAt(`${key}.path`, entry.path) || IN_MEMORY
  const local = (file: string) =>
    /^\w{2,}:|^:/.test(file) ? file : resolve(directory, file.replace(/^~(?=\/)/, homedir()))
  const options = ['duckdb', 'ducklake', 'motherduck'].includes(type) ? [] : [`TYPE ${type}`]
  if (entry.data_path != null) options.push(`DATA_PATH ${literal(local(textAt(`${key}.data_path`, entry.data_path)))}`)
  if (flagAt(`${key}.encrypted`, entry.encrypted)) options.push('ENCRYPTED')
  for (const option of ['data_inlining_row_limit', 'metadata_schema']) {
    if (entry[option] != null) options.push(`${option} ${literal(textAt(`${key}.${option}`, entry[option]))}`)
  }
  const isFile = type === 'duckdb' && !/^\w{2,}:|^:/.test(path)
  const lake = type === 'ducklake' ? `ducklake:${local(path.replace(/^ducklake:/, ''))}` : undefined
  return {
    name: /^"(.*)"$/.exec(name)?.[1]?.replaceAll('""', '"') ?? name,
    path: lake ?? (isFile || type === 'sqlite' ? local(path) : path),
    isFile,
    readOnly: flagAt(`${key}.read_only`, entry.read_only),
    options,
  }
}

/** The default catalog comes first. */
export function catalogsOf(settings: ConnectionSettings, directory: string): readonly [Catalog, ...Catalog[]] {
  const entries = Object.entries(mapAt('catalogs', settings.catalogs ?? {}))
  const [first, ...others] = entries.map(([name, entry]) => catalogOf(name, entry, directory))
  const database = textAt('database', settings.database ?? '')
  if (first && database) {
    throw badSetting('The connection has both database and catalogs.', 'List the database first under catalogs.')
  }
  if (settings.type === 'motherduck' && !first) {
    const name = valuesOf(settings)
      .required('database')
      .replace(/^(md|motherduck):/, '')
    return [catalogOf(name, `md:${name}`, directory)]
  }
  if (/^(md|motherduck):/.test(database)) {
    throw badSetting(
      'The database of a duckdb connection cannot be in MotherDuck.',
      'Use type: motherduck, or list it under catalogs.',
    )
  }
  return first ? [first, ...others] : [catalogOf(catalogNameOf(database), database, directory)]
}

export interface Extension {
  readonly name: string
  readonly install: string
  readonly isForced: boolean
}

export function extensionsOf({ type, extensions = [] }: ConnectionSettings): Extension[] {
  return [type === 'motherduck' ? type : [], extensions].flat().map((written) => {
    const entry = isMap(written)
      ? mapAt('extensions', written, ['name', 'repository', 'force_install'])
      : { name: written }
    const name = textAt('extensions.name', entry.name)
    const repository = textAt('extensions.repository', entry.repository ?? '').replace(/^'(.*)'$/, '$1')
    // A bare word names one of DuckDB's repositories; anything else is an address.
    const from = repository && ` FROM ${/^\w+$/.test(repository) ? repository : literal(repository)}`
    const isForced = flagAt('extensions.force_install', entry.force_install)
    return { name, isForced, install: `${isForced ? 'FORCE ' : ''}INSTALL ${literal(name)}${from}` }
  })
}

function valueSql(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(valueSql).join(', ')}]`
  if (!isMap(value)) return literal(value)
  return `MAP {${Object.entries(value)
    .map(([key, item]) => `${literal(key)}: ${valueSql(item)}`)
    .join(', ')}}`
}

export function connectorConfigOf(settings: ConnectionSettings): { name: string; value: unknown; sql: string }[] {
  const token = valuesOf(settings).text('token')
  // In its default mode, MotherDuck shares what is attached with the user's other clients.
  const cloud = settings.type === 'motherduck' && {
    ...(token && { motherduck_token: token }),
    ...(settings.catalogs === undefined && { motherduck_attach_mode: 'single' }),
  }
  return Object.entries({ ...cloud, ...mapAt('connector_config', settings.connector_config ?? {}) }).map(
    ([key, value]) => {
      const name = wordAt('connector_config', key).toLowerCase()
      if (name === 'timezone' && !/^(etc\/)?utc$/i.test(String(value))) {
        throw badSetting(
          'Weft runs every connection in UTC.',
          'Remove TimeZone from connector_config, and use AT TIME ZONE.',
        )
      }
      return { name, value, sql: `SET ${name} = ${valueSql(value)}` }
    },
  )
}

export function secretStatements({ secrets = [] }: ConnectionSettings): string[] {
  // Unnamed secrets of one type would replace each other.
  const named = Array.isArray(secrets)
    ? secrets.map((secret, index): [string, unknown] => [`weft_${index + 1}`, secret])
    : Object.entries(mapAt('secrets', secrets))
  return named.map(([name, secret]) => {
    const options = Object.entries(mapAt('secrets', secret)).map(
      ([key, value]) => `${wordAt('secrets', key)} ${valueSql(value)}`,
    )
    return `CREATE OR REPLACE TEMPORARY SECRET ${identifier(name)} (${options.join(', ')})`
  })
}
