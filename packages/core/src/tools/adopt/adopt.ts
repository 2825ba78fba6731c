import { DIALECTS } from '@weft/sql'
import type { CatalogObject, ListedObject, ObjectName } from '../../adapter.ts'
import { hooksOf } from '../../api/planning.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { changeViews } from '../../execute/align.ts'
import { housekeep } from '../../execute/housekeeping.ts'
import { runStep, StepFailed } from '../../execute/run-step.ts'
import type { Outcome } from '../../execute/turns.ts'
import { syncGrants } from '../../grants/sync-grants.ts'
import { hasObject, type Model } from '../../model/model.ts'
import { keyOf, objectSql, schemaKey } from '../../names.ts'
import { ownObjects } from '../../plan/obstacles.ts'
import type { Plan, Promotion } from '../../plan/plan.ts'
import { makePlan } from '../../plan/planner.ts'
import type { Project } from '../../project/load-project.ts'
import { environmentLease, JANITOR } from '../../state/leases.ts'
import type { LedgerChange } from '../../state/ledger.ts'
import { type Environment, modelsOf, PROD } from '../../state/state.ts'
import { floorOn } from '../../time/grid.ts'
import { viewStatements } from '../views.ts'
import { type Adoption, type AdoptOptions, type Survey, survey, type Taken } from './survey.ts'

export type { Adoption, AdoptOptions }

/** What `adopt` would do. It changes nothing. */
export async function planAdoption(
  workspace: Workspace,
  project: Project,
  options: AdoptOptions = {},
): Promise<Adoption> {
  const { executionTime } = workspace.times(options)
  return (await survey(workspace, project, await workspace.snapshot('read', [PROD]), options.from, executionTime))
    .adoption
}

/** Plans as if the tables had been Weft's all along. What is left to do is to make views. */
async function planOver(workspace: Workspace, project: Project, { state, warehouse }: Snapshot, found: Survey) {
  const { taken, adoption } = found
  const before = state.environments.get(PROD)
  const definitions = await warehouse.store.definitions(before ? [before] : [])
  const known = new Map([
    ...modelsOf(before, { ...state, definitions }),
    ...taken.map(({ model }) => [model.key, model] as const),
  ])
  const ordered = [...project.models.keys(), ...known.keys()].flatMap((key) => known.get(key) ?? [])
  const models = new Map(ordered.map((model) => [model.key, model]))
  const members = taken.map(({ model, record }) => [
    model.key,
    { definition: model.id, table: record?.id, view: hasObject(model) ? model.object : undefined },
  ])
  const hooks = hooksOf(project, before?.hooks)
  const summary = `adopted from ${adoption.from}`
  const environment: Environment = {
    name: PROD,
    revision: (before?.revision ?? 0) + 1,
    hooks,
    appliedAt: workspace.now(),
    appliedBy: workspace.user,
    summary,
    members: {},
  }
  const objects = new Map<string, ListedObject>(found.objects)
  for (const { model, record, from } of taken) {
    if (record) objects.set(record.id, { ...record.object, type: (from as CatalogObject).type })
    if (hasObject(model)) objects.set(model.key, { ...model.object, type: 'view' })
  }
  const assumed = {
    ...state,
    tables: new Map([
      ...state.tables,
      ...taken.flatMap(({ record }) => (record ? [[record.id, record] as const] : [])),
    ]),
    definitions: new Map(ordered.map((model) => [model.id, model])),
    environments: new Map(state.environments).set(PROD, {
      ...environment,
      members: { ...before?.members, ...Object.fromEntries(members) },
      unfinished: true,
    }),
  }
  const options = {
    environment: PROD,
    executionTime: adoption.executionTime,
    noBackfill: 'skip',
    backfill: [],
  } as const
  const { settings, user } = workspace
  const plan = makePlan({
    models,
    hooks,
    state: assumed,
    objects,
    schemas: found.schemas,
    options,
    settings,
    now: workspace.now(),
    user,
  })
  return { plan, models, environment, own: ownObjects(assumed) }
}

/** These let someone read, and so mean the same on a view. */
const READS = /^(select|references|roles\/)/i

/** Moves a table out of the way, and at once puts a view in its place, for the same readers. */
async function move(
  { settings }: Workspace,
  { warehouse }: Snapshot,
  { model, record, from }: Required<Taken>,
): Promise<void> {
  const { session, driver } = warehouse
  const { idioms } = settings
  const table = from as CatalogObject
  if (keyOf(table) === record.id) return
  const standsThere = keyOf(table) === model.key
  const succession = standsThere ? await driver.boundViews?.succession(session, table, 'view') : []
  const [grants = []] = succession ? [] : ((await driver.grants?.read(session, [table])) ?? [])
  const view = { ...model.object, type: 'view' } as const
  await session.execute([
    ...idioms.renameTable(table, record.object, table.type.toUpperCase()),
    ...(standsThere || !driver.boundViews
      ? idioms.createView({ view, query: `SELECT * FROM ${objectSql(record.object, DIALECTS[settings.target])}` })
      : []),
    ...(succession ?? []),
    ...grants.flatMap((grant) =>
      standsThere && READS.test(grant.privilege) ? (driver.grants?.statement('grant', view, grant) ?? []) : [],
    ),
  ])
}

async function makeViews(
  workspace: Workspace,
  { warehouse }: Snapshot,
  { plan, models, own }: Awaited<ReturnType<typeof planOver>>,
): Promise<void> {
  const { settings, directory } = workspace
  const { session, driver } = warehouse
  const { boundViews, grants } = driver
  const isOwn = (object: ObjectName) =>
    own.has(keyOf(object)) || plan.steps.some(({ table }) => table === keyOf(object))
  const context = {
    ...settings,
    session,
    dialect: DIALECTS[settings.target],
    directory,
    grants,
    boundViews,
    isOwn,
    host: workspace.codeHost(models, warehouse),
  }
  for (const step of plan.steps.filter(({ action }) => action === 'view')) {
    await runStep(context, step, models.get(step.key) as Model).catch((error) => {
      if (!(error instanceof StepFailed)) throw error
      const { message, file, position, hint = 'Correct the model, and adopt again.' } = error.failure
      throw new WeftError({
        code: 'warehouse',
        message: `The view of ${step.model} cannot be made: ${message}`,
        file,
        position,
        hint,
      })
    })
  }
  const promotion = plan.promotion as Promotion
  await changeViews(context, promotion.views)
  await syncGrants(session, grants, promotion.grants)
}

/** What has no rows counts as audited until its cron next ticks, as the tables do. */
function recorded(
  { steps, promotion }: Plan,
  { taken, adoption }: Survey,
  originals: ReadonlyMap<string, string>,
): LedgerChange[] {
  const { members } = (promotion as Promotion).environment
  const marks = taken.flatMap(({ model, record }): LedgerChange[] => {
    const id = members[model.key]?.table
    const adopted = { ...record?.adopted, view: originals.get(model.key) }
    return id
      ? [{ update: id, with: record ? { adopted } : { adopted, scheduledTo: floorOn(adoption.executionTime, model) } }]
      : []
  })
  const planned = steps.flatMap(({ action, ledger }) => (action === 'view' || action === 'record' ? ledger : []))
  return [
    ...taken.flatMap(({ record }) => (record ? { put: record } : [])),
    ...planned,
    ...(promotion?.ledger ?? []),
    ...marks,
  ]
}

/** Takes over the tables that `reviewed` lists. On DuckDB and Postgres it is one transaction. Elsewhere it can be repeated. */
export async function adopt(workspace: Workspace, project: Project, reviewed: Adoption): Promise<void> {
  const { idioms } = workspace.settings
  await housekeep(workspace, async (snapshot) => {
    const found = await survey(workspace, project, snapshot, reviewed.from, reviewed.executionTime)
    const { taken, adoption } = found
    if (adoption.adopted.length === 0) return { result: undefined }
    if (JSON.stringify(adoption.adopted) !== JSON.stringify(reviewed.adopted))
      throw new WeftError({
        code: 'environment-moved',
        message: 'The warehouse has changed since this adoption was shown.',
        hint: 'Stop the other tool, and adopt again.',
      })
    const planned = await planOver(workspace, project, snapshot, found)
    const { session } = snapshot.warehouse
    const shown = taken.flatMap(({ model }) =>
      found.objects.get(model.key)?.type === 'view' && hasObject(model) ? model.object : [],
    )
    const originals = await viewStatements(session, shown, workspace.settings)
    const homes = taken.flatMap(({ record }) =>
      record && !found.schemas.has(schemaKey(record.object)) ? idioms.createSchema(record.object) : [],
    )
    const work = async (): Promise<Outcome> => {
      await session.execute([...new Set([...homes, ...planned.plan.schemas])])
      for (const one of taken) if (one.record) await move(workspace, snapshot, one as Required<Taken>)
      await makeViews(workspace, snapshot, planned)
      const { members } = (planned.plan.promotion as Promotion).environment
      return {
        changes: recorded(planned.plan, found, originals),
        environments: [{ ...planned.environment, members }],
        definitions: taken.map(({ model }) => model),
      }
    }
    const objects = taken.flatMap(({ model }) => (hasObject(model) ? model.object : []))
    return { result: undefined, covers: [JANITOR, environmentLease(PROD)], work, writes: objects }
  })
}
