import { expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { siteOn, WAREHOUSES } from '../warehouses/sites.ts'

test.each(WAREHOUSES)('a native model can work as a dbt one does, on %s', async (type) => {
  const site = await siteOn(type)
  site.model(
    'a',
    "cron '@always', kind INCREMENTAL_BY_UNIQUE_KEY (unique_key id, strategy 'merge', kept_columns (first_v))",
    'SELECT id::INT AS id, v::INT AS v, v::INT AS first_v FROM raw.events WHERE @IF(@is_incremental, id > 0, TRUE)',
  )
  await site.events(2)
  await site.succeed(await site.plan(5))
  await site.sql('UPDATE raw.events SET v = 2 WHERE TRUE')
  await site.succeed(await weft.planRun(site.workspace, { executionTime: '2023-05-05 00:01' }))
  expect(await site.sql('SELECT id, v, first_v FROM m.a ORDER BY id')).toEqual(['0,1,1', '1,2,1'])
})
