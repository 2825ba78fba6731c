import { use } from 'react'
import { Answered, Empty, Faults, plural } from '../parts/states.tsx'
import { hrefOf, useRoute } from '../shell/route.ts'
import { CatalogueContext, type Indexed, TYPE_TITLES } from './catalogue.ts'
import { EntryList } from './entry-list.tsx'
import { EntryPage } from './entry-page.tsx'

const MOST_READ = 8

function Overview({ catalogue: { name, dialect, entries, faults, readers } }: { catalogue: Indexed }) {
  const columns = entries.flatMap((entry) => entry.columns)
  const described = columns.filter(({ description }) => description).length
  const mostRead = entries
    .map((entry) => ({ entry, count: readers.get(entry.id)?.length ?? 0 }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .slice(0, MOST_READ)
  if (entries.length + faults.length === 0)
    return (
      <Empty icon="catalogue" title="This project has no models yet">
        <p>Add a SQL file under models/, and it will appear here.</p>
      </Empty>
    )
  return (
    <article className="page">
      <header>
        <h1>{name}</h1>
      </header>
      <p className="lead">
        Written in {dialect}. It has {plural(columns.length, 'column')}, {described.toLocaleString('en')} of them
        described.
      </p>
      <Faults faults={faults} />
      <div className="tiles">
        {Object.entries(TYPE_TITLES).map(([type, title]) => {
          const count = entries.filter((entry) => entry.type === type).length
          return (
            <a key={type} href={hrefOf('catalogue', '', { type })}>
              <b>{count.toLocaleString('en')}</b>
              <span>
                <i className={`dot ${type}`} /> {count === 1 ? title.slice(0, -1) : title}
              </span>
            </a>
          )
        })}
      </div>
      {mostRead.length > 0 && (
        <section>
          <h2>Read the most</h2>
          <ul className="card lines">
            {mostRead.map(({ entry, count }) => (
              <li key={entry.id}>
                <span className="mono">{entry.name}</span>
                <span className="soft clipped">{entry.description}</span>
                <a className="end" href={hrefOf('lineage', entry.id)}>
                  {plural(count, 'reader')}
                </a>
              </li>
            ))}
          </ul>
        </section>
      )}
    </article>
  )
}

export const NoSuchEntry = ({ id }: { id: string }) => (
  <Empty icon="search" title={`Nothing is named ${id}`}>
    <p>It may have been renamed or removed. Search for it in the list.</p>
  </Empty>
)

export function CatalogueView() {
  const { subject } = useRoute()
  return (
    <Answered answer={use(CatalogueContext)} what="Reading the project">
      {(catalogue) => {
        const entry = catalogue.byId.get(subject)
        return (
          <div className="split">
            <EntryList entries={catalogue.entries} />
            <div className="scroller" key={subject}>
              {entry ? (
                <EntryPage entry={entry} catalogue={catalogue} />
              ) : subject ? (
                <NoSuchEntry id={subject} />
              ) : (
                <Overview catalogue={catalogue} />
              )}
            </div>
          </div>
        )
      }}
    </Answered>
  )
}
