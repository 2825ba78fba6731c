import {
  bind,
  DIALECTS,
  didYouMean,
  isKnown,
  type Node,
  parseExpr,
  parseWhole,
  type Query,
  SqlError,
  type Statement,
  type Table,
  Translator,
  walk,
} from '@weft/sql'
import { AUDITED_ROWS, IN_ARGUMENTS, renderAudit } from '../audits/render-audit.ts'
import { fragmentOf } from '../macros/fragments.ts'
import { EPOCH, timeVariable } from '../macros/time-variables.ts'
import { keyOf, objectNamed } from '../names.ts'
import { reporting } from '../project/faults.ts'
import type { AnalysisInput } from './analyse.ts'
import { type Resolver, schemaFor, withTimes } from './analyse-query.ts'
import { type Declaration, isStored, type Model } from './model.ts'
import { contextOf, type Occasion, type Rendered } from './render.ts'
import { shapeOf } from './shapes.ts'
import type { Content } from './versions.ts'

export function checkTimes(model: Declaration, query: Query, report: AnalysisInput['report']): void {
  if (model.kind.name !== 'FULL' && model.kind.name !== 'VIEW') return
  walk(query, (node) => {
    if (node.kind !== 'parameter' || (timeVariable(node.text)?.moment ?? 'execution') === 'execution') return
    const hint = 'Use @execution_ds and its like, or make the model incremental.'
    report(
      new SqlError(
        'bad-macro',
        `A ${model.kind.name} model is not run by ranges, so it has no ${node.text}.`,
        node.at,
        hint,
      ),
    )
  })
}

/** The kind's time column and keys must be columns of the model. */
export function checkKeys(model: Declaration, content: Content, report: AnalysisInput['report']): void {
  const { kind } = model
  const names = content.columns.map(({ name }) => name)
  const check = (name: string, role: string) => {
    if (content.rest || names.some((other) => other.toLowerCase() === name.toLowerCase())) return
    const hint = didYouMean(name, names, 'Add it to the query, or name another column.')
    const at = model.source.text.toLowerCase().indexOf(role)
    report(
      new SqlError(
        'unknown-column',
        `The query gives no column ${name}, which ${role} names.`,
        at < 0 ? model.at : at,
        hint,
      ),
    )
  }
  const isGivenByWarehouse = (key = '', role: string) =>
    role === 'partitioned_by' && DIALECTS[model.dialect].scoping.pseudoColumns.has(key)
  const checkAll = (exprs: readonly string[] | undefined, role: string) => {
    for (const expr of exprs ?? []) {
      walk(
        parseWhole(fragmentOf(expr, DIALECTS[model.dialect], model.at), DIALECTS[model.dialect], parseExpr),
        (node: Node) =>
          node.kind === 'column' &&
          !isGivenByWarehouse(node.name[0]?.key, role) &&
          check(node.name[0]?.name ?? '', role),
      )
    }
  }
  if ('timeColumn' in kind) check(kind.timeColumn.name, 'time_column')
  if ('uniqueKey' in kind) checkAll(kind.uniqueKey, 'unique_key')
  checkAll(model.partitionedBy, 'partitioned_by')
  if (!('scd' in kind)) return
  if (kind.scd.updatedAt) check(kind.scd.updatedAt, 'updated_at_name')
  if (content.rest) {
    const hint = 'List them in the query or in columns, or declare its sources in external_models.yaml.'
    report(new SqlError('bad-model', 'The columns of an SCD model must be known.', model.at, hint))
  }
}

/** A table that its own query reads has to be made first, from its columns' types. */
export function checkSelfRead(model: Model, at: number, report: AnalysisInput['report']): void {
  const fault = (message: string, hint: string) => report(new SqlError('bad-model', message, at, hint))
  const untyped = model.columns.filter(({ type }) => !isKnown(type)).map(({ name }) => name)
  if (!isStored(model))
    fault(
      `${model.name} reads itself, but keeps no rows to read.`,
      'Read another table, or make the model incremental.',
    )
  else if (model.restHash || untyped.length > 0) {
    const what = model.restHash ? 'its columns' : `the type of ${untyped.join(', ')}`
    const hint = 'List them as columns (name TYPE, …) in its MODEL block, or cast each in the query.'
    fault(`${model.name} reads itself, so ${what} must be known before it runs.`, hint)
  }
}

/** Finds now what would otherwise fail halfway through a deployment: unknown columns, and SQL with no translation. */
export function checkStatements(
  model: Model,
  rendered: Rendered,
  occasion: Occasion,
  resolver: Resolver,
  { settings, report, auditReads }: AnalysisInput,
): void {
  const to = DIALECTS[settings.target]
  const tables = schemaFor(model, resolver)
  const translator = new Translator({ from: DIALECTS[model.dialect], to, tables })
  const statements: Statement[] = [
    ...rendered.pre,
    ...(rendered.query ? [rendered.query] : []),
    ...(rendered.later?.query ? [rendered.later.query] : []),
    ...rendered.post,
    ...rendered.virtual,
  ]
  if (model.dialect !== settings.target)
    for (const statement of statements) reporting(report, () => translator.translate(withTimes(statement, EPOCH)))
  for (const audit of model.audits) {
    for (const key of audit.late?.reads ?? []) auditReads(key)
    if (audit.late) continue
    const reportInAudit = (error: SqlError) => {
      if (audit.body && !model.origin && error.offset !== IN_ARGUMENTS && error.code !== 'bad-macro')
        return report(error, audit)
      const at = model.source.text.toLowerCase().indexOf(audit.name, model.at)
      report(
        new SqlError(error.code, `In the audit ${audit.name}: ${error.message}`, at < 0 ? model.at : at, error.hint),
      )
    }
    reporting(reportInAudit, () => {
      const { query, dialect } = renderAudit(audit, contextOf(model, occasion))
      const schema = (table: Table) => {
        if (table.name[0]?.name === AUDITED_ROWS) return shapeOf(model, dialect)
        auditReads(keyOf(objectNamed(table.name, dialect, settings.defaultCatalog)))
        return undefined
      }
      bind(query, { dialect, schema, report: reportInAudit })
      if (dialect !== to) new Translator({ from: dialect, to, tables: schema }).translate(withTimes(query, EPOCH))
    })
  }
}
