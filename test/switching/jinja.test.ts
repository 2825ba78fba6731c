import { expect, test } from 'vitest'
import { modulesOf } from '../../packages/dbt/src/python/modules.ts'
import { BASE_FUNCTIONS } from '../../packages/dbt/src/template/functions.ts'
import { compiled } from '../../packages/dbt/src/template/macros.ts'
import { hostDecimal, JinjaError } from '../../packages/jinja/src/index.ts'
import { CONTEXT, DECIMAL, templates } from './jinja-grammar.js'
import recorded from './jinja-outcomes.json' with { type: 'json' }

function outcomeOf(text) {
  try {
    return compiled(text).render({
      ...BASE_FUNCTIONS,
      ...CONTEXT,
      dec: hostDecimal(DECIMAL),
      modules: modulesOf(Date.now),
    })
  } catch (error) {
    if (error instanceof JinjaError) return null
    throw error
  }
}

test('generated templates print what Jinja2 prints, and fail where it fails', () => {
  const { seed, outcomes } = recorded
  const wrong = templates(outcomes.length, seed)
    .map((text, i) => ({ text, jinja2: outcomes[i], weft: outcomeOf(text) }))
    .filter(({ jinja2, weft }) => jinja2 !== weft)
  expect(wrong.sort((a, b) => a.text.length - b.text.length).map((one) => JSON.stringify(one))).toEqual([])
  expect(outcomes.filter((text) => text !== null).length).toBeGreaterThan(outcomes.length / 2)
})
