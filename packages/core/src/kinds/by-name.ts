import type { Dialect } from '@weft/sql'
import { quoted } from '../names.ts'

const MARKER = /<<each column(?: but ([^:>]*))?: ([^>]*)>>/g

/**
 * Fills a pattern in for each column, in the place of its `?`. Columns that only the warehouse knows leave a marker.
 * `except` are names in lower case.
 */
export const eachColumn = (
  columns: readonly string[] | undefined,
  pattern: string,
  except: readonly string[] = [],
): string =>
  columns
    ?.filter((column) => !except.includes(column.slice(1, -1).toLowerCase()))
    .map((column) => pattern.replaceAll('?', () => column))
    .join(', ') ?? `<<each column${except.length > 0 ? ` but ${except.map(encodeURIComponent)}` : ''}: ${pattern}>>`

export function withColumns(sql: string, names: readonly string[], dialect: Dialect): string {
  const columns = names.map((name) => quoted(name, dialect))
  return sql.replace(MARKER, (_, except: string | undefined, pattern: string) =>
    eachColumn(columns, pattern, except?.split(',').map(decodeURIComponent)),
  )
}
