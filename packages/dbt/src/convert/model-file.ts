import type { Model } from '@weft/core'
import { DIALECTS, typeText } from '@weft/sql'
import type { Audits } from './audits.ts'
import { plainName } from './names.ts'

type Property = readonly [name: string, sql: string | number | boolean | undefined]

const LONGEST_LINE = 80

const given = (properties: readonly Property[]): string[] =>
  properties.flatMap(([name, sql]) => (sql === undefined || sql === '' ? [] : `${name} ${sql}`))

/** On one line if it fits. */
function bracketed(items: readonly string[]): string | undefined {
  const line = `(${items.join(', ')})`
  return items.length === 0
    ? undefined
    : line.length <= LONGEST_LINE
      ? line
      : `(\n${items.map((item) => `    ${item}`).join(',\n')}\n  )`
}

function kindText(model: Model): string {
  const { kind, incremental, file } = model
  const dialect = DIALECTS[model.dialect]
  const { string } = dialect.spelling
  const own: Property[] = []
  if (kind.name === 'VIEW') return kind.managed ? 'MANAGED' : kind.materialized ? 'VIEW (materialized true)' : 'VIEW'
  if (kind.name === 'SEED') {
    const { delimiter, na_values: nulls } = kind.settings
    const settings = [
      'keep_default_na = false',
      `na_values = [${(nulls as string[]).map(string).join(', ')}]`,
      'keep_empty_rows = true',
      ...(delimiter ? [`delimiter = ${string(delimiter)}`] : []),
    ]
    own.push(['path', string(`$root/${file}`)], ['csv_settings', `(${settings.join(', ')})`])
  }
  if ('timeColumn' in kind) own.push(['time_column', plainName(kind.timeColumn.name, dialect)])
  if (kind.name === 'INCREMENTAL_BY_UNIQUE_KEY') {
    const { uniqueKey, strategy = '', whenMatched, mergeFilter, keptColumns = [] } = kind
    own.push(
      ['unique_key', uniqueKey.length > 1 ? bracketed(uniqueKey) : uniqueKey[0]],
      ['strategy', string(strategy)],
      ['when_matched', whenMatched && `(${whenMatched})`],
      ['merge_filter', mergeFilter],
      ['kept_columns', bracketed(keptColumns)],
    )
  }
  if (incremental) {
    const { batchSize, lookback, disableRestatement, onAdditiveChange, onDestructiveChange } = incremental
    const restates = disableRestatement === (kind.name === 'INCREMENTAL_UNMANAGED') ? undefined : disableRestatement
    own.push(
      ['batch_size', batchSize],
      ['lookback', lookback],
      ['forward_only', true],
      ['disable_restatement', restates],
    )
    own.push(
      ['on_additive_change', onAdditiveChange === 'allow' ? undefined : string(onAdditiveChange)],
      ['on_destructive_change', onDestructiveChange === 'error' ? undefined : string(onDestructiveChange)],
    )
  }
  return [kind.name, bracketed(given(own))].filter(Boolean).join(' ')
}

export interface FileParts {
  readonly name: string
  readonly dependsOn: readonly string[]
  readonly audits: Audits
  /** Absent for a seed. */
  readonly query?: string
  /** As its hooks have it. */
  readonly ownName: string
}

/** A file for Weft that declares the same model. */
export function modelFile(model: Model, { name, dependsOn, audits, query, ownName }: FileParts): string {
  const dialect = DIALECTS[model.dialect]
  const { string } = dialect.spelling
  const { grants, source } = model
  const privileges = [...new Set(grants?.wanted.map(({ privilege }) => privilege))]
  const grantees = (wanted: string) =>
    grants?.wanted.flatMap(({ privilege, grantee }) => (privilege === wanted ? string(grantee) : [])).join(', ')
  const properties = given([
    ['name', name],
    ['kind', kindText(model)],
    ['start', model.start && string(model.start)],
    ['interval_unit', model.unit === 'day' ? undefined : string(model.unit)],
    ['allow_partials', model.allowPartials],
    [
      'columns',
      bracketed(
        model.declaredColumns?.map(
          (column) => `${plainName(column.name, dialect)} ${typeText(column.type, dialect)}`,
        ) ?? [],
      ),
    ],
    ['partitioned_by', bracketed(model.partitionedBy ?? [])],
    ...Object.entries({ ...model.storage, ...model.metadata }),
    ['depends_on', bracketed(dependsOn)],
    ['description', model.description && string(model.description)],
    [
      'column_descriptions',
      bracketed(
        Object.entries(model.columnDescriptions ?? {}).map(([column, text]) => `${string(column)} = ${string(text)}`),
      ),
    ],
    ['owner', model.owner && string(model.owner)],
    ['tags', bracketed(model.tags?.map(string) ?? [])],
    ['grants', grants && (bracketed(privileges.map((one) => `${string(one)} = [${grantees(one)}]`)) ?? '()')],
    ['grants_target_layer', grants?.layer === 'all' ? 'all' : undefined],
    ['audits', bracketed(audits.calls)],
  ])
  const { pre, post, virtual } = source.defaults ?? {}
  const ended = (sql: string | undefined) =>
    sql &&
    `${sql.replaceAll(ownName, '@this_model').trim().replace(/;$/, '').replaceAll('\n;\n', ';\n')}\n;`.replace(
      /(?<!--.*)\n;$/,
      ';',
    )
  const rest = [
    ended(post),
    virtual && `ON_VIRTUAL_UPDATE_BEGIN;\n${ended(virtual)}\nON_VIRTUAL_UPDATE_END;`,
    ...audits.blocks,
  ].filter(Boolean)
  const middle = query === undefined ? (pre || post) && '@INSERT_SEED();' : rest.length > 0 ? ended(query) : query
  return `${[`MODEL (\n  ${properties.join(',\n  ')}\n);`, ended(pre), middle, ...rest].filter(Boolean).join('\n\n')}\n`
}
