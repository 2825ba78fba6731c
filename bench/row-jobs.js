import { join } from 'node:path'
import { sqlRunner, weft } from './commands.js'
import { FIRST_DAY, KINDS, LAST_DAY, QUERY, sourceOf } from './kinds.js'
import { BenchError, run } from './measure.js'
import { connectionOf, newServer, postgresRows } from './postgres.js'
import { APPLY, BenchProject, DATABASE } from './projects.js'
import { atMost, memoryBelow } from './targets.js'

/** Each side has a copy of one file. */
async function onDuckdb([own, hand], { rows }) {
  for (const project of [own, hand]) project.empty()
  await own.sql(sourceOf(rows))
  own.save('source')
  return {
    place: join(hand.path, DATABASE),
    sql: (project, text) => project.sql(text),
    // A commit would otherwise wait for the copy to reach the disk.
    afterLoad: (project, kind) => project.restore(kind, () => {}).then(() => run(['sync'])),
    reset: (project) => {
      project.copy(join(own.folder, 'source'))
      run(['sync'])
    },
  }
}

async function onPostgres([own, hand], options) {
  const url = await newServer(options)
  for (const project of [own, hand]) project.empty()
  await postgresRows(url, sourceOf(options.rows))
  await postgresRows(url, 'VACUUM FREEZE source.events')
  const made = (project) =>
    project === own ? 'SCHEMA IF EXISTS weft, weft__bench, bench' : 'TABLE IF EXISTS hand.facts'
  const lastBatch = new Map()
  return {
    place: url,
    connection: connectionOf(url),
    sql: (_, text) => postgresRows(url, text),
    async afterLoad(project, kind, loadAgain) {
      // A batch changes its table for good, so a repeat needs the table loaded again.
      if (lastBatch.get(project) === kind) await loadAgain()
      lastBatch.set(project, kind)
      // Neither side is to pay for writing out what the other has left in memory.
      await postgresRows(url, 'CHECKPOINT')
    },
    reset: (project) => postgresRows(url, `DROP ${made(project)} CASCADE; CHECKPOINT`),
  }
}

/** Weft and hand-written SQL on the same rows. Their tables must then agree. */
export function rowJobs(engine, options) {
  const projects = ['weft', 'hand'].map(
    (side) => new BenchProject(weft, join(options.scratch, `rows-${engine}-${side}`), 1, options),
  )
  const [own, hand] = projects
  let warehouse
  const job = (name, title, args, statements, before) => ({
    name,
    title,
    runs: 5,
    // A load's time follows the disk's, which varies by more than the target allows.
    enoughSeconds: 60,
    // DuckDB's own memory is the process's too, so only on Postgres can rows be seen not to pass through Node.
    targets: [atMost(1.2), ...(engine === 'postgres' ? [memoryBelow(150)] : [])],
    async trials() {
      warehouse ??= await (engine === 'duckdb' ? onDuckdb : onPostgres)(projects, options)
      const totals = (project, table) => warehouse.sql(project, `SELECT COUNT(*), SUM(amount) FROM ${table}.facts`)
      const agree = async () => {
        const [ours, theirs] = [String(await totals(own, 'bench')), String(await totals(hand, 'hand'))]
        if (ours !== theirs) throw new BenchError(`${title}: Weft's table has ${ours}, and the other ${theirs}.`)
      }
      const byHand = async () => {
        await before?.(hand)
        hand.write('statements.json', JSON.stringify(statements))
      }
      return [
        own.trial(args, () => before?.(own)),
        { command: [...sqlRunner, warehouse.place, 'statements.json'], cwd: hand.path, before: byHand, check: agree },
      ]
    },
  })
  return Object.entries(KINDS).map(([name, { kind, query = QUERY, first, batch }]) => {
    const start = async (project) => {
      await warehouse.reset(project)
      project.configure(warehouse.connection)
      project.write('models/facts.sql', `MODEL (name bench.facts, kind ${kind}, start '${FIRST_DAY}');\n${query}`)
    }
    const firstLoad = ['plan', ...APPLY, '--execution-time', LAST_DAY]
    const load = job(`${engine}-${name}`, `${name}: first load`, firstLoad, first, start)
    const afterLoad = (project) =>
      warehouse.afterLoad(project, name, async () => {
        await start(project)
        await (project === own ? own.run(...firstLoad) : warehouse.sql(hand, first.join(';')))
      })
    const next = batch && job('', `${name}: one more day`, ['run', '--end', LAST_DAY], batch, afterLoad)
    return { ...load, next }
  })
}
