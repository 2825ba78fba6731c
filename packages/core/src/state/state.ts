import type { DialectName } from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import type { Template } from '../foreign/format.ts'
import type { MacroEnvironment } from '../macros/environment.ts'
import type { Model, Reach } from '../model/model.ts'
import type { Ranges } from '../time/ranges.ts'
import type { IntervalUnit } from '../time/units.ts'

export const PROD = 'prod'

/** Beyond every real time. JSON has no infinity. */
export const FOREVER = 8e15

/** A version of a model that lives in a table, and the ranges there that it was the last to write. */
export interface Tenant {
  readonly model: string
  readonly version: string
  readonly wrote: Ranges
}

/**
 * How much must be computed again when some of a table is stale: just those `ranges`; those and all `onward`, since
 * later rows build on earlier ones; the same, but the `whole` table after a restatement; always all of it `afresh`,
 * since a batch that ran twice would count twice; or `never` any of it.
 */
export type Redo = 'ranges' | 'onward' | 'whole' | 'afresh' | 'never'

/** What the ledger knows of one table or view that Weft made, or of a model that has only audits to run. */
export interface TableRecord {
  readonly id: string
  readonly object: ObjectName
  readonly type: 'table' | 'view' | 'none'
  /** Oldest first. The last is what the table holds now; there are several after forward-only changes. */
  readonly tenants: readonly Tenant[]
  /** The development environment whose own copy this is. No other may use it. */
  readonly owner?: string
  /** It shows a forward-only change, or was computed from a table that does, or that is provisional. */
  readonly preview?: boolean
  /** The time from which the change that it previews is to apply in prod. */
  readonly effectiveFrom?: number
  /**
   * Where it was written in development, if it is an environment's own; otherwise where it was computed from such rows.
   * Prod has other rows in their place, so it computes these ranges again when it takes the table.
   */
  readonly borrowed?: Ranges
  /** It lacks rows that the ledger will never ask for, so prod must not take it. */
  readonly provisional?: boolean
  /** For a table that is replaced whole: the time that its parents covered when it was. */
  readonly filled: Ranges
  /** The part of `filled` that must be computed again. */
  readonly stale: Ranges
  /** Someone asked for the stale ranges, so nothing is assumed of how far their effect reaches. */
  readonly restated?: boolean
  /** The end of the last cron period that it was run for. */
  readonly scheduledTo?: number
  /** The time up to which its sources were read, for a table that is replaced whole. */
  readonly readAt?: number
  readonly autoRestatedAt?: number
  /** The hash of the audits that all of its rows have passed, or ''. */
  readonly audited: string
  /**
   * The tables that it was computed from, or that an environment now has it read, by id. Their models, and the views and
   * sources on the way, are here by key, so that a table which is kept unused still hears of changes to them.
   */
  readonly reads: Readonly<Record<string, Reach>>
  readonly redo: Redo
  readonly ignoresRestatement?: boolean
  /** Absent for a table that is replaced whole. */
  readonly unit?: IntervalUnit
  readonly zone?: string
  /** Columns of its model that `on_additive_change ignore` keeps out of it. */
  readonly omitted?: readonly string[]
  /** Its model's script decides whether it is a table or a view. */
  readonly scripted?: boolean
  /** Another tool made it. This is what undoing its adoption puts back: the table's name, and the view that showed it. */
  readonly adopted?: { readonly table?: ObjectName; readonly view?: string }
  /** When it was made, or last left an environment, by the real clock. */
  readonly usedAt: number
}

export interface Member {
  /** The id of the model. */
  readonly definition: string
  readonly table?: string
  /** The view that shows it, which Weft made. */
  readonly view?: ObjectName
}

/** One project's `before_all` and `after_all`, with what rendering them needs. */
export interface ProjectHooks extends MacroEnvironment {
  readonly project?: string
  readonly dialect: DialectName
  readonly before: readonly string[]
  readonly after: readonly string[]
  /** Those of a project in another format. */
  readonly template?: Template
}

export type Hooks = readonly ProjectHooks[]

export interface Environment {
  readonly name: string
  /** Goes up by one with each plan that changes it. Runs leave it alone. */
  readonly revision: number
  readonly members: Readonly<Record<string, Member>>
  readonly hooks?: Hooks
  readonly appliedAt: number
  readonly appliedBy: string
  /** What the plan changed, in a few words. */
  readonly summary: string
  /** Absent for one that never expires. */
  readonly expiresAt?: number
  /** Its views may not all be in place yet, so the next plan makes every one again. */
  readonly unfinished?: boolean
  /** While it is unfinished: the views that it had, and that may not be dropped yet. */
  readonly leaving?: readonly ObjectName[]
}

export interface State {
  readonly environments: ReadonlyMap<string, Environment>
  readonly tables: ReadonlyMap<string, TableRecord>
  /** By id. Holds at least those of the environments that are being planned with. */
  readonly definitions: ReadonlyMap<string, Model>
  /** The last entry of the journal that it includes. */
  readonly position: number
  /** The keys of the objects that work in progress is making. They are in no ledger yet, and may be dropped again. */
  readonly pending: ReadonlySet<string>
  /** Work was cut short, and must be settled before any more is planned. */
  readonly unsettled: boolean
}

export const viewsOf = (environments: Iterable<Environment>): ObjectName[] =>
  [...environments].flatMap(({ members, leaving = [] }) => [
    ...Object.values(members).flatMap(({ view }) => view ?? []),
    ...leaving,
  ])

export const currentTenant = (table: TableRecord): Tenant | undefined => table.tenants.at(-1)

export const endOf = (ranges: Ranges): number | undefined => ranges.at(-1)?.[1]

/** An environment's models, parents first. */
export function modelsOf(environment: Environment | undefined, state: State): Map<string, Model> {
  return new Map(
    Object.entries(environment?.members ?? {}).flatMap(([key, { definition }]) => {
      const model = state.definitions.get(definition)
      return model ? [[key, model] as const] : []
    }),
  )
}

export const tablesOf = (environment: Environment | undefined): Set<string> =>
  new Set(Object.values(environment?.members ?? {}).flatMap(({ table }) => table ?? []))

/** The tables that work in an environment must leave alone: prod's, unless it is prod. */
export const shieldedFrom = (environment: string, { environments }: State): Set<string> =>
  tablesOf(environment === PROD ? undefined : environments.get(PROD))
