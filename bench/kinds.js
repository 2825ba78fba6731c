// Each kind as a model, and as the SQL that a person would write for the same job: a first load, and then a batch.
const COLUMNS = 'id, day, amount'
const between = (from, to) => `FROM source.events WHERE day BETWEEN ${from} AND ${to}`

export const QUERY = `SELECT ${COLUMNS} ${between('@start_date', '@end_date')}`
export const [FIRST_DAY, LAST_DAY] = ['2024-01-01', '2024-01-11']

const loaded = between(`'${FIRST_DAY}'`, "'2024-01-10'")
const added = between(`'${LAST_DAY}'`, `'${LAST_DAY}'`)
const create = `CREATE TABLE hand.facts AS SELECT ${COLUMNS} ${loaded}`
const insert = `INSERT INTO hand.facts SELECT ${COLUMNS} ${added}`

/** Weft refuses a batch that repeats a key, so the SQL beside it looks for one too. */
const repeatedKeys = (rows) => `SELECT id ${rows} GROUP BY id HAVING COUNT(*) > 1 LIMIT 1`
const newRows = `(SELECT ${COLUMNS} ${added}) AS s`

const history = (changed, changedAt) => ({
  first: [
    `CREATE TABLE hand.facts AS SELECT ${COLUMNS}, TIMESTAMP '1970-01-01' AS valid_from, NULL::TIMESTAMP AS valid_to ${loaded}`,
    repeatedKeys('FROM hand.facts'),
  ],
  batch: [
    repeatedKeys(added),
    `UPDATE hand.facts AS t SET valid_to = ${changedAt} FROM ${newRows} WHERE t.id = s.id AND t.valid_to IS NULL AND ${changed}`,
    `INSERT INTO hand.facts SELECT s.*, ${changedAt}, NULL FROM ${newRows}
      WHERE NOT EXISTS (SELECT 1 FROM hand.facts AS t WHERE t.id = s.id AND t.valid_to IS NULL)`,
  ],
})

export const KINDS = {
  full: { kind: 'FULL', query: `SELECT ${COLUMNS} ${loaded}`, first: [create] },
  'time-range': {
    kind: 'INCREMENTAL_BY_TIME_RANGE (time_column day)',
    first: [create],
    batch: [`DELETE FROM hand.facts WHERE day = '${LAST_DAY}'`, insert],
  },
  partition: {
    kind: 'INCREMENTAL_BY_PARTITION, partitioned_by day',
    first: [create],
    batch: [`DELETE FROM hand.facts WHERE day IN (SELECT day ${added})`, insert],
  },
  unmanaged: { kind: 'INCREMENTAL_UNMANAGED', first: [create], batch: [insert] },
  'unique-key': {
    kind: 'INCREMENTAL_BY_UNIQUE_KEY (unique_key id)',
    first: [create, repeatedKeys('FROM hand.facts')],
    batch: [repeatedKeys(added), `DELETE FROM hand.facts AS t USING ${newRows} WHERE t.id = s.id`, insert],
  },
  'scd-by-time': {
    kind: 'SCD_TYPE_2_BY_TIME (unique_key id, updated_at_name day)',
    ...history('s.day > t.day', 's.day'),
  },
  'scd-by-column': {
    kind: 'SCD_TYPE_2_BY_COLUMN (unique_key id, columns [amount])',
    ...history('s.amount IS DISTINCT FROM t.amount', "TIMESTAMP '2024-01-12'"),
  },
}

/** `rows` over ten days, and a tenth as many on the next, of which half change an earlier key. */
export const sourceOf = (rows) => `
  CREATE SCHEMA source; CREATE SCHEMA hand;
  CREATE TABLE source.events AS
  SELECT CASE WHEN i >= ${rows} AND i % 2 = 0 THEN (i - ${rows}) * 10 ELSE i END::BIGINT AS id,
    DATE '${FIRST_DAY}' + floor(i / ${rows / 10})::INT AS day, (i % 99991)::INT AS amount
  FROM generate_series(0, ${rows + rows / 10 - 1}) AS t(i);
  ANALYZE`
