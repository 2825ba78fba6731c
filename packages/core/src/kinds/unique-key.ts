import {
  build,
  contains,
  DIALECTS,
  functionKey,
  identifier,
  type MergeClause,
  type Node,
  type Parser,
  parseMergeClause,
  parseWhole,
} from '@weft/sql'
import { fragmentOf } from '../macros/fragments.ts'
import type { Kind, Model } from '../model/model.ts'
import { partsOf } from '../names.ts'
import type { Operation } from '../plan/plan.ts'
import { type Batch, run } from './batch.ts'
import { eachColumn } from './by-name.ts'

/** Functions that give one of their arguments, and so give the same when they are applied again. */
const CHOOSES = /^(COALESCE|IFNULL|NVL|NULLIF|GREATEST|LEAST|IFF?)$/
const COMPARES = new Set(['=', '<>', '<', '<=', '>', '>='])

function parseClauses(p: Parser): MergeClause[] {
  const all: MergeClause[] = []
  do all.push(parseMergeClause(p))
  while (p.accept(',') || p.at('WHEN'))
  return all
}

const isStoredValue = (node: Node): boolean => node.kind === 'column' && node.name[0]?.key !== 'SOURCE'

const computes = (node: Node): boolean =>
  node.kind === 'binary' ? !COMPARES.has(node.operator) : node.kind === 'call' && !CHOOSES.test(functionKey(node))

/** Whether a keyed model builds on what its table holds, as a total does, so that a batch must not be merged twice. */
export function accumulates({ kind, dialect: name, readsItself, at }: Model): boolean {
  if (kind.name !== 'INCREMENTAL_BY_UNIQUE_KEY') return false
  if (readsItself || !kind.whenMatched) return readsItself === true
  const dialect = DIALECTS[name]
  return parseWhole(fragmentOf(kind.whenMatched, dialect, at), dialect, parseClauses)
    .flatMap(({ set }) => set ?? [])
    .some(({ value }) => contains(value, (node) => computes(node) && contains(node, isStoredValue)))
}

function whenMatched(batch: Batch, text: string): string {
  const { model, compiler, when } = batch
  const dialect = DIALECTS[model.dialect]
  const clauses = parseWhole(compiler.expanded(model, text, when), dialect, parseClauses)
  // Not every warehouse lets the column that is set be qualified.
  const unqualified = clauses.map((clause) => ({
    ...clause,
    set: clause.set?.map((assignment) => ({
      ...assignment,
      targets: assignment.targets.map((target) => target.slice(-1)),
    })),
  }))
  const [table, from] = ['target', 'source'].map((alias) => build.table(partsOf(batch.object), identifier(alias)))
  if (!table || !from) return ''
  const [merge = ''] = compiler.statements(
    [{ kind: 'merge', table, from, on: build.TRUE, clauses: unqualified }],
    dialect,
    when,
  )
  return merge.slice(merge.search(/\sWHEN /) + 1)
}

type Keyed = Extract<Kind, { name: 'INCREMENTAL_BY_UNIQUE_KEY' }>

/** The batch shows only its keys, so that a bare name in the filter is the table's. */
function deleteAndInsert(batch: Batch, { uniqueKey, mergeFilter }: Keyed): Operation[] {
  const { table, stage, compiler } = batch
  const all = /\bsource\./i.test(mergeFilter ?? '') ? '*, ' : ''
  const keys = `(SELECT ${all}${batch.keyItems(uniqueKey)} FROM ${stage})`
  const same = uniqueKey.map((key, i) => `(${batch.expression(key, 'target')}) = source.weft_key_${i}`)
  const condition = batch.where('target', ...same, mergeFilter && `(${batch.expression(mergeFilter)})`)
  return [...run(compiler.idioms.deleteMatching(table, keys, condition)), batch.insertFrom(stage)]
}

export function upsert(batch: Batch, kind: Keyed): Operation[] {
  const { table, stage, compiler } = batch
  if (kind.strategy === 'delete+insert') return deleteAndInsert(batch, kind)
  const equal = (key: string) => `(${batch.expression(key, 'target')}) = (${batch.expression(key, 'source')})`
  const matching = kind.strategy ? kind.uniqueKey.map(equal).join(' AND ') : batch.matching(kind.uniqueKey)
  const sameKey = batch.where('target', matching)
  if (!kind.whenMatched && !kind.mergeFilter && !kind.strategy) {
    const deletions = batch
      .keyedParts(kind.uniqueKey)
      .map(({ rows, equal }) =>
        compiler.idioms.deleteMatching(table, rows, batch.where('target', batch.matching(kind.uniqueKey, equal))),
      )
    return [...run(...deletions), batch.insertFrom(stage)]
  }
  const on = kind.mergeFilter ? `${sameKey} AND (${batch.expression(kind.mergeFilter)})` : sameKey
  const matched = kind.whenMatched
    ? whenMatched(batch, kind.whenMatched)
    : `WHEN MATCHED THEN UPDATE SET ${eachColumn(batch.columnList, '? = source.?', kind.keptColumns)}`
  const [names, values] = batch.inserted('source.?')
  const merge = `MERGE INTO ${table} AS target USING ${stage} AS source ON ${on} ${matched}`
  return [batch.listing(`${merge} WHEN NOT MATCHED THEN INSERT (${names}) VALUES (${values})`, stage)]
}
