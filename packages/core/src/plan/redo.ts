import type { Model } from '../model/model.ts'
import { ALL_TIME } from '../state/ledger.ts'
import { endOf, FOREVER, PROD } from '../state/state.ts'
import { formatRanges } from '../time/format-time.ts'
import { floorOn, stepOn } from '../time/grid.ts'
import { intersect, type Range, type Ranges, union } from '../time/ranges.ts'
import { columnsChanged, listed } from './changes.ts'
import type { Placer } from './placement.ts'
import { isDueAtOnce, type PlanOptions } from './plan.ts'
import type { Work } from './work.ts'

const lastInterval = ({ model, table, span }: Work): number => stepOn(endOf(table.filled) ?? span.end, model, -1)

/** What later versions wrote to a shared table, when a model goes back to an earlier one. */
function writtenSince({ model, table }: Work, replaces: Model): Ranges {
  const earlier = table.tenants.findIndex(({ version }) => version === model.version)
  if (earlier === table.tenants.length - 1) return []
  // A column that was dropped comes back empty.
  if (columnsChanged(replaces, model).added.length > 0) return table.filled
  return union(
    table.tenants.slice(earlier + 1).flatMap(({ version, wrote }) => (version === model.version ? [] : wrote)),
  )
}

/** What a forward-only change computes again: a preview's last interval, and whatever going back undoes. */
function afterForwardOnly(work: Work, replaces: Model, options: PlanOptions, placer: Placer): Ranges {
  const { model, table } = work
  const since = options.forwardOnly ? [] : writtenSince(work, replaces)
  if (since.length > 0 && table.redo === 'never' && !table.preview) {
    const message = `${model.name} goes back to an earlier version, but a later one wrote ${listed(formatRanges(since, model.zone))}, which cannot be computed again.`
    placer.fault(model, 'loses-history', message, 'Pass --forward-only to keep those rows as they are.')
  }
  const { effectiveFrom } = work.placement
  const from = table.preview ? (options.start ?? effectiveFrom ?? lastInterval(work)) : effectiveFrom
  if (from !== undefined) work.defer({ expire: work.id, range: [from, FOREVER] })
  return since
}

/** Takes an SCD table back to how it stood at a time, so that the ranges after it are run again. */
function rewind(work: Work, to: number): void {
  const { model, table, id } = work
  const filled = intersect(table.filled, [[-FOREVER, floorOn(to, model)]])
  work.add(
    work.steps.rewind(to, [
      { differ: id, range: ALL_TIME },
      { update: id, with: { filled } },
    ]),
  )
}

/** Alters a table as its placement says, and marks what the plan wants computed again. */
export function prepareTable(work: Work, restated: readonly Range[], options: PlanOptions, placer: Placer): void {
  const { model, span, id } = work
  const { replaces } = work.placement
  if (replaces) work.add(work.steps.alter([span.start, span.end], replaces))
  // What chance gave is lost with the table, so readers must take the new values.
  if (work.placement.repaired && model.volatile) work.defer({ differ: id, range: ALL_TIME })
  const { borrowed } = work.table
  if (borrowed && options.environment === PROD)
    work.defer(...borrowed.map((range) => ({ expire: id, range })), { update: id, with: { borrowed: undefined } })
  const begun = options.resumed?.includes(model.key)
  if (!begun && options.rewind?.models.includes(model.key)) rewind(work, options.rewind.to)
  // The ledger never marks history, but whoever names such a model has asked for it.
  if (work.table.redo === 'never' && restated.length > 0)
    work.defer({ update: id, with: { stale: work.table.filled, restated: true } })
  const again = [...restated, ...(replaces ? afterForwardOnly(work, replaces, options, placer) : [])]
  work.defer(...again.map((range) => ({ restate: id, range })))
  const { lookback } = model.incremental ?? {}
  if (lookback && isDueAtOnce(model, options) && work.table.redo !== 'never' && work.table.redo !== 'afresh')
    work.defer({ expire: id, range: [stepOn(span.end, model, -lookback), FOREVER] })
  if (begun || !model.incremental || !options.refresh?.includes(model.key)) return
  // An SCD table takes in what has changed by running its last interval once more.
  if (work.table.redo !== 'never' && work.table.redo !== 'afresh')
    work.defer({ expire: id, range: [options.start ?? lastInterval(work), options.end ?? FOREVER] })
  else if ('scd' in model.kind)
    work.defer({ update: id, with: { filled: intersect(work.table.filled, [[-FOREVER, lastInterval(work)]]) } })
  else
    placer.fault(
      model,
      'loses-history',
      `${model.name} adds each batch to what it holds, so a refresh would count rows twice.`,
      'Leave it out of --refresh-model, or compute all of it again with: weft plan --restate-model',
    )
}
