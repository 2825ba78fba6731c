import { typeFault } from '../error.ts'
import { after, type Eventual, until } from '../eventual.ts'
import { equals } from '../python/compare.ts'
import { type Behaviour, callable, isTruthy, type Value } from '../python/values.ts'

/**
 * The `loop` variable. A loop's condition is tested as late as possible, because templates rely on it seeing what
 * the body has done: `for x in items if x not in seen`.
 */
export class Loop implements Behaviour {
  readonly type = 'loop'
  readonly call: Behaviour['call']
  private index = -1
  private tested = 0
  private lastChanged: Value[] | undefined
  private readonly accepted: Value[] = []
  private readonly source: readonly Value[]
  private readonly test: ((item: Value) => Eventual<Value>) | undefined
  private readonly depth: number

  constructor(items: readonly Value[], test: Loop['test'], depth: number, recurse: Behaviour['call']) {
    this.source = items
    this.test = test
    this.depth = depth
    this.call = recurse
  }

  private get visited(): readonly Value[] {
    return this.test ? this.accepted : this.source
  }

  /** Tests items until `count` are accepted or none is left. */
  private accept(count: number): Eventual<unknown> {
    const { test } = this
    if (!test) return undefined
    return until(() => {
      const item = this.accepted.length < count ? this.source[this.tested] : undefined
      if (item === undefined) return true
      this.tested++
      return after(test(item), (verdict) => void (isTruthy(verdict) && this.accepted.push(item)))
    })
  }

  next(): Eventual<Value | undefined> {
    return after(this.accept(++this.index + 1), () => this.visited[this.index])
  }

  /** Looks as far ahead as an attribute needs. */
  prepare(name: string): Eventual<unknown> {
    if (name === 'last' || name === 'nextitem') return this.accept(this.index + 2)
    return name === 'length' || name.startsWith('revindex') ? this.accept(Infinity) : undefined
  }

  attribute(name: string): Value | undefined {
    const { index, visited } = this
    switch (name) {
      case 'index':
        return BigInt(index + 1)
      case 'index0':
        return BigInt(index)
      case 'revindex':
        return BigInt(visited.length - index)
      case 'revindex0':
        return BigInt(visited.length - index - 1)
      case 'first':
        return index === 0
      case 'last':
        return index === visited.length - 1
      case 'length':
        return BigInt(visited.length)
      case 'depth':
        return BigInt(this.depth + 1)
      case 'depth0':
        return BigInt(this.depth)
      case 'previtem':
        return visited[index - 1]
      case 'nextitem':
        return visited[index + 1]
      case 'cycle':
        return callable(
          ({ positional }) => positional[index % (positional.length || typeFault('cycle needs items.'))] ?? null,
        )
      case 'changed':
        return callable(({ positional }) => {
          const previous = this.lastChanged
          this.lastChanged = [...positional]
          return !previous || !equals(previous, this.lastChanged)
        })
      default:
        return undefined
    }
  }
}
