import { typeFault, valueFault } from '../error.ts'
import { charge, chargeText, checkTextLength } from '../limits.ts'
import { exponential, fixed, general } from './decimal.ts'
import { decimalOf } from './decimal-value.ts'
import { floatText, repeat, repr, toText } from './print.ts'
import {
  type Arguments,
  asIndex,
  codePoints,
  Dict,
  isNumeric,
  isSequence,
  lengthOf,
  mismatch,
  typeName,
  Undefined,
  type Value,
} from './values.ts'

/** What `%` and `str.format` have in common. */
interface Spec {
  readonly fill: string
  readonly align: string | undefined
  readonly sign: string
  readonly alternate: boolean
  readonly width: number
  readonly grouping: string
  readonly precision: number | undefined
  readonly type: string
}

const RADIXES: Readonly<Record<string, number>> = { b: 2, o: 8, d: 10, x: 16, X: 16 }
const PERCENT = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|[1-9]\d*)?(?:\.(\*|\d*))?[hlL]?(.?)/gs
const FIELD = /\{\{|\}\}|\{([^{}!:]*)(?:!([rs]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g
const SPEC = /^(?:(.)?([<>=^]))?([-+ ]?)(#?)(0?)(\d*)([,_]?)(?:\.(\d+))?([a-zA-Z%]?)$/su

/** `text.replace`, stopping before the result is past the limits. */
export function substitute(text: string, pattern: RegExp, replace: (groups: (string | undefined)[]) => string): string {
  let length = text.length
  const result = text.replace(pattern, (...groups: string[]) => {
    const piece = replace(groups)
    length += piece.length - (groups[0]?.length ?? 0)
    checkTextLength(length)
    charge(1)
    return piece
  })
  chargeText(text.length + length)
  return result
}

export function pad(text: string, width: number, align: string, fill: string): string {
  const missing = Math.max(0, width - lengthOf(text))
  const before = align === '<' ? 0 : align === '^' ? Math.floor(missing / 2) : missing
  return repeat(fill, before) + text + repeat(fill, missing - before)
}

export function prefix(text: string, length: number): string {
  const points = codePoints(text).slice(0, length)
  return typeof points === 'string' ? points : points.join('')
}

function formatText(text: string, spec: Spec): string {
  return pad(
    spec.precision === undefined ? text : prefix(text, spec.precision),
    spec.width,
    spec.align ?? '<',
    spec.fill,
  )
}

function floatDigits(size: number, type: string, precision: number | undefined): string {
  if (!Number.isFinite(size)) return floatText(size)
  if (type === 'f') return fixed(size, precision ?? 6)
  if (type === '%') return `${floatDigits(size * 100, 'f', precision)}%`
  if (type === 'e') return exponential(size, precision ?? 6)
  if (type === 'g') return general(size, (precision ?? 6) || 1)
  if (type !== '') return valueFault(`There is no format ${type} for a number.`, 'Use d, f, e, g, x or %.')
  return precision === undefined
    ? floatText(size)
    : general(size, precision || 1, (precision || 1) - 1).replace(/^\d+$/, '$&.0')
}

function group(digits: string, separator: string, size: number): string {
  const [whole = ''] = (size === 3 ? /^\d*/ : /.*/).exec(digits) ?? []
  const groups = []
  for (let end = whole.length; end > 0; end -= size) groups.push(whole.slice(Math.max(0, end - size), end))
  return groups.reverse().join(separator) + digits.slice(whole.length)
}

function formatNumber(given: Value, spec: Spec): string {
  const decimal = decimalOf(given)
  const value = decimal ? (RADIXES[spec.type] ? decimal.truncated() : decimal.number()) : given
  if (!isNumeric(value)) return mismatch(value, 'a number')
  if (spec.type === 'c') return formatText(String.fromCodePoint(asIndex(value)), { ...spec, align: spec.align ?? '>' })
  const radix = RADIXES[spec.type || (typeof value === 'number' ? '' : 'd')]
  if (radix && typeof value === 'number') mismatch(value, 'an int')
  const negative = Number(value) < 0 || Object.is(value, -0)
  const digits = radix
    ? BigInt(value)
        .toString(radix)
        .replace('-', '')
        .padStart(Math.min(spec.precision ?? 0, 1000), '0')
    : floatDigits(Math.abs(Number(value)), spec.type.toLowerCase(), spec.precision)
  const base = radix && radix !== 10
  const lead = (negative ? '-' : spec.sign.replace('-', '')) + (spec.alternate && base ? `0${spec.type}` : '')
  const cased = /[A-Z]/.test(spec.type) ? digits.toUpperCase() : digits
  let body = spec.grouping ? group(cased, spec.grouping, base ? 4 : 3) : cased
  // Zeros that fill the width are grouped like digits: 00,001,234.
  const zeroFilled = spec.grouping && spec.align === '=' && spec.fill === '0' && Number.isFinite(Number(value))
  for (let zeros = 1; zeroFilled && lead.length + body.length < spec.width; zeros++) {
    charge(zeros)
    body = group('0'.repeat(zeros) + cased, spec.grouping, base ? 4 : 3)
  }
  if (spec.align !== '=') return pad(lead + body, spec.width, spec.align ?? '>', spec.fill)
  return lead + pad(body, spec.width - lead.length, '>', spec.fill)
}

/** Python's `template % values`. */
export function percentFormat(template: string, values: Value): string {
  const items = isSequence(values, 'tuple') ? values.items : [values]
  let used = 0
  const take = (key?: string): Value => {
    if (key !== undefined && !(values instanceof Dict)) mismatch(values, 'a dict')
    const value = key !== undefined && values instanceof Dict ? values.get(key) : items[used++]
    return value === undefined ? typeFault(`The format has no value for ${key ?? `placeholder ${used}`}.`) : value
  }
  const size = (digits: string) => (digits === '*' ? asIndex(take()) : Number(digits))
  const text = substitute(template, PERCENT, ([whole, key, flags = '', widthText = '', precisionText, type = '']) => {
    if (whole === '%%') return '%'
    if (!/^[srcdiuoxXeEfFgG]$/.test(type)) valueFault(`${whole} is not a format.`, 'Write %% for a percent sign.')
    const width = size(widthText)
    const precision = precisionText === undefined ? undefined : size(precisionText)
    const value = take(key)
    const textual = type === 's' || type === 'r' || (type === 'c' && typeof value === 'string')
    const align = flags.includes('-') || width < 0 ? '<' : flags.includes('0') && !textual ? '=' : '>'
    const spec: Spec = {
      fill: align === '=' ? '0' : ' ',
      align,
      sign: flags.includes('+') ? '+' : flags.includes(' ') ? ' ' : '',
      alternate: flags.includes('#'),
      width: Math.abs(width),
      grouping: '',
      precision,
      type: type.replace(/[iu]/, 'd'),
    }
    if (textual) return formatText(type === 'r' ? repr(value) : toText(value), spec)
    const truncates = spec.type === 'd' && typeof value === 'number' && Number.isFinite(value)
    return formatNumber(truncates ? BigInt(Math.trunc(value)) : value, spec)
  })
  const subscriptable = values instanceof Dict || values instanceof Undefined || Array.isArray(values)
  if (used < items.length && !subscriptable) typeFault('The format has more values than placeholders.')
  return text
}

function formatField(value: Value, specText: string): string {
  if (!specText) return toText(value)
  const [, fill, align, sign = '', alternate, zero, width, grouping = '', precision, type = ''] =
    SPEC.exec(specText) ?? valueFault(`${specText} is not a format.`)
  const spec: Spec = {
    fill: fill ?? (zero ? '0' : ' '),
    align: align ?? (zero && isNumeric(value) ? '=' : undefined),
    sign,
    alternate: alternate === '#',
    width: Number(width),
    grouping,
    precision: precision === undefined ? undefined : Number(precision),
    type,
  }
  if (precision && typeof value === 'bigint' && (!type || RADIXES[type]))
    valueFault('An int has no precision.', 'Use the format f.')
  if (isNumeric(value)) return formatNumber(value, spec)
  // Unlike %, this rounds a Decimal's own digits.
  const decimal = decimalOf(value)
  if (decimal) return formatNumber((type === 'f' ? decimal.rounded(spec.precision ?? 6) : decimal).number(), spec)
  if (typeof value === 'string' && (type === '' || type === 's')) return formatText(value, spec)
  return typeFault(`The format ${specText} does not apply to ${typeName(value)}.`)
}

/** Python's `template.format(...)`. `lookUp` follows the `.name` and `[key]` parts of a field. */
export function braceFormat(template: string, args: Arguments, lookUp: (target: Value, key: Value) => Value): string {
  let next = 0
  const expand = (text: string): string =>
    substitute(text, FIELD, ([whole = '', field, conversion, spec = '']) => {
      if (whole === '{{' || whole === '}}') return whole.slice(1)
      if (field === undefined) return valueFault(`The format has a lone ${whole}.`, 'Double it to print a brace.')
      const [name = '', ...path] = field.replaceAll(']', '').split(/[.[]/)
      const root = /^\d*$/.test(name) ? args.positional[name ? Number(name) : next++] : args.named.get(name)
      if (root === undefined) return valueFault(`The format has no value for ${whole}.`)
      const value = path.reduce<Value>((target, key) => lookUp(target, /^\d+$/.test(key) ? BigInt(key) : key), root)
      return formatField(conversion === 'r' ? repr(value) : conversion ? toText(value) : value, expand(spec))
    })
  return expand(template)
}
