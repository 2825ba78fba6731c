import type { Diagnostic } from '@weft/sql'
import type { Rows } from '../adapter.ts'
import type { Plan, Step } from '../plan/plan.ts'

export interface AuditFailure {
  readonly model: string
  readonly audit: string
  /** In their brackets, or empty. */
  readonly args: string
  readonly blocking: boolean
  /** How many rows the audit's query gave. */
  readonly count: number
  /** In words, with the threshold that it is above: `12 rows (3% of 400), and error_above is 1%`. */
  readonly found: string
  readonly sample: Rows
  readonly sql: string
}

export interface StepFailure {
  readonly step: Step
  readonly file?: string
  readonly position?: Diagnostic['position']
  readonly message: string
  readonly hint?: string
  readonly audit?: AuditFailure
  /** Rows that show the fault, such as repeated keys. */
  readonly sample?: Rows
}

/** What happens while a plan is applied. A step is `done` once it is committed. */
export type ApplyEvent =
  /** The plan as it stands now: runs since it was made may have added ranges to it. It comes again if more do. */
  | { readonly event: 'began'; readonly plan: Plan }
  | { readonly event: 'started'; readonly step: Step }
  | { readonly event: 'done'; readonly step: Step; readonly milliseconds: number }
  /** Another command has done it. */
  | { readonly event: 'shared'; readonly step: Step }
  /** All that is left to do is being done by another command. */
  | { readonly event: 'waiting'; readonly holder: string }
  | { readonly event: 'failed'; readonly failure: StepFailure }
  | { readonly event: 'skipped'; readonly step: Step }
  | { readonly event: 'warning'; readonly audit: AuditFailure }
  | { readonly event: 'promoting'; readonly views: number }

export interface ApplyOptions {
  readonly onEvent?: (event: ApplyEvent) => void
  /** Stops the running statement. What was committed stays, and state says so. */
  readonly signal?: AbortSignal
  /** A run stops if a plan changes its environment meanwhile. Otherwise it goes on with the new models. */
  readonly stopIfSuperseded?: boolean
  /** Only the steps of the models that these selectors pick, and no promotion. Applying all of the plan later does the rest. */
  readonly models?: readonly string[]
  /** The same for one step, by its index in the plan. */
  readonly step?: number
  /** Takes each OpenLineage event, whether or not `OPENLINEAGE_URL` is set. */
  readonly onLineage?: (event: object) => void
}

export interface ApplyResult {
  /** The steps that were committed. */
  readonly done: readonly Step[]
  /** Those that other commands did meanwhile. */
  readonly shared: readonly Step[]
  readonly failures: readonly StepFailure[]
  /** The models that were not run because an ancestor failed. */
  readonly skipped: readonly string[]
  /** Audits that failed without blocking. */
  readonly warnings: readonly AuditFailure[]
  readonly notices: readonly string[]
  /** The environment's views were pointed at their tables. */
  readonly promoted: boolean
  /** It was cancelled when only some of them were. The next plan or run points the rest. */
  readonly unfinished: boolean
  /** It stopped, as `stopIfSuperseded` asks. */
  readonly superseded: boolean
  readonly cancelled: boolean
}
