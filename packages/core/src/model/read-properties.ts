import { parseType } from '@weft/sql'
import type { ModelDefaults } from '../config/model-defaults.ts'
import { ExactNumber, type YamlValue } from '../files/yaml.ts'
import { columnName } from '../names.ts'
import type { LoadSettings } from '../project/settings.ts'
import { checkCron, inferUnit } from '../time/cron.ts'
import { parseEnd, parseStart } from '../time/parse-time.ts'
import { INTERVAL_UNITS, SHORTEST_LENGTH } from '../time/units.ts'
import { ownType } from './borrowed-sql.ts'
import type { Declaration, Kind } from './model.ts'
import type { Properties } from './properties.ts'
import { readerOf, unknownDialect } from './written-dialect.ts'

export const STORAGE = [
  'clustered_by',
  'table_format',
  'storage_format',
  'physical_properties',
  'table_properties',
  'physical_version',
]
export const METADATA = [
  'grain',
  'grains',
  'references',
  'project',
  'retention',
  'formatting',
  'ignored_rules',
  'optimize_query',
  'virtual_properties',
  'session_properties',
]
const SCHEDULE = ['cron', 'cron_tz', 'interval_unit', 'start', 'end']
const SHARED = ['name', 'dialect', 'description', 'owner', 'tags', 'stamp', 'depends_on', ...SCHEDULE]
export const MODEL = [
  ...SHARED,
  'kind',
  'columns',
  'column_descriptions',
  'audits',
  'grants',
  'grants_target_layer',
  'partitioned_by',
  'allow_partials',
  'enabled',
  'blueprints',
  'gateway',
  'signals',
  'ready_when',
  'ready_until',
  'physical_schema_override',
  ...STORAGE,
  ...METADATA,
]
export const STANDALONE_AUDIT = [
  ...SHARED,
  'standalone',
  'blocking',
  'warn_above',
  'error_above',
  'skip',
  'defaults',
  'formatting',
]

export function readSchedule(p: Properties, { modelDefaults: defaults, zone }: LoadSettings, incremental: boolean) {
  const cron = p.text('cron', checkCron) ?? defaults.cron ?? '@daily'
  const cronZone = p.text('cron_tz', (name) => checkCron(cron, name))
  const given = p.oneOf('interval_unit', INTERVAL_UNITS) ?? defaults.interval_unit
  const inferred =
    given && !incremental
      ? given
      : (p.value('cron', () => inferUnit(cron)) ?? (p.has('cron') ? 'day' : inferUnit(cron)))
  const start = p.text('start', (text) => parseStart(text, 0)) ?? defaults.start
  const end = p.text('end', (text) => parseEnd(text, 0))
  const allowPartials = p.flag('allow_partials') ?? defaults.allow_partials
  if (start && end && /^\d{4}-/.test(start) && /^\d{4}-/.test(end) && parseStart(start, 0) >= parseEnd(end, 0))
    p.fault(p.at('end'), `The model ends before its start, ${start}.`, 'Make end later than start.')
  if (end && !start) p.fault(p.at('end'), 'A model with an end needs a start.', 'Add start to it.')
  if (given && SHORTEST_LENGTH[given] > SHORTEST_LENGTH[inferred] && !allowPartials) {
    p.fault(
      p.at('interval_unit'),
      'The cron ticks more often than an interval ends.',
      'Set allow_partials true, or use a smaller interval_unit.',
    )
  }
  return { cron, cronZone, unit: given ?? inferred, zone, start, end, allowPartials }
}

const CONSTRAINTS = new Set(['NOT', 'NULL', 'PRIMARY', 'UNIQUE', 'DEFAULT', 'COMMENT', 'OPTIONS', 'COLLATE'])

export function readColumns(p: Properties): Declaration['declaredColumns'] {
  const seen = new Set<string>()
  const columns = p.list('columns', (item) =>
    p.parse(item, (parser) => {
      const name = columnName(parser.identifier('a column name'), p.dialect)
      if (seen.has(name.toLowerCase()))
        p.fault(item[0]?.start, `The column ${name} is declared twice.`, 'Keep one of them.')
      seen.add(name.toLowerCase())
      const type = ownType(parseType(parser), p.dialect)
      // SQLMesh takes these after a type, and makes nothing of them.
      if (CONSTRAINTS.has(parser.token.key)) while (parser.token.type !== 'end') parser.next()
      return { name, type }
    }),
  )
  return columns?.length ? columns : undefined
}

/** A value of `model_defaults` is SQL already, and a list is a tuple of it. */
const defaultSql = (value: YamlValue): string =>
  Array.isArray(value)
    ? `[${value.map(defaultSql).join(', ')}]`
    : value instanceof ExactNumber
      ? value.source
      : String(value)

/** The properties as they are written. A map that has defaults has them under `default_` and its key. */
export function written(
  p: Properties,
  keys: readonly string[],
  defaults: ModelDefaults,
): Record<string, string> | undefined {
  const entries = keys.flatMap((key) => {
    const map = key.endsWith('_properties') ? defaults[key as 'physical_properties'] : undefined
    const pairs = Object.entries(map ?? {}).map(([name, value]) => `${name} = ${defaultSql(value)}`)
    return [
      ...(pairs.length > 0 ? [[`default_${key}`, `(${pairs.join(', ')})`]] : []),
      ...(p.has(key) ? [[key, p.sql(key) ?? '']] : []),
    ]
  })
  return entries.length > 0 ? Object.fromEntries(entries) : undefined
}

/** Reports the properties that would otherwise be accepted and then not do what they say. */
export function reportUnavailable(p: Properties, settings: LoadSettings, kind: Kind): void {
  const gateway = p.text('gateway')?.toLowerCase()
  if (gateway && gateway !== settings.gateway) {
    const message = `This model is for the gateway ${gateway}, and a plan runs on one gateway.`
    p.fault(p.at('gateway'), message, `Run with --gateway ${gateway}, or remove gateway from the model.`)
  }
  if (kind.name === 'AUDIT' && p.flag('blocking'))
    p.fault(
      p.at('blocking'),
      'A standalone audit has no model to block.',
      "Remove blocking, or list it in a model's audits.",
    )
  if (kind.name === 'EMBEDDED' && p.has('audits'))
    p.fault(p.at('audits'), 'An embedded model has no rows to audit.', 'Move the audits to the models that read it.')
  if (p.has('grain') && p.has('grains'))
    p.fault(p.at('grains'), 'A model takes grain or grains, not both.', 'List every key in grains.')
}

/** The `dialect` property, if it says more than the name of the dialect that reads the file. */
export function writtenDialect(p: Properties, settings: LoadSettings): string | undefined {
  const given = p.text('dialect')
  const reader = readerOf(given ?? p.dialect.name)
  if (given && !reader) p.report(unknownDialect(given, p.at('dialect')))
  else if (reader !== p.dialect)
    p.fault(
      p.at('dialect'),
      'The dialect is needed before any macro can be read.',
      `Write it out: dialect ${reader?.name}.`,
    )
  const written = given ?? settings.writtenDialect
  return reader && written?.toLowerCase() !== reader.name ? written : undefined
}
