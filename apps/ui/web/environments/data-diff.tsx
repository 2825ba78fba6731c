import type { Rows, TableDiffResult } from '@weft/core'
import { useAnswer } from '../parts/answer.ts'
import { Badge, Choice, Field, fieldsOf } from '../parts/controls.tsx'
import { RowsTable } from '../parts/rows-table.tsx'
import { Answered, Empty, Paged, plural } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { changed, go, useRoute } from '../shell/route.ts'

const Sample = ({ title, rows }: { title: string; rows?: Rows }) =>
  rows && (
    <details>
      <summary>
        {title}: {plural(rows.rows.length, 'example')}
      </summary>
      <RowsTable {...rows} />
    </details>
  )

function ModelDiff({
  diff,
  source,
  target,
}: {
  diff: TableDiffResult['diffs'][number]
  source: string
  target: string
}) {
  const { model, keys, schema, columns, sample } = diff
  const counts = [
    ['same', diff.same, 'the same'],
    ['changed', diff.changed, 'changed'],
    ['removed', diff.source.only, `only in ${source}`],
    ['added', diff.target.only, `only in ${target}`],
  ] as const
  const ofColumns = [
    ...columns
      .filter((column) => column.changed > 0)
      .map(({ name, changed }) => ['warning', `${name} differs in ${plural(changed, 'row')}`]),
    ...schema.added.map(({ name }) => ['good', `${name} is new`]),
    ...schema.removed.map(({ name }) => ['bad', `${name} is gone`]),
    ...schema.retyped.map(({ name, from, to }) => ['warning', `${name}: ${from} to ${to}`]),
  ]
  return (
    <section className="card model-diff" aria-label={model}>
      <header>
        <h2 className="mono">{model}</h2>
        <span className="soft end">{keys.length > 0 ? `Paired by ${keys.join(', ')}` : 'Compared as whole rows'}</span>
      </header>
      <div className="shares">
        {counts.map(([tone, count]) => count > 0 && <i key={tone} className={tone} style={{ flexGrow: count }} />)}
      </div>
      <p className="legend">
        {counts.map(([tone, count, words]) => (
          <span key={tone}>
            <i className={`day ${tone}`} /> <b>{count.toLocaleString('en')}</b> {words}
          </span>
        ))}
      </p>
      <div className="pills">
        {ofColumns.map(([tone, text]) => (
          <Badge key={text} tone={tone}>
            {text}
          </Badge>
        ))}
      </div>
      <Sample title={`Changed rows (s is ${source}, t is ${target})`} rows={sample.changed} />
      <Sample title={`Only in ${source}`} rows={sample.sourceOnly} />
      <Sample title={`Only in ${target}`} rows={sample.targetOnly} />
    </section>
  )
}

function Diffs({ source, target, select }: { source: string; target: string; select?: string }) {
  const answer = useAnswer(
    () => call('diff', { source, target, select }),
    `${source} ${target} ${select}`,
    useNews((news) => news.applied),
  )
  return (
    <Answered answer={answer} what="Comparing the tables">
      {({ diffs, shared, notices }) => (
        <>
          {diffs.length === 0 && <Empty icon="check" title="No table differs" />}
          <Paged items={diffs} size={20}>
            {(shown) => shown.map((diff) => <ModelDiff key={diff.model} diff={diff} source={source} target={target} />)}
          </Paged>
          <p className="soft prose">
            {[
              ...(shared.length > 0 ? [`Both use the same table for ${plural(shared.length, 'model')}.`] : []),
              ...notices,
            ].join('\n')}
          </p>
        </>
      )}
    </Answered>
  )
}

export function DataDiff({ environment, all }: { environment: string; all: readonly string[] }) {
  const route = useRoute()
  const others = all.filter((name) => name !== environment)
  const { against = others[0], select } = route.params
  if (!against)
    return (
      <Empty icon="environments" title="There is no other environment to compare with">
        <p>Apply a plan to one, such as dev.</p>
      </Empty>
    )
  return (
    <>
      <form className="toolbar" onSubmit={(event) => go(changed(route, fieldsOf(event)))}>
        <Choice label="Against" name="against" options={others} defaultValue={against} />
        <Field label="Models" name="select" defaultValue={select} placeholder="all" size={22} />
        <button type="submit" className="button">
          Compare
        </button>
      </form>
      <Diffs source={against} target={environment} select={select} />
    </>
  )
}
