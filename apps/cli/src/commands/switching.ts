import * as weft from '@weft/core'
import * as dbt from '@weft/dbt'
import { answer } from '../output/answer.ts'
import { refusal } from '../output/confirm.ts'
import { showAdoption, showConversion, showFreshness } from '../output/switching.ts'
import { harmless, plural, print } from '../output/terminal.ts'
import { directoryOf, type GlobalFlags, inWorkspace, type SelectionFlags, selectorsOf } from './workspace.ts'

type AdoptFlags = GlobalFlags & weft.AdoptOptions & { readonly autoApply?: boolean; readonly undo?: boolean }

async function undo(flags: AdoptFlags, workspace: weft.Workspace): Promise<number> {
  const names = await weft.planUndoAdoption(workspace)
  print(harmless(`These go back to how they were before Weft adopted them: ${weft.listed(names)}`))
  const refused = flags.autoApply ? undefined : await refusal(workspace, 'Give them back?', '--auto-apply')
  if (refused !== undefined) return refused
  await weft.undoAdoption(workspace)
  answer({ givenBack: names })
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
    const summary = { adopted: adoption.adopted.map(({ model }) => model), left: adoption.left }
    if (adoption.adopted.length === 0) {
      answer(summary)
      return isWhole
    }
    const refused = flags.autoApply ? undefined : await refusal(workspace, 'Adopt them?', '--auto-apply')
    if (refused !== undefined) return refused
    await weft.adopt(workspace, project, adoption)
    answer(summary)
    print(
      `Adopted ${plural(adoption.adopted.length, 'model')}, and built nothing. To give them back: weft adopt --undo`,
    )
    return isWhole
  })

export const convert = (flags: GlobalFlags & { readonly out: string }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(await dbt.convert(workspace, flags.out), (conversion) => showConversion(conversion, flags.out))
    return true
  })

export async function deps(flags: GlobalFlags & { readonly upgrade?: boolean }): Promise<number> {
  const installed = await dbt.installPackages(directoryOf(flags), flags)
  answer(installed)
  for (const { name, version } of installed) print(harmless(`${name} ${version}`))
  print(installed.length > 0 ? `Installed ${plural(installed.length, 'package')}.` : 'The project lists no packages.')
  return 0
}

export const runOperation = (
  flags: GlobalFlags & { args?: string; environment?: string },
  macro: string,
): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    await dbt.runOperation(workspace, macro, flags)
    answer({ macro })
    return true
  })

export const freshness = (flags: GlobalFlags & SelectionFlags & { executionTime?: string }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const results = await dbt.sourceFreshness(workspace, { ...flags, select: selectorsOf(flags) })
    answer(results, showFreshness)
    return results.every(({ status }) => status !== 'error')
  })
