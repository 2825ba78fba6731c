import { auditChecks } from '../audits/checks.ts'
import { WeftError } from '../errors.ts'
import type { AuditFailure } from '../execute/events.ts'
import { checker } from '../execute/run-check.ts'
import { lateSession } from '../foreign/late-session.ts'
import { Batch } from '../kinds/batch.ts'
import { Compiler } from '../kinds/compiler.ts'
import { hasObject } from '../model/model.ts'
import type { Project } from '../project/load-project.ts'
import { selectModels } from '../project/select.ts'
import { builtTables, locationsIn, reported, sourceOf, whenOf } from './built.ts'
import type { TimeOptions, Workspace } from './workspace.ts'

export interface AuditResult {
  readonly model: string
  readonly audit: string
  /** In their brackets, or empty. */
  readonly args: string
  readonly failure?: AuditFailure
}

/** Runs the project's audits on the tables that hold its models' present versions. */
export async function audit(
  workspace: Workspace,
  project: Project,
  options: TimeOptions & { readonly models?: readonly string[] } = {},
): Promise<AuditResult[]> {
  const { models } = project
  const chosen = options.models && new Set(selectModels(options.models, models, project))
  const audited = [...models.values()].filter(
    ({ key, audits, kind }) => (chosen?.has(key) ?? true) && (audits.length > 0 || kind.name === 'AUDIT'),
  )
  const snapshot = await workspace.snapshot('read')
  const tables = builtTables(models, snapshot)
  const unbuilt = audited.filter((model) => hasObject(model) && !tables.has(model.key))
  if (unbuilt.length > 0) {
    throw new WeftError(
      unbuilt.map(({ name, file }) => ({
        code: 'not-built',
        message: `${name} is not built as it is written now.`,
        file,
        hint: 'Run weft plan first.',
      })),
    )
  }
  const compiler = new Compiler({ ...workspace.settings, models, locate: locationsIn(models, tables) })
  const { warehouse } = snapshot
  const session = lateSession({
    ...workspace.settings,
    session: warehouse.session,
    host: workspace.codeHost(models, warehouse),
  })
  const results: AuditResult[] = []
  for (const model of audited) {
    const table = tables.get(model.key)
    const batch = new Batch(compiler, model, table?.object ?? model.object, whenOf(workspace, model, table, options))
    const runCheck = checker(session, compiler.idioms, model.name)
    await reported(sourceOf(model), async () => {
      for (const check of auditChecks(batch)) {
        const resolved = { ...check, check: await session.resolved(check.check) }
        const failure = await runCheck(resolved)
        results.push({ model: model.name, audit: check.audit ?? '', args: check.args ?? '', failure })
      }
    })
  }
  return results
}
