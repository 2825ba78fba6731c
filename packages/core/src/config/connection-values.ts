import type { ConnectionSettings } from '../adapter.ts'
import { WeftError } from '../errors.ts'

// What adapters read a connection's settings with. No message repeats a value, which may be a secret.

type Entries = Readonly<Record<string, unknown>>

export function badSetting(message: string, hint: string): WeftError {
  return new WeftError({ code: 'bad-connection', message, hint })
}

export const isMap = (value: unknown): value is Entries =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export function mapAt(key: string, value: unknown, known?: readonly string[]): Entries {
  if (!isMap(value)) throw badSetting(`The connection's ${key} must be a map.`, 'Write `key: value` lines below it.')
  const unknown = known && Object.keys(value).find((name) => !known.includes(name))
  if (unknown) throw badSetting(`The connection's ${key} takes no ${unknown}.`, `Use ${known.join(', ')}.`)
  return value
}

export function textAt(key: string, value: unknown): string {
  if (typeof value === 'string' || typeof value === 'number') return String(value)
  throw badSetting(`The connection's ${key} must be text.`, 'Write one value after the colon.')
}

export function flagAt(key: string, value: unknown): boolean {
  if (/^(true|yes|on|1)$/i.test(String(value))) return true
  if (/^(false|no|off|0)$/i.test(String(value ?? false))) return false
  throw badSetting(`The connection's ${key} must be true or false.`, 'Write one of those.')
}

/** A bare word, for the places where a warehouse takes no quoted one. */
export function wordAt(key: string, value: unknown): string {
  const word = textAt(key, value)
  if (/^[a-z_]\w*$/i.test(word)) return word
  throw badSetting(`The connection's ${key} has a name that is not a plain word.`, 'Use letters, digits and _.')
}

/** Reads a connection's own keys. One that is absent or empty gives nothing. */
export function valuesOf(settings: ConnectionSettings) {
  const text = (key: string) => (settings[key] === undefined ? undefined : textAt(key, settings[key]) || undefined)
  return {
    text,
    required(key: string): string {
      const value = text(key)
      if (value !== undefined) return value
      throw badSetting(`A connection of type ${settings.type} needs its ${key}.`, `Add ${key} to the connection.`)
    },
    count(key: string): number | undefined {
      const value = text(key)
      if (value === undefined || /^\d+$/.test(value)) return value === undefined ? value : Number(value)
      throw badSetting(`The connection's ${key} must be a whole number.`, 'Write digits alone.')
    },
    oneOf<const Choice extends string>(key: string, choices: readonly Choice[]): Choice | undefined {
      const value = text(key)?.toLowerCase()
      if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined
      throw badSetting(`The connection's ${key} is none that Weft knows.`, `Use one of ${choices.join(', ')}.`)
    },
  }
}
