import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { convert } from '../../packages/dbt/src/index.ts'
import { dbtRows, inAnyColumnOrder } from './recorded.ts'
import { DbtSite, dbtProject, library } from './support.ts'

/** The new folder's configuration points at the original's database. */
async function converted(site) {
  const next = new DbtSite()
  const conversion = await convert(site.workspace, next.directory)
  await site.workspace.close()
  next.now = site.now
  return { next, conversion }
}

test('refs become names, configs a MODEL block and tests audits, and comments stay', async () => {
  const site = dbtProject({
    'seeds/prices.csv': 'id,price\n1,2.5\n2,4\n',
    'models/dear.sql': `{{ config(materialized='table') }}\n-- Only what is dear.\nselect id, random() as r from {{ ref('prices') }} {# in euros #} where price > 3`,
    'models/dear.yml': 'models: [{name: dear, columns: [{name: id, data_tests: [not_null]}]}]',
  })
  await site.deploy()
  const rows = await site.sql('FROM m.dear')
  const { next, conversion } = await converted(site)
  expect(conversion.kept).toEqual([])
  expect(existsSync(join(next.directory, 'dbt_project.yml'))).toBe(false)
  const text = next.read('models/dear.sql')
  for (const part of [/MODEL \(/, /kind FULL/, /not_null/, /Only what is dear/, /in euros/, /from m\.prices/i])
    expect(text).toMatch(part)
  expect(text).not.toContain('{{')
  await next.deploy()
  expect(await next.sql('FROM m.dear')).toEqual(rows)
})

test("what cannot be converted stays as dbt, and the whole goes on with dbt's rows", async () => {
  const site = await library('duckdb')
  await site.deploy()
  const { next, conversion } = await converted(site)
  expect(conversion.converted.length).toBeGreaterThan(5)
  expect(conversion.kept.map(({ reason }) => reason).join()).toMatch(/snapshot/)
  await next.raw(site.read('desk/2.sql'))
  await next.deploy()
  const models = ({ 'raw.runs': _, ...rest }) => rest
  expect(models(inAnyColumnOrder(await next.everything()))['lib.by_genre']).toEqual(
    dbtRows('duckdb', 1)['lib.by_genre'],
  )
  await next.run()
  expect(models(inAnyColumnOrder(await next.everything()))).toEqual(models(dbtRows('duckdb', 2)))
})
