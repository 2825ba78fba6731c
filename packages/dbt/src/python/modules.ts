import { hostFunction, hostObject, hostTuple, LIMITS } from '@weft/jinja'
import { mapValues, refuse, taking } from '../values.ts'
import { datetimeModule, pytzModule } from './datetime.ts'
import { reModule } from './re.ts'

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : [...String(value)])

/** Picks one item after another. `next` gives the places that may follow those picked so far. */
function picks(lists: readonly unknown[][], allowed: (picked: readonly number[], place: number) => boolean): unknown[] {
  let rows: number[][] = [[]]
  for (const list of lists) {
    if (rows.length * list.length > LIMITS.listLength) refuse(`This gives more than ${LIMITS.listLength} items.`)
    rows = rows.flatMap((picked) => list.flatMap((_, place) => (allowed(picked, place) ? [[...picked, place]] : [])))
  }
  return rows.map((picked) => hostTuple(picked.map((place, i) => lists[i]?.[place])))
}

const arranged = (allowed: Parameters<typeof picks>[1]) =>
  taking('iterable r', (given: unknown, size?: number) => {
    const items = itemsOf(given)
    return picks(Array(Math.min(size ?? items.length, items.length + 1)).fill(items), allowed)
  })

const itertoolsModule = () => ({
  chain: hostFunction((lists) => lists.flatMap(itemsOf)),
  product: hostFunction((lists, { repeat = 1 }) =>
    picks(Array(Number(repeat)).fill(lists.map(itemsOf)).flat(), () => true),
  ),
  combinations: arranged((picked, place) => place > (picked.at(-1) ?? -1)),
  permutations: arranged((picked, place) => !picked.includes(place)),
})

/** dbt's `modules`. `now` gives epoch milliseconds. */
export const modulesOf = (now: () => number) =>
  mapValues(
    { datetime: datetimeModule(now), pytz: pytzModule(), re: reModule(), itertools: itertoolsModule() },
    (attributes: Record<string, unknown>) => hostObject({ type: 'module', attributes }),
  )
