import { WeftError } from '../errors.ts'
import { isYamlMap, type YamlMap } from '../files/yaml.ts'
import { checkZone } from '../time/cron.ts'
import { strftime } from '../time/format-time.ts'
import { expiryOf } from '../time/parse-time.ts'
import { connection } from './connection.ts'
import { modelDefaults } from './model-defaults.ts'
import {
  anyMap,
  checkedText,
  flag,
  listOf,
  mapOf,
  oneOf,
  optional,
  type Reader,
  schemaOf,
  section,
  taking,
  text,
  wholeNumber,
  withDefault,
} from './readers.ts'

const off = withDefault(flag, false)
const on = withDefault(flag, true)
const maybeText = optional(text)
const texts = listOf(text)
const timeSpan = (usual: string) =>
  withDefault(
    checkedText((span) => expiryOf(span, 0)),
    usual,
  )
const timeToLive = timeSpan('in 1 week')
const scheduler = section({ type: withDefault(oneOf('builtin'), 'builtin') })

const lowerCased: Reader<readonly string[]> = taking(
  () => schemaOf(texts),
  (...args) => texts(...args).map((name) => name.toLowerCase()),
)

/** UTC is the absence of a zone, so that naming it changes nothing. */
const timeZone: Reader<string | undefined> = taking(
  () => schemaOf(maybeText),
  (...args) => {
    const zone = optional(checkedText(checkZone))(...args)
    return /^(Etc\/)?UTC$/i.test(zone ?? '') ? undefined : zone
  },
)

export const variables: Reader<YamlMap> = taking(
  () => schemaOf(optional(anyMap)),
  (value, path, report) =>
    Object.fromEntries(
      Object.entries(anyMap(value ?? {}, path, report)).map(([key, item]) => [key.toLowerCase(), item]),
    ),
)

/** A name that matches `pattern`, the source of a regular expression, maps to `target`. */
export interface NameMapping {
  readonly pattern: string
  readonly target: string
}

/** The target of the first pattern that matches at the start of `name`. */
export function mappedName(mappings: readonly NameMapping[], name: string): string | undefined {
  return mappings.find(({ pattern }) => compilePattern(pattern).test(name))?.target
}

/** Projects hold Python's patterns, which spell flags, named groups and the ends of the text differently. */
function compilePattern(pattern: string): RegExp {
  const PYTHON: Readonly<Record<string, string>> = { '\\A': '^', '\\Z': '$', '(?P<': '(?<', '(?i)': '' }
  const source = pattern.replace(/\\.|\(\?P<|\(\?i\)/g, (token) => PYTHON[token] ?? token)
  try {
    return new RegExp(source, pattern.includes('(?i)') ? 'iy' : 'y')
  } catch {
    const hint = 'Close its brackets, and write .* for any text.'
    throw new WeftError({ code: 'bad-pattern', message: `'${pattern}' is not a regular expression.`, hint })
  }
}

const nameMappings: Reader<readonly NameMapping[]> = taking(
  () => schemaOf(mapOf(text)),
  (value, path, report) =>
    Object.entries(mapOf(text)(value, path, report)).map(([pattern, target]) => ({
      pattern: checkedText(compilePattern)(pattern, [...path, pattern], report),
      target,
    })),
)

const categorizing = withDefault(oneOf('full', 'semi', 'off'), 'full')
const autoCategorize = section({ sql: categorizing, seed: categorizing, external: categorizing, python: categorizing })

const targetFields = section({
  type: oneOf('slack_webhook', 'slack_api', 'smtp', 'webhook', 'console'),
  notify_on: listOf(
    oneOf(
      'apply_start',
      'apply_end',
      'apply_failure',
      'run_start',
      'run_end',
      'run_failure',
      'migration_start',
      'migration_end',
      'migration_failure',
      'audit_failure',
      'late_data',
    ),
  ),
  url: maybeText,
  token: maybeText,
  channel: maybeText,
  host: maybeText,
  port: withDefault(wholeNumber(1), 465),
  user: maybeText,
  password: maybeText,
  sender: maybeText,
  recipients: texts,
  subject: maybeText,
})

const NEEDED = {
  slack_webhook: ['url'],
  slack_api: ['token', 'channel'],
  smtp: ['host', 'sender'],
  webhook: ['url'],
  console: [],
} as const

/** A value may be empty, as one from a variable that only prod sets is. Its alerts then fail, with a warning. */
const notificationTarget: typeof targetFields = taking(
  () => schemaOf(targetFields),
  (value, path, report) => {
    const target = targetFields(value, path, report)
    for (const key of NEEDED[target.type] ?? [])
      if (isYamlMap(value) && !Object.hasOwn(value, key))
        report(path, `is of type ${target.type}, and has no ${key}.`, 'Add it.')
    return target
  },
)

const notificationTargets = listOf(notificationTarget)

const cicdBot = section({
  type: withDefault(oneOf('github', 'gitlab'), 'github'),
  deploy_on: withDefault(listOf(oneOf('approval', 'merge')), ['approval', 'merge']),
  sample_rows: withDefault(wholeNumber(0), 0),
  merge_method: optional(oneOf('merge', 'squash', 'rebase')),
  enable_deploy_command: off,
  command_namespace: maybeText,
  invalidate_environment_after_deploy: on,
  auto_categorize_changes: optional(autoCategorize),
  pr_include_unmodified: optional(flag),
  skip_pr_backfill: off,
  default_pr_start: maybeText,
  pr_min_intervals: optional(wholeNumber(0)),
  pr_environment_name: maybeText,
  run_on_deploy_to_prod: off,
  prod_branch_name: maybeText,
  forward_only_branch_suffix: withDefault(text, '-forward-only'),
  check_if_blocked_on_deploy_to_prod: on,
})

export const GATEWAY_FIELDS = {
  connection: optional(connection),
  state_connection: optional(connection),
  test_connection: optional(connection),
  state_schema: maybeText,
  variables,
  model_defaults: modelDefaults,
  scheduler,
}

export const gateway = section(GATEWAY_FIELDS)

/** The root keys, apart from the gateways. */
export const rootSettings = section({
  default_gateway: maybeText,
  default_connection: optional(connection),
  default_test_connection: optional(connection),
  default_scheduler: scheduler,
  model_defaults: modelDefaults,
  variables,
  project: withDefault(text, ''),
  physical_schema_mapping: nameMappings,
  physical_schema_override: mapOf(text),
  physical_table_naming_convention: withDefault(
    oneOf('schema_and_table', 'table_only', 'hash_md5'),
    'schema_and_table',
  ),
  environment_suffix_target: withDefault(oneOf('schema', 'table', 'catalog'), 'schema'),
  environment_catalog_mapping: nameMappings,
  virtual_environment_mode: withDefault(oneOf('full', 'dev_only'), 'full'),
  gateway_managed_virtual_layer: off,
  snapshot_ttl: timeToLive,
  environment_ttl: timeToLive,
  pinned_environments: lowerCased,
  protected_environments: lowerCased,
  time_zone: timeZone,
  default_target_environment: withDefault(text, 'prod'),
  before_all: texts,
  after_all: texts,
  ignore_patterns: withDefault(texts, ['.ipynb_checkpoints/*']),
  time_column_format: withDefault(
    checkedText((format) => strftime(format, 0)),
    '%Y-%m-%d',
  ),
  model_naming: section({ infer_names: off }),
  plan: section({
    forward_only: off,
    include_unmodified: off,
    no_diff: off,
    auto_apply: off,
    use_finalized_state: off,
    always_recreate_environment: off,
    no_prompts: on,
    enable_preview: on,
    auto_categorize_changes: autoCategorize,
  }),
  run: section({
    environment_check_interval: withDefault(wholeNumber(1), 30),
    environment_check_max_wait: withDefault(wholeNumber(1), 21_600),
  }),
  janitor: section({ warn_on_delete_failure: off, expired_snapshots_batch_size: optional(wholeNumber(1)) }),
  format: section({
    normalize: off,
    pad: withDefault(wholeNumber(0), 2),
    indent: withDefault(wholeNumber(0), 2),
    normalize_functions: optional(oneOf('upper', 'lower')),
    leading_comma: off,
    max_text_width: withDefault(wholeNumber(1), 80),
    append_newline: off,
    no_rewrite_casts: off,
  }),
  linter: section({ enabled: off, rules: lowerCased, warn_rules: lowerCased, ignored_rules: lowerCased }),
  cicd_bot: optional(cicdBot),
  notification_targets: notificationTargets,
  late_after: timeSpan('in 1 hour'),
  users: listOf(
    section({
      username: text,
      github_username: maybeText,
      gitlab_username: maybeText,
      slack_username: maybeText,
      email: maybeText,
      roles: listOf(oneOf('required_approver')),
      notification_targets: notificationTargets,
    }),
  ),
  username: maybeText,
  cache_dir: maybeText,
  log_limit: withDefault(wholeNumber(0), 20),
  migration: section({ promoted_snapshots_only: on }),
  ui: section({ format_on_save: on }),
  dbt: section({ infer_state_schema_name: off }),
  loader_kwargs: optional(anyMap),
  env_vars: mapOf(text),
  infer_python_dependencies: on,
  disable_anonymized_analytics: off,
  // Read by `gatewaysOf`. They are named here so that a slip for them gets its suggestion.
  gateways: () => undefined,
  gateway: () => undefined,
})

export type RootSettings = ReturnType<typeof rootSettings>

/** With every default, if the project has no such section. */
export const botSettings = ({ cicdBot: given }: Pick<RootSettings, 'cicdBot'>) => given ?? cicdBot({}, [], () => {})
