import * as weft from '@weft/core'
import * as dbt from '@weft/dbt'
import { confirm } from '../output/confirm.ts'
import { showAdoption, showConversion, showFreshness } from '../output/switching.ts'
import { harmless, plural, print } from '../output/terminal.ts'
import { directoryOf, type GlobalFlags, inWorkspace, type SelectionFlags, selectorsOf } from './workspace.ts'

type AdoptFlags = GlobalFlags & weft.AdoptOptions & { readonly autoApply?: boolean; readonly undo?: boolean }

/** Gives nothing if the command may go on, and otherwise its exit code. No lock is held while someone thinks. */
async function refusal(
  { autoApply }: AdoptFlags,
  workspace: weft.Workspace,
  question: string,
): Promise<number | undefined> {
  if (autoApply) return undefined
  await workspace.close()
  const answer = await confirm(question)
  if (answer) return undefined
  print(`Nothing was changed${answer === false ? '' : ', since nobody answered. To go on unasked, pass --auto-apply'}.`)
  return answer === false ? 0 : 1
}

async function undo(flags: AdoptFlags, workspace: weft.Workspace): Promise<number> {
  const names = await weft.planUndoAdoption(workspace)
  print(harmless(`These go back to how they were before Weft adopted them: ${weft.listed(names)}`))
  const refused = await refusal(flags, workspace, 'Give them back?')
  if (refused !== undefined) return refused
  await weft.undoAdoption(workspace)
  print(`Gave back ${plural(names.length, 'model')}, with the rows that they hold now.`)
  return 0
}

export const adopt = (flags: AdoptFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    if (flags.undo) return undo(flags, workspace)
    const project = await workspace.load()
    const adoption = await weft.planAdoption(workspace, project, flags)
    showAdoption(adoption, project.config.timeZone)
    const isWhole = !adoption.left.some(({ inTheWay }) => inTheWay)
    if (adoption.adopted.length === 0) return isWhole
    const refused = await refusal(flags, workspace, 'Adopt them?')
    if (refused !== undefined) return refused
    await weft.adopt(workspace, project, adoption)
    print(
      `Adopted ${plural(adoption.adopted.length, 'model')}, and built nothing. To give them back: weft adopt --undo`,
    )
    return isWhole
  })

export const convert = (flags: GlobalFlags & { readonly out: string }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    showConversion(await dbt.convert(workspace, flags.out), flags.out)
    return true
  })

export async function deps(flags: GlobalFlags & { readonly upgrade?: boolean }): Promise<number> {
  const installed = await dbt.installPackages(directoryOf(flags), flags)
  for (const { name, version } of installed) print(harmless(`${name} ${version}`))
  print(installed.length > 0 ? `Installed ${plural(installed.length, 'package')}.` : 'The project lists no packages.')
  return 0
}

export const runOperation = (
  flags: GlobalFlags & { args?: string; environment?: string },
  macro: string,
): Promise<number> => inWorkspace(flags, (workspace) => dbt.runOperation(workspace, macro, flags).then(() => true))

export const freshness = (flags: GlobalFlags & SelectionFlags & { executionTime?: string }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const results = await dbt.sourceFreshness(workspace, { ...flags, select: selectorsOf(flags) })
    showFreshness(results)
    return results.every(({ status }) => status !== 'error')
  })
