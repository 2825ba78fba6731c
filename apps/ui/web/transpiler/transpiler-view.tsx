import { DIALECT_NAMES, type Diagnostic, dialectNamed, TranspileError, transpile } from '@weft/sql'
import { useDeferredValue, useEffect, useMemo, useState } from 'react'
import { Code } from '../editor/code.tsx'
import { Choice } from '../parts/controls.tsx'
import { Icon } from '../parts/icon.tsx'
import { Empty, Faults } from '../parts/states.tsx'
import { changed, go, useRoute } from '../shell/route.ts'

const EXAMPLE = `SELECT
  customer_id,
  DATE_TRUNC(ordered_on, MONTH) AS month,
  SAFE_DIVIDE(SUM(amount), COUNTIF(status = 'paid')) AS mean_paid
FROM shop.orders
GROUP BY customer_id, month
QUALIFY RANK() OVER (PARTITION BY month ORDER BY SUM(amount) DESC) <= 3
`
/** A longer query is left out of the address. */
const LONGEST_IN_LINK = 20_000
const LINK_AFTER_MS = 300

function translated(sql: string, from: string, to: string): { sql?: string; faults: readonly Diagnostic[] } {
  try {
    return {
      sql: transpile(sql, { from: dialectNamed(from).name, to: dialectNamed(to).name, pretty: true }),
      faults: [],
    }
  } catch (error) {
    if (!(error instanceof TranspileError)) throw error
    const placed = ({ position, message, ...fault }: Diagnostic) => ({
      ...fault,
      message: position ? `Line ${position.line}: ${message}` : message,
    })
    return { faults: error.diagnostics.map(placed) }
  }
}

export default function TranspilerView() {
  const route = useRoute()
  const { from = 'bigquery', to = 'postgres', sql: linked = EXAMPLE } = route.params
  const [text, setText] = useState(linked)
  const settled = useDeferredValue(text)
  const { sql, faults } = useMemo(() => translated(settled, from, to), [settled, from, to])
  useEffect(() => {
    const href = changed(route, { sql: text === EXAMPLE || text.length > LONGEST_IN_LINK ? undefined : text })
    const timer = setTimeout(() => href !== location.hash && go(href, { replace: true }), LINK_AFTER_MS)
    return () => clearTimeout(timer)
  }, [route, text])
  const choice = (label: string, name: string, value: string) => (
    <Choice
      label={label}
      options={DIALECT_NAMES}
      value={value}
      onChange={({ target }) => go(changed(route, { [name]: target.value }))}
    />
  )
  const swap = () => {
    if (sql) setText(sql)
    go(changed(route, { from: to, to: from }))
  }
  return (
    <div className="stack">
      <header className="bar">
        <h1>Transpiler</h1>
        <span className="soft">It runs in this page. Your SQL is sent nowhere.</span>
        <button type="button" className="button end" onClick={swap}>
          <Icon name="transpiler" /> Swap
        </button>
      </header>
      <div className="halves">
        <section className="stack">
          <div className="toolbar">{choice('From', 'from', from)}</div>
          <Code label="SQL to translate" text={text} onChange={setText} />
        </section>
        <section className="stack">
          <div className="toolbar">
            {choice('To', 'to', to)}
            <button
              type="button"
              className="button end"
              disabled={!sql}
              onClick={() => navigator.clipboard.writeText(sql ?? '')}
            >
              Copy
            </button>
          </div>
          {sql ? (
            <Code label="Translation" text={sql} />
          ) : faults.length > 0 ? (
            <Faults faults={faults} />
          ) : (
            <Empty icon="transpiler" title="Write a query on the left" />
          )}
        </section>
      </div>
    </div>
  )
}
