import { DIALECTS, isKnown } from '@weft/sql'
import type { StoredView } from '../idioms.ts'
import type { Model } from '../model/model.ts'
import type { Alignment, Operation } from '../plan/plan.ts'
import { type Batch, outside, run } from './batch.ts'
import { codeRows, customOperations } from './code.ts'
import type { Compiler } from './compiler.ts'
import { inModel, layoutOf } from './layout.ts'
import { scdCreation, scdOperations, validityColumns } from './scd.ts'
import { repeatable } from './temporary-functions.ts'
import { upsert } from './unique-key.ts'

/** Whether a source decides the model's columns, or their types. */
export const followsSources = ({ restHash, columns }: Model): boolean =>
  restHash !== undefined || columns.some(({ type }) => !isKnown(type))

/** An empty table with the model's columns. */
export function createEmpty(batch: Batch): Operation[] {
  const { model, compiler } = batch
  const { kind, columns } = model
  if (model.source.template?.script) return script(batch, undefined)
  const { hidden } = batch.partitions
  // A query that reads its own table cannot run before the table is there.
  if (
    kind.name === 'SEED' ||
    (hidden && !followsSources(model)) ||
    (model.readsItself && columns.every(({ type }) => isKnown(type)))
  )
    return batch.create({
      columns: columns
        .map(
          ({ name, type }, i) =>
            `${batch.quote(model.declaredColumns?.[i]?.spelling ?? name)} ${compiler.type(model, type)}`,
        )
        .join(', '),
    })
  const added = 'scd' in kind ? `, ${validityColumns(batch, kind.scd)}` : ''
  return batch.create({ query: `SELECT *${added} FROM (${batch.query()}) AS weft_rows LIMIT 0` })
}

function replacePartitions(batch: Batch): Operation[] {
  const { model, compiler, table, stage } = batch
  const keys = model.partitionedBy ?? []
  const { name, value } = batch.partitions.hidden ?? {}
  const deletions = batch.keyedParts(keys).map(({ rows, equal }) => {
    const present = `(SELECT DISTINCT ${value ? `${value} AS weft_key_0` : batch.keyItems(keys)} FROM ${rows} AS weft_rows)`
    const same = value ? `target.${name} = source.weft_key_0` : batch.matchingItems(keys, 'target', 'source', equal)
    return compiler.idioms.deleteMatching(table, present, batch.where('target', same))
  })
  return batch.staged([...run(...deletions), batch.insertFrom(stage)])
}

/** A query that reads its own table must see it as it was before the delete. */
function replaceRows(batch: Batch, deletion: readonly Operation[]): Operation[] {
  return batch.model.readsItself || batch.when.incremental
    ? batch.staged([...deletion, batch.insertFrom(batch.stage, batch.inRange())])
    : [...deletion, append(batch)]
}

const append = (batch: Batch): Operation => batch.insertFrom(`(${batch.query()}) AS weft_rows`, batch.inRange())

function replaceAll(batch: Batch, isNew: boolean, views: Alignment['views']): Operation[] {
  const { table, model, compiler, object } = batch
  if (compiler.idioms.replacesTables) return run(`CREATE OR REPLACE TABLE ${table} AS ${batch.rows()}`)
  if (isNew) return [append(batch)]
  const alignment: Alignment = {
    align: object,
    query: batch.query(),
    keep: [],
    destructive: 'allow',
    additive: 'allow',
    views,
  }
  return [
    ...outside(compiler, 'before', followsSources(model) ? [alignment] : []),
    ...replaceRows(batch, batch.clear()),
  ]
}

/** Writes a batch to a table that exists. With `first`, the table holds nothing yet. */
function writeInto(batch: Batch, first: boolean, views: Alignment['views']): Operation[] {
  const { table, model, compiler } = batch
  const { kind } = model
  switch (kind.name) {
    case 'SEED':
      return outside(compiler, 'before', [...(first ? [] : batch.clear()), { loadSeed: batch.object }])
    case 'INCREMENTAL_BY_TIME_RANGE':
      return replaceRows(batch, run(`DELETE FROM ${table} WHERE ${batch.storedInRange()}`))
    case 'INCREMENTAL_BY_UNIQUE_KEY':
      return batch.staged([
        ...(kind.strategy ? [] : [batch.uniqueKeys(kind.uniqueKey, batch.stage)]),
        ...upsert(batch, kind),
      ])
    case 'INCREMENTAL_BY_PARTITION':
      return replacePartitions(batch)
    case 'INCREMENTAL_UNMANAGED':
      return kind.insertOverwrite ? replacePartitions(batch) : [append(batch)]
    case 'CUSTOM':
      return customOperations(batch, kind, first)
    case 'SCD_TYPE_2_BY_TIME':
    case 'SCD_TYPE_2_BY_COLUMN':
      return scdOperations(batch, kind.uniqueKey, kind.scd, first)
    default:
      return replaceAll(batch, first, views)
  }
}

/** `absent`: the table is made by this batch. `empty`: it has no rows yet. `cleared`: its rows are deleted first. */
export type TableState = 'absent' | 'empty' | 'cleared' | 'filled'

/** A script makes its own table, and gives it its columns. */
export const script = ({ compiler, model, when }: Batch, views: Alignment['views']): Operation[] =>
  outside(compiler, 'before', run(compiler.late(model, when, { part: 'script', views })))

/** `views` show the table with `*`, and so must follow its columns. */
export function writeBatch(given: Batch, state: TableState, views?: Alignment['views']): Operation[] {
  if (given.model.source.template?.script) return script(given, views)
  const { before, batch, after } = codeRows(given)
  return [...before, ...writeQuery(batch, state, views), ...after]
}

function writeQuery(batch: Batch, state: TableState, views: Alignment['views']): Operation[] {
  const { table, model, compiler } = batch
  const { kind } = model
  if (state !== 'absent')
    return [...(state === 'cleared' ? batch.clear() : []), ...writeInto(batch, state !== 'filled', views)]
  const atOnce = compiler.idioms.transactionalDdl && !model.readsItself
  if (!atOnce || kind.name === 'SEED' || kind.name === 'CUSTOM')
    return [...createEmpty(batch), ...writeInto(batch, true, views)]
  if ('scd' in kind) return scdCreation(batch, kind.uniqueKey, kind.scd)
  const create = batch.create({ query: batch.rows() })
  return 'uniqueKey' in kind && !kind.strategy ? [...create, batch.uniqueKeys(kind.uniqueKey, table)] : create
}

/** The sort of stored view that a model is on this warehouse, if it is one, with its keyword. */
export function storedViewOf({ kind }: Model, { idioms }: Compiler): { sort: StoredView; keyword: string } | undefined {
  const sort = kind.name === 'VIEW' && (kind.managed ? 'managed' : kind.materialized && 'materialized')
  const keyword = sort && idioms.storedViews?.keywords[sort]
  return sort && keyword ? { sort, keyword } : undefined
}

export function createView(batch: Batch): Operation[] {
  const { model, compiler, object, when } = batch
  const { storedViews, createView } = compiler.idioms
  const stored = storedViewOf(model, compiler)
  const statements = inModel(model, () =>
    stored && storedViews
      ? [storedViews.create(stored.sort, object, batch.query(), layoutOf(compiler, model, when))]
      : createView({ view: object, query: batch.query() }),
  )
  return outside(compiler, 'before', run(...statements))
}

/** The operations, between the model's own statements. Those that no transaction takes run outside it, still in order. */
export function withStatements(batch: Batch, operations: readonly Operation[]): readonly Operation[] {
  const { model, compiler, when } = batch
  const { template } = model.source
  if (!model.hasStatements && !template?.pre && !template?.post) return operations
  const late = (part: 'pre' | 'post') => (template?.[part] ? [compiler.late(model, when, { part })] : [])
  const rendered = compiler.rendered(model, when)
  const dialect = DIALECTS[model.dialect]
  const pre = [...late('pre'), ...compiler.statements(rendered.pre.map(repeatable), dialect, when)]
  const post = [...compiler.statements(rendered.post.map(repeatable), dialect, when, rendered.pre), ...late('post')]
  const misfits = (sql: string) => !compiler.idioms.fitsTransaction(sql)
  const [lastBefore, firstAfter] = [pre.findLastIndex(misfits), post.findIndex(misfits)]
  return [
    ...pre.map((sql, i): Operation => (i <= lastBefore ? { sql, phase: 'before' } : { sql })),
    ...operations,
    ...post.map((sql, i): Operation => (firstAfter >= 0 && i >= firstAfter ? { sql, phase: 'after' } : { sql })),
  ]
}
