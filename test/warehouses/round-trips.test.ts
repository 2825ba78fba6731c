import { expect, onTestFinished, test } from 'vitest'
import { slowProxy } from '../../scripts/slow-network.js'
import { Folder, ON_DUCKDB } from '../support/folder.ts'
import { hasPostgres, postgresDatabase } from './sites.ts'

async function tripsAt(models) {
  const connection = await postgresDatabase()
  const proxy = await slowProxy(`postgres://${connection.host}:${connection.port}`, 0)
  onTestFinished(proxy.close)
  const folder = new Folder({
    'config.yaml': ON_DUCKDB.replace(/\{type.*/, JSON.stringify({ ...connection, port: new URL(proxy.url).port })),
    ...Object.fromEntries(
      Array.from({ length: models }, (_, i) => [`models/t${i}.sql`, `MODEL (name m.t${i});\nSELECT 1 AS n`]),
    ),
  })
  const counted = async (args) => {
    proxy.takeTrips()
    await folder.ok(args)
    return proxy.takeTrips()
  }
  await folder.ok('plan --auto-apply')
  const unchanged = await counted('plan --auto-apply')
  folder.edit('models/t0.sql', '1', '2')
  await folder.ok('plan dev --auto-apply')
  return { unchanged, promotion: await counted('plan --auto-apply') }
}

test.skipIf(!hasPostgres)('round trips to Postgres do not grow with the models that are unchanged', async () => {
  const few = await tripsAt(2)
  expect(few.unchanged).toBeLessThan(10)
  expect(await tripsAt(300)).toEqual(few)
})
