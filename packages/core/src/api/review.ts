import type { Plan } from '../plan/plan.ts'
import { type TableDiffResult, tableDiff } from '../tools/diff/table-diff.ts'
import type { Workspace } from './workspace.ts'

export { MARKDOWN_BYTES, type Review, reviewMarkdown } from '../reporting/markdown.ts'

/** Each is a scan of two tables. */
const MOST_COMPARED = 50

/** Compares the models to which a plan gives new versions, between its environment and one where they are built. */
export async function diffOfChanges(
  workspace: Workspace,
  plan: Plan,
  builtIn: string,
  sample = 0,
): Promise<TableDiffResult | undefined> {
  const changed = ['direct', 'indirect'].flatMap((kind) =>
    plan.changes.flatMap(({ model, change }) => (change === kind ? model : [])),
  )
  if (changed.length === 0 || !plan.comparedWith) return undefined
  const select = changed.slice(0, MOST_COMPARED)
  const diff = await tableDiff(workspace, {
    source: plan.comparedWith,
    target: builtIn,
    select,
    sample,
    allowNoGrain: true,
  })
  const more =
    changed.length > select.length
      ? [`Of ${changed.length} changed models, the first ${select.length} were compared.`]
      : []
  return { ...diff, notices: [...more, ...diff.notices] }
}
