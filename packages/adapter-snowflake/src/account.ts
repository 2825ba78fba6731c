import { badSetting, type ConnectionSettings, messageOf, type Redact, redactor, WarehouseError } from '@weft/core'
import type { Connection, ConnectionOptions, SnowflakeError } from 'snowflake-sdk'
import { connectionOptions } from './settings.ts'

type Sdk = typeof import('snowflake-sdk')

/** The session is gone, or could not be renewed. */
const SESSION_LOST = /^(390111|390112|390114|407001|407002|405503)$/
/** A lock was waited for too long, or by too many. */
const LOCKED_OUT = /^0*(625|627)$/
/** The client's codes for a request that got no proper answer. */
const UNANSWERED = /^(401001|401002|402001|402002|ECONN\w+|ETIMEDOUT|EPIPE|EAI_AGAIN)$/

export const isLost = ({ code = '' }: WarehouseError): boolean => SESSION_LOST.test(code)

export const isUnanswered = ({ code = '' }: WarehouseError): boolean => UNANSWERED.test(code)

/** The client would keep tokens in a file. */
function tokensInMemory() {
  const tokens = new Map<string, string>()
  return {
    read: async (key: string) => tokens.get(key) ?? null,
    write: async (key: string, token: string) => void tokens.set(key, token),
    remove: async (key: string) => void tokens.delete(key),
  }
}

let loaded: Promise<Sdk> | undefined

async function loadSdk(): Promise<Sdk> {
  // Otherwise, loading it probes the metadata addresses of three clouds.
  process.env.SNOWFLAKE_DISABLE_PLATFORM_DETECTION ??= 'true'
  const { default: sdk } = await import('snowflake-sdk')
  // Otherwise, it logs to standard output and to a file in the working directory.
  sdk.configure({ logLevel: 'OFF', customCredentialManager: tokensInMemory() })
  return sdk
}

/** Logs in. */
export class Account {
  private readonly redact: Redact
  private readonly options: ConnectionOptions
  /** A browser's login must end before the next begins, which can then use its token. */
  private first?: Promise<unknown>

  constructor(
    readonly settings: ConnectionSettings,
    directory: string,
  ) {
    this.redact = redactor(settings)
    this.options = connectionOptions(settings, directory)
  }

  classified(error: unknown): WarehouseError {
    const code = String((error as SnowflakeError).code ?? '')
    const passes = SESSION_LOST.test(code) || LOCKED_OUT.test(code) || UNANSWERED.test(code)
    return new WarehouseError(this.redact(messageOf(error)), passes ? 'passing' : 'lasting', code)
  }

  private async logIn(): Promise<Connection> {
    loaded ??= loadSdk()
    const connection = (await loaded).createConnection({ ...this.options })
    await new Promise<void>((resolve, reject) =>
      connection.connectAsync((error) => (error ? reject(error) : resolve())).catch(reject),
    )
    return connection
  }

  async connect(): Promise<Connection> {
    const isFirst = !this.first
    const login = this.first ? this.first.then(() => this.logIn()) : this.logIn()
    this.first ??= login.catch(() => {})
    try {
      return await login
    } catch (error) {
      const refusal = this.classified(error)
      if (!isFirst && refusal.nature === 'passing') throw refusal
      throw badSetting(
        `Weft cannot log in to Snowflake: ${refusal.message}`,
        "Check the connection's account, user, role and credentials.",
      )
    }
  }
}
