import type { Workspace } from '@weft/core'
import { answer } from './answer.ts'
import { isInteractive, print } from './terminal.ts'

/** Without a terminal, the answer is the first line of standard input. Gives nothing if there is none. */
async function confirm(message: string): Promise<boolean | undefined> {
  if (process.stdin.isTTY && isInteractive())
    return (await (await import('@clack/prompts')).confirm({ message, initialValue: false })) === true
  print(`${message} [y/n]`)
  for await (const line of (await import('node:readline')).createInterface({ input: process.stdin })) {
    process.stdin.destroy()
    return /^\s*y(es)?\s*$/i.test(line)
  }
  return undefined
}

/**
 * Asks whether to go on, and lets go of the warehouse first, since no lock is held while someone thinks. Gives nothing for
 * yes, and otherwise the exit code. `flag` is the one that spares the question.
 */
export async function refusal(
  workspace: Workspace,
  question: string,
  flag: string,
  undone = 'changed',
): Promise<number | undefined> {
  await workspace.close()
  const reply = await confirm(question)
  if (reply) return undefined
  print(`Nothing was ${undone}${reply === false ? '' : `, since nobody answered. To go on unasked, pass ${flag}`}.`)
  answer({ declined: true })
  return reply === false ? 0 : 1
}
