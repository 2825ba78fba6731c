import { typeFault } from '../error.ts'
import { charge, chargeText } from '../limits.ts'
import type { Comparison } from '../syntax/ast.ts'
import {
  asString,
  Dict,
  Instance,
  isNumeric,
  isSequence,
  iterate,
  requireDefined,
  Sequence,
  typeName,
  Undefined,
  type Value,
} from './values.ts'

/** The items of both values, if they are ordered collections of one type. */
function alike(left: Value, right: Value): [Value[], Value[]] | undefined {
  if (Array.isArray(left) && Array.isArray(right)) return [left, right]
  const comparable = isSequence(left, 'tuple', 'range') && isSequence(right, left.type)
  return comparable ? [left.items, right.items] : undefined
}

function ownOrder(left: Value, right: Value): number | undefined {
  const forward = left instanceof Instance ? left.behaviour.order?.(right) : undefined
  const backward = forward === undefined && right instanceof Instance ? right.behaviour.order?.(left) : undefined
  return backward === undefined ? forward : -backward
}

const sameKey = ({ behaviour }: Instance, other: Value): boolean =>
  behaviour.key !== undefined && other instanceof Instance && behaviour.key() === other.behaviour.key?.()

export function equals(left: Value, right: Value): boolean {
  charge(1 / 4)
  if (typeof left === 'string') chargeText(left.length)
  if (left === right) return true
  if (isNumeric(left) && isNumeric(right)) return order(left, right) === 0
  if (left instanceof Undefined) return right instanceof Undefined
  if ((left instanceof Instance && sameKey(left, right)) || ownOrder(left, right) === 0) return true
  if (left instanceof Dict && right instanceof Dict) {
    const shared = ([key, value]: [Value, Value]) =>
      right.get(key) !== undefined && equals(value, right.get(key) ?? null)
    return left.size === right.size && left.entries().every(shared)
  }
  if (isSequence(left, 'dict_keys', 'dict_items') && right instanceof Sequence && left.type === right.type) {
    return left.items.length === right.items.length && left.items.every((item) => contains(right, item))
  }
  const [a, b] = alike(left, right) ?? []
  return a !== undefined && a.length === b?.length && a.every((item, index) => equals(item, b[index] ?? null))
}

/** Negative, zero or positive; NaN if either is NaN. */
export function order(left: Value, right: Value): number {
  charge(1)
  if (isNumeric(left) && isNumeric(right)) return left < right ? -1 : left > right ? 1 : left <= right ? 0 : Number.NaN
  if (typeof left === 'string' && typeof right === 'string') {
    let index = 0
    while (index < left.length && left[index] === right[index]) index++
    charge(index / 16)
    return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1)
  }
  const own = ownOrder(left, right)
  if (own !== undefined) return own
  const [a, b] = alike(left, right) ?? unordered(left, right)
  const differs = a.findIndex((item, index) => index < b.length && !equals(item, b[index] ?? null))
  return differs < 0 ? a.length - b.length : order(a[differs] ?? null, b[differs] ?? null)
}

function unordered(left: Value, right: Value): never {
  requireDefined(left)
  requireDefined(right)
  return typeFault(`Cannot order ${typeName(left)} and ${typeName(right)}.`, 'Convert one with | int or | string.')
}

export function contains(container: Value, item: Value): boolean {
  if (container instanceof Dict) return container.get(item) !== undefined
  if (typeof container !== 'string') return iterate(container).some((candidate) => equals(candidate, item))
  chargeText(container.length)
  return container.includes(asString(item))
}

export function sorted(items: readonly Value[], key: (item: Value) => Value, reverse: boolean): Value[] {
  const keyed = items.map((item) => ({ item, key: key(item) }))
  return keyed.sort((a, b) => (reverse ? order(b.key, a.key) : order(a.key, b.key))).map(({ item }) => item)
}

export const COMPARISONS: Readonly<Record<Comparison, (left: Value, right: Value) => boolean>> = {
  '==': equals,
  '!=': (left, right) => !equals(left, right),
  '<': (left, right) => order(left, right) < 0,
  '<=': (left, right) => order(left, right) <= 0,
  '>': (left, right) => order(left, right) > 0,
  '>=': (left, right) => order(left, right) >= 0,
  in: (left, right) => contains(right, left),
  'not in': (left, right) => !contains(right, left),
}
