import {
  type Adapter,
  type ConnectionSettings,
  type Driver,
  isLasting,
  type OpenOptions,
  Sessions,
  valuesOf,
  WeftError,
} from '@weft/core'
import { Account } from './account.ts'
import { grants, list, missingContext, missingPermissions } from './catalog.ts'
import { idiomsFor } from './idioms.ts'
import { SnowflakeSession } from './session.ts'
import { asksAPerson, KEYS, storedName } from './settings.ts'

const ENDED_ALREADY = /session.*(does not exist|not found|no longer|already|expired)|(invalid|unknown) session/is

async function open(settings: ConnectionSettings, { directory }: OpenOptions): Promise<Adapter> {
  const account = new Account(settings, directory)
  const sessions = new Sessions((onClosed) => new SnowflakeSession(account, onClosed))
  /** For the catalog, which is read while other sessions are in a transaction. It logs in when it is first used. */
  const own = sessions.open()

  /** Snowflake logs in with a warehouse or a database that the role cannot use, and only a query then fails. */
  async function explained(error: unknown): Promise<never> {
    const missing = isLasting(error) ? await missingContext(own) : []
    if (missing.length === 0) throw error
    throw new WeftError(
      missing.map(({ missing, remedy }) => ({
        code: 'bad-connection',
        message: `The connection's role lacks ${missing}.`,
        hint: remedy,
      })),
    )
  }

  return {
    dialect: 'snowflake',
    concurrency: Number(settings.concurrent_tasks ?? (asksAPerson(settings) ? 1 : 4)),
    async connect() {
      const session = sessions.open()
      await session.identity()
      return session
    },
    list: (schemas) => list(own, schemas).catch(explained),
    async endSession(id) {
      await own
        .query(`SELECT SYSTEM$ABORT_SESSION(${BigInt(id)})`)
        .catch((error) => (isLasting(error) && ENDED_ALREADY.test(error.message) ? undefined : Promise.reject(error)))
    },
    missingPermissions: async (schemas) => [
      ...(await missingContext(own)),
      ...(await missingPermissions(own, schemas)),
    ],
    close: () => sessions.close(),
  }
}

export const driver: Driver = {
  type: 'snowflake',
  dialect: 'snowflake',
  keys: KEYS,
  temporary: { catalog: '', schema: '' },
  idioms: idiomsFor,
  grants,
  lineageNamespace: (settings) => `snowflake://${settings.account}`,
  defaultCatalog: (settings) => storedName(valuesOf(settings).text('database') ?? ''),
  open,
}
