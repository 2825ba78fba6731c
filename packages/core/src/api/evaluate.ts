import { DIALECTS } from '@weft/sql'
import type { Rows } from '../adapter.ts'
import { loadRows } from '../code/load-rows.ts'
import { WeftError } from '../errors.ts'
import { lateSession } from '../foreign/late-session.ts'
import { Batch } from '../kinds/batch.ts'
import { codeRows } from '../kinds/code.ts'
import { Compiler } from '../kinds/compiler.ts'
import { temporaryFunctions } from '../kinds/temporary-functions.ts'
import { seedFileOf } from '../model/analyse-seed.ts'
import { hasObject, type Model, type Models } from '../model/model.ts'
import { plainOn } from '../names.ts'
import { withAncestors } from '../plan/graph.ts'
import { modelNamed } from '../project/select.ts'
import { seedRows } from '../seeds/read-seed.ts'
import type { TableRecord } from '../state/state.ts'
import { builtTables, locationsIn, reported, sourceOf, whenOf } from './built.ts'
import type { TimeOptions, Workspace } from './workspace.ts'

async function seedSample(model: Model, directory: string, limit: number): Promise<Rows> {
  const rows: Rows['rows'][number][] = []
  for await (const batch of seedRows(seedFileOf(model, directory)))
    if (rows.push(...batch.slice(0, limit - rows.length)) >= limit) break
  return { columns: model.columns.map(({ name, type }) => ({ name, type: type.written ?? type.family })), rows }
}

const needsTables = ({ source }: Model) => source.program?.rows || source.template?.query

/** The ancestors that must be computed on the way, since no table holds them. */
function unbuiltAncestors(model: Model, models: Models, tables: ReadonlyMap<string, TableRecord>): Model[] {
  const unbuilt = new Map([...models].filter(([key]) => key === model.key || !tables.has(key)))
  const lineage = [...withAncestors([model.key], unbuilt)].flatMap((key) => unbuilt.get(key) ?? [])
  const coded = lineage.find((one) => one !== model && (needsTables(one) || (needsTables(model) && hasObject(one))))
  if (coded) {
    const message = `${model.name} needs ${coded.name}, which is not built yet.`
    throw new WeftError({
      code: 'not-built',
      message,
      hint: 'Run weft plan first: code, and templates that query, run only on tables that are built.',
    })
  }
  const circular = lineage.find(({ key, readsItself }) => readsItself && !tables.has(key))
  if (!circular) return lineage.filter((ancestor) => ancestor !== model)
  throw new WeftError({
    code: 'not-built',
    message: `${circular.name} reads its own table, which is not built yet.`,
    hint: 'Run weft plan first.',
  })
}

/** The rows that a model's query gives now. Ancestors that are not built yet are computed on the way, and nothing is written. */
export async function evaluate(
  workspace: Workspace,
  name: string,
  options: TimeOptions & { readonly limit?: number } = {},
): Promise<Rows> {
  const { models, folders } = await workspace.load((declarations) => [modelNamed(name, declarations).key])
  const model = modelNamed(name, models.values())
  const { limit = 1000 } = options
  // The file of another project's seed is not at hand, but its table is.
  const isOpen = folders.some(({ settings }) => settings.project === model.project)
  if (model.seed && isOpen) return seedSample(model, workspace.directory, limit)

  const snapshot = await workspace.snapshot('read')
  const { warehouse } = snapshot
  const { driver } = warehouse
  const session = lateSession({
    ...workspace.settings,
    session: warehouse.session,
    host: workspace.codeHost(models, warehouse),
  })
  const tables = builtTables(models, snapshot)
  const ancestors = unbuiltAncestors(model, models, tables)
  const seeds = ancestors
    .filter(({ seed }) => seed)
    .map((seed, i) => ({
      seed,
      object: { ...driver.temporary, name: plainOn(`weft_seed_${i}`, DIALECTS[driver.dialect]) },
    }))
  const built = locationsIn(models, tables)
  const compiler = new Compiler({
    ...workspace.settings,
    models,
    inlined: new Set(ancestors.filter((ancestor) => hasObject(ancestor) && !ancestor.seed).map(({ key }) => key)),
    locate: (key) => built(key) ?? seeds.find(({ seed }) => seed.key === key),
  })
  const when = whenOf(workspace, model, tables.get(model.key), options)
  const batch = new Batch(compiler, model, model.object, when)

  return reported(sourceOf(model), async () => {
    if (model.kind.name === 'EXTERNAL' || model.seed) return session.query(`SELECT * FROM ${batch.table}`, limit)
    for (const { seed, object } of seeds) {
      const columns = seed.columns.map(
        (column) => `${compiler.column(seed, column.name)} ${compiler.type(seed, column.type)}`,
      )
      await session.execute(compiler.idioms.createTemporary(object.name, { columns: columns.join(', ') }))
      await session.load(object, seedRows(seedFileOf(seed, workspace.directory)))
    }
    await session.execute(temporaryFunctions(compiler, model, when))
    const fed = codeRows(batch)
    for (const operation of fed.before) {
      if ('sql' in operation) await session.execute([operation.sql])
      else if ('loadRows' in operation)
        await loadRows(session, workspace.codeHost(models, snapshot.warehouse), model, {
          ...operation,
          limit: batch.inRange() ? undefined : limit,
        })
    }
    return session.query(fed.batch.rows(), limit)
  })
}
