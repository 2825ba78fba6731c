import { describe, expect, test } from 'vitest'
import * as weft from '../../packages/core/src/index.ts'
import { dbtOn, dbtProject, WAREHOUSES } from './support.ts'

const SOURCE = 'sources: [{name: raw, tables: [{name: events, config: {event_time: d}}]}]'
const FROM = "from {{ source('raw', 'events') }}"
const incremental = (config, columns = 'id, d, v') =>
  `{{ config(materialized='incremental', ${config}) }} select ${columns} ${FROM} {% if is_incremental() %} where id >= 2 {% endif %}`

async function withEvents(type, files, settings = '') {
  const site = await dbtOn(type, { 'models/sources.yml': SOURCE, ...files }, settings)
  site.now = Date.UTC(2023, 4, 3, 12)
  await site.events(3)
  return site
}

const CHANGE = "UPDATE raw.events SET v = 2 WHERE TRUE; INSERT INTO raw.events VALUES (3, DATE '2023-05-04', 2)"
const rowsOf = (site, table = 'm.a') => site.sql(`SELECT id, v FROM ${table} ORDER BY 1, 2`)

describe.each(WAREHOUSES)('on %s', (type) => {
  const replacing = type === 'bigquery' ? 'merge' : 'delete+insert'
  test.each([
    ["unique_key='id', incremental_strategy='merge'", ['0,1', '1,1', '2,2', '3,2']],
    [`unique_key=['id', 'd'], incremental_strategy='${replacing}'`, ['0,1', '1,1', '2,2', '3,2']],
    ["unique_key='id', incremental_strategy='merge', merge_update_columns=['d']", ['0,1', '1,1', '2,1', '3,2']],
    ["tags='keyless'", ['0,1', '1,1', '2,1', '2,2', '3,2']],
  ])('an incremental model with %s', async (config, rows) => {
    const site = await withEvents(type, { 'models/a.sql': incremental(config) })
    await site.deploy()
    await site.sql(CHANGE)
    await site.run()
    expect(await rowsOf(site)).toEqual(rows)
  })

  test('a microbatch reads only the rows of its batches', async () => {
    const partition = type === 'bigquery' ? ", partition_by={'field': 'd', 'data_type': 'date'}" : ", unique_key='id'"
    const site = await withEvents(type, {
      'models/a.sql': `{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='d', begin='2023-05-01', batch_size='day', lookback=1${partition}) }} select id, d, v ${FROM}`,
    })
    await site.deploy()
    expect(await rowsOf(site)).toEqual(['0,1', '1,1', '2,1'])
    await site.sql(CHANGE.replace('TRUE', 'id <> 1'))
    site.now += 86_400_000
    await site.run()
    expect(await rowsOf(site)).toEqual(['0,1', '1,1', '2,2', '3,2'])
  })

  test('a snapshot closes the rows that changed', async () => {
    const site = await withEvents(type, {
      'snapshots/s.sql': `{% snapshot s %}{{ config(unique_key='id', strategy='check', check_cols=['v']) }} select id, v ${FROM} {% endsnapshot %}`,
    })
    await site.deploy()
    await site.sql('UPDATE raw.events SET v = 2 WHERE id = 1')
    await site.run()
    expect(await rowsOf(site, 'm.s WHERE dbt_valid_to IS NULL')).toEqual(['0,1', '1,2', '2,1'])
    expect(await rowsOf(site, 'm.s WHERE dbt_valid_to IS NOT NULL')).toEqual(['1,1'])
  })

  test('a macro queries a parent while its model renders, and a seed loads', async () => {
    const site = await withEvents(type, {
      'seeds/names.csv': 'name,n\nleft,1\nright,2\n',
      'models/a.sql': `{{ config(materialized='table') }} {% set found = run_query('select name, n from ' ~ ref('names') ~ ' order by n') %}
        select 0 as id {% for row in found or [] %}, {{ row[1] * 10 }} as to_{{ row[0] }}{% endfor %}`,
    })
    await site.deploy()
    expect(await site.sql('SELECT to_right, to_left FROM m.a')).toEqual(['20,10'])
  })

  test("an edit in development leaves prod's rows alone", async () => {
    const site = await withEvents(type, { 'models/a.sql': incremental("unique_key='id'") })
    await site.deploy()
    site.write('models/a.sql', incremental("unique_key='id'", 'id, d, v + 6 as v'))
    await site.deploy({ environment: 'dev' })
    expect(await rowsOf(site, 'm__dev.a WHERE id = 2')).toEqual(['2,7'])
    expect(await rowsOf(site)).toEqual(['0,1', '1,1', '2,1'])
  })
})

test.each([
  ["incremental_strategy='insert_overwrite'", ''],
  ["incremental_strategy='insert_overwrite'", ", 'copy_partitions': true"],
  ["incremental_strategy='insert_overwrite'", ", 'time_ingestion_partitioning': true"],
])('BigQuery replaces the partitions that a run gives: %s%s', async (strategy, more) => {
  const config = `${strategy}, partition_by={'field': 'd', 'data_type': 'date'${more}}`
  const site = await withEvents('bigquery', { 'models/a.sql': incremental(config) })
  await site.deploy()
  await site.sql(CHANGE)
  await site.run()
  expect(await rowsOf(site)).toEqual(['0,1', '1,1', '2,2', '3,2'])
})

describe('a new column in an incremental model', () => {
  async function edited(mode) {
    const config = `unique_key='id', on_schema_change='${mode}'`
    const site = await withEvents('duckdb', { 'models/a.sql': incremental(config) })
    await site.deploy()
    site.write('models/a.sql', incremental(config, 'id, d, v, 5 as w'))
    return site
  }

  test('is filled from then on', async () => {
    const site = await edited('append_new_columns')
    await site.deploy()
    await site.run()
    expect(await site.sql('SELECT w FROM m.a ORDER BY id')).toEqual(['null', 'null', '5'])
  })

  test('is refused where the model says so, until a full refresh', async () => {
    const site = await edited('fail')
    await expect(site.deploy()).rejects.toThrow(/\bw\b/)
    await site.deploy({ fullRefresh: true })
    expect(await site.sql('SELECT w FROM m.a')).toEqual(['5', '5', '5'])
  })
})

describe('tests', () => {
  const tested = (config) =>
    dbtProject({
      'models/a.sql': 'select 1 as id union all select 1 union all select 2',
      'models/a.yml': `models: [{name: a, columns: [{name: id, data_tests: [{unique: {config: {${config}}}}]}]}]`,
    })

  test('one that fails keeps the model from its readers', async () => {
    const site = tested('')
    await expect(site.deploy()).rejects.toThrow(/unique_a_id/)
    expect(await site.objects('m')).toEqual([])
  })

  test.each(['severity: warn', 'where: id = 2', 'error_if: ">1"', 'enabled: false'])(
    '%s lets it pass',
    async (config) => {
      const site = tested(config)
      await site.deploy()
      expect(await site.objects('m')).toEqual(['m.a'])
    },
  )

  test('store_failures keeps the rows', async () => {
    const site = tested('severity: warn, store_failures: true')
    await site.deploy()
    expect(await site.sql('SELECT unique_field, n_records FROM m_dbt_test__audit.unique_a_id')).toEqual(['1,2'])
  })
})

test('a contract refuses other columns, and its constraints hold', async () => {
  const site = dbtProject({
    'models/a.sql': "{{ config(materialized='table') }} select 1 as id, 2 as extra",
    'models/a.yml':
      'models: [{name: a, config: {contract: {enforced: true}}, columns: [{name: id, data_type: int, constraints: [{type: not_null}]}]}]',
  })
  expect((await site.command('plan --auto-apply').ended).output).toMatch(/audit contract.*extra/s)
  site.write('models/a.sql', "{{ config(materialized='table') }} select cast(null as int) as id")
  await expect(site.deploy()).rejects.toThrow(/not_null/)
})

test('sql_header runs before the query', async () => {
  const site = dbtProject({
    'models/a.sql':
      "{{ config(materialized='table') }}{% call set_sql_header(config) %} create or replace temp macro twice(x) as 2 * x; {% endcall %} select twice(4) as n",
  })
  await site.deploy()
  expect(await site.sql('FROM m.a')).toEqual(['8'])
})

test('native models and dbt models read each other', async () => {
  const site = dbtProject({
    'models/a.sql': 'select {{ var("n", 1) }} as n',
    'models/b.sql': 'MODEL (name m.b, kind FULL); SELECT n + 1 AS n FROM m.a',
    'models/c.sql': "select n * 10 as n from {{ ref('b') }}",
  })
  await site.deploy()
  expect(await site.sql('FROM m.c')).toEqual(['20'])
})

test('only the readers of a changed column are rebuilt', async () => {
  const site = dbtProject(
    {
      'models/a.sql': 'select 1 as x, 1 as y',
      'models/of_x.sql': "select x, random() as r from {{ ref('a') }}",
      'models/of_y.sql': "select y from {{ ref('a') }}",
    },
    'models: {+materialized: table}',
  )
  await site.deploy()
  const before = await site.sql('FROM m.of_x')
  site.write('models/a.sql', 'select 1 as x, 2 as y')
  await site.deploy()
  expect([await site.sql('FROM m.of_x'), await site.sql('FROM m.of_y')]).toEqual([before, ['2']])
})

test('an error that a model raises stops only that model', async () => {
  const site = dbtProject({
    'models/a.sql': 'select 1 as n',
    'models/b.sql': "{% if execute %}{{ exceptions.raise_compiler_error('Not here.') }}{% endif %} select 1 as n",
  })
  await site.deploy({ select: ['a'] })
  expect(await site.objects('m')).toEqual(['m.a'])
  await expect(site.deploy()).rejects.toThrow(/Not here/)
})

test('a seed that filled a source stays when it is disabled', async () => {
  const site = dbtProject({
    'seeds/sample.csv': 'n\n4\n',
    'models/s.yml': 'sources: [{name: m, tables: [{name: sample}]}]',
    'models/a.sql': "select n from {{ source('m', 'sample') }}",
  })
  await site.deploy()
  site.write('dbt_project.yml', 'name: p\nprofile: p\nseeds: {+enabled: false}')
  site.write('models/b.sql', "select n + 1 as n from {{ source('m', 'sample') }}")
  await site.deploy()
  expect(await site.sql('FROM m.sample, m.a, m.b')).toEqual(['4,4,5'])
})

test('an analysis is rendered and never built', async () => {
  const site = dbtProject({ 'models/a.sql': 'select 1 as n', 'analyses/look.sql': "select n from {{ ref('a') }}" })
  await site.deploy()
  expect(await weft.render(site.workspace, 'look')).toMatch(/select n from .*m\W+a/i)
  expect(await site.objects('m')).toEqual(['m.a'])
})

test.each([
  ['a ref to nothing', 'models/a.sql', "\nselect * from {{ ref('b') }}", /a\.sql.*\bb\b/s],
  ['an open block', 'models/a.sql', 'select 1\n{% if true %}', /a\.sql:2/],
  ['a model in Python', 'models/a.py', 'def model(dbt, session): pass', /a\.py.*Python/s],
  ['an unknown materialization', 'models/a.sql', "{{ config(materialized='odd') }} select 1", /a\.sql.*odd/s],
  ['a secret', 'models/a.sql', "select '{{ env_var('DBT_ENV_SECRET_X') }}'", /a\.sql.*secret/s],
  ['endless recursion', 'models/a.sql', '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}', /a\.sql.*recursion/s],
  ['another file', 'models/a.sql', "{% include 'profiles.yml' %}", /a\.sql.*no template named/s],
  ["JavaScript's objects", 'models/a.sql', "{{ ref.constructor('return 1')() }}", /a\.sql.*constructor/s],
])('%s is an error that names the file', async (_, file, text, message) => {
  const { code, output } = await dbtProject({ [file]: text }).command('plan --auto-apply').ended
  expect(output).toMatch(message)
  expect(output).not.toMatch(/\n\s+at /)
  expect(code).not.toBe(0)
})
