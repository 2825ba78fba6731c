import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parseEnv } from 'node:util'
import { type Diagnostic, type DialectName, didYouMean } from '@weft/sql'
import type { ConnectionSettings } from '../adapter.ts'
import { portingGuide } from '../code/manual.ts'
import { findDriver } from '../drivers.ts'
import { WeftError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { isYamlMap, type YamlMap, type YamlPath, type YamlValue } from '../files/yaml.ts'
import type { ProjectFormat } from '../foreign/format.ts'
import { CODE_CONFIG, codeLayer } from './code-layer.ts'
import { checkKeys, type DriverKeys } from './connection.ts'
import { configFileIn, fileLayer, type Layer, merge, type Place, placeIn, variableLayers } from './layers.ts'
import type { ModelDefaults, NormalizationStrategy } from './model-defaults.ts'
import { anyMap, mapOf, type Report, text } from './readers.ts'
import type { EnvironmentVariables } from './render-config.ts'
import { GATEWAY_FIELDS, gateway, type RootSettings, rootSettings, variables } from './schema.ts'
import { withoutCredentialsIn } from './secrets.ts'

export interface ConfigOptions {
  readonly directory: string
  readonly env: Readonly<Record<string, string | undefined>>
  /** Wins over `default_gateway`. */
  readonly gateway?: string
  /** Read instead of the project's `.env`. A relative path starts at the working directory. */
  readonly dotenv?: string
  /** They win over the root's and the gateway's. */
  readonly variables?: YamlMap
  /** The export of config.ts to use, in place of its default. */
  readonly configName?: string
  /** Whether config.ts is kept compiled between commands. It is by default. */
  readonly cache?: boolean
  /** The user's home folder, which holds `.sqlmesh`. `$SQLMESH_HOME` wins over it. */
  readonly home?: string
  /** The gateway's connections of these types have their keys checked. For other types, call `checkConnection`. */
  readonly drivers?: readonly DriverKeys[]
  readonly adapterFolders?: readonly string[]
  /** Other tools' ways to write a project. */
  readonly formats?: readonly ProjectFormat[]
  /** For such a project: where its connections are kept. */
  readonly profilesDirectory?: string
}

type Resolved =
  | 'defaultGateway'
  | 'defaultConnection'
  | 'defaultTestConnection'
  | 'defaultScheduler'
  | 'modelDefaults'
  | 'physicalSchemaOverride'
  | 'envVars'
  | 'gateway'
  | 'gateways'

/** The settings for one gateway, as plain data. It holds secrets, so it is never printed or stored whole. */
export interface Config extends Omit<RootSettings, Resolved> {
  /** The project's configuration file, from its directory. */
  readonly file: string
  /** The name of the format that the project is in, if it is another tool's. */
  readonly projectFormat?: string
  /** The variables that were given to the command, by their names as written. */
  readonly givenVariables?: YamlMap
  readonly profilesDirectory?: string
  /** In lower case; empty for the unnamed gateway. */
  readonly gateway: string
  readonly gatewayNames: readonly string[]
  /** Absent if none is configured, which stands for the embedded warehouse, in memory. */
  readonly connection?: ConnectionSettings
  /** Absent if state lives in the warehouse. */
  readonly stateConnection?: ConnectionSettings
  readonly testConnection?: ConnectionSettings
  readonly stateSchema?: string
  readonly dialect: DialectName
  readonly normalizationStrategy?: NormalizationStrategy
  readonly modelDefaults: ModelDefaults
  /** Where each setting that holds SQL is written, such as `model_defaults.audits`, for faults that are found later. */
  readonly sqlPlaces: Readonly<Record<string, Place>>
  /** The given variables, overridden by `.env` and then by the `env_vars` of the user's own configuration. */
  readonly env: EnvironmentVariables
}

const SQL_DEFAULTS = ['audits', 'pre_statements', 'post_statements', 'on_virtual_update']
const HOOKS = ['before_all', 'after_all']

function projectFile(directory: string, format: ProjectFormat | undefined): string {
  const file = configFileIn(directory, '', CODE_CONFIG) ?? format?.marker
  if (file !== undefined) return file
  if (existsSync(join(directory, 'config.py'))) {
    throw new WeftError({
      code: 'python-config',
      message: 'Weft does not run Python, so it cannot read this configuration.',
      file: 'config.py',
      hint: `Write the same settings in config.yaml or config.ts, by the same names. See ${portingGuide()}`,
    })
  }
  throw new WeftError({
    code: 'no-config',
    message: `There is no config.yaml in ${resolve(directory)}.`,
    hint: "Run this in the project's folder, or start a project with `weft init DIALECT`.",
  })
}

function startingVariables({ directory, env, dotenv }: ConfigOptions): Record<string, string> {
  // A folder named .env is a Python environment.
  const ownFile = existsSync(join(directory, '.env')) && !existsSync(join(directory, '.env/'))
  const source = dotenv !== undefined ? readText(dotenv) : ownFile ? readText(join(directory, '.env'), '.env') : ''
  const variables: Record<string, string> = {}
  for (const [name, value] of Object.entries({ ...env, ...(source ? parseEnv(source) : {}) })) {
    if (value !== undefined) variables[name] = value
  }
  return variables
}

function projectLayer(
  { directory, configName, cache = true }: ConfigOptions,
  file: string,
  env: EnvironmentVariables,
): Layer {
  if (file === CODE_CONFIG) return codeLayer(directory, configName ?? 'default', env, cache)
  if (configName === undefined) return fileLayer(join(directory, file), file, env)
  const message = `A YAML file holds one configuration, so there is none named ${configName}.`
  throw new WeftError({
    code: 'bad-config',
    message,
    file,
    hint: 'Leave out --config, or choose a gateway with --gateway.',
  })
}

/** Those that go into models, and so into plans, the cache and state. */
const STORED = ['variables', 'model_defaults']

/** `settings`, with what `other` has under the keys that are stored, at the root and in each gateway. */
function withStoredOf(other: YamlValue | undefined, settings: YamlMap, depth = 0): YamlMap {
  const entries = Object.entries(settings).map(([key, value]) => {
    const replacement = isYamlMap(other) ? other[key] : undefined
    if (STORED.includes(key)) return [key, replacement ?? value]
    const holdsMore = depth === 0 ? key.startsWith('gateway') : depth === 1 && !key.endsWith('connection')
    return [key, holdsMore && isYamlMap(value) ? withStoredOf(replacement, value, depth + 1) : value]
  })
  return Object.fromEntries(entries)
}

/** Layers come lowest precedence first. */
function readLayers(
  options: ConfigOptions,
  file: string,
  format: ProjectFormat | undefined,
): { layers: Layer[]; settings: YamlMap; env: EnvironmentVariables } {
  const env = startingVariables(options)
  const folder = env.SQLMESH_HOME || join(options.home ?? homedir(), '.sqlmesh')
  const name = configFileIn(folder, folder)
  const personal = (from: EnvironmentVariables) =>
    name === undefined ? [] : [fileLayer(join(folder, name), join(folder, name), from)]
  // Faults in `env_vars` are reported later, with all the others.
  Object.assign(
    env,
    mapOf(text)(personal(env)[0]?.settings.env_vars, [], () => {}),
  )
  const merged = (layers: readonly Layer[]) => layers.map((layer) => layer.settings).reduce(merge, {})
  const layersWith = (from: EnvironmentVariables) => {
    const own = [
      ...(file === format?.marker ? [] : [projectLayer(options, file, from)]),
      ...personal(from),
      ...variableLayers(from),
    ]
    return format ? [format.configure(options, from, merged(own)), ...own] : own
  }
  const layers = layersWith(env)
  const settings = merged(layers)
  // Reading the files again tells just where a credential went, which its value alone would not.
  const masked = withoutCredentialsIn(
    JSON.stringify(settings, (key, value) => (key.endsWith('connection') ? undefined : value)),
    env,
  )
  return { layers, env, settings: masked ? withStoredOf(merged(layersWith(masked)), settings) : settings }
}

function gatewaysOf(settings: YamlMap, report: Report) {
  const key = settings.gateways === undefined ? 'gateway' : 'gateways'
  if (key === 'gateways' && settings.gateway !== undefined) {
    report(['gateway'], 'cannot stand beside gateways', 'To choose a gateway, set default_gateway.')
  }
  const map = anyMap(settings[key] ?? {}, [key], report)
  const read = (name: string, value: YamlMap[string], path: string[]) => ({
    name,
    path,
    ...gateway(value, path, report),
  })
  const isUnnamed =
    Object.keys(map).every((name) => Object.hasOwn(GATEWAY_FIELDS, name)) ||
    (isYamlMap(map.connection) && 'type' in map.connection)
  if (isUnnamed) return [read('', map, [key])]
  return Object.entries(map).map(([name, value]) => read(name.toLowerCase(), value, [key, name]))
}

function reportConflicts(root: RootSettings, report: Report): void {
  const conflict = (path: YamlPath, other: string) =>
    report(path, `cannot be used with ${other}`, 'Remove one of them.')
  if (root.physicalSchemaMapping.length > 0 && Object.keys(root.physicalSchemaOverride).length > 0) {
    conflict(['physical_schema_override'], 'physical_schema_mapping')
  }
  if (root.environmentSuffixTarget === 'catalog' && root.environmentCatalogMapping.length > 0) {
    conflict(['environment_catalog_mapping'], 'environment_suffix_target: catalog')
  }
  if (root.plan.useFinalizedState && root.virtualEnvironmentMode !== 'full') {
    conflict(['plan', 'use_finalized_state'], 'virtual_environment_mode: dev_only')
  }
  for (const [index, rule] of root.linter.warnRules.entries()) {
    if (root.linter.rules.includes(rule)) conflict(['linter', 'warn_rules', index], 'the same rule in linter.rules')
  }
  if (root.cicdBot?.enableDeployCommand && !root.cicdBot.mergeMethod) {
    report(['cicd_bot', 'enable_deploy_command'], 'needs a merge_method', 'Set it to merge, squash or rebase.')
  }
  if (root.cicdBot?.commandNamespace && !root.cicdBot.enableDeployCommand) {
    report(['cicd_bot', 'command_namespace'], 'needs enable_deploy_command', 'Set that to true.')
  }
}

function reportTo(faults: Diagnostic[], layers: readonly Layer[]): Report {
  return (path, problem, hint) => {
    const name = path
      .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`))
      .join('')
      .slice(1)
    faults.push({ code: 'bad-config', message: `${name || 'The file'} ${problem}.`, ...placeIn(layers, path), hint })
  }
}

/** Where each loaded connection is written. Kept aside so that a `Config` stays plain data. */
const origins = new WeakMap<ConnectionSettings, { layers: readonly Layer[]; path: readonly string[] }>()

/** The keys of a connection from `loadConfig` that its driver does not take, each with its file and line. */
export function checkConnection(settings: ConnectionSettings, driver: DriverKeys): Diagnostic[] {
  const faults: Diagnostic[] = []
  const { layers = [], path = ['connection'] } = origins.get(settings) ?? {}
  checkKeys(settings, driver, path, reportTo(faults, layers))
  return faults
}

function inReadingOrder(a: Diagnostic, b: Diagnostic): number {
  if (a.file !== b.file) return (a.file ?? '') < (b.file ?? '') ? -1 : 1
  return (a.position?.line ?? 0) - (b.position?.line ?? 0)
}

/** Reads the project's configuration. Throws a WeftError that lists every fault. */
export function loadConfig(options: ConfigOptions): Config {
  const format = options.formats?.find(({ marker }) => existsSync(join(options.directory, marker)))
  const file = projectFile(options.directory, format)
  const { layers, settings, env } = readLayers(options, file, format)
  const faults: Diagnostic[] = []
  const report = reportTo(faults, layers)
  const root = rootSettings(settings, [], report)
  reportConflicts(root, report)
  const { defaultGateway, defaultConnection, defaultTestConnection, physicalSchemaOverride, ...others } = root
  const { defaultScheduler: _scheduler, envVars: _envVars, ...shared } = others

  const gateways = gatewaysOf(settings, report)
  const gatewayNames = gateways.map(({ name }) => name)
  const wanted = (options.gateway || defaultGateway || '').toLowerCase()
  const chosen = gateways.find(({ name }) => name === wanted) ?? (wanted ? undefined : gateways[0])
  if (!chosen) {
    const known = gatewayNames.some(Boolean) ? `Use one of ${gatewayNames.join(', ')}.` : 'Add it under gateways.'
    throw new WeftError([
      ...faults.sort(inReadingOrder),
      {
        code: 'unknown-gateway',
        message: `No gateway is named ${wanted}.`,
        ...placeIn(layers, [options.gateway ? 'gateways' : 'default_gateway']),
        hint: didYouMean(wanted, gatewayNames, known),
      },
    ])
  }

  const traced = (connection: ConnectionSettings | undefined, ...path: string[]) => {
    if (!connection) return undefined
    origins.set(connection, { layers, path })
    const driver = findDriver(connection, { drivers: [], ...options })
    if (driver) faults.push(...checkConnection(connection, driver))
    return connection
  }
  const connections = {
    connection:
      traced(chosen.connection, ...chosen.path, 'connection') ?? traced(defaultConnection, 'default_connection'),
    stateConnection: traced(chosen.stateConnection, ...chosen.path, 'state_connection'),
    testConnection:
      traced(chosen.testConnection, ...chosen.path, 'test_connection') ??
      traced(defaultTestConnection, 'default_test_connection'),
  }

  const { dialect, ...modelDefaults } = { ...root.modelDefaults, ...chosen.modelDefaults }
  if (!dialect) {
    report(['model_defaults', 'dialect'], 'is missing', 'Set it to duckdb, bigquery, postgres or snowflake.')
  }
  if (!dialect || faults.length > 0) throw new WeftError(faults.sort(inReadingOrder))

  const placeOfDefault = (key: string) =>
    placeIn(layers, [...(key in chosen.modelDefaults ? chosen.path : []), 'model_defaults', key])
  const exactSchemas = Object.entries(physicalSchemaOverride).map(([schema, target]) => ({
    pattern: `${schema.replace(/\W/g, '\\$&')}$`,
    target,
  }))
  return {
    ...shared,
    ...connections,
    file,
    projectFormat: format?.name,
    givenVariables: format && options.variables,
    profilesDirectory: options.profilesDirectory,
    gateway: chosen.name,
    gatewayNames,
    stateSchema: chosen.stateSchema,
    dialect: dialect.name,
    normalizationStrategy: dialect.normalizationStrategy,
    modelDefaults,
    sqlPlaces: Object.fromEntries([
      ...SQL_DEFAULTS.filter((key) => key in modelDefaults).map((key) => [
        `model_defaults.${key}`,
        placeOfDefault(key),
      ]),
      ...HOOKS.filter((key) => key in settings).map((key) => [key, placeIn(layers, [key])]),
    ]),
    variables: { ...root.variables, ...chosen.variables, ...variables(options.variables, [], report) },
    physicalSchemaMapping: [...root.physicalSchemaMapping, ...exactSchemas],
    env,
  }
}
