import { hash, randomUUID } from 'node:crypto'
import type { Model, Workspace } from '@weft/core'
import type { Facts } from '../declare/declare.ts'
import type { Node } from '../project/node.ts'
import { isMap, type Json, type JsonMap } from '../values.ts'

/** The release of dbt whose files these are like. Readers choose their parser by it. */
const DBT_VERSION = '1.11.0'

export const metadataOf = (schema: string, now: number) => ({
  dbt_schema_version: `https://schemas.getdbt.com/dbt/${schema}.json`,
  dbt_version: DBT_VERSION,
  generated_at: new Date(now).toISOString(),
  invocation_id: randomUUID(),
  env: {},
})

export const packageOf = ({ name }: Workspace): string => name.replace(/\W/g, '_')

export const factsOf = ({ origin }: Model): Facts | undefined => origin?.facts as Facts | undefined

export function modelIdOf(model: Model, own: string): string {
  const type = { SEED: 'seed', EXTERNAL: 'source', AUDIT: 'test' }[model.kind.name as string] ?? 'model'
  return factsOf(model)?.id ?? `${type}.${model.project?.replace(/\W/g, '_') ?? own}.${model.name}`
}

/** A model's audits of one name are one test. */
export function auditIdOf(model: Model, audit: string, own: string): string {
  const test = factsOf(model)?.tests.find(([name]) => audit === name || audit === `${name} (warn_if)`)
  return test?.[2] ?? `test.${factsOf(model)?.package ?? own}.${audit}.${model.name}`
}

export function testMetadataOf({ test }: Node): JsonMap | undefined {
  if (!test) return undefined
  const { of, name, namespace = null, args } = test
  const subject = of.source
    ? `source('${of.source}', '${of.name}')`
    : `ref('${of.name}'${of.version ? `, version='${of.version}'` : ''})`
  return { name, namespace, kwargs: { ...args, model: `{{ get_where_subquery(${subject}) }}` } }
}

/** As Python prints it once its keys are sorted and each value is made text, which is what dbt hashes. */
function hashed(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(hashed).join(', ')}]`
  if (isMap(value) && !('$number' in value))
    return `{${Object.keys(value)
      .sort()
      .map((key) => `${hashed(key)}: ${hashed(value[key])}`)
      .join(', ')}}`
  const words = { true: 'True', false: 'False', null: 'None' }
  const text =
    typeof value === 'string'
      ? value
      : isMap(value)
        ? String(value.$number)
        : (words[String(value) as 'null'] ?? String(value))
  const escaped = text.replace(/[\\\n\t\r]/g, (sign) => JSON.stringify(sign).slice(1, -1))
  return text.includes("'") && !text.includes('"') ? `"${escaped}"` : `'${escaped.replaceAll("'", "\\'")}'`
}

export function testIdOf(node: Node): string {
  const metadata = testMetadataOf(node)
  return `test.${node.owner.name}.${node.name}${metadata ? `.${hash('md5', node.name + hashed(metadata)).slice(-10)}` : ''}`
}
