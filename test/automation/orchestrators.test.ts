import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv/dist/2020.js'
import addFormats from 'ajv-formats'
import { expect, test } from 'vitest'
import { createProgram } from '../../apps/cli/src/program.ts'
import { Folder, ON_DUCKDB, SHOP_IN_DBT } from '../support/folder.ts'
import { httpListener } from '../support/listeners.ts'
import { hasPostgres, postgresDatabase } from '../warehouses/sites.ts'

const NOW = '--execution-time 2024-06-10'
const lines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

/** The published schemas are not Weft's to ship. WEFT_SCHEMAS names a folder of them, and then all is checked against those too. */
function checkPublished(id, value) {
  const folder = process.env.WEFT_SCHEMAS
  if (!folder) return
  const ajv = addFormats(
    new Ajv({
      strict: false,
      schemas: readdirSync(folder).map((file) => JSON.parse(readFileSync(join(folder, file), 'utf8'))),
    }),
  )
  expect(ajv.validate(id, value), JSON.stringify(ajv.errors?.slice(0, 20))).toBe(true)
}

function checkLineage(event) {
  checkPublished(event.schemaURL, event)
  for (const { facets = {} } of [event.run, event.job, ...event.outputs])
    for (const facet of Object.values(facets)) checkPublished(facet._schemaURL, facet)
}

const checkArtifact = (artifact) => checkPublished(artifact.metadata.dbt_schema_version, artifact)

test('every command takes --format json, and then prints one JSON value', async () => {
  const [own, dbt, empty] = [Folder.of('bikeshare'), new Folder(SHOP_IN_DBT), new Folder()]
  await own.run(['git', 'init', '--quiet'])
  await own.ok(`plan --out plan.json ${NOW}`)
  const queries = [
    'fetchdf|SELECT 1',
    'rewrite|SELECT METRIC(revenue_per_trip)',
    'create_test|staging.stations|-q|raw.stations|SELECT * FROM raw.stations',
  ].map((line) => line.split('|'))
  const commands = [
    [
      own,
      [
        'apply plan.json',
        `plan dev ${NOW}`,
        `run ${NOW}`,
        'revert',
        'check_intervals',
        'test',
        'audit',
        'render staging.trips',
        'evaluate raw.passes',
        'diff',
        'info',
        ...queries,
      ],
    ],
    [
      own,
      [
        'lineage staging.trips',
        'dag d.html',
        'metrics list',
        'metrics query revenue_per_trip',
        'docs build',
        'lint',
        'format --check',
        'environments',
        'history',
        'invalidate dev',
        'janitor',
      ],
    ],
    [
      own,
      [
        'create_external_models',
        'pull --from none',
        'table_diff prod:prod staging.trips',
        'table_name staging.trips',
        'state export -o s.json',
        'state import -i s.json',
        'migrate',
        'rollback',
      ],
    ],
    [own, ['manifest', 'ci init', 'ci github', 'ci gitlab', 'ui --port 99999', 'clean', 'destroy --no-confirm']],
    [dbt, ['deps', 'adopt', 'run-operation in_euros --args {"cents":1}', 'source freshness', 'convert']],
    [empty, ['completion bash', 'schema tests', 'init']],
  ]
  const [ran, faults] = [[], {}]
  for (const [folder, all] of commands)
    for (const words of all.map((line) => (Array.isArray(line) ? line : line.split(' ')))) {
      const { stdout, text } = await folder.weft([...words, '--format', 'json'])
      expect(() => JSON.parse(stdout), `${words}: ${text}`).not.toThrow()
      ran.push(words.join(' '))
      if (JSON.parse(stdout).errors) faults[words[0]] = JSON.parse(stdout).errors[0].code
    }
  expect(Object.keys(faults)).toEqual(['revert', 'invalidate', 'pull', 'rollback', 'ci', 'ui'])
  expect(Object.values(faults)).not.toContain('internal')
  const leaves = (command, path = []) =>
    command.commands.flatMap((one) =>
      one.commands.length > 0 ? leaves(one, [one.name()]) : [...path, one.name()].join(' '),
    )
  expect(leaves(createProgram()).filter((name) => !ran.some((line) => `${line} `.startsWith(`${name} `)))).toEqual([
    'lsp',
    '__complete',
  ])
}, 120_000)

test('a run gives events, run results and OpenLineage events that agree with the manifest', async () => {
  const [folder, http] = [Folder.of('bikeshare'), await httpListener()]
  folder.edit('models/marts/daily_revenue.sql', 'min_v := 0', 'min_v := 1000')
  const manifest = JSON.parse(await folder.ok('manifest'))
  checkArtifact(manifest)
  const idOf = (name) => Object.values(manifest.nodes).find(({ meta }) => meta?.weft.name === name).unique_id
  expect(manifest.parent_map[idOf('marts.weekly_summary')]).toEqual([
    idOf('marts.daily_revenue'),
    idOf('marts.daily_ridership'),
  ])
  expect(manifest.child_map[idOf('marts.weekly_summary')]).toEqual([
    expect.stringMatching(/^exposure\..*monday_meeting$/),
  ])

  const env = { OPENLINEAGE_URL: http.url, OPENLINEAGE_API_KEY: 'key', OPENLINEAGE_NAMESPACE: 'bikes' }
  const { status, stdout } = await folder.weft(
    `plan --auto-apply ${NOW} --events - --run-results r.json --openlineage l.jsonl`,
    env,
  )
  const events = lines(stdout)
  expect([status, events[0].event, events.at(-1)]).toEqual([
    1,
    'began',
    expect.objectContaining({ event: 'ended', exitCode: 1, promoted: false }),
  ])
  expect(events).toContainEqual(
    expect.objectContaining({
      event: 'done',
      model: 'staging.trips',
      start: '2024-06-03T00:00:00.000Z',
      end: '2024-06-10T00:00:00.000Z',
    }),
  )

  const results = JSON.parse(folder.read('r.json'))
  checkArtifact(results)
  const statuses = Object.fromEntries(results.results.map(({ unique_id, status }) => [unique_id, status]))
  expect(Object.keys(statuses).sort()).toEqual(Object.keys(manifest.nodes).sort())
  expect(['staging.trips', 'marts.daily_revenue', 'marts.weekly_summary'].map((name) => statuses[idOf(name)])).toEqual([
    'success',
    'error',
    'skipped',
  ])
  expect(results.results.filter(({ status }) => status === 'fail')).toMatchObject([
    { unique_id: expect.stringContaining('accepted_range'), failures: 7 },
  ])

  const traced = lines(folder.read('l.jsonl'))
  for (const event of traced) checkLineage(event)
  expect(http.requests.map(({ path, headers, body }) => [path, headers.authorization, body])).toEqual(
    traced.map((event) => ['/api/v1/lineage', 'Bearer key', event]),
  )
  const [start, end] = traced.filter(({ job }) => job.name === 'prod.marts.daily_revenue')
  expect([start.eventType, end.eventType, end.run.runId]).toEqual(['START', 'FAIL', start.run.runId])
  expect(end.outputs[0].facets.columnLineage.fields.revenue.inputFields).toMatchObject([
    { name: 'bikeshare.staging.trips', field: 'fare' },
  ])
})

test("a dbt project's manifest and results have the ids that dbt gives", async () => {
  const folder = new Folder(SHOP_IN_DBT)
  const manifest = JSON.parse(await folder.ok('manifest'))
  await folder.ok('plan --auto-apply --run-results r.json')
  const results = JSON.parse(folder.read('r.json'))
  for (const artifact of [manifest, results, JSON.parse(await Folder.of('library').ok('manifest'))])
    checkArtifact(artifact)
  // From dbt-core 1.11's own manifest of this project.
  const parents = {
    'model.shop.orders': ['seed.shop.sales'],
    'model.shop.totals': ['model.shop.orders'],
    'seed.shop.sales': [],
    'test.shop.not_null_orders_amount.106140f9fd': ['model.shop.orders'],
  }
  expect(manifest.parent_map).toEqual({ ...parents, 'source.shop.crm.people': [] })
  expect(results.results.map(({ unique_id }) => unique_id).sort()).toEqual(Object.keys(parents))
})

test.skipIf(!hasPostgres)(
  'workers share a saved plan by model and by step, and only the whole of it promotes',
  async () => {
    const daily = (name, from) =>
      `MODEL (name m.${name}, kind INCREMENTAL_BY_TIME_RANGE (time_column d, batch_size 1));\nSELECT ${from}`
    const folder = new Folder({
      'config.yaml': ON_DUCKDB.replace(/\{type.*/, JSON.stringify(await postgresDatabase())),
      'models/a.sql': daily('a', '@end_date AS d, 1 AS n'),
      ...Object.fromEntries(
        ['b', 'c'].map((name) => [
          `models/${name}.sql`,
          daily(name, 'd, n FROM m.a WHERE d BETWEEN @start_date AND @end_date'),
        ]),
      ),
    })
    const done = async (args) =>
      JSON.parse(await folder.ok(`${args} --format json`)).done.map(
        ({ model, start }) => `${model} ${start.slice(8, 10)}`,
      )
    await folder.ok('plan --out p.json --execution-time 2024-01-03')
    expect(await folder.weft('apply p.json --model m.b')).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('Earlier steps of m.a'),
    })
    expect(await folder.weft('apply p.json --step 1')).toMatchObject({ status: 3 })
    expect([
      await done('apply p.json --step 0'),
      await done('apply p.json --step 0'),
      await done('apply p.json --model m.a'),
    ]).toEqual([['m.a 01'], [], ['m.a 02']])
    expect(await Promise.all(['b', 'c'].map((name) => done(`apply p.json --model m.${name}`)))).toEqual([
      ['m.b 01', 'm.b 02'],
      ['m.c 01', 'm.c 02'],
    ])
    expect(JSON.parse(await folder.ok('environments --format json'))).toEqual([])
    expect(JSON.parse(await folder.ok('apply p.json --format json'))).toMatchObject({ done: [], promoted: true })
    const run = (name) => done(`run --model m.${name} --execution-time 2024-01-04`)
    expect([await run('b'), await run('a'), await run('b')]).toEqual([[], ['m.a 03'], ['m.b 03']])
    expect(await folder.rows('SELECT (SELECT SUM(n) FROM m.b), (SELECT SUM(n) FROM m.c)')).toEqual(['3,2'])
  },
)

test('a plan in Markdown applies nothing, and compares with an environment', async () => {
  const folder = Folder.of('bikeshare')
  await folder.ok(`plan --auto-apply ${NOW}`)
  folder.edit('models/marts/daily_revenue.sql', 'COUNT(*)', 'COUNT(*) + IF(COUNT(*) > 2, 1, 0)')
  await folder.ok(`plan pr --auto-apply ${NOW}`)
  const markdown = await folder.ok(`plan --format markdown --data-diff pr --auto-apply ${NOW}`)
  expect(markdown).toMatch(
    /^## Weft\n\n\*\*2 models change in prod.*\| marts.daily_revenue \| 7 \| 7 \| 0 \| 7 \| 0 \| 0 \| trips \(7\) \|/s,
  )
  expect(JSON.parse(await folder.ok('history --format json'))).toHaveLength(1)
})
