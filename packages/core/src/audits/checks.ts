import type { Batch } from '../kinds/batch.ts'
import type { AuditUse } from '../model/model.ts'
import type { Check, Step, Tolerance } from '../plan/plan.ts'
import { BUILT_IN_AUDITS } from './built-in.ts'
import type { Thresholds } from './thresholds.ts'

const LONGEST_ARGUMENTS = 80

const builtInOf = ({ name, body, late }: AuditUse) => (body || late ? undefined : BUILT_IN_AUDITS[name])

/** Tells apart the uses of one audit. */
function argumentsText({ args }: AuditUse): string {
  const text = Object.entries(args)
    .map(([name, sql]) => `${name} := ${sql.replace(/\s+/g, ' ')}`)
    .join(', ')
  return text && `(${text.length > LONGEST_ARGUMENTS ? `${text.slice(0, LONGEST_ARGUMENTS)}…` : text})`
}

const countOf = (check: string, weight = 'COUNT(*)'): string => `SELECT ${weight} FROM (${check}) AS failures`

function toleranceOf(
  { compiler, model, when }: Batch,
  use: AuditUse,
  check: string,
  rows: string,
): Tolerance | undefined {
  const { thresholds, name, body, args } = use
  if (!thresholds) return undefined
  const needsTotal = thresholds.warnAbove?.percent || thresholds.errorAbove?.percent
  // With no bounds, this audit gives every row that meets its condition.
  const condition = body || name === 'z_score' ? undefined : args.condition
  const everyRow: AuditUse = {
    name: 'accepted_range',
    blocking: false,
    args: { column: 'NULL', ...(condition && { condition }) },
  }
  return {
    ...thresholds,
    failing: countOf(check, builtInOf(use)?.groups ? 'SUM(row_count)' : undefined),
    checked: needsTotal ? countOf(compiler.audit(model, everyRow, rows, when.times)) : undefined,
  }
}

function standaloneCheck(batch: Batch, thresholds: Thresholds | undefined): Check {
  const check = batch.query()
  const tolerance = thresholds && { ...thresholds, failing: countOf(check) }
  return { check, audit: batch.model.name, blocking: false, tolerance }
}

function auditedRows(batch: Batch): string {
  const inRange = batch.storedInRange()
  return `SELECT * FROM ${batch.table}${inRange ? ` WHERE ${inRange}` : ''}`
}

/** Rows that fail are rolled back, so the query that a failure shows must compute them again, where that can be done. */
export function reproduction(batch: Batch, checks: readonly Check[]): Step['reproduce'] {
  const { kind, hasStatements, source } = batch.model
  const isItsQuery =
    kind.name !== 'SEED' && !('scd' in kind) && !hasStatements && !source.program?.rows && !source.template?.query
  return isItsQuery && checks.some(({ blocking }) => blocking)
    ? { stored: auditedRows(batch), computed: batch.rows() }
    : undefined
}

/** Audits that must find nothing nearly always do, which one query can show for all of them. */
function withSharedScreen(checks: readonly Check[], uses: readonly AuditUse[]): Check[] {
  const strict = checks.filter(({ blocking, tolerance }, i) => blocking && !tolerance && builtInOf(uses[i] as AuditUse))
  if (strict.length < 2) return [...checks]
  const failures = strict.map(({ check }) => `SELECT 1 AS failed FROM (${check}) AS failures`).join(' UNION ALL ')
  const screen = `${countOf(failures)} HAVING COUNT(*) > 0`
  return checks.map((check) => (strict.includes(check) ? { ...check, screen } : check))
}

/** A model's audits of the batch's range, or of its whole table if it has no time column. */
export function auditChecks(batch: Batch, uses = batch.model.audits): Check[] {
  const { model, compiler, when } = batch
  if (model.kind.name === 'AUDIT') return [standaloneCheck(batch, model.thresholds)]
  const rows = uses.length > 0 ? auditedRows(batch) : ''
  const checks = uses.map((use) => {
    const check = compiler.audit(model, use, rows, when.times)
    const expects = builtInOf(use)?.expects?.(use.args)
    // A table's mean is right or wrong as a whole, so no threshold may hide that it is wrong.
    const tolerance = expects ? undefined : toleranceOf(batch, use, check, rows)
    return { check, audit: use.name, args: argumentsText(use), blocking: use.blocking, expects, tolerance }
  })
  return withSharedScreen(checks, uses)
}
