import * as weft from '@weft/core'
import { answer, answerSql } from '../output/answer.ts'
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
    answer(results, showAudits)
    return results.every(({ failure }) => !failure)
  })

export const render = (
  flags: TimeFlags & Partial<weft.Style> & { dialect?: string; expand?: string[]; format?: string | boolean },
  model: string,
): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answerSql(await weft.render(workspace, model, { ...flags, pretty: flags.format !== false, style: flags }))
    return true
  })

export const evaluate = (flags: TimeFlags & { limit: number }, model: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(await weft.evaluate(workspace, model, flags), (rows) => showRows(rows, flags.limit))
    return true
  })

export const fetchdf = (flags: GlobalFlags & { limit?: number }, sql: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(await weft.fetchRows(workspace, sql, flags.limit), (rows) => showRows(rows, flags.limit))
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
    answer(difference)
    if (flags.format !== 'json') {
      print(title)
      await showChanges(difference, { diff: true, verbose: flags.verbose })
    }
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
    const { dialect, gateway } = settings
    const counts = {
      models: [...kinds.values()].reduce((sum, count) => sum + count, 0),
      kinds: Object.fromEntries(kinds),
      audits,
      dialect,
      gateway,
    }
    print(`Models: ${counts.models}`)
    for (const [kind, count] of [...kinds].sort()) print(`  ${kind}: ${count}`)
    print(`Audits: ${audits}\nDialect: ${dialect}\nGateway: ${gateway || '(unnamed)'}`)
    const connections = flags.skipConnection ? undefined : await weft.checkConnections(workspace, project)
    for (const check of connections ?? []) showConnection(check)
    const isSound = !connections?.some(({ faults, missing }) => faults.length + missing.length > 0)
    const environments = connections && isSound ? (await weft.environments(workspace)).length : undefined
    answer(
      { ...counts, connections, environments },
      () => environments !== undefined && print(`Environments: ${environments}`),
    )
    return isSound
  })
