import { typeFault, valueFault } from '../error.ts'
import { charge, checkListLength, checkTextLength, LIMITS, limitFault } from '../limits.ts'
import type { Arithmetic } from '../syntax/ast.ts'
import { percentFormat } from './format.ts'
import { repeat, toText } from './print.ts'
import {
  filledList,
  Instance,
  isNumeric,
  isSequence,
  mismatch,
  requireDefined,
  tuple,
  typeName,
  type Value,
} from './values.ts'

type NumericOperator = Exclude<Arithmetic, '~'>

export function calculate(operator: Arithmetic, left: Value, right: Value): Value {
  if (operator === '~' || (operator === '+' && typeof left === 'string' && typeof right === 'string')) {
    const text = toText(left) + toText(right)
    checkTextLength(text.length)
    return text
  }
  if (isNumeric(left) && isNumeric(right)) {
    if ((operator === '/' || operator === '//' || operator === '%') && Number(right) === 0) divisionByZero()
    const float = typeof left === 'number' || typeof right === 'number' || (operator === '**' && Number(right) < 0)
    return float ? onFloats(operator, Number(left), Number(right)) : onIntegers(operator, BigInt(left), BigInt(right))
  }
  if (operator === '%' && typeof left === 'string') return percentFormat(left, right)
  if (operator === '+' && Array.isArray(left) && Array.isArray(right)) return concat(left, right)
  if (operator === '+' && isSequence(left, 'tuple') && isSequence(right, 'tuple')) {
    return tuple(concat(left.items, right.items))
  }
  const repeated = operator === '*' ? (times(left, right) ?? times(right, left)) : undefined
  if (repeated !== undefined) return repeated
  const own =
    (left instanceof Instance ? left.behaviour.operate?.(operator, right, false) : undefined) ??
    (right instanceof Instance ? right.behaviour.operate?.(operator, left, true) : undefined)
  if (own !== undefined) return own
  requireDefined(left)
  requireDefined(right)
  const hint = operator === '+' ? 'Join text with ~, or convert it with | int.' : 'Convert text with | int or | float.'
  return typeFault(`Cannot apply ${operator} to ${typeName(left)} and ${typeName(right)}.`, hint)
}

export function asNumber(value: Value): bigint | number {
  if (value instanceof Instance && value.behaviour.number) return value.behaviour.number()
  return typeof value === 'boolean' ? BigInt(value) : isNumeric(value) ? value : mismatch(value, 'a number')
}

export function negated(value: Value): Value {
  return (value instanceof Instance ? value.behaviour.operate?.('*', -1n, false) : undefined) ?? -asNumber(value)
}

function divisionByZero(): never {
  return valueFault('Division by zero.', 'Check the divisor first.')
}

function concat(left: Value[], right: Value[]): Value[] {
  checkListLength(left.length + right.length)
  charge((left.length + right.length) / 16)
  return left.concat(right)
}

function times(value: Value, count: Value): Value | undefined {
  if (typeof count !== 'bigint' && typeof count !== 'boolean') return undefined
  if (typeof value === 'string') return repeat(value, Number(count))
  const cycle = (items: Value[]) => filledList(items.length * Number(count), (at) => items[at % items.length] ?? null)
  return Array.isArray(value) ? cycle(value) : isSequence(value, 'tuple') ? tuple(cycle(value.items)) : undefined
}

/** An upper bound, and 0 for the numbers that no power makes larger. */
function bits(value: bigint): number {
  const size = Math.abs(Number(value))
  return Number.isFinite(size) ? Math.log2(Math.max(size, 1)) : value.toString(16).length * 4
}

function checkBits(count: number): void {
  if (count > LIMITS.integerBits) throw limitFault('This number', LIMITS.integerBits, 'bits', 'Use a float.')
  charge(count / 256 || 0)
}

function onIntegers(operator: NumericOperator, a: bigint, b: bigint): Value {
  checkBits(Math.max(bits(a), bits(b)))
  switch (operator) {
    case '+':
      return a + b
    case '-':
      return a - b
    case '*':
      checkBits(bits(a) + bits(b))
      return a * b
    case '/':
      return Number(a) / Number(b)
    case '//':
      return (a - (((a % b) + b) % b)) / b
    case '%':
      return ((a % b) + b) % b
    case '**':
      checkBits(bits(a) * Number(b))
      return a ** b
  }
}

/** The remainder takes the divisor's sign. */
function floorRemainder(a: number, b: number): number {
  const remainder = a % b
  return remainder === 0 ? 0 * Math.sign(b) : remainder < 0 === b < 0 ? remainder : remainder + b
}

function onFloats(operator: NumericOperator, a: number, b: number): number {
  switch (operator) {
    case '+':
      return a + b
    case '-':
      return a - b
    case '*':
      return a * b
    case '/':
      return a / b
    case '//':
      return Math.round((a - floorRemainder(a, b)) / b) || 0 * (a / b)
    case '%':
      return floorRemainder(a, b)
    case '**': {
      if (a === 0 && b < 0) divisionByZero()
      // Powers of ten are what people print, and V8's pow can be one unit off in the last place.
      const power = a === 10 && Number.isInteger(b) ? Number(`1e${b}`) : a ** b
      return Number.isFinite(power) || !Number.isFinite(a + b) ? power : valueFault('This power has no float value.')
    }
  }
}
