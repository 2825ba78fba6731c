import { WeftError } from '../errors.ts'
import { readDate, readTimeOfDay, type TimeOfDay, wholeSeconds } from './date-spelling.ts'
import { addUnits, DAY, floorTo, HOUR, MINUTE, midnightOf } from './units.ts'
import { fromLocal, toLocal } from './zones.ts'

interface Shift {
  readonly months: number
  readonly milliseconds: number
  /** Days and coarser units count from midnight UTC; hours and finer from now. */
  readonly fromMidnight: boolean
}

const UNITS: readonly (readonly [spelling: RegExp, months: number, milliseconds: number])[] = [
  [/^(y|yrs?|years?)$/, 12, 0],
  [/^quarters?$/, 3, 0],
  [/^(mos?|months?)$/, 1, 0],
  [/^(w|wks?|weeks?)$/, 0, 7 * DAY],
  [/^(d|days?)$/, 0, DAY],
  [/^(h|hrs?|hours?)$/, 0, HOUR],
  [/^(m|mins?|minutes?)$/, 0, MINUTE],
  [/^(s|secs?|seconds?)$/, 0, 1000],
]
const COUNTS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ')
const NAMED_DAYS = ['yesterday', 'today', 'tomorrow']
const MAX_LENGTH = 200

function readShift(text: string): Shift | undefined {
  if (text.length > MAX_LENGTH) return undefined
  const phrase = text.trim().toLowerCase().replace(/\s+/g, ' ')
  if (phrase === 'now') return { months: 0, milliseconds: 0, fromMidnight: false }
  const [, dayName = '', clock] = /^(\w+)(?: (?:at )?(.+))?$/.exec(phrase) ?? []
  if (NAMED_DAYS.includes(dayName)) {
    const time = readTimeOfDay(clock ?? '0:00')
    const midnight = (NAMED_DAYS.indexOf(dayName) - 1) * DAY
    return time && { months: 0, milliseconds: wholeSeconds({ midnight, time }), fromMidnight: true }
  }
  const spelled = phrase.replace(/^last /, '1 ').replace(/^next /, 'in 1 ')
  const [, ahead, amounts = '', direction] = /^(in )?(.*?)( ago| from now)?$/.exec(spelled) ?? []
  if (ahead && direction) return undefined
  const sign = ahead || direction === ' from now' ? 1 : -1
  const words = amounts.replace(/(\d)([a-z])/g, '$1 $2').split(/,? and |, ?| /)
  const shift = { months: 0, milliseconds: 0, fromMidnight: true }
  for (let i = 0; i < words.length; i += 2) {
    const amount = words[i] ?? ''
    const count = /^\d+(\.\d+)?$/.test(amount) ? Number(amount) : /^an?$/.test(amount) ? 1 : COUNTS.indexOf(amount)
    const unit = UNITS.find(([spelling]) => spelling.test(words[i + 1] ?? ''))
    if (!unit || count < 0 || !Number.isInteger(count * unit[1])) return undefined
    shift.months += sign * count * unit[1]
    shift.milliseconds += Math.round(sign * count * unit[2])
    if (unit[2] % DAY !== 0) shift.fromMidnight = false
  }
  return shift
}

function shifted(from: number, { months, milliseconds }: Shift): number {
  return addUnits(from, 'month', months) + milliseconds
}

const badTime = (message: string, hint: string) => new WeftError({ code: 'bad-time', message, hint })

function instantOf(text: string, now: number, edge: 'start' | 'end', zone?: string): number | undefined {
  const date = readDate(text.replace(/^\d{4}-\d\d-\d\d[T ]\d\d$/i, '$&:00'))
  if (date === 'ambiguous') {
    throw badTime(`In '${text}', either number could be the month.`, 'Write the date as YYYY-MM-DD.')
  }
  if (date?.time)
    return (
      fromLocal(wholeSeconds(date), date.time.offset === undefined ? zone : undefined) + millisecondsOf(date.time, edge)
    )
  if (date) return fromLocal(edge === 'end' ? date.midnight + DAY : date.midnight, zone)
  // A bare year, or a mistyped YYYYMMDD, is far likelier than an instant on the first day of 1970.
  if (/^(\d{4}|(19|20)\d{4}|(19|20)\d{6})$/.test(text)) return undefined
  if (/^-?\d+(\.\d+)?$/.test(text)) return Math.floor(Number(text))
  const shift = readShift(text)
  return (
    shift &&
    (shift.fromMidnight ? fromLocal(shifted(floorTo(toLocal(now, zone), 'day'), shift), zone) : shifted(now, shift))
  )
}

/** An end is rounded up, so that 23:59:59.999999, as Weft prints an inclusive end, reads back as midnight. */
function millisecondsOf({ fraction }: TimeOfDay, edge: 'start' | 'end'): number {
  return (edge === 'end' ? Math.ceil : Math.floor)(Number(fraction.padEnd(9, '0')) / 1e6)
}

const [EARLIEST, LATEST] = [midnightOf(1, 1, 1), midnightOf(10_000, 1, 1)]

function parse(text: string, now: number, edge: 'start' | 'end', zone?: string): number {
  const at = instantOf(text.trim(), now, edge, zone)
  if (at !== undefined && at >= EARLIEST && at <= LATEST) return at
  throw badTime(
    `'${text}' is not a date or time between the years 1 and 9999.`,
    "Write it like 2024-03-01, '2024-03-01 14:30:00', yesterday or '2 weeks ago'.",
  )
}

/** An inclusive start, or any single instant such as the execution time. A time with no offset is in `zone`, or in UTC. */
export function parseStart(text: string, now: number, zone?: string): number {
  return parse(text, now, 'start', zone)
}

/** An exclusive end: a bare date includes that whole day, while a timestamp or `yesterday` is the bound itself. */
export function parseEnd(text: string, now: number, zone?: string): number {
  return parse(text, now, 'end', zone)
}

/** Whether the instant that the text names moves with the clock. */
export function isRelative(text: string): boolean {
  return readShift(text) !== undefined
}

/** When something made at `from` expires, given a time to live such as `in 1 week`. It counts from `from` exactly. */
export function expiryOf(timeToLive: string, from: number): number {
  const shift = readShift(timeToLive)
  const expiry = shift && shifted(from, shift)
  if (expiry !== undefined && expiry >= from) return expiry
  throw badTime(
    `The time to live '${timeToLive}' is not a span into the future.`,
    "Write it like 'in 1 week'; without 'in', a span points to the past.",
  )
}
