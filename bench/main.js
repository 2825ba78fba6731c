// Times Weft's commands as whole processes, side by side with its peers.
import { mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { commandJobs } from './command-jobs.js'
import { dbtJobs } from './dbt-jobs.js'
import { apiJobs, engineJobs, floorJobs, growthJobs } from './engine-jobs.js'
import { BenchError, hasGnuTime, measure } from './measure.js'
import { networkJobs } from './network-jobs.js'
import { readOptions, USAGE } from './options.js'
import { rowJobs } from './row-jobs.js'
import { intervalJobs, seedJobs } from './scale-jobs.js'
import { shapeJobs } from './shape-jobs.js'
import { startupJobs } from './startup-jobs.js'
import { transpilerJobs } from './transpiler-jobs.js'
import { viewJobs } from './view-jobs.js'

const speedUp = { title: 'Speed-up', of: (ours, theirs) => theirs.seconds / ours.seconds }
const cost = { title: 'Ratio', of: (ours, theirs) => ours.seconds / theirs.seconds }

function groupsOf(options) {
  const besideSqlmesh = { peer: 'SQLMesh', missingFlag: !options.sqlmesh && '--sqlmesh COMMAND', ratio: speedUp }
  return [
    {
      name: 'startup',
      title: 'Start-up',
      peer: 'Empty Node process',
      ratio: cost,
      jobs: startupJobs(options),
    },
    {
      name: 'transpiler',
      title: 'Transpiler',
      peer: '@polyglot-sql/sdk',
      missingFlag: !options.polyglot && '--polyglot DIR',
      ratio: speedUp,
      jobs: transpilerJobs(options),
    },
    { name: 'engine', title: `Engine, ${options.models} models`, ...besideSqlmesh, jobs: engineJobs(options) },
    {
      name: 'floor',
      title: `Overhead, ${options.models} models`,
      peer: "The models' own SQL",
      ratio: cost,
      jobs: floorJobs(options),
    },
    {
      name: 'growth',
      title: 'Ten times the models',
      subject: `${10 * options.models} models`,
      peer: `${options.models} models`,
      ratio: cost,
      jobs: growthJobs(options),
    },
    {
      name: 'shapes',
      title: 'Other shapes',
      subject: 'Full size',
      peer: 'A tenth of it',
      ratio: cost,
      jobs: shapeJobs(options),
    },
    {
      name: 'network',
      title: 'Postgres, 50 ms away',
      subject: `${options.models} models`,
      peer: '10 models',
      ratio: { title: 'Ratio', of: (ours, theirs) => ours.trips / theirs.trips },
      jobs: networkJobs(options),
    },
    ...['duckdb', 'postgres'].map((engine) => ({
      name: `rows-${engine}`,
      title: `${options.rows} rows on ${engine}`,
      peer: 'Hand-written SQL',
      ratio: cost,
      jobs: rowJobs(engine, options),
    })),
    ...[...new Set([10, options.models])].map((models) => ({
      name: `commands-${models}`,
      title: `Commands, ${models} models`,
      ...besideSqlmesh,
      jobs: commandJobs(models, options),
    })),
    {
      name: 'api',
      title: `The library, ${options.models} models`,
      peer: 'The command',
      ratio: cost,
      jobs: apiJobs(options),
    },
    {
      name: 'dbt',
      title: `A dbt project, ${options.models} models`,
      peer: 'dbt',
      missingFlag: !options.dbt && '--dbt COMMAND',
      ratio: speedUp,
      jobs: dbtJobs(options),
    },
    { name: 'views', title: `Views, ${options.models} models`, jobs: viewJobs(options) },
    { name: 'seeds', title: 'Seeds', ...besideSqlmesh, jobs: seedJobs(options) },
    {
      name: 'intervals',
      title: 'One model that starts in 1970',
      subject: 'Every five minutes',
      peer: 'Daily',
      ratio: cost,
      jobs: intervalJobs(options),
    },
  ]
}

const listNames = (groups) =>
  groups.map(({ name, jobs }) => `  ${name}: ${jobs.map((job) => job.name).join(', ')}`).join('\n')

function select(groups, only) {
  const names = groups.flatMap((group) => [group, ...group.jobs]).map(({ name }) => name)
  const unknown = only.find((name) => !names.includes(name))
  if (unknown !== undefined) throw new BenchError(`--only knows no "${unknown}". It takes:\n${listNames(groups)}`)
  const isWanted = ({ name }) => only.length === 0 || only.includes(name)
  return groups
    .map((group) => (isWanted(group) ? group : { ...group, jobs: group.jobs.filter(isWanted) }))
    .filter(({ jobs }) => jobs.length > 0)
}

function cell({ seconds, megabytes, trips, runs, outcome }) {
  const time = seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`
  return [time, megabytes && `${megabytes.toFixed(0)} MB`, trips && `${trips} round trips`, `n=${runs}`, outcome]
    .filter(Boolean)
    .join(', ')
}

const verdict = (targets = [], ours, theirs) =>
  targets.map(({ text, isMet }) => `${text}: ${isMet(ours, theirs) ? 'met' : 'MISSED'}`).join('; ')

const WIDTHS = [38, 36, 36, 8, 20]
const printRow = (cells) => console.log(`| ${cells.map((text, index) => text.padEnd(WIDTHS[index])).join(' | ')} |`)

/** Prints a Markdown table, a row at a time, because a peer can take minutes over one. */
async function runGroup({ title, subject = 'Weft', peer, missingFlag, ratio, jobs }, { runs, scratch }) {
  const header = missingFlag ? [title, subject] : [title, subject, ...(peer ? [peer, ratio.title] : []), 'Target']
  console.log()
  printRow(header)
  printRow(header.map((_, index) => '-'.repeat(WIDTHS[index])))
  for (const job of jobs.flatMap((one) => (one.next ? [one, one.next] : one))) {
    const [ours, theirs] = await measure(await job.trials(), Math.min(job.runs, runs), scratch, job.enoughSeconds)
    const comparison = theirs
      ? [cell(theirs), `${ratio.of(ours, theirs).toFixed(2)}x`, verdict(job.targets, ours, theirs)]
      : peer
        ? ['no such command', '', '']
        : [verdict(job.targets, ours)]
    printRow([job.title, cell(ours), ...comparison].slice(0, header.length))
  }
  if (missingFlag) console.log(`\nTo compare with ${peer}, add ${missingFlag}.`)
}

/** What stops each server that a group has started. */
const cleanUp = []

async function stopAll() {
  for (const stop of cleanUp.splice(0).reverse()) await stop()
}

async function main(scratch) {
  const options = { ...readOptions(), scratch, cleanUp }
  const groups = groupsOf(options)
  if (options.help) return console.log(`${USAGE}\n\nGroups and jobs:\n${listNames(groups)}`)
  const selected = select(groups, options.only)
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`)
  console.log(`The median of n runs${hasGnuTime ? ', with its peak memory' : '. Install GNU time to see peak memory'}.`)
  for (const group of selected) {
    await runGroup(group, options)
    await stopAll()
  }
}

const scratch = mkdtempSync(join(tmpdir(), 'weft-bench-'))
try {
  await main(scratch)
} catch (error) {
  if (!(error instanceof BenchError)) throw error
  console.error(`\n${error.message}`)
  process.exitCode = 1
} finally {
  await stopAll()
  rmSync(scratch, { recursive: true, force: true })
}
