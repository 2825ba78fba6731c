import { isStored, keepsHistory, type Model, type Reach } from '../model/model.ts'
import { ALL_TIME, affected, dueAgain, type LedgerChange } from '../state/ledger.ts'
import { currentTenant, endOf, FOREVER, PROD, type TableRecord, tablesOf } from '../state/state.ts'
import { lastTick } from '../time/cron.ts'
import { stepOn } from '../time/grid.ts'
import { type Range, union } from '../time/ranges.ts'
import type { PlanInput } from './plan.ts'
import type { Reads } from './reads.ts'

export interface Restatements {
  /** The ranges to compute again, for each stored model. Its readers follow through the ledger. */
  readonly ranges: ReadonlyMap<string, readonly Range[]>
  /** They mark every kept table of those models, so that going back to one brings no old rows back. */
  readonly marks: readonly LedgerChange[]
  readonly notices: readonly string[]
}

const isComputed = (model: Model): boolean => isStored(model) && model.kind.name !== 'SEED'

/** The stored models that were named, and the first stored readers of those that have no rows of their own. */
function storedTargets({ models, options }: PlanInput): Model[] {
  const named = new Set(options.restate)
  const passing = new Set<string>()
  return [...models.values()].filter((model) => {
    const reached = named.has(model.key) || model.parents.some((parent) => passing.has(parent))
    const stored = isComputed(model)
    if (reached && !stored) passing.add(model.key)
    return reached && stored
  })
}

/** The range that a model's `auto_restatement_cron` wants done again, once it has ticked. */
function automaticRange(model: Model, table: TableRecord, now: number): { range?: Range; tick: number } | undefined {
  const { autoRestatementCron: cron, autoRestatementIntervals: intervals } = model.incremental ?? {}
  const tick = cron === undefined ? undefined : lastTick(cron, model.cronZone ?? model.zone, now)
  if (tick === undefined || tick <= (table.autoRestatedAt ?? -FOREVER)) return undefined
  const end = endOf(table.filled)
  return {
    tick,
    range:
      end === undefined || tick < end ? undefined : [intervals ? stepOn(end, model, -intervals) : -FOREVER, FOREVER],
  }
}

/** A forced refresh says that a source has moved, which going back to a model's earlier table must not undo. */
function refreshMarks({ models, state, options }: PlanInput): LedgerChange[] {
  const { environment, refresh, start, end = FOREVER } = options
  return [...(environment === PROD && refresh ? state.tables.values() : [])].flatMap((table): LedgerChange[] => {
    const model = models.get(currentTenant(table)?.model ?? '')
    const served = state.tables.get(state.environments.get(PROD)?.members[model?.key ?? '']?.table ?? '')
    if (!model || !served || served.id === table.id || !refresh?.includes(model.key)) return []
    if (!table.unit) return [{ update: table.id, with: dueAgain(table) }]
    const from = start ?? (served.unit ? stepOn(endOf(served.filled) ?? 0, model, -1) : -FOREVER)
    return [{ expire: table.id, range: [from, end] }]
  })
}

export function restatementsOf(input: PlanInput, reads: Reads): Restatements {
  const { models, state, options } = input
  const isProd = options.environment === PROD
  const ranges = new Map<string, readonly Range[]>()
  const marks: LedgerChange[] = []
  const notices: string[] = []
  const given: Range = [options.start ?? -FOREVER, options.end ?? FOREVER]
  const named = new Set(options.restate)
  const reached = (sources: Iterable<readonly [string, Reach]>) =>
    [...sources].flatMap(([key, reach]) => (named.has(key) ? [affected(given, reach, false)] : []))
  for (const model of options.restate ? storedTargets(input) : []) {
    const asked = named.has(model.key)
    if ((isProd && model.incremental?.disableRestatement) || (keepsHistory(model) && !asked)) {
      notices.push(
        `${model.name} is not restated, since ${asked ? 'it has disable_restatement' : 'its history cannot be computed again'}.`,
      )
    } else
      ranges.set(
        model.key,
        model.incremental ? union([given], asked ? [] : reached(reads.passedBy(model))) : [ALL_TIME],
      )
  }
  // A table that prod does not use may read a named source where prod's version of its model does not.
  const used = tablesOf(state.environments.get(PROD))
  for (const table of isProd && named.size > 0 ? state.tables.values() : []) {
    const sources = Object.entries(table.reads).filter(
      ([key]) => models.has(key) && !isComputed(models.get(key) as Model),
    )
    for (const range of used.has(table.id) || table.ignoresRestatement ? [] : reached(sources))
      marks.push({ restate: table.id, range: table.unit ? range : ALL_TIME })
  }
  for (const model of isProd && options.scheduled ? models.values() : []) {
    const table = state.tables.get(state.environments.get(PROD)?.members[model.key]?.table ?? '')
    const automatic = table && automaticRange(model, table, options.executionTime)
    if (automatic) marks.push({ update: table.id, with: { autoRestatedAt: automatic.tick } })
    if (automatic?.range) ranges.set(model.key, [automatic.range])
  }
  for (const { id, tenants } of isProd && ranges.size > 0 ? state.tables.values() : []) {
    for (const key of new Set(tenants.map(({ model }) => model)))
      for (const range of ranges.get(key) ?? []) marks.push({ restate: id, range })
  }
  const { resumed, scheduled } = options
  // An automatic restatement says in the ledger that it has been made.
  if (!resumed || (scheduled && !options.refresh)) return { ranges, marks: [...marks, ...refreshMarks(input)], notices }
  for (const key of resumed) ranges.delete(key)
  return { ranges, marks: [], notices }
}
