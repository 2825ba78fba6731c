import type { Model, ScdSettings } from '../model/model.ts'
import type { Operation } from '../plan/plan.ts'
import { formatTimestamp } from '../time/format-time.ts'
import { type Batch, run } from './batch.ts'

export function validityColumns(batch: Batch, { validFrom, validTo, timeType }: ScdSettings): string {
  const type = batch.compiler.type(batch.model, timeType)
  return [validFrom, validTo].map((name) => `CAST(NULL AS ${type}) AS ${batch.quote(name)}`).join(', ')
}

/** The validity columns that an edit gives new names, each as its old name and its new one. */
export function renamedValidity({ kind: before }: Model, { kind: after }: Model): (readonly [string, string])[] {
  if (!('scd' in before) || !('scd' in after)) return []
  return (['validFrom', 'validTo'] as const)
    .map((end) => [before.scd[end], after.scd[end]] as const)
    .filter(([old, now]) => old !== now)
}

/** The SQL of the times by which the rows of `source` are opened and closed. */
function timesOf(batch: Batch, scd: ScdSettings) {
  const { compiler, model, when } = batch
  const time = (sql: string) => `CAST(${sql} AS ${compiler.type(model, scd.timeType)})`
  const instant = (at: number) => time(compiler.dialect.spelling.string(formatTimestamp(at)))
  const now = instant(when.times.execution)
  const updatedAt = scd.updatedAt && batch.quote(scd.updatedAt)
  const changedAt = updatedAt ? time(`source.${updatedAt}`) : now
  return { now, updatedAt, changedAt, beginning: scd.beginsAtChange ? changedAt : instant(0), never: time('NULL') }
}

/** A new table's rows are all open, so one statement makes it. */
export function scdCreation(batch: Batch, uniqueKey: readonly string[], scd: ScdSettings): Operation[] {
  const { beginning, never } = timesOf(batch, scd)
  const validity = `${beginning} AS ${batch.quote(scd.validFrom)}, ${never} AS ${batch.quote(scd.validTo)}`
  return [
    ...batch.create({ query: `SELECT *, ${validity} FROM (${batch.query()}) AS source` }),
    batch.uniqueKeys(uniqueKey, batch.table),
  ]
}

/** Closes the rows that changed or went away, and opens one for each key that has none open. A closed row is never touched. */
export function scdOperations(
  batch: Batch,
  uniqueKey: readonly string[],
  scd: ScdSettings,
  first: boolean,
): Operation[] {
  const { table, stage } = batch
  const columns = batch.columnList ?? []
  const [from, to] = [batch.quote(scd.validFrom), batch.quote(scd.validTo)]
  const { now, updatedAt, changedAt, beginning } = timesOf(batch, scd)
  const isOpen = batch.where('target', `target.${to} IS NULL`)

  const checked = scd.checked?.includes('*')
    ? columns.map((name) => [`target.${name}`, `source.${name}`])
    : scd.checked?.map((sql) => [batch.expression(sql, 'target'), batch.expression(sql, 'source')])
  const compared = checked?.map(([stored, given]) => `(${stored}) IS NOT DISTINCT FROM (${given})`).join(' AND ')
  const changed = compared
    ? `NOT (${compared})`
    : `(source.${updatedAt} > target.${updatedAt} OR (target.${updatedAt} IS NULL AND source.${updatedAt} IS NOT NULL))`
  // Joins, since a subquery that matches NULLs runs once for each row on some warehouses, and not at all on others.
  const present = `(SELECT ${batch.keyItems(uniqueKey)}, 1 AS weft_found FROM ${stage}) AS present`
  const absent = `SELECT ${batch.keyItems(uniqueKey, 'target')} FROM ${table} AS target LEFT JOIN ${present} ON ${batch.matchingItems(uniqueKey, 'target', 'present')} WHERE ${isOpen} AND present.weft_found IS NULL`
  const closeAbsent = `UPDATE ${table} AS target SET ${to} = ${now} FROM (${absent}) AS gone WHERE ${isOpen} AND ${batch.matchingItems(uniqueKey, 'target', 'gone')}`

  // A row that stays open takes values where it has none, which is how a column that was added gets its own.
  const gaps = columns.map((name) => `(target.${name} IS NULL AND source.${name} IS NOT NULL)`).join(' OR ')
  const notOlder = compared ? '' : ` AND source.${updatedAt} >= target.${updatedAt}`
  // One statement closes and fills, since each would read the whole table.
  const keys = uniqueKey.map((key) => batch.quote(key))
  const filling = columns
    .filter((name) => !keys.includes(name))
    .map(
      (name) => `${name} = CASE WHEN ${changed} THEN target.${name} ELSE COALESCE(target.${name}, source.${name}) END`,
    )
  const closing = `${to} = CASE WHEN ${changed} THEN ${changedAt} END`
  const parts = batch.keyedParts(uniqueKey)
  const closeOrFill = parts.map(
    ({ rows, equal }) =>
      `UPDATE ${table} AS target SET ${[closing, ...filling].join(', ')} FROM ${rows} AS source WHERE ${isOpen} AND ${batch.matching(uniqueKey, equal)} AND (${changed} OR ((${gaps})${notOlder}))`,
  )

  const summary = `MAX(target.${to}) AS weft_closed, MAX(CASE WHEN target.${to} IS NULL THEN 1 END) AS weft_open`
  const lastClosed = 'known.weft_closed'
  const byTime = `CASE WHEN ${lastClosed} IS NULL THEN ${beginning} ELSE GREATEST(${changedAt}, ${lastClosed}) END`
  const opensAt = first ? beginning : scd.checked ? changedAt : byTime
  const openKeys = `SELECT ${batch.keyItems(uniqueKey, 'target')}, 1 AS weft_open FROM ${table} AS target WHERE ${isOpen}`
  const values = columns.map((name) => `source.${name}`).join(', ')
  const open = parts.map(({ rows, equal }) => {
    const summaries = `SELECT ${batch.keyItems(uniqueKey, 'target')}, ${summary} FROM ${table} AS target JOIN ${rows} AS source ON ${batch.where('target', batch.matching(uniqueKey, equal))} GROUP BY ${uniqueKey.map((_, i) => i + 1).join(', ')}`
    const known = opensAt === byTime ? summaries : openKeys
    return `INSERT INTO ${table} (${[...columns, from].join(', ')}) SELECT ${values}, ${opensAt} FROM ${rows} AS source LEFT JOIN (${known}) AS known ON ${batch.matchingItems(uniqueKey, 'source', 'known', equal)} WHERE known.weft_open IS NULL`
  })
  return batch.staged([
    batch.uniqueKeys(uniqueKey, stage),
    ...run(...(first ? [] : [...closeOrFill, ...(scd.invalidateHardDeletes ? [closeAbsent] : [])]), ...open),
  ])
}

/** Deletes the rows that were opened from a time on, and opens again those that were closed. */
export function rewindOperations(batch: Batch, scd: ScdSettings, to: number): Operation[] {
  const { table, compiler, model } = batch
  const time = `CAST(${compiler.dialect.spelling.string(formatTimestamp(to))} AS ${compiler.type(model, scd.timeType)})`
  const [from, until] = [batch.quote(scd.validFrom), batch.quote(scd.validTo)]
  return run(
    `DELETE FROM ${table} WHERE ${batch.where(undefined, `${from} >= ${time}`)}`,
    `UPDATE ${table} SET ${until} = NULL WHERE ${batch.where(undefined, `${until} >= ${time}`)}`,
  )
}
