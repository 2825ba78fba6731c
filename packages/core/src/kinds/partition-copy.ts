import type { ObjectName } from '../adapter.ts'
import { objectSql } from '../names.ts'
import type { Check, Operation } from '../plan/plan.ts'
import { floorTo } from '../time/units.ts'
import { type Batch, outside, run } from './batch.ts'
import { writeBatch } from './operations.ts'

export const partitionStage = (table: ObjectName): ObjectName => ({ ...table, name: `${table.name}__partitions` })

/**
 * For a table that asks for it, where the batch is whole partitions: builds and audits them in a table of their own,
 * and copies them over. Each copy stands alone, so a batch that is cut short is simply written again.
 */
export function copiedPartitions(batch: Batch, audits: (staged: Batch) => Check[]): Operation[] | undefined {
  const { compiler, model, object } = batch
  const { copiedBy, byTime } = batch.partitions
  if (!copiedBy || model.readsItself) return undefined
  const { kind } = model
  const whole = 'timeColumn' in kind && byTime && batch.range.every((at) => floorTo(at, byTime.unit) === at)
  if (!whole && kind.name !== 'INCREMENTAL_BY_PARTITION' && !('insertOverwrite' in kind && kind.insertOverwrite))
    return undefined
  const stage = partitionStage(object)
  const staged = batch.into(stage)
  const drop = run(`DROP TABLE IF EXISTS ${objectSql(stage, compiler.dialect)}`)
  const copy = {
    copyPartitionsOf: stage,
    to: object,
    partitionId: copiedBy,
    any: batch.partitions.any?.(),
    replaced: whole ? batch.storedInRange() : undefined,
  }
  return outside(compiler, 'before', [...drop, ...writeBatch(staged, 'absent'), ...audits(staged), copy, ...drop])
}
