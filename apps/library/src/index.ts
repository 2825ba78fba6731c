import { driver, motherduck } from '@weft/adapter-duckdb'
import { Workspace, type WorkspaceOptions } from '@weft/core'
import { dbt } from '@weft/dbt'

export * from '@weft/core'
export * from '@weft/dbt'

export type OpenOptions = Omit<WorkspaceOptions, 'drivers'>

/**
 * Opens a project with the embedded DuckDB, and the adapters that are installed for the project or beside Weft.
 * Throws a WeftError if its configuration has faults.
 */
export const openWorkspace = (options: OpenOptions): Workspace =>
  new Workspace({
    adapterFolders: [options.directory, import.meta.dirname],
    formats: [dbt],
    ...options,
    drivers: [driver, motherduck],
  })
