import type { Idioms } from '@weft/core'

/** `hash` takes no notice of a collation, so text that is equal may hash apart. */
const HASHED_TYPES = String.raw`U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DECIMAL\(.*|DATE|TIMESTAMP.*|UUID|BOOLEAN`

export const idioms: Partial<Idioms> = {
  replacesTables: true,
  mayRepeat(keys, table) {
    const hashed = keys.map((key) => `CASE WHEN typeof(${key}) SIMILAR TO '${HASHED_TYPES}' THEN ${key} END`)
    const hashes = `SELECT hash(${hashed.join(', ')}) AS h FROM ${table}`
    return `SELECT 1 FROM (${hashes}) QUALIFY h = LAG(h) OVER (ORDER BY h) LIMIT 1`
  },
}
