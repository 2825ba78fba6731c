import { createRequire } from 'node:module'
import { join, resolve } from 'node:path'
import type { ConnectionSettings, Driver } from './adapter.ts'
import { WeftError } from './errors.ts'

/** The first is the embedded one, which runs unit tests and is the default. */
export type Drivers = readonly [Driver, ...Driver[]]

/** The adapters at hand, and where more may be installed. */
export interface DriverSource {
  readonly drivers: Drivers
  /** The folders from which to look for an adapter's package, in order. */
  readonly adapterFolders?: readonly string[]
}

const PUBLISHED = ['postgres', 'bigquery', 'snowflake']

const packageOf = (type: string): string => `@weft/adapter-${type}`

function installedDriver(type: string, folders: readonly string[]): Driver | undefined {
  for (const folder of /^\w+$/.test(type) ? folders : []) {
    const load = createRequire(join(resolve(folder), 'package.json'))
    try {
      return load(packageOf(type)).driver
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException
      if (code === 'MODULE_NOT_FOUND' && message.includes(`'${packageOf(type)}'`)) continue
      throw new WeftError({
        code: 'broken-adapter',
        message: `${packageOf(type)} is installed, and cannot be loaded: ${message.split('\n')[0]}`,
        hint: `Install it again: npm install ${packageOf(type)}`,
      })
    }
  }
  return undefined
}

export function findDriver<Given extends Pick<Driver, 'type'>>(
  { type }: ConnectionSettings,
  { drivers, adapterFolders = [] }: Omit<DriverSource, 'drivers'> & { readonly drivers: readonly Given[] },
): Given | Driver | undefined {
  const wanted = type.toLowerCase()
  return drivers.find((driver) => driver.type === wanted) ?? installedDriver(wanted, adapterFolders)
}

export function driverFor(connection: ConnectionSettings, source: DriverSource, file: string): Driver {
  const driver = findDriver(connection, source)
  if (driver) return driver
  const { type } = connection
  const types = new Set([...source.drivers.map((known) => known.type), ...PUBLISHED])
  throw new WeftError({
    code: 'no-adapter',
    file,
    ...(types.has(type)
      ? {
          message: `The adapter for a connection of type ${type} is not installed.`,
          hint: `In the project's folder, run: npm install ${packageOf(type)}`,
        }
      : {
          message: `Weft has no adapter for a connection of type ${type}.`,
          hint: `Use a connection of type ${[...types].join(', ')}. The models can stay in their own dialect.`,
        }),
  })
}
