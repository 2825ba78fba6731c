import * as weft from '@weft/core'
import { answer } from '../output/answer.ts'
import { showCreatedTest, showTests } from '../output/tests.ts'
import { type GlobalFlags, inWorkspace } from './workspace.ts'

interface TestFlags extends GlobalFlags {
  readonly k?: string[]
  readonly verbose?: boolean
  readonly preserveFixtures?: boolean
}

interface CreateTestFlags extends GlobalFlags, Omit<weft.CreateTestOptions, 'queries' | 'variables'> {
  readonly query?: string[]
  readonly var?: string[]
}

export const test = (flags: TestFlags, only: string[]): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const { k: patterns = [], verbose = false, preserveFixtures } = flags
    const results = await weft.test(workspace, await workspace.loadSparingWarehouse(), {
      only,
      patterns,
      preserveFixtures,
    })
    const chosen = [...only, ...patterns]
    if (results.length === 0 && chosen.length > 0) {
      throw new weft.WeftError({
        code: 'nothing-selected',
        message: `No test matches ${chosen.join(' or ')}.`,
        hint: 'List them with: weft test -v',
      })
    }
    answer(results, () => showTests(results, verbose))
    return results.every(({ status }) => status !== 'failed')
  })

function pairsOf(values: readonly string[], hint: string): Record<string, string> {
  if (values.length % 2 === 0)
    return Object.fromEntries(values.flatMap((key, i) => (i % 2 ? [] : [[key, values[i + 1] ?? '']])))
  throw new weft.WeftError({ code: 'bad-request', message: `${values.at(-1)} has no value after it.`, hint })
}

export const createTest = (flags: CreateTestFlags, model: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const queries = pairsOf(flags.query ?? [], 'Write it as --query TABLE "SELECT …".')
    const variables = pairsOf(flags.var ?? [], 'Write it as --var NAME VALUE.')
    answer(await weft.createTest(workspace, model, { ...flags, queries, variables }), showCreatedTest)
    return true
  })
