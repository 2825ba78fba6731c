import { charge, chargeText, checkTextLength } from '../limits.ts'
import { Dict, Instance, Undefined, type Value } from './values.ts'

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t', '\\': '\\\\', "'": "\\'" }

/** Python's `str`. */
export function toText(value: Value): string {
  if (typeof value === 'string') return value
  if (value instanceof Instance && value.behaviour.text) return value.behaviour.text()
  return value instanceof Undefined ? '' : repr(value)
}

export function repr(value: Value, enclosing: readonly Value[] = []): string {
  if (typeof value === 'string') return quote(value)
  if (typeof value === 'bigint') return String(value)
  if (typeof value === 'number') return floatText(value)
  if (typeof value === 'boolean') return value ? 'True' : 'False'
  if (value === null) return 'None'
  if (value instanceof Undefined) return 'Undefined'
  if (value instanceof Instance)
    return value.behaviour.repr?.() ?? value.behaviour.text?.() ?? `<${value.behaviour.type}>`
  if (enclosing.includes(value)) return value instanceof Dict ? '{...}' : '[...]'
  const path = [...enclosing, value]
  const show = (item: Value) => repr(item, path)
  if (value instanceof Dict) return `{${join(value.entries(), ', ', ([key, item]) => `${show(key)}: ${show(item)}`)}}`
  if (Array.isArray(value)) return `[${join(value, ', ', show)}]`
  if (value.label) return value.label
  if (value.type === 'generator') return '<generator object>'
  const items = join(value.items, ', ', show)
  return value.type === 'tuple' ? `(${items}${value.items.length === 1 ? ',' : ''})` : `${value.type}([${items}])`
}

/** Joins within the limits, stopping before the memory is spent. */
export function join<T>(items: readonly T[], separator: string, show: (item: T) => string): string {
  charge(items.length)
  let length = 0
  const parts = items.map((item) => {
    const part = show(item)
    length += part.length + separator.length
    checkTextLength(length)
    return part
  })
  chargeText(length)
  return parts.join(separator)
}

export function repeat(text: string, count: number): string {
  if (count <= 0) return ''
  checkTextLength(text.length * count)
  chargeText(text.length * count)
  return text.repeat(count)
}

function quote(text: string): string {
  chargeText(text.length)
  const mark = text.includes("'") && !text.includes('"') ? '"' : "'"
  const body = text.replace(/(?! )[\\'\p{C}\p{Z}]/gu, (char) => {
    charge(1)
    if (char === "'" && mark === '"') return char
    const hex = (char.codePointAt(0) ?? 0).toString(16)
    const [letter, width] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8]
    return ESCAPES[char] ?? `\\${letter}${hex.padStart(width, '0')}`
  })
  return mark + body + mark
}

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'nan' : value > 0 ? 'inf' : '-inf'
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0'
  const size = Math.abs(value)
  if (size >= 1e16 || size < 1e-4) return value.toExponential().replace(/(?<=e.)\d$/, '0$&')
  return Number.isInteger(value) ? `${value}.0` : String(value)
}
