import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { transpile, weft } from './commands.js'
import { prints } from './measure.js'
import { atMost } from './targets.js'

const SHORT_QUERY = 'SELECT name, SAFE_DIVIDE(SUM(price), COUNT(*)) AS mean FROM `shop.orders` GROUP BY name'

export function startupJobs({ scratch }) {
  const empty = join(scratch, 'empty.cjs')
  writeFileSync(empty, '')
  const job = (name, title, trial, ...targets) => ({
    name,
    title,
    targets,
    runs: 21,
    trials: () => [trial, { command: [process.execPath, empty] }],
  })
  return [
    job('help', 'weft --help', { command: [...weft, '--help'], check: prints('plan') }, atMost(2)),
    job('short-query', 'transpile one short query', {
      command: [...transpile, '--from', 'bigquery', '--to', 'duckdb'],
      input: SHORT_QUERY,
      check: prints('GROUP BY'),
    }),
  ]
}
