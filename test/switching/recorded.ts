import recorded from './dbt-rows.json' with { type: 'json' }

/** A pivot's new column goes last on Postgres, where a view's readers are bound to the order of the others. */
export const inAnyColumnOrder = (all) => {
  const [header, ...rows] = all['lib.by_genre'].map((line) => line.split(','))
  return { ...all, 'lib.by_genre': rows.map((row) => Object.fromEntries(row.map((value, i) => [header[i], value]))) }
}

/** What `dbt build` of dbt-core 1.11.7 left in the library project after each of the desk's three days. */
export const dbtRows = (engine, day) =>
  inAnyColumnOrder(
    Object.assign({}, ...recorded.rounds.slice(0, day), engine === 'postgres' && recorded.onPostgres[day - 1]),
  )
