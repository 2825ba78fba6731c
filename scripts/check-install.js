// Installs the committed tree outside the checkout as the README says, and uses it from there. --all adds the other ways.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { DuckDBInstance } from '@duckdb/node-api'
import { findChromium, launchBrowser, startUi } from './browser.js'
import { startEditor } from './language-client.js'
import { findPostgres, startPostgres } from './postgres.js'
import { root, withoutNpmInvocation } from './workspace.js'

const scratch = mkdtempSync(join(tmpdir(), 'weft-install-'))
const env = withoutNpmInvocation(process.env)

function run(cwd, command, args, input = '') {
  return execFileSync(command, args, { cwd, env, input, encoding: 'utf8', stdio: 'pipe', timeout: 300_000 })
}

/** Hands a fresh clone to `use`, and then removes it, so that an install cannot lean on it. */
function withClone(use) {
  const clone = join(scratch, 'clone')
  run(scratch, 'git', ['clone', '--quiet', root, clone])
  use(clone)
  rmSync(clone, { recursive: true })
}

function pack(clone) {
  return join(clone, run(clone, 'npm', ['pack', '--silent']).trim())
}

const ways = {
  'a tarball of a fresh clone': pack,
  'a tarball made after setup': (clone) => {
    run(clone, 'npm', ['run', 'setup'])
    return pack(clone)
  },
  'a git URL': (clone) => `git+${pathToFileURL(clone)}`,
}

async function withDuckdb(path, use) {
  const instance = await DuckDBInstance.create(path, { autoinstall_known_extensions: 'false' })
  const connection = await instance.connect()
  try {
    await use(async (sql) => (await connection.runAndReadAll(sql)).getRowsJS())
  } finally {
    connection.closeSync()
    instance.closeSync()
  }
}

async function checkWeft(command, project) {
  mkdirSync(project)
  run(project, command, ['init', 'duckdb'])
  const macro = "import { defineMacro } from 'weft'\nexport const one = defineMacro({ expand: (): number => 1 })"
  mkdirSync(join(project, 'macros'), { recursive: true })
  writeFileSync(join(project, 'macros/one.ts'), macro)
  writeFileSync(join(project, 'models/one.sql'), 'MODEL (name example.one); SELECT @one() AS one')
  run(project, command, ['plan', '--auto-apply'])
  const models = readdirSync(join(project, 'models'), { recursive: true }).filter((name) => name.endsWith('.sql'))
  assert.notEqual(models.length, 0, 'weft init wrote no model')
  await withDuckdb(join(project, 'db.db'), async (rows) => {
    const views = await rows('SELECT schema_name, view_name FROM duckdb_views() WHERE NOT internal')
    assert.ok(views.length >= models.length, `${models.length} models were deployed as ${views.length} views`)
    for (const [schema, view] of views) {
      assert.notDeepEqual(await rows(`FROM "${schema}"."${view}" LIMIT 1`), [], `${schema}.${view} has no rows`)
    }
  })
}

/** These are bundles of their own, which the command finds beside itself. */
async function checkParts(command, project) {
  run(project, command, ['docs', 'build', '--out', 'site'])
  assert.match(run(project, command, ['ci', 'init', 'github']), /weft\.yml/)
  const [server, browser] = [await startUi([command], { cwd: project, env }), await launchBrowser(findChromium())]
  try {
    for (const url of [server.url, pathToFileURL(join(project, 'site/index.html')).href]) {
      const page = await browser.newPage()
      await page.goto(url)
      await page.getByRole('link', { name: 'example.one' }).first().waitFor()
    }
  } finally {
    await Promise.all([browser.close(), server.stop()])
  }
  const editor = await startEditor([command], project, { env })
  await editor.type('models/one.sql', 'MODEL (name example.one); SELECT @two() AS one')
  assert.equal(await editor.stop(), 0)
  assert.match(editor.diagnostics.get('models/one.sql')[0].message, /@TWO is not a macro/)
}

async function checkTranspile(command) {
  const query = 'SELECT SAFE_DIVIDE(7, 2) AS `half`, SAFE_DIVIDE(7, 0) AS `nothing`'
  const translated = run(scratch, command, ['--from', 'bigquery', '--to', 'duckdb'], query)
  await withDuckdb(':memory:', async (rows) => assert.deepEqual(await rows(translated), [[3.5, null]]))
}

/** Type-checks and runs the manual's examples of the API, against the installed package. */
function checkLibrary(prefix) {
  const folder = join(prefix, 'lib')
  const examples = [...readFileSync(join(root, 'docs/api.md'), 'utf8').matchAll(/```ts\n(.*?)```/gs)]
  const source = examples.map(([, example]) => example).join('')
  cpSync(join(prefix, 'project'), join(folder, 'shop'), { recursive: true })
  for (const name of ['example.mts', 'example.mjs']) writeFileSync(join(folder, name), source)
  const types = ['--typeRoots', join(root, 'node_modules/@types'), '--types', 'node']
  run(folder, join(root, 'node_modules/.bin/tsc'), [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    ...types,
    'example.mts',
  ])
  const analysis = () => readFileSync(join(folder, 'shop/.cache/weft/analysis'))
  run(join(folder, 'shop'), join(prefix, 'bin/weft'), ['dag', 'dag.html'])
  const ofCommand = analysis()
  assert.match(run(folder, process.execPath, ['example.mjs']), /promoted\n.*SELECT/s)
  assert.ok(analysis().equals(ofCommand), "The library has replaced the command's cache.")
}

/** An adapter is found in the project, and beside the command. Without one, the error says how to get it. */
async function checkAdapters(prefix) {
  const [weft, project] = [join(prefix, 'bin/weft'), join(prefix, 'project')]
  const packed = (type) =>
    join(
      scratch,
      run(join(root, 'packages', `adapter-${type}`), 'npm', [
        'pack',
        '--silent',
        '--ignore-scripts',
        '--pack-destination',
        scratch,
      ]).trim(),
    )
  const loopbackOnly = {
    ...env,
    NODE_OPTIONS: `--require ${JSON.stringify(join(root, 'test/warehouses/loopback.cjs'))}`,
  }
  const on = (connection, ...args) => {
    const state_connection = connection.type === 'bigquery' ? { type: 'duckdb', database: 'state.db' } : undefined
    writeFileSync(
      join(project, 'config.yaml'),
      JSON.stringify({
        gateways: { connection, state_connection },
        model_defaults: { dialect: 'duckdb', start: '2024-01-01' },
      }),
    )
    const { stdout, stderr } = spawnSync(weft, args, { cwd: project, env: loopbackOnly, encoding: 'utf8' })
    return stdout + stderr
  }
  const server = await startPostgres(findPostgres())
  try {
    const { hostname: host, port, username: user, password } = new URL(server.url)
    const postgres = { type: 'postgres', host, port, user, password, database: 'postgres' }
    assert.match(on(postgres, 'plan'), /npm install @weft\/adapter-postgres/)
    run(project, 'npm', ['install', '--prefix', project, packed('postgres')])
    assert.match(on(postgres, 'plan', '--auto-apply'), /updated prod/)
    assert.match(on(postgres, 'fetchdf', 'SELECT one + 41 FROM example.one'), /42/)
  } finally {
    await server.stop()
  }
  run(scratch, 'npm', ['install', '--global', '--prefix', prefix, packed('bigquery'), packed('snowflake')])
  // Each gets as far as its own client, which is given no way to log in.
  assert.match(
    on({ type: 'bigquery', project: 'p', method: 'service-account', keyfile: 'absent.json' }, 'info'),
    /keyfile cannot be read/,
  )
  assert.match(
    on({ type: 'snowflake', account: 'a', database: 'd', user: 'u', host: '127.0.0.1' }, 'info'),
    /cannot log in to Snowflake: .*password/,
  )
  console.log('Installed from their tarballs: the three adapters are found.')
}

try {
  for (const [way, packageFrom] of Object.entries(ways).slice(0, process.argv.includes('--all') ? undefined : 1)) {
    const prefix = mkdtempSync(join(scratch, 'prefix-'))
    withClone((clone) => {
      run(scratch, 'npm', ['install', '--global', '--install-links', '--prefix', prefix, packageFrom(clone)])
    })
    await checkWeft(join(prefix, 'bin/weft'), join(prefix, 'project'))
    await checkTranspile(join(prefix, 'bin/transpile'))
    checkLibrary(prefix)
    await checkParts(join(prefix, 'bin/weft'), join(prefix, 'project'))
    console.log(`Installed from ${way}: the commands, the library, the pages and the editor server work.`)
    if (packageFrom === pack) await checkAdapters(prefix)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
