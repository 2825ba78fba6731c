import { join } from 'node:path'
import { weft } from './commands.js'
import { prints } from './measure.js'
import { APPLY, BenchProject, CLOCK, jobsOf } from './projects.js'
import { SHAPES } from './shapes.js'
import { atMost } from './targets.js'

const PLAN = ['plan', ...APPLY, ...CLOCK]

/** Through the API, since a process for each would take longer than all the jobs. */
async function addEnvironments(project, count) {
  const { apply, openWorkspace, plan } = await import('../apps/library/dist/index.js')
  const workspace = openWorkspace({ directory: project.path })
  for (let i = 0; i < count; i++) {
    project.write('models/own.sql', `MODEL (name bench.own, kind FULL);\nSELECT id + ${i} AS id FROM bench.root`)
    const request = { environment: `pr_${i}`, includeUnmodified: true, executionTime: CLOCK[1], applying: true }
    await apply(workspace, await plan(workspace, await workspace.load(), request))
  }
  await workspace.close()
}

function jobsOfShape(name, { title, size, files, environments }, options) {
  const projects = [size, size / 10].map(
    (count) => new BenchProject(weft, join(options.scratch, `${name}-${count}`), count, options),
  )
  const start = (project) => () => project.start(files(project.models, false))
  const deployed = (project) => () =>
    project.restore('deployed', async () => {
      start(project)()
      if (environments) {
        project.run(...PLAN)
        await addEnvironments(project, project.models)
      }
      project.run(...PLAN)
    })
  const firstApply = (project) =>
    project.trial(PLAN, start(project), (output) => {
      prints('updated prod')(output)
      project.save('deployed')
    })
  const edited = (project) => async () => {
    await deployed(project)()
    for (const [file, text] of files(project.models, true)) project.write(file, text)
  }
  const target = atMost(12)
  const jobs = {
    ...(environments ? {} : { [`${name}-apply`]: [`${title}: first apply`, firstApply, target] }),
    [`${name}-no-change`]: [
      `${title}: no change`,
      (project) => project.trial(PLAN, deployed(project), prints('No changes')),
      target,
    ],
    [`${name}-change`]: [
      `${title}: change the root`,
      (project) => project.trial(['plan', 'dev', ...APPLY, ...CLOCK], edited(project), prints('updated dev')),
      target,
    ],
  }
  return jobsOf(jobs, projects, 3)
}

export const shapeJobs = (options) =>
  Object.entries(SHAPES).flatMap(([name, shape]) => jobsOfShape(name, shape, options))
