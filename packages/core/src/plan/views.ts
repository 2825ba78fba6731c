import type { CatalogObject, ObjectName } from '../adapter.ts'
import type { ViewDefinition } from '../idioms.ts'
import type { Compiler, Location, When } from '../kinds/compiler.ts'
import { partitionsOf, propertiesOf } from '../kinds/layout.ts'
import { storedViewOf } from '../kinds/operations.ts'
import { isStored, type Model } from '../model/model.ts'
import { objectSql, quoted } from '../names.ts'
import type { TableRecord } from '../state/state.ts'
import type { PlanSettings } from './plan.ts'

/** After a forward-only change, a table's columns are no longer just its model's. */
export function locationOf(model: Model | undefined, table: TableRecord | undefined): Location | undefined {
  if (!model || !table || table.type === 'none') return undefined
  const altered = table.tenants.length > 1 && !model.restHash
  const names = altered ? model.columns.map(({ name }) => name) : undefined
  return { object: table.object, columns: names?.filter((name) => !table.omitted?.includes(name)) }
}

export const physicalObject = (model: Model, object: ObjectName, compiler: Compiler): CatalogObject => ({
  ...object,
  type: isStored(model) ? 'table' : 'view',
  keyword: storedViewOf(model, compiler)?.keyword,
})

/** The view by which an environment shows a model's table. */
export function viewDefinition(
  model: Model,
  view: ObjectName,
  table: TableRecord,
  compiler: Compiler,
  when: When,
  { registerComments }: PlanSettings,
): ViewDefinition {
  const { dialect, idioms } = compiler
  const { restHash, hasStatements, incremental } = model
  // A table that is altered ahead of its promotion must not show that through the view.
  const altersAhead = !idioms.transactionalDdl && incremental && !hasStatements
  const described = registerComments && model.columns.some(({ description }) => description)
  const columns = model.columns
    .filter(({ name }) => !table.omitted?.includes(name))
    .map(({ name, description }) => ({ sql: compiler.column(model, name), description }))
  const lists = !restHash && (altersAhead || table.tenants.length > 1)
  const { hidden } = isStored(model) ? partitionsOf(compiler, model, when) : {}
  const extra = hidden ? [{ sql: quoted(hidden.shownAs, dialect) }] : []
  const items = [
    ...(lists ? columns.map(({ sql }) => sql) : ['*']),
    ...extra.map(({ sql }) => `${hidden?.name} AS ${sql}`),
  ]
  return {
    view,
    query: `SELECT ${items.join(', ')} FROM ${objectSql(table.object, dialect)}`,
    description: registerComments ? model.description : undefined,
    columns: described ? [...columns, ...extra] : undefined,
    allColumns: !restHash && !hasStatements,
    properties: propertiesOf(compiler, model, 'virtual', when),
    native: model.dialect === dialect.name,
  }
}
