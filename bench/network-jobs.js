import { join } from 'node:path'
import { slowProxy } from '../scripts/slow-network.js'
import { weft } from './commands.js'
import { prints } from './measure.js'
import { connectionOf, newServer } from './postgres.js'
import { APPLY, BenchProject, CLOCK, jobsOf } from './projects.js'
import { SHAPES } from './shapes.js'
import { atMost, tripsBelow } from './targets.js'

const DELAY_MS = 50
const PLAN = ['plan', ...APPLY, ...CLOCK]

/** The warehouse is that Postgres too, so every round trip of a command is counted. */
async function deploy(project) {
  const url = await newServer(project.options)
  project.start(SHAPES.fan.files(project.models - 1), connectionOf(url))
  project.run(...PLAN)
  const proxy = await slowProxy(url, DELAY_MS)
  project.configure(connectionOf(proxy.url))
  return proxy
}

export function networkJobs(options) {
  const projects = [options.models, 10].map(
    (models) => new BenchProject(weft, join(options.scratch, `network-${models}`), models, options),
  )
  const proxies = new Map()
  const counted = (word, prepare) => async (project) => {
    const proxy = proxies.get(project) ?? (await deploy(project))
    proxies.set(project, proxy)
    const before = async () => {
      await prepare?.(project)
      proxy.takeTrips()
    }
    return project.trial(PLAN, before, prints(word), { trips: proxy.takeTrips })
  }
  let edits = 0
  const builtInDev = (project) => {
    project.write('models/m0.sql', `MODEL (name bench.m0, kind FULL);\nSELECT id, ${++edits} AS n FROM bench.root`)
    return project.runApart('plan', 'dev', ...APPLY, ...CLOCK)
  }
  const jobs = {
    'network-no-change': ['plan with no change', counted('No changes'), tripsBelow(10)],
    'network-promotion': ['promote one model', counted('updated prod', builtInDev), atMost(1, 'trips')],
  }
  return jobsOf(jobs, projects, 1)
}
