import type { Model } from '../model/model.ts'
import { endOf, FOREVER, PROD, type TableRecord } from '../state/state.ts'
import { ALWAYS, lastTick } from '../time/cron.ts'
import { ceilOn, floorOn, stepOn } from '../time/grid.ts'
import { isRelative, parseEnd, parseStart } from '../time/parse-time.ts'
import type { PlanInput } from './plan.ts'
import type { Reads } from './reads.ts'

/** The time that a model should hold after a plan. */
export interface Span {
  readonly start: number
  readonly end: number
  /** Where the model stops for good, if it declares an end. */
  readonly last?: number
  /** The plan was told to start it later than prod would. */
  readonly late?: boolean
}

const heldTo = (table: TableRecord | undefined): number | undefined =>
  table?.type !== 'table' ? undefined : table.unit ? endOf(table.filled) : table.scheduledTo

/** Works out each model's span. Nothing here lists intervals, so a span of fifty years costs what a day does. */
export function spansOf(
  { models, state, options }: Pick<PlanInput, 'models' | 'state' | 'options'>,
  reads: Reads,
): Map<string, Span> {
  const { executionTime: now, environment } = options
  const tableIn = (name: string, key: string) =>
    state.tables.get(state.environments.get(name)?.members[key]?.table ?? '')
  const prodEnds = Object.keys(state.environments.get(PROD)?.members ?? {}).flatMap(
    (key) => heldTo(tableIn(PROD, key)) ?? [],
  )
  const prodEnd = prodEnds.reduce((latest, end) => Math.max(latest, end), -FOREVER)
  // A restatement's dates say what to do again. Any other dates say how far to go.
  const [givenStart, givenEnd] = options.restate || options.refresh ? [] : [options.start, options.end]
  const inherited = new Map<string, number>()
  const spans = new Map<string, Span>()
  const starts = new Map<string, number>()
  const startOf = (text: string, zone?: string) => {
    const start = starts.get(`${zone} ${text}`) ?? parseStart(text, now, zone)
    starts.set(`${zone} ${text}`, start)
    return start
  }
  for (const model of models.values()) {
    const { key, zone, cron, cronZone = zone } = model
    const tick = lastTick(cron, cronZone, now)
    const last = model.end === undefined ? undefined : ceilOn(parseEnd(model.end, now, zone), model)
    const due = Math.min(
      floorOn(options.ignoreCron ? now : tick, model),
      last ?? FOREVER,
      floorOn(givenEnd ?? now, model),
    )

    const held = model.incremental
      ? [tableIn(PROD, key), tableIn(environment, key)].flatMap((table) => (table?.unit && table.filled[0]?.[0]) ?? [])
      : []
    // A start such as '30 days ago' moves on each day, and must not take what the model holds with it.
    const known =
      model.start === undefined
        ? [...held, ...model.parents.flatMap((parent) => inherited.get(parent) ?? [])]
        : [startOf(model.start, zone), ...(isRelative(model.start) ? held : [])]
    const asked = model.start === undefined ? options.start : undefined
    const earliest = known.length > 0 || asked !== undefined ? Math.min(...known, asked ?? FOREVER) : undefined
    if (earliest !== undefined) inherited.set(key, earliest)
    const own =
      earliest ?? (cron === ALWAYS ? stepOn(floorOn(now, model), model, -1) : lastTick(cron, cronZone, tick - 1))
    const start = floorOn(Math.max(own, givenStart ?? -FOREVER), model)

    const asProd = floorOn(heldTo(tableIn(PROD, key)) ?? prodEnd, model)
    const limited =
      !options.catchUp && givenEnd === undefined && prodEnds.length > 0 && (asProd > start || !model.incremental)
    // A table never falls short of prod's, even if a run has taken that past the time at which the plan was made.
    const matched =
      givenEnd === undefined
        ? Math.min(floorOn(heldTo(tableIn(PROD, key)) ?? -FOREVER, model), last ?? FOREVER)
        : -FOREVER
    const end = Math.max(limited ? Math.min(due, asProd) : due, matched)
    const atLeast = options.minIntervals ? stepOn(end, model, -options.minIntervals) : start
    const from = Math.max(Math.min(start, atLeast), Math.min(start, floorOn(own, model)))
    spans.set(key, { start: from, end, last, late: from > floorOn(own, model) })
  }
  if (givenStart !== undefined) reachBack([...models.values()].reverse(), spans, reads, now)
  return spans
}

/** Where a plan starts late, a parent starts as much earlier as its children provably look back. */
function reachBack(childrenFirst: readonly Model[], spans: Map<string, Span>, reads: Reads, now: number): void {
  for (const model of childrenFirst) {
    for (const { parent, reach } of model.incremental ? reads.tablesOf(model) : []) {
      const [own, theirs] = [spans.get(model.key), spans.get(parent.key)]
      if (!own || !theirs || !reach.before) continue
      const needed = Math.max(
        own.start - reach.before,
        parent.start === undefined ? -FOREVER : parseStart(parent.start, now, parent.zone),
      )
      spans.set(parent.key, { ...theirs, start: Math.min(theirs.start, floorOn(needed, parent)) })
    }
  }
}
