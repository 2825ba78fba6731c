import type { Change } from '@weft/core'
import type { ReactNode } from 'react'
import { Badge } from '../parts/controls.tsx'
import { Paged } from '../parts/states.tsx'
import type { Result } from '../server.ts'
import { hrefOf } from '../shell/route.ts'
import { TextDiff } from './text-diff.tsx'

export type Review = NonNullable<Result<'plan'>['review']>

const sentence = (text: string) => text && `${text.charAt(0).toUpperCase()}${text.slice(1)}.`

function Section<T>({
  title,
  items,
  children,
}: {
  title: string
  items: readonly T[]
  children: (item: T) => ReactNode
}) {
  if (items.length === 0) return null
  return (
    <section aria-label={title}>
      <h2>
        {title} <small>{items.length}</small>
      </h2>
      <Paged items={items} size={12}>
        {(shown) => <ul className="card lines">{shown.map(children)}</ul>}
      </Paged>
    </section>
  )
}

const ModelLink = ({ name }: { name: string }) => (
  <a className="mono subject" href={hrefOf('catalogue', name)}>
    {name}
  </a>
)

const changeItem = ({ model, change, breaking, forwardOnly, reasons, before, after }: Change) => (
  <li key={model}>
    {change === 'removed' ? <s className="mono subject">{model}</s> : <ModelLink name={model} />}
    <span className="reason">{sentence(reasons.join('; '))}</span>
    {forwardOnly && <Badge>forward-only</Badge>}
    {breaking !== undefined && (
      <Badge tone={breaking ? 'warning' : 'good'}>{breaking ? 'breaking' : 'non-breaking'}</Badge>
    )}
    {before !== undefined && after !== undefined && <TextDiff before={before} after={after} />}
  </li>
)

export function ReviewSections({ review }: { review: Review }) {
  const { groups, spared, backfills, exposures, notices } = review
  return (
    <>
      {groups.map(({ title, changes }) => (
        <Section key={title} title={title} items={changes}>
          {changeItem}
        </Section>
      ))}
      <Section title="Spared" items={spared}>
        {({ model, reason }) => (
          <li key={model}>
            <ModelLink name={model} />
            <span className="reason">{sentence(reason)}</span>
            <Badge tone="good">kept</Badge>
          </li>
        )}
      </Section>
      <Section title="Exposures affected" items={exposures}>
        {({ name, reasons, breaks }) => (
          <li key={name}>
            <span className="mono subject">{name}</span>
            <span className="reason">{sentence(reasons.join('; '))}</span>
            {breaks && <Badge tone="bad">breaks</Badge>}
          </li>
        )}
      </Section>
      <Section title="Backfill" items={backfills}>
        {({ model, what, reason }) => (
          <li key={model}>
            <ModelLink name={model} />
            <span className="reason">{what}</span>
            <span className="soft">{reason}</span>
          </li>
        )}
      </Section>
      <Section title="Notes" items={notices}>
        {(notice) => <li key={notice}>{notice}</li>}
      </Section>
    </>
  )
}
