import { setOf } from '../python/sets.ts'
import {
  type Arguments,
  callable,
  filledList,
  generator,
  isIterable,
  iterate,
  tuple,
  type Value,
} from '../python/values.ts'
import { dumps } from './json.ts'

function zip(lists: readonly Value[]): Value {
  const all = lists.map(iterate)
  const length = all.length > 0 ? Math.min(...all.map((list) => list.length)) : 0
  return generator(filledList(length, (i) => tuple(all.map((list) => list[i] ?? null))))
}

const orDefault = ({ named }: Arguments, fallback: Value = null): Value => named.get('default') ?? fallback

/** Python's `set`, `zip` and `json.dumps`, which Jinja lacks and dbt adds. Only the strict ones fail on what cannot be iterated. */
export const PYTHON_FUNCTIONS = {
  set: callable((args) => {
    const [value = null, fallback] = args.positional
    return isIterable(value) ? setOf(iterate(value)) : orDefault(args, fallback)
  }),
  set_strict: callable(({ positional: [value = null] }) => setOf(iterate(value))),
  zip: callable((args) => (args.positional.every(isIterable) ? zip(args.positional) : orDefault(args))),
  tojson: callable(({ positional: [value = null, , sorts], named }) =>
    dumps(value, null, (sorts ?? named.get('sort_keys')) === true),
  ),
  zip_strict: callable(({ positional }) => zip(positional)),
}
