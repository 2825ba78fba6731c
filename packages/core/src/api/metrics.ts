import {
  DIALECTS,
  type Dialect,
  type DialectName,
  dialectNamed,
  parseScript,
  SqlError,
  type Statement,
} from '@weft/sql'
import type { Rows } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import { Compiler, type CompilerOptions } from '../kinds/compiler.ts'
import { Tables } from '../lineage/tables.ts'
import { Catalog } from '../metrics/catalog.ts'
import { metricNamed, readMetrics } from '../metrics/definitions.ts'
import { type MetricsRequest, selectFor, timeColumnOf } from '../metrics/request.ts'
import { repeatedGrain, rewriteMetrics } from '../metrics/rewrite.ts'
import type { RewriteContext } from '../metrics/rewrite-select.ts'
import { hasObject } from '../model/model.ts'
import { locationOf } from '../plan/views.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { modelsOf } from '../state/state.ts'
import { reported } from './built.ts'
import { existingEnvironment, type TimeOptions, type Workspace } from './workspace.ts'

export interface MetricSummary {
  readonly name: string
  readonly description?: string
  readonly owner?: string
  readonly expression: string
  readonly file: string
  /** The models whose rows it aggregates. */
  readonly measures: readonly string[]
  /** For a metric that was asked for by name: the columns that may group and filter it, by model. */
  readonly dimensions?: Readonly<Record<string, readonly string[]>>
}

export interface MetricsQuery extends MetricsRequest, TimeOptions {
  readonly environment?: string
}

type Locate = CompilerOptions['locate']

/** A request's parts are texts of their own, so an offset in one says nothing. */
const NO_SOURCE = { text: '' }

const catalogOf = ({ folders, models, settings }: Project): Catalog =>
  new Catalog(readMetrics(folders), new Tables(models, settings.defaultCatalog))

async function unplaced<T>(work: () => T | Promise<T>): Promise<T> {
  return reported(NO_SOURCE, async () => {
    try {
      return await work()
    } catch (error) {
      if (error instanceof SqlError) error.offset = undefined
      throw error
    }
  })
}

/** The metrics of these names, or all. Throws a WeftError that lists the faults of each. */
export function metrics(project: Project, names: readonly string[] = []): MetricSummary[] {
  const catalog = catalogOf(project)
  const { tables } = catalog
  const faults = new Faults()
  const summaries = (names.length > 0 ? names : [...catalog.metrics.keys()].sort()).flatMap(
    (written) =>
      faults.attempt(NO_SOURCE, (): MetricSummary => {
        const metric = metricNamed(written, catalog.metrics)
        const { name, description, owner, sql, source } = metric
        catalog.readsOf(metric)
        const measures = [...new Set(catalog.measuresOf(metric).map(({ table }) => tables.nameOf(table)))]
        const columnsOf = (key: string) => [
          tables.nameOf(key),
          tables.models.get(key)?.columns.map((column) => column.name) ?? [],
        ]
        const dimensions =
          names.length > 0 ? Object.fromEntries(catalog.dimensionTablesOf(metric).map(columnsOf)) : undefined
        return { name, description, owner, expression: sql, file: source.path, measures, dimensions }
      }) ?? [],
  )
  faults.throwIfAny()
  return summaries
}

/** Embedded models are put in place of their names, and read all of time. */
function sqlWriter(workspace: Workspace, { models }: Project, from: Dialect, target: DialectName, locate: Locate) {
  const compiler = new Compiler({ ...workspace.settings, models, target, locate, pretty: true })
  const now = workspace.now()
  const when = { stage: 'evaluating', times: { start: 0, end: now, execution: now } } as const
  return (...statements: readonly Statement[]) => compiler.statements(statements, from, when).join(';\n\n')
}

/** Plain SQL for SQL that selects `METRIC(name)`. Both dialects are the project's by default. It needs no warehouse. */
export function rewrite(
  workspace: Workspace,
  project: Project,
  sql: string,
  dialects: { readonly read?: string; readonly write?: string } = {},
): Promise<string> {
  const [dialect, target] = [
    dialectNamed(dialects.read ?? workspace.settings.dialect),
    dialectNamed(dialects.write ?? workspace.settings.dialect),
  ]
  return reported({ text: sql, path: '<sql>' }, () => {
    const { statements, errors } = parseScript(sql, dialect)
    if (errors[0]) throw errors[0]
    if (statements.length === 0)
      throw new SqlError('syntax', 'There is no SQL to rewrite.', undefined, 'Give a SELECT.')
    const context = { ...catalogOf(project), dialect }
    const rewritten = statements.map(({ statement }) => rewriteMetrics(statement, context).statement)
    return sqlWriter(workspace, project, dialect, target.name, () => undefined)(...rewritten)
  })
}

/** Finds each model where an environment has it: under its view, or in its table if the environment shows no view of it. */
async function locatorIn(workspace: Workspace, project: Project, written: string | undefined): Promise<Locate> {
  const name = workspace.environmentName(written)
  const { state } = await workspace.snapshot('read', [name], project.models.values())
  const environment = existingEnvironment(name, state)
  const deployed = modelsOf(environment, state)
  return (key) => {
    const [member, model] = [environment.members[key], project.models.get(key)]
    if (!model || !hasObject(model)) return undefined
    const location = member?.view
      ? { object: member.view }
      : locationOf(deployed.get(key), state.tables.get(member?.table ?? ''))
    if (location) return location
    throw new WeftError({
      code: 'not-built',
      message: `${model.name} is not deployed in ${name}.`,
      hint: `Run: weft plan ${name}`,
    })
  }
}

function compile(workspace: Workspace, project: Project, query: MetricsQuery) {
  const dialect = DIALECTS[workspace.settings.dialect]
  const context: RewriteContext = { ...catalogOf(project), dialect, time: timeColumnOf(query, dialect) }
  const range = { ...workspace.times(query), zone: workspace.config.timeZone }
  const writer = (locate: Locate) => sqlWriter(workspace, project, dialect, workspace.settings.target, locate)
  return { ...rewriteMetrics(selectFor(query, range, context), context), context, writer }
}

/** The warehouse's SQL for a query of metrics. Unless it names an environment, it uses models' own names, and no warehouse. */
export function metricsSql(workspace: Workspace, project: Project, query: MetricsQuery): Promise<string> {
  return unplaced(async () => {
    const { statement, writer } = compile(workspace, project, query)
    const { environment } = query
    return writer(environment === undefined ? () => undefined : await locatorIn(workspace, project, environment))(
      statement,
    )
  })
}

/** Computes metrics. No warehouse enforces a grain, so those that the joins rely on are checked first. */
export function queryMetrics(workspace: Workspace, project: Project, query: MetricsQuery): Promise<Rows> {
  return unplaced(async () => {
    const { statement, grains, context, writer } = compile(workspace, project, query)
    const sqlOf = writer(await locatorIn(workspace, project, query.environment))
    const sql = sqlOf(statement)
    const { session } = await workspace.connect('read')
    for (const grain of grains) {
      const [repeated] = (await session.query(sqlOf(repeatedGrain(grain, context)))).rows
      if (!repeated) continue
      const values = grain.columns.map((column, i) => `${column} = ${repeated[i]}`).join(' and ')
      throw new WeftError({
        code: 'fan-out',
        message: `${context.tables.nameOf(grain.table)} has several rows with ${values}, though that is its grain, so a join to it would count rows twice.`,
        file: project.models.get(grain.table)?.file,
        hint: 'Remove the repeated rows, or correct its grain.',
      })
    }
    return session.query(sql)
  })
}
