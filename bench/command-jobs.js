import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { BenchError, prints } from './measure.js'
import { APPLY, CLOCK, jobsOf, projectsOf } from './projects.js'

const JANUARY = ['--start', '2024-01-01', '--end', '2024-01-31', ...CLOCK]

const read = (project, file) => readFileSync(join(project.path, file), 'utf8')
const fileOf = (model) => `models/${model.replace('.', '/')}.sql`
const tableOf = (model) => model.split('.')[1]
const writes = (project, file, word) => () => prints(word)(read(project, file))

function expect(holds, fault) {
  if (!holds) throw new BenchError(fault)
}

/**
 * A job on the deployed project, whose cache is warm. `describe` is given the project, its first staging model and its
 * last mart. It gives the arguments and a check, and may give a change to make first and an answer to type.
 */
const job = (title, describe, { weftOnly = false, state = (project) => project.deployed() } = {}) => [
  title,
  async (project) => {
    if (weftOnly && !project.isWeft) return undefined
    await state(project)
    const { args, check, change, ...more } = describe(
      project,
      project.modelsIn('staging')[0],
      project.modelsIn('marts').at(-1),
    )
    const before = async () => {
      await state(project)
      await change?.()
    }
    return project.trial(args, before, check, more)
  },
]

const withDev = (project) =>
  project.restore('dev', async () => {
    await project.editRoot()
    project.run('plan', 'dev', ...APPLY, ...CLOCK)
  })

const formatted = (project) =>
  project.restore('formatted', async () => {
    await project.deployed()
    project.run('format')
  })

const withMetric = (project) =>
  project.restore('metric', async () => {
    await project.deployed()
    project.write('metrics/rows.sql', `METRIC (name n, expression COUNT(${project.modelsIn('marts').at(-1)}.id));`)
  })

const sourceCount = ({ models }) => Math.ceil(models / 10)

/** One more model for each ten, each reading a table of twenty columns that nothing declares. */
const withSources = (project) =>
  project.restore('sources', async () => {
    await project.deployed()
    const columns = Array.from({ length: 20 }, (_, i) => `${i} AS column_${i}`).join(', ')
    const tables = Array.from({ length: sourceCount(project) }, (_, i) => `source_${i}`)
    const creates = tables.map((table) => `CREATE TABLE landing.${table} AS SELECT ${columns}`)
    await project.sql(['CREATE SCHEMA landing', ...creates].join(';'))
    for (const table of tables)
      project.write(`models/${table}.sql`, `MODEL (name copies.${table});\nSELECT column_0 FROM landing.${table}`)
  })

const EXPORT = ['state', 'export', '-o', 'state.json', '--no-confirm']

const withExport = (project) =>
  project.restore('export', async () => {
    await project.deployed()
    project.run(...EXPORT)
    await project.sql(`DROP SCHEMA ${project.isWeft ? 'weft' : 'sqlmesh'} CASCADE`)
  })

const JOBS = {
  lint: job('lint, every rule', (project) => ({
    args: ['lint'],
    change: () => appendFileSync(join(project.path, 'config.yaml'), 'linter: {enabled: true, warn_rules: ALL}\n'),
    check: prints('nomissingaudits'),
  })),
  format: job('format every file', (project) => {
    const texts = () =>
      project
        .modelsIn('intermediate')
        .map((model) => read(project, fileOf(model)))
        .join()
    const before = texts()
    return { args: ['format'], check: () => expect(texts() !== before, 'Nothing was formatted.') }
  }),
  'format-check': job(
    'format --check after format',
    // SQLMesh formats some files differently the second time.
    ({ isWeft }) => ({ args: ['format', '--check'], exits: isWeft ? [0] : [0, 1] }),
    { state: formatted },
  ),
  lineage: job(
    'lineage of a root column',
    (_, root) => ({ args: ['lineage', `${root}.id`], check: prints('intermediate.') }),
    { weftOnly: true },
  ),
  dag: job('dag', (project, _, mart) => ({
    args: ['dag', 'dag.html'],
    check: writes(project, 'dag.html', tableOf(mart)),
  })),
  rewrite: job(
    'rewrite a query of a metric',
    (_, __, mart) => ({
      args: ['rewrite', 'SELECT status, METRIC(n) FROM __semantic.__table GROUP BY status'],
      check: prints(tableOf(mart)),
    }),
    { state: withMetric },
  ),
  metrics: job('metrics query', () => ({ args: ['metrics', 'query', 'n', '-d', 'status'], check: prints('paid') }), {
    weftOnly: true,
    state: withMetric,
  }),
  create_test: job('create_test', (project, root) => {
    const [seed] = read(project, fileOf(root)).match(/raw\.\w+/)
    const times = ['--var', 'start', '2024-01-01', '--var', 'end', '2024-01-31']
    return {
      args: [
        'create_test',
        root,
        '--query',
        seed,
        `SELECT * FROM ${seed} LIMIT 10`,
        ...times,
        '--path',
        'test_made.yaml',
      ],
      check: writes(project, 'tests/test_made.yaml', 'outputs'),
    }
  }),
  audit: job('audit every model', () => ({ args: ['audit', ...JANUARY], check: prints('unique_values') })),
  create_external_models: job(
    'create_external_models',
    (project) => ({
      args: ['create_external_models', '--strict'],
      check: writes(project, 'external_models.yaml', `source_${sourceCount(project) - 1}`),
    }),
    { state: withSources },
  ),
  table_diff: job(
    'table_diff of one model',
    (project) => {
      const [model] = project.makeProject('--edit', 'root-change-one-column').split(':')
      return { args: ['table_diff', 'prod:dev', model], check: prints('120') }
    },
    { state: withDev },
  ),
  'table_diff-all': job(
    'table_diff of every model',
    () => ({ args: ['table_diff', 'prod:dev', '-m', '*'], check: prints('120') }),
    { state: withDev },
  ),
  table_name: job('table_name', (_, __, mart) => ({
    args: ['table_name', mart],
    check: prints(`marts__${tableOf(mart)}__`),
  })),
  'state-export': job('state export', (project, _, mart) => ({
    args: EXPORT,
    check: writes(project, 'state.json', tableOf(mart)),
  })),
  'state-import': job(
    'state import',
    (project) => ({
      args: ['state', 'import', '-i', 'state.json', '--no-confirm'],
      check: () => prints('prod')(project.run('environments')),
    }),
    { state: withExport },
  ),
  clean: job('clean', (project) => ({
    args: ['clean'],
    check: () => expect(!existsSync(join(project.path, '.cache')), 'The cache is still there.'),
  })),
  destroy: job('destroy', (project) => ({
    args: ['destroy'],
    input: 'y\n',
    check: async () => expect((await project.countViews()) === 0, 'Views are still there.'),
  })),
  completion: job(
    "complete a model's name",
    (_, __, mart) => ({ args: ['__complete', '--', 'render', 'marts.'], check: prints(mart) }),
    { weftOnly: true },
  ),
}

export const commandJobs = (models, options) => jobsOf(JOBS, projectsOf(models, options))
