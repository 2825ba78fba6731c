import {
  build,
  DIALECTS,
  type Dialect,
  didYouMean,
  type Name,
  parseTableName,
  parseWhole,
  SqlError,
  tableText,
} from '@weft/sql'
import { type Session, WarehouseError } from '../../adapter.ts'
import { existingEnvironment, type Snapshot, type Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { hasObject, type Model } from '../../model/model.ts'
import { keyOf, objectNamed, partsOf } from '../../names.ts'
import { listed } from '../../plan/changes.ts'
import { selectModels } from '../../project/select.ts'
import { type Environment, modelsOf, type State } from '../../state/state.ts'
import { formatRanges } from '../../time/format-time.ts'
import { describe, lookupName } from '../describe.ts'
import { compareTables, type DiffSide, type TableDiff } from './compare-tables.ts'
import { expressionsIn, keysGiven, keysOfModel } from './keys.ts'
import { bothOf, type Pair } from './queries.ts'

export interface TableDiffRequest {
  /** Two tables, or two environments if `select` is given. */
  readonly source: string
  readonly target: string
  /** Selectors of the models to compare. */
  readonly select?: readonly string[]
  /** Columns, expressions, or equalities between `s` and `t`. By default, the model's grain. */
  readonly on?: readonly string[]
  readonly skipColumns?: readonly string[]
  readonly where?: string
  /** How many rows of each kind to fetch as samples. None by default. */
  readonly sample?: number
  /** The decimals to which floats and decimals are compared. 3 by default. */
  readonly decimals?: number
  /** Compares whole rows where there is no key, which is otherwise an error. */
  readonly allowNoGrain?: boolean
  /** Does not list a column whose name differs only in letter case. */
  readonly ignoreCase?: boolean
}

export interface TableDiffResult {
  readonly source: string
  readonly target: string
  readonly diffs: readonly (TableDiff & { readonly model?: string })[]
  /** The selected models whose table both environments share, so that nothing was read. */
  readonly shared: readonly string[]
  readonly notices: readonly string[]
}

/** Two things to compare, and the models that they hold, the target's first. */
interface Job {
  readonly model?: string
  readonly sides: Pair<DiffSide>
  readonly models: readonly Model[]
}

type Found = Pick<TableDiffResult, 'shared' | 'notices'> & { readonly jobs: readonly Job[] }

const MOST_DECIMALS = 38
const refusal = (message: string, hint: string) => new WeftError({ code: 'bad-request', message, hint })

function inEnvironments(workspace: Workspace, state: State, names: Pair<string>, select: readonly string[]): Found {
  const environments = bothOf(names, (name) => existingEnvironment(name, state))
  const models = bothOf(environments, (environment) => modelsOf(environment, state))
  const all = new Map([...models[1], ...[...models[0]].filter(([key]) => !models[1].has(key))])
  const selected = new Set(selectModels(select, all, workspace))
  const [jobs, shared, notices]: [Job[], string[], string[]] = [[], [], []]
  for (const model of [...all.values()].filter((one) => selected.has(one.key))) {
    const { key, name } = model
    const [source, target] = bothOf(environments, ({ members }: Environment, side) => {
      const table = state.tables.get(members[key]?.table ?? '')
      const held = models[side].get(key)
      // A development environment has views only of what it changed.
      return held && table && hasObject(held)
        ? { ...table, held, object: members[key]?.view ?? table.object }
        : undefined
    })
    if (!source || !target) {
      if (source || target) notices.push(`${name} is only in ${names[source ? 0 : 1]}.`)
      else if (selected.size === 1) notices.push(`${name} has no table of its own.`)
    } else if (source.id === target.id) shared.push(name)
    else {
      const sides = bothOf([source, target], ({ object }, side) => ({
        label: `${name} in ${names[side]}`,
        table: partsOf(object),
      }))
      jobs.push({ model: name, sides, models: [target.held, source.held] })
      const [a, b] = bothOf([source, target], ({ filled, zone }) => listed(formatRanges(filled, zone)) || 'no range')
      if (source.unit && target.unit && a !== b)
        notices.push(`${name} holds ${a} in ${names[0]}, and ${b} in ${names[1]}.`)
    }
  }
  return { jobs, shared, notices }
}

async function asTables(workspace: Workspace, { state, warehouse }: Snapshot, names: Pair<string>): Promise<Found> {
  const { defaultCatalog } = workspace.settings
  const dialect = DIALECTS[workspace.settings.dialect]
  const environment = names.find((name) => state.environments.has(name.toLowerCase()))
  if (environment && !names.join().includes('.'))
    throw refusal(`${environment} is an environment.`, "Name a model after the two, or add --select-model '*'.")
  const tables = bothOf(names, (text): Name => {
    try {
      return parseWhole(text, dialect, parseTableName)
    } catch (error) {
      if (!(error instanceof SqlError)) throw error
      throw refusal(`${text} is not the name of a table.`, 'Write schema.table. Both must be on one gateway.')
    }
  })
  const objects = bothOf(tables, (table) => objectNamed(table, dialect, defaultCatalog))
  const keys = objects.map(keyOf)
  const members = [...state.environments.values()].flatMap((environment) =>
    Object.entries(environment.members)
      .filter(([key, { view, table }]) => keys.some((wanted) => [view ? keyOf(view) : key, table].includes(wanted)))
      .map(([key, member]) => ({ ...environment, members: { [key]: member } })),
  )
  const sides = bothOf(objects, (object, side) => ({ label: names[side], table: lookupName(object, defaultCatalog) }))
  return {
    jobs: [{ sides, models: [...(await warehouse.store.definitions(members)).values()] }],
    shared: [],
    notices: [],
  }
}

/** Fails for a table that is not there, and for a column to skip that neither has. */
async function checkNames(session: Session, dialect: Dialect, { sides }: Job, skipped: ReadonlySet<string>) {
  const known = new Set<string>()
  for (const { table } of sides)
    for (const { name } of await describe(session, tableText(table, dialect), dialect)) known.add(name.toLowerCase())
  const unknown = [...skipped].find((name) => !known.has(name))
  if (unknown) throw refusal(`There is no column ${unknown} to skip.`, didYouMean(unknown, known, 'Remove it.'))
}

/** Compares two tables, or models' tables in two environments. It is computed in the warehouse, and writes nothing. */
export async function tableDiff(workspace: Workspace, request: TableDiffRequest): Promise<TableDiffResult> {
  const { select, decimals = 3, sample = 0 } = request
  const [own, target] = [DIALECTS[workspace.settings.dialect], DIALECTS[workspace.settings.target]]
  if (!Number.isInteger(decimals) || decimals < 0 || decimals > MOST_DECIMALS)
    throw refusal(`Numbers cannot be compared to ${decimals} decimals.`, `Give from 0 to ${MOST_DECIMALS}.`)
  const names = bothOf([request.source, request.target], (name) => (select ? workspace.environmentName(name) : name))
  const snapshot = await workspace.snapshot('read', select ? names : [])
  const { session } = snapshot.warehouse
  const { jobs, shared, notices } = select
    ? inEnvironments(workspace, snapshot.state, names, select)
    : await asTables(workspace, snapshot, names)

  const comparisons = jobs.map(({ model, sides, models }) => {
    const keyed = request.on ? undefined : models.find((one) => keysOfModel(one).length > 0)
    const dialect = keyed ? DIALECTS[keyed.dialect] : own
    const keys = keyed ? keysOfModel(keyed) : keysGiven(request.on ?? [], dialect)
    const where = request.where === undefined ? undefined : build.and(expressionsIn('--where', request.where, dialect))
    return { model, sides, dialect, keys, where }
  })
  const keyless = comparisons.filter(({ keys }) => keys.length === 0).map(({ model }) => model ?? names.join(' and '))
  const skipped = new Set(
    request.skipColumns
      ?.flatMap((list) => list.split(','))
      .map((name) => name.replace(/["`]/g, '').trim().toLowerCase()),
  )
  const diffs: TableDiffResult['diffs'][number][] = []
  try {
    // Of several models, each may lack a column that the others have.
    if (jobs[0] && jobs.length === 1) await checkNames(session, target, jobs[0], skipped)
    if (keyless.length > 0 && !request.allowNoGrain) {
      throw refusal(
        `There is no grain by which to pair the rows of ${listed(keyless)}.`,
        'Give --on COLUMN, add a grain to the model, or compare whole rows with --warn-grain-check.',
      )
    }
    for (const { model, ...comparison } of comparisons) {
      const settings = { skipped, decimals, sample, ignoreCase: request.ignoreCase ?? false }
      diffs.push({ model, ...(await compareTables(session, target, { ...comparison, ...settings })) })
    }
  } catch (error) {
    if (!(error instanceof SqlError || error instanceof WarehouseError)) throw error
    const what = comparisons[diffs.length]?.sides.map(({ label }) => label).join(' and ')
    const message = `${what} cannot be compared. ${error.message.split('\n\n')[0]}`
    throw new WeftError({ code: 'warehouse', message, hint: 'Check the names, and the SQL of --on and --where.' })
  }
  const wholeRows = keyless.length > 0 ? [`With no grain, whole rows of ${listed(keyless)} were compared.`] : []
  return { source: names[0], target: names[1], diffs, shared, notices: [...notices, ...wholeRows] }
}
