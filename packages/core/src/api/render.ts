import { dialectNamed } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { Template } from '../foreign/format.ts'
import { formatQuery } from '../format/format-sql.ts'
import { restyled, type Style } from '../format/style.ts'
import { Compiler } from '../kinds/compiler.ts'
import { EPOCH } from '../macros/time-variables.ts'
import type { Declaration, Model, Models } from '../model/model.ts'
import { modelNamed, selectModels } from '../project/select.ts'
import { builtTables, locationsIn, reported, sourceOf, whenOf } from './built.ts'
import type { TimeOptions, Workspace } from './workspace.ts'

export interface RenderOptions extends TimeOptions {
  readonly dialect?: string
  /** Selects the parents whose queries are put in place of their names. */
  readonly expand?: readonly string[]
  readonly pretty?: boolean
  /** Wins over the `format` of the configuration. */
  readonly style?: Partial<Style>
}

/** What a template gives on the tables that are built. */
async function renderTemplate(
  workspace: Workspace,
  template: Template,
  models: Models,
  options: TimeOptions,
  model?: Model,
): Promise<string> {
  const [{ LateHost }, { renderLate }] = await Promise.all([
    import('../foreign/late-host.ts'),
    import('../foreign/late-session.ts'),
  ])
  const snapshot = await workspace.snapshot('read')
  const { warehouse } = snapshot
  const built = builtTables(models, snapshot)
  const compiler = new Compiler({ ...workspace.settings, models, locate: locationsIn(models, built) })
  const when = model
    ? whenOf(workspace, model, built.get(model.key), options)
    : { stage: 'evaluating' as const, times: EPOCH }
  const late = { part: 'query' as const, model: model?.key, when, tables: compiler.locations([...built.keys()]) }
  const context = { ...workspace.settings, session: warehouse.session, host: workspace.codeHost(models, warehouse) }
  return (
    await reported({ path: model?.file, text: '' }, () => renderLate(template, new LateHost(late, context)))
  ).trim()
}

/**
 * A model's query with its macros expanded. It analyses only the model and its ancestors, and needs no warehouse unless a
 * template asks it something.
 */
export async function render(workspace: Workspace, name: string, options: RenderOptions = {}): Promise<string> {
  const ancestry = (declarations: readonly Declaration[]) => [modelNamed(name, declarations).key]
  const project = await workspace.load(options.expand ? undefined : ancestry).catch(async (error) => {
    const isUnknown = error instanceof WeftError && error.diagnostics[0]?.code === 'unknown-model'
    const whole = isUnknown && workspace.format ? await workspace.load() : undefined
    return whole?.foreign?.analysis(name) ? whole : Promise.reject(error)
  })
  const { models } = project
  const analysis = project.foreign?.analysis(name)
  if (analysis) return renderTemplate(workspace, analysis, models, options)
  const model = modelNamed(name, models.values())
  const { kind, source } = model
  if (source.template?.query) return renderTemplate(workspace, source.template, models, options, model)
  const queryless = source.program?.rows
    ? 'gives rows from code'
    : kind.name === 'SEED'
      ? 'is a seed'
      : kind.name === 'EXTERNAL' && 'is external'
  if (queryless) {
    throw new WeftError({
      code: 'bad-request',
      message: `${model.name} ${queryless}, so it has no query.`,
      hint: 'See its rows with weft evaluate.',
    })
  }
  const given = workspace.times(options)
  const times = {
    start: given.start ?? EPOCH.start,
    end: given.end ?? (given.start === undefined ? EPOCH.end : given.executionTime),
    execution: options.executionTime === undefined ? EPOCH.execution : given.executionTime,
    zone: model.zone,
  }
  const inlined = new Set(options.expand && selectModels(options.expand, models, workspace))
  for (const key of inlined)
    if (key === model.key || models.get(key)?.source.program?.rows || models.get(key)?.source.template?.query)
      inlined.delete(key)
  const target = dialectNamed(options.dialect ?? model.dialect)
  const compiler = new Compiler({
    ...workspace.settings,
    models,
    target: target.name,
    inlined,
    pretty: options.pretty ?? true,
    locate: () => undefined,
  })
  const sql = await reported(sourceOf(model), () => compiler.query(model, { stage: 'evaluating', times }))
  return options.pretty === false
    ? sql
    : formatQuery(sql, target, restyled(workspace.config.format, options.style ?? {}))
}
