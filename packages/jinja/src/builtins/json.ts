import { sorted } from '../python/compare.ts'
import { substitute } from '../python/format.ts'
import { floatText, join, repeat } from '../python/print.ts'
import { asIndex, Dict, isNumeric, isSequence, iterate, mismatch, type Value } from '../python/values.ts'

/** Python's spacing, and only ASCII. */
export function dumps(value: Value, indent: Value, sortsKeys: boolean, escaped = /[\x7f-\uffff]/g): string {
  const step = indent === null || typeof indent === 'string' ? indent : repeat(' ', asIndex(indent))
  const write = (item: Value, margin: string): string => {
    if (typeof item === 'string') return JSON.stringify(item)
    if (typeof item === 'number') return floatText(item).replace('nan', 'NaN').replace('inf', 'Infinity')
    if (item === null || isNumeric(item)) return String(item)
    const inner = step === null ? '' : margin + step
    const enclose = (open: string, members: readonly Value[], show: (member: Value) => string, close: string) =>
      members.length ? open + inner + join(members, `,${inner || ' '}`, show) + margin + close : open + close
    if (Array.isArray(item) || isSequence(item, 'tuple'))
      return enclose('[', iterate(item), (x) => write(x, inner), ']')
    if (!(item instanceof Dict)) return mismatch(item, 'a value that JSON can hold', 'Add | list or | string first.')
    const entry = (key: Value) =>
      `${JSON.stringify(typeof key === 'string' ? key : write(key, ''))}: ${write(item.get(key) ?? null, inner)}`
    return enclose('{', sortsKeys ? sorted(iterate(item), (key) => key, false) : iterate(item), entry, '}')
  }
  const unicodeEscape = ([char = '']: (string | undefined)[]) =>
    `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  return substitute(write(value, step === null ? '' : '\n'), escaped, unicodeEscape)
}

/** Jinja's `tojson`: sorted keys, and safe in a page. */
export const toJson = (value: Value, indent: Value): string => dumps(value, indent, true, /[<>&'\x7f-\uffff]/g)
