import { DuckDBInstance, DuckDBTimestampTZValue } from '@duckdb/node-api'
import pg from 'pg'

/** Values as a test writes them: numbers, booleans, text, arrays, and objects for structs and JSON. */
const exact = (text) => (/^-?\d+$/.test(text) && !Number.isSafeInteger(Number(text)) ? BigInt(text) : Number(text))
const withoutUtc = (text) => text.replace(/\+00$/, '')

function fromDuckDb(value, type) {
  if (value === null) return null
  const name = type.toString()
  if (type.alias === 'JSON') return JSON.parse(value)
  if (typeof value === 'string' || typeof value === 'boolean' || typeof value === 'number') return value
  if (typeof value === 'bigint' || /^DECIMAL\([\d, ]+\)$/.test(name)) return exact(String(value).replace(/\.0+$/, ''))
  if (value.items) return value.items.map((item) => fromDuckDb(item, type.valueType))
  if (type.keyType)
    return Object.fromEntries(value.entries.map((entry) => [entry.key, fromDuckDb(entry.value, type.valueType)]))
  if (type.entryNames) {
    return Object.fromEntries(
      type.entryNames.map((field, i) => [field, fromDuckDb(value.entries[field], type.entryTypes[i])]),
    )
  }
  if (name === 'BLOB') return `\\x${Buffer.from(value.bytes).toString('hex')}`
  if (name === 'TIMESTAMP WITH TIME ZONE') return withoutUtc(String(value))
  return String(value).replace(/(\d) months?/, '$1 mons')
}

function fromPostgres(text, name) {
  if (text === null) return null
  if (Array.isArray(text)) return text.map((item) => fromPostgres(item, name))
  if (name.startsWith('_')) return fromPostgres(pg.types.getTypeParser(1009)(text), name.slice(1))
  if (name === 'bool') return text === 't'
  if (/^(int\d|float\d|numeric)$/.test(name)) return exact(text.replace(/\.0+$/, ''))
  if (name === 'interval') return text.replace(/(\d) mons?/, '$1 mons')
  return name.startsWith('json') ? JSON.parse(text) : name === 'timestamptz' ? withoutUtc(text) : text
}

async function openDuckDb() {
  DuckDBTimestampTZValue.timezoneOffsetInMinutes = 0
  const instance = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false', threads: '1' })
  const connection = await instance.connect()
  await connection.run("SET TimeZone = 'UTC'")
  return {
    async run(sql) {
      const result = await connection.runAndReadAll(sql)
      const types = result.columnTypes()
      const rows = result.getRows().map((row) => row.map((value, i) => fromDuckDb(value, types[i])))
      return { names: result.columnNames(), rows }
    },
  }
}

async function openPostgres() {
  const types = { getTypeParser: () => (text) => text }
  const client = new pg.Client({ connectionString: process.env.WEFT_TEST_POSTGRES, types })
  await client.connect()
  // Workers run side by side, so each makes its tables in a schema of its own.
  const schema = `test_${client.processID}`
  await client.query(`SET TimeZone = 'UTC'; CREATE SCHEMA IF NOT EXISTS ${schema}; SET search_path = ${schema}`)
  const typeNames = new Map(
    (await client.query('SELECT oid, typname FROM pg_type')).rows.map((row) => [Number(row.oid), row.typname]),
  )
  return {
    async run(text) {
      const { rows, fields } = [await client.query({ text, rowMode: 'array' })].flat().at(-1)
      const decode = (value, i) => fromPostgres(value, typeNames.get(fields[i].dataTypeID) ?? 'text')
      return { names: fields.map((field) => field.name), rows: rows.map((row) => row.map(decode)) }
    },
  }
}

/** The test files of one worker share it, so it stays open until the worker ends. */
function engine(dialect, open) {
  let opened: ReturnType<typeof open> | undefined
  /** Runs the statements in a transaction that is rolled back, and gives the last one's column names and rows. */
  async function result(statements) {
    opened ??= open()
    const { run } = await opened
    await run('BEGIN')
    try {
      let last: unknown
      for (const sql of [statements].flat()) last = await run(sql)
      return last
    } finally {
      await run('ROLLBACK')
    }
  }
  return { dialect, result, rows: async (statements) => (await result(statements)).rows }
}

/** The real engines. Postgres is left out where the test run found no server, which it says loudly. */
export const engines = [
  engine('duckdb', openDuckDb),
  ...(process.env.WEFT_TEST_POSTGRES ? [engine('postgres', openPostgres)] : []),
]
