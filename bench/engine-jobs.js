import { join } from 'node:path'
import { api, sqlRunner } from './commands.js'
import { BenchError, prints, run } from './measure.js'
import { APPLY, CLOCK, DATABASE, jobsOf, projectsOf } from './projects.js'
import { atMost, faster, memoryBelow, memoryShare } from './targets.js'

const onDeployed = (args) => (project) => project.trial(args, () => project.deployed())

const firstApply = (project) =>
  project.trial(
    ['plan', ...APPLY, ...CLOCK],
    () => project.generate(),
    async () => {
      await project.checkDeployed()
      project.save('deployed')
    },
  )

const changeColumn = (project) =>
  project.trial(
    ['plan', 'dev', ...APPLY, ...CLOCK],
    () => project.editRoot(),
    async () => {
      const views = await project.countViews('__dev')
      if (views === 0) throw new BenchError(`${project.tool.join(' ')} deployed nothing to dev.`)
      return `${views} models in dev`
    },
  )

function render(project) {
  project.generate()
  return project.trial(['render', project.modelsIn('marts').at(-1)], async () => {
    await project.deployed()
    project.generate()
    run(['cp', join(project.folder, 'deployed', DATABASE), project.path])
  })
}

const runOneDay = (project) =>
  project.trial(
    ['run', '--end', '2024-02-01'],
    () => project.deployed(),
    prints(project.isWeft ? ' tables' : 'Run finished'),
  )

const starter = (project) =>
  project.trial(['plan', ...APPLY], () => {
    project.empty()
    project.run('init', 'duckdb')
  })

const JOBS = {
  'first-apply': ['first apply, cold cache', firstApply, faster(10)],
  'no-change': ['plan with no change', onDeployed(['plan', ...APPLY, ...CLOCK]), faster(50), memoryShare(4)],
  'change-column': ['change a root column, apply to dev', changeColumn, faster(25)],
  // `run` takes no clock, so it is told to end where the first apply did.
  run: ['run with nothing due', onDeployed(['run', '--end', '2024-01-31']), faster(25)],
  'run-day': ['run one more day', runOneDay],
  test: ['all unit tests', onDeployed(['test']), faster(15)],
  render: ['render one model, cold cache', render, faster(25)],
}

export const engineJobs = (options) =>
  jobsOf(
    { ...JOBS, starter: ["the starter project's first plan", starter, faster(5)] },
    projectsOf(options.models, options),
  )

/** Weft's jobs at ten times the models, beside themselves. */
export function growthJobs(options) {
  const entries = Object.entries(JOBS).map(([name, [title, trialOf]]) => [
    `large-${name}`,
    [title, trialOf, atMost(12), memoryBelow(1500)],
  ])
  const projects = [10, 1].map((times) => projectsOf(times * options.models, options)[0])
  return jobsOf(Object.fromEntries(entries), projects, 3)
}

/** Plans through the library, beside the same through the command. */
export function apiJobs(options) {
  const [project] = projectsOf(options.models, options)
  const job = (name, environment, word) => ({
    name: `api-${name}`,
    title: JOBS[name][0],
    runs: 5,
    trials() {
      const command = JOBS[name][1](project)
      return [{ ...command, command: [...api, 'plan', environment], check: prints(word) }, command]
    },
  })
  return [job('no-change', 'prod', 'No changes'), job('change-column', 'dev', 'Done')]
}

/** The statements that make the models' tables and views, with no audit, no state and no environment. */
function ownSql(project) {
  project.generate()
  const { schemas, steps } = JSON.parse(project.run('plan', ...CLOCK, '--format', 'json'))
  const statements = steps.flatMap(({ model, operations }) =>
    operations.flatMap(({ sql = [], loadSeed }) =>
      loadSeed ? `COPY ${loadSeed.schema}.${loadSeed.name} FROM 'seeds/${model.split('.')[1]}.csv' (HEADER)` : sql,
    ),
  )
  const before = () => {
    project.generate()
    project.write('statements.json', JSON.stringify([...schemas, ...statements]))
  }
  return { command: [...sqlRunner, DATABASE, 'statements.json'], cwd: project.path, before }
}

export function floorJobs(options) {
  const [project] = projectsOf(options.models, options)
  const trials = () => [firstApply(project), ownSql(project)]
  return [
    { name: 'own-sql', title: JOBS['first-apply'][0], runs: 5, enoughSeconds: 60, targets: [atMost(1.5)], trials },
  ]
}
