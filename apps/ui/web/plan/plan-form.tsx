import { Field, fieldsOf } from '../parts/controls.tsx'
import { Paged } from '../parts/states.tsx'
import { changed, go, type Route, useRoute } from '../shell/route.ts'

const selectorsIn = (text: string | undefined) =>
  text
    ?.split(',')
    .map((selector) => selector.trim())
    .filter(Boolean)

export function requestOf({ params }: Route) {
  const { environment, select, restate, start, end, forwardOnly, includeUnmodified } = params
  return {
    ...{ environment, start, end },
    select: selectorsIn(select),
    restate: selectorsIn(restate),
    forwardOnly: forwardOnly !== undefined,
    includeUnmodified: includeUnmodified !== undefined || undefined,
  }
}

export function PlanForm({ onPlan }: { onPlan(): void }) {
  const route = useRoute()
  const { environment, select, restate, start, end, forwardOnly, includeUnmodified } = route.params
  return (
    <form
      key={JSON.stringify(route.params)}
      className="card toolbar"
      onSubmit={(event) => {
        go(changed(route, fieldsOf(event)))
        onPlan()
      }}
    >
      <Field label="Environment" name="environment" defaultValue={environment} placeholder="prod" size={12} />
      <Field label="Only these models" name="select" defaultValue={select} placeholder="all" size={22} />
      <button type="submit" className="button">
        Plan
      </button>
      <details className="wide" open={Boolean(restate ?? start ?? end ?? forwardOnly ?? includeUnmodified)}>
        <summary>More options</summary>
        <div className="toolbar">
          <Field label="From" name="start" defaultValue={start} size={11} />
          <Field label="To" name="end" defaultValue={end} size={11} />
          <Field label="Restate" name="restate" defaultValue={restate} size={18} />
          <Field label="Forward-only" name="forwardOnly" type="checkbox" defaultChecked={Boolean(forwardOnly)} />
          <Field
            label="A view of every model"
            name="includeUnmodified"
            type="checkbox"
            defaultChecked={Boolean(includeUnmodified)}
          />
        </div>
      </details>
    </form>
  )
}

/** A tick for each edited model, which writes the selectors. `taken` are those in the plan. */
export function Selection({ edited, taken }: { edited: readonly string[]; taken: ReadonlySet<string> }) {
  const route = useRoute()
  const toggle = (model: string) => {
    const next = edited.filter((one) => taken.has(one) !== (one === model))
    go(changed(route, { select: next.length === edited.length ? undefined : next.join(', ') }))
  }
  return (
    <section aria-label="Edits to take">
      <h2>Edits to take</h2>
      <div className="pills">
        <Paged items={edited} size={20}>
          {(shown) =>
            shown.map((model) => (
              <Field
                key={model}
                label={model}
                type="checkbox"
                checked={taken.has(model)}
                disabled={taken.has(model) && edited.every((one) => one === model || !taken.has(one))}
                onChange={() => toggle(model)}
              />
            ))
          }
        </Paged>
      </div>
    </section>
  )
}
