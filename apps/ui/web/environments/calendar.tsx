import type { Calendar as Filled } from '@weft/core'
import { useAnswer } from '../parts/answer.ts'
import { Field, fieldsOf } from '../parts/controls.tsx'
import { Answered, Empty, Paged } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { changed, go, hrefOf, useRoute } from '../shell/route.ts'

const FILLS = ['filled', 'missing', 'stale'] as const
const DAYS_PER_LABEL = 7

const shifted = (day = '', days: number) => new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10)

const dayText = (day: string) =>
  new Date(day).toLocaleDateString('en-GB', { day: 'numeric', month: 'short', timeZone: 'UTC' })

function Grid({ days, rows }: Filled) {
  return (
    <Paged items={rows} size={40}>
      {(shown) => (
        <div className="card calendar">
          <div className="labels">
            {days.map((day, i) => i % DAYS_PER_LABEL === 0 && <small key={day}>{dayText(day)}</small>)}
          </div>
          {shown.map((row) => (
            <section key={row.model} aria-label={row.model}>
              <div>
                <a className="mono" href={hrefOf('catalogue', row.model)}>
                  {row.model}
                </a>
                {FILLS.map(
                  (fill) =>
                    row[fill].length > 0 && (
                      <small key={fill} className="clipped">{`${fill} ${row[fill].join(', ')}`}</small>
                    ),
                )}
              </div>
              <div className="days">
                {days.map((day, i) => (
                  <i key={day} className={`day ${row.days[i] ?? ''}`} title={`${day}: ${row.days[i] ?? 'not due'}`} />
                ))}
              </div>
            </section>
          ))}
        </div>
      )}
    </Paged>
  )
}

export function Calendar({ environment }: { environment: string }) {
  const route = useRoute()
  const { end } = route.params
  const answer = useAnswer(
    () => call('calendar', { environment, end }),
    `${environment} ${end}`,
    useNews((news) => news.applied),
  )
  const days = answer.value?.days
  return (
    <>
      <form key={end} className="toolbar" onSubmit={(event) => go(changed(route, fieldsOf(event)))}>
        <Field label="Up to" name="end" defaultValue={end} placeholder="today" size={11} />
        {days && (
          <>
            <a className="button" href={changed(route, { end: shifted(days[0], -1) })}>
              Earlier
            </a>
            <a className="button" href={changed(route, { end: shifted(days.at(-1), days.length) })}>
              Later
            </a>
          </>
        )}
        <span className="legend end">
          {FILLS.map((fill) => (
            <span key={fill}>
              <i className={`day ${fill}`} /> {fill}
            </span>
          ))}
        </span>
      </form>
      <Answered answer={answer} what="Reading the ledger">
        {(calendar) =>
          calendar.rows.length > 0 ? (
            <Grid {...calendar} />
          ) : (
            <Empty icon="environments" title="No model here is incremental" />
          )
        }
      </Answered>
    </>
  )
}
