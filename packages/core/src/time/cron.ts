import { didYouMean } from '@weft/sql'
import { Cron, CronPattern } from 'croner'
import { WeftError } from '../errors.ts'
import { addUnits, DAY, floorTo, INTERVAL_UNITS, type IntervalUnit, MINUTE, SHORTEST_LENGTH } from './units.ts'

interface NamedCron {
  readonly fields: string
  readonly unit: IntervalUnit
  readonly weekly?: true
}

/** Due at every run, for a project whose clock is an orchestrator's. */
export const ALWAYS = '@always'

const NAMED: ReadonlyMap<string, NamedCron> = new Map([
  [ALWAYS, { fields: '* * * * *', unit: 'day' }],
  ['@hourly', { fields: '0 * * * *', unit: 'hour' }],
  ['@daily', { fields: '0 0 * * *', unit: 'day' }],
  ['@midnight', { fields: '0 0 * * *', unit: 'day' }],
  ['@weekly', { fields: '0 0 * * 0', unit: 'day', weekly: true }],
  ['@monthly', { fields: '0 0 1 * *', unit: 'month' }],
  ['@yearly', { fields: '0 0 1 1 *', unit: 'year' }],
  ['@annually', { fields: '0 0 1 1 *', unit: 'year' }],
])

const FORM = 'Write five fields (minute, hour, day, month, weekday), as in 30 6 * * 1-5, or a name such as @daily.'
const PATTERN_OPTIONS = { mode: '5-part', sloppyRanges: true } as const
const MAX_REMEMBERED = 10_000

/** Thousands of models share a few crons, and ask about the same instant. */
function remembered<T>(memory: Map<string, T>, key: string, compute: () => T): T {
  const known = memory.get(key)
  if (known !== undefined) return known
  if (memory.size >= MAX_REMEMBERED) memory.clear()
  const value = compute()
  memory.set(key, value)
  return value
}

const schedules = new Map<string, Cron>()
const instants = new Map<string, number>()
const gaps = new Map<string, number>()

const named = (cron: string) => NAMED.get(cron.trim().toLowerCase())
const fieldsOf = (cron: string) => named(cron)?.fields ?? cron.trim()
const isUtc = (zone: string | undefined) => zone === undefined || zone.toUpperCase() === 'UTC'

function badCron(cron: string, cause: string, hint = FORM): WeftError {
  return new WeftError({ code: 'bad-cron', message: `The cron '${cron}' ${cause}.`, hint })
}

export function checkZone(zone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone: zone })
  } catch {
    throw new WeftError({
      code: 'bad-time-zone',
      message: `There is no time zone named '${zone}'.`,
      hint: didYouMean(zone, Intl.supportedValuesOf('timeZone'), 'Use an IANA name, such as Europe/Paris.'),
    })
  }
}

function schedule(cron: string, zone: string | undefined): Cron {
  return remembered(schedules, `${cron}|${zone}`, () => {
    const fields = fieldsOf(cron)
    if (fields.startsWith('@')) throw badCron(cron, 'is not a known name', didYouMean(fields, NAMED.keys(), FORM))
    // croner would read text with a colon as a date on which to run once.
    if (fields.split(/\s+/).length !== 5 || fields.includes(':')) throw badCron(cron, 'does not have five fields')
    if (zone !== undefined && !isUtc(zone)) checkZone(zone)
    let parsed: Cron
    try {
      // A fixed offset spares loading the zone database.
      parsed = new Cron(fields, { ...PATTERN_OPTIONS, ...(isUtc(zone) ? { utcOffset: 0 } : { timezone: zone }) })
    } catch (error) {
      const cause = error instanceof Error ? error.message.replace(/^CronPattern: |\.$/g, '') : error
      throw badCron(cron, `is not valid: ${cause}`)
    }
    if (!parsed.nextRun(new Date(0))) throw badCron(cron, 'is never due', 'Choose a day that the month has.')
    return parsed
  })
}

/** Throws a WeftError, with no place, if the cron or its IANA zone is not valid. */
export function checkCron(cron: string, zone?: string): void {
  if (!named(cron) || !isUtc(zone)) schedule(cron, zone)
}

function tickOf(cron: string, date: Date | null | undefined): number {
  if (!date) throw badCron(cron, 'is never due near that time', 'Choose a time between the years 1970 and 9999.')
  return date.getTime()
}

/** The last tick at or before `at`. With no zone, the cron is in UTC. */
export function lastTick(cron: string, zone: string | undefined, at: number): number {
  if (cron === ALWAYS) return at
  const name = isUtc(zone) ? named(cron) : undefined
  if (name) return floorTo(at, name.unit) - (name.weekly ? new Date(at).getUTCDay() * DAY : 0)
  return remembered(instants, `${cron}|${zone}|<${at}`, () => {
    const nextSecond = new Date(Math.floor(at / 1000) * 1000 + 1000)
    return tickOf(cron, schedule(cron, zone).previousRuns(1, nextSecond)[0])
  })
}

/** The first tick after `at`. */
export function nextTick(cron: string, zone: string | undefined, at: number): number {
  if (cron === ALWAYS) return at + 1
  const name = isUtc(zone) ? named(cron) : undefined
  if (name) return addUnits(lastTick(cron, zone, at), name.unit, name.weekly ? 7 : 1)
  return remembered(instants, `${cron}|${zone}|>${at}`, () => tickOf(cron, schedule(cron, zone).nextRun(new Date(at))))
}

function shortestStep(sorted: readonly number[]): number {
  return Math.min(...sorted.map((value, i) => value - (sorted[i - 1] ?? -Infinity)))
}

/** Taken from the whole pattern and not from the next few ticks, so that the clock cannot change a model's unit. */
function shortestGap(cron: string): number {
  checkCron(cron)
  const fields = fieldsOf(cron)
  const { hour, minute } = new CronPattern(fields, undefined, PATTERN_OPTIONS)
  const times = hour.flatMap((due, h) => (due ? minute.flatMap((on, m) => (on ? [(h * 60 + m) * MINUTE] : [])) : []))
  const calendar = fields.split(/\s+/).slice(2).join(' ')
  const days = calendar === '* * *' ? [0, DAY] : schedule(`0 0 ${calendar}`, undefined).nextRuns(60, new Date(0))
  const overnight = shortestStep(days.map(Number)) - (Math.max(...times) - Math.min(...times))
  return Math.min(shortestStep(times), overnight)
}

/** The largest unit that fits between any two ticks. Throws a WeftError if they are under five minutes apart. */
export function inferUnit(cron: string): IntervalUnit {
  const name = named(cron)
  if (name) return name.unit
  const gap = remembered(gaps, cron, () => shortestGap(cron))
  const unit = INTERVAL_UNITS.find((candidate) => SHORTEST_LENGTH[candidate] <= gap)
  if (unit) return unit
  throw badCron(cron, 'is due more often than every five minutes', 'Run it less often, or set interval_unit.')
}
