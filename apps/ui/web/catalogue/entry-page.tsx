import type { Entry } from '@weft/core/editing'
import { Badge } from '../parts/controls.tsx'
import { Icon } from '../parts/icon.tsx'
import { FileLink, Paged } from '../parts/states.tsx'
import { hrefOf, useRoute } from '../shell/route.ts'
import { type Indexed, kindText, parentsOf } from './catalogue.ts'

const MOST_INPUTS = 3

export const isDrawn = ({ checks, type }: Entry): boolean => checks === undefined && type !== 'test'

function Related({ title, entries }: { title: string; entries: readonly Entry[] }) {
  const { params } = useRoute()
  if (entries.length === 0) return null
  return (
    <section>
      <h2>
        {title} <small>{entries.length}</small>
      </h2>
      <div className="pills">
        <Paged items={entries} size={30}>
          {(shown) =>
            shown.map(({ id, name, type, facts }) => (
              <a key={id} href={hrefOf('catalogue', id, { ...params, column: undefined })}>
                <i className={`dot ${type}`} />
                {name} {facts.Columns && <small>{facts.Columns}</small>}
              </a>
            ))
          }
        </Paged>
      </div>
    </section>
  )
}

function Columns({ entry }: { entry: Entry }) {
  const chosen = useRoute().params.column
  const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: 'nearest' })
  const isDescribed = entry.columns.some(({ description }) => description)
  return (
    <section>
      <h2>
        Columns <small>{entry.columns.length}</small>
      </h2>
      {entry.columns.length === 0 ? (
        <p className="soft">No file lists its columns.</p>
      ) : (
        <table className="card">
          <thead>
            <tr>
              <th>Name</th>
              <th>Type</th>
              {isDescribed && <th>Description</th>}
              <th>Made from</th>
            </tr>
          </thead>
          <tbody>
            {entry.columns.map(({ name, type, description, inputs }) => (
              <tr key={name} aria-current={name === chosen || undefined} ref={name === chosen ? reveal : undefined}>
                <th scope="row" className="mono">
                  <a href={hrefOf('lineage', entry.id, { column: name })} title="Show its lineage">
                    {name}
                  </a>
                </th>
                <td className="mono soft">{type?.toLowerCase() ?? 'unknown'}</td>
                {isDescribed && <td className="prose">{description}</td>}
                <td className="mono soft">
                  {inputs.slice(0, MOST_INPUTS).map(({ entry, column }) => (
                    <div key={`${entry} ${column}`}>{column ? `${entry}.${column}` : `the rows of ${entry}`}</div>
                  ))}
                  {inputs.length > MOST_INPUTS && `and ${inputs.length - MOST_INPUTS} more`}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </section>
  )
}

export function EntryPage({ entry, catalogue }: { entry: Entry; catalogue: Indexed }) {
  const { id, name, type, kind, description, file, url, facts, checks } = entry
  const named = (ids: readonly string[]) => ids.flatMap((one) => catalogue.byId.get(one) ?? [])
  const given = Object.entries({
    ...(type !== 'model' && type !== 'source' && { Type: kind?.toLowerCase() }),
    ...facts,
  })
  return (
    <article className="page">
      <header>
        <h1>{name}</h1>
        <Badge tone={type}>{kindText(entry)}</Badge>
        {isDrawn(entry) && (
          <a className="button end" href={hrefOf('lineage', id)}>
            <Icon name="lineage" /> Show lineage
          </a>
        )}
      </header>
      {description && <p className="lead prose">{description}</p>}
      <dl className="facts">
        {given.map(
          ([label, value]) =>
            value && (
              <div key={label}>
                <dt>{label}</dt>
                <dd>{value}</dd>
              </div>
            ),
        )}
        {file && (
          <div>
            <dt>File</dt>
            <dd>
              <FileLink file={file} />
            </dd>
          </div>
        )}
        {url && (
          <div>
            <dt>Address</dt>
            <dd>
              {/^https?:\/\//i.test(url) ? (
                <a href={url} rel="noreferrer">
                  {url}
                </a>
              ) : (
                url
              )}
            </dd>
          </div>
        )}
      </dl>
      {(type === 'model' || type === 'source') && <Columns entry={entry} />}
      <Related title="Checks" entries={named(checks ? [checks] : [])} />
      <Related title="Reads" entries={named(parentsOf(entry))} />
      <Related title="Read by" entries={catalogue.readers.get(id) ?? []} />
      <Related title="Tests and audits" entries={catalogue.checks.get(id) ?? []} />
    </article>
  )
}
