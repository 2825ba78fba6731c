import { join } from 'node:path'
import { weft } from './commands.js'
import { BenchError } from './measure.js'
import { APPLY, BenchProject, CLOCK, jobsOf, projectsOf } from './projects.js'

const SEED_ROWS = 1_000_000

const startWith = (project, model) => project.start([['models/facts.sql', model]])

const holds = (project, rows) => async () => {
  const [[count]] = await project.sql('SELECT count(*) FROM bench.facts')
  if (Number(count) !== rows) throw new BenchError(`${project.tool.join(' ')} built ${count} of ${rows} rows.`)
}

function largeSeed(project) {
  const prepare = () => {
    const columns = 'id INT, day DATE, name TEXT, amount DECIMAL(9, 2), paid BOOLEAN'
    startWith(project, `MODEL (name bench.facts, kind SEED (path '../rows.csv'), columns (${columns}));`)
    const row = (_, i) => `${i},2024-01-${10 + (i % 20)},name ${i % 977},${(i % 99_991) / 100},${i % 3 === 0}\n`
    project.write('rows.csv', `id,day,name,amount,paid\n${Array.from({ length: SEED_ROWS }, row).join('')}`)
  }
  return project.trial(['plan', ...APPLY], () => project.restore('seed', prepare), holds(project, SEED_ROWS))
}

export const seedJobs = (options) =>
  jobsOf({ 'large-seed': ['deploy a seed of a million rows', largeSeed] }, projectsOf(10, options), 3)

/** The same rows, one for each day since 1970, in intervals of five minutes and of a day. */
export function intervalJobs(options) {
  const daysUpTo = (date) => Date.parse(date) / 86_400_000
  const projects = ['*/5 * * * *', '@daily'].map((cron, index) => {
    const project = new BenchProject(weft, join(options.scratch, `intervals-${index}`), 1, options)
    const model = `MODEL (name bench.facts, kind INCREMENTAL_BY_TIME_RANGE (time_column ts), cron '${cron}', start '1970-01-01');
SELECT ts FROM range(TIMESTAMP '1970-01-01', TIMESTAMP '2025-01-01', INTERVAL 1 DAY) AS days(ts)
WHERE ts BETWEEN @start_ts AND @end_ts`
    return Object.assign(project, { begin: () => startWith(project, model) })
  })
  const plan = ['plan', ...APPLY, ...CLOCK]
  const deployed = (project) => () =>
    project.restore('deployed', () => {
      project.begin()
      project.run(...plan)
    })
  const jobs = {
    'five-minute-apply': [
      'first apply',
      (project) => project.trial(plan, project.begin, holds(project, daysUpTo('2024-02-01'))),
    ],
    'five-minute-run': [
      'run one more day',
      (project) =>
        project.trial(['run', '--end', '2024-02-01'], deployed(project), holds(project, daysUpTo('2024-02-02'))),
    ],
  }
  return jobsOf(jobs, projects)
}
