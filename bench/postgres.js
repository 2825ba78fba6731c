import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import pg from 'pg'
import { findPostgres, startPostgres } from '../scripts/postgres.js'
import { root } from '../scripts/workspace.js'
import { BenchError } from './measure.js'

/** Postgres's defaults are for a far smaller machine. */
const SETTINGS = ['shared_buffers=2GB', 'work_mem=512MB', 'max_wal_size=8GB', 'autovacuum=off']

export async function postgresRows(url, sql) {
  const client = new pg.Client(url)
  await client.connect()
  const results = await client.query({ text: sql, rowMode: 'array' }).finally(() => client.end())
  return [results].flat().at(-1).rows
}

/** Starts a server, and gives its URL. It also puts the adapter where the projects find it. */
export async function newServer({ scratch, cleanUp }) {
  const programs = findPostgres()
  if (!programs) throw new BenchError('This job needs Postgres. Install it, or choose other jobs with --only.')
  const server = await startPostgres(programs, SETTINGS)
  cleanUp.push(server.stop)
  const link = join(scratch, 'node_modules/@weft/adapter-postgres')
  mkdirSync(dirname(link), { recursive: true })
  if (!existsSync(link)) symlinkSync(join(root, 'packages/adapter-postgres'), link)
  return server.url
}

export function connectionOf(url) {
  const { hostname: host, port, username: user, password, pathname } = new URL(url)
  return { type: 'postgres', host, port: Number(port), user, password, database: pathname.slice(1) }
}
