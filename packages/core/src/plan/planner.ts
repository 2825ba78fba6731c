import type { Diagnostic } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { Compiler } from '../kinds/compiler.ts'
import { EPOCH } from '../macros/time-variables.ts'
import type { Models } from '../model/model.ts'
import { schemaKey } from '../names.ts'
import { modelsOf, PROD } from '../state/state.ts'
import { formatRanges } from '../time/format-time.ts'
import { intersect, subtract } from '../time/ranges.ts'
import { Builder } from './builder.ts'
import { describeChanges, listed } from './changes.ts'
import { goodRanges } from './coverage.ts'
import { withAncestors, withDescendants } from './graph.ts'
import { hookStatements } from './hooks.ts'
import { lastSteps } from './last-steps.ts'
import { noticesOn } from './notices.ts'
import { nameClashes, othersViewsInTheWay } from './obstacles.ts'
import type { Change, Plan, PlanInput } from './plan.ts'
import { membersOf, promotionOf } from './promotion.ts'
import { restatementsOf } from './restatement.ts'

/** The models that an environment has views of. A development one shows what differs from prod, and what reads that. */
function shownModels({ models, state, options }: PlanInput): Set<string> {
  if (options.environment === PROD || options.includeUnmodified) return new Set(models.keys())
  const prod = state.environments.get(PROD)?.members ?? {}
  const own = (options.recreate ? undefined : state.environments.get(options.environment))?.members ?? {}
  const differs = options.scheduled ? [] : [...models.values()].filter(({ key, id }) => prod[key]?.definition !== id)
  const shown = withDescendants(
    [...differs.map(({ key }) => key), ...(options.restate ?? []), ...(options.rewind?.models ?? [])],
    models,
  )
  // A view that someone may be using stays for as long as its model does.
  for (const key of models.keys()) if (own[key]?.view) shown.add(key)
  return shown
}

/** A reader of a removed model would build from its view, and break once the plan has dropped that. */
function orphansOf({ models, objects }: PlanInput, deployed: Models): Diagnostic[] {
  const removed = [...deployed.values()].filter(
    (model) => !models.has(model.key) && model.kind.name !== 'EXTERNAL' && objects.get(model.key)?.type !== 'table',
  )
  return removed.flatMap(({ key, name }) =>
    [...models.values()]
      .filter(({ rowReads, columns }) =>
        [rowReads, ...columns.map(({ reads }) => reads)].some((reads) => reads.includes(`${key}/`)),
      )
      .map((reader) => ({
        code: 'removed-parent',
        message: `${reader.name} reads ${name}, which is no longer a model.`,
        file: reader.file,
        hint: `Read another table, or bring ${name} back. If a table of your own is to take its name, declare that in external_models.yaml.`,
      })),
  )
}

/** A table may take another's place in prod, or with `--no-gaps` anywhere, only if it holds all that one does. */
function gapsOf({ models, state, options }: PlanInput, builder: Builder): Diagnostic[] {
  if (options.environment !== PROD && !options.noGaps) return []
  return [...models.values()].flatMap((model) => {
    const old = state.tables.get(state.environments.get(options.environment)?.members[model.key]?.table ?? '')
    const [table, span] = [builder.tableOf(model.key), builder.spans.get(model.key)]
    const replaced = old?.type === 'table' && table?.type === 'table' && (old.id !== table.id || options.noGaps)
    if (!replaced || !span || options.allowDestructive?.includes(model.key)) return []
    const gaps = model.incremental ? subtract(intersect([[span.start, span.end]], old.filled), goodRanges(table)) : []
    const empty = table.filled.length === 0 && old.filled.length > 0 && !model.incremental
    if (gaps.length === 0 && !empty) return []
    const message = `The new table of ${model.name} would ${empty ? 'be empty' : `lack ${listed(formatRanges(gaps, model.zone))}`}, where the one that it replaces has rows.`
    const remedy = options.held?.[model.key]
      ? 'It waits for a signal, so plan once that is ready'
      : 'Let the plan backfill it and its parents'
    const hint = `${remedy}, or pass --forward-only, or --allow-destructive-model ${model.name}.`
    return { code: 'gaps', message, file: model.file, hint }
  })
}

function withRenderedTexts(change: Change, sides: readonly Models[], { settings }: PlanInput): Change {
  if (change.change !== 'direct' && change.change !== 'metadata') return change
  const [before, after] = sides.map((models) => {
    const model = [...models.values()].find(({ name }) => name === change.model)
    if (!model || model.seed || model.kind.name === 'EXTERNAL' || model.source.template?.query)
      return model?.source.text
    const compiler = new Compiler({ ...settings, models, target: model.dialect, pretty: true, locate: () => undefined })
    return compiler.query(model, { stage: 'evaluating', times: EPOCH })
  })
  return { ...change, before, after }
}

/** Works out what it takes for an environment to hold some models. It reads nothing but its input, and writes nothing. */
export function makePlan(input: PlanInput): Plan {
  const { models, state, options } = input
  const target = state.environments.get(options.environment)
  const base = (options.recreate ? undefined : target) ?? state.environments.get(options.createFrom ?? PROD)
  const orphans = orphansOf(input, modelsOf(base, state))
  if (orphans.length > 0) throw new WeftError(orphans)
  const builder = new Builder(input)
  const restatements = restatementsOf(input, builder.reads)
  for (const mark of restatements.marks) builder.ledger.apply(mark)
  const shown = shownModels(input)
  const needed = withAncestors(shown, models)
  const restated = withDescendants(
    [...restatements.ranges.keys(), ...(options.refresh ?? []), ...(options.rewind?.models ?? [])],
    models,
  )
  for (const model of models.values()) builder.place(model, needed.has(model.key), restated.has(model.key))
  for (const model of models.values()) builder.build(model, restatements.ranges.get(model.key) ?? [])
  builder.auditor.finish()

  const members = membersOf(input, builder, shown)
  const faults = [...builder.placer.faults, ...nameClashes(input, members), ...gapsOf(input, builder)]
  if (faults.length > 0) throw new WeftError(faults)
  const { changes, spared } = describeChanges(modelsOf(base, state), models, builder.placer.forwardOnly)
  const pointless = !target && options.environment !== PROD && shown.size === 0 && changes.length === 0
  const promotion = pointless ? undefined : promotionOf(input, builder, members, changes)
  const { steps, compiler } = builder
  const obstacles = othersViewsInTheWay(input, promotion)
  if (obstacles.length > 0) throw new WeftError(obstacles)
  const made = [...steps.flatMap(({ makes }) => makes ?? []), ...(promotion?.views ?? []).map(({ view }) => view)]
  const schemas = made.filter((object) => !input.schemas.has(schemaKey(object))).map(compiler.idioms.createSchema)
  const hooks = (stage: 'before_all' | 'after_all') => hookStatements(stage, input, members, compiler)
  const altersProd =
    options.environment === PROD && steps.some(({ action }) => action === 'alter' || action === 'rewind')
  // One transaction writes to one catalog.
  const takesBack = builder.auditor.mayTakeBack && new Set(steps.map(({ catalog }) => catalog)).size === 1
  const advice = pointless
    ? [`Nothing differs from ${PROD}. To make ${options.environment} all the same, pass --include-unmodified.`]
    : []
  return {
    environment: options.environment,
    zone: models.values().next().value?.zone,
    revision: target?.revision ?? 0,
    comparedWith: base?.name,
    changes: options.diffRendered
      ? changes.map((change) => withRenderedTexts(change, [modelsOf(base, state), models], input))
      : changes,
    spared,
    backfills: builder.backfills,
    notices: [
      ...restatements.notices,
      ...builder.placer.warnings,
      ...builder.notices,
      ...noticesOn(input, changes, members),
      ...advice,
    ],
    before: hooks('before_all'),
    schemas: [...new Set(schemas)],
    marks: restatements.marks,
    steps: altersProd || takesBack ? lastSteps(steps, target) : steps,
    promotion,
    after: hooks('after_all'),
    atomic: altersProd || takesBack || undefined,
  }
}
