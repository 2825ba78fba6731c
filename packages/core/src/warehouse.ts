import { DIALECTS, type DialectName, findDialect } from '@weft/sql'
import type {
  Adapter,
  CloseOptions,
  ConnectionSettings,
  Driver,
  ListedObject,
  Listing,
  SchemaName,
  Session,
} from './adapter.ts'
import type { Config } from './config/load-config.ts'
import { guardedAdapter } from './config/secrets.ts'
import { type DriverSource, driverFor, findDriver } from './drivers.ts'
import { WeftError } from './errors.ts'
import { type Idioms, idiomsOf } from './idioms.ts'
import { distinctSchemas, keyOf, plainOn, schemaKey } from './names.ts'
import { StateStore } from './state/store.ts'

/** What loading needs of a connection. With no adapter, its settings say enough to test, lint and render a project. */
export function targetOf(
  connection: ConnectionSettings,
  source: DriverSource,
): { target: DialectName; defaultCatalog: string; idioms: Idioms; hasGrants: boolean } {
  const driver = findDriver(connection, source)
  const named = connection.catalog ?? connection.project ?? connection.database ?? ''
  const target = driver?.dialect ?? findDialect(connection.type)?.name ?? source.drivers[0].dialect
  return {
    target,
    defaultCatalog: driver?.defaultCatalog(connection) ?? String(named),
    idioms: idiomsOf(target, driver?.idioms?.(connection)),
    hasGrants: driver?.grants !== undefined,
  }
}

export interface Catalog {
  readonly objects: ReadonlyMap<string, ListedObject>
  readonly schemas: ReadonlySet<string>
}

/** The connection that keeps state, if it is not the warehouse's own. */
export function stateConnectionOf({ connection, stateConnection }: Config): ConnectionSettings | undefined {
  return JSON.stringify(stateConnection) === JSON.stringify(connection) ? undefined : stateConnection
}

/** A schema that SQLMesh's state was given stays SQLMesh's, so that both can share a warehouse. */
export const ownSchema = ({ stateSchema }: Pick<Config, 'stateSchema'>, dialect: DialectName): string =>
  plainOn(stateSchema ? `weft_${stateSchema}` : 'weft', DIALECTS[dialect])

/** Where a connection would keep state. Throws if its warehouse cannot. */
export function statePlace(config: Config, settings: ConnectionSettings, driver: Driver): SchemaName {
  if (driver.refusesState) {
    throw new WeftError({
      code: 'no-state-connection',
      message: `State cannot be kept in ${DIALECTS[driver.dialect].title}: ${driver.refusesState}`,
      file: config.file,
      hint: 'Give the gateway a state_connection: of type postgres for a team, or {type: duckdb, database: state.db} for one person.',
    })
  }
  return { catalog: driver.defaultCatalog(settings), schema: ownSchema(config, driver.dialect) }
}

/** An open warehouse, with the place where its state is kept. */
export class Warehouse {
  /** Counts the operations that have written to it, so that a snapshot can tell that it is out of date. */
  writes = 0

  private constructor(
    readonly adapter: Adapter,
    readonly session: Session,
    readonly driver: Driver,
    readonly store: StateStore,
    readonly readOnly: boolean,
    /** Weft's own schema in the warehouse. */
    readonly schema: string,
    private listed: Listing | undefined,
  ) {}

  static async open(config: Config, source: DriverSource, directory: string, readOnly: boolean): Promise<Warehouse> {
    const connection = config.connection ?? { type: source.drivers[0].type }
    const apart = stateConnectionOf(config)
    const driver = driverFor(connection, source, config.file)
    const stateDriver = apart ? driverFor(apart, source, config.file) : driver
    const place = statePlace(config, apart ?? connection, stateDriver)
    const opened: Adapter[] = []
    const open = async (by: Driver, settings: ConnectionSettings) => {
      const adapter = guardedAdapter(await by.open(settings, { directory, readOnly }), config.env)
      opened.push(adapter)
      return { adapter, session: await adapter.connect() }
    }
    try {
      const data = await open(driver, connection)
      const state = apart ? await open(stateDriver, apart) : data
      const listing = await state.adapter.list([place])
      const idioms = idiomsOf(stateDriver.dialect, stateDriver.idioms?.(apart ?? connection))
      const store = new StateStore(state.adapter, state.session, idioms, place, listing)
      const reused = !apart && data.adapter.exclusive ? listing : undefined
      return new Warehouse(
        data.adapter,
        data.session,
        driver,
        store,
        readOnly,
        ownSchema(config, driver.dialect),
        reused,
      )
    } catch (error) {
      for (const adapter of opened) await adapter.close()
      throw error
    }
  }

  /** What is there now, by key, in some schemas at least. `hidden` objects are left out. */
  async catalog(wanted: () => readonly SchemaName[], hidden: ReadonlySet<string> = new Set()): Promise<Catalog> {
    const { objects, schemas } =
      this.listed ?? (await this.adapter.list(this.adapter.exclusive ? [] : distinctSchemas(wanted())))
    this.forgetListing()
    const keyed = objects.map((object) => [keyOf(object), object] as const)
    return { objects: new Map(keyed.filter(([key]) => !hidden.has(key))), schemas: new Set(schemas.map(schemaKey)) }
  }

  /** The listing made on opening serves once, and only if nothing has been written since. */
  forgetListing(): void {
    this.listed = undefined
  }

  async close(options?: CloseOptions): Promise<void> {
    for (const adapter of new Set([this.adapter, this.store.adapter])) await adapter.close(options)
  }
}
