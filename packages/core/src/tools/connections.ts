import { DIALECTS, type Diagnostic, tableText } from '@weft/sql'
import {
  type Adapter,
  type ConnectionSettings,
  type Driver,
  type MissingPermission,
  type SchemaName,
  WarehouseError,
} from '../adapter.ts'
import type { Workspace } from '../api/workspace.ts'
import { driverFor } from '../drivers.ts'
import { WeftError } from '../errors.ts'
import { hasObject } from '../model/model.ts'
import { distinctSchemas, schemaKey, shownName } from '../names.ts'
import { isLasting } from '../patience.ts'
import { physicalName, viewName } from '../plan/object-names.ts'
import type { Project } from '../project/load-project.ts'
import { PROD } from '../state/state.ts'
import { ownSchema, stateConnectionOf, statePlace } from '../warehouse.ts'
import { describe, lookupName } from './describe.ts'
import { projectSources } from './externals/sources.ts'

export interface ConnectionCheck {
  readonly purpose: 'warehouse' | 'state'
  readonly type: string
  readonly catalog?: string
  /** Why it cannot be used. */
  readonly faults: readonly Diagnostic[]
  readonly missing: readonly MissingPermission[]
  /** The sources that cannot be read, each with the warehouse's reason. */
  readonly unreadable: readonly { readonly source: string; readonly reason: string }[]
}

async function unreadableSources(
  { settings }: Workspace,
  { models }: Project,
  adapter: Adapter,
): Promise<ConnectionCheck['unreadable']> {
  const session = await adapter.connect()
  const dialect = DIALECTS[settings.target]
  const found = []
  for (const { object } of projectSources([...models.values()], settings)) {
    try {
      await describe(session, tableText(lookupName(object, settings.defaultCatalog), dialect), dialect)
    } catch (error) {
      if (!isLasting(error)) throw error
      found.push({ source: shownName(object, settings.defaultCatalog), reason: error.message.split('\n', 1).join() })
    }
  }
  return found
}

async function checkOne(
  workspace: Workspace,
  purpose: ConnectionCheck['purpose'],
  settings: ConnectionSettings,
  needed: (driver: Driver) => readonly SchemaName[],
  project?: Project,
): Promise<ConnectionCheck> {
  const { config, options } = workspace
  const check = { purpose, type: settings.type, faults: [], missing: [], unreadable: [] }
  let adapter: Adapter | undefined
  try {
    const driver = driverFor(settings, options, config.file)
    const schemas = distinctSchemas(needed(driver))
    adapter = await driver.open(settings, {
      directory: options.workingDirectory ?? workspace.directory,
      readOnly: true,
    })
    const present = new Set((await adapter.list(schemas)).schemas.map(schemaKey))
    const missing = await adapter.missingPermissions?.(
      schemas.map((one) => ({ ...one, exists: present.has(schemaKey(one)) })),
    )
    const unreadable = project ? await unreadableSources(workspace, project, adapter) : []
    return { ...check, catalog: driver.defaultCatalog(settings), missing: missing ?? [], unreadable }
  } catch (error) {
    if (error instanceof WarehouseError) return { ...check, faults: [{ code: 'warehouse', message: error.message }] }
    if (error instanceof WeftError) return { ...check, faults: error.diagnostics }
    throw error
  } finally {
    await adapter?.close()
  }
}

/** Tries each connection of the gateway by itself, and finds what it lacks to deploy the project to prod. It changes nothing. */
export async function checkConnections(workspace: Workspace, project: Project): Promise<ConnectionCheck[]> {
  const { config, settings, options } = workspace
  await workspace.close()
  const connection = config.connection ?? { type: options.drivers[0].type }
  const apart = stateConnectionOf(config)
  const ofModels = [...project.models.values()]
    .filter(hasObject)
    .flatMap((model) => [physicalName(model, '', settings), viewName(model, PROD, settings)])
  const own = (driver: Driver) =>
    apart
      ? { catalog: settings.defaultCatalog, schema: ownSchema(config, settings.target) }
      : statePlace(config, connection, driver)
  return [
    await checkOne(workspace, 'warehouse', connection, (driver) => [...ofModels, own(driver)], project),
    ...(apart ? [await checkOne(workspace, 'state', apart, (driver) => [statePlace(config, apart, driver)])] : []),
  ]
}
