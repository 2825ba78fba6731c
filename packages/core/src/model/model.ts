import type { DataType, DialectName } from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import type { Thresholds } from '../audits/thresholds.ts'
import type { Program } from '../code/program.ts'
import type { Generated, Origin, Template } from '../foreign/format.ts'
import type { Grants } from '../grants/read-grants.ts'
import type { MacroEnvironment } from '../macros/environment.ts'
import type { Variables } from '../macros/variables.ts'
import type { CsvSettings, Survey } from '../seeds/seed-file.ts'
import type { IntervalUnit } from '../time/units.ts'

export type OnChange = 'error' | 'warn' | 'allow' | 'ignore'

/** How a table that keeps rows from earlier runs is filled and changed. None of it is part of a version. */
export interface IncrementalSettings {
  readonly batchSize?: number
  readonly lookback?: number
  readonly forwardOnly: boolean
  readonly disableRestatement: boolean
  readonly onDestructiveChange: OnChange
  readonly onAdditiveChange: OnChange
  readonly autoRestatementCron?: string
  readonly autoRestatementIntervals?: number
}

export interface TimeColumn {
  readonly name: string
  /** In strftime's notation, for a column of text or numbers. */
  readonly format: string
}

export interface ScdSettings {
  readonly validFrom: string
  readonly validTo: string
  readonly timeType: DataType
  readonly invalidateHardDeletes: boolean
  /** The column that says when a row changed. Without one, it is the time of the run. */
  readonly updatedAt?: string
  /** The expressions whose change makes a new row: `*` for all columns. Without them, a later `updatedAt` does. */
  readonly checked?: readonly string[]
  /** The first rows begin when they changed, and not in 1970. */
  readonly beginsAtChange: boolean
}

/** Expressions and clauses are SQL text in the model's dialect. */
export type Kind =
  | { readonly name: 'FULL' | 'EMBEDDED' | 'EXTERNAL' | 'AUDIT' }
  | { readonly name: 'VIEW'; readonly materialized?: boolean; readonly managed?: boolean }
  | { readonly name: 'SEED'; readonly path: string; readonly settings: CsvSettings }
  | { readonly name: 'INCREMENTAL_BY_TIME_RANGE'; readonly timeColumn: TimeColumn; readonly unpartitioned?: boolean }
  | {
      readonly name: 'INCREMENTAL_BY_UNIQUE_KEY'
      readonly uniqueKey: readonly string[]
      readonly whenMatched?: string
      readonly mergeFilter?: string
      /** With one, a key may repeat, and a NULL matches nothing. */
      readonly strategy?: 'merge' | 'delete+insert'
      /** A merge leaves these as they are in the rows that it matches. */
      readonly keptColumns?: readonly string[]
    }
  | { readonly name: 'INCREMENTAL_BY_PARTITION' }
  | {
      readonly name: 'CUSTOM'
      readonly materialization: string
      /** The arguments of a call, as written. */
      readonly properties: string
      readonly replacesRanges: boolean
      readonly keepsHistory?: boolean
    }
  | { readonly name: 'INCREMENTAL_UNMANAGED'; readonly insertOverwrite: boolean }
  | {
      readonly name: 'SCD_TYPE_2_BY_TIME' | 'SCD_TYPE_2_BY_COLUMN'
      readonly uniqueKey: readonly string[]
      readonly scd: ScdSettings
    }

export interface AuditUse {
  readonly name: string
  readonly blocking: boolean
  readonly thresholds?: Thresholds
  /** The SQL of each argument, by its name in lower case. */
  readonly args: Readonly<Record<string, string>>
  /** Absent for a built-in audit. */
  readonly body?: { readonly text: string; readonly dialect: DialectName }
  /** The model's template gives its query when it runs. It may read these models, and `hash` changes with it. */
  readonly late?: { readonly hash: string; readonly reads: readonly string[] }
}

/** What must hold before a range is computed: a signal with its arguments, or a query, as they are written. */
export type SignalUse =
  { readonly name: string; readonly args: string } | { readonly query: string; readonly gives: 'when' | 'until' }

/** All that rendering a model again needs, so that `run` works from state alone. */
export interface ModelSource extends MacroEnvironment {
  readonly text: string
  readonly program?: Program
  /** For a model of another format, `text` is a template. These are what it gave, and what is left to render. */
  readonly generated?: Generated
  readonly template?: Template
  readonly blueprint?: Readonly<Record<string, string>>
  readonly predefined: Variables
  /** From `model_defaults`, which run before the model's own. */
  readonly defaults?: { readonly pre?: string; readonly post?: string; readonly virtual?: string }
}

/** What a model's file says of it. */
export interface Declaration {
  /** Its name in lower case, with the catalog. */
  readonly key: string
  /** Its name as people write it. */
  readonly name: string
  readonly object: ObjectName
  /** From the folder of the first project that is open. */
  readonly file: string
  readonly project?: string
  /** The part of `file` that leads to its own project's folder, when that is not the first. */
  readonly root?: string
  /** The offset of its name in the file. */
  readonly at: number
  readonly dialect: DialectName
  readonly kind: Kind
  readonly incremental?: IncrementalSettings
  readonly cron: string
  readonly cronZone?: string
  readonly unit: IntervalUnit
  /** The project's time zone, in which its days begin. */
  readonly zone?: string
  readonly start?: string
  readonly end?: string
  readonly allowPartials?: boolean
  /** With `spelling`, a seed's table has the name in that letter case, on a warehouse that takes no note of it. */
  readonly declaredColumns?: readonly { readonly name: string; readonly type: DataType; readonly spelling?: string }[]
  readonly partitionedBy?: readonly string[]
  /** The keys of the models that `depends_on` names. */
  readonly dependsOn?: readonly string[]
  readonly stamp?: string
  readonly physicalSchema?: string
  /** Properties that say how the table is stored, as written. */
  readonly storage?: Readonly<Record<string, string>>
  readonly audits: readonly AuditUse[]
  /** Those of a standalone audit. */
  readonly thresholds?: Thresholds
  readonly grants?: Grants
  readonly signals?: readonly SignalUse[]
  readonly description?: string
  readonly columnDescriptions?: Readonly<Record<string, string>>
  readonly owner?: string
  readonly tags?: readonly string[]
  /** The other properties, as written. They change no rows. */
  readonly metadata?: Readonly<Record<string, string>>
  readonly source: ModelSource
  readonly origin?: Origin
}

/** A part of a parent that is read: `key/column`, with `*` for its unknown columns, `key/` for its rows and `key//` for their order. */
export type Read = string

export interface ModelColumn {
  readonly name: string
  readonly type: DataType
  readonly hash: string
  readonly reads: readonly Read[]
  /** Its values are those of the columns that it reads, unchanged. */
  readonly copied?: boolean
  /** Its own, or else that of the columns which it copies. */
  readonly description?: string
}

/** How far before a batch's start, and after its end, rows are read. A missing side has no bound. */
export interface Reach {
  readonly before?: number
  readonly after?: number
}

/** A limit on a parent's column: one that the query sets, or whatever a reader of this view sets on its column `via`. */
export type Limit = Reach | { readonly via: string }

/** One place where a model reads a parent, with the limits on each of the parent's columns there. */
export interface ParentRead {
  readonly parent: string
  readonly limits: Readonly<Record<string, readonly Limit[]>>
}

/** A declaration with all that analysis found. It is plain JSON, and state stores it as it is. */
export interface Model extends Declaration {
  /** Changes with anything here, metadata included. */
  readonly id: string
  /** Changes exactly when the table must be built again. */
  readonly version: string
  readonly rowsHash: string
  readonly rowReads: readonly Read[]
  readonly columns: readonly ModelColumn[]
  /** Stands for further columns, whose names are not known. */
  readonly restHash?: string
  readonly restReads?: readonly Read[]
  /** Stands for where those are among the known columns. */
  readonly layoutHash?: string
  /** Stands for the order in which its rows come, if a query sets one. */
  readonly orderHash?: string
  /** Changes with what the author wrote for this model, as against what its parents became. */
  readonly ownHash: string
  /** The keys of the models that it reads, apart from itself. */
  readonly parents: readonly string[]
  readonly parentReads: readonly ParentRead[]
  readonly readsItself?: boolean
  /** It keeps no rows, and its SQL names a time such as `@execution_ds`. */
  readonly usesTimes?: boolean
  /** It calls a function such as `uuid()`, so two builds of it differ. */
  readonly volatile?: boolean
  /** It has statements beside its query. */
  readonly hasStatements?: boolean
  /** It renders differently by stage or by date, so each occasion renders it again. */
  readonly dynamic?: boolean
  readonly seed?: { readonly contentHash: string; readonly survey?: Survey }
  /** The comment on each entry of the select list, which describes it unless there are `columnDescriptions`. */
  readonly commentedColumns?: Readonly<Record<string, string>>
}

export type Models = ReadonlyMap<string, Model>

/** Whether it holds rows of its own. */
export const isStored = ({ kind }: Declaration): boolean =>
  !['VIEW', 'EMBEDDED', 'EXTERNAL', 'AUDIT'].includes(kind.name)

/** Whether it has a table or a view, which environments show. */
export const hasObject = (model: Declaration): boolean => isStored(model) || model.kind.name === 'VIEW'

/** Whether its rows record the past, so that running it again cannot give them back. */
export const keepsHistory = ({ kind }: Declaration): boolean =>
  'scd' in kind || 'keepsHistory' in kind || (kind.name === 'INCREMENTAL_UNMANAGED' && !kind.insertOverwrite)

/** What a model's file said of it, without what analysis added. */
export function declarationOf(model: Model): Declaration {
  const {
    id,
    version,
    rowsHash,
    rowReads,
    columns,
    restHash,
    restReads,
    layoutHash,
    orderHash,
    ownHash,
    parents,
    parentReads,
    readsItself,
    usesTimes,
    volatile,
    hasStatements,
    dynamic,
    seed,
    commentedColumns,
    ...declaration
  } = model
  return declaration
}
