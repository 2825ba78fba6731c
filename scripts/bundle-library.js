// Builds what the root package exports into apps/library/dist, with no import of a workspace package left in it.
import { execSync } from 'node:child_process'
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join, posix, relative, sep } from 'node:path'
import { build } from 'esbuild'
import { sharedDefinitions } from './bundle-options.js'
import { root } from './workspace.js'

const app = join(root, 'apps/library')
const dist = join(app, 'dist')
const isDeclaration = (path) => path.endsWith('.d.ts')

rmSync(dist, { recursive: true, force: true })
await build({
  entryPoints: ['src/index.ts', 'src/sql.ts'],
  absWorkingDir: app,
  outdir: dist,
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  conditions: ['source', 'module'],
  external: ['@duckdb/node-bindings'],
  // Some dependencies are CommonJS, and call require().
  banner: { js: "const require = globalThis.process?.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  define: sharedDefinitions,
  logLevel: 'warning',
}).catch(() => process.exit(1))

execSync('tsc -p tsconfig.build.json', { cwd: app, stdio: 'inherit' })
for (const name of ['core', 'dbt', 'sql', 'jinja']) {
  const filter = (path) => isDeclaration(path) || statSync(path).isDirectory()
  cpSync(join(root, 'packages', name, 'dist'), join(dist, 'types', name), { recursive: true, filter })
}
for (const file of readdirSync(dist, { recursive: true }).filter(isDeclaration)) {
  const path = join(dist, file)
  const types = relative(dirname(path), join(dist, 'types')).replaceAll(sep, posix.sep)
  writeFileSync(path, readFileSync(path, 'utf8').replace(/(["'])@weft\/([\w-]+)\1/g, `'./${types}/$2/index.js'`))
}
