import type { Dialect } from '@weft/sql'
import { quoted } from '../names.ts'

const MARKER = /<<each column: ([^>]*)>>/g

/** Fills a pattern in for each column, in the place of its `?`. Columns that only the warehouse knows leave a marker. */
export const eachColumn = (columns: readonly string[] | undefined, pattern: string): string =>
  columns?.map((column) => pattern.replaceAll('?', () => column)).join(', ') ?? `<<each column: ${pattern}>>`

export function withColumns(sql: string, names: readonly string[], dialect: Dialect): string {
  const columns = names.map((name) => quoted(name, dialect))
  return sql.replace(MARKER, (_, pattern: string) => eachColumn(columns, pattern))
}
