import { driver, motherduck } from '@weft/adapter-duckdb'
import { type Drivers, excluding, foldersMatching, parseVariables, Workspace } from '@weft/core'
import { dbt } from '@weft/dbt'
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

export function openWorkspace(flags: GlobalFlags): Workspace {
  const directory = directoryOf(flags)
  return new Workspace({
    directory,
    workingDirectory: process.cwd(),
    otherDirectories: flags.paths?.flatMap(foldersMatching),
    variables: flags.vars && parseVariables(flags.vars),
    configName: flags.config,
    drivers: DRIVERS,
    adapterFolders: [directory, import.meta.dirname],
    gateway: flags.gateway ?? flags.target,
    formats: [dbt],
    profilesDirectory: flags.profilesDir,
    log: (text) => printError(harmless(text)),
    dotenv: flags.dotenv,
  })
}

/** Runs a command in the project, and lets go of the warehouse whatever happens. Gives the exit code. */
export async function inWorkspace(
  flags: GlobalFlags,
  command: (workspace: Workspace) => Promise<boolean | number>,
): Promise<number> {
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
