import type { DialectName } from '@weft/sql'
import type { CatalogObject, ListedObject, ObjectName, PartitionCopy, ViewChange } from '../adapter.ts'
import type { Thresholds } from '../audits/thresholds.ts'
import type { RowLoad } from '../code/load-rows.ts'
import type { NameMapping } from '../config/schema.ts'
import type { GrantSync } from '../grants/sync-grants.ts'
import type { Idioms, Layout, Properties, ViewDefinition } from '../idioms.ts'
import type { TouchedExposure } from '../lineage/touched-exposures.ts'
import type { Model, Models, OnChange } from '../model/model.ts'
import type { LedgerChange } from '../state/ledger.ts'
import type { Environment, Hooks, State } from '../state/state.ts'
import { ALWAYS } from '../time/cron.ts'
import type { Grid } from '../time/grid.ts'
import type { Range, Ranges } from '../time/ranges.ts'

/** Times are epoch milliseconds, and models are given by key. */
export interface PlanOptions {
  readonly environment: string
  readonly executionTime: number
  readonly start?: number
  readonly end?: number
  /** Fill all that is due. Otherwise tables go as far as prod's do. */
  readonly catchUp?: boolean
  /** It is a scheduled run: the environment keeps its revision and its expiry. */
  readonly scheduled?: boolean
  readonly ignoreCron?: boolean
  readonly createFrom?: string
  readonly includeUnmodified?: boolean
  /** A development environment starts again from `createFrom`, as a new one does. */
  readonly recreate?: boolean
  readonly restate?: readonly string[]
  /** The plan is made again while it is applied. Its marks are in the ledger, and these models have begun to be redone. */
  readonly resumed?: readonly string[]
  /** Run these now, though nothing of theirs is due. */
  readonly refresh?: readonly string[]
  /** Take these SCD models back to how they stood at a time. */
  readonly rewind?: { readonly models: readonly string[]; readonly to: number }
  /** With `start`, each model still gets this many intervals. */
  readonly minIntervals?: number
  /** Changes carry the rendered queries in place of the files' text. */
  readonly diffRendered?: boolean
  /** The ranges that signals say are not ready, for each model that must wait with them. */
  readonly held?: Readonly<Record<string, Ranges>>
  readonly ignoreSignals?: boolean
  /** Fill only these. */
  readonly backfill?: readonly string[]
  /** `skip` leaves ranges missing, and `empty` records them as filled. */
  readonly noBackfill?: 'skip' | 'empty'
  readonly noGaps?: boolean
  readonly forwardOnly?: boolean
  /** Edited incremental models get new tables, though they are forward-only. */
  readonly fullRefresh?: boolean
  /** No audit blocks. */
  readonly auditsWarn?: boolean
  readonly effectiveFrom?: number
  readonly allowDestructive?: readonly string[]
  readonly allowAdditive?: readonly string[]
}

/** The part of the configuration that planning needs. */
export interface PlanSettings {
  /** The warehouse's. */
  readonly target: DialectName
  /** That of `before_all` and `after_all`. */
  readonly dialect: DialectName
  readonly gateway: string
  readonly defaultCatalog: string
  readonly physicalSchemas: readonly NameMapping[]
  readonly tableNames: 'schema_and_table' | 'table_only' | 'hash_md5'
  readonly suffixTarget: 'schema' | 'table' | 'catalog'
  readonly environmentCatalogs: readonly NameMapping[]
  readonly environmentTtl: string
  readonly pinnedEnvironments: readonly string[]
  readonly registerComments: boolean
  /** The warehouse has privileges to grant. */
  readonly hasGrants: boolean
  readonly idioms: Idioms
}

/** A plan is a pure function of this. */
export interface PlanInput {
  /** What the environment should hold, parents first. */
  readonly models: Models
  readonly hooks?: Hooks
  readonly state: State
  /** What is in the warehouse, by key. */
  readonly objects: ReadonlyMap<string, ListedObject>
  /** The keys of the schemas that exist. */
  readonly schemas: ReadonlySet<string>
  readonly options: PlanOptions
  readonly settings: PlanSettings
  /** The real clock, which expiry goes by. */
  readonly now: number
  readonly user: string
}

export interface Change {
  readonly model: string
  /** `direct` was edited, and `indirect` reads something that changed. `metadata` deploys without a build. */
  readonly change: 'added' | 'removed' | 'renamed' | 'direct' | 'indirect' | 'metadata'
  /** Rows, or columns that were there before, have changed. */
  readonly breaking?: boolean
  readonly forwardOnly?: boolean
  readonly reasons: readonly string[]
  /** For a model with a new version. A changed `*` stands for columns that are not known. */
  readonly columns?: Readonly<Record<'added' | 'changed' | 'removed', readonly string[]>>
  /** The model's text, for a diff. */
  readonly before?: string
  readonly after?: string
}

/** An audit's thresholds, with the queries that count the rows which fail and, for a percentage, all that were checked. */
export interface Tolerance extends Thresholds {
  readonly failing: string
  readonly checked?: string
}

/** A query that must give no rows, or no more than it tolerates. */
export interface Check {
  readonly check: string
  /** A quicker query, which several checks may share. If it gives no row, neither would they. */
  readonly screen?: string
  /** An audit's name, or nothing for the check that keys are unique. */
  readonly audit?: string
  readonly blocking: boolean
  /** The audit's arguments in their brackets, if it has any. */
  readonly args?: string
  /** For an audit of the rows as a whole, whose one row holds what it measured: what that should be, in words. */
  readonly expects?: string
  readonly tolerance?: Tolerance
}

/** Gives a table the columns of a query. Only the warehouse knows both for certain. */
export interface Alignment {
  readonly align: ObjectName
  readonly query: string
  /** Columns that the table has beside the query's. */
  readonly keep: readonly string[]
  readonly destructive: OnChange
  readonly additive: OnChange
  /** No edit asked for this: the query's columns follow those of a source that is not declared. */
  readonly drift?: boolean
  /** Each column's old name and its new one. */
  readonly renames?: readonly (readonly [string, string])[]
  /** They show the table with `*`, which not every warehouse reads again when the table changes. */
  readonly views?: readonly ViewDefinition[]
}

/** Makes a table whose layout depends on the types of its query. */
export interface Creation {
  readonly create: ObjectName
  readonly query: string
  readonly layout: Layout
}

/** Outside a step's transaction. */
export type Phase = 'before' | 'after'

export type Operation =
  /** With `columnsOf`, it has markers for the columns of that table or subquery. */
  (
    | { readonly sql: string; readonly columnsOf?: string }
    | Check
    | Creation
    | Alignment
    | GrantSync
    | RowLoad
    | PartitionCopy
    | { readonly loadSeed: ObjectName }
  ) & { readonly phase?: Phase }

/** Work on one model that happens whole or not at all, together with its changes to the ledger. */
export interface Step {
  readonly model: string
  readonly key: string
  readonly action: 'build' | 'fill' | 'view' | 'copy' | 'alter' | 'rewind' | 'create' | 'audit' | 'record'
  readonly range?: Range
  /** The indexes of the steps that must succeed first. */
  readonly needs: readonly number[]
  /** The catalog that it writes to. */
  readonly catalog: string
  /** The id of the table in the ledger. */
  readonly table: string
  /** The table or view that it makes. */
  readonly makes?: CatalogObject
  /** The id of the table that it copies. */
  readonly copies?: string
  /** Running it again after it has committed would not give the same rows. */
  readonly once?: boolean
  /** Nothing of it may be seen unless the whole plan succeeds, so it commits with the promotion. */
  readonly last?: boolean
  /** The model's `session_properties`. */
  readonly session?: Properties
  /** The query that reads its sources, for a warehouse that can tell what that costs. */
  readonly scans?: readonly string[]
  readonly operations: readonly Operation[]
  readonly ledger: readonly LedgerChange[]
  /** The query by which its audits read its rows, and one that gives them without the table. */
  readonly reproduce?: { readonly stored: string; readonly computed: string }
  /** It runs statements of the user's, which must not be run twice. */
  readonly alone?: boolean
}

export interface Backfill {
  readonly model: string
  /** Absent for a table that is built whole. */
  readonly ranges?: Ranges
  readonly batches: number
  readonly reason: string
}

/** Compares a rebuilt table with the one that it replaces, since sources may have moved where no SQL did. */
export interface Comparison {
  readonly model: string
  readonly table: string
  /** Gives the intervals, or the keys, that the old table has and the new one lacks. */
  readonly lost?: string
  /** Gives those without the ones that an edit left out, or that a later range will bring. It runs only if `lost` gives any. */
  readonly purged?: string
  /** Each gives the intervals in which a column that some kept readers use differs. */
  readonly differs: readonly { readonly sql: string; readonly grid: Grid; readonly readers: readonly string[] }[]
}

export interface Promotion {
  readonly comparisons: readonly Comparison[]
  /** The views that are pointed at a table or dropped. `virtual` are the model's own statements, for once all are. */
  readonly views: readonly (ViewChange & { readonly virtual?: readonly string[] })[]
  /** Made after those, in their transaction. */
  readonly grants: readonly GrantSync[]
  /** The views that it drops. */
  readonly leaving: readonly ObjectName[]
  readonly ledger: readonly LedgerChange[]
  readonly environment: Environment
  /** The ids of the models that state lacks. */
  readonly definitions: readonly string[]
}

export interface Plan {
  readonly environment: string
  /** The project's time zone, in which its ranges are best shown. */
  readonly zone?: string
  /** The revision that it starts from; 0 for an environment that does not exist. */
  readonly revision: number
  /** The environment that the changes are compared with, if there is one. */
  readonly comparedWith?: string
  readonly changes: readonly Change[]
  /** Models downstream of a change that read nothing which changed. */
  readonly spared: readonly string[]
  /** The dashboards and services that read something which it changes or restates. */
  readonly exposures?: readonly TouchedExposure[]
  readonly backfills: readonly Backfill[]
  /** What the warehouse says that the models' queries would read, and for how many of them it cannot say yet. */
  readonly scan?: { readonly bytes: number; readonly queries: number; readonly unknown: number }
  readonly notices: readonly string[]
  /** `before_all`. */
  readonly before: readonly string[]
  /** They make the schemas that are missing. */
  readonly schemas: readonly string[]
  /** Applied to the ledger before the steps: restatements. */
  readonly marks: readonly LedgerChange[]
  readonly steps: readonly Step[]
  readonly promotion?: Promotion
  readonly after: readonly string[]
  /** It alters a table that prod serves, or audits served rows only at its end, so some steps are `last`. */
  readonly atomic?: boolean
}

/** Whether a model is due because this is a run, whatever its ledger says. */
export const isDueAtOnce = ({ cron, key }: Model, { scheduled, resumed }: PlanOptions): boolean =>
  cron === ALWAYS && scheduled === true && !resumed?.includes(key)

export const hasWork = ({ steps, marks, promotion }: Plan): boolean =>
  steps.length > 0 || marks.length > 0 || promotion !== undefined
