import { type DataType, type Dialect, parseType, parseWhole, UNKNOWN } from '@weft/sql'
import type { Rows, Value } from '../adapter.ts'
import { quietly } from '../project/faults.ts'
import { DAY } from '../time/units.ts'
import { toLocal } from '../time/zones.ts'
import type { Row } from './definitions.ts'

export const isNested = ({ family }: DataType): boolean => ['array', 'struct', 'map', 'json'].includes(family)

export const escapedBytes = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex').replace(/../g, '\\x$&')

const SPECIAL_FLOATS: Readonly<Record<string, number>> = { inf: Infinity, '-inf': -Infinity }

/** Decimals, dates and times stay text, since a number or a Date would lose digits. */
function valueFrom(value: Value, type: DataType): unknown {
  if (value === null) return null
  switch (type.family) {
    case 'integer':
      return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(String(value))
    case 'float':
      return SPECIAL_FLOATS[String(value)] ?? Number(value)
    case 'json':
      return typeof value === 'string' ? JSON.parse(value) : value
    case 'array':
      return Array.isArray(value) ? value.map((item) => valueFrom(item, type.element)) : value
    case 'struct':
    case 'map':
      return Object.fromEntries(
        Object.entries(value).map(([key, item], i) => [
          key,
          valueFrom(item, type.family === 'map' ? type.value : (type.fields[i]?.type ?? UNKNOWN)),
        ]),
      )
    default:
      return value
  }
}

/** A warehouse's rows as code gets them: objects of JavaScript's own values. */
export function objectsOf({ columns, rows }: Rows, dialect: Dialect): Row[] {
  const types = columns.map(({ type }) => quietly(() => parseWhole(type, dialect, parseType)) ?? UNKNOWN)
  return rows.map((row) => {
    const object: Record<string, unknown> = {}
    for (const [i, { name }] of columns.entries()) object[name] = valueFrom(row[i] ?? null, types[i] ?? UNKNOWN)
    return object
  })
}

/** Gives nothing for a value that has no text of the type. A cast would round a fraction in silence. */
function scalarText(value: unknown, type: DataType, zone: string | undefined): string | undefined {
  const { family } = type
  if (value instanceof Date) {
    const at = value.getTime()
    if (Number.isNaN(at)) return undefined
    // Midnight in UTC is how JavaScript spells a date.
    if (family === 'date') return new Date(at % DAY ? toLocal(at, zone) : at).toISOString().replace(/T.*/, '')
    return type.family === 'timestamp' && !type.zoned ? value.toISOString().slice(0, -1) : value.toISOString()
  }
  if (value instanceof Uint8Array) return family === 'bytes' ? escapedBytes(value) : undefined
  if (family === 'integer' && typeof value === 'number' && !Number.isSafeInteger(value)) return undefined
  if (family === 'integer' && typeof value === 'string' && /\.\d*[1-9]/.test(value)) return undefined
  return ['string', 'number', 'bigint', 'boolean'].includes(typeof value) ? String(value) : undefined
}

/** Not a list, a promise, a Map or the like, whose content is not in its keys. */
export const isRecord = (value: unknown): value is Row => Object.prototype.toString.call(value) === '[object Object]'

const joined = (open: string, items: readonly (string | undefined)[], close: string) =>
  items.includes(undefined) ? undefined : open + items.join() + close

/** Unlike JSON.stringify, it keeps large integers, NaN and the content of a Map or a Set. */
function jsonText(value: unknown, type: DataType, zone: string | undefined): string | undefined {
  if (value === null || value === undefined) return 'null'
  const isJson = type.family === 'json'
  if (Array.isArray(value) || value instanceof Set) {
    const element = type.family === 'array' ? type.element : type
    const items = [...value].map((item) => jsonText(item, element, zone))
    return isJson || type.family === 'array' ? joined('[', items, ']') : undefined
  }
  if (value instanceof Map || isRecord(value)) {
    if (isJson && 'toJSON' in value) return JSON.stringify(value)
    const entries = (value instanceof Map ? [...value] : Object.entries(value)).filter(([, item]) => item !== undefined)
    const pair = (key: unknown, item: unknown, of: DataType) =>
      joined(`${JSON.stringify(String(key))}:`, [jsonText(item, of, zone)], '')
    if (isJson || type.family === 'map')
      return joined(
        '{',
        entries.map(([key, item]) => pair(key, item, type.family === 'map' ? type.value : type)),
        '}',
      )
    if (type.family !== 'struct') return undefined
    const given = new Map(entries.map(([key, item]) => [String(key).toLowerCase(), item]))
    const names = type.fields.map(({ name }) => name?.name.toLowerCase())
    if ([...given.keys()].some((key) => !names.includes(key))) return undefined
    return joined(
      '{',
      type.fields.map((field, i) => pair(field.name?.name, given.get(names[i] ?? ''), field.type)),
      '}',
    )
  }
  const text = isJson || !isNested(type) ? scalarText(value, type, zone) : undefined
  const isBare = isJson && (typeof value === 'bigint' || typeof value === 'boolean' || Number.isFinite(value))
  return isBare ? text : JSON.stringify(text)
}

/** The text that a warehouse casts to a column's type. Gives nothing for a value that has no such text. */
export function textFor(value: unknown, type: DataType, zone: string | undefined): string | null | undefined {
  if (value === null || value === undefined) return null
  return isNested(type) ? jsonText(value, type, zone) : scalarText(value, type, zone)
}
