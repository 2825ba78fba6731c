import type { LateHost } from '@weft/core/toolkit'
import { DIALECTS } from '@weft/sql'
import { translatedType } from '../template/column.ts'
import { mapOf, optionalText, textOf } from '../values.ts'
import type { Bundle } from './bundle.ts'

/** The name of the audit. */
export const CONTRACT = 'contract'

/** A query with a row for each column in which a model's query and its contract differ. Sizes do not count. */
export async function contractBreaches(query: string, { node, project }: Bundle, host: LateHost): Promise<string> {
  const dialect = DIALECTS[project.dialect]
  const typesOf = async (sql: string) =>
    (await host.run(`select * from (\n${sql}\n) as weft_rows limit 0`, dialect.name, 0)).columns.map(
      ({ name, type }) => [name.toLowerCase(), type.replace(/\([\d, ]+\)/g, '')] as const,
    )
  const promised = Object.values(mapOf(node.columns)).map(mapOf)
  const isNested = (name: string) => promised.some((column) => textOf(column.name).toLowerCase().startsWith(`${name}.`))
  const flat = promised.filter(
    ({ name, data_type }) =>
      !textOf(name).includes('.') && !isNested(textOf(name).toLowerCase()) && optionalText(data_type),
  )
  const typeOf = (type: string) =>
    mapOf(node.config.contract).alias_types === false ? type : translatedType(type, dialect)
  const casts =
    flat.length > 0
      ? await typesOf(
          `select ${flat.map(({ data_type }, i) => `cast(null as ${typeOf(textOf(data_type))}) as c${i}`).join(', ')}`,
        )
      : []
  const wanted = new Map(flat.map(({ name }, i) => [textOf(name).toLowerCase(), casts[i]?.[1]]))
  const given = new Map(await typesOf(query))
  const breaches = [...new Set([...wanted.keys(), ...given.keys()])].filter(
    (name) => !isNested(name) && wanted.get(name) !== given.get(name),
  )
  const { string } = dialect.spelling
  const row = (name: string) =>
    `select ${string(name)} as column_name, ${string(given.get(name) ?? 'missing')} as in_query, ${string(wanted.get(name) ?? 'missing')} as in_contract`
  return breaches.map(row).join(' union all ') || `select * from (${row('')}) as weft_rows where false`
}
