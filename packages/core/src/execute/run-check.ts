import type { Rows, Session } from '../adapter.ts'
import { exceeds, thresholdText } from '../audits/thresholds.ts'
import type { Idioms } from '../idioms.ts'
import type { Check, Tolerance } from '../plan/plan.ts'
import type { AuditFailure } from './events.ts'

const SAMPLE_ROWS = 5

const numberFrom = async (session: Session, sql: string): Promise<number> =>
  Number((await session.query(sql)).rows[0]?.[0])

const rowCount = (count: number): string => `${count} ${count === 1 ? 'row' : 'rows'}`

const measured = ({ columns, rows: [row] }: Rows, expects: string): string =>
  `${columns.map(({ name }, i) => `${name.toLowerCase()} = ${row?.[i] ?? 'NULL'}`).join(', ')}, and expects ${expects}`

/** Gives nothing if so few rows fail that the audit passes. */
async function weigh(
  session: Session,
  tolerance: Tolerance,
): Promise<Pick<AuditFailure, 'blocking' | 'found'> | undefined> {
  const { warnAbove, errorAbove } = tolerance
  const failing = await numberFrom(session, tolerance.failing)
  const checked = tolerance.checked === undefined ? undefined : await numberFrom(session, tolerance.checked)
  const share = checked ? ` (${Number(((100 * failing) / checked).toPrecision(3))}% of ${checked})` : ''
  const found = `${rowCount(failing)}${share}`
  if (errorAbove && exceeds(errorAbove, failing, checked ?? 0))
    return { blocking: true, found: `${found}, and error_above is ${thresholdText(errorAbove)}` }
  if (!warnAbove) return { blocking: false, found }
  return exceeds(warnAbove, failing, checked ?? 0)
    ? { blocking: false, found: `${found}, and warn_above is ${thresholdText(warnAbove)}` }
    : undefined
}

/** The rows that a check gives, if it gives more than it may. */
async function runCheck(
  session: Session,
  { firstRows }: Idioms,
  { check, audit = '', args = '', blocking, expects, tolerance }: Check,
  model: string,
): Promise<AuditFailure | undefined> {
  const sample = await (firstRows ? session.query(firstRows(check, SAMPLE_ROWS)) : session.query(check, SAMPLE_ROWS))
  const { length } = sample.rows
  if (length === 0) return undefined
  const count = length < SAMPLE_ROWS ? length : await numberFrom(session, `SELECT COUNT(*) FROM (${check}) AS failures`)
  const verdict = tolerance
    ? await weigh(session, tolerance)
    : { blocking, found: expects ? measured(sample, expects) : rowCount(count) }
  return (
    verdict && {
      model,
      audit,
      args,
      blocking: blocking && verdict.blocking,
      count,
      found: verdict.found,
      sample,
      sql: check,
    }
  )
}

/** Runs checks between which nothing is written, so a screen that several share is asked once. */
export function checker(
  session: Session,
  idioms: Idioms,
  model: string,
): (check: Check) => Promise<AuditFailure | undefined> {
  const cleared = new Map<string, boolean>()
  return async (check) => {
    const { screen } = check
    if (screen && !cleared.has(screen)) cleared.set(screen, (await session.query(screen)).rows.length === 0)
    return screen && cleared.get(screen) ? undefined : runCheck(session, idioms, check, model)
  }
}
