import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { installPackages, runOperation, sourceFreshness } from '../../packages/dbt/src/index.ts'
import { dbtProject } from './support.ts'

describe('deps', () => {
  const packageIn = (site, folder, name, answer) =>
    site.writeAll({
      [`${folder}/dbt_project.yml`]: `name: ${name}`,
      [`${folder}/macros/m.sql`]: `{% macro answer() %}${answer}{% endmacro %}`,
    })

  /** A hub with one package, whose macro gives its own version. */
  async function hubFor(site, versions) {
    const server = createServer(({ url }, response) => {
      const release = (version) => [version, { version, packages: [], downloads: { tarball: `${address}/${version}` } }]
      if (url === '/api/v1/acme/tools.json')
        return response.end(JSON.stringify({ versions: Object.fromEntries(versions.map(release)) }))
      if (!versions.includes(url.slice(1))) return response.writeHead(404).end()
      packageIn(site, 'elsewhere/tools', 'tools', `'${url.slice(1)}'`)
      response.end(execFileSync('tar', ['-cz', '-C', join(site.directory, 'elsewhere'), 'tools']))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    const address = `http://127.0.0.1:${server.address().port}`
    return { DBT_PACKAGE_HUB_URL: address }
  }

  test('takes the newest version in range, and keeps it until asked to upgrade', async () => {
    const site = dbtProject({
      'packages.yml': 'packages: [{package: acme/tools, version: [">=1.0.0", "<2.0.0"]}]',
      'models/a.sql': 'select {{ tools.answer() }} as version',
    })
    await expect(site.deploy()).rejects.toThrow()
    const versions = ['1.2.0', '1.10.0', '1.11.0-b1', '2.0.0']
    const env = await hubFor(site, versions)
    await installPackages(site.directory, { env })
    await site.deploy()
    expect(await site.sql('FROM m.a')).toEqual(['1.10.0'])
    versions.push('1.12.0')
    expect(await installPackages(site.directory, { env })).toEqual([{ name: 'tools', version: '1.10.0' }])
    expect(await installPackages(site.directory, { env, upgrade: true })).toEqual([
      { name: 'tools', version: '1.12.0' },
    ])

    site.write('packages.yml', 'packages: [{package: acme/missing, version: 1.0.0}]')
    await expect(installPackages(site.directory, { env })).rejects.toThrow(/404/)
    expect(existsSync(join(site.directory, 'dbt_packages/tools/macros/m.sql'))).toBe(true)
  })

  test('takes a revision of a repository, and pins its commit', async () => {
    const site = dbtProject({
      'packages.yml': 'packages: [{git: ./repo, revision: v1}]',
      'models/a.sql': 'select {{ kit.answer() }} as n',
    })
    const git = (line) =>
      execFileSync('git', `-c user.name=t -c user.email=t@example.com ${line}`.split(' '), {
        cwd: join(site.directory, 'repo'),
        encoding: 'utf8',
      })
    packageIn(site, 'repo', 'kit', 1)
    for (const line of ['init -q', 'add .', 'commit -qm one', 'tag v1']) git(line)
    packageIn(site, 'repo', 'kit', 2)
    git('commit -qam two')
    await installPackages(site.directory)
    await site.deploy()
    expect(await site.sql('FROM m.a')).toEqual(['1'])
    expect(readFileSync(join(site.directory, 'package-lock.yml'), 'utf8')).toContain(git('rev-parse v1').trim())
  })
})

test.each([
  ['--select a', 'a'],
  ['--select b+', 'b c'],
  ['--select +b', 'a b'],
  ['--select 1+c', 'b c'],
  ['--select tag:daily', 'b d'],
  ['--select tag:daily,path:models/more', 'd'],
  ['--select p.more', 'd'],
  ['--select config.materialized:table', 'c'],
  ['--select +exposure:board', 'a b'],
  ['--exclude b+', 'a d'],
  ['--selector picked', 'b'],
])('audit %s checks %s', async (flags, names) => {
  const site = dbtProject({
    'models/a.sql': 'select 1 as n',
    'models/b.sql': "{{ config(tags=['daily']) }} select n from {{ ref('a') }}",
    'models/c.sql': "{{ config(materialized='table') }} select n from {{ ref('b') }}",
    'models/more/d.sql': "{{ config(tags='daily') }} select 1 as n",
    'models/all.yml': JSON.stringify({
      models: [...'abcd'].map((name) => ({ name, columns: [{ name: 'n', data_tests: ['unique'] }] })),
      exposures: [{ name: 'board', type: 'dashboard', owner: { name: 'Sales' }, depends_on: ["ref('b')"] }],
    }),
    'selectors.yml': 'selectors: [{name: picked, definition: {union: ["tag:daily", {exclude: [d]}]}}]',
  })
  await site.deploy()
  await site.workspace.close()
  const { output } = await site.command(`audit ${flags}`).ended
  expect(
    Array.from(output.matchAll(/unique_(\w)_n/g), ([, name]) => name)
      .sort()
      .join(' '),
    output,
  ).toBe(names)
})

test('an operation takes arguments, reads models and runs statements', async () => {
  const site = dbtProject({
    'models/a.sql': 'select 20 as n',
    'macros/m.sql': `{% macro keep(more) %}{% do run_query('create table m.kept as select n + ' ~ more ~ ' from ' ~ ref('a')) %}{{ log('kept', info=true) }}{% endmacro %}`,
  })
  await site.deploy()
  await runOperation(site.workspace, 'keep', { args: '{more: 2}' })
  expect([await site.sql('FROM m.kept'), site.logged]).toEqual([['22'], ['kept']])
  await expect(runOperation(site.workspace, 'kep')).rejects.toThrow(/No macro is named kep/)
})

test.each([
  ['2023-05-03 06:00', 'pass'],
  ['2023-05-03 18:00', 'warn'],
  ['2023-05-06', 'error'],
])('a source last loaded on 3 May is, at %s: %s', async (executionTime, status) => {
  const site = dbtProject({
    'models/a.sql': 'select 1 as n',
    'models/s.yml': `sources:
      - name: raw
        config: {loaded_at_field: 'cast(d as timestamp)', freshness: {warn_after: {count: 12, period: hour}, error_after: {count: 2, period: day}}}
        tables: [{name: events}, {name: unchecked, config: {freshness: null}}]`,
  })
  await site.events(3)
  expect(await sourceFreshness(site.workspace, { executionTime })).toMatchObject([{ source: 'raw.events', status }])
})
