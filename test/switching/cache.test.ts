import { expect, test } from 'vitest'
import { checkWarmPlans } from '../../packages/core/test/support/edits.ts'
import { dbtProject } from './support.ts'

const either = (text, ...values) => values.map((value) => text.replace('?', value))

const VARIANTS = {
  'dbt_project.yml': [
    'name: p\nprofile: p\nvars: {n: 1}\nmodels: {+materialized: view }',
    'name: p\nprofile: p\nvars: {n: 2}\nmodels: {+materialized: view }',
    'name: p\nprofile: p\nvars: {n: 1}\nmodels: {+materialized: table}',
  ],
  $WEFT_REGION: ['eu', 'us'],
  'seeds/s.csv': ['id,v\n1,2\n', 'id,v\n1,3\n', 'id,v\n1,x\n', null],
  'macros/more.sql': either('{% macro more(x) %}{{ x }} + ?{% endmacro %}', 1, 2),
  'models/a.sql': either("select {{ more('id') }} as id, {{ var('n') }} as ? from {{ ref('s') }}", 'n', 'm'),
  'models/b.sql': either("select *, '{{ env_var(\"WEFT_REGION\") }}' as region from {{ ref('?') }}", 'a', 's'),
  'models/schema.yml': either('models: [{name: a, columns: [{name: id, data_tests: [?]}]}]', 'unique  ', 'not_null'),
}

test('after any edits of a dbt project, a warm cache gives the plan that no cache gives', async () => {
  expect(await checkWarmPlans(dbtProject(), VARIANTS, 4)).toBeGreaterThan(6)
}, 600_000)
