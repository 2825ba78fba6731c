import { valueFault } from '../error.ts'
import { charge } from '../limits.ts'
import { asIndex, codePoints, Instance, isSequence, mismatch, Sequence, type Value } from './values.ts'

/** Python's `target[start:stop:step]`. */
export function slice(target: Value, start: Value = null, stop: Value = null, step: Value = null): Value {
  const stride = step === null ? 1 : asIndex(step) || valueFault('The step of a slice cannot be zero.')
  const pick = (items: ArrayLike<Value>): Value[] => {
    const [low, high] = stride > 0 ? [0, items.length] : [-1, items.length - 1]
    const clamp = (index: number) => Math.min(high, Math.max(low, index < 0 ? index + items.length : index))
    const end = stop === null ? (stride > 0 ? high : low) : clamp(asIndex(stop))
    let index = start === null ? (stride > 0 ? low : high) : clamp(asIndex(start))
    charge(Math.max(0, (end - index) / stride) / 4)
    const picked = []
    for (; stride > 0 ? index < end : index > end; index += stride) picked.push(items[index] ?? null)
    return picked
  }
  if (Array.isArray(target)) return pick(target)
  if (target instanceof Instance && target.behaviour.items) return new Sequence('tuple', pick(target.behaviour.items()))
  if (isSequence(target, 'tuple', 'range')) return new Sequence(target.type, pick(target.items))
  if (typeof target !== 'string') return mismatch(target, 'a str, a list or a tuple', 'Add | list first.')
  const points = codePoints(target)
  if (typeof points !== 'string' || stride !== 1) return pick(points).join('')
  return points.slice(asIndex(start ?? 0n), stop === null ? undefined : asIndex(stop))
}
