// Keeps a test, and each command that it starts, to this machine, unless the suite is given a real account.
const { Socket } = require('node:net')

if (!process.env.WEFT_TEST_BIGQUERY && !process.env.WEFT_TEST_SNOWFLAKE) {
  // The clients would otherwise look for cloud metadata, or go through a proxy.
  process.env.METADATA_SERVER_DETECTION = 'none'
  for (const name of Object.keys(process.env))
    if (/^(https?|all)_proxy$|^BIGQUERY_EMULATOR_HOST$/i.test(name)) delete process.env[name]
  const allowed = ['127.0.0.1', 'localhost', new URL(process.env.WEFT_TEST_POSTGRES ?? 'none:').hostname]
  const { connect } = Socket.prototype
  Socket.prototype.connect = function (...args) {
    const [first, second] = args.flat()
    const host = typeof first === 'object' ? first.host : second
    if (typeof host === 'string' && !allowed.includes(host)) throw new Error(`A test tried to reach ${host}.`)
    return connect.apply(this, args)
  }
}
