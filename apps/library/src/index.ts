import { driver, motherduck } from '@weft/adapter-duckdb'
import { Workspace, type WorkspaceOptions } from '@weft/core'

export * from '@weft/core'

/**
 * Opens a project with the embedded DuckDB, and the adapters that are installed for the project or beside Weft.
 * Throws a WeftError if its configuration has faults.
 */
export const openWorkspace = (options: Omit<WorkspaceOptions, 'drivers'>): Workspace =>
  new Workspace({ adapterFolders: [options.directory, import.meta.dirname], ...options, drivers: [driver, motherduck] })
