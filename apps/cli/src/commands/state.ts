import * as weft from '@weft/core'
import { answer } from '../output/answer.ts'
import { refusal } from '../output/confirm.ts'
import { harmless, plural, print } from '../output/terminal.ts'
import { type GlobalFlags, inWorkspace } from './workspace.ts'

type AskingFlags = GlobalFlags & { confirm: boolean }

const MOST_LISTED = 20

function say(names: readonly string[], sentence: (list: string) => string): void {
  if (names.length > 0) print(harmless(sentence(weft.listed(names))))
}

export const exportState = (flags: GlobalFlags & { outputFile: string; environment?: string[]; local?: boolean }) =>
  inWorkspace(flags, async (workspace) => {
    const state = flags.local
      ? weft.exportLocal(workspace, await workspace.load())
      : await weft.exportState(workspace, flags.environment)
    weft.writeStateFile(flags.outputFile, state)
    const content = flags.local
      ? plural(state.definitions.length, 'local model')
      : `${plural(state.environments.length, 'environment')} and ${plural(state.ledger.length, 'table')}`
    const counts = {
      models: state.definitions.length,
      environments: state.environments.length,
      tables: state.ledger.length,
    }
    answer({ file: flags.outputFile, ...counts }, () => print(`Exported ${content} to ${flags.outputFile}.`))
    return true
  })

export const importState = (flags: AskingFlags & { inputFile: string; replace?: boolean }): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const file = weft.readStateFile(flags.inputFile)
    const { added, replaced, removed, unchanged, abandoned, appending } = await weft.planImport(workspace, file, flags)
    const exportedAt = `${weft.formatTimestamp(file.exportedAt).slice(0, 16)} UTC`
    print(`${flags.inputFile} was exported at ${exportedAt}.`)
    say(added, (list) => `To add: ${list}`)
    say(replaced, (list) => `To replace: ${list}`)
    say(removed, (list) => `To forget: ${list}`)
    say(unchanged, (list) => `The same already: ${list}`)
    say(abandoned, (list) => `These views stay in the warehouse, and are no longer Weft's: ${list}`)
    say(appending, (list) => `If ${list} ran after that time, the next run adds those ranges again.`)
    const refused = flags.confirm ? await refusal(workspace, 'Import this state?', '--no-confirm') : undefined
    if (refused !== undefined) return refused
    const imported = await weft.importState(workspace, file, flags)
    answer(imported)
    print('State was imported.')
    say(imported.unfinished, (list) => `The next plan or run of ${list} points its views at the imported tables.`)
    return true
  })

export const migrate = (flags: GlobalFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const { from, to } = await weft.migrate(workspace)
    answer({ from, to })
    if (from === undefined || from === to)
      print(`There is nothing to migrate: ${from ? `state has format ${to}, the newest` : 'there is no state yet'}.`)
    else
      print(
        `State went from format ${from} to ${to}. Its tables as they were end in _backup, and weft rollback puts them back.`,
      )
    return true
  })

export const rollback = (flags: GlobalFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer({ format: await weft.rollBack(workspace) }, ({ format }) => print(`State has format ${format} again.`))
    return true
  })

export const destroy = (flags: AskingFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const destruction = await weft.planDestroy(workspace)
    const { environments, objects, replaced, stateSchema } = destruction
    if (stateSchema === undefined) {
      weft.clean(workspace)
      answer({ dropped: [] }, () => print('Weft has made nothing in this warehouse.'))
      return true
    }
    const count = plural(objects.length, 'table or view', 'tables and views')
    const more = objects.length > MOST_LISTED ? [`and ${objects.length - MOST_LISTED} more`] : []
    print(`This drops ${count} with all their rows, and the state in the schema ${stateSchema}:`)
    for (const name of [...objects.slice(0, MOST_LISTED), ...more]) print(`  ${harmless(name)}`)
    say(environments, (list) => `Environments: ${list}`)
    say(replaced, (list) => `These views are not as Weft made them, and stay: ${list}`)
    const refused = flags.confirm
      ? await refusal(workspace, 'Destroy them? It cannot be undone.', '--no-confirm')
      : undefined
    if (refused !== undefined) return refused
    await weft.destroy(workspace, destruction)
    answer({ dropped: objects }, () => print(`Dropped ${count}, and the state.`))
    return true
  })
