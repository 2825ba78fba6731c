import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { selectModels } from '../../src/project/select.ts'
import { newProject, TestProject } from '../support/project.ts'

/** a → b → c, b → other.d, and "odd name" by itself. The audit reads c. */
function writeModels(project) {
  project.model('a', 'tags (Daily, finance)', 'SELECT 1 AS id')
  project.model('b', 'tags finance_eu', 'SELECT id FROM m.a')
  project.model('c', "tags (daily, 'two words')", 'SELECT id FROM m.b')
  project.write('models/d.sql', 'MODEL (name other.d); SELECT id FROM m.b')
  project.write('models/odd.sql', 'MODEL (name memory."odd name"); SELECT 1 AS id')
  project.write('audits/check.sql', 'AUDIT (name check_c, standalone true); SELECT * FROM m.c WHERE id < 0')
}

const picked = (selectors, { models, directory }) =>
  selectModels([selectors].flat(), models, { directory })
    .map((key) => models.get(key).object.name.replace(/[ _].*/, ''))
    .sort()
    .join(' ')

describe('selectors', () => {
  const project = new TestProject()
  let loaded: unknown
  beforeAll(async () => {
    writeModels(project)
    loaded = await project.workspace.load()
  })
  afterAll(() => project.dispose())

  test.each([
    ['m.b', 'b'],
    ['memory.m.b', 'b'],
    ['"M"."B"', 'b'],
    ['memory."odd name"', 'odd'],
    ['m.*', 'a b c'],
    ['*.d', 'd'],
    ['*the*', 'd'],
    ['memory.*', 'odd'],
    ['memory.other.*', 'd'],
    ['*', 'a b c check d odd'],
    ['tag:DAILY', 'a c'],
    ['tag:fin*', 'a b'],
    ['tag:"two words"', 'c'],
    ['resource_type:audit', 'check'],
    ['resource_type:model', 'a b c d odd'],
    ['+m.b', 'a b'],
    ['m.b+', 'b c check d'],
    ['+m.c+', 'a b c check'],
    ['+tag:finance_eu', 'a b'],
    ['^m.*', 'check d odd'],
    ['^m.b+', 'a odd'],
    ['^^m.a', 'a'],
    ['tag:daily & tag:finance', 'a'],
    ['m.a | other.d', 'a d'],
    ['other.d | m.* & ^tag:daily', 'b d'],
    ['^m.a & m.*', 'b c'],
    ['(other.d | m.a) & tag:daily', 'a'],
    ['+(m.b & tag:fin*)', 'a b'],
    ['(m.c|other.d)+', 'c check d'],
    [['m.a', 'other.*'], 'a d'],
  ])('%s picks %s', (selector, names) => {
    expect(picked(selector, loaded)).toBe(names)
  })

  test.each([
    ['m.nope', 'No model is named m.nope'],
    ['b', 'Did you mean m.b?'],
    ['tag:none', 'No model matches'],
    ['tags:daily', 'Did you mean tag?'],
    ['resource_type:seed', 'no resource type seed'],
    ['2+m.c', 'No model is named 2'],
    ...['m.c+1', 'm.a m.b', '(m.a', 'm.a)', 'm.a |', '& m.a', 'tag:', '', '()'].map((text) => [text, 'cannot be read']),
    [`${'('.repeat(50_000)}m.a`, 'nests at most'],
  ])('a faulty selector is explained (%#)', (selector, message) => {
    expect(() => picked(selector, loaded)).toThrow(message)
  })

  test('operators bind as !, && and || do in JavaScript', () => {
    const ATOMS = { 'm.a': 'a', 'm.*': 'a b c', 'tag:daily': 'a c', '+other.d': 'a b d' }
    const term = fc.tuple(fc.constantFrom('', '^'), fc.constantFrom(...Object.keys(ATOMS)))
    const chains = fc.array(fc.array(term, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 })
    fc.assert(
      fc.property(chains, (either) => {
        const text = either.map((both) => both.map((parts) => parts.join('')).join(' & ')).join(' | ')
        const holds = (name) =>
          either.some((both) => both.every(([not, atom]) => ATOMS[atom].split(' ').includes(name) === !not))
        const expected = ['a', 'b', 'c', 'check', 'd'].filter(holds)
        expect(picked([text, 'memory.*'], loaded)).toBe([...expected, 'odd'].join(' '))
      }),
      { seed: 1 },
    )
  })
})

test('git: picks what this branch changed, committed or not, in a project below the root', async () => {
  const project = newProject()
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: project.directory })
  const model = (name, value) =>
    project.write(`shop/models/${name}.sql`, `MODEL (name m.${name}); SELECT ${value} AS v`)
  project.write('shop/config.yaml', 'model_defaults: {dialect: duckdb}')
  for (const name of ['same', 'committed', 'edited', 'theirs']) model(name, 1)
  project.write('shop/models/seed.sql', "MODEL (name m.seed, kind SEED (path '../rows.csv'))")
  project.write('shop/rows.csv', 'v\n1\n')
  git('init', '-q', '-b', 'models')
  git('add', '.')
  git('commit', '-qm', 'start')
  git('branch', 'feature/x')
  model('theirs', 2)
  git('commit', '-qam', 'on the main branch')
  git('checkout', '-q', 'feature/x')
  model('committed', 2)
  git('commit', '-qam', 'on the feature')
  model('edited', 2)
  model('untracked', 1)
  project.write('shop/rows.csv', 'v\n2\n')
  const { constructor: Workspace, options } = project.workspace
  const loaded = await new Workspace({ ...options, directory: join(project.directory, 'shop') }).load()
  expect(picked('git:models', loaded)).toBe('committed edited seed untracked')
  expect(picked('git:HEAD & ^m.seed', loaded)).toBe('edited untracked')
  expect(() => picked('git:nope', loaded)).toThrow('cannot compare this project with nope')
  expect(() => picked('git:--stat', loaded)).toThrow('cannot compare')
})
