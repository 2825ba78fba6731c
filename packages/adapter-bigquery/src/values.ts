import { escapedBytes, type Rows, spellingOf, type TextRow, type Value } from '@weft/core'

export const sql = spellingOf('bigquery')

export interface Field {
  readonly name: string
  readonly type: string
  readonly mode?: string
  readonly fields?: readonly Field[]
}

interface Row {
  readonly f: readonly { readonly v: unknown }[]
}

export interface Page {
  readonly jobComplete?: boolean
  readonly schema?: { readonly fields?: readonly Field[] }
  readonly rows?: readonly Row[]
  readonly pageToken?: string
}

/** Otherwise a timestamp comes as a float. */
export const EXACT_TIMES = { 'formatOptions.useInt64Timestamp': true }

/** The API still uses the names of the legacy dialect. */
const TYPE_NAMES: Readonly<Record<string, string>> = { INTEGER: 'INT64', FLOAT: 'FLOAT64', BOOLEAN: 'BOOL' }

function typeOf({ type, mode, fields }: Field): string {
  const own = fields
    ? `STRUCT<${fields.map((field) => `${sql.name(field.name)} ${typeOf(field)}`).join(', ')}>`
    : (TYPE_NAMES[type] ?? type)
  return mode === 'REPEATED' ? `ARRAY<${own}>` : own
}

function timestampText(text: string): string {
  const micros = BigInt(text)
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n
  const seconds = new Date(Number((micros - fraction) / 1000n)).toISOString().slice(0, 19).replace('T', ' ')
  return `${seconds}${`.${String(fraction).padStart(6, '0')}`.replace(/\.?0*$/, '')}+00`
}

function valueIn(cell: unknown, field: Field): Value {
  const { type, mode, fields } = field
  if (cell === null || cell === undefined) return null
  if (mode === 'REPEATED') return (cell as Row['f']).map(({ v }) => valueIn(v, { ...field, mode: undefined }))
  if (fields) return Object.fromEntries(fields.map((inner, i) => [inner.name, valueIn((cell as Row).f[i]?.v, inner)]))
  const text = String(cell)
  switch (TYPE_NAMES[type] ?? type) {
    case 'BOOL':
      return text === 'true'
    case 'FLOAT64':
      return String(Number(text))
    case 'TIMESTAMP':
      return timestampText(text)
    case 'DATETIME':
      return text.replace('T', ' ')
    case 'BYTES':
      return escapedBytes(Buffer.from(text, 'base64'))
    default:
      return text
  }
}

export function rowsOf({ schema, rows = [] }: Page): Rows {
  const fields = schema?.fields ?? []
  return {
    columns: fields.map((field) => ({ name: field.name, type: typeOf(field) })),
    rows: rows.map(({ f }) => fields.map((field, i) => valueIn(f[i]?.v, field))),
  }
}

/** A row as a line of a load job. Numbers stay text, which BigQuery reads exactly. */
export function jsonLine(row: TextRow, columns: Rows['columns']): string {
  const pairs = columns.flatMap(({ name, type }, i) => {
    const text = row[i] ?? null
    if (text === null) return []
    const plain = type === 'BYTES' ? Buffer.from(text).toString('base64') : text
    // JSON has line breaks only between its tokens.
    return `${JSON.stringify(name)}:${/^(JSON|ARRAY|STRUCT)/.test(type) ? text.replace(/[\r\n]/g, ' ') : JSON.stringify(plain)}`
  })
  return `{${pairs.join()}}\n`
}
