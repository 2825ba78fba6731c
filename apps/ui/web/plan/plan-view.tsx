import type { Diagnostic } from '@weft/sql'
import { useRef, useState } from 'react'
import { faultsOf, useAnswer } from '../parts/answer.ts'
import { Answered, Empty, Faults, plural } from '../parts/states.tsx'
import { call, type Result, useNews } from '../server.ts'
import { useRoute } from '../shell/route.ts'
import { Applying } from './applying.tsx'
import { PlanForm, requestOf, Selection } from './plan-form.tsx'
import { type Review, ReviewSections } from './review.tsx'

/** Prod is what people read, so that one is asked about twice. */
function Approval({ review, isStale, onApply }: { review: Review; isStale: boolean; onApply(): void }) {
  const { environment, revision, comparedWith, work } = review
  const dialog = useRef<HTMLDialogElement>(null)
  return (
    <section className="card approval">
      <div>
        <h2>{work}</h2>
        <p className="soft">
          {revision > 0
            ? `${environment} is at revision ${revision}.`
            : `${environment} is new${comparedWith ? `, and starts from ${comparedWith}` : ''}.`}
        </p>
      </div>
      <button
        type="button"
        className="button primary end"
        disabled={isStale}
        onClick={environment === 'prod' ? () => dialog.current?.showModal() : onApply}
      >
        Apply to {environment}
      </button>
      <dialog ref={dialog} aria-label="Change prod?">
        <h2>Change prod?</h2>
        <p>{work}</p>
        <form method="dialog" className="toolbar">
          <button type="submit" className="button end">
            Not now
          </button>
          <button type="submit" className="button primary" onClick={onApply}>
            Yes, apply
          </button>
        </form>
      </dialog>
    </section>
  )
}

function Planned({
  planned,
  isStale,
  onApply,
}: {
  planned: Result<'plan'>
  isStale: boolean
  onApply(id: string): void
}) {
  const { review, violations, tests, edited } = planned
  const failures = tests.failed.flatMap(({ name, file, problems }) =>
    problems.map((problem) => ({ file, ...problem, message: `The unit test ${name} failed. ${problem.message}` })),
  )
  const taken = new Set(
    review?.groups.flatMap(({ changes }) =>
      changes.flatMap(({ model, change }) => (change === 'indirect' ? [] : model)),
    ),
  )
  return (
    <>
      <Faults faults={[...violations, ...failures]} />
      {review?.work && (
        <Approval key={review.id} review={review} isStale={isStale} onApply={() => onApply(review.id)} />
      )}
      {review && !review.work && (
        <Empty
          icon="check"
          title={review.revision > 0 ? `${review.environment} is up to date` : 'There is nothing to plan'}
        >
          <p>Edit a model, and its consequences will appear here.</p>
        </Empty>
      )}
      {review?.comparedWith && edited.length > 1 && <Selection edited={edited} taken={taken} />}
      {review && <ReviewSections review={review} />}
      {review && tests.passed > 0 && <p className="soft">{plural(tests.passed, 'unit test')} passed.</p>}
    </>
  )
}

function Planning({ attempt, onApplying }: { attempt: number; onApplying(id: string): void }) {
  const request = requestOf(useRoute())
  const version = useNews(({ files, applied }) => files + applied)
  const answer = useAnswer(() => call('plan', request), JSON.stringify([request, attempt]), version)
  const [faults, setFaults] = useState<readonly Diagnostic[]>([])
  const apply = (id: string) => {
    onApplying(id)
    call('apply', { id }).catch((error) => setFaults(faultsOf(error)))
  }
  return (
    <Answered answer={answer} what="Testing and planning">
      {(planned) => (
        <>
          <Faults faults={faults} />
          <Planned planned={planned} isStale={answer.isLoading} onApply={apply} />
        </>
      )}
    </Answered>
  )
}

export function PlanView() {
  const route = useRoute()
  const progress = useNews((news) => news.progress)
  const [attempt, setAttempt] = useState(0)
  // An outcome is shown to whoever watched it come, until they move on.
  const [watched, setWatched] = useState<{ id: string; route: unknown }>()
  if (progress && !progress.outcome && (watched?.id !== progress.id || watched.route !== route))
    setWatched({ id: progress.id, route })
  const again = () => {
    setWatched(undefined)
    setAttempt(attempt + 1)
  }
  return (
    <div className="scroller">
      <article className="page">
        <header>
          <h1>Plan</h1>
          <span className="soft">What the saved files would change. Nothing is written until you apply it.</span>
        </header>
        <PlanForm onPlan={again} />
        {progress && watched?.id === progress.id && watched.route === route ? (
          <Applying progress={progress} onClose={again} />
        ) : (
          <Planning attempt={attempt} onApplying={(id) => setWatched({ id, route })} />
        )}
      </article>
    </div>
  )
}
