import { locate, type Source, SqlError } from '@weft/sql'
import { WarehouseError } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import type { Location, When } from '../kinds/compiler.ts'
import type { Model, Models } from '../model/model.ts'
import { locationOf } from '../plan/views.ts'
import { currentTenant, endOf, PROD, type TableRecord } from '../state/state.ts'
import { floorOn } from '../time/grid.ts'
import { parseStart } from '../time/parse-time.ts'
import type { Snapshot, TimeOptions, Workspace } from './workspace.ts'

/** For each model, the table that holds its present version: prod's if that does, and otherwise any. */
export function builtTables(models: Models, { state, objects }: Snapshot): Map<string, TableRecord> {
  const tables = new Map<string, TableRecord>()
  const environments = [...state.environments.values()].sort(
    (a, b) => Number(a.name === PROD) - Number(b.name === PROD),
  )
  for (const [key, member] of environments.flatMap(({ members }) => Object.entries(members))) {
    const table = state.tables.get(member.table ?? '')
    if (table && objects.has(table.id) && currentTenant(table)?.version === models.get(key)?.version)
      tables.set(key, table)
  }
  return tables
}

export const locationsIn =
  (models: Models, tables: ReadonlyMap<string, TableRecord>) =>
  (key: string): Location | undefined =>
    locationOf(models.get(key), tables.get(key))

/** The times given, or else those that the model's table covers. */
export function whenOf(workspace: Workspace, model: Model, table: TableRecord | undefined, options: TimeOptions): When {
  const { start, end, executionTime } = workspace.times(options)
  const held = table?.unit ? table.filled : []
  const first = held[0]?.[0] ?? (model.start === undefined ? 0 : parseStart(model.start, executionTime, model.zone))
  return {
    stage: 'evaluating',
    times: {
      start: start ?? first,
      end: end ?? endOf(held) ?? floorOn(executionTime, model),
      zone: model.zone,
      execution: executionTime,
    },
  }
}

export const sourceOf = ({ file, source }: Model): Source => ({ path: file, text: source.text })

/** Reports a fault in the SQL at its place in the source, and a warehouse's refusal against the file. */
export async function reported<T>(source: Source, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work()
  } catch (error) {
    if (error instanceof SqlError) throw new WeftError(locate(error, source))
    if (error instanceof WarehouseError)
      throw new WeftError({ code: 'warehouse', message: error.message, file: source.path })
    throw error
  }
}
