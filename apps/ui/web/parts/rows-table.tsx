import type { Rows, Value } from '@weft/core'

function Cell({ value }: { value: Value }) {
  if (value === null) return <td className="null">NULL</td>
  const text = typeof value === 'object' ? JSON.stringify(value) : String(value)
  return <td className={/^-?[\d.]+$/.test(text) ? 'number' : undefined}>{text}</td>
}

/** Rows and cells have no identity but their place. */
export const numbered = <T,>(items: readonly T[]) => items.map((item, key) => ({ item, key }))

export const RowsTable = ({ columns, rows }: Rows) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  <section className="rows" tabIndex={0} aria-label="Rows">
    <table>
      <thead>
        <tr>
          {numbered(columns).map(({ item: { name, type }, key }) => (
            <th key={key}>
              {name} <small>{type}</small>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {numbered(rows).map(({ item: row, key }) => (
          <tr key={key}>
            {numbered(row).map(({ item, key }) => (
              <Cell key={key} value={item} />
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </section>
)
