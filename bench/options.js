import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { root } from '../scripts/workspace.js'
import { BenchError } from './measure.js'

export const USAGE = `Usage: npm run bench -- [options]

  --sqlmesh COMMAND      SQLMesh's command, to time it beside Weft
  --dbt COMMAND          dbt's command, with its DuckDB adapter, to time it beside Weft
  --polyglot DIR         a folder where @polyglot-sql/sdk is installed, to time it beside Weft
  --queries FILE.jsonl   the long queries, one {"dialect", "sql"} a line
  --make-project SCRIPT  the project generator
  --models N             the size of the generated project (1000); the commands also run at 10
  --rows N               how many rows each kind loads (50000000)
  --seed S               its seed (1)
  --runs N               at most this many runs of each job
  --only NAME,...        only these groups or jobs`

const DEFAULT_INPUTS = {
  queries: '../shared/conformance/long-queries.jsonl',
  'make-project': '../shared/bench/make-project.mjs',
}

/** npm runs scripts from the root, but a path means what it did where it was typed. */
const typedPath = (path) => resolve(process.env.INIT_CWD ?? '.', path)

function parse() {
  const text = { type: 'string' }
  const options = {
    sqlmesh: text,
    dbt: text,
    polyglot: text,
    queries: text,
    'make-project': text,
    models: { ...text, default: '1000' },
    rows: { ...text, default: '50000000' },
    seed: { ...text, default: '1' },
    runs: text,
    only: { ...text, multiple: true, default: [] },
    help: { type: 'boolean' },
  }
  try {
    return parseArgs({ options }).values
  } catch (error) {
    throw new BenchError(`${error.message}\n\n${USAGE}`)
  }
}

function commandWords(command) {
  const words = existsSync(typedPath(command)) ? [command] : command.trim().split(/\s+/)
  return words.map((word) => (word.includes('/') && existsSync(typedPath(word)) ? typedPath(word) : word))
}

export function readOptions() {
  const values = parse()
  return {
    help: values.help,
    sqlmesh: values.sqlmesh && commandWords(values.sqlmesh),
    dbt: values.dbt && commandWords(values.dbt),
    polyglot: values.polyglot && typedPath(values.polyglot),
    models: Number(values.models),
    rows: Number(values.rows),
    seed: Number(values.seed),
    runs: Number(values.runs) || Number.POSITIVE_INFINITY,
    only: values.only.flatMap((names) => names.split(',')),
    /** The path of an input file, asked for only by the jobs that read it. */
    input(name) {
      const path = values[name] ? typedPath(values[name]) : resolve(root, DEFAULT_INPUTS[name])
      if (existsSync(path)) return path
      throw new BenchError(`There is no ${path}. Give its place with --${name}, or choose other jobs with --only.`)
    },
  }
}
