import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { siteOn, WAREHOUSES } from './sites.ts'

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())

test.each(WAREHOUSES.slice(1))(
  "on %s, no output, saved plan, cache or state holds the connection's secret",
  async (warehouse) => {
    const p = await siteOn(warehouse, { state: 'duckdb', real: false })
    const { password, token } = p.gateway.connection
    const secret = password ?? token
    p.model('a', 'kind FULL', 'SELECT 1 AS n')
    const lines = [
      'info',
      'plan --out saved.json --explain',
      'plan --format json',
      'apply saved.json',
      'state export -o exported.json',
    ]
    const outputs = []
    for (const line of lines) outputs.push(await p.command(line).ended)
    expect(outputs.map(({ code }) => code)).toEqual(lines.map(() => 0))
    const failure = await p
      .sql(`SELECT CAST('${secret}' AS INT) + absent FROM "${secret}"`)
      .catch(({ message }) => message)
    expect(failure).toContain('***')
    await p.reopen()
    expect(filesIn(p.directory).filter((path) => readFileSync(path).includes(secret))).toEqual([
      join(p.directory, 'config.yaml'),
    ])
    expect([failure, ...outputs.map(({ output }) => output)].filter((text) => text.includes(secret))).toEqual([])
  },
)

test.each(WAREHOUSES)(
  'on %s, a credential that a variable carries reaches the warehouse as text, and nothing else',
  async (warehouse) => {
    const secret = "o'neil\\$&-7731"
    const config = `variables: {salt: {{ env_var('SALT_SECRET') | tojson }}, order: {{ env_var('SORT_KEY') }}}`
    const p = await siteOn(warehouse, { config })
    p.write('.env', `SALT_SECRET=${secret}\nSORT_KEY=length_of`)
    p.model('a', 'kind FULL', 'SELECT LENGTH(@salt) AS @{order}')
    p.write(
      'models/b.ts',
      "import { defineModel } from 'weft'\nexport default defineModel({ name: 'm.b', kind: 'FULL', columns: { n: 'INT' }, rows: ({ variable }) => [{ n: variable('salt').length }] })",
    )
    const proposal = await p.plan(3)
    await p.succeed(proposal)
    await p.run(4)
    expect(await p.sql('SELECT length_of, n FROM m.a CROSS JOIN m.b')).toEqual(['14,14'])
    const cached = filesIn(join(p.directory, '.cache')).map((path) => readFileSync(path))
    expect(JSON.stringify([proposal, await weft.exportState(p.workspace)]) + Buffer.concat(cached)).not.toContain(
      'neil',
    )

    await p.reopen()
    p.write('.env', 'SALT_SECRET=another\nSORT_KEY=length_of')
    await expect(p.run(5)).rejects.toThrow('SALT_SECRET has another value')
    await p.deploy(4)
    expect(await p.sql('SELECT length_of, n FROM m.a CROSS JOIN m.b')).toEqual(['7,7'])
  },
)
