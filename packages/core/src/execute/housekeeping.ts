import type { SchemaName, Session } from '../adapter.ts'
import type { Snapshot, Workspace } from '../api/workspace.ts'
import { isLasting, isPassing, patiently } from '../patience.ts'
import type { CleanUp } from '../plan/janitor.ts'
import type { PlanSettings } from '../plan/plan.ts'
import { slicesOf } from '../slices.ts'
import type { Lease } from '../state/leases.ts'
import { PROD } from '../state/state.ts'
import { covering, type Outcome, Overtaken, Turns } from './turns.ts'

/** Each takes locks, of which a server has only so many. */
const DROPS_PER_TRANSACTION = 300

/** A change to state that is no plan. Without `work` there is nothing to do. */
export interface Chore<T> {
  readonly result: T
  readonly covers?: readonly string[]
  /** The leases that are in its way, beside those on what it covers. */
  readonly conflicts?: (lease: Lease) => boolean
  /** The result if something is in its way. Without it, the chore waits. */
  readonly otherwise?: T
  /** What it writes to in the warehouse. That commits with state, if one transaction can hold it all. */
  readonly writes?: readonly SchemaName[]
  work?(): Promise<Outcome>
}

class InTheWay extends Error {}

/** Does a chore under its lease. It is worked out again if another command gets in between. `known` spares the first read. */
export async function housekeep<T>(
  workspace: Workspace,
  choreFor: (snapshot: Snapshot) => Promise<Chore<T>>,
  schemas: readonly SchemaName[] = [],
  known?: Snapshot,
): Promise<T> {
  for (let given = known; ; given = undefined) {
    const snapshot = given ?? (await workspace.snapshot('write', [], [], schemas))
    const { result, covers = [], conflicts, otherwise, work, writes = [] } = await choreFor(snapshot)
    if (!work) return result
    const { warehouse, state } = snapshot
    const [only, other] = new Set(writes.map(({ catalog }) => catalog))
    const catalog = workspace.settings.idioms.transactionalDdl && !other ? only : undefined
    const isInTheWay = (lease: Lease) => covering(covers)(lease) || conflicts?.(lease) === true
    const attempt = async (turns: Turns) => {
      const held = await turns.take(warehouse.session, (isFree) => {
        const moved = turns.journal.entries.some(
          ({ environments, tables }) => environments.length > 0 || tables.some(([id]) => covers.includes(id)),
        )
        if (moved) throw new Overtaken()
        if (isFree(isInTheWay)) return { covers, work, catalog, once: true }
        if (otherwise) throw new InTheWay()
        return undefined
      })
      if (held) await turns.perform(warehouse.session, held)
    }
    try {
      await Turns.during(warehouse, state, workspace.turnOptions(PROD), (turns) =>
        otherwise ? attempt(turns) : patiently(() => attempt(turns)),
      )
      return result
    } catch (error) {
      if (otherwise && (error instanceof InTheWay || isPassing(error))) return otherwise
      if (!(error instanceof Overtaken)) throw error
    }
  }
}

export async function dropAll(session: Session, drops: CleanUp['drops'], { idioms }: PlanSettings): Promise<void> {
  for (const catalog of new Set(drops.map(({ object }) => object.catalog))) {
    const statements = drops.flatMap(({ object, sql }) => (object.catalog === catalog ? sql : []))
    for (const slice of slicesOf(statements, DROPS_PER_TRANSACTION)) {
      const some = [...idioms.beforeDropping, ...slice]
      await (idioms.transactionalDdl ? session.transaction(() => session.execute(some)) : session.execute(some))
    }
  }
}

/** The warehouse refuses to drop a schema in which someone keeps anything of their own, such as a function. */
export async function dropEmptySchemas(session: Session, statements: Iterable<string>): Promise<void> {
  for (const sql of statements)
    await session.execute([sql]).catch((error) => (isLasting(error) ? undefined : Promise.reject(error)))
}
