import * as weft from '@weft/core'
import { formatDiagnostic } from '@weft/sql'
import { answer } from '../output/answer.ts'
import { showTableDiffs } from '../output/table-diff.ts'
import { harmless, plural, print, printError, red, yellow } from '../output/terminal.ts'
import { DRIVERS, type GlobalFlags, inWorkspace } from './workspace.ts'

function changeText({ name, isNew, added, removed, retyped }: weft.ExternalChange): string {
  const parts = Object.entries({ added, removed, retyped }).filter(([, columns]) => columns.length > 0)
  const detail = parts.map(([what, columns]) => `${what} ${weft.listed(columns)}`).join('; ')
  return harmless(`  ${name}: ${isNew ? 'declared' : detail}`)
}

function showExternals({ file, changes, unchanged, warnings }: weft.ExternalModelsResult): void {
  for (const warning of warnings) printError(`${yellow('warning:')} ${harmless(formatDiagnostic(warning))}`)
  if (changes.length > 0) print(`Wrote ${file}:\n${changes.map(changeText).join('\n')}`)
  if (unchanged > 0) print(`${plural(unchanged, 'source was', 'sources were')} up to date.`)
  if (changes.length + unchanged === 0)
    print(`${file} was not written${warnings.length > 0 ? '' : ': the models read no table but each other'}.`)
}

export const createExternalModels = (flags: GlobalFlags & { strict?: boolean }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(await weft.createExternalModels(workspace, flags), (results) => results.map(showExternals))
    return true
  })

export const pull = (flags: GlobalFlags & weft.PullRequest, sources: readonly string[]): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const onPulled = (pulled: weft.Pulled) =>
      'rows' in pulled
        ? print(harmless(`${pulled.source}: ${plural(pulled.rows, 'row')}`))
        : printError(`${red('error:')} ${harmless(`${pulled.source}: ${pulled.failure}`)}`)
    const results = await weft.pull(workspace, { ...flags, sources, onPulled })
    answer(results)
    if (results.length === 0) print('The models read no table but each other.')
    return results.every((pulled) => 'rows' in pulled)
  })

interface TableDiffFlags extends GlobalFlags, Pick<weft.TableDiffRequest, 'on' | 'skipColumns' | 'where' | 'decimals'> {
  readonly selectModel?: string[]
  readonly showSample?: boolean
  readonly limit: number
  readonly skipGrainCheck?: boolean
  readonly warnGrainCheck?: boolean
  readonly schemaDiffIgnoreCase?: boolean
}

export const tableDiff = (flags: TableDiffFlags, [source, target]: [string, string], model?: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const result = await weft.tableDiff(workspace, {
      ...flags,
      source,
      target,
      select: model === undefined ? flags.selectModel : [model, ...(flags.selectModel ?? [])],
      sample: flags.showSample ? flags.limit : 0,
      allowNoGrain: flags.warnGrainCheck,
      ignoreCase: flags.schemaDiffIgnoreCase,
    })
    answer(result, () => showTableDiffs(result, flags))
    return true
  })

export const tableName = (flags: GlobalFlags & { environment?: string; prod?: boolean }, model: string) =>
  inWorkspace(flags, async (workspace) => {
    answer({ table: await weft.tableName(workspace, model, flags) }, ({ table }) => print(table))
    return true
  })

export const clean = (flags: GlobalFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const folders = weft.clean(workspace)
    answer({ removed: folders }, () =>
      print(folders.length > 0 ? `Removed ${weft.listed(folders)}.` : 'There was no cache to remove.'),
    )
    return true
  })

export async function schema(_flags: GlobalFlags, kind: weft.FileKind): Promise<number> {
  process.stdout.write(weft.schemaText(kind, DRIVERS))
  return 0
}
