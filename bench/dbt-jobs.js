import { join } from 'node:path'
import { weft } from './commands.js'
import { BenchError, prints } from './measure.js'
import { APPLY, BenchProject, jobsOf } from './projects.js'

const DAG = ['dag', 'dag.html']

/** The generated project in dbt's form, with nothing left of an earlier run. */
function fromCold(project, ours, theirs, check) {
  const generate = () => project.generate('--format', 'dbt')
  return project.trial(project.isWeft ? ours : theirs, generate, check)
}

/** The same after one command, and an edit to a root model. */
function afterEdit(project, ours, theirs, check) {
  const warm = () => {
    project.generate('--format', 'dbt')
    project.run(...(project.isWeft ? DAG : ['parse']))
  }
  const edit = async () => {
    await project.restore('warm', warm)
    project.makeProject('--edit', 'root-change-one-column')
  }
  return project.trial(project.isWeft ? ours : theirs, edit, check)
}

const read = (from) => (project) => from(project, DAG, ['parse'])

const render = (from) => (project) => {
  project.generate('--format', 'dbt')
  const [, name] = project.modelsIn('marts').at(-1).split('.')
  return from(project, ['render', name], ['compile', '--select', name], prints('SELECT'))
}

const build = (project) =>
  fromCold(project, ['plan', ...APPLY], ['build'], async () => {
    const [[count]] = await project.sql("SELECT count(*) FROM information_schema.tables WHERE table_schema ^@ 'main'")
    if (count < project.models) throw new BenchError(`${project.tool.join(' ')} built ${count} of ${project.models}.`)
  })

const JOBS = {
  'dbt-parse': ['read the project, cold cache', read(fromCold)],
  'dbt-parse-warm': ['read the project after an edit', read(afterEdit)],
  'dbt-compile': ['render one model, cold cache', render(fromCold)],
  'dbt-compile-warm': ['render one model after an edit', render(afterEdit)],
  'dbt-build': ['build and test all, cold cache', build],
}

export function dbtJobs(options) {
  const tools = [weft, ...(options.dbt ? [options.dbt] : [])]
  const folder = (index) => join(options.scratch, `dbt-${index}`)
  return jobsOf(
    JOBS,
    tools.map((tool, index) => new BenchProject(tool, folder(index), options.models, options)),
    3,
  )
}
