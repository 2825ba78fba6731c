import { Fault, typeFault } from '../error.ts'
import type { Eventual } from '../eventual.ts'
import { charge, chargeText, checkListLength } from '../limits.ts'
import type { Render } from '../runtime/render.ts'
import type { Arithmetic } from '../syntax/ast.ts'

/** Python's `int` is a bigint and its `float` a number, so `4 / 2` prints 2.0. An array is a `list`. */
export type Value = string | bigint | number | boolean | null | Value[] | Sequence | Dict | Instance | Undefined

export interface Arguments {
  readonly positional: readonly Value[]
  readonly named: ReadonlyMap<string, Value>
}

export class Undefined {
  readonly reason: string

  constructor(reason: string) {
    this.reason = reason
  }
}

type SequenceType = 'tuple' | 'range' | 'generator' | 'dict_keys' | 'dict_values' | 'dict_items'

/** Every ordered collection but a list. A generator is emptied as it is read. */
export class Sequence {
  readonly type: SequenceType
  readonly items: Value[]
  /** The names of a named tuple's items. */
  fields: readonly string[] = []
  /** How a range prints. */
  label: string | undefined

  constructor(type: SequenceType, items: Value[]) {
    this.type = type
    this.items = items
  }
}

export const tuple = (items: Value[]) => new Sequence('tuple', items)
export const generator = (items: Value[]) => new Sequence('generator', items)

export function isSequence(value: Value, ...types: SequenceType[]): value is Sequence & { type: SequenceType } {
  return value instanceof Sequence && types.includes(value.type)
}

export class Dict {
  private readonly slots = new Map<unknown, [Value, Value]>()

  constructor(entries: Iterable<readonly [Value, Value]> = []) {
    for (const [key, value] of entries) this.set(key, value)
  }

  get size(): number {
    return this.slots.size
  }

  get(key: Value): Value | undefined {
    return this.slots.get(hash(key))?.[1]
  }

  set(key: Value, value: Value): void {
    const slot = hash(key)
    this.slots.set(slot, [this.slots.get(slot)?.[0] ?? key, value])
  }

  delete(key: Value): void {
    this.slots.delete(hash(key))
  }

  entries(): [Value, Value][] {
    charge(this.size)
    return [...this.slots.values()]
  }
}

/** Keys that Python holds equal, such as 1, 1.0 and True, share a hash. */
function hash(key: Value): unknown {
  if (typeof key === 'string') return `"${key}`
  if (typeof key === 'boolean' || (typeof key === 'number' && Number.isInteger(key))) return BigInt(key)
  if (key instanceof Undefined) return undefined
  if (key instanceof Instance) return key.behaviour.key?.() ?? key
  if (Array.isArray(key) || key instanceof Dict) typeFault(`A ${typeName(key)} cannot be a key.`, 'Use a tuple.')
  if (!isSequence(key, 'tuple')) return key
  const parts = iterate(key).map((item) => String(hash(item)))
  const text = parts.map((part) => `${part.length}:${part}`).join('')
  chargeText(text.length)
  return `(${text}`
}

/** Anything with behaviour: a function, a macro, a namespace, a loop. Templates see only what it declares here. */
export interface Behaviour {
  readonly type: string
  readonly attribute?: (name: string) => Value | undefined
  readonly assign?: (name: string, value: Value) => void
  readonly call?: (args: Arguments, render: Render) => Eventual<Value>
  readonly text?: () => string
  /** How it prints inside a list, if not as its text. */
  readonly repr?: () => string
  /** What a loop visits. It also gives a length, and items by index. */
  readonly items?: () => readonly Value[]
  readonly item?: (key: Value) => Value | undefined
  readonly isMapping?: boolean
  readonly truthy?: () => boolean
  readonly number?: () => number
  /** Equal values have the same. It must not start with `"` or `(`, as those of text and tuples do. */
  readonly key?: () => unknown
  /** These two give nothing for a value that they do not take. With `reflected`, `other` is the left operand. */
  order?(other: Value): number | undefined
  operate?(operator: Arithmetic, other: Value, reflected: boolean): Value | undefined
}

export class Instance {
  readonly behaviour: Behaviour

  constructor(behaviour: Behaviour) {
    this.behaviour = behaviour
  }
}

export function callable(call: NonNullable<Behaviour['call']>): Instance {
  return new Instance({ type: 'function', call })
}

export function typeName(value: Value): string {
  if (typeof value === 'string') return 'str'
  if (typeof value === 'bigint') return 'int'
  if (typeof value === 'number') return 'float'
  if (typeof value === 'boolean') return 'bool'
  if (value === null) return 'None'
  if (Array.isArray(value)) return 'list'
  if (value instanceof Sequence) return value.type
  if (value instanceof Instance) return value.behaviour.type
  return value instanceof Dict ? 'dict' : 'Undefined'
}

export function requireDefined(value: Value): void {
  if (value instanceof Undefined) {
    throw new Fault('jinja-undefined', value.reason, 'Check the spelling, or guard it with "is defined" or | default.')
  }
}

export function mismatch(value: Value, wanted: string, hint?: string): never {
  requireDefined(value)
  return typeFault(`Expected ${wanted} but found ${typeName(value)}.`, hint)
}

export function isTruthy(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return Boolean(value) || Number.isNaN(value)
  if (value instanceof Instance) return value.behaviour.truthy?.() ?? value.behaviour.items?.().length !== 0
  return isSequence(value, 'generator') || lengthOf(value) > 0
}

export function isNumeric(value: Value): value is bigint | number | boolean {
  return typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean'
}

export function isIterable(value: Value): boolean {
  return value instanceof Instance ? value.behaviour.items !== undefined : !(value === null || isNumeric(value))
}

export function asIndex(value: Value): number {
  return typeof value === 'bigint' || typeof value === 'boolean' ? Number(value) : mismatch(value, 'an int')
}

export function asString(value: Value): string {
  return typeof value === 'string' ? value : mismatch(value, 'a str', 'Convert it with | string.')
}

/** Python counts code points. Text with no surrogate pair can stand for its own list of them. */
export function codePoints(text: string): string | string[] {
  chargeText(text.length)
  return /[\uD800-\uDBFF]/.test(text) ? splitCodePoints(text) : text
}

function splitCodePoints(text: string): string[] {
  charge(text.length)
  return [...text]
}

export function lengthOf(value: Value): number {
  if (typeof value === 'string') return codePoints(value).length
  if (Array.isArray(value)) return value.length
  if (value instanceof Dict) return value.size
  if (value instanceof Undefined) return 0
  if (value instanceof Instance && value.behaviour.items) return value.behaviour.items().length
  if (!(value instanceof Sequence)) return mismatch(value, 'a value with a length')
  return value.type === 'generator' ? typeFault('A generator has no length.', 'Add | list first.') : value.items.length
}

/** The items that a `for` would visit. For a list this is the list itself, so a loop sees what is appended. */
export function iterate(value: Value): readonly Value[] {
  if (typeof value === 'string') return splitCodePoints(value)
  if (value instanceof Dict) return value.entries().map(([key]) => key)
  if (value instanceof Undefined) return []
  const own = value instanceof Sequence ? value.items : value instanceof Instance ? value.behaviour.items?.() : value
  const items: readonly Value[] = Array.isArray(own) ? own : mismatch(value, 'an iterable')
  charge(items.length / 4)
  return isSequence(value, 'generator') ? value.items.splice(0) : items
}

export function unpack(value: Value, count: number): readonly Value[] {
  const items = iterate(value)
  if (items.length === count) return items
  throw new Fault('jinja-value', `Expected ${count} values to unpack but found ${items.length}.`)
}

export function asPair(value: Value): [Value, Value] {
  const [first = null, second = null] = unpack(value, 2)
  return [first, second]
}

export function filledList(length: number, item: (index: number) => Value): Value[] {
  checkListLength(length)
  charge(Math.max(0, length))
  return Array.from({ length }, (_, index) => item(index))
}
