import type { EnvironmentSummary } from '@weft/core'
import { useState } from 'react'
import { useAnswer } from '../parts/answer.ts'
import { Badge, SideList, Tabs } from '../parts/controls.tsx'
import { Answered, Empty, Paged, plural } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { hrefOf, useRoute } from '../shell/route.ts'
import { Calendar } from './calendar.tsx'
import { DataDiff } from './data-diff.tsx'

const timeText = (at: number) => new Date(at).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' })

function History({ environment }: { environment: string }) {
  const answer = useAnswer(
    () => call('history', { environment }),
    environment,
    useNews((news) => news.applied),
  )
  return (
    <Answered answer={answer} what="Reading the history">
      {(revisions) => (
        <Paged items={revisions.toReversed()}>
          {(shown) => (
            <ul className="card lines">
              {shown.map(({ revision, appliedAt, appliedBy, summary }, i) => (
                <li key={revision}>
                  <b>Revision {revision}</b>
                  {i === 0 && <Badge tone="good">current</Badge>}
                  <span className="reason">{summary}</span>
                  <span className="soft">
                    {appliedBy}, {timeText(appliedAt)}
                  </span>
                </li>
              ))}
            </ul>
          )}
        </Paged>
      )}
    </Answered>
  )
}

function Environments({ all }: { all: readonly EnvironmentSummary[] }) {
  const { subject, params } = useRoute()
  const [query, setQuery] = useState('')
  const sorted = all.toSorted(
    (a, b) => Number(b.name === 'prod') - Number(a.name === 'prod') || b.appliedAt - a.appliedAt,
  )
  const shown = subject ? sorted.find(({ name }) => name === subject) : sorted[0]
  return (
    <div className="split">
      <SideList label="Find an environment" query={query} onQuery={setQuery}>
        {sorted
          .filter(({ name }) => name.includes(query.toLowerCase()))
          .map(({ name, revision }) => (
            <a
              key={name}
              href={hrefOf('environments', name, { tab: params.tab })}
              aria-current={name === shown?.name || undefined}
            >
              <i className={`dot ${name === 'prod' ? 'source' : 'model'}`} />
              <span className="name">{name}</span>
              <small>revision {revision}</small>
            </a>
          ))}
      </SideList>
      {shown ? (
        <div className="scroller" key={shown.name}>
          <article className="page">
            <header>
              <h1>{shown.name}</h1>
              <span className="soft">
                {plural(shown.views, 'view')}.{' '}
                {shown.expiresAt ? `It expires on ${timeText(shown.expiresAt)}.` : 'It never expires.'}
              </span>
              <a className="button end" href={hrefOf('plan', '', { environment: shown.name })}>
                Plan {shown.name}
              </a>
            </header>
            <Tabs name="tab" tabs={{ calendar: 'Calendar', history: 'History', diff: 'Data diff' }} />
            {params.tab === 'history' ? (
              <History environment={shown.name} />
            ) : params.tab === 'diff' ? (
              <DataDiff environment={shown.name} all={sorted.map(({ name }) => name)} />
            ) : (
              <Calendar environment={shown.name} />
            )}
          </article>
        </div>
      ) : (
        <Empty icon="search" title={`There is no environment named ${subject}`}>
          <p>It may have expired.</p>
        </Empty>
      )}
    </div>
  )
}

export function EnvironmentsView() {
  const answer = useAnswer(
    () => call('environments', {}),
    '',
    useNews((news) => news.applied),
  )
  return (
    <Answered answer={answer} what="Reading the environments">
      {(all) =>
        all.length > 0 ? (
          <Environments all={all} />
        ) : (
          <Empty icon="environments" title="Nothing is deployed yet">
            <a className="button primary" href={hrefOf('plan')}>
              Make the first plan
            </a>
          </Empty>
        )
      }
    </Answered>
  )
}
