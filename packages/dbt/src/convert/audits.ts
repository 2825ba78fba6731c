import type { Model } from '@weft/core'
import type { AuditUse } from '@weft/core/toolkit'
import type { Node } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import { textOf, textsOf } from '../values.ts'
import type { Names } from './names.ts'

export interface Audits {
  /** For the MODEL block. */
  readonly calls: readonly string[]
  /** An AUDIT block with its query, for each that is not built in. */
  readonly blocks: readonly string[]
}

/** The built-in audit that does what one of dbt's own tests does, with its arguments. */
function builtIn(
  { test, config }: Node,
  others: readonly Node[],
  { macros, dialect }: DbtProject,
): string[] | undefined {
  const { name, column = '', namespace, args } = test ?? {}
  const isPlain =
    /^\w+$/.test(column) &&
    !namespace &&
    !macros.overrides(`test_${name}`) &&
    !(config.limit ?? config.fail_calc ?? config.warn_if ?? config.error_if)
  if (!isPlain) return undefined
  // dbt's unique lets NULL repeat.
  const mayBeNull =
    name === 'unique' &&
    !others.some(
      (other) =>
        other.test?.name === 'not_null' &&
        other.test.column === column &&
        other.config.severity === 'error' &&
        !other.config.where,
    )
  const conditions = [
    ...(config.where ? [`(${textOf(config.where)})`] : []),
    ...(mayBeNull ? [`${column} IS NOT NULL`] : []),
  ]
  const condition = conditions.length > 0 ? [`condition := ${conditions.join(' AND ')}`] : []
  if (name === 'not_null' || name === 'unique')
    return [name === 'unique' ? 'unique_values' : name, `columns := ${column}`, ...condition]
  const values = textsOf(args?.values)
  if (name !== 'accepted_values' || !Array.isArray(args?.values) || values.some((value) => /[{']/.test(value)))
    return undefined
  return [
    name,
    `column := ${column}`,
    `is_in := (${values.map((value) => (args.quote === false ? value : dialect.spelling.string(value))).join(', ')})`,
    ...condition,
  ]
}

function severityOf({ blocking, thresholds }: AuditUse): string[] {
  const limits = Object.entries({ warn_above: thresholds?.warnAbove, error_above: thresholds?.errorAbove })
  return thresholds
    ? limits.flatMap(([key, limit]) => (limit ? `${key} := ${limit.amount}` : []))
    : blocking
      ? []
      : ['blocking := false']
}

function tidied(sql: string): string {
  const lines = sql.split('\n').filter((line) => line.trim())
  const margin = Math.min(...lines.map((line) => line.search(/\S/)))
  return lines.map((line) => line.slice(margin).trimEnd()).join('\n')
}

/** A model's tests as audits. None of them may wait for the warehouse. */
export function auditsOf(model: Model, tests: readonly Node[], project: DbtProject, names: Names): Audits {
  const [calls, blocks]: [string[], string[]] = [[], []]
  const taken = new Set<string>()
  for (const use of model.audits) {
    const test = tests.find(({ name }) => name === use.name)
    const [known, ...args] = (test && builtIn(test, tests, project)) ?? []
    let name = known ?? use.name.replace(/\W+/g, '_').replace(/_+$/, '').toLowerCase()
    while (!known && taken.has(name)) name += '_too'
    taken.add(name)
    const all = [...args, ...severityOf(use)]
    calls.push(all.length > 0 ? `${name}(${all.join(', ')})` : name)
    if (!known)
      blocks.push(
        `AUDIT (name ${name});\n\n${tidied(names.shortened(use.body?.text ?? ''))}\n;`.replace(/(?<!--.*)\n;$/, ';'),
      )
  }
  return { calls, blocks }
}
