import type { ObjectName } from '../../adapter.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { hasObject, isStored, type Model, type Models } from '../../model/model.ts'
import { keyOf, shownName } from '../../names.ts'
import { physicalName } from '../../plan/object-names.ts'
import { traitsOf } from '../../plan/placement.ts'
import type { Project } from '../../project/load-project.ts'
import { ALL_TIME } from '../../state/ledger.ts'
import { endOf, PROD, type TableRecord } from '../../state/state.ts'
import { floorOn } from '../../time/grid.ts'
import type { Ranges } from '../../time/ranges.ts'
import type { Built, Predecessor } from './found.ts'
import { Inspector } from './inspect.ts'
import { sqlmeshTables, standingTables } from './predecessors.ts'
import { readSqlmesh } from './sqlmesh-state.ts'

export interface AdoptOptions {
  /** By default it is SQLMesh if its prod has any of the models. */
  readonly from?: Predecessor['name']
  readonly executionTime?: string
}

/** What adopting does. */
export interface Adoption {
  readonly from: Predecessor['name']
  readonly executionTime: number
  readonly adopted: readonly {
    readonly model: string
    readonly version: string
    /** Absent for a view. */
    readonly table?: string
    /** For a table that is filled by time. */
    readonly ranges?: Ranges
  }[]
  /** With `inTheWay`, it keeps a plan from deploying its model. */
  readonly left: readonly { readonly model: string; readonly reason: string; readonly inTheWay: boolean }[]
  /** How many models are Weft's already. */
  readonly held: number
}

export interface Taken {
  readonly model: Model
  /** For a table: its record, and where it is now. An adoption that was cut short may have moved it already. */
  readonly record?: TableRecord
  readonly from?: ObjectName
}

export interface Survey {
  readonly adoption: Adoption
  /** Parents first. It includes what has no table or view, and so needs no adopting. */
  readonly taken: readonly Taken[]
  readonly objects: Snapshot['objects']
  readonly schemas: Snapshot['schemas']
}

async function predecessorOf(workspace: Workspace, project: Project, snapshot: Snapshot, from: AdoptOptions['from']) {
  const deployed = from === 'dbt' ? undefined : await readSqlmesh(workspace, snapshot)
  const knowsModels = [...project.models.keys()].some((key) => deployed?.has(key))
  if (from === 'sqlmesh' && !knowsModels)
    throw new WeftError({
      code: 'no-sqlmesh-state',
      message: "SQLMesh has no prod here with any of this project's models.",
      hint: 'Check the gateway, with its state_connection and its state_schema.',
    })
  const models = [...project.models.values()].filter(hasObject)
  const places = [
    ...models.flatMap((model) => [model.object, physicalName(model, '', workspace.settings)]),
    ...Array.from(deployed?.values() ?? [], ({ table }) => table),
  ]
  const catalog = await snapshot.warehouse.catalog(() => places)
  return {
    ...catalog,
    predecessor: deployed && knowsModels ? await sqlmeshTables(project, deployed) : standingTables(project, catalog),
  }
}

class Surveyor {
  readonly taken = new Map<string, Taken>()
  readonly adopted: Adoption['adopted'][number][] = []
  readonly left: Adoption['left'][number][] = []

  constructor(
    private readonly workspace: Workspace,
    private readonly predecessor: Predecessor,
    private readonly objects: Snapshot['objects'],
    private readonly inspector: Inspector,
    private readonly now: number,
  ) {}

  /** The name is the same each time, so an adoption that was cut short finds the tables that it has moved. */
  private homeOf(model: Model, from: ObjectName): ObjectName {
    const { settings } = this.workspace
    const own = physicalName(model, ['adopted', model.version, keyOf(from)], settings)
    return settings.idioms.movesTables ? own : { ...from, name: own.name }
  }

  private async table(model: Model, { table, filled: ran, stale = [] }: Built): Promise<Taken | string | undefined> {
    const { inspector, objects, now } = this
    const original = table as ObjectName
    const object = this.homeOf(model, original)
    const from = objects.get(keyOf(object)) ?? objects.get(keyOf(original))
    if (!from) return undefined
    const scripted = model.source.template?.script
    if (from.type !== 'table' && !scripted)
      return 'The warehouse has a view, and the model is a table. Drop the view, or build it once more.'
    const inOrder = await inspector.columns(model, from)
    const filled = !model.incremental
      ? ran?.length === 0 && !model.seed
        ? []
        : [ALL_TIME]
      : (ran ?? (await inspector.ranges(model, from)))
    if (typeof inOrder === 'string' || typeof filled === 'string')
      return typeof inOrder === 'string' ? inOrder : (filled as string)
    const tenant = { model: model.key, version: model.version, wrote: model.incremental ? filled : [] }
    const isOld = model.seed && !(await inspector.holdsSeed(model, from))
    const record: TableRecord = {
      id: keyOf(object),
      object,
      type: 'table',
      // With two, its readers list its columns, and so see them in the model's order.
      tenants: inOrder ? [tenant] : [{ ...tenant, version: 'adopted', wrote: [] }, tenant],
      filled,
      stale: isOld ? [ALL_TIME] : model.incremental ? stale : [],
      scheduledTo: model.kind.name === 'FULL' ? (ran ? endOf(ran) : floorOn(now, model)) : undefined,
      audited: '',
      reads: {},
      ...traitsOf(model),
      scripted,
      adopted: {
        table: {
          catalog: original.catalog,
          schema: original.schema,
          name: objects.get(keyOf(original))?.name ?? original.name,
        },
      },
      usedAt: this.workspace.now(),
    }
    return { model, record, from }
  }

  async add(model: Model, isThere: (key: string) => boolean): Promise<void> {
    const { key, name, version } = model
    const readable = model.parents.every((parent) => this.taken.has(parent) || isThere(parent))
    if (!hasObject(model)) return void (readable && this.taken.set(key, { model }))
    const built = this.predecessor.built(model)
    // An ephemeral model that asks the warehouse has a view here, and had none there.
    const isView = !isStored(model) && readable && (built !== undefined || model.source.template?.query !== undefined)
    const found =
      typeof built === 'string' ? built : isView ? { model } : built?.table && (await this.table(model, built))
    if (typeof found !== 'object') {
      const reason =
        found ??
        (built && !isStored(model)
          ? 'It reads a model that was never built.'
          : 'It was never built, so the next plan builds it.')
      return void this.left.push({ model: name, reason, inTheWay: this.objects.has(key) })
    }
    this.taken.set(key, found)
    const { adopted, filled } = found.record ?? {}
    const table = adopted?.table && shownName(adopted.table, this.workspace.settings.defaultCatalog)
    const isTimed = this.predecessor.name === 'sqlmesh' || model.start !== undefined || 'timeColumn' in model.kind
    this.adopted.push({ model: name, version, table, ranges: isTimed ? model.incremental && filled : undefined })
  }
}

/** Finds which tables can become which versions. It changes nothing. */
export async function survey(
  workspace: Workspace,
  project: Project,
  snapshot: Snapshot,
  from: AdoptOptions['from'],
  now: number,
): Promise<Survey> {
  const { predecessor, objects, schemas } = await predecessorOf(workspace, project, snapshot, from)
  const models: Models = predecessor.models
  const members = snapshot.state.environments.get(PROD)?.members ?? {}
  const surveyor = new Surveyor(workspace, predecessor, objects, new Inspector(workspace, snapshot, models, now), now)
  for (const model of models.values())
    if (!members[model.key]) await surveyor.add(model, (key) => key in members || objects.has(key))
  const { adopted, left, taken } = surveyor
  const adoption = { from: predecessor.name, executionTime: now, adopted, left, held: Object.keys(members).length }
  return { adoption, taken: [...taken.values()], objects, schemas }
}
