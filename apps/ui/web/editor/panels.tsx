import { DIALECT_NAMES } from '@weft/sql'
import { useState } from 'react'
import { useAnswer } from '../parts/answer.ts'
import { Choice, Field, fieldsOf } from '../parts/controls.tsx'
import { RowsTable } from '../parts/rows-table.tsx'
import { Answered, Empty, plural } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { changed, go, useRoute } from '../shell/route.ts'
import { Code } from './code.tsx'

const LIMITS = ['100', '1000', '10000']

interface PanelProps {
  path: string
  text: string
  model: { name: string; dialect: string }
}

export function Rendered({ path, text, model }: PanelProps) {
  const route = useRoute()
  const { dialect = model.dialect, start, end, variables } = route.params
  const request = { path, model: model.name, dialect, start, end, variables }
  const version = [text, useNews(({ files, applied }) => files + applied)].join()
  const answer = useAnswer(() => call('render', { ...request, text }), JSON.stringify(request), version)
  return (
    <>
      <div className="toolbar">
        <Choice
          label="Dialect"
          options={DIALECT_NAMES}
          value={dialect}
          onChange={({ target }) => go(changed(route, { dialect: target.value }))}
        />
      </div>
      <Answered answer={answer} what="Rendering">
        {(sql) => <Code label="Rendered SQL" text={sql} />}
      </Answered>
    </>
  )
}

/** A query may cost money, so it runs only when asked. */
export function Preview({ path, text, model }: PanelProps) {
  const route = useRoute()
  const { start, end, variables, limit = '100' } = route.params
  const [runs, setRuns] = useState(0)
  const request = { path, text, model: model.name, start, end, variables, limit: Number(limit) }
  const answer = useAnswer(async () => (runs > 0 ? call('preview', request) : null), `${path} ${model.name} ${runs}`)
  return (
    <>
      <form
        className="toolbar"
        onSubmit={(event) => {
          go(changed(route, fieldsOf(event)), { replace: true })
          setRuns(runs + 1)
        }}
      >
        <Field label="From" name="start" defaultValue={start} placeholder="its start" size={11} />
        <Field label="To" name="end" defaultValue={end} placeholder="its end" size={11} />
        <Field label="Variables" name="variables" defaultValue={variables} placeholder="name=value" size={16} />
        <Choice label="Row limit" name="limit" options={LIMITS} defaultValue={limit} />
        <button type="submit" className="button primary">
          Run
        </button>
        {answer.value && (
          <span className="soft end" role="status">
            {answer.value.isCut
              ? `The first ${plural(answer.value.limit, 'row')}. There are more.`
              : `${plural(answer.value.rows.length, 'row')}, within the limit of ${answer.value.limit}.`}
          </span>
        )}
      </form>
      <Answered answer={answer} what="Running the query">
        {(rows) =>
          rows ? (
            <RowsTable {...rows} />
          ) : (
            <Empty icon="catalogue" title="See the rows that this text gives">
              <p>Run reads the warehouse, and writes nothing.</p>
            </Empty>
          )
        }
      </Answered>
    </>
  )
}
