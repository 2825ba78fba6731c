import { type DataType, type Dialect, isNumeric, UNKNOWN } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { Model, TimeColumn } from '../model/model.ts'
import { columnSql } from '../names.ts'
import { formatDate, formatTimestamp, strftime } from '../time/format-time.ts'
import { ceilOn, floorOn } from '../time/grid.ts'
import type { Range } from '../time/ranges.ts'
import { DAY } from '../time/units.ts'
import { toLocal } from '../time/zones.ts'

const ISO_DATE = '%Y-%m-%d'

export const timeTypeOf = ({ columns }: Model, { name }: TimeColumn): DataType =>
  columns.find((column) => column.name.toLowerCase() === name.toLowerCase())?.type ?? UNKNOWN

/**
 * The condition that keeps the rows of a range. Its bounds are bare literals, which take the column's own type.
 * A timestamp is an instant in UTC; a date, text or number is a reading of the project's clock.
 */
export function timeFilter(model: Model, timeColumn: TimeColumn, range: Range, dialect: Dialect): string {
  const type = timeTypeOf(model, timeColumn)
  const column = columnSql(model, timeColumn.name, dialect)
  const { string } = dialect.spelling
  const { format } = timeColumn
  if (model.zone && type.family === 'unknown') {
    const message = `With a time zone, the type of the time column ${timeColumn.name} must be known.`
    throw new WeftError({ code: 'unknown-type', message, file: model.file, hint: 'Cast it in the query.' })
  }
  const zone = type.family === 'timestamp' ? undefined : model.zone
  const [start, end] = [toLocal(range[0], zone), toLocal(range[1], zone)]
  const halfOpen = (text: (at: number) => string) =>
    `${column} >= ${string(text(start))} AND ${column} < ${string(text(end))}`
  // With the default format, ISO text is right for dates, timestamps and text alike, so the type need not be known.
  if (format === ISO_DATE && start % DAY === 0 && end % DAY === 0 && !isNumeric(type)) return halfOpen(formatDate)
  if (type.family === 'timestamp') return halfOpen(formatTimestamp)
  if (type.family === 'unknown' && format === ISO_DATE) {
    // It may turn out to be a date, which would drop the time of day from an exclusive end.
    return `${column} BETWEEN ${string((start % DAY === 0 ? formatDate : formatTimestamp)(start))} AND ${string(formatTimestamp(end, 'end'))}`
  }
  const written = type.family === 'date' ? ISO_DATE : isNumeric(type) && format === ISO_DATE ? '%Y%m%d' : format
  const bound = (text: string) => (isNumeric(type) && /^\d+$/.test(text) ? text : string(text))
  return `${column} BETWEEN ${bound(strftime(written, start))} AND ${bound(strftime(written, end, 'end'))}`
}

/** A time column that tells only the day cannot tell one hour's rows from another's, so a batch takes its whole days. */
export function widenedToTimeColumn(model: Model, [start, end]: Range): Range {
  if (!('timeColumn' in model.kind)) return [start, end]
  const { timeColumn } = model.kind
  const { family } = timeTypeOf(model, timeColumn)
  const daily =
    family === 'date' || (family !== 'timestamp' && family !== 'unknown' && !/%[HITs]/.test(timeColumn.format))
  const grid = { unit: 'day', zone: model.zone } as const
  return daily ? [floorOn(start, grid), ceilOn(end, grid)] : [start, end]
}
