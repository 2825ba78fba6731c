import * as weft from '@weft/core'
import { showConnection } from '../output/connections.ts'
import { showChanges } from '../output/plan.ts'
import { showAudits } from '../output/results.ts'
import { showRows } from '../output/table.ts'
import { print } from '../output/terminal.ts'
import { type GlobalFlags, inWorkspace, type SelectionFlags, selectorsOf } from './workspace.ts'

type TimeFlags = GlobalFlags & weft.TimeOptions

export const audit = (flags: TimeFlags & SelectionFlags & { model?: string[] }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const results = await weft.audit(workspace, await workspace.load(), {
      ...flags,
      models: selectorsOf(flags, flags.model),
    })
    showAudits(results)
    return results.every(({ failure }) => !failure)
  })

export const render = (
  flags: TimeFlags & Partial<weft.Style> & { dialect?: string; expand?: string[]; format: boolean },
  model: string,
): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    print(await weft.render(workspace, model, { ...flags, pretty: flags.format, style: flags }))
    return true
  })

export const evaluate = (flags: TimeFlags & { limit: number }, model: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    showRows(await weft.evaluate(workspace, model, flags), flags.limit)
    return true
  })

export const fetchdf = (flags: GlobalFlags & { limit?: number }, sql: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    showRows(await weft.fetchRows(workspace, sql, flags.limit), flags.limit)
    return true
  })

export const diff = (flags: GlobalFlags & { verbose?: boolean }, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const difference = await weft.diff(workspace, await workspace.load(), environment)
    const { changes, comparedWith } = difference
    const title =
      changes.length === 0
        ? `The project does not differ from ${comparedWith ?? 'an empty environment'}.`
        : comparedWith
          ? `The project differs from ${comparedWith}:`
          : 'Nothing is deployed yet:'
    print(title)
    await showChanges(difference, { diff: true, verbose: flags.verbose })
    return changes.length === 0
  })

export const info = (flags: GlobalFlags & { skipConnection?: boolean }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const project = await workspace.loadSparingWarehouse()
    const { models, settings } = project
    const kinds = new Map<string, number>()
    for (const { kind } of models.values()) kinds.set(kind.name, (kinds.get(kind.name) ?? 0) + 1)
    const audits = [...models.values()].reduce((count, model) => count + model.audits.length, kinds.get('AUDIT') ?? 0)
    kinds.delete('AUDIT')
    print(`Models: ${[...kinds.values()].reduce((sum, count) => sum + count, 0)}`)
    for (const [kind, count] of [...kinds].sort()) print(`  ${kind}: ${count}`)
    print(`Audits: ${audits}\nDialect: ${settings.dialect}\nGateway: ${settings.gateway || '(unnamed)'}`)
    if (flags.skipConnection) return true
    const checks = await weft.checkConnections(workspace, project)
    for (const check of checks) showConnection(check)
    if (checks.some(({ faults, missing }) => faults.length + missing.length > 0)) return false
    print(`Environments: ${(await weft.environments(workspace)).length}`)
    return true
  })
