import { escapedBytes, type ResultColumn, type Value } from '@weft/core'
import type { Column } from 'snowflake-sdk'

const TYPE_NAMES: Readonly<Record<string, string>> = { real: 'FLOAT', text: 'VARCHAR' }

export function columnOf(column: Column): ResultColumn {
  const type = column.getType()
  const named =
    type === 'fixed'
      ? `NUMBER(${column.getPrecision() ?? 38},${column.getScale() ?? 0})`
      : (TYPE_NAMES[type] ?? type.toUpperCase())
  return { name: column.getName(), type: named }
}

/** Without the zeros that fill its fraction to nine digits, or the minutes of a whole hour's offset. */
const timeText = (text: string): string =>
  text.replace(/\.\d+/, (fraction) => fraction.replace(/\.?0*$/, '')).replace(/([+-]\d\d):00$/, '$1')

export function valueIn(cell: unknown, { type }: ResultColumn): Value {
  if (cell === null || cell === undefined) return null
  if (typeof cell === 'boolean') return cell
  if (cell instanceof Uint8Array) return escapedBytes(cell)
  const text = String(cell)
  if (type === 'FLOAT') return String(Number(text.replace(/^(-?)inf$/i, '$1Infinity')))
  return type.startsWith('TIME') ? timeText(text) : text
}
