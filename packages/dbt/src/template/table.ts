import type { Rows, Value } from '@weft/core'
import { typeIn } from '@weft/core/toolkit'
import { hostDecimal, hostFloat, hostFunction, hostObject, hostTuple, type Instance } from '@weft/jinja'
import type { DataType, Dialect } from '@weft/sql'
import { timeValue } from '../python/datetime.ts'
import { taking } from '../values.ts'

function cellOf(value: Value, type: DataType): unknown {
  if (typeof value !== 'string') return typeof value === 'object' && value !== null ? JSON.stringify(value) : value
  const hasDigits = /^[-+]?\.?\d/.test(value)
  switch (type.family) {
    case 'integer':
      return BigInt(value)
    case 'decimal':
    case 'float':
      if (!hasDigits) return hostFloat(Number(value))
      if (type.family === 'float' && type.bits === 32)
        return cellOf(String(Math.fround(Number(value))), { ...type, bits: 64 })
      return /^-?\d+$/.test(value) && type.family === 'decimal'
        ? BigInt(value)
        : hostDecimal(/^-?\d+$/.test(value) ? `${value}.0` : value)
    case 'date':
    case 'timestamp':
      return /^\d{4}-/.test(value) ? timeValue(type.family === 'date' ? 'date' : 'datetime', value) : value
    default:
      return value
  }
}

/** agate's sequences, whose items are also found by name. */
function named(
  type: string,
  names: readonly string[],
  items: readonly unknown[],
  more: Record<string, unknown> = {},
): Instance {
  const item = (key: unknown) => items[names.indexOf(key as string)]
  const methods: Record<string, () => unknown> = {
    values: () => hostTuple(items),
    keys: () => hostTuple(names),
    items: () => hostTuple(names.map((name, i) => hostTuple([name, items[i]]))),
    dict: () => new Map(names.map((name, i) => [name, items[i]])),
  }
  const attributes = (name: string) => {
    if (name === 'get') return taking('key default', (key: unknown, fallback: unknown) => item(key) ?? fallback)
    if (Object.hasOwn(methods, name)) return hostFunction(() => methods[name]?.())
    return Object.hasOwn(more, name) ? more[name] : undefined
  }
  return hostObject({ type, attributes, items: () => items, item })
}

/** The rows of a query as an agate table, and as the tuples that `load_result` gives. */
export function tableValue(
  { columns, rows }: Rows,
  dialect: Dialect,
  log: (text: string) => void,
): { table: Instance; data: unknown[] } {
  const names = columns.map(({ name }) => name)
  const types = columns.map(({ type }) => typeIn(type, dialect))
  const cells = rows.map((row) => types.map((type, i) => cellOf(row[i] ?? null, type)))
  const all = named(
    'MappedSequence',
    [],
    cells.map((row) => named('Row', names, row)),
  )
  const byColumn = names.map((name, i) => {
    const values = cells.map((row) => row[i])
    const distinct = [...new Map(rows.map((row, r) => [JSON.stringify(row[i]), values[r]])).values()]
    return named('Column', [], values, {
      name,
      values_distinct: hostFunction(() => hostTuple(distinct)),
      values_without_nulls: hostFunction(() => hostTuple(values.filter((value) => value !== null))),
    })
  })
  const print = hostFunction(() => {
    log([names, ...rows].map((row) => `| ${row.map((cell) => cell ?? '').join(' | ')} |`).join('\n'))
    return null
  })
  const attributes = {
    rows: all,
    columns: named('MappedSequence', names, byColumn),
    column_names: hostTuple(names),
    print_table: print,
    print_csv: print,
  }
  const table = hostObject({ type: 'Table', attributes, items: () => all.behaviour.items?.() ?? [] })
  return { table, data: cells.map(hostTuple) }
}
