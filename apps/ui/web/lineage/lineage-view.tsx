import type { Entry } from '@weft/core/editing'
import { use, useMemo } from 'react'
import { CatalogueContext, type Indexed } from '../catalogue/catalogue.ts'
import { NoSuchEntry } from '../catalogue/catalogue-view.tsx'
import { EntryList } from '../catalogue/entry-list.tsx'
import { isDrawn } from '../catalogue/entry-page.tsx'
import { Choice } from '../parts/controls.tsx'
import { Answered, Empty } from '../parts/states.tsx'
import { changed, go, hrefOf, useRoute } from '../shell/route.ts'
import { Graph } from './graph.tsx'
import { pictureOf } from './picture.ts'

const DEPTHS = ['1', '2', '3', '5', '10']

function Around({ catalogue, entry }: { catalogue: Indexed; entry: Entry }) {
  const route = useRoute()
  const { depth = '2', all } = route.params
  const column = entry.columns.find(({ name }) => name === route.params.column)?.name
  const picture = useMemo(
    () => pictureOf(catalogue, { entry: entry.id, column }, Number(depth) || 1, all !== undefined),
    [catalogue, entry, column, depth, all],
  )
  return (
    <div className="stack">
      <header className="bar">
        <h1>
          {entry.name}
          {column && <span className="accent">.{column}</span>}
        </h1>
        {picture.omitted > 0 && <a href={changed(route, { all: 'yes' })}>Show {picture.omitted} more</a>}
        <span className="end" />
        {column ? (
          <span className="legend">
            <i className="stroke" /> copied <i className="stroke computed" /> computed <i className="stroke filters" />{' '}
            filters
          </span>
        ) : (
          <>
            {entry.columns.length > 0 && <span className="soft">Choose a column to light its path</span>}
            <Choice
              label="Steps"
              options={DEPTHS}
              value={depth}
              onChange={({ target }) => go(changed(route, { depth: target.value }))}
            />
          </>
        )}
        <a className="button" href={hrefOf('catalogue', entry.id, { column })}>
          Details
        </a>
      </header>
      <Graph
        key={[entry.id, column, depth, all].join('\n')}
        picture={picture}
        chosen={entry.id}
        takesFocus={Boolean(document.activeElement?.closest('.box'))}
      />
    </div>
  )
}

function Lineage({ catalogue }: { catalogue: Indexed }) {
  const { subject } = useRoute()
  const { entries, byId, readers } = catalogue
  const drawn = useMemo(() => entries.filter(isDrawn), [entries])
  const links = (entry: Entry) => (readers.get(entry.id)?.length ?? 0) + Number(entry.inputs.length > 0)
  const named = byId.get(subject)
  const entry = subject
    ? (byId.get(named?.checks ?? '') ?? named)
    : drawn.reduce<Entry | undefined>((best, one) => (best && links(best) >= links(one) ? best : one), undefined)
  return (
    <div className="overlaid">
      <EntryList entries={drawn} onChosen={() => document.querySelector('main')?.focus()} />
      {entry ? (
        <Around catalogue={catalogue} entry={entry} />
      ) : subject ? (
        <NoSuchEntry id={subject} />
      ) : (
        <Empty icon="lineage" title="There is nothing to draw yet" />
      )}
    </div>
  )
}

export default function LineageView() {
  return (
    <Answered answer={use(CatalogueContext)} what="Reading the project">
      {(catalogue) => <Lineage catalogue={catalogue} />}
    </Answered>
  )
}
