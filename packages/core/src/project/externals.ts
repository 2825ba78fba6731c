import { existsSync } from 'node:fs'
import { join } from 'node:path'
import {
  DIALECTS,
  type Diagnostic,
  type Dialect,
  didYouMean,
  meaningOf,
  parseTableName,
  parseType,
  parseWhole,
  SqlError,
} from '@weft/sql'
import { readAuditUses } from '../audits/definitions.ts'
import { WeftError } from '../errors.ts'
import { isYamlMap, parseYaml, type YamlMap, type YamlPath, type YamlValue } from '../files/yaml.ts'
import { digestOf } from '../hash.ts'
import { environmentOf } from '../macros/environment.ts'
import { fragmentOf } from '../macros/fragments.ts'
import { exactNumberOf, variableOf } from '../macros/variables.ts'
import { ownType } from '../model/borrowed-sql.ts'
import { auditTexts, loadingScope } from '../model/declare.ts'
import type { Declaration } from '../model/model.ts'
import { Properties } from '../model/properties.ts'
import { STORAGE } from '../model/read-properties.ts'
import { readSignals } from '../model/read-signals.ts'
import type { Content } from '../model/versions.ts'
import { foldsQuotedNames, readerOf, unknownDialect } from '../model/written-dialect.ts'
import { foldedName, keyOf, objectNamed, objectOn, shownName } from '../names.ts'
import { checkCron, inferUnit } from '../time/cron.ts'
import { parseStart } from '../time/parse-time.ts'
import type { Faults } from './faults.ts'
import { type LoadSettings, predefinedOf } from './settings.ts'

/** Kept as SQL text, as a MODEL block has them. */
const SIGNAL_KEYS = ['signals', 'ready_when', 'ready_until']
const SQL_KEYS = ['grain', 'grains', 'references', 'ignored_rules']

export const EXTERNAL_KEYS = [
  'name',
  'columns',
  'description',
  'column_descriptions',
  'gateway',
  'audits',
  'dialect',
  'start',
  'cron',
  'owner',
  'tags',
  'stamp',
  'enabled',
  ...SQL_KEYS,
  ...SIGNAL_KEYS,
  // These say nothing of a table that Weft only reads.
  'end',
  'cron_tz',
  'interval_unit',
  'project',
  'kind',
  'formatting',
  ...STORAGE,
  'partitioned_by',
]

/** The file of external models beside the configuration, if there is one. */
export const rootExternalFile = (directory: string): string | undefined =>
  ['external_models.yaml', 'external_models.yml', 'schema.yaml'].find((name) => existsSync(join(directory, name)))

const listSql = (value: YamlValue): string =>
  Array.isArray(value) ? `(${value.map(listSql).join(', ')})` : String(value)

/** The gateway that an entry is for, in lower case, unless it is for all. */
export const gatewayOf = (entry: YamlValue): string | undefined =>
  (isYamlMap(entry) && entry.gateway?.toString().toLowerCase()) || undefined

/** The dialect of an entry's name and types, as it is written. */
export const dialectOf = (entry: YamlMap, settings: LoadSettings): string =>
  entry.dialect?.toString() ?? settings.writtenDialect ?? settings.dialect

/** The column that a key under `columns` stands for. */
export function columnOfKey(key: string, written: string, dialect: Dialect): string {
  const inside = /^(["`])(.*)\1$/s.exec(key)?.[2]
  return inside === undefined || foldsQuotedNames(written) ? foldedName(inside ?? key, dialect) : inside
}

/** An audit is a name, or a map whose strings are SQL. */
function auditCall(audit: YamlValue): string {
  if (!isYamlMap(audit)) return String(audit)
  const sql = (value: YamlValue): string =>
    Array.isArray(value) ? `[${value.map(sql).join(', ')}]` : (exactNumberOf(variableOf(value)) ?? String(value))
  const args = Object.entries(audit).flatMap(([key, value]) => (key === 'name' ? [] : `${key} := ${sql(value)}`))
  return `${audit.name}(${args.join(', ')})`
}

function declareExternal(
  entry: YamlMap,
  file: string,
  settings: LoadSettings,
  fault: (path: YamlPath, error: Diagnostic) => void,
): Declaration | undefined {
  const attempt = <T>(path: YamlPath, work: () => T): T | undefined => {
    try {
      return work()
    } catch (error) {
      const [cause] = error instanceof WeftError ? error.diagnostics : error instanceof SqlError ? [error] : []
      if (!cause) throw error
      fault(path, cause)
      return undefined
    }
  }
  for (const key of Object.keys(entry).filter((key) => !EXTERNAL_KEYS.includes(key))) {
    fault(
      [key],
      new SqlError(
        'bad-external',
        `An external model has no property ${key}.`,
        0,
        didYouMean(key, EXTERNAL_KEYS, 'Remove it.'),
      ),
    )
  }
  const written = dialectOf(entry, settings)
  const dialect = readerOf(written) ?? DIALECTS[settings.dialect]
  if (!readerOf(written)) fault(['dialect'], unknownDialect(written, 0))
  if (typeof entry.name !== 'string' || (entry.columns && !isYamlMap(entry.columns))) {
    fault(
      [],
      new SqlError(
        'bad-external',
        'An external model needs a name, and its columns as a map.',
        0,
        'Write name: schema.table, and under columns each name: TYPE.',
      ),
    )
    return undefined
  }
  const name = attempt(['name'], () => parseWhole(String(entry.name), dialect, parseTableName))
  const columns = Object.entries(entry.columns ?? {}).flatMap(([column, text]) => {
    const type = attempt(['columns', column], () => {
      if (typeof text === 'string') return ownType(parseWhole(text, dialect, parseType), dialect)
      throw new SqlError('bad-external', `The column ${column} needs a type.`, 0, `Write it as ${column}: TYPE.`)
    })
    return type ? { name: columnOfKey(column, written, dialect), type } : []
  })
  const calls =
    attempt(['audits'], () => [entry.audits ?? []].flat().map((audit) => fragmentOf(auditCall(audit), dialect, 0))) ??
    []
  const audits = readAuditUses(calls, settings.audits, loadingScope(settings, dialect), (error) =>
    fault(['audits'], error),
  )
  const signalTexts = SIGNAL_KEYS.flatMap((key) =>
    entry[key] ? { key, sql: `${key} (${[entry[key]].flat().join()}\n)` } : [],
  )
  const signals = signalTexts.flatMap(({ key, sql }) => {
    const read = () =>
      new Properties(fragmentOf(sql, dialect, 0), 'An external model', dialect, (error) => fault([key], error))
    return attempt([key], () => readSignals(read(), loadingScope(settings, dialect))) ?? []
  })
  const cron = String(entry.cron ?? settings.modelDefaults.cron ?? '@daily')
  const unit = attempt(['cron'], () => checkCron(cron) ?? inferUnit(cron))
  const start = entry.start?.toString()
  if (start) attempt(['start'], () => parseStart(start, 0))
  if (!name || !unit) return undefined
  const metadata = SQL_KEYS.flatMap((key) => (entry[key] ? [[key, listSql(entry[key])]] : []))
  if (entry.gateway) metadata.push(['gateway', settings.gateway])
  const descriptions = isYamlMap(entry.column_descriptions) ? Object.entries(entry.column_descriptions) : undefined
  const object = objectNamed(name, dialect, settings.defaultCatalog)
  const text = JSON.stringify(variableOf(entry), null, 2)
  return {
    key: keyOf(object),
    name: shownName(object, settings.defaultCatalog),
    object: objectOn(object, dialect, settings),
    file,
    project: settings.project,
    at: -1,
    dialect: dialect.name,
    kind: { name: 'EXTERNAL' },
    cron,
    unit,
    zone: settings.zone,
    start,
    declaredColumns: columns.length > 0 ? columns : undefined,
    stamp: entry.stamp?.toString(),
    audits,
    signals: signals.length > 0 ? signals : undefined,
    description: entry.description?.toString(),
    columnDescriptions:
      descriptions && Object.fromEntries(descriptions.map(([column, text]) => [column.toLowerCase(), String(text)])),
    owner: entry.owner?.toString(),
    tags: entry.tags ? [entry.tags].flat().map(String) : undefined,
    metadata: metadata.length > 0 ? Object.fromEntries(metadata) : undefined,
    source: {
      text,
      ...environmentOf([...auditTexts(audits), ...signalTexts.map(({ sql }) => sql)], settings),
      predefined: predefinedOf(settings),
    },
  }
}

/** The external models that a file lists for this gateway. An entry for the gateway wins over a general one. */
export function declareExternals(path: string, text: string, settings: LoadSettings, faults: Faults): Declaration[] {
  const { value, positionOf } = parseYaml(text, path)
  const declared = new Map<string, Declaration>()
  const entries = [...[value ?? []].flat().entries()]
  for (const [index, entry] of [
    ...entries.filter(([, entry]) => !gatewayOf(entry)),
    ...entries.filter(([, entry]) => gatewayOf(entry) === settings.gateway),
  ]) {
    if (isYamlMap(entry) && entry.enabled === false) continue
    const fault = (at: YamlPath, { code, message, hint }: Diagnostic) =>
      faults.add({ code, message, hint, file: path, position: positionOf([index, ...at]) })
    const external = declareExternal(isYamlMap(entry) ? entry : {}, path, settings, fault)
    if (!external) continue
    const twin = declared.get(external.key)
    if (twin && twin.metadata?.gateway === external.metadata?.gateway)
      fault(['name'], { code: 'duplicate-model', message: `${twin.name} is listed twice.`, hint: 'Keep one entry.' })
    declared.set(external.key, external)
  }
  return [...declared.values()]
}

/** Where a file lists an external model. */
export function externalOffset({ object }: Declaration, text: string): number | undefined {
  const names = [...text.matchAll(/\bname\s*:([^\n,}]*)/g)]
  const path = `${object.schema}.${object.name}`.toLowerCase()
  return names.find(([, name = '']) =>
    name
      .replace(/["'`\s]/g, '')
      .toLowerCase()
      .endsWith(path),
  )?.index
}

/** A source's rows and columns are known by name alone, so only a change of a declared type is a change. */
export function externalContent({ key, declaredColumns }: Declaration): Content {
  return {
    rows: { hash: key, reads: [] },
    columns: (declaredColumns ?? []).map(({ name, type }) => ({
      name,
      type,
      hash: digestOf(key, name, meaningOf(type)),
      reads: [],
    })),
    rest: declaredColumns ? undefined : { hash: key },
  }
}
