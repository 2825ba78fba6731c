import { didYouMean, parseExpr, parseMergeClause, parseType, TIMESTAMP, tokenText } from '@weft/sql'
import { findIn, type Library, namesOf } from '../code/library.ts'
import type { ModelDefaults } from '../config/model-defaults.ts'
import { type Fragment, itemsOf, plainText, unbracketed } from '../macros/fragments.ts'
import { columnName, foldedName } from '../names.ts'
import { CSV_SETTINGS, type CsvSettings } from '../seeds/seed-file.ts'
import { checkCron } from '../time/cron.ts'
import { strftime } from '../time/format-time.ts'
import type { Declaration, IncrementalSettings, Kind, TimeColumn } from './model.ts'
import { Properties, pairsOf } from './properties.ts'
import { namedArguments } from './read-signals.ts'

const ON_CHANGE = ['error', 'warn', 'allow', 'ignore'] as const
const INCREMENTAL = [
  'batch_size',
  'batch_concurrency',
  'lookback',
  'forward_only',
  'disable_restatement',
  'on_destructive_change',
  'on_additive_change',
  'auto_restatement_cron',
  'dialect',
]
const SCD = [
  ...INCREMENTAL,
  'unique_key',
  'valid_from_name',
  'valid_to_name',
  'invalidate_hard_deletes',
  'time_data_type',
  'updated_at_name',
]

const PARAMETERS: Readonly<Record<string, readonly string[]>> = {
  FULL: [],
  VIEW: ['materialized'],
  MANAGED: [],
  EMBEDDED: [],
  EXTERNAL: [],
  SEED: ['path', 'batch_size', 'csv_settings'],
  INCREMENTAL_BY_TIME_RANGE: [...INCREMENTAL, 'time_column', 'auto_restatement_intervals', 'partition_by_time_column'],
  INCREMENTAL_BY_UNIQUE_KEY: [...INCREMENTAL, 'unique_key', 'when_matched', 'merge_filter', 'strategy', 'kept_columns'],
  INCREMENTAL_BY_PARTITION: INCREMENTAL,
  INCREMENTAL_UNMANAGED: [...INCREMENTAL, 'insert_overwrite'],
  CUSTOM: [...INCREMENTAL, 'materialization', 'materialization_properties', 'auto_restatement_intervals'],
  SCD_TYPE_2_BY_TIME: [...SCD, 'updated_at_as_valid_from'],
  SCD_TYPE_2_BY_COLUMN: [...SCD, 'columns', 'execution_time_as_valid_from'],
}

/** A format without `%` is in the notation of Postgres and Snowflake, or of Java, which agree on these. */
const LETTERS: Readonly<Record<string, string>> = {
  YYYY: '%Y',
  YY: '%y',
  MM: '%m',
  DD: '%d',
  HH24: '%H',
  HH: '%H',
  MI: '%M',
  SS: '%S',
}

function strftimeFormat(format: string): string {
  if (format.includes('%')) return format
  return format
    .replace(/(HH\d*\W?)mm/, '$1MI')
    .replace(/YYYY|YY|MM|DD|HH24|HH|MI|SS/gi, (letters) => LETTERS[letters.toUpperCase()] ?? letters)
}

export interface KindDefaults {
  readonly modelDefaults: ModelDefaults
  readonly timeColumnFormat: string
  readonly library?: Library
}

function readTimeColumn(p: Properties, fallback: string): TimeColumn | undefined {
  return p.value('time_column', (value) => {
    const [column = [], written] = itemsOf(value)
    const format = written ? strftimeFormat(plainText(written)) : fallback
    strftime(format, 0)
    if (!format.includes('%'))
      p.fault(written?.[0]?.start, `The format '${format}' has no part of a date in it.`, "Write it as in '%Y-%m-%d'.")
    return { name: columnName(p.identifier(column), p.dialect), format }
  })
}

function readCsvSettings(outer: Properties): CsvSettings {
  const p = outer.value(
    'csv_settings',
    (value) => new Properties(unbracketed(value) ?? value, 'csv_settings', outer.dialect, outer.report),
  )
  if (!p) return {}
  p.allow(Object.keys(CSV_SETTINGS))
  const markers = (value: Fragment) => itemsOf(value).map(plainText)
  const byColumn = (value: Fragment) =>
    Object.fromEntries([...pairsOf(value)].map(([column, list]) => [column, markers(list)]))
  const read = {
    text: (key: string) => p.text(key)?.replace('\\t', '\t'),
    boolean: (key: string) => p.flag(key),
    integer: (key: string) => p.count(key, 0),
    list: (key: string) =>
      p.value(key, (value) => (value.some((token) => token.key === '=') ? byColumn(value) : markers(value))),
  }
  return Object.fromEntries(
    Object.entries(CSV_SETTINGS).flatMap(([key, type]) => (p.has(key) ? [[key, read[type](key)]] : [])),
  )
}

function readWhenMatched(p: Properties): string | undefined {
  return p.value('when_matched', (value) => {
    const clauses = unbracketed(value) ?? value
    p.parse(clauses, (parser) => {
      do parseMergeClause(parser)
      while (parser.accept(',') || parser.at('WHEN'))
    })
    return tokenText(clauses)
  })
}

function readParameters(
  name: string,
  p: Properties,
  at: number,
  { timeColumnFormat, library }: KindDefaults,
): Kind | undefined {
  const needs = <T>(key: string, value: T | undefined, example: string): T | undefined =>
    value ??
    (p.has(key)
      ? undefined
      : p.fault(at, `The kind ${name} needs its ${key}.`, `Write it as kind ${name} (${key} ${example}).`))
  switch (name) {
    case 'VIEW':
      return { name, materialized: p.flag('materialized') || undefined }
    // The warehouse keeps it up to date, so to a plan it is a view.
    case 'MANAGED':
      return { name: 'VIEW', managed: true }
    case 'SEED': {
      const path = needs('path', p.text('path'), "'../seeds/file.csv'")
      return path === undefined ? undefined : { name, path, settings: readCsvSettings(p) }
    }
    case 'INCREMENTAL_BY_TIME_RANGE': {
      const timeColumn = needs('time_column', readTimeColumn(p, timeColumnFormat), 'event_date')
      const unpartitioned = p.flag('partition_by_time_column') === false || undefined
      return timeColumn && { name, timeColumn, unpartitioned }
    }
    case 'INCREMENTAL_BY_UNIQUE_KEY': {
      const uniqueKey = needs('unique_key', p.expressions('unique_key'), 'id')
      const mergeFilter = p.value('merge_filter', (value) => p.parse(value, parseExpr) && tokenText(value))
      const strategy = p.oneOf('strategy', ['merge', 'delete+insert'] as const)
      const keptColumns = p.list('kept_columns', (item) => plainText(item).toLowerCase())
      if (keptColumns && (strategy !== 'merge' || p.has('when_matched')))
        p.fault(p.at('kept_columns'), 'kept_columns is for a merge without when_matched.', "Set strategy 'merge'.")
      if (strategy === 'delete+insert' && p.has('when_matched'))
        p.fault(p.at('when_matched'), 'when_matched is for a merge.', "Set strategy 'merge'.")
      return uniqueKey && { name, uniqueKey, whenMatched: readWhenMatched(p), mergeFilter, strategy, keptColumns }
    }
    case 'CUSTOM': {
      const materialization = needs('materialization', p.text('materialization'), "'its_name'")?.toLowerCase()
      if (materialization === undefined) return undefined
      const found = findIn(library, 'kind', materialization)
      const properties = tokenText(p.value('materialization_properties', namedArguments) ?? [])
      if (found) return { name, materialization, properties, replacesRanges: found.definition.replacesRanges === true }
      const hint = didYouMean(materialization, namesOf(library, 'kind'), 'Define it in the materializations folder.')
      return p.fault(p.at('materialization'), `No custom kind is named ${materialization}.`, hint)
    }
    case 'INCREMENTAL_UNMANAGED':
      return { name, insertOverwrite: p.flag('insert_overwrite') ?? false }
    case 'SCD_TYPE_2_BY_TIME':
    case 'SCD_TYPE_2_BY_COLUMN': {
      const byTime = name === 'SCD_TYPE_2_BY_TIME'
      const folded = (column: string) => foldedName(column, p.dialect)
      const scd = {
        validFrom: p.column('valid_from_name') ?? folded('valid_from'),
        validTo: p.column('valid_to_name') ?? folded('valid_to'),
        timeType:
          p.value('time_data_type', (value) => p.parse(value, parseType)) ??
          p.dialect.grammar.typeNamed('TIMESTAMP', []) ??
          TIMESTAMP,
        invalidateHardDeletes: p.flag('invalidate_hard_deletes') ?? false,
        updatedAt: p.column('updated_at_name') ?? (byTime ? folded('updated_at') : undefined),
        checked: byTime ? undefined : needs('columns', p.expressions('columns'), '(name, price)'),
        beginsAtChange: p.flag(byTime ? 'updated_at_as_valid_from' : 'execution_time_as_valid_from') ?? false,
      }
      const uniqueKey = needs('unique_key', p.expressions('unique_key'), 'id')
      return uniqueKey && { name, uniqueKey, scd }
    }
    default:
      return { name } as Kind
  }
}

function readIncremental(name: string, p: Properties, defaults: ModelDefaults): IncrementalSettings {
  const recordsHistory = name.startsWith('SCD') || name === 'INCREMENTAL_UNMANAGED'
  p.count('batch_concurrency', 1)
  return {
    batchSize: p.count('batch_size', 1),
    lookback: p.count('lookback', 0),
    forwardOnly: p.flag('forward_only') ?? (recordsHistory || name === 'INCREMENTAL_BY_PARTITION'),
    disableRestatement: p.flag('disable_restatement') ?? recordsHistory,
    onDestructiveChange: p.oneOf('on_destructive_change', ON_CHANGE) ?? defaults.on_destructive_change ?? 'error',
    onAdditiveChange: p.oneOf('on_additive_change', ON_CHANGE) ?? defaults.on_additive_change ?? 'allow',
    autoRestatementCron: p.text('auto_restatement_cron', checkCron),
    autoRestatementIntervals: p.count('auto_restatement_intervals', 1),
  }
}

export type KindSettings = Pick<Declaration, 'kind' | 'incremental'>

/** Reads the `kind` property. A model without one is a view. Gives nothing once it has reported a fault. */
export function readKind(model: Properties, defaults: KindDefaults): KindSettings | undefined {
  if (!model.has('kind')) return { kind: { name: 'VIEW' } }
  return model.value('kind', ([first, ...rest]) => {
    const at = first?.start ?? 0
    const name = (first?.value ?? '').toUpperCase().replace(/^SCD_TYPE_2$/, 'SCD_TYPE_2_BY_TIME')
    const parameters = PARAMETERS[name]
    if (!parameters) {
      const kinds = Object.keys(PARAMETERS)
      const hint = didYouMean(name, kinds, `Use one of ${kinds.join(', ')}.`)
      return model.fault(at, `There is no kind ${name}.`, hint)
    }
    const inside = rest.length === 0 ? [] : unbracketed(rest)
    if (!inside)
      return model.fault(
        rest[0]?.start,
        'The value of kind should end before this.',
        'Put a comma between one property and the next.',
      )
    const p = new Properties(inside, `The kind ${name}`, model.dialect, model.report)
    p.allow(parameters)
    const kind = readParameters(name, p, at, defaults)
    return (
      kind && {
        kind,
        incremental: parameters.includes('forward_only') ? readIncremental(name, p, defaults.modelDefaults) : undefined,
      }
    )
  })
}
