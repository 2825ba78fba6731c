import type { ObjectName } from '../../adapter.ts'
import type { Model, Models } from '../../model/model.ts'
import type { Ranges } from '../../time/ranges.ts'

/** What another tool has built for one model. */
export interface Built {
  /** Absent for a view. */
  readonly table?: ObjectName
  /** The time that it was run for, if that tool keeps a record. */
  readonly filled?: Ranges
  readonly stale?: Ranges
}

/** Another tool's work in the warehouse. */
export interface Predecessor {
  readonly name: 'dbt' | 'sqlmesh'
  /** The models as that tool deployed them, as far as that can be known. */
  readonly models: Models
  /** Text says why it cannot be adopted. Nothing says that it was never built. */
  built(model: Model): Built | string | undefined
}
