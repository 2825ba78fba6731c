import { Socket } from 'node:net'

/** Both clients would otherwise look for cloud metadata, or go through a proxy. Child processes inherit this. */
Object.assign(process.env, { METADATA_SERVER_DETECTION: 'none', SNOWFLAKE_DISABLE_PLATFORM_DETECTION: 'true' })
delete process.env.BIGQUERY_EMULATOR_HOST

export const realAccount = (type) => JSON.parse(process.env[`WEFT_TEST_${type.toUpperCase()}`] ?? 'null')

if (!realAccount('bigquery') && !realAccount('snowflake')) {
  for (const name of Object.keys(process.env)) if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name]
  const allowed = ['127.0.0.1', 'localhost', new URL(process.env.WEFT_TEST_POSTGRES ?? 'none:').hostname]
  const { connect } = Socket.prototype
  Socket.prototype.connect = function (...args) {
    const [first, second] = args.flat()
    const host = typeof first === 'object' ? first.host : second
    if (typeof host === 'string' && !allowed.includes(host)) throw new Error(`A test tried to reach ${host}.`)
    return connect.apply(this, args)
  }
}
