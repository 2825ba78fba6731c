import type { Catalogue, Entry } from '@weft/core/editing'
import { createContext } from 'react'
import type { Answer } from '../parts/answer.ts'

export interface Indexed extends Catalogue {
  readonly byId: ReadonlyMap<string, Entry>
  /** By the id of the entry that they read, and that they check. */
  readonly readers: ReadonlyMap<string, readonly Entry[]>
  readonly checks: ReadonlyMap<string, readonly Entry[]>
}

export const parentsOf = ({ inputs }: Entry): string[] => [...new Set(inputs.map(({ entry }) => entry))]

export function indexed(text: string): Indexed {
  const catalogue: Catalogue = JSON.parse(text)
  const [readers, checks] = [new Map<string, Entry[]>(), new Map<string, Entry[]>()]
  const add = (to: typeof readers, id: string, entry: Entry) => to.get(id)?.push(entry) ?? to.set(id, [entry])
  for (const entry of catalogue.entries) {
    for (const parent of parentsOf(entry)) add(readers, parent, entry)
    if (entry.checks) add(checks, entry.checks, entry)
  }
  return { ...catalogue, byId: new Map(catalogue.entries.map((entry) => [entry.id, entry])), readers, checks }
}

/** `fileHref` is absent where there is no editor. */
export const CatalogueContext = createContext<Answer<Indexed> & { fileHref?(path: string, line?: number): string }>({
  isLoading: true,
})

export const TYPE_TITLES = {
  model: 'Models',
  source: 'Sources',
  metric: 'Metrics',
  exposure: 'Exposures',
  test: 'Tests',
  audit: 'Audits',
} as const

export const kindText = ({ kind, type }: Entry): string =>
  type === 'model' && kind
    ? kind.toLowerCase().replace('incremental_by', 'by').replaceAll('_', ' ').replace('scd', 'SCD')
    : type
