import { DIALECTS } from '@weft/sql'
import type { Snapshot } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { declarationOf, isStored, type Model } from '../../model/model.ts'
import { readModelFile } from '../../model/sql-file.ts'
import type { Project } from '../../project/load-project.ts'
import { mixModels } from '../../project/mix.ts'
import { reanalysed } from '../../project/reanalyse.ts'
import type { Predecessor } from './found.ts'
import type { Deployed } from './sqlmesh-state.ts'

/** dbt keeps no state: each table stands under its model's name. */
export function standingTables({ models }: Project, { objects }: Pick<Snapshot, 'objects'>): Predecessor {
  return {
    name: 'dbt',
    models,
    built(model) {
      const { type, keyword } = objects.get(model.key) ?? {}
      if (keyword)
        return `It is a ${keyword.toLowerCase()}, which holds nothing of its own. Drop it, and a plan makes it again.`
      if (type === 'table' && !isStored(model))
        return 'The warehouse has a table, and the model is a view. Drop the table, or run dbt once more.'
      return isStored(model) ? { table: model.object } : type && {}
    },
  }
}

/** The model with the SQL that SQLMesh deployed, if its file has been edited since. */
async function asDeployed(project: Project, model: Model, statements: readonly string[]): Promise<Model | undefined> {
  const { source } = model
  const header = source.text.slice(0, readModelFile(source.text, DIALECTS[model.dialect]).header?.end ?? 0)
  const text = [header, ...statements].join('\n;\n')
  const deployed = await reanalysed(project, {
    ...declarationOf(model),
    source: { ...source, text, defaults: undefined },
  })
  return deployed.version === model.version ? undefined : deployed
}

const SAME_KINDS: Readonly<Record<string, string>> = { SCD_TYPE_2: 'SCD_TYPE_2_BY_TIME', MANAGED: 'VIEW' }

/** An edit that SQLMesh never deployed is not in its table, so the table is adopted as the earlier version. */
export async function sqlmeshTables(project: Project, deployed: ReadonlyMap<string, Deployed>): Promise<Predecessor> {
  const earlier = new Map<string, Model>()
  const reasons = new Map<string, string>()
  for (const model of project.models.values()) {
    const { kind = model.kind.name, statements } = deployed.get(model.key) ?? {}
    const deployFirst = 'Deploy it with SQLMesh first, or undo the edit.'
    if (!model.origin && (SAME_KINDS[kind] ?? kind) !== model.kind.name)
      reasons.set(model.key, `SQLMesh deployed it as ${kind}, and it is ${model.kind.name} now. ${deployFirst}`)
    else if (statements && !model.origin && !model.source.program && model.kind.name !== 'AUDIT') {
      const before = await asDeployed(project, model, statements).catch((error) => {
        if (!(error instanceof WeftError)) throw error
        return void reasons.set(
          model.key,
          `Its deployed query no longer fits the project: ${error.diagnostics[0]?.message} ${deployFirst}`,
        )
      })
      if (before) earlier.set(model.key, before)
    }
  }
  const unedited = new Set([...project.models.keys()].filter((key) => !earlier.has(key)))
  return {
    name: 'sqlmesh',
    models: earlier.size > 0 ? await mixModels(project, earlier, unedited) : project.models,
    built(model) {
      const found = deployed.get(model.key)
      return found && (reasons.get(model.key) ?? (isStored(model) ? found : {}))
    },
  }
}
