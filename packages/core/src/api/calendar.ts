import { Reads } from '../plan/reads.ts'
import { type Span, spansOf } from '../plan/schedule.ts'
import { modelsOf, PROD } from '../state/state.ts'
import { formatRange, formatRanges } from '../time/format-time.ts'
import { ceilOn, stepOn } from '../time/grid.ts'
import { intersect, type Range, subtract } from '../time/ranges.ts'
import { existingEnvironment, type TimeOptions, type Workspace } from './workspace.ts'

/** `missing` is due and not filled. A day that has any such time, or any that is stale, counts as that. */
export type Fill = 'filled' | 'missing' | 'stale'

export interface CalendarRow extends Readonly<Record<Fill, readonly string[]>> {
  readonly model: string
  /** For each day. Null is before the model's start, or not due yet. */
  readonly days: readonly (Fill | null)[]
}

export interface Calendar {
  /** Dates in the project's time zone. */
  readonly days: readonly string[]
  readonly rows: readonly CalendarRow[]
}

export interface CalendarRequest extends Pick<TimeOptions, 'end' | 'executionTime'> {
  readonly environment?: string
  /** How many days to show, up to `end`. 42 by default. */
  readonly days?: number
}

/** What the ledger holds of each incremental model of an environment. It reads state, and no table. */
export async function calendar(workspace: Workspace, request: CalendarRequest = {}): Promise<Calendar> {
  const name = workspace.environmentName(request.environment)
  const { executionTime, end = executionTime } = workspace.times(request)
  const { state } = await workspace.snapshot('read', [PROD, name])
  const environment = existingEnvironment(name, state)
  const models = modelsOf(environment, state)
  const options = { environment: name, executionTime, catchUp: true }
  const spans = spansOf({ models, state, options }, new Reads(models))
  const grid = { unit: 'day', zone: workspace.config.timeZone } as const
  const length = request.days ?? 42
  const dayAt = (i: number) => stepOn(ceilOn(end, grid), grid, i - length)
  const days = Array.from({ length }, (_, i): Range => [dayAt(i), dayAt(i + 1)])
  const rows = [...models.values()].flatMap((model): CalendarRow[] => {
    const table = state.tables.get(environment.members[model.key]?.table ?? '')
    if (!table?.unit) return []
    const span = spans.get(model.key) as Span
    const { stale } = table
    const ranges = {
      stale,
      missing: subtract([[span.start, span.end]], table.filled),
      filled: subtract(table.filled, stale),
    }
    const fills = ['stale', 'missing', 'filled'] as const
    const texts = (fill: Fill) => formatRanges(ranges[fill], model.zone)
    return [
      {
        model: model.name,
        days: days.map((day) => fills.find((fill) => intersect(ranges[fill], [day]).length > 0) ?? null),
        filled: texts('filled'),
        missing: texts('missing'),
        stale: texts('stale'),
      },
    ]
  })
  return { days: days.map((day) => formatRange(day, grid.zone)), rows }
}
