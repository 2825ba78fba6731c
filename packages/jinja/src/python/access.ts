import { chargeText } from '../limits.ts'
import { DICT_METHODS, LIST_METHODS, TUPLE_METHODS } from './collection-methods.ts'
import { braceFormat } from './format.ts'
import { repr } from './print.ts'
import { type Builtin, own, type Table } from './signature.ts'
import { STRING_METHODS } from './string-methods.ts'
import {
  callable,
  codePoints,
  Dict,
  Instance,
  isSequence,
  requireDefined,
  typeName,
  Undefined,
  type Value,
} from './values.ts'

function method<Self>(table: Table<Builtin<Self>>, self: Self, name: string): Value | undefined {
  const found = own(table, name)
  return found && callable((args) => found(self, args))
}

/** Attributes come only from the method tables and an instance's behaviour, never from a JavaScript property. */
export function attributeOf(target: Value, name: string): Value | undefined {
  if (typeof target === 'string') {
    chargeText(target.length)
    return name === 'format'
      ? callable((args) => braceFormat(target, args, getItem))
      : method(STRING_METHODS, target, name)
  }
  if (Array.isArray(target)) return method(LIST_METHODS, target, name)
  if (target instanceof Dict) return method(DICT_METHODS, target, name)
  if (target instanceof Instance) return target.behaviour.attribute?.(name)
  if (!isSequence(target, 'tuple', 'range')) return undefined
  return target.fields.includes(name)
    ? target.items[target.fields.indexOf(name)]
    : method(TUPLE_METHODS, target.items, name)
}

function itemOf(target: Value, key: Value): Value | undefined {
  if (target instanceof Dict) return Array.isArray(key) || key instanceof Dict ? undefined : target.get(key)
  const isIndex = typeof key === 'bigint' || typeof key === 'boolean'
  if (target instanceof Instance)
    return isIndex && target.behaviour.items ? target.behaviour.items().at(Number(key)) : target.behaviour.item?.(key)
  if (!isIndex) return undefined
  if (typeof target === 'string') return codePoints(target).at(Number(key))
  return Array.isArray(target)
    ? target.at(Number(key))
    : isSequence(target, 'tuple', 'range')
      ? target.items.at(Number(key))
      : undefined
}

export function orUndefined(found: Value | undefined, target: Value, key: Value): Value {
  if (found !== undefined) return found
  requireDefined(target)
  return new Undefined(
    `This ${typeName(target)} has no ${typeof key === 'string' ? 'attribute' : 'item'} ${repr(key)}.`,
  )
}

/** `target.name`: an attribute, or else a key. */
export function getAttribute(target: Value, name: string): Value {
  const found = attributeOf(target, name)
  return orUndefined(found === undefined ? itemOf(target, name) : found, target, name)
}

/** `target[key]`: a key, or else an attribute. */
export function getItem(target: Value, key: Value): Value {
  const found = itemOf(target, key)
  return orUndefined(found === undefined && typeof key === 'string' ? attributeOf(target, key) : found, target, key)
}
