import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'

const COMMAND = join(import.meta.dirname, '../bin/weft.js')
const cwd = mkdtempSync(join(tmpdir(), 'weft-tools-'))
const env = { PATH: `${cwd}/bin:${process.env.PATH}`, SQLMESH_HOME: `${cwd}/none`, HOME: cwd }

function run(program, args, input = '') {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, env, input, encoding: 'utf8' })
  return { status, stdout, text: stdout + stderr }
}

const weft = (args, input?) => run('weft', Array.isArray(args) ? args : args.split(' '), input)
const model = (units) =>
  writeFileSync(
    join(cwd, 'models/sales.sql'),
    `MODEL (name shop.sales, kind FULL, grain id, tags daily);\nSELECT id, ${units} AS units FROM raw.orders`,
  )

// The tests share one deployed project, and the last destroys it.
beforeAll(() => {
  mkdirSync(join(cwd, 'bin'))
  writeFileSync(join(cwd, 'bin/weft'), `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`)
  chmodSync(join(cwd, 'bin/weft'), 0o755)
  weft('init duckdb -t empty')
  mkdirSync(join(cwd, 'models'), { recursive: true })
  writeFileSync(join(cwd, 'models/odd.sql'), 'MODEL (name odd."$(touch ran)", kind EMBEDDED);\nSELECT 1 AS one')
  weft([
    'fetchdf',
    'CREATE SCHEMA raw; CREATE TABLE raw.orders AS FROM (VALUES (1, 5), (2, 7), (2, 7)) AS t(id, units)',
  ])
  model('units')
  expect(weft('plan --auto-apply').status).toBe(0)
  model('units + id - 1')
  expect(weft('plan dev --auto-apply').status).toBe(0)
})
afterAll(() => rmSync(cwd, { recursive: true }))

test('table_diff exits 0 whatever it finds, and leaves the database as it was', () => {
  const before = readFileSync(join(cwd, 'db.db'))
  expect(weft('table_diff prod:dev shop.sales --show-sample --limit 1 --temp-schema x')).toMatchObject({
    status: 0,
    text: `shop.sales: prod -> dev
  The columns are the same.
  warning: 2 rows of prod with a key that repeats
  warning: 2 rows of dev with a key that repeats
  Rows, paired by id: 3 in prod, 3 in dev
    1 the same
    2 changed
    0 only in prod
    0 only in dev
  Changed values, in 1 of 1 column:
    column  rows  match
    units      2  33.33%
  Changed rows (s is prod, t is dev), the first 1:
    id  s.units  t.units
     2        7        8
`,
  })
  expect(weft('table_diff prod:dev -m tag:daily --skip-grain-check').text).not.toContain('warning')
  const flags = '-o id -s units --where id>1 -d 1 --schema-diff-ignore-case --warn-grain-check --format json'
  expect(JSON.parse(weft(`table_diff raw.orders:shop__dev.sales ${flags}`).stdout).diffs).toMatchObject([
    { same: 2, changed: 0 },
  ])
  expect([weft('table_diff prod').status, weft('table_diff raw.orders:raw.none -o id').status]).toEqual([2, 1])
  expect(readFileSync(join(cwd, 'db.db')).equals(before)).toBe(true)
})

test('table_name prints a name that can be queried', () => {
  const name = weft('table_name shop.sales --env dev').stdout
  expect(weft('table_name shop.sales --environment dev --prod').stdout).toBe(name)
  expect(weft(['fetchdf', `SELECT sum(units) FROM ${name}`]).text).toMatch(/^ *21$/m)
})

test('create_external_models says what it wrote', () => {
  expect(weft('create_external_models --strict').text).toBe('Wrote external_models.yaml:\n  raw.orders: declared\n')
  expect(weft('create_external_models').text).toBe('1 source was up to date.\n')
  rmSync(join(cwd, 'external_models.yaml'))
})

describe('completion', () => {
  /** Calls the function as bash does, with the part of the last word that follows any : or =. */
  const inBash = (line) => {
    const script = `eval "$(weft completion bash)"; compopt() { :; }
      COMP_LINE=$1 COMP_POINT=\${#1}; _weft weft "$2"; printf '%s\\n' "\${COMPREPLY[@]}"`
    return run('bash', ['-c', script, 'bash', line, line.split(/[ :=]/).at(-1)])
      .text.trim()
      .split('\n')
      .join(' ')
  }

  test.each([
    ['weft tab', 'table_diff table_name'],
    ['weft help table_n', 'table_name'],
    ['weft state e', 'export'],
    ['weft state import --r', '--replace'],
    ['weft plan --auto', '--auto-apply'],
    ['weft plan --format ', 'text json markdown'],
    ['weft -p . plan ', 'prod dev'],
    ['weft render sh', 'shop.sales'],
    ['weft render shop.sales ', ''],
    ['weft lineage sh', 'shop.sales'],
    ['weft metrics query n --environment d', 'dev'],
    ['weft plan --select-model=+sh', '+shop.sales'],
    ['weft run --select-model tag:', 'daily'],
    ['weft table_diff prod:d', 'dev'],
    ['weft -p nowhere render ', ''],
    ['weft render odd', 'odd.\\$\\(touch\\ ran\\)'],
  ])('bash completes "%s"', (line, words) => {
    expect(inBash(line)).toBe(words)
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })

  test.skipIf(run('fish', ['--version']).status !== 0)('fish completes words and files', () => {
    const script = 'weft completion fish | source; complete -C "weft render sh"; complete -C "weft apply conf"'
    expect(run('fish', ['-c', script]).stdout).toMatch(/^shop.sales\s+config.yaml/)
  })
})

test('schema prints the file that the package ships', () => {
  expect(weft('schema tests').stdout).toBe(readFileSync(join(COMMAND, '../../../../schemas/tests.json'), 'utf8'))
})

test('migrate has nothing to do, and rollback nothing to undo', () => {
  expect(weft('migrate')).toMatchObject({ status: 0, text: expect.stringContaining('nothing to migrate') })
  expect(weft('rollback')).toMatchObject({ status: 1, text: expect.stringContaining('weft revert') })
})

test('clean removes the cache', () => {
  expect(weft('clean').text).toContain('Removed')
  expect(existsSync(join(cwd, '.cache'))).toBe(false)
})

test('import and destroy ask, and act only on yes', () => {
  expect(weft('state export -o local.json --local').text).toContain('2 local models')
  expect(weft('state export -o state.json --environment prod --no-confirm').text).toContain('1 environment')
  expect(statSync(join(cwd, 'state.json')).mode & 0o077).toBe(0)
  for (const command of ['state import -i state.json --replace', 'destroy']) {
    expect(weft(command)).toMatchObject({ status: 1, text: expect.stringContaining('--no-confirm') })
    expect(weft(command, 'n\n').status).toBe(0)
  }
  expect(weft('environments').text).toContain('dev')
  expect(weft('state import -i state.json --replace --no-confirm').text).toContain('To forget: dev')
  expect(weft('destroy', 'y\n')).toMatchObject({
    status: 0,
    text: expect.stringContaining('Dropped 3 tables and views'),
  })
  expect(weft('destroy').text).toContain('made nothing')
})
