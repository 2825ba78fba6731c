import { DIALECTS, type Dialect, identifier, type Name, SqlError, type Token, tokenText } from '@weft/sql'
import {
  type AuditDefinition,
  readAuditDefinition,
  readAuditUses,
  standaloneThresholds,
} from '../audits/definitions.ts'
import { argumentsOf, kindCall } from '../code/arguments.ts'
import { findIn } from '../code/library.ts'
import type { Program } from '../code/program.ts'
import { readGrants } from '../grants/read-grants.ts'
import { environmentOf } from '../macros/environment.ts'
import { expand } from '../macros/expand.ts'
import {
  type Fragment,
  fragmentOf,
  itemsOf,
  joinWith,
  plainText,
  splitAt,
  symbol,
  unbracketed,
} from '../macros/fragments.ts'
import { MacroScope, Usage } from '../macros/scope.ts'
import { EPOCH } from '../macros/time-variables.ts'
import { keyOf, objectNamed, objectOn, shownName } from '../names.ts'
import { quietly, reporting, SettingError } from '../project/faults.ts'
import { type LoadSettings, predefinedOf } from '../project/settings.ts'
import type { AuditUse, Declaration, ModelSource } from './model.ts'
import { Properties, pairsOf, sqlOfPairs } from './properties.ts'
import { type KindSettings, readKind } from './read-kind.ts'
import {
  METADATA,
  MODEL,
  readColumns,
  readSchedule,
  reportUnavailable,
  STANDALONE_AUDIT,
  STORAGE,
  written,
  writtenDialect,
} from './read-properties.ts'
import { readSignals } from './read-signals.ts'
import { blockOf, defineAll, type ModelFile, readModelSource } from './sql-file.ts'
import { readerOf, withFoldedNames } from './written-dialect.ts'

/** These are expanded where they are used, with the model's table and the batch's times. */
const EXPANDED_LATER = new Set([
  'audits',
  'physical_properties',
  'table_properties',
  'virtual_properties',
  'session_properties',
  'signals',
  'ready_when',
  'ready_until',
  'blueprints',
])

export interface FileToDeclare {
  readonly path: string
  readonly text: string
  readonly program?: Program
  /** The keyword of its first block. */
  readonly block: 'MODEL' | 'AUDIT'
}

/** The dialect that a file's first block names. It decides how the file is divided into tokens, so it is found first. */
export function dialectOfFile(text: string, fallback: Dialect): Dialect {
  // Of a string, only its first word is kept, which is all that a dialect's name needs.
  const code = text.replace(/--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'(\w*)[^']*'|"(\w*)[^"]*"/g, ' $1$2')
  const header = /\b(?:MODEL|AUDIT)\s*\([^;]*/i.exec(code)?.[0] ?? ''
  return readerOf(/[(,]\s*dialect\s+(\w+)/i.exec(header)?.[1] ?? '') ?? fallback
}

export function loadingScope(settings: LoadSettings, dialect: Dialect, blueprint?: Record<string, string>): MacroScope {
  const { variables, jinjaMacros, library } = settings
  const context = {
    dialect,
    variables,
    blueprint,
    predefined: predefinedOf(settings),
    jinjaMacros,
    library,
    times: EPOCH,
  }
  return new MacroScope({ ...context, stage: 'loading', columnsOf: () => undefined }, new Usage())
}

function sourceOf(
  { text, program }: FileToDeclare,
  settings: LoadSettings,
  scope: MacroScope,
  declared: Pick<Declaration, 'kind' | 'audits'>,
): ModelSource {
  const { pre_statements: pre, post_statements: post, on_virtual_update: virtual } = settings.modelDefaults
  const defaults = (pre ?? post ?? virtual) && {
    pre: pre?.join(';\n'),
    post: post?.join(';\n'),
    virtual: virtual?.join(';\n'),
  }
  const texts = [program?.sql ?? text, ...Object.values(defaults ?? {}), ...auditTexts(declared.audits)]
  return {
    text,
    program,
    blueprint: scope.context.blueprint,
    ...environmentOf(texts, settings, program?.module.text),
    predefined: { ...predefinedOf(settings), model_kind_name: declared.kind.name },
    defaults,
  }
}

export const auditTexts = (audits: readonly AuditUse[]): (string | undefined)[] =>
  audits.flatMap(({ args, body }) => [...Object.values(args), body?.text])

function readName(p: Properties, file: FileToDeclare, settings: LoadSettings, at: number): Name | undefined {
  if (!p.has('name') && settings.inferNames)
    return file.path
      .replace(/\.sql$/i, '')
      .split('/')
      .slice(1)
      .slice(-3)
      .map(identifier)
  if (!p.has('name')) return p.fault(at, 'This model has no name.', 'Start its file with MODEL (name schema.table);')
  const name = p.value('name', (value) => p.tableName(value))
  if (!name || file.block === 'AUDIT' || name.length === 2 || name.length === 3) return name
  return p.fault(
    p.at('name'),
    "A model's name needs a schema and a table.",
    'Write it as schema.table, or catalog.schema.table.',
  )
}

/** The block with its macros expanded, apart from those that wait for a table and its times. */
function expandedBlock(block: Fragment, parts: ModelFile, scope: MacroScope): Fragment {
  // A definition may need more than is known yet. If it is faulty, rendering the query says so.
  for (const chunk of parts.body) quietly(() => defineAll([chunk], scope))
  const pairs = splitAt(block, ',').map((pair) =>
    EXPANDED_LATER.has(pair[0]?.value.toLowerCase() ?? '') ? pair : expand(pair, scope),
  )
  return joinWith(pairs, symbol(',', 0))
}

function declareOne(
  file: FileToDeclare,
  parts: ModelFile,
  block: Fragment,
  scope: MacroScope,
  settings: LoadSettings,
  report: (error: SqlError) => void,
): Declaration | undefined {
  const { dialect } = scope.context
  const tokens = expandedBlock(block, parts, scope)
  const dialectText = writtenDialect(new Properties(tokens, file.block, dialect, report), settings)
  const p = new Properties(withFoldedNames(tokens, dialect, dialectText), file.block, dialect, report)
  p.allow(file.block === 'MODEL' ? MODEL : STANDALONE_AUDIT)
  if (!(p.flag('enabled') ?? settings.modelDefaults.enabled ?? true) || p.flag('skip')) return undefined
  const start = parts.header?.start ?? 0
  const name = readName(p, file, settings, start)
  const read = file.block === 'AUDIT' ? { kind: { name: 'AUDIT' } as const } : readKind(p, settings)
  // A stand-in for a faulty kind lets the rest be checked, and brings no faults of its own.
  const { kind, incremental }: KindSettings = read ?? {
    kind: { name: parts.body.length > 0 ? 'EMBEDDED' : 'EXTERNAL' },
  }
  if (read) reportUnavailable(p, settings, kind)
  if (kind.name === 'CUSTOM') {
    const params = findIn(settings.library, 'kind', kind.materialization)?.definition.params
    reporting(report, () => argumentsOf(kindCall(kind, scope, p.at('kind') ?? start), params))
  }
  const inline: Record<string, AuditDefinition> = {}
  for (const chunks of parts.audits) {
    const audit = readAuditDefinition(chunks, file, dialect, report)
    if (audit) inline[audit.name] = audit
  }
  const defaultAudits = file.block === 'MODEL' && kind.name !== 'EMBEDDED' ? (settings.modelDefaults.audits ?? []) : []
  const defined = { ...settings.audits, ...inline }
  const inDefaults = (error: SqlError) => report(new SettingError('model_defaults.audits', error))
  const defaultCalls = defaultAudits.flatMap(
    (text) => reporting(inDefaults, () => [fragmentOf(text, dialect, 0)]) ?? [],
  )
  const audits = [
    ...readAuditUses(defaultCalls, defined, scope, inDefaults),
    ...readAuditUses(p.value('audits', itemsOf) ?? [], defined, scope, report),
  ]
  const partitionedBy = p.expressions('partitioned_by')
  if (
    !partitionedBy &&
    (kind.name === 'INCREMENTAL_BY_PARTITION' || ('insertOverwrite' in kind && kind.insertOverwrite))
  ) {
    p.fault(
      p.at('kind'),
      'This kind replaces partitions, so it needs partitioned_by.',
      'Add partitioned_by (column) to the model.',
    )
  }
  const leading = parts.comments.filter((comment) => comment.start < start).map(({ text }) => text.trim())
  const descriptions = p.pairs('column_descriptions')
  const metadata = written(p, [...METADATA, 'defaults'], settings.modelDefaults)
  const properties = {
    kind,
    incremental,
    ...readSchedule(p, settings, incremental !== undefined),
    declaredColumns: readColumns(p),
    partitionedBy,
    dependsOn: p.list('depends_on', (item) => keyOf(objectNamed(p.tableName(item), dialect, settings.defaultCatalog))),
    stamp: p.text('stamp'),
    physicalSchema: p.text('physical_schema_override'),
    storage: written(p, STORAGE, settings.modelDefaults),
    audits,
    thresholds: file.block === 'AUDIT' ? standaloneThresholds(p) : undefined,
    grants: readGrants(p, kind),
    signals: readSignals(p, scope),
    description: p.text('description') ?? (leading.join('\n') || undefined),
    columnDescriptions:
      descriptions && Object.fromEntries([...descriptions].map(([column, text]) => [column, plainText(text)])),
    owner: p.text('owner') ?? settings.modelDefaults.owner,
    tags: p.list('tags', plainText),
    metadata: dialectText ? { ...metadata, dialect: dialectText } : metadata,
  }
  if (!name) return undefined
  const object = objectNamed(name, dialect, settings.defaultCatalog)
  const identity = {
    key: keyOf(object),
    name: shownName(object, settings.defaultCatalog),
    object: objectOn(object, dialect, settings),
    file: file.path,
    project: settings.project,
    at: p.at('name') ?? start,
  }
  return { ...identity, dialect: dialect.name, ...properties, source: sourceOf(file, settings, scope, properties) }
}

function blueprintsOf(block: Fragment, scope: MacroScope): (Record<string, string> | undefined)[] {
  const pair = splitAt(block, ',').find((tokens) => tokens[0]?.key === 'BLUEPRINTS')
  if (!pair) return [undefined]
  const value = expand(pair.slice(1), scope)
  const items = itemsOf(value)
  const isOne = (item: readonly Token[]) => !unbracketed(item)
  // `(a := 1, b := 2)` is one blueprint, and `(a := 1, a := 2)` is two.
  const repeats = new Set(items.map((item) => tokenText(item.slice(0, 1)))).size < items.length
  return (items.every(isOne) && !repeats ? [value] : items).map((item) => sqlOfPairs(pairsOf(item)))
}

/** The models that a file declares: none if it is empty or disabled, and one for each blueprint. */
export function declareFile(
  file: FileToDeclare,
  settings: LoadSettings,
  report: (error: SqlError) => void,
): Declaration[] {
  const dialect = dialectOfFile(file.program?.sql ?? file.text, DIALECTS[settings.dialect])
  const parts = readModelSource(file, dialect, file.block)
  if (!parts.header && parts.body.length === 0) return []
  if (!parts.header && !settings.inferNames) {
    throw new SqlError(
      'bad-model',
      'This file has no MODEL block.',
      parts.body[0]?.start,
      'Start it with MODEL (name schema.table);',
    )
  }
  const block = (parts.header && blockOf(parts.header, file.block)) ?? []
  return blueprintsOf(block, loadingScope(settings, dialect)).flatMap(
    (blueprint) => declareOne(file, parts, block, loadingScope(settings, dialect, blueprint), settings, report) ?? [],
  )
}
