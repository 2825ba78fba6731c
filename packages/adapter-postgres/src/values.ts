import { escapedBytes, type Rows, type Value } from '@weft/core'
import type { Client, FieldDef } from 'pg'
import type { Libraries } from './server.ts'

interface PostgresType {
  readonly name: string
  readonly isArray?: boolean
}

const TEXT_ARRAY = 1009

/** By oid and modifier. These are all that state uses, which spares a round trip. */
const COMMON = { '16/-1': 'boolean', '20/-1': 'bigint', '23/-1': 'integer', '25/-1': 'text' }

const keyOf = ({ dataTypeID, dataTypeModifier }: FieldDef): string => `${dataTypeID}/${dataTypeModifier}`

/** Names the types of results, and reads their text. */
export class Values {
  private readonly types = new Map<string, PostgresType>(Object.entries(COMMON).map(([key, name]) => [key, { name }]))
  private readonly parseArray: (text: string) => Value

  constructor({ pg }: Libraries) {
    this.parseArray = pg.types.getTypeParser(TEXT_ARRAY as never)
  }

  private async learn(client: Client, fields: readonly FieldDef[]): Promise<void> {
    const unknown = fields.filter((field) => !this.types.has(keyOf(field)))
    if (unknown.length === 0) return
    const wanted = unknown.map(({ dataTypeID, dataTypeModifier }) => `(${dataTypeID}, ${dataTypeModifier})`)
    const { rows } = await client.query(
      `SELECT id || '/' || modifier AS key, format_type(oid, modifier) AS name, typcategory AS category
       FROM (VALUES ${wanted.join(', ')}) AS wanted (id, modifier) JOIN pg_type ON oid = id::oid`,
    )
    for (const { key, name, category } of rows)
      this.types.set(key, { name, isArray: category === 'A' && name.endsWith('[]') })
  }

  async rows(client: Client, fields: readonly FieldDef[], rows: readonly (string | null)[][]): Promise<Rows> {
    await this.learn(client, fields)
    const types = fields.map((field) => this.types.get(keyOf(field)) as PostgresType)
    const flags = (value: Value): Value => (Array.isArray(value) ? value.map(flags) : value && value === 't')
    const read = (text: string | null, i: number): Value => {
      const { name, isArray } = types[i] as PostgresType
      if (text !== null && name === 'bytea') return escapedBytes(Buffer.from(text.slice(2), 'hex'))
      const value = text !== null && isArray ? this.parseArray(text) : text
      return name === 'boolean' || name === 'boolean[]' ? flags(value) : value
    }
    return {
      columns: fields.map(({ name }, i) => ({ name, type: types[i]?.name ?? '' })),
      rows: rows.map((row) => row.map(read)),
    }
  }
}
