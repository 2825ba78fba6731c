import { type DataType, didYouMean } from '@weft/sql'
import type { Rows, Value } from '../adapter.ts'
import { isYamlMap, type YamlValue } from '../files/yaml.ts'
import { readDate } from '../time/date-spelling.ts'
import { csvRows } from './csv-rows.ts'
import { type EngineColumn, resultColumn } from './engine-columns.ts'
import { differenceOf } from './row-difference.ts'
import { isNested, rowsSql } from './rows-sql.ts'
import { isNear, typeAt } from './same-value.ts'
import type { Sandbox } from './sandbox.ts'
import { findNamed, indexOfNamed, type TestProblem, type TestTable, type WrittenRows } from './unit-test.ts'
import { scalarText } from './yaml-rows.ts'

export interface Outcome extends Rows {
  /** Whether its query sets their order. */
  readonly ordered: boolean
}

function asWritten(value: YamlValue): Value {
  if (Array.isArray(value)) return value.map(asWritten)
  if (isYamlMap(value)) return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, asWritten(item)]))
  return value === null || typeof value === 'boolean' ? value : scalarText(value)
}

/** Whether a cast gave another value than the one written, as when 2.4 becomes the integer 2. */
function isLossy(written: string, cast: string, type: DataType): boolean {
  if (type.family === 'date') {
    const date = readDate(written)
    return typeof date === 'object' && Boolean(date.time?.sinceMidnight)
  }
  if (Number.isNaN(Number(written))) return false
  if (type.family === 'decimal') return !isNear(Number(written), Number(cast))
  return type.family === 'integer' && Math.abs(Number(written) - Number(cast)) > 1e-8
}

/** The value as it was cast, unless that lost something: then it stays as written, and so matches nothing. */
function expectedValue(written: YamlValue, cast: Value, type: DataType): Value {
  if (written === null) return null
  if (cast === null) return /^nan$/i.test(scalarText(written)) && type.family !== 'text' ? null : asWritten(written)
  if (typeof cast === 'object' && isNested(written) && type.family !== 'map') {
    const given = new Map(Object.entries(written).map(([key, item]) => [key.toLowerCase(), item]))
    const items = Object.entries(cast).map(
      ([key, item]) => [key, expectedValue(given.get(key.toLowerCase()) ?? null, item, typeAt(type, key))] as const,
    )
    return Array.isArray(cast) ? items.map(([, item]) => item) : Object.fromEntries(items)
  }
  return typeof cast === 'string' && isLossy(scalarText(written), cast, type) ? asWritten(written) : cast
}

async function writtenRows({ content }: TestTable, known: readonly EngineColumn[], box: Sandbox): Promise<WrittenRows> {
  if ('csv' in content) return csvRows(content, known)
  if ('rows' in content) return content
  const { columns, rows } = await box.session.query(box.frozen(content.query))
  return { columns: columns.map((column) => resultColumn(column, box.dialect)), rows }
}

/** Compares rows with those that a test expects, which are cast to their types. `subject` starts each message. */
export async function expectRows(
  box: Sandbox,
  subject: string,
  expected: TestTable,
  actual: Outcome,
): Promise<TestProblem[]> {
  const { position } = expected
  const all = actual.columns.map((column) => resultColumn(column, box.dialect))
  const written = await writtenRows(expected, all, box)
  const unknown = written.columns.filter(({ name }) => !findNamed(all, name))
  if (unknown.length > 0) {
    const names = all.map(({ name }) => name)
    return unknown.map(({ name }) => {
      const hint = didYouMean(name, names, `It has ${names.join(', ')}.`)
      return { code: 'unknown-column', message: `${subject} has no column ${name}.`, position, hint }
    })
  }
  const isPartial = expected.partial && written.rows.length > 0
  const columns = all.filter(({ name }) => !isPartial || findNamed(written.columns, name))
  const places = columns.map(({ name }) => indexOfNamed(written.columns, name))
  const cast = await box.session.query(rowsSql(written, columns, box.dialect, { cast: 'TRY_CAST', table: 'expected' }))
  const wanted = cast.rows.map((row, r) =>
    columns.map(({ type }, c) => expectedValue(written.rows[r]?.[places[c] ?? -1] ?? null, row[c] ?? null, type)),
  )
  const kept = columns.map((column) => all.indexOf(column))
  const given = actual.rows.map((row) => kept.map((c) => row[c] ?? null))
  const difference = differenceOf(columns, wanted, given, actual.ordered && !expected.unordered)
  if (!difference) return []
  const message = `${subject} has ${difference.order ? 'the expected rows in another order' : 'other rows than expected'}.`
  const { changed } = difference
  const isOmission = changed.length > 0 && changed.every(({ cells }) => cells.every((c) => places[c] === -1))
  const hint = isOmission
    ? 'A column that the test leaves out must be NULL. To ignore it, set partial: true.'
    : undefined
  return [{ code: 'other-rows', message, position, hint, difference }]
}
