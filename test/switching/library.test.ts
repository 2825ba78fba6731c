import { describe, expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { dbtRows, inAnyColumnOrder } from './recorded.ts'
import { ENGINES, library } from './support.ts'

describe.each(ENGINES)('the library project on %s', (engine) => {
  test("has dbt's rows after each day", async () => {
    const site = await library(engine)
    await site.deploy()
    expect(inAnyColumnOrder(await site.everything())).toEqual(dbtRows(engine, 1))
    for (const day of [2, 3]) {
      await site.raw(site.read(`desk/${day}.sql`))
      await site.run()
      expect(inAnyColumnOrder(await site.everything())).toEqual(dbtRows(engine, day))
    }
  })

  test('passes its unit tests with no warehouse built', async () => {
    const { workspace } = await library(engine)
    const results = await weft.test(workspace, await workspace.load())
    expect(new Set(results.map(({ status }) => status))).toEqual(new Set(['passed']))
  })
})
