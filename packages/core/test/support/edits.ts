import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import * as weft from '../../src/index.ts'
import { may } from './project.ts'

/**
 * `variants` holds the texts that each file may have, with null for no file. A name that starts with $ is an environment
 * variable. Every file has one modification time, and most texts of a file have one size.
 */
export function put(project, variants, name, choice) {
  const text = variants[name][choice % variants[name].length]
  if (name.startsWith('$')) {
    project.variables = { ...project.variables, [name.slice(1)]: text }
    return
  }
  project.write(name, text ?? '')
  if (text === null) project.remove(name)
  else utimesSync(join(project.directory, name), 1e9, 1e9)
}

export function startingProject(project, variants) {
  for (const name of Object.keys(variants)) put(project, variants, name, 0)
  return project
}

/** What `work` gives as JSON, or the message of the faults that it reports. */
export async function outcomeOf(project, cache, work) {
  const { options } = project.workspace
  Object.assign(process.env, project.variables)
  let workspace: weft.Workspace | undefined
  try {
    workspace = new weft.Workspace({ ...options, env: { ...options.env, ...project.variables }, cache })
    return JSON.parse(JSON.stringify(await work(workspace)))
  } catch (error) {
    if (error instanceof weft.WeftError) return error.message
    throw error
  } finally {
    await workspace?.close()
  }
}

const planOf = async (workspace, project) => weft.plan(workspace, project, { executionTime: may(3) })

/** All that `weft plan` works out. */
async function planning(workspace) {
  const project = await workspace.load()
  const tests = await weft.test(workspace, project, { cached: true })
  const { plan, models } = await planOf(workspace, project)
  return {
    plan,
    models,
    tests: tests.map(({ name, status }) => [name, status]),
    lint: await weft.lint(workspace, project),
  }
}

/** Deploys a project, and then edits it: each file in each way, and then at random. Gives how many edits had a plan. */
export async function checkWarmPlans(project, variants, runs) {
  startingProject(project, variants)
  const deployed = await outcomeOf(project, true, async (workspace) =>
    weft.apply(workspace, await planOf(workspace, await workspace.load())),
  )
  expect(deployed).toMatchObject({ promoted: true })
  const unedited = await outcomeOf(project, true, planning)
  const afterEdit = async (name, choice) => {
    put(project, variants, name, choice)
    const fresh = await outcomeOf(project, false, planning)
    expect(await outcomeOf(project, true, planning), `${name} ${choice}`).toEqual(fresh)
    return fresh
  }
  for (const name of Object.keys(variants)) {
    // An edit that changed nothing would pass with any cache.
    expect(await afterEdit(name, 1), name).not.toEqual(unedited)
    put(project, variants, name, 0)
    expect(await outcomeOf(project, true, planning), name).toEqual(unedited)
  }
  let planned = 0
  const edit = fc.tuple(fc.constantFrom(...Object.keys(variants)), fc.nat(59))
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 3, maxLength: 6 }), async (edits) => {
      startingProject(project, variants)
      for (const [name, choice] of edits) if (typeof (await afterEdit(name, choice)) !== 'string') planned++
    }),
    { seed: Number(process.env.WEFT_SEED ?? 7), numRuns: Number(process.env.WEFT_HISTORIES ?? runs) },
  )
  return planned
}
