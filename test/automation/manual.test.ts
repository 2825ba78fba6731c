import { chmodSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createProgram } from '../../apps/cli/src/program.ts'
import { Folder, ON_DUCKDB, ROOT, SHOP_IN_DBT } from '../support/folder.ts'

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]
const textOf = (page) => readFileSync(join(ROOT, page), 'utf8')

/** The repository's own scripts and installs are run by .ci/run, and the server by its own tests. One needs a real account. */
const RUN_ELSEWHERE = /^(npm |cd packages|weft ui\b|WEFT_TEST_SNOWFLAKE)/

const commandsOf = (page) =>
  [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)]
    .flatMap(([, block]) => block.replaceAll('\\\n', '').split('\n'))
    .filter((line) => line.trim() && !RUN_ELSEWHERE.test(line))

const model = (name, kind, sql) => ({ [`models/${name}.sql`]: `MODEL (name ${name}, kind ${kind});\n${sql}` })
const gateways = (...names) =>
  `gateways: {${names.map((name) => `${name}: {connection: {type: duckdb, database: ${name}.db}}`)}}\nmodel_defaults: {dialect: duckdb}`
const inFolder = (name) => ({
  [`${name}/config.yaml`]: `${ON_DUCKDB}project: ${name}`,
  [`${name}/models/a.sql`]: `MODEL (name ${name}.a);\nSELECT 1 AS n`,
})
const SHOP = {
  'config.yaml': ON_DUCKDB,
  ...model('shop.orders', 'INCREMENTAL_BY_TIME_RANGE (time_column d)', "SELECT DATE '2024-03-04' AS d, 5 AS amount"),
  ...model('shop.revenue', 'FULL', 'SELECT SUM(amount) AS revenue FROM shop.orders'),
  ...model('sales.addresses', 'SCD_TYPE_2_BY_COLUMN (unique_key id, columns [town])', "SELECT 1 AS id, 'Ely' AS town"),
}
const DEPLOYED = 'weft init && weft plan --auto-apply'
const IN_GIT = 'git init -q -b main && git add . && git -c user.name=t -c user.email=t@localhost commit -qm first'

/** What each page takes for granted: files, and commands that come first. `before` stands for what its prose tells the reader to do. */
const GIVEN = {
  'docs/quick-start.md': {
    before: {
      'weft plan dev':
        "sed -i.bak 's/^  order_date$/  order_date, quantity > 2 AS is_bulk/' models/incremental_model.sql",
    },
  },
  'docs/commands.md': {
    files: {
      ...SHOP,
      'config.yaml': gateways('local', 'team').replace(
        'team.db}',
        'local.db}, state_connection: {type: duckdb, database: team.db}',
      ),
    },
    first: `weft plan --auto-apply && ${IN_GIT} && echo ', 1 AS more' >> models/shop.orders.sql`,
  },
  'docs/configuration.md': {
    files: { ...SHOP, ...inFolder('sales'), ...inFolder('finance') },
    before: { 'weft -p sales -p': 'rm w.duckdb' },
  },
  'docs/from-dbt.md': {
    files: {
      ...SHOP_IN_DBT,
      'profiles.yml': 'shop: {target: prod, outputs: {prod: {type: duckdb, path: ../w.duckdb}}}',
    },
    first: `weft fetchdf "CREATE TABLE sales AS FROM 'seeds/sales.csv'; CREATE VIEW orders AS SELECT id, cents / 100 AS amount FROM sales; CREATE VIEW totals AS SELECT SUM(amount) AS total FROM orders"`,
  },
  'docs/from-sqlmesh.md': { files: SHOP },
  'docs/plans.md': { files: SHOP, first: 'weft plan --auto-apply --execution-time 2024-03-06' },
  'docs/tests.md': { files: SHOP, first: 'weft plan --auto-apply' },
  'docs/transpiler.md': { files: { 'tables.sql': 'CREATE TABLE t (a INT)', 'models/a.sql': 'SELECT a FROM t' } },
  'docs/warehouses.md': {
    files: { 'config.yaml': gateways('local', 'prod'), ...model('shop.events', 'FULL', 'SELECT day FROM raw.events') },
    first: `weft --gateway prod fetchdf "CREATE SCHEMA raw; CREATE TABLE raw.events AS SELECT DATE '2024-06-02' AS day"`,
  },
  'docs/orchestrators.md': {
    first: `${DEPLOYED} && echo 'MODEL (name example.more); SELECT 1 AS n' > models/more.sql`,
  },
  'docs/pull-requests.md': {
    files: SHOP,
    first: `weft plan --auto-apply && ${IN_GIT} && echo ', 1 AS more' >> models/shop.orders.sql`,
  },
  'docs/ui.md': { first: 'weft init' },
}

test.each(PAGES.filter((page) => commandsOf(page).length > 0))('the commands of %s run', async (page) => {
  const { files = {}, first = '', before = {} } = GIVEN[page] ?? {}
  const bins = { weft: 'apps/cli/bin/weft.js', transpile: 'apps/transpile/bin/transpile.js' }
  const folder = new Folder({
    'project/.gitignore': '.cache\n*.db\n*.duckdb',
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [`project/${path}`, text])),
  })
  for (const [name, path] of Object.entries(bins)) {
    folder.writeAll({ [`bin/${name}`]: `#!/bin/sh\nexec "${process.execPath}" "${join(ROOT, path)}" "$@"` })
    chmodSync(join(folder.path, 'bin', name), 0o755)
  }
  const lines = commandsOf(page).flatMap((line) => [
    ...Object.entries(before).flatMap(([start, step]) => (line.startsWith(start) ? step : [])),
    // The reader answers yes.
    `{ ${line}\n} <<< y || exit 1`,
  ])
  const script = ['set -ex', 'PATH="$PWD/bin:$PATH"', 'cd project', first && `${first} || exit 1`, ...lines].join('\n')
  const { status, stdout, stderr } = await folder.run(['bash', '-c', script])
  expect(status, stdout.slice(-1000) + stderr).toBe(0)
})

test('every command and flag that the prose names exists', () => {
  const program = createProgram()
  const unknown = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/`weft ([^`\n]+)`/g)].flatMap(([whole, rest]) => {
      const words = rest.split(/[\s[\]|]+/)
      const path = [program]
      for (const word of words) path.push(...path.at(-1).commands.filter((command) => command.name() === word))
      const flags = new Set([
        '--help',
        ...path.flatMap(({ options }) => options.flatMap(({ long, short }) => [long, short])),
      ])
      const isKnown =
        (path.length > 1 || /^[^a-z]/.test(rest)) &&
        words.every((word) => !/^--?[a-z]/.test(word) || flags.has(word.split('=')[0]))
      return isKnown ? [] : `${page}: ${whole}`
    }),
  )
  expect(unknown).toEqual([])
})
