import type { Entry } from '@weft/core/editing'
import { useDeferredValue, useMemo } from 'react'
import { SideList } from '../parts/controls.tsx'
import { Paged } from '../parts/states.tsx'
import { changed, go, hrefOf, useRoute } from '../shell/route.ts'
import { kindText, TYPE_TITLES } from './catalogue.ts'
import { search, typeOf } from './search.ts'

const { model, ...others } = TYPE_TITLES
const FILTERS = Object.entries({ '': 'All', model, column: 'Columns', ...others })

/** The searchable list beside the catalogue and the graph. Its links stay in the view that it is in. */
export function EntryList({ entries, onChosen }: { entries: readonly Entry[]; onChosen?(): void }) {
  const route = useRoute()
  const { q = '', type = '', column: chosen } = route.params
  const query = useDeferredValue(q)
  const hits = useMemo(
    () => search(entries, query, type === 'column').filter((hit) => !type || typeOf(hit) === type),
    [entries, query, type],
  )
  const present = useMemo(() => new Set<string>(['', 'column', ...entries.map((entry) => entry.type)]), [entries])
  const filters = (
    <nav className="chips" aria-label="Types">
      {FILTERS.filter(([key]) => present.has(key)).map(([key, title]) => (
        <a key={key} href={changed(route, { type: key })} aria-current={key === type || undefined}>
          {title}
        </a>
      ))}
    </nav>
  )
  return (
    <SideList
      label="Search the project"
      query={q}
      onQuery={(text) => go(changed(route, { q: text }), { replace: true })}
      tools={filters}
    >
      {hits.length === 0 && <p className="nothing">{q ? `Nothing matches “${q}”.` : 'There is nothing here yet.'}</p>}
      <Paged key={`${query} ${type}`} items={hits}>
        {(shown) =>
          shown.map(({ entry, column }) => (
            <a
              key={`${entry.id} ${column?.name}`}
              href={hrefOf(route.view, entry.id, { q, type, column: column?.name })}
              onClick={onChosen}
              aria-current={(entry.id === route.subject && (!column || column.name === chosen)) || undefined}
            >
              <i className={`dot ${column ? 'column' : entry.type}`} />
              <span className="name">{column?.name ?? entry.name}</span>
              <small>{column ? entry.name : (entry.checks ?? kindText(entry))}</small>
            </a>
          ))
        }
      </Paged>
    </SideList>
  )
}
