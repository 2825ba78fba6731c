import { driver, motherduck } from '@weft/adapter-duckdb'
import { type Drivers, excluding, foldersMatching, parseVariables, Workspace, type WorkspaceOptions } from '@weft/core'
import { dbt } from '@weft/dbt'
import { spareMemoryIfLong } from '../memory.ts'
import { harmless, printError } from '../output/terminal.ts'

export interface GlobalFlags {
  readonly paths?: readonly string[]
  readonly gateway?: string
  readonly dotenv?: string
  readonly vars?: readonly string[]
  readonly config?: string
  readonly target?: string
  readonly profilesDir?: string
  readonly projectDir?: string
  readonly format?: string | boolean
}

export interface SelectionFlags {
  readonly select?: readonly string[]
  readonly exclude?: readonly string[]
  readonly selector?: string
}

/** All the selectors that the flags give, after those of the command's `own` flag. */
export function selectorsOf(
  { select = [], exclude = [], selector }: SelectionFlags,
  own: readonly string[] = [],
): string[] | undefined {
  const all = [...own, ...select, ...(selector ? [`selector:${selector}`] : []), ...exclude.map(excluding)]
  return all.length > 0 ? all : undefined
}

export const DRIVERS: Drivers = [driver, motherduck]

export const directoryOf = ({ paths = [], projectDir }: GlobalFlags): string =>
  projectDir ?? paths.flatMap(foldersMatching)[0] ?? '.'

/** All but what this bundle brings itself, so that a part of the command can open the same project with its own. */
export function optionsOf(flags: GlobalFlags): Omit<WorkspaceOptions, 'drivers'> {
  const directory = directoryOf(flags)
  return {
    directory,
    workingDirectory: process.cwd(),
    otherDirectories: flags.paths?.flatMap(foldersMatching),
    variables: flags.vars && parseVariables(flags.vars),
    configName: flags.config,
    adapterFolders: [directory, import.meta.dirname],
    gateway: flags.gateway ?? flags.target,
    profilesDirectory: flags.profilesDir,
    log: (text) => printError(harmless(text)),
    dotenv: flags.dotenv,
  }
}

export const openWorkspace = (flags: GlobalFlags): Workspace =>
  new Workspace({ ...optionsOf(flags), drivers: DRIVERS, formats: [dbt] })

/** Runs a command in the project, and lets go of the warehouse whatever happens. Gives the exit code. */
export async function inWorkspace(
  flags: GlobalFlags,
  command: (workspace: Workspace) => Promise<boolean | number>,
): Promise<number> {
  spareMemoryIfLong()
  const workspace = openWorkspace(flags)
  // The project's code, and the packages that it uses, look for the values of .env here.
  Object.assign(process.env, workspace.config.env)
  try {
    const outcome = await command(workspace)
    return typeof outcome === 'number' ? outcome : outcome ? 0 : 1
  } finally {
    await workspace.close({ exiting: true })
  }
}
