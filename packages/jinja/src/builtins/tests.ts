import { calculate } from '../python/arithmetic.ts'
import { COMPARISONS, equals } from '../python/compare.ts'
import { decimalOf } from '../python/decimal-value.ts'
import { toText } from '../python/print.ts'
import { type Builtin, plain, REQUIRED, type Table, takes } from '../python/signature.ts'
import { isLower, isUpper } from '../python/string-methods.ts'
import { Dict, Instance, isIterable, isNumeric, isSequence, Sequence, Undefined, type Value } from '../python/values.ts'

const against = (test: (value: Value, other: Value) => boolean) => takes({ other: REQUIRED }, test)

export const TESTS: Table<Builtin<Value>> = {
  ...Object.fromEntries(
    (
      [
        ['==', 'eq', 'equalto'],
        ['!=', 'ne'],
        ['<', 'lt', 'lessthan'],
        ['<=', 'le'],
        ['>', 'gt', 'greaterthan'],
        ['>=', 'ge'],
        ['in'],
      ] as const
    ).flatMap((names) => names.map((name) => [name, against(COMPARISONS[names[0]])])),
  ),
  boolean: plain((value) => typeof value === 'boolean'),
  callable: plain((value) => value instanceof Undefined || (value instanceof Instance && !!value.behaviour.call)),
  defined: plain((value) => !(value instanceof Undefined)),
  divisibleby: takes({ num: REQUIRED }, (value, divisor) => equals(calculate('%', value, divisor), 0n)),
  even: plain((value) => equals(calculate('%', value, 2n), 0n)),
  false: plain((value) => value === false),
  float: plain((value) => typeof value === 'number'),
  integer: plain((value) => typeof value === 'bigint'),
  iterable: plain(isIterable),
  lower: plain((value) => isLower(toText(value))),
  mapping: plain((value) => value instanceof Dict || (value instanceof Instance && !!value.behaviour.isMapping)),
  none: plain((value) => value === null),
  number: plain((value) => isNumeric(value) || decimalOf(value) !== undefined),
  odd: plain((value) => equals(calculate('%', value, 2n), 1n)),
  sameas: against((value, other) => value === other),
  sequence: plain((value) => (value instanceof Sequence ? isSequence(value, 'tuple', 'range') : isIterable(value))),
  string: plain((value) => typeof value === 'string'),
  true: plain((value) => value === true),
  undefined: plain((value) => value instanceof Undefined),
  upper: plain((value) => isUpper(toText(value))),
}
