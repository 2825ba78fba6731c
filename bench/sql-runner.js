// Runs a JSON list of statements with no Weft: node sql-runner.js DUCKDB_FILE|POSTGRES_URL STATEMENTS.json
import { readFileSync } from 'node:fs'

const [place, file] = process.argv.slice(2)

async function duckdb() {
  const { DuckDBInstance } = await import('@duckdb/node-api')
  // A new file gets the format that Weft would give it, which is quicker than DuckDB's default.
  const format = { default_block_size: '65536', storage_compatibility_version: 'v1.3.0' }
  const instance = await DuckDBInstance.create(place, format)
  const connection = await instance.connect()
  const close = () => {
    connection.closeSync()
    instance.closeSync()
  }
  return { run: (sql) => connection.run(sql), close }
}

async function postgres() {
  const client = new (await import('pg')).Client(place)
  await client.connect()
  return { run: (sql) => client.query(sql), close: () => client.end() }
}

const { run, close } = await (place.startsWith('postgres') ? postgres() : duckdb())
for (const sql of ['BEGIN', ...JSON.parse(readFileSync(file, 'utf8')), 'COMMIT']) await run(sql)
await close()
