import { readFileSync } from 'node:fs'
import { api, polyglot, transpile } from './commands.js'
import { BenchError } from './measure.js'
import { faster } from './targets.js'

const DIALECTS = ['duckdb', 'postgres', 'bigquery', 'snowflake']

const parseLines = (text) =>
  text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line))

export function transpilerJobs(options) {
  /** A query that `targetOf` leaves in its own dialect is left out. */
  const trialsOf = (command, targetOf) => () => {
    const requests = parseLines(readFileSync(options.input('queries'), 'utf8'))
      .map(({ sql, dialect }) => ({ sql, from: dialect, to: targetOf(dialect) }))
      .filter(({ from, to }) => from !== to)
    const input = requests.map((request) => `${JSON.stringify(request)}\n`).join('')
    function check(output) {
      const answers = parseLines(output)
      if (answers.length !== requests.length) {
        throw new BenchError(`${requests.length} requests got ${answers.length} answers.`)
      }
      return `${answers.filter((answer) => answer.statements).length} of ${requests.length} translated`
    }
    const commands = [command, ...(options.polyglot ? [polyglot(options.polyglot)] : [])]
    return commands.map((command) => ({ command, input, check }))
  }
  const job = (name, title, trials) => ({ name, title, runs: 5, targets: [faster(5)], trials })
  const command = [...transpile, '--jsonl']
  const toLocal = (dialect) => (dialect === 'duckdb' ? 'postgres' : 'duckdb')
  return [
    job('long-queries', 'transpile the long queries', trialsOf(command, toLocal)),
    job('long-queries-api', 'the same through the library', trialsOf([...api, 'transpile'], toLocal)),
    ...DIALECTS.map((target) =>
      job(
        `to-${target}`,
        `all others to ${target}`,
        trialsOf(command, () => target),
      ),
    ),
  ]
}
