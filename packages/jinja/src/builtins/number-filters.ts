import { valueFault } from '../error.ts'
import { LIMITS } from '../limits.ts'
import { asNumber, calculate } from '../python/arithmetic.ts'
import { fixed, round } from '../python/decimal.ts'
import { decimalOf } from '../python/decimal-value.ts'
import { type Builtin, plain, type Table, takes } from '../python/signature.ts'
import { asIndex, Instance, isNumeric, isTruthy, mismatch, requireDefined, type Value } from '../python/values.ts'

const PREFIXES: Table<number> = { '0b': 2, '0o': 8, '0x': 16 }

const bare = (text: string) =>
  text
    .trim()
    .toLowerCase()
    .replace(/(?<=[\da-z])_(?=[\da-z])/g, '')

function toFloat(value: Value): number | undefined {
  requireDefined(value)
  if (typeof value !== 'string') return isNumeric(value) ? Number(value) : decimalOf(value)?.number()
  const text = bare(value)
  if (/^[-+]?inf(inity)?$/.test(text)) return text.startsWith('-') ? -Infinity : Infinity
  return /^[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan)$/.test(text) ? Number(text) : undefined
}

function parseInteger(text: string, base: number): bigint | undefined {
  const [, sign, prefix = '', rest = ''] = /^([-+]?)(0[box])?([\da-z]+)$/.exec(bare(text)) ?? []
  const radix = base || (PREFIXES[prefix] ?? 10)
  const written = PREFIXES[prefix] === radix ? rest : prefix + rest
  if (!written || written.length > LIMITS.digits) return undefined
  const digits = [...written].map((char) => Number.parseInt(char, radix))
  if (digits.some(Number.isNaN)) return undefined
  return digits.reduce((sum, digit) => sum * BigInt(radix) + BigInt(digit), 0n) * (sign === '-' ? -1n : 1n)
}

function toInteger(value: Value, fallback: Value, base: Value): Value {
  const exact =
    typeof value === 'string' ? parseInteger(value, asIndex(base)) : (decimalOf(value)?.truncated() ?? value)
  if (typeof exact === 'bigint') return exact
  const float = toFloat(value)
  return float !== undefined && Number.isFinite(float) ? BigInt(Math.trunc(float)) : fallback
}

function fileSize(value: Value, binary: Value): Value {
  const bytes = toFloat(value) ?? mismatch(value, 'a number')
  const base = isTruthy(binary) ? 1024 : 1000
  if (!Number.isFinite(bytes)) valueFault('A file size must be finite.')
  if (bytes < base) return bytes === 1 ? '1 Byte' : `${Math.trunc(bytes)} Bytes`
  let power = 1
  while (power < 8 && bytes >= base ** (power + 1)) power++
  const unit = base === 1024 ? `${'KMGTPEZY'[power - 1]}iB` : `${'kMGTPEZY'[power - 1]}B`
  return `${fixed(bytes / base ** power, 1)} ${unit}`
}

export const NUMBER_FILTERS: Table<Builtin<Value>> = {
  abs: plain((value) => {
    const decimal = decimalOf(value)
    if (decimal) return new Instance(decimal.absolute())
    const number = asNumber(value)
    return typeof number === 'number' ? Math.abs(number) : number < 0n ? -number : number
  }),
  filesizeformat: takes({ binary: false }, fileSize),
  float: takes({ default: 0 }, (value, fallback) => toFloat(value) ?? fallback),
  int: takes({ default: 0n, base: 10n }, toInteger),
  round: takes({ precision: 0n, method: 'common' }, (value, precision, method) => {
    const decimal = decimalOf(value)
    if (method === 'common')
      return decimal ? new Instance(decimal.rounded(asIndex(precision))) : round(asNumber(value), asIndex(precision))
    if (method !== 'ceil' && method !== 'floor') return valueFault('The method must be common, ceil or floor.')
    const scale = Number(calculate('**', 10n, precision))
    return (Math[method](Number(asNumber(value)) * scale) + 0) / scale
  }),
}
