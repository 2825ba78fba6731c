import { MONTHS } from '@weft/core/toolkit'
import { refuse } from '../values.ts'

/** From the year to the microsecond, and the offset from UTC if there is one. */
interface Parsed {
  readonly fields: readonly number[]
  readonly minutes?: number
}

const OFFSET = 'Z|[+-]\\d\\d(?::?\\d\\d)?'
const ISO = new RegExp(
  `^(\\d{4})-(\\d\\d)-(\\d\\d)(?:.(\\d\\d)(?::(\\d\\d)(?::(\\d\\d)(?:\\.(\\d+))?)?)?)? ?(${OFFSET})?$`,
)

const microseconds = (digits = ''): number => Number(digits.padEnd(6, '0').slice(0, 6))

function minutesOf(offset: string | undefined): number | undefined {
  const digits = offset?.replace(/\D/g, '').padEnd(4, '0')
  return digits === undefined
    ? digits
    : (offset?.[0] === '-' ? -1 : 1) * (60 * Number(digits.slice(0, 2)) + Number(digits.slice(2)))
}

export function parseIso(text: string): Parsed {
  const parts = ISO.exec(text) ?? refuse(`${text} is not a date in ISO 8601.`, 'Write it as in 2024-01-31T08:00:00.')
  return {
    fields: [...parts.slice(1, 7).map((part) => Number(part ?? 0)), microseconds(parts[7])],
    minutes: minutesOf(parts[8]),
  }
}

const PATTERNS: Readonly<Record<string, string>> = {
  Y: '\\d{4}',
  y: '\\d\\d',
  m: '1[0-2]|0?[1-9]',
  d: '3[01]|[12]\\d|0?[1-9]',
  H: '2[0-3]|[01]?\\d',
  I: '1[0-2]|0?[1-9]',
  M: '[0-5]?\\d',
  S: '[0-5]?\\d',
  f: '\\d{1,6}',
  j: '\\d{1,3}',
  p: '[ap]m',
  z: OFFSET,
  ...Object.fromEntries([...'bBaAZ'].map((letter) => [letter, '[a-z]+'])),
}

/** Python's `strptime`. */
export function parseWithFormat(text: string, format: string): Parsed {
  const pattern = format.replace(/%(.?)|\s+|\W/g, (found, letter: string | undefined) => {
    if (letter === undefined || letter === '%') return found.trim() ? `\\${found[0]}` : '\\s+'
    return `(?<${letter}>${PATTERNS[letter] ?? refuse(`strptime does not take the directive ${found}.`)})`
  })
  const match = new RegExp(`^${pattern}$`, 'i').exec(text) ?? refuse(`${text} does not match the format ${format}.`)
  const { Y, y, m, b, B = b, d = 1, j, H, I, p, M = 0, S = 0, f, z } = match.groups ?? {}
  const year = Number(Y ?? (y ? Number(y) + (Number(y) < 69 ? 2000 : 1900) : 1900))
  const named = B && MONTHS.findIndex((month) => month.toLowerCase().startsWith(B.toLowerCase())) + 1
  const inYear = j ? new Date(Date.UTC(year, 0, Number(j))) : undefined
  const date = inYear ? [inYear.getUTCMonth() + 1, inYear.getUTCDate()] : [Number(m ?? named ?? 1), Number(d)]
  const hour = I ? (Number(I) % 12) + (/^p/i.test(p ?? '') ? 12 : 0) : Number(H ?? 0)
  return { fields: [year, ...date, hour, Number(M), Number(S), microseconds(f)], minutes: minutesOf(z) }
}
