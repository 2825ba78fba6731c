// Times Weft's commands as whole processes, side by side with its peers.
import { mkdtempSync, rmSync } from 'node:fs'
import { availableParallelism, cpus, tmpdir } from 'node:os'
import { join } from 'node:path'
import { commandJobs } from './command-jobs.js'
import { dbtJobs } from './dbt-jobs.js'
import { engineJobs } from './engine-jobs.js'
import { BenchError, hasGnuTime, measure } from './measure.js'
import { readOptions, USAGE } from './options.js'
import { intervalJobs, seedJobs } from './scale-jobs.js'
import { startupJobs } from './startup-jobs.js'
import { transpilerJobs } from './transpiler-jobs.js'

const speedUp = { title: 'Speed-up', of: (ours, theirs) => theirs / ours }

function groupsOf(options) {
  const besideSqlmesh = { peer: 'SQLMesh', missingFlag: !options.sqlmesh && '--sqlmesh COMMAND', ratio: speedUp }
  return [
    {
      name: 'startup',
      title: 'Start-up',
      peer: 'Empty Node process',
      ratio: { title: 'Weft / Node', of: (ours, theirs) => ours / theirs },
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
    ...[...new Set([10, options.models])].map((models) => ({
      name: `commands-${models}`,
      title: `Commands, ${models} models`,
      ...besideSqlmesh,
      jobs: commandJobs(models, options),
    })),
    {
      name: 'dbt',
      title: `A dbt project, ${options.models} models`,
      peer: 'dbt',
      missingFlag: !options.dbt && '--dbt COMMAND',
      ratio: speedUp,
      jobs: dbtJobs(options),
    },
    { name: 'seeds', title: 'Seeds', ...besideSqlmesh, jobs: seedJobs(options) },
    {
      name: 'intervals',
      title: 'One model that starts in 1970',
      subject: 'Every five minutes',
      peer: 'Daily',
      ratio: { title: 'Ratio', of: (ours, theirs) => ours / theirs },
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

function cell({ seconds, megabytes, runs, outcome }) {
  const time = seconds < 1 ? `${(seconds * 1000).toFixed(0)} ms` : `${seconds.toFixed(2)} s`
  return [time, megabytes && `${megabytes.toFixed(0)} MB`, `n=${runs}`, outcome].filter(Boolean).join(', ')
}

const WIDTHS = [34, 42, 42, 11]
const printRow = (cells) => console.log(`| ${cells.map((text, index) => text.padEnd(WIDTHS[index])).join(' | ')} |`)

/** Prints a Markdown table, a row at a time, because a peer can take minutes over one. */
async function runGroup({ title, subject = 'Weft', peer, missingFlag, ratio, jobs }, { runs, scratch }) {
  const header = missingFlag ? [title, subject] : [title, subject, peer, ratio.title]
  console.log()
  printRow(header)
  printRow(header.map((_, index) => '-'.repeat(WIDTHS[index])))
  for (const job of jobs) {
    const [ours, theirs] = await measure(await job.trials(), Math.min(job.runs, runs), scratch)
    const comparison = theirs
      ? [cell(theirs), `${ratio.of(ours.seconds, theirs.seconds).toFixed(2)}x`]
      : ['no such command', '']
    printRow([job.title, cell(ours), ...comparison].slice(0, header.length))
  }
  if (missingFlag) console.log(`\nTo compare with ${peer}, add ${missingFlag}.`)
}

async function main(scratch) {
  const options = { ...readOptions(), scratch }
  const groups = groupsOf(options)
  if (options.help) return console.log(`${USAGE}\n\nGroups and jobs:\n${listNames(groups)}`)
  const selected = select(groups, options.only)
  console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}.`)
  console.log(`The median of n runs${hasGnuTime ? ', with its peak memory' : '. Install GNU time to see peak memory'}.`)
  for (const group of selected) await runGroup(group, options)
}

const scratch = mkdtempSync(join(tmpdir(), 'weft-bench-'))
try {
  await main(scratch)
} catch (error) {
  if (!(error instanceof BenchError)) throw error
  console.error(`\n${error.message}`)
  process.exitCode = 1
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
