import { valueFault } from '../error.ts'
import type { Arithmetic } from '../syntax/ast.ts'
import { repr } from './print.ts'
import { own } from './signature.ts'
import { type Behaviour, callable, Dict, Instance, iterate, type Value } from './values.ts'

/** Python's `set`. Python's order is arbitrary, and here it is that of insertion. */
class Members implements Behaviour {
  readonly type = 'set'
  private readonly members: Dict

  constructor(items: readonly Value[]) {
    this.members = new Dict(items.map((item) => [item, null]))
  }

  readonly items = (): readonly Value[] => iterate(this.members)
  readonly text = (): string => (this.members.size > 0 ? `{${repr([...this.items()]).slice(1, -1)}}` : 'set()')
  private readonly has = (item: Value): boolean => this.members.get(item) !== undefined

  private within(other: Members): boolean {
    return this.items().every(other.has)
  }

  order(value: Value): number | undefined {
    const other = membersOf(value)
    if (!other) return undefined
    const [below, above] = [this.within(other), other.within(this)]
    return below || above ? Number(above) - Number(below) : Number.NaN
  }

  operate(operator: Arithmetic, value: Value, reflected: boolean): Value | undefined {
    const other = membersOf(value)
    return operator === '-' && other && !reflected ? setOf(this.items().filter((item) => !other.has(item))) : undefined
  }

  attribute(name: string): Value | undefined {
    const kept = (keeps: (item: Value) => boolean) => this.items().filter(keeps)
    const change = (items: readonly Value[], present: boolean) => {
      for (const item of items) present ? this.members.set(item, null) : this.members.delete(item)
      return null
    }
    const withOthers = (method: (others: Members[]) => Value) => (args: readonly Value[]) =>
      method(args.map((arg) => new Members(iterate(arg))))
    const method = own<(args: readonly Value[]) => Value>(
      {
        add: (items) => change(items, true),
        discard: (items) => change(items, false),
        remove: (items) => (items.every(this.has) ? change(items, false) : valueFault('The set has no such item.')),
        update: (lists) => change(lists.flatMap(iterate), true),
        copy: () => setOf(this.items()),
        union: (lists) => setOf([...this.items(), ...lists.flatMap(iterate)]),
        intersection: withOthers((others) => setOf(kept((item) => others.every(({ has }) => has(item))))),
        difference: withOthers((others) => setOf(kept((item) => !others.some(({ has }) => has(item))))),
        symmetric_difference: withOthers(([other = this]) =>
          setOf([...this.items(), ...other.items()].filter((item) => this.has(item) !== other.has(item))),
        ),
        issubset: withOthers(([other = this]) => this.within(other)),
        issuperset: withOthers(([other = this]) => other.within(this)),
        isdisjoint: withOthers(([other = this]) => !this.items().some(other.has)),
      },
      name,
    )
    return method && callable(({ positional }) => method(positional))
  }
}

const membersOf = (value: Value): Members | undefined =>
  value instanceof Instance && value.behaviour instanceof Members ? value.behaviour : undefined

export const setOf = (items: readonly Value[]): Instance => new Instance(new Members(items))
