import type { AuditUse, Thresholds } from '@weft/core/toolkit'
import type { Dialect } from '@weft/sql'
import { columnsOf, type Node } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import { nameOf, quotedIn } from '../template/relation.ts'
import { type JsonMap, listOf, mapOf, optionalText, textOf, textsOf, unsupported } from '../values.ts'
import { enforcesContract } from './kinds.ts'

/** One audit of a test. Its query goes between `before` and `after`. */
export interface Verdict extends Pick<AuditUse, 'name' | 'blocking' | 'thresholds'> {
  readonly before: string
  readonly after: string
}

/** How many rows a condition lets pass, if it is that simple. */
function allowedBy(condition: string): number | undefined {
  const [, sign, count] = /^\s*(!=|<>|>=?)\s*(\d+)\s*$/.exec(condition) ?? []
  const allowed = sign === '>' ? Number(count) : sign === '>=' ? Number(count) - 1 : count === '0' ? 0 : undefined
  return allowed !== undefined && allowed >= 0 ? allowed : undefined
}

export function verdictsOf({ config }: Node, name: string): Verdict[] {
  const [calculation, warnIf, errorIf] = [
    config.fail_calc ?? 'count(*)',
    config.warn_if ?? '!= 0',
    config.error_if ?? '!= 0',
  ].map(textOf) as [string, string, string]
  const blocking = textOf(config.severity).toLowerCase() !== 'warn'
  const limit = optionalText(config.limit)
  const [before, after] = limit ? ['select * from (\n', `\n) as dbt_internal_test limit ${limit}`] : ['', '']
  const [warnAbove, errorAbove] = [allowedBy(warnIf), blocking ? allowedBy(errorIf) : 0]
  if (/^\s*count\(\*\)\s*$/i.test(calculation) && warnAbove !== undefined && errorAbove !== undefined) {
    const rows = (amount: number) => ({ amount, percent: false })
    const lowest = blocking ? Math.min(warnAbove, errorAbove) : warnAbove
    const thresholds: Thresholds = { warnAbove: rows(lowest), errorAbove: blocking ? rows(errorAbove) : undefined }
    return [{ name, blocking, before, after, thresholds: lowest + errorAbove > 0 ? thresholds : undefined }]
  }
  const when = (condition: string) => ({
    before: `select * from (select ${calculation} as failures from (\n${before}`,
    after: `${after}\n) as dbt_internal_test) as counted where ${condition}`,
  })
  if (!blocking) return [{ name, blocking, ...when(`failures ${warnIf}`) }]
  const warns = config.warn_if !== undefined || errorIf.replace(/\s/g, '').match(/^(>|>=)/) !== null
  return [
    { name, blocking, ...when(`failures ${errorIf}`) },
    ...(warns
      ? [{ name: `${name} (warn_if)`, blocking: false, ...when(`failures ${warnIf} and not (failures ${errorIf})`) }]
      : []),
  ]
}

/** A model's own statement must not end a query that is put inside another. */
export const withoutEnding = (sql: string): string => sql.replace(/;\s*$/, '')

const columnSql = (column: JsonMap, dialect: Dialect): string =>
  column.quote ? quotedIn(dialect, textOf(column.name)) : textOf(column.name)

/** The list that puts a contract's columns in its order. BigQuery's nested fields go with their parents. */
export function contractList(columns: readonly JsonMap[], dialect: Dialect): string {
  return [
    ...new Set(columns.map((column) => columnSql({ ...column, name: textOf(column.name).split('.')[0] }, dialect))),
  ].join(', ')
}

/** The constraints of a contract, as audits. BigQuery and Snowflake enforce only NOT NULL, so the others warn there. */
export function constraintAudits(node: Node, project: DbtProject): AuditUse[] {
  const { entry, config, file } = node
  const { dialect } = project
  if (!entry || !enforcesContract(config) || ['view', 'ephemeral'].includes(textOf(config.materialized))) return []
  const table = nameOf(node.relation, dialect)
  const all = [
    ...columnsOf(node).flatMap((column) =>
      listOf(column.constraints).map((one): JsonMap => ({ columns: [columnSql(column, dialect)], ...mapOf(one) })),
    ),
    ...listOf(entry.value.constraints).map(mapOf),
  ]
  return all.flatMap(({ type, name, columns: written, expression, to, to_columns }) => {
    const columns = textsOf(written)
    const present = columns.map((column) => `${column} is not null`).join(' and ')
    const lacking = `select * from ${table} where not (${present})`
    const repeated = `select ${columns.join(', ')}, count(*) as n_records from ${table} where ${present} group by ${columns.join(', ')} having count(*) > 1`
    const orphaned = () => {
      const [, named, listed = ''] = /^(.*?)\s*\((.*)\)\s*$/.exec(optionalText(expression) ?? '') ?? []
      const [parent] = to ? project.named(entry, [textOf(to)]) : []
      const others = to ? textsOf(to_columns) : listed.split(',')
      const same = columns.map((column, i) => `parent.${others[i]?.trim()} = child.${column}`).join(' and ')
      return `select * from ${table} as child where ${present} and not exists (select 1 from ${parent ? nameOf(parent.relation, dialect) : named} as parent where ${same})`
    }
    const queries: Record<string, () => string[]> = {
      not_null: () => [lacking],
      unique: () => [repeated],
      primary_key: () => [lacking, repeated],
      check: () => [`select * from ${table} where not (${textOf(expression)})`],
      foreign_key: () => [orphaned()],
    }
    if (!Object.hasOwn(queries, textOf(type)))
      throw unsupported(file, `a constraint of type ${textOf(type)}`, 'Write it as a test, or in a post-hook.')
    const blocking = type === 'not_null' || dialect.name === 'duckdb' || dialect.name === 'postgres'
    const label = optionalText(name) ?? ['constraint', type, ...columns].join('_').replace(/\W/g, '')
    return (queries[textOf(type)]?.() ?? []).map((text) => ({
      name: label,
      blocking,
      args: {},
      body: { text, dialect: dialect.name },
    }))
  })
}
