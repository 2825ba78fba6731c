import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/**
 * A loopback proxy that delays each reply of a server, and counts round trips: the times that a client speaks and is
 * answered. Logging in counts too.
 */
export async function slowProxy(url, milliseconds) {
  const target = new URL(url)
  let trips = 0
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: target.hostname, port: Number(target.port), noDelay: true })
    let asked = false
    client.pipe(upstream)
    client.on('data', () => {
      asked = true
    })
    upstream.on('data', (bytes) => {
      if (asked) trips++
      asked = false
      setTimeout(() => client.write(bytes), milliseconds)
    })
    upstream.on('close', () => setTimeout(() => client.end(), milliseconds))
    client.on('error', () => upstream.destroy())
    upstream.on('error', () => client.destroy())
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return {
    url: Object.assign(new URL(url), { port: server.address().port }).href,
    /** Since the last call. */
    takeTrips() {
      const taken = trips
      trips = 0
      return taken
    },
    close: () => server.close(),
  }
}
