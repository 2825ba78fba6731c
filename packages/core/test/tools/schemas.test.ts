import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Ajv from 'ajv'
import { expect, test } from 'vitest'
import { parse } from 'yaml'
import { driver } from '../../../adapter-duckdb/src/index.ts'
import * as weft from '../../src/index.ts'
import { newProject } from '../support/project.ts'

const ROOT = join(import.meta.dirname, '../../../..')
const KINDS = ['config', 'tests', 'external_models', 'exposures']
const ajv = new Ajv({ strictTypes: false })
const validators = Object.fromEntries(
  KINDS.map((kind) => [kind, ajv.compile(JSON.parse(weft.schemaText(kind, [driver])))]),
)

const faultsIn = (kind, text) =>
  validators[kind](parse(text, { merge: true })) ? '' : ajv.errorsText(validators[kind].errors)

test.each(KINDS)('schemas/%s.json is up to date; vitest -u writes it', async (kind) => {
  await expect(weft.schemaText(kind, [driver])).toMatchFileSnapshot(join(ROOT, `schemas/${kind}.json`))
})

function kindOf(text) {
  if (/^exposures:|depends_on:/m.test(text)) return 'exposures'
  if (/^ +(model|macro):/m.test(text)) return 'tests'
  return /^- name:/m.test(text) ? 'external_models' : 'config'
}

test('the sample project, the starter and the manual are valid', () => {
  const starter = newProject()
  starter.remove('config.yaml')
  weft.writeStarter({ directory: starter.directory, dialect: 'duckdb', connectionType: 'duckdb', empty: false })
  const read = (folder, ending) =>
    readdirSync(folder, { recursive: true })
      .filter((path) => ending.test(path) && !path.startsWith('library/'))
      .map((path) => readFileSync(join(folder, path), 'utf8'))
  const texts = [
    ...[join(ROOT, 'fixtures'), starter.directory].flatMap((folder) => read(folder, /\.ya?ml$/)),
    ...read(join(ROOT, 'docs'), /\.md$/).flatMap((page) =>
      Array.from(page.matchAll(/```yaml\n(.*?)```/gs), ([, text]) => text),
    ),
  ]
  expect(new Set(texts.map(kindOf))).toContain('tests')
  // A template with no quotes around it is not YAML until it is rendered.
  for (const text of texts) expect(faultsIn(kindOf(text), text.replace(/(?<=: )\{\{.*?\}\}/g, 'x')), text).toBe('')
})

const TEST = 't: {model: m.a, outputs: {query: [{id: 1}]}'

/** Whether Weft itself takes the file. */
async function isRead(kind, text) {
  const project = newProject(kind === 'config' ? text : '')
  project.model('a', '', 'SELECT 1 AS id')
  if (kind !== 'config') project.write(kind === 'tests' ? 'tests/test_a.yaml' : `${kind}.yaml`, text)
  try {
    const loaded = await project.workspace.load()
    if (kind === 'exposures') await project.plan(2)
    return kind !== 'tests' || (await weft.test(project.workspace, loaded))[0].status === 'passed'
  } catch (error) {
    if (error instanceof weft.WeftError) return false
    throw error
  }
}

test.each([
  ['config', 'gateways: {connection: {type: duckdb}}', true],
  ['config', 'gateways: {a: {connection: {type: duckdb, database: a.db}}, b: }', true],
  ['config', 'gateways: {a: {conection: {type: duckdb}}}', false],
  ['config', 'gateways: {a: {connection: {type: duckdb, databse: a.db}}}', false],
  ['config', 'plan: {auto_apply: Yes}\nenvironment_suffix_target: TABLE\nbefore_all: SELECT 1', true],
  ['config', `plan: {auto_apply: "{{ env_var('CI', 'false') }}"}\nformat: {pad: '4'}\nlinter:`, true],
  ['config', 'plan: {auto_apply: maybe}', false],
  ['config', 'environment_suffix_target: view', false],
  ['config', 'format: {pad: -1}', false],
  ['config', 'users: [{email: a@example.com}]', false],
  ['config', 'variables: [a]', false],
  ['config', 'modle_defaults: {}', false],
  ['tests', `${TEST}}`, true],
  ['tests', 't: {model: m.a, outputs: {partial: true, query: {format: csv, rows: "id\\n1"}}}', true],
  ['tests', `${TEST}, input: {}}`, false],
  ['tests', 't: {outputs: {query: []}}', false],
  ['tests', 't: {model: m.a, outputs: {query: {row: []}}}', false],
  ['tests', 't: {model: m.a, outputs: {query: [1]}}', false],
  ['external_models', '', true],
  [
    'external_models',
    '- {name: raw.a, columns: {id: INT}, audits: [{name: not_null, columns: "[id]"}], grain: id}',
    true,
  ],
  ['external_models', '- {columns: {id: INT}}', false],
  ['external_models', '- {name: raw.a, columns: [id]}', false],
  ['external_models', '- {name: raw.a, colums: {}}', false],
  ['exposures', 'version: 2\nexposures: [{name: board, depends_on: [m.a], owner: {name: Ops}}]', true],
  ['exposures', '- {name: board, type: dashboard, depends_on: m.a}', true],
  ['exposures', '- {name: board, type: poster, depends_on: m.a}', false],
  ['exposures', 'exposures: [{depends_on: m.a}]', false],
])('the schema of %s agrees with its reader on %j', async (kind, text, isValid) => {
  expect([faultsIn(kind, text) === '', await isRead(kind, text)]).toEqual([isValid, isValid])
})
