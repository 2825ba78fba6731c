import { strftime, toLocal } from '@weft/core/toolkit'
import { type HostCallback, hostFloat, hostFunction, hostObject, hostTuple, type Instance } from '@weft/jinja'
import { binding, refuse, taking } from '../values.ts'
import { parseIso, parseWithFormat } from './parse-time.ts'

/** Times are microseconds here. */
const SECOND = 1_000_000n
const DAY = 86_400n * SECOND

/** With `name`, it is one of pytz's, as it stands at one offset. */
interface Zone {
  readonly offset: bigint
  readonly name?: string
  readonly abbreviation?: string
}

/** What a clock shows. A time of day is on 1970-01-01. */
interface Moment {
  readonly type: 'date' | 'datetime' | 'time'
  readonly wall: bigint
  readonly zone?: Zone
}

const moments = new WeakMap<object, Moment>()
const zones = new WeakMap<object, Zone>()
const spans = new WeakMap<object, bigint>()

function known<T>(map: WeakMap<object, T>, value: T, instance: Instance): Instance {
  map.set(instance, value)
  return instance
}

const floorMod = (a: bigint, b: bigint): bigint => ((a % b) + b) % b
const floorDiv = (a: bigint, b: bigint): bigint => (a - floorMod(a, b)) / b
const millis = (time: bigint): number => Number(floorDiv(time, 1000n))
const pad = (value: bigint | number, width = 2): string => String(value).padStart(width, '0')
const sign = (value: bigint): number => Math.sign(Number(value))

function clockText(time: bigint): string {
  const [seconds, micros] = [time / SECOND, time % SECOND]
  return `${pad(seconds / 3600n)}:${pad((seconds / 60n) % 60n)}:${pad(seconds % 60n)}${micros ? `.${pad(micros, 6)}` : ''}`
}

const offsetText = ({ offset }: Zone): string =>
  (offset < 0n ? '-' : '+') + clockText(offset < 0n ? -offset : offset).slice(0, 5)

function timedelta(span: bigint): Instance {
  const [days, rest] = [floorDiv(span, DAY), floorMod(span, DAY)]
  const parts = { days, seconds: rest / SECOND, microseconds: rest % SECOND }
  const given = Object.entries(parts).flatMap(([name, count]) => (count ? `${name}=${count}` : []))
  const scaled = (factor: number) => timedelta(BigInt(Math.round(Number(span) * factor)))
  const instance = hostObject({
    type: 'timedelta',
    attributes: { ...parts, total_seconds: hostFunction(() => hostFloat(Number(span) / 1e6)) },
    text: () => (days ? `${days} day${days * days === 1n ? '' : 's'}, ` : '') + clockText(rest).replace(/^0/, ''),
    repr: () => `datetime.timedelta(${given.join(', ') || 0})`,
    truthy: () => span !== 0n,
    key: () => `span ${span}`,
    order: (other) => (spans.has(other as object) ? sign(span - (spans.get(other as object) ?? 0n)) : undefined),
    operate(operator, other, reflected) {
      const theirs = spans.get(other as object)
      if (typeof other === 'number' && operator === '*') return scaled(other)
      if (reflected) return undefined
      if (typeof other === 'number' && operator === '/') return scaled(1 / other)
      if (theirs === undefined) return undefined
      if (operator === '+' || operator === '-') return timedelta(operator === '+' ? span + theirs : span - theirs)
      return operator === '/'
        ? hostFloat(Number(span) / Number(theirs))
        : operator === '//'
          ? floorDiv(span, theirs)
          : undefined
    },
  })
  return known(spans, span, instance)
}

function zoneAt(name: string, at: number): Zone {
  const offset = BigInt(Math.round((toLocal(at, name) - at) / 60_000)) * 60n * SECOND
  const parts = new Intl.DateTimeFormat('en-US', { timeZone: name, timeZoneName: 'short' }).formatToParts(at)
  return { offset, name, abbreviation: parts.at(-1)?.value }
}

/** A time that the clocks skip or repeat is in standard time, unless pytz is told otherwise. */
function zoneOfWall(name: string, wall: bigint, isSummer: boolean): Zone {
  const around = [-1, 1].map((days) => zoneAt(name, millis(wall) + days * 86_400_000))
  const fitting = around.filter(({ offset }) => zoneAt(name, millis(wall - offset)).offset === offset)
  const possible = (fitting.length > 0 ? fitting : around).sort((a, b) => Number(a.offset - b.offset))
  return possible.at(isSummer ? -1 : 0) as Zone
}

function inZone(instant: bigint, zone: Zone | undefined): Instance {
  const then = zone?.name ? zoneAt(zone.name, millis(instant)) : zone
  return moment({ type: 'datetime', wall: instant + (then?.offset ?? 0n), zone: then })
}

function tzinfo(zone: Zone): Instance {
  const { name, offset } = zone
  const localize = taking('dt is_dst', (given: object, isSummer = false) => {
    const { wall, zone: own } = moments.get(given) ?? refuse('localize takes a datetime.')
    if (own) refuse('This datetime has a time zone already.', 'Use astimezone.')
    return moment({ type: 'datetime', wall, zone: name ? zoneOfWall(name, wall, isSummer) : zone })
  })
  const normalize = taking('dt', (given: object) =>
    inZone(instantOf(moments.get(given) ?? refuse('normalize takes a datetime.')), zone),
  )
  const text = () => name ?? `UTC${offset ? offsetText(zone) : ''}`
  return known(
    zones,
    zone,
    hostObject({ type: 'tzinfo', attributes: { zone: name, localize, normalize }, text, key: () => `zone ${text()}` }),
  )
}

const FIELDS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'microsecond']
const instantOf = ({ wall, zone }: Moment): bigint => wall - (zone?.offset ?? 0n)

function fieldsOf(wall: bigint): number[] {
  const date = new Date(millis(wall))
  const clock = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds(), Number(floorMod(wall, SECOND))]
  return [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate(), ...clock]
}

function wallOf(given: readonly (number | undefined)[]): bigint {
  const fields = FIELDS.map((_, i) => given[i] ?? 0)
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, micro = 0] = fields
  const at = new Date(0).setUTCFullYear(year, month - 1, day) + ((hour * 60 + minute) * 60 + second) * 1000
  const wall =
    fields.every(Number.isInteger) && year >= 1 && year <= 9999 ? BigInt(at) * 1000n + BigInt(micro) : undefined
  if (wall !== undefined && fieldsOf(wall).join() === fields.join()) return wall
  return refuse(`There is no such date or time as (${given.join(', ')}).`, 'Give whole numbers, each within its range.')
}

function moment(own: Moment): Instance {
  const { type, wall, zone } = own
  const fields = fieldsOf(wall)
  const format = (pattern: string) => {
    const exact = {
      f: pad(floorMod(wall, SECOND), 6),
      z: zone ? offsetText(zone).replace(':', '') : '',
      Z: zone ? (zone.abbreviation ?? 'UTC') : '',
    }
    return strftime(
      pattern.replace(/%[fzZ%]/g, (found) => exact[found[1] as 'f'] ?? found),
      millis(wall),
    )
  }
  const iso = (separator: string) => {
    const clock = clockText(floorMod(wall, DAY)) + (zone ? offsetText(zone) : '')
    return type === 'time' ? clock : format('%F') + (type === 'date' ? '' : separator + clock)
  }
  const shown = fields.slice(type === 'time' ? 3 : 0, type === 'date' ? 3 : fields[6] ? 7 : fields[5] ? 6 : 5)
  const members: Record<string, () => unknown> = {
    tzinfo: () => (type === 'date' ? undefined : zone ? tzinfo(zone) : null),
    strftime: () => taking('format', format),
    isoformat: () => taking('sep', (separator = 'T') => iso(separator)),
    weekday: () => hostFunction(() => Number(format('%u')) - 1),
    isoweekday: () => hostFunction(() => Number(format('%u'))),
    isocalendar: () => hostFunction(() => hostTuple(format('%G %V %u').split(' ').map(Number))),
    toordinal: () => hostFunction(() => floorDiv(wall, DAY) + 719_163n),
    replace: () =>
      hostFunction((_, named) => {
        const changed = wallOf(FIELDS.map((name, i) => (named[name] as number | undefined) ?? fields[i]))
        return moment({ type, wall: changed, zone: 'tzinfo' in named ? zones.get(named.tzinfo as object) : zone })
      }),
    ...(type === 'datetime' && {
      date: () => hostFunction(() => moment({ type: 'date', wall: wall - floorMod(wall, DAY) })),
      time: () => hostFunction(() => moment({ type: 'time', wall: floorMod(wall, DAY) })),
      timestamp: () => hostFunction(() => hostFloat(Number(instantOf(own)) / 1e6)),
      utcoffset: () => hostFunction(() => (zone ? timedelta(zone.offset) : null)),
      astimezone: () => taking('tz', (to: object) => inZone(instantOf(own), zones.get(to) ?? UTC)),
    }),
  }
  const alike = (other: unknown) => {
    const theirs = moments.get(other as object)
    return theirs?.type === type && !theirs.zone === !zone ? theirs : undefined
  }
  const instance = hostObject({
    type,
    attributes(name) {
      const i = FIELDS.indexOf(name)
      if (i >= 0) return type === (i < 3 ? 'time' : 'date') ? undefined : fields[i]
      return Object.hasOwn(members, name) ? members[name]?.() : undefined
    },
    text: () => iso(' '),
    repr: () => `datetime.${type}(${shown.join(', ')})`,
    key: () => `${type} ${instantOf(own)} ${!zone}`,
    order: (other) => (alike(other) ? sign(instantOf(own) - instantOf(alike(other) as Moment)) : undefined),
    operate(operator, other, reflected) {
      const [span, theirs] = [spans.get(other as object), alike(other)]
      if (theirs && operator === '-' && !reflected) return timedelta(instantOf(own) - instantOf(theirs))
      if (span === undefined || type === 'time' || !(operator === '+' || (operator === '-' && !reflected)))
        return undefined
      const step = type === 'date' ? span - floorMod(span, DAY) : span
      return moment({ ...own, wall: wallOf(fieldsOf(operator === '+' ? wall + step : wall - step)) })
    },
  })
  return known(moments, own, instance)
}

const UTC: Zone = { offset: 0n, abbreviation: 'UTC' }

function parsed(type: Moment['type'], { fields, minutes }: ReturnType<typeof parseIso>): Instance {
  return moment({
    type,
    wall: wallOf(fields),
    zone: minutes === undefined ? minutes : { offset: BigInt(minutes) * 60n * SECOND },
  })
}

/** From the text of a warehouse's value, or of ISO 8601. */
export const timeValue = (type: Moment['type'], text: string): Instance =>
  parsed(type, parseIso(type === 'time' ? `1970-01-01 ${text}` : text))

export const instantValue = (at: number): Instance => inZone(BigInt(at) * 1000n, UTC)

const UNITS = {
  days: DAY,
  seconds: SECOND,
  microseconds: 1n,
  milliseconds: 1000n,
  minutes: 60n * SECOND,
  hours: 3600n * SECOND,
  weeks: 7n * DAY,
}

/** Python's `datetime`. The local zone is UTC. `now` gives epoch milliseconds. */
export function datetimeModule(now: () => number): Record<string, Instance> {
  const type = (name: string, call: HostCallback, attributes: Record<string, unknown>) =>
    hostObject({ type: 'type', attributes, call, text: () => `<class 'datetime.${name}'>` })
  const fromIso = (name: Moment['type']) => taking('date_string', (text: string) => timeValue(name, text))
  const current = (zone?: object) => inZone(BigInt(now()) * 1000n, zone && zones.get(zone))
  const atSeconds = (seconds: number, zone?: object) =>
    inZone(BigInt(Math.round(seconds * 1e6)), zone && zones.get(zone))
  const build = (name: Moment['type'], names: readonly string[], first: number[] = []) =>
    binding(`${names.join(' ')} tzinfo`, (...values: number[]) =>
      moment({ type: name, wall: wallOf([...first, ...values.slice(0, -1)]), zone: zones.get(values.at(-1) as never) }),
    )
  const wallIn = (value: object) => moments.get(value)?.wall ?? refuse('combine takes a date and a time.')
  const today = () => floorDiv(BigInt(now()) * 1000n, DAY) * DAY
  return {
    date: type('date', build('date', FIELDS.slice(0, 3)), {
      today: hostFunction(() => moment({ type: 'date', wall: today() })),
      fromisoformat: fromIso('date'),
    }),
    time: type('time', build('time', FIELDS.slice(3), [1970, 1, 1]), { fromisoformat: fromIso('time') }),
    datetime: type('datetime', build('datetime', FIELDS), {
      now: taking('tz', current),
      today: hostFunction(() => current()),
      utcnow: hostFunction(() => current()),
      fromisoformat: fromIso('datetime'),
      fromtimestamp: taking('timestamp tz', atSeconds),
      utcfromtimestamp: taking('timestamp', atSeconds),
      strptime: taking('date_string format', (text: string, format: string) =>
        parsed('datetime', parseWithFormat(text, format)),
      ),
      combine: taking('date time', (date: object, time: object) =>
        moment({ type: 'datetime', wall: floorDiv(wallIn(date), DAY) * DAY + wallIn(time) }),
      ),
    }),
    timedelta: taking(Object.keys(UNITS).join(' '), (...counts: number[]) =>
      timedelta(
        Object.values(UNITS).reduce((sum, unit, i) => sum + BigInt(Math.round(Number(unit) * (counts[i] ?? 0))), 0n),
      ),
    ),
    timezone: type(
      'timezone',
      binding('offset', (span: object) => tzinfo({ offset: spans.get(span) ?? 0n })),
      { utc: tzinfo(UTC) },
    ),
  }
}

/** Before any zone had standard time. A zone of pytz stands at that offset until it localizes something. */
const LOCAL_MEAN_TIME = Date.UTC(1800, 0, 1)

export const pytzModule = () => ({
  utc: tzinfo(UTC),
  UTC: tzinfo(UTC),
  timezone: taking('zone', (name: string) => {
    try {
      return tzinfo(/^UTC$/i.test(name) ? UTC : { ...zoneAt(name, LOCAL_MEAN_TIME), abbreviation: 'LMT' })
    } catch {
      return refuse(`There is no time zone named ${name}.`, 'Use an IANA name, such as Europe/Paris.')
    }
  }),
})
