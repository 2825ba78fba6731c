import * as weft from '@weft/core'
import { answer } from '../output/answer.ts'
import { tableLines } from '../output/table.ts'
import { harmless, plural, print } from '../output/terminal.ts'
import { DRIVERS, directoryOf, type GlobalFlags, inWorkspace } from './workspace.ts'

const minute = (at: number): string => `${weft.formatTimestamp(at).slice(0, 16)} UTC`

export async function init(flags: GlobalFlags & { template?: string }, dialect: string): Promise<number> {
  const files = weft.writeStarter({
    directory: directoryOf(flags),
    dialect,
    connectionType: DRIVERS[0].type,
    empty: flags.template === 'empty',
  })
  answer({ files }, () =>
    print(`Wrote:\n${files.map((file) => `  ${file}\n`).join('')}\nDeploy it to the DuckDB file db.db with: weft plan`),
  )
  return 0
}

export const environments = (flags: GlobalFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const expiry = (at?: number) => (at === undefined ? 'never' : at <= workspace.now() ? 'expired' : minute(at))
    const all = await weft.environments(workspace)
    const rows = all.map(({ name, revision, views, appliedAt, expiresAt }) => [
      name,
      `${revision}`,
      `${views}`,
      minute(appliedAt),
      expiry(expiresAt),
    ])
    answer(all, () =>
      print(
        rows.length > 0
          ? tableLines(['environment', 'revision', 'views', 'applied', 'expires'], rows).join('\n')
          : 'There are no environments yet. Make prod with: weft plan',
      ),
    )
    return true
  })

export const history = (flags: GlobalFlags, environment?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const revisions = await weft.history(workspace, environment)
    const rows = revisions.map(({ revision, appliedAt, appliedBy, summary }) => [
      `${revision}`,
      minute(appliedAt),
      appliedBy,
      summary,
    ])
    answer(revisions, () => print(tableLines(['revision', 'applied', 'by', 'changes'], rows).join('\n')))
    return true
  })

function showCleanUp({ environments, dropped, notices }: weft.CleanUpResult): void {
  for (const notice of notices) print(harmless(notice))
  if (environments.length > 0)
    print(`Removed ${environments.length > 1 ? 'the environments' : 'the environment'} ${weft.listed(environments)}.`)
  print(dropped > 0 ? `Dropped ${plural(dropped, 'table or view', 'tables and views')}.` : 'There was nothing to drop.')
}

export const invalidate = (flags: GlobalFlags & { sync?: boolean }, environment: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const later = `${workspace.environmentName(environment)} has expired. Its views go at the next weft janitor, or the next run of prod.`
    answer(await weft.invalidate(workspace, environment, flags), flags.sync ? showCleanUp : () => print(later))
    return true
  })

export const janitor = (flags: GlobalFlags & { ignoreTtl?: boolean }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(await weft.janitor(workspace, flags), showCleanUp)
    return true
  })
