import * as dbt from '@weft/dbt'
import { answer, printJson } from '../output/answer.ts'
import { Progress } from '../output/progress.ts'
import { harmless, indent, print } from '../output/terminal.ts'
import { part } from '../parts.ts'
import { interruptibly } from './applying.ts'
import { directoryOf, type GlobalFlags, inWorkspace, optionsOf } from './workspace.ts'

type Host = 'github' | 'gitlab'

export const manifest = (flags: GlobalFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    printJson(await dbt.manifest(workspace, await workspace.loadSparingWarehouse()))
    return true
  })

export async function ciInit(flags: GlobalFlags, host: Host): Promise<number> {
  answer(part('bot').writeWorkflow(directoryOf(flags), host), ({ files, steps }) =>
    print(`Wrote ${files.join(' and ')}. What is left:\n${indent(steps.join('\n'), 2)}`),
  )
  return 0
}

export const ci = (flags: GlobalFlags & { readonly host: Host; readonly request?: number }): Promise<number> =>
  inWorkspace(flags, async () => {
    const progress = new Progress()
    const options = { request: flags.request, onEvent: progress.onEvent }
    const outcome = await interruptibly((signal) =>
      part('bot').advance(flags.host, optionsOf(flags), { ...options, signal }),
    ).finally(() => progress.finish())
    answer(outcome, ({ markdown }) => print(harmless(markdown)))
    return outcome.state !== 'failed'
  })
