import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, relative, resolve } from 'node:path'
import { WeftError } from '@weft/core'
import { type DialectName, didYouMean, findDialect } from '@weft/sql'
import { type JsonMap, listOf, mapOf, optionalText, textOf } from '../values.ts'
import { PROJECT_FILE, yamlAt } from './packages.ts'
import { rendered, type SettingsContext } from './settings.ts'
import type { YamlFile } from './yaml.ts'

export interface Profile {
  readonly name: string
  readonly file: YamlFile
  readonly outputs: Readonly<Record<string, JsonMap>>
  readonly defaultTarget: string
}

export interface Output {
  readonly name: string
  readonly dialect: DialectName
  /** Rendered, under each key's first name. It holds secrets. */
  readonly settings: JsonMap
}

export function profileOf(
  directory: string,
  given: string | undefined,
  context: SettingsContext,
  home = homedir(),
): Profile {
  const project = yamlAt(directory, PROJECT_FILE)
  const name = optionalText(context.env.DBT_PROFILE ?? rendered(project.value.profile, project, ['profile'], context))
  if (!name)
    throw project.fault([], 'The project names no profile.', 'Add profile: with the name of one in profiles.yml.')
  const asked = given ?? context.env.DBT_PROFILES_DIR
  const folders = asked ? [resolve(asked)] : [directory, join(home, '.dbt')]
  const path = folders.map((folder) => join(folder, 'profiles.yml')).find(existsSync)
  if (!path)
    throw new WeftError({
      code: 'no-profile',
      message: `There is no profiles.yml in ${folders.join(' or ')}.`,
      hint: 'Write one, or give its folder with --profiles-dir.',
    })
  const file = yamlAt(directory, relative(directory, path).startsWith('..') ? path : relative(directory, path))
  if (!file.value[name])
    throw file.fault(
      [],
      `No profile is named ${name}.`,
      didYouMean(name, Object.keys(file.value), `Add it, or change profile: in ${PROJECT_FILE}.`),
    )
  const { outputs, target = 'default' } = mapOf(file.value[name])
  return {
    name,
    file,
    outputs: mapOf(outputs) as Profile['outputs'],
    defaultTarget: textOf(rendered(target, file, [name, 'target'], context)),
  }
}

const ALIASES: Readonly<Record<string, string>> = {
  pass: 'password',
  dbname: 'database',
  project: 'database',
  dataset: 'schema',
  target_project: 'target_database',
  retries: 'job_retries',
  timeout_seconds: 'job_execution_timeout_seconds',
}

export const withFirstNames = (output: JsonMap): JsonMap =>
  Object.fromEntries(
    Object.entries(output).map(([key, value]) => [Object.hasOwn(ALIASES, key) ? ALIASES[key] : key, value]),
  )

export const targetNamed = ({ outputs }: Profile, wanted: string): string | undefined =>
  Object.keys(outputs).find((name) => name.toLowerCase() === wanted.toLowerCase())

export function outputOf(profile: Profile, wanted: string, context: SettingsContext): Output {
  const { file, outputs } = profile
  const name = targetNamed(profile, wanted)
  if (!name)
    throw file.fault(
      [profile.name, 'outputs'],
      `The profile ${profile.name} has no target ${wanted}.`,
      didYouMean(wanted, Object.keys(outputs), `Use one of ${Object.keys(outputs).join(', ')}.`),
    )
  const at = [profile.name, 'outputs', name]
  const settings = withFirstNames(mapOf(rendered(outputs[name], file, at, { ...context, takesSecrets: true })))
  const dialect = findDialect(textOf(settings.type))?.name
  const refuse = (key: string, feature: string, hint: string) =>
    file.fault([...at, key], `Weft does not support ${feature}.`, hint, 'unsupported')
  if (!dialect)
    throw refuse('type', `the adapter ${textOf(settings.type)}`, 'Use duckdb, postgres, bigquery or snowflake.')
  if (listOf(settings.plugins).length > 0)
    throw refuse('plugins', 'plugins, which are Python', "Read those sources with one of DuckDB's extensions.")
  if (dialect !== 'duckdb' && !settings.schema)
    throw file.fault(at, `The target ${name} has no schema.`, 'Add schema: to it.')
  return { name, dialect, settings: { schema: 'main', threads: 1, ...settings } }
}

const picked = (settings: JsonMap, keys: string): JsonMap =>
  Object.fromEntries(
    keys
      .split(/\s+/)
      .flatMap((key) => (settings[key] === undefined || settings[key] === null ? [] : [[key, settings[key]]])),
  )

const stemOf = (path: string): string => /([^/\\.:]+)[^/\\]*$/.exec(path.replace(/^md:|\?.*/g, ''))?.[1] ?? 'memory'

function duckdb(settings: JsonMap): JsonMap {
  const path = optionalText(settings.path) ?? ':memory:'
  const shared = {
    ...picked(settings, 'extensions secrets'),
    ...((settings.settings ?? settings.config_options) && {
      connector_config: { ...mapOf(settings.config_options), ...mapOf(settings.settings) },
    }),
  }
  if (/^(md|motherduck):/.test(path))
    return { type: 'motherduck', database: stemOf(path), token: /motherduck_token=([^&]*)/.exec(path)?.[1], ...shared }
  if (!settings.attach) return { type: 'duckdb', database: path, ...shared }
  const attached = listOf(settings.attach)
    .map(mapOf)
    .map((entry) => [optionalText(entry.alias) ?? stemOf(textOf(entry.path)), picked(entry, 'type path read_only')])
  return { type: 'duckdb', catalogs: { [stemOf(path)]: path, ...Object.fromEntries(attached) }, ...shared }
}

const CONNECTIONS: Readonly<Record<DialectName, (settings: JsonMap) => JsonMap>> = {
  duckdb,
  postgres: (settings) =>
    picked(
      settings,
      'host port user password database role sslmode sslcert sslkey sslrootcert connect_timeout keepalives_idle application_name',
    ),
  bigquery: (settings) =>
    picked(
      { ...settings, project: settings.database, impersonated_service_account: settings.impersonate_service_account },
      `method project execution_project quota_project location keyfile keyfile_json token refresh_token client_id client_secret token_uri scopes
      impersonated_service_account api_endpoint job_execution_timeout_seconds priority maximum_bytes_billed reservation`,
    ),
  snowflake: (settings) => ({
    ...picked(
      settings,
      'account user password warehouse database role authenticator token host port protocol private_key private_key_path private_key_passphrase oauth_client_id oauth_client_secret',
    ),
    ...(settings.query_tag ? { session_parameters: { query_tag: settings.query_tag } } : {}),
  }),
}

/** A target as one of Weft's connections. */
export function connectionOf({ dialect, settings }: Omit<Output, 'name'>): JsonMap {
  const threads = dialect !== 'duckdb' && Number(settings.threads) > 1 ? { concurrent_tasks: settings.threads } : {}
  return { type: dialect, ...CONNECTIONS[dialect](settings), ...threads }
}

/** dbt's `target`. `catalog` is the default one of the connection that is in use. */
export function targetOf(profile: Profile, { name, dialect, settings }: Output, catalog: string): JsonMap {
  const database =
    optionalText(settings.database)?.toLowerCase() === catalog.toLowerCase() ? settings.database : catalog
  const open = picked(
    settings,
    'schema threads host port user role warehouse account location method execution_project priority query_tag search_path sslmode',
  )
  const path = dialect === 'duckdb' ? optionalText(settings.path)?.replace(/\?.*/, '') : undefined
  return {
    ...open,
    name,
    target_name: name,
    profile_name: profile.name,
    type: dialect,
    database,
    dbname: database,
    project: database,
    dataset: settings.schema,
    path,
  }
}
