import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, test } from 'vitest'
import { Folder, WEFT } from '../../../test/support/folder.ts'

const CONFIG =
  'default_connection: {type: duckdb, database: w.duckdb, concurrent_tasks: 2}\nmodel_defaults: {dialect: duckdb}'

/** Thirty models that read nothing, and one that adds them up. */
function wide(odd = {}) {
  const numbers = Array.from({ length: 30 }, (_, i) => i)
  const model = (i) => `MODEL (name m.t${i}, kind FULL, audits (not_null(columns := n)));\nSELECT ${odd[i] ?? i} AS n`
  return {
    'config.yaml': CONFIG,
    'models/total.sql': `MODEL (name m.total, kind FULL);\nSELECT SUM(n) AS n FROM (${numbers.map((i) => `FROM m.t${i}`).join(' UNION ALL ')})`,
    ...Object.fromEntries(numbers.map((i) => [`models/t${i}.sql`, model(i)])),
  }
}

const tables = async (folder) =>
  (await folder.rows("SELECT table_name FROM duckdb_tables() WHERE schema_name = 'weft__m'")).length

test('of tables that are built side by side, those that fail leave nothing, and the others are kept', async () => {
  const folder = new Folder(wide({ 7: 'NULL::INT', 19: "error('no')" }))
  const { status, stderr } = await folder.weft('plan --auto-apply')
  expect([status, stderr.match(/m\.t\d+ failed/g).sort(), await tables(folder)]).toEqual([
    1,
    ['m.t19 failed', 'm.t7 failed'],
    28,
  ])
  folder.writeAll(wide())
  expect(await folder.ok('plan --auto-apply')).toContain('built 3 tables')
  expect(await folder.rows('FROM m.total')).toEqual(['435'])
})

test.each(['SIGKILL', 'SIGINT'])(
  'after %s, with one lane committed and the other at work, the next plan converges',
  async (signal) => {
    const folder = new Folder(wide({ 0: '(SELECT MAX(hash(i)) FROM range(1000000000000) AS t(i))' }))
    const child = spawn(WEFT[0], [WEFT[1], 'plan', '--auto-apply', '--events', '-'], {
      cwd: folder.path,
      env: folder.env,
    })
    let events = ''
    child.stdout.on('data', (text) => {
      events += text
    })
    await expect.poll(() => events.match(/"started"/g)?.length, { timeout: 30_000 }).toBeGreaterThan(1)
    await new Promise((resolve) => setTimeout(resolve, 1500))
    child.kill(signal)
    await once(child, 'close')
    folder.writeAll(wide())
    await folder.ok('plan --auto-apply')
    expect([await folder.rows('FROM m.total'), await tables(folder)]).toEqual([['435'], 31])
  },
)
