const SCHEMAS = ['lib', 'lib_staging', 'lib_reference', 'lib_history']

/** The clock's times differ from run to run, and so do the ids that a snapshot makes of them. */
function plain(value, column, table) {
  if (column === 'dbt_scd_id' && table !== 'lib_history.loan_history') return typeof value
  const year = Number(/^(\d{4})-\d\d-\d\d \d/.exec(value)?.[1])
  if (year > 2024 && year < 9999) return 'now'
  return typeof value === 'string' ? value.replace(/^(-?\d+)(?:\.0*|(\.\d*?[1-9])0*)$/, '$1$2') : value
}

/** Each relation of the library project that a reader sees: its header, then its rows in order. */
export async function rowsIn(session) {
  const listing = await session.query(
    `SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema IN ('${SCHEMAS.join("', '")}') AND table_name NOT LIKE 'lib%' ORDER BY 1`,
  )
  const all = {}
  for (const table of [...listing.rows.flat(), 'raw.notes', 'raw.runs']) {
    const { columns, rows } = await session.query(`SELECT * FROM ${table}`)
    const texts = rows.map((row) => row.map((value, i) => plain(value, columns[i].name, table) ?? 'NULL').join())
    all[table] = [columns.map(({ name }) => name).join(), ...texts.sort()]
  }
  return all
}
