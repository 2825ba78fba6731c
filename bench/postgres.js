import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import pg from 'pg'
import { findPostgres, startPostgres } from '../scripts/postgres.js'
import { root } from '../scripts/workspace.js'
import { BenchError } from './measure.js'

/** Postgres's defaults are for a far smaller machine. */
const SETTINGS = ['shared_buffers=2GB', 'work_mem=512MB', 'max_wal_size=8GB', 'autovacuum=off']

let server

export async function postgresRows(url, sql) {
  const client = new pg.Client(url)
  await client.connect()
  const results = await client.query({ text: sql, rowMode: 'array' }).finally(() => client.end())
  return [results].flat().at(-1).rows
}

/** Gives the URL of a new database. The first call starts a server, and puts the adapter where projects find it. */
export async function newDatabase(name, { scratch }) {
  if (!server) {
    const programs = findPostgres()
    if (!programs) throw new BenchError('This job needs Postgres. Install it, or choose other jobs with --only.')
    server = await startPostgres(programs, SETTINGS)
    mkdirSync(join(scratch, 'node_modules/@weft'), { recursive: true })
    symlinkSync(join(root, 'packages/adapter-postgres'), join(scratch, 'node_modules/@weft/adapter-postgres'))
  }
  await postgresRows(server.url, `CREATE DATABASE ${name}`)
  return Object.assign(new URL(server.url), { pathname: name }).href
}

export const stopPostgres = () => server?.stop()

export function connectionOf(url) {
  const { hostname: host, port, username: user, password, pathname } = new URL(url)
  return { type: 'postgres', host, port: Number(port), user, password, database: pathname.slice(1) }
}
