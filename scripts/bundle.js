// Bundles one command: node scripts/bundle.js cli|transpile [--out FILE]
// With --out it writes one readable file that `node FILE` runs, and leaves the app's dist/ alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { build, transform } from 'esbuild'
import { commandOptions, URL_OF_BUNDLE } from './bundle-options.js'
import { root } from './workspace.js'

const { values, positionals } = parseArgs({ options: { out: { type: 'string' } }, allowPositionals: true })
const app = join(root, 'apps', positionals[0] ?? '')
const isTranspiler = positionals[0] === 'transpile'
const entry = join(app, 'src/main.ts')
if (!existsSync(entry)) {
  console.error('Usage: node scripts/bundle.js cli|transpile [--out FILE]')
  process.exit(2)
}

const common = { ...commandOptions, entryPoints: [entry] }

const BEYOND_ASCII = /[^\0-\x7f]/g

/** An escape would change a tagged template's raw text, so in files that need escapes, templates become strings. */
const escapableTemplates = {
  name: 'escapable-templates',
  setup({ onLoad }) {
    onLoad({ filter: /\.[cm]?[jt]s$/ }, async ({ path }) => {
      const source = readFileSync(path, 'utf8')
      if (source.search(BEYOND_ASCII) < 0) return undefined
      const options = { loader: path.endsWith('ts') ? 'ts' : 'js', sourcefile: path }
      const { code } = await transform(source, options)
      if (code.search(BEYOND_ASCII) < 0) return undefined
      return { contents: (await transform(source, { ...options, supported: { 'template-literal': false } })).code }
    })
  },
}

/** One character past ASCII would double the memory that V8 fills with the source at each start. */
const asAscii = (code) =>
  code.replace(BEYOND_ASCII, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** Runs the command once, and keeps the code cache of that run for the first run of any kind. */
function cacheForFirstRun(dist) {
  const caches = () => readdirSync(dist).filter((name) => name.endsWith('.v8-cache'))
  for (const name of caches()) rmSync(join(dist, name), { force: true })
  const args = isTranspiler ? ['--from', 'postgres', '--to', 'duckdb'] : ['schema', 'tests']
  const input = 'WITH w AS (SELECT a, SUM(b) AS c FROM t JOIN u ON t.k = u.k WHERE b > 1 GROUP BY a) SELECT * FROM w'
  spawnSync(process.execPath, [join(dist, 'main.cjs'), ...args], { input })
  for (const name of caches()) renameSync(join(dist, name), join(dist, 'first-run.bin'))
}

/** The bundle is one function, for the launcher to call, and a digest by which it knows a stale cache. */
async function bundleForRelease() {
  const banner = `(function (require, __filename, __dirname) { 'use strict'; ${URL_OF_BUNDLE}`
  // The engine keeps its names, so that a bug's stack trace can be read. The transpiler reports bugs without one.
  const minify = { minifyIdentifiers: isTranspiler, minifyWhitespace: true, minifySyntax: true, lineLimit: 200 }
  const { outputFiles } = await build({ ...common, ...minify, plugins: [escapableTemplates], write: false })
  mkdirSync(join(app, 'dist'), { recursive: true })
  const code = `${banner}\n${asAscii(outputFiles[0].text)}})`
  writeFileSync(join(app, 'dist/bundle.cjs'), `${code}\n// ${createHash('sha256').update(code).digest('hex')}`)
  copyFileSync(join(root, 'scripts/launcher.cjs'), join(app, 'dist/main.cjs'))
  cacheForFirstRun(join(app, 'dist'))
  if (!isTranspiler) await bundleUsage()
}

/** The flags without the commands, which is all that --help needs. */
const bundleUsage = () =>
  build({
    ...common,
    outfile: join(app, 'dist/usage.cjs'),
    external: ['../commands/*', '../completion/*', '*/errors.ts'],
    minify: true,
  })

async function bundleAlone(outfile) {
  // Valid both as a script and as a module, so any file name will do. The driver is found from the checkout.
  const banner = `'use strict'; (function (require, __filename, __dirname) { ${URL_OF_BUNDLE}`
  const paths = [outfile, resolve(outfile, '..')].map((path) => JSON.stringify(path))
  const footer = `})(process.getBuiltinModule('node:module').createRequire(${JSON.stringify(entry)}), ${paths})`
  await build({ ...common, outfile, banner: { js: banner }, footer: { js: footer } })
}

try {
  await (values.out ? bundleAlone(resolve(values.out)) : bundleForRelease())
} catch (error) {
  // esbuild has printed its own errors.
  if (!error.errors) throw error
  process.exitCode = 1
}
