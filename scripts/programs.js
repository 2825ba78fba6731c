import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

/** The path of the first of these programs that is on the PATH. Tests skip what needs a missing one, except in CI. */
export function findProgram(...names) {
  const paths = names.flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, name)))
  const found = paths.find((path) => existsSync(path))
  if (!found && process.env.CI === 'true') throw new Error(`${names[0]} was not found, and CI may not skip its tests.`)
  if (!found) console.warn(`WARNING: ${names[0]} was not found, so what needs it is skipped.`)
  return found
}
