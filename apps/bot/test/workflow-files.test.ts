import { expect, test } from 'vitest'
import { parseYaml } from '../../../packages/core/src/files/yaml.ts'
import { findProgram } from '../../../scripts/programs.js'
import { Folder, ON_DUCKDB } from '../../../test/support/folder.ts'

const actionlint = findProgram('actionlint')

async function repository() {
  const folder = new Folder({ 'data/my shop/config.yaml': ON_DUCKDB })
  await folder.run(['git', 'init', '--quiet'])
  return Object.assign(folder, { init: (host) => folder.weft(['-p', 'data/my shop', 'ci', 'init', host]) })
}

test.skipIf(!actionlint)("GitHub's workflow passes actionlint, and is never overwritten", async () => {
  const folder = await repository()
  expect(await folder.init('github')).toMatchObject({ status: 0 })
  expect(await folder.run([actionlint])).toMatchObject({ status: 0, text: '' })
  folder.edit('.github/workflows/weft.yml', 'outputs.target', 'output.target')
  expect(await folder.run([actionlint])).toMatchObject({ status: 1 })
  expect(await folder.init('github')).toMatchObject({ status: 1, stderr: expect.stringContaining('exists already') })
})

test("GitLab's jobs are included by the pipeline, and stop the environment that they start", async () => {
  const folder = await repository()
  await folder.init('gitlab')
  const yaml = (file) => parseYaml(folder.read(file), file).value
  const jobs = yaml(yaml('.gitlab-ci.yml').include[0].local)
  const { name, on_stop } = jobs.weft.environment
  expect(jobs[on_stop].environment).toEqual({ name, action: 'stop' })
  expect(jobs['.weft'].variables.WEFT_FOLDER).toBe('data/my shop')
  expect(jobs['.weft'].script.map((line) => typeof line)).toEqual(Array(5).fill('string'))
})
