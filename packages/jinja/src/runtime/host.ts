import { Fault, JinjaError, typeFault } from '../error.ts'
import { after, attempt, type Eventual } from '../eventual.ts'
import { charge } from '../limits.ts'
import { Decimal } from '../python/decimal-value.ts'
import { toText } from '../python/print.ts'
import { own, REQUIRED, takes } from '../python/signature.ts'
import {
  type Arguments,
  type Behaviour,
  callable,
  Dict,
  Instance,
  iterate,
  tuple,
  Undefined,
  type Value,
} from '../python/values.ts'
import type { Arithmetic } from '../syntax/ast.ts'
import { type Context, MacroReturn, type Render } from './render.ts'

/** `original` stands for an argument, by position or name, as the template wrote it. Return it to keep 2.0 a float. */
export type HostCallback = (
  args: unknown[],
  kwargs: Record<string, unknown>,
  original: (argument: number | string) => unknown,
) => unknown

/** Carries a template's value through the host, where JavaScript's types would change it. */
class Exact {
  readonly value: Value

  constructor(value: Value) {
    this.value = value
  }
}

/** A number that a template sees as a float even when it is whole. */
export function hostFloat(value: number): unknown {
  return new Exact(value)
}

/** Python's `Decimal`, from its text. */
export const hostDecimal = (text: string): Instance => new Instance(Decimal.parse(text))

export const hostTuple = (items: readonly unknown[]): unknown => new Exact(tuple(items.map(copied)))

/** A result of a host function that the render itself must work out, within its limits. */
export class Pending {
  constructor(readonly work: (render: Render) => Eventual<Value>) {}
}

const copied = (value: unknown): Value => fromHost(value, new Map())

/** Copies a plain JavaScript value for a template. Whole numbers become ints. */
export function fromHost(value: unknown, copies: Map<object, Value>): Value {
  if (value === undefined) return new Undefined('The value is undefined.')
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || typeof value === 'bigint')
    return value
  if (value instanceof Instance) return value
  if (value instanceof Exact) return value.value
  if (typeof value !== 'object') return refuse(typeof value)
  const known = copies.get(value)
  if (known) return known
  if (Array.isArray(value)) {
    const list: Value[] = []
    copies.set(value, list)
    for (const item of value) list.push(fromHost(item, copies))
    return list
  }
  const prototype: unknown = Object.getPrototypeOf(value)
  if (prototype !== null && prototype !== Object.prototype && !(value instanceof Map)) refuse(value.constructor.name)
  const dict = new Dict()
  copies.set(value, dict)
  for (const [key, item] of value instanceof Map ? value : Object.entries(value)) {
    if (item !== undefined) dict.set(fromHost(key, copies), fromHost(item, copies))
  }
  return dict
}

function refuse(type: string): never {
  return typeFault(`A template cannot use a JavaScript ${type}.`, 'Pass plain data, a hostFunction or a hostObject.')
}

/** Functions, macros and namespaces stay opaque, and are themselves again when handed back. */
export function toHost(value: Value): unknown {
  charge(1)
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : value
  if (typeof value !== 'object' || value === null || value instanceof Instance) return value
  if (value instanceof Undefined) return undefined
  if (value instanceof Dict)
    return Object.fromEntries(value.entries().map(([key, item]) => [toText(key), toHost(item)]))
  return iterate(value).map(toHost)
}

/** Runs the host's code, and reports what it throws at the template's position, with the error as its cause. */
function askHost<T>(ask: () => Eventual<T>): Eventual<T> {
  return attempt(ask, (error) => {
    if (error instanceof MacroReturn || error instanceof JinjaError || error instanceof Fault) throw error
    const hint = error instanceof Error && 'hint' in error && typeof error.hint === 'string' ? error.hint : undefined
    throw new Fault('jinja-host', error instanceof Error ? error.message : String(error), hint, { cause: error })
  })
}

export function readContext(context: Context, name: string, copies: Map<object, Value>): Value | undefined {
  const value = typeof context === 'function' ? askHost(() => context(name)) : own(context, name)
  return value === undefined ? undefined : fromHost(value, copies)
}

export function callHost(callback: HostCallback, args: Arguments, render: Render): Eventual<Value> {
  const positional = args.positional.map(toHost)
  const named = Object.fromEntries([...args.named].map(([name, value]) => [name, toHost(value)]))
  const original = (argument: number | string) => {
    const value = typeof argument === 'number' ? args.positional[argument] : args.named.get(argument)
    return value === undefined ? undefined : new Exact(value)
  }
  const result = askHost(() => callback(positional, named, original))
  if (result instanceof Promise && !render.canWait) {
    // Nobody will wait for it, and a rejection left unhandled would end the process.
    result.catch(() => undefined)
    throw new Fault('jinja-host', 'This call has to wait, and this render cannot.', 'Render with renderAsync.')
  }
  return after(result, (value) => (value instanceof Pending ? value.work(render) : copied(value)))
}

/** A function for templates. It receives and returns plain values, and may return a promise under `renderAsync`. */
export function hostFunction(callback: HostCallback): Instance {
  return callable((args, render) => callHost(callback, args, render))
}

export interface HostObject extends Pick<Behaviour, 'text' | 'repr' | 'isMapping' | 'truthy' | 'key'> {
  /** The type's name in messages. */
  readonly type: string
  readonly attributes: Context
  readonly call?: HostCallback
  /** What a loop visits. It is asked for once. */
  readonly items?: () => readonly unknown[]
  /** `object[key]`, which is tried before an attribute. */
  readonly item?: (key: unknown) => unknown
  /** These two give nothing for a value that they do not take. With `reflected`, `other` is the left operand. */
  readonly order?: (other: unknown) => number | undefined
  readonly operate?: (operator: Arithmetic, other: unknown, reflected: boolean) => unknown
}

/** An object that is no dict: it has only the given attributes, and may print as text or be called. */
export function hostObject(object: HostObject): Instance {
  const { type, text, repr, isMapping, truthy, key, attributes, call, items, item, order, operate } = object
  let listed: readonly Value[] | undefined
  const given = (ask: () => unknown) => {
    const value = askHost(ask)
    return value === undefined ? value : copied(value)
  }
  return new Instance({
    type,
    text,
    repr,
    isMapping,
    truthy,
    key,
    items: items && (() => (listed ??= items().map(copied))),
    item: item && ((key) => given(() => item(toHost(key)))),
    order: order && ((other) => order(toHost(other))),
    operate: operate && ((operator, other, reflected) => given(() => operate(operator, toHost(other), reflected))),
    attribute: (name) => readContext(attributes, name, new Map()),
    call: call && ((args, render) => callHost(call, args, render)),
  })
}

/** From inside a host function, ends the macro that called it, which then gives `value` in place of its text. */
export function endMacro(value: unknown): never {
  throw new MacroReturn(copied(value))
}

const returnValue = takes({ value: REQUIRED }, (_: null, value) => {
  throw new MacroReturn(value)
})

/** dbt's `return`. Its value never passes through JavaScript's types, so 2.0 stays a float and a tuple a tuple. */
export const returnFunction: Instance = callable((args) => returnValue(null, args))
