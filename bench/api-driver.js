// Does through the library what a command does, in the current folder: node api-driver.js transpile | plan ENVIRONMENT
import { readFileSync } from 'node:fs'

const EXECUTION_TIME = '2024-02-01'

async function transpile() {
  const { transpileStatements, TranspileError } = await import('../apps/library/dist/sql.js')
  function answer({ sql, ...dialects }) {
    try {
      return { statements: transpileStatements(sql, dialects) }
    } catch (error) {
      if (error instanceof TranspileError) return { error: error.message }
      throw error
    }
  }
  const requests = readFileSync(0, 'utf8').split('\n').filter(Boolean)
  return requests.map((line) => JSON.stringify(answer(JSON.parse(line)))).join('\n')
}

async function inWorkspace(work) {
  const weft = await import('../apps/library/dist/index.js')
  const workspace = weft.openWorkspace({ directory: '.' })
  try {
    return await work(weft, workspace, await workspace.load())
  } finally {
    await workspace.close()
  }
}

const plan = (environment) =>
  inWorkspace(async (weft, workspace, project) => {
    const request = { environment, executionTime: EXECUTION_TIME, applying: true }
    const { proposal } = await weft.checkAndPlan(workspace, project, request)
    if (!weft.hasWork(proposal.plan)) return 'No changes'
    return (await weft.apply(workspace, proposal)).promoted ? 'Done' : 'Failed'
  })

const [job, argument] = process.argv.slice(2)
console.log(await { transpile, plan }[job](argument))
