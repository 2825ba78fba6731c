// Projects that are large in one way each. A shape gives its files at a size; `edited` changes a column at the root.
const times = (count, item) => Array.from({ length: count }, (_, i) => item(i))

const model = (name, kind, query) => [`models/${name}.sql`, `MODEL (name bench.${name}, kind ${kind});\n${query}\n`]

const root = (edited, more = []) =>
  model('root', 'FULL', `SELECT i AS id, i * ${edited ? 3 : 2} AS amount${more.join('')} FROM range(100) AS t(i)`)

const chain = (size, edited) => [
  root(edited),
  ...times(size, (i) =>
    model(
      `m${i}`,
      i % 4 === 0 ? 'VIEW' : 'FULL',
      `SELECT id, amount + 1 AS amount FROM bench.${i ? `m${i - 1}` : 'root'}`,
    ),
  ),
]

const fan = (size, edited) => [
  root(edited),
  ...times(size, (i) => model(`m${i}`, 'FULL', `SELECT id, ${i % 2 ? 'amount' : 'id'} + ${i} AS n FROM bench.root`)),
]

const wide = (size, edited) => [
  root(
    edited,
    times(size, (i) => `,\ni + ${i} AS c${i}`),
  ),
  model('all_columns', 'VIEW', 'SELECT * FROM bench.root'),
  model(
    'computed',
    'FULL',
    `SELECT id, ${times(size, (i) => `c${i} * amount AS c${i}`).join(',\n')} FROM bench.all_columns`,
  ),
  model('joined', 'FULL', 'SELECT computed.*, root.amount FROM bench.computed JOIN bench.root USING (id)'),
]

function long(lines, edited) {
  const arms = times(45, (i) => `    WHEN id = ${i} THEN amount + ${i}`).join('\n')
  const step = (i) =>
    `step${i} AS (\n  SELECT id, CASE\n${arms}\n  ELSE amount END AS amount\n  FROM ${i ? `step${i - 1}` : 'bench.root'}\n)`
  const count = lines / 50
  return [root(edited), model('long', 'FULL', `WITH ${times(count, step).join(',\n')} SELECT * FROM step${count - 1}`)]
}

const MACROS = `import { defineMacro, sql } from 'weft'
export const scaled = defineMacro({
  params: { value: 'sql', by: 'number' },
  expand: ({ value, by }) => sql\`\${value} * \${by}\`,
})`

function macros(size, edited) {
  const each = `@EACH([${times(50, (i) => i)}], n -> @IF(n > 10, @scaled(amount, n), amount) AS c_@n)`
  const loop = "{% for n in range(50) %}, {{ bucket('amount', n) }} AS c_{{ n }}{% endfor %}"
  return [
    root(edited),
    ['macros/scaled.ts', MACROS],
    ['macros/bucket.sql', '{% macro bucket(x, n) %}CASE WHEN {{ x }} > {{ n }} THEN 1 ELSE 0 END{% endmacro %}'],
    ...times(size / 2, (i) => [
      model(`each${i}`, 'VIEW', `SELECT id + ${i} AS id, ${each} FROM bench.root`),
      model(`loop${i}`, 'VIEW', `JINJA_QUERY_BEGIN;\nSELECT id + ${i} AS id${loop} FROM bench.root\nJINJA_END;`),
    ]).flat(),
  ]
}

function hourly(days, edited) {
  const start = new Date(Date.UTC(2024, 1, 1 - days)).toISOString().slice(0, 10)
  const kind = `INCREMENTAL_BY_TIME_RANGE (time_column ts, batch_size 24), cron '@hourly', start '${start}'`
  const hours = 'range(@start_ts::TIMESTAMP, @end_ts::TIMESTAMP, INTERVAL 1 HOUR) AS hours(ts)'
  return [
    model('root', kind, `SELECT ts, hour(ts) * ${edited ? 3 : 2} AS amount FROM ${hours}`),
    model('child', kind, 'SELECT ts, amount + 1 AS amount FROM bench.root WHERE ts BETWEEN @start_ts AND @end_ts'),
  ]
}

/** With `environments`, the size is their number. */
export const SHAPES = {
  chain: { title: 'a chain 1,000 deep', size: 1000, files: chain },
  fan: { title: '2,000 children', size: 2000, files: fan },
  wide: { title: '2,000 columns', size: 2000, files: wide },
  long: { title: 'a 5,000-line model', size: 5000, files: long },
  macros: { title: '500 models of macros', size: 500, files: macros },
  environments: { title: '200 environments', size: 200, files: (_, edited) => fan(100, edited), environments: true },
  hourly: { title: '3 years by the hour', size: 1100, files: hourly },
}
