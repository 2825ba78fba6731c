import { DIALECTS } from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import { type GrantSync, grantSyncs } from '../grants/sync-grants.ts'
import { Compiler } from '../kinds/compiler.ts'
import { hasObject, isStored, type Model } from '../model/model.ts'
import { keyOf, objectSql } from '../names.ts'
import type { LedgerChange } from '../state/ledger.ts'
import { type Environment, type Member, PROD, type TableRecord, tablesOf, viewsOf } from '../state/state.ts'
import { expiryOf } from '../time/parse-time.ts'
import type { Builder } from './builder.ts'
import { comparisonsOf } from './comparisons.ts'
import { viewName } from './object-names.ts'
import { traitsOf } from './placement.ts'
import type { Change, PlanInput, Promotion } from './plan.ts'
import { physicalObject, viewDefinition } from './views.ts'

export function membersOf(
  { models, options, settings }: PlanInput,
  builder: Builder,
  shown: ReadonlySet<string>,
): Record<string, Member> {
  const members = [...models.values()].map((model) => {
    const view = hasObject(model) && shown.has(model.key) ? viewName(model, options.environment, settings) : undefined
    return [model.key, { definition: model.id, table: builder.tables.get(model.key), view }] as const
  })
  return Object.fromEntries(members)
}

const sameView = (a: ObjectName | undefined, b: ObjectName | undefined): boolean => (a && keyOf(a)) === (b && keyOf(b))

const sameMember = (a: Member | undefined, b: Member): boolean =>
  a?.definition === b.definition && a.table === b.table && sameView(a.view, b.view)

function pointView(
  model: Model,
  view: ObjectName,
  { models, settings, options }: PlanInput,
  builder: Builder,
  members: Record<string, Member>,
): Promotion['views'][number] {
  const now = options.executionTime
  const when = { stage: 'promoting', times: { start: now, end: now, execution: now } } as const
  const table = builder.tableOf(model.key) as TableRecord
  const statements = settings.idioms.createView(viewDefinition(model, view, table, builder.compiler, when, settings))
  if (!model.hasStatements) return { view, statements }
  const locate = (key: string) => {
    const object = members[key]?.view
    return object ? { object } : builder.locate(key)
  }
  const compiler = new Compiler({ models, ...settings, locate })
  return {
    view,
    statements,
    virtual: compiler.statements(compiler.rendered(model, when).virtual, DIALECTS[model.dialect], when),
  }
}

function summaryOf(changes: readonly Change[]): string {
  const counts = new Map<string, number>()
  for (const { change } of changes) counts.set(change, (counts.get(change) ?? 0) + 1)
  return [...counts].map(([change, count]) => `${count} ${change}`).join(', ') || 'no model changed'
}

/** Records what each table now reads, and when those that leave the environment were last used. */
function ledgerChanges(
  input: PlanInput,
  builder: Builder,
  before: Environment | undefined,
  after: Environment,
): LedgerChange[] {
  const kept = tablesOf(after)
  const changes: LedgerChange[] = [...tablesOf(before)].flatMap((id) =>
    kept.has(id) ? [] : { update: id, with: { usedAt: input.now } },
  )
  for (const model of input.models.values()) {
    const table = builder.tableOf(model.key)
    if (!table || !isStored(model) || builder.shielded.has(table.id)) continue
    const traits = { ...traitsOf(model), reads: { ...table.reads, ...builder.readsOf(model) } }
    const { redo, ignoresRestatement, unit, zone, reads } = table
    if (JSON.stringify(traits) !== JSON.stringify({ redo, ignoresRestatement, unit, zone, reads }))
      changes.push({ update: table.id, with: traits })
  }
  return changes
}

/** What points the environment at its tables, or nothing if it is there already. */
export function promotionOf(
  input: PlanInput,
  builder: Builder,
  members: Record<string, Member>,
  changes: readonly Change[],
): Promotion | undefined {
  const { models, state, objects, options, settings, hooks, now } = input
  const { dialect } = builder.compiler
  const name = options.environment
  const before = state.environments.get(name)
  const grants: GrantSync[] = []
  const shown = new Set(Object.values(members).flatMap(({ view }) => (view ? keyOf(view) : [])))
  const leaving = viewsOf(before ? [before] : []).filter(
    (view) => !shown.has(keyOf(view)) && objects.get(keyOf(view))?.type === 'view',
  )
  const views: Promotion['views'][number][] = leaving.map((view) => ({
    view,
    statements: [`DROP VIEW IF EXISTS ${objectSql(view, dialect)}`],
  }))
  let moved =
    !before ||
    Object.keys(before.members).length !== models.size ||
    JSON.stringify(before.hooks) !== JSON.stringify(hooks)
  for (const model of models.values()) {
    const member = members[model.key] as Member
    const same = sameMember(before?.members[model.key], member)
    moved ||= !same
    const { view } = member
    if (!view || (same && objects.has(keyOf(view)) && !before?.unfinished)) continue
    views.push(pointView(model, view, input, builder, members))
    grants.push(...grantSyncs(model, 'virtual', { ...view, type: 'view' }))
    const { id, object } = builder.tableOf(model.key) as TableRecord
    if (!builder.shielded.has(id))
      grants.push(...grantSyncs(model, 'physical', physicalObject(model, object, builder.compiler)))
  }
  const revived = !options.scheduled && (before?.expiresAt ?? Number.POSITIVE_INFINITY) <= now
  if (!moved && views.length === 0 && !revived && !before?.unfinished) return undefined
  const lasts = name === PROD || settings.pinnedEnvironments.includes(name)
  const environment: Environment =
    before && (options.scheduled || (!moved && !revived))
      ? { ...before, members, unfinished: undefined, leaving: undefined }
      : {
          name,
          revision: (before?.revision ?? 0) + 1,
          members,
          hooks,
          appliedAt: now,
          appliedBy: input.user,
          summary: summaryOf(changes),
          expiresAt: lasts ? undefined : expiryOf(settings.environmentTtl, now),
        }
  const stored = new Set(
    [...state.environments.values()].flatMap((other) =>
      Object.values(other.members).map(({ definition }) => definition),
    ),
  )
  return {
    comparisons: comparisonsOf(input, builder),
    leaving,
    grants: settings.hasGrants ? grants : [],
    views,
    ledger: ledgerChanges(input, builder, before, environment),
    environment,
    definitions: [...models.values()].map(({ id }) => id).filter((id) => !stored.has(id)),
  }
}
