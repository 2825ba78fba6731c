import type { Idioms } from '@weft/core'

/** `hash` takes no notice of a collation, so text that is equal may hash apart. */
const HASHED_TYPES = String.raw`U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*|DATE|TIMESTAMP.*|UUID|BOOLEAN`

export const idioms: Partial<Idioms> = {
  replacesTables: true,
  mayRepeat(keys, table) {
    // This is a constant, so only one side of the union runs.
    const hashable = keys.map((key) => `typeof(${key}) SIMILAR TO '${HASHED_TYPES}'`).join(' AND ')
    const hashes = `SELECT hash(${keys.join(', ')}) AS h FROM ${table} WHERE ${hashable}`
    const repeats = `SELECT 1 FROM (${hashes}) QUALIFY h = LAG(h) OVER (ORDER BY h)`
    return `${repeats} UNION ALL SELECT 1 FROM ${table} WHERE NOT (${hashable}) LIMIT 1`
  },
}
