import { execFile } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'

export const ROOT = join(import.meta.dirname, '../..')
export const WEFT = [process.execPath, join(ROOT, 'apps/cli/bin/weft.js')]

/** A project's folder for one test, in which the real command runs. It never blocks, so the test can be its servers. */
export class Folder {
  path = realpathSync(mkdtempSync(join(tmpdir(), 'weft-folder-')))
  env = { PATH: process.env.PATH, HOME: this.path, USER: 'tester' }

  constructor(files = {}) {
    onTestFinished(() => rmSync(this.path, { recursive: true, force: true }))
    this.writeAll(files)
  }

  static of(fixture) {
    const folder = new Folder()
    cpSync(join(ROOT, 'fixtures', fixture), folder.path, {
      recursive: true,
      filter: (path) => !/\.(cache|duckdb)$/.test(path),
    })
    return folder
  }

  read(file) {
    return readFileSync(join(this.path, file), 'utf8')
  }

  writeAll(files) {
    for (const [file, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.path, file)), { recursive: true })
      writeFileSync(join(this.path, file), text)
    }
  }

  edit(file, from, to) {
    expect(this.read(file)).toContain(from)
    this.writeAll({ [file]: this.read(file).replace(from, () => to) })
  }

  run([program, ...args], env = {}) {
    return new Promise((resolve) => {
      const child = execFile(
        program,
        args,
        { cwd: this.path, env: { ...this.env, ...env }, maxBuffer: 2 ** 28 },
        (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr, text: stdout + stderr }),
      )
      child.stdin.end()
    })
  }

  weft(args, env) {
    return this.run([...WEFT, ...(Array.isArray(args) ? args : args.split(' '))], env)
  }

  /** It must succeed. */
  async ok(args, env) {
    const result = await this.weft(args, env)
    expect(result.status, result.text).toBe(0)
    return result.stdout
  }

  async rows(sql) {
    return JSON.parse(await this.ok(['fetchdf', sql, '--format', 'json'])).rows.map((row) => row.join())
  }
}

export const ON_DUCKDB =
  'default_connection: {type: duckdb, database: w.duckdb}\nmodel_defaults: {dialect: duckdb, start: 2024-01-01}\n'

/** A small dbt project: a source, a seed, and two models that read them. */
export const SHOP_IN_DBT = {
  'dbt_project.yml': 'name: shop\nprofile: shop\n',
  'profiles.yml': 'shop: {target: dev, outputs: {dev: {type: duckdb, path: w.duckdb}}}\n',
  'seeds/sales.csv': 'id,cents\n1,250\n2,700\n',
  'macros/money.sql': '{% macro in_euros(cents) %}{{ cents }} / 100{% endmacro %}\n',
  'models/orders.sql': "select\n  id,\n  {{ in_euros('cents') }} as amount\nfrom {{ ref('sales') }}\n",
  'models/totals.sql': "select sum(o.amount) as total\nfrom {{ ref('orders') }} as o\n",
  'models/schema.yml': `models:
  - name: orders
    description: One row for each order.
    columns:
      - name: amount
        description: In euros.
        data_tests: [not_null]
sources:
  - name: crm
    tables: [{name: people}]
`,
}
