import type { Project, ProjectFormat, Workspace } from '@weft/core'
import { configure } from './project/configure.ts'
import { PROJECT_FILE } from './project/packages.ts'
import { select } from './select.ts'

export { RunResults } from './artifacts/run-results.ts'
export type { Freshness } from './commands/freshness.ts'
export type { InstalledPackage } from './commands/install.ts'
export type { Conversion } from './convert/convert.ts'

/** Give this among a workspace's formats, and a folder with dbt_project.yml opens as it stands. */
export const dbt: ProjectFormat = {
  name: 'dbt',
  marker: PROJECT_FILE,
  configure,
  select,
  load: async (input) => (await import('./load.ts')).load(input),
  render: async (template, host) => (await import('./late/render.ts')).render(template, host),
}

/** Installs the packages that a dbt project lists, and pins them in package-lock.yml. */
export const installPackages = async (directory: string, options?: { env?: NodeJS.ProcessEnv; upgrade?: boolean }) =>
  (await import('./commands/install.ts')).installPackages(directory, options)

/** Calls a macro on the warehouse, with the models of an environment. */
export const runOperation = async (
  workspace: Workspace,
  macro: string,
  options?: { args?: string; environment?: string },
) => (await import('./commands/operation.ts')).runOperation(workspace, macro, options)

/** How old the newest rows are in each source that has a `freshness`. */
export const sourceFreshness = async (
  workspace: Workspace,
  options?: { select?: readonly string[]; executionTime?: string },
) => (await import('./commands/freshness.ts')).sourceFreshness(workspace, options)

/** Writes a dbt project as a native one, in a new folder. */
export const convert = async (workspace: Workspace, folder: string) =>
  (await import('./convert/convert.ts')).convert(workspace, folder)

/** The project in the shape of dbt's manifest.json, whether it is written for dbt or for Weft. */
export const manifest = async (workspace: Workspace, project: Project) =>
  (await import('./artifacts/manifest.ts')).manifest(workspace, project)
