import { valueFault } from '../error.ts'
import { LIMITS, limitFault } from '../limits.ts'
import type { Arithmetic } from '../syntax/ast.ts'
import { type Behaviour, Instance, isNumeric, type Value } from './values.ts'

/** That of Python's default context. */
const PRECISION = 28

const ten = (power: number): bigint => 10n ** BigInt(power)
const digitsOf = (units: bigint): string => String(units < 0n ? -units : units)

function halfEven(units: bigint, divisor: bigint): bigint {
  const quotient = units / divisor
  const excess = 2n * BigInt(digitsOf(units % divisor)) - divisor
  return excess > 0n || (excess === 0n && quotient % 2n !== 0n) ? quotient + (units < 0n ? -1n : 1n) : quotient
}

/** Python's `Decimal`: `units * 10 ** exponent`, which keeps its trailing zeros. */
export class Decimal implements Behaviour {
  readonly type = 'Decimal'

  constructor(
    private readonly units: bigint,
    private readonly exponent: number,
  ) {
    if (Math.abs(exponent) > LIMITS.precision) throw limitFault('This number', LIMITS.precision, 'places', 'Round it.')
  }

  static parse(text: string): Decimal {
    const [, whole = '', fraction = '', power = 0] = /^([-+]?\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(text) ?? []
    if (!/\d/.test(whole + fraction)) valueFault(`${text} is not a decimal number.`)
    return new Decimal(BigInt(whole + fraction), Number(power) - fraction.length)
  }

  /** A float mixes with a Decimal only in comparisons. */
  private static from(value: Value): Decimal | undefined {
    if (typeof value === 'bigint' || typeof value === 'boolean') return new Decimal(BigInt(value), 0)
    return decimalOf(value)
  }

  private at(exponent: number): bigint {
    return this.units * ten(this.exponent - exponent)
  }

  rounded(places: number): Decimal {
    const dropped = -places - this.exponent
    return new Decimal(dropped > 0 ? halfEven(this.units, ten(dropped)) : this.at(-places), -places)
  }

  truncated(): bigint {
    return this.exponent < 0 ? this.units / ten(-this.exponent) : this.at(0)
  }

  absolute(): Decimal {
    return new Decimal(BigInt(digitsOf(this.units)), this.exponent)
  }

  private fitted(): Decimal {
    const excess = digitsOf(this.units).length - PRECISION
    return excess > 0 ? this.rounded(-this.exponent - excess) : this
  }

  private dividedBy({ units, exponent }: Decimal): Decimal {
    const shift = PRECISION + digitsOf(units).length + 1
    let [quotient, power] = [(this.units * ten(shift)) / units, this.exponent - exponent - shift]
    // A last digit that is not 0 keeps an inexact half from rounding to even.
    if ((this.units * ten(shift)) % units !== 0n)
      return new Decimal(quotient * 10n + (quotient < 0n ? -1n : 1n), power - 1)
    for (; power < this.exponent - exponent && quotient % 10n === 0n; power++) quotient /= 10n
    return new Decimal(quotient, power)
  }

  private calculate(operator: Arithmetic, other: Decimal): Decimal | undefined {
    const exponent = Math.min(this.exponent, other.exponent)
    const [a, b] = [this.at(exponent), other.at(exponent)]
    if (b === 0n && ['/', '//', '%'].includes(operator)) valueFault('Division by zero.', 'Check the divisor first.')
    switch (operator) {
      case '+':
      case '-':
        return new Decimal(operator === '+' ? a + b : a - b, exponent)
      case '*':
        return new Decimal(this.units * other.units, this.exponent + other.exponent)
      case '/':
        return this.dividedBy(other)
      // These two go towards zero, unlike those of an int.
      case '//':
        return new Decimal(a / b, 0)
      case '%':
        return new Decimal(a % b, exponent)
      default: {
        const fits = other.exponent === 0 && other.units >= 0n && other.units <= LIMITS.precision
        return fits ? new Decimal(this.units ** other.units, this.exponent * Number(other.units)) : undefined
      }
    }
  }

  operate(operator: Arithmetic, value: Value, reflected: boolean): Value | undefined {
    const other = Decimal.from(value)
    const result = reflected ? other?.calculate(operator, this) : other && this.calculate(operator, other)
    return result && new Instance(result.fitted())
  }

  order(value: Value): number | undefined {
    const other = Decimal.from(value)
    if (!other) return isNumeric(value) ? this.number() - Number(value) : undefined
    const exponent = Math.min(this.exponent, other.exponent)
    return Math.sign(Number(this.at(exponent) - other.at(exponent)))
  }

  readonly key = (): unknown => (this.order(this.truncated()) === 0 ? this.truncated() : this.number())
  readonly truthy = (): boolean => this.units !== 0n
  readonly number = (): number => Number(`${this.units}e${this.exponent}`)
  readonly repr = (): string => `Decimal('${this.text()}')`

  readonly text = (): string => {
    const { exponent, units } = this
    const [sign, digits] = [units < 0n ? '-' : '', digitsOf(units)]
    const leading = digits.length + exponent - 1
    if (exponent > 0 || leading < -6)
      return `${sign}${digits.replace(/^.(?=.)/, '$&.')}E${leading < 0 ? '' : '+'}${leading}`
    const padded = digits.padStart(1 - exponent, '0')
    return exponent === 0 ? sign + digits : `${sign}${padded.slice(0, exponent)}.${padded.slice(exponent)}`
  }
}

export const decimalOf = (value: Value): Decimal | undefined =>
  value instanceof Instance && value.behaviour instanceof Decimal ? value.behaviour : undefined
