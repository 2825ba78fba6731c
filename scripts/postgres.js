import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'

const DEBIAN_VERSIONS = '/usr/lib/postgresql'

/** The folder that holds the server's programs, if they are installed. Debian keeps them off the PATH. */
export function findPostgres() {
  const versions = existsSync(DEBIAN_VERSIONS) ? readdirSync(DEBIAN_VERSIONS).sort((a, b) => b - a) : []
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    ...versions.map((version) => join(DEBIAN_VERSIONS, version, 'bin')),
  ]
  return folders.find((folder) => ['initdb', 'postgres'].every((name) => existsSync(join(folder, name))))
}

/** Starts a throwaway server on a free loopback port. It ends with `stop()`, or with this process. */
export async function startPostgres(programs, more = []) {
  const folder = mkdtempSync(join(tmpdir(), 'weft-postgres-'))
  const remove = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })
  process.once('exit', remove)
  const password = randomUUID()
  const passwordFile = join(folder, 'password')
  writeFileSync(passwordFile, password)
  const user = unprivilegedUser()
  if (user) for (const path of [folder, passwordFile]) chownSync(path, user.uid, user.gid)

  const options = { ...user, cwd: folder, stdio: ['ignore', 'ignore', 'pipe'] }
  const locale = ['--locale=C.UTF-8', '--encoding=UTF8']
  const login = ['--username=postgres', '--auth=password', `--pwfile=${passwordFile}`]
  execFileSync(join(programs, 'initdb'), ['--pgdata=data', '--no-sync', ...locale, ...login], options)

  const port = await freePort()
  const settings = [
    `port=${port}`,
    'listen_addresses=127.0.0.1',
    'unix_socket_directories=',
    'fsync=off',
    'timezone=UTC',
    ...more,
  ]
  let server
  let ended
  const start = () => {
    server = spawn(join(programs, 'postgres'), ['-D', 'data', ...settings.map((each) => `--${each}`)], options)
    ended = once(server, 'close')
    return ready(server)
  }
  // It writes nothing more, so the next start recovers as after a crash.
  const quit = () => server.kill('SIGQUIT') && ended
  process.prependOnceListener('exit', quit)
  await start()
  return {
    url: `postgres://postgres:${password}@127.0.0.1:${port}/postgres`,
    async restart() {
      await quit()
      await start()
    },
    async stop() {
      await quit()
      remove()
    },
  }
}

/** Postgres refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  return { uid: id('-u'), gid: id('-g') }
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1')
  await once(probe, 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  return port
}

function ready(server) {
  return new Promise((resolve, reject) => {
    let log = ''
    server.stderr.on('data', function read(text) {
      log += text
      if (!log.includes('ready to accept connections')) return
      // The pipe keeps flowing without a listener, so the server never waits on its log.
      server.stderr.off('data', read)
      resolve()
    })
    server.once('close', () => reject(new Error(`Postgres did not start:\n${log}`)))
  })
}
