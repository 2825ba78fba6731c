import type { CatalogueColumn, Entry } from '@weft/core/editing'
import { TYPE_TITLES } from './catalogue.ts'

export interface Hit {
  readonly entry: Entry
  readonly column?: CatalogueColumn
}

const ORDER = [...Object.keys(TYPE_TITLES), 'column']

export const typeOf = ({ entry, column }: Hit): string => (column ? 'column' : entry.type)

/** What has every word in its name, description or facts. Names come first. Columns are found only by a query, or if asked for. */
export function search(entries: readonly Entry[], query: string, withColumns: boolean): Hit[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const ranked: { hit: Hit; rank: number; name: string }[] = []
  const consider = (hit: Hit, own: string, name: string, more: () => (string | undefined)[]) => {
    const [lower, ownLower] = [name.toLowerCase(), own.toLowerCase()]
    const byName = words.every((word) => lower.includes(word))
    const text = byName ? lower : [name, ...more()].join(' ').toLowerCase()
    if (!words.every((word) => text.includes(word))) return
    // A table's name alone does not find each of its columns.
    if (
      hit.column &&
      byName &&
      words.length > 0 &&
      words.every((word) => hit.entry.name.toLowerCase().includes(word) && !ownLower.includes(word))
    )
      return
    const isExact = words.length === 1 && [lower, ownLower].includes(words[0] ?? '')
    ranked.push({ hit, name, rank: (isExact ? 0 : byName ? 10 : 20) + ORDER.indexOf(typeOf(hit)) })
  }
  for (const entry of entries) {
    const { name, description, facts, checks, columns } = entry
    consider({ entry }, name.slice(name.lastIndexOf('.') + 1), name, () => [
      description,
      checks,
      ...Object.values(facts),
    ])
    for (const column of withColumns || words.length > 0 ? columns : [])
      consider({ entry, column }, column.name, `${name}.${column.name}`, () => [column.description])
  }
  const { compare } = new Intl.Collator('en', { numeric: true })
  return ranked.sort((a, b) => a.rank - b.rank || compare(a.name, b.name)).map(({ hit }) => hit)
}
