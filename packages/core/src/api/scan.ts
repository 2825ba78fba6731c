import type { Session } from '../adapter.ts'
import { isLasting } from '../patience.ts'
import type { Plan } from '../plan/plan.ts'

const MOST_DRY_RUNS = 500
const DRY_RUNS_AT_ONCE = 16

/** Asks the warehouse what the plan's queries would read. It cannot tell for one whose parent is not built yet. */
export async function scanOf({ steps }: Plan, session: Session): Promise<Plan['scan']> {
  const queries = steps.flatMap(({ scans = [] }) => scans)
  if (queries.length === 0 || !session.bytesScanned) return undefined
  const scan = { bytes: 0, queries: queries.length, unknown: queries.length }
  const queue = queries.slice(0, MOST_DRY_RUNS).values()
  const ask = async () => {
    for (const sql of queue) {
      const bytes = await session
        .bytesScanned?.(sql)
        .catch((error) => (isLasting(error) ? undefined : Promise.reject(error)))
      scan.bytes += bytes ?? 0
      scan.unknown -= Number(bytes !== undefined)
    }
  }
  await Promise.all(Array.from({ length: DRY_RUNS_AT_ONCE }, ask))
  return scan
}
