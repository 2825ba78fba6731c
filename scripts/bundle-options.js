import { createHash } from 'node:crypto'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from './workspace.js'

function digestOfSources() {
  const sources = readdirSync(join(root, 'packages'), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(root, 'packages', name, 'src'))
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => path.endsWith('.ts'))
  const hash = createHash('sha256')
  for (const path of [join(root, 'pnpm-lock.yaml'), ...sources.sort()]) hash.update(readFileSync(path))
  return hash.digest('base64url')
}

/** What every bundle that holds the engine is built with. */
export const sharedDefinitions = { WEFT_SOURCES: JSON.stringify(digestOfSources()) }

export const commandOptions = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  conditions: ['source', 'module'],
  external: ['@duckdb/node-bindings'],
  // CommonJS starts sooner than an ES module, and on Node 20 only a script can use V8's code cache.
  // The price is that no source may await at its top level.
  format: 'cjs',
  // A cached script cannot call import(). Bundled modules stay lazy, and external ones are required when first asked for.
  supported: { 'dynamic-import': false },
  define: { ...sharedDefinitions, 'import.meta.url': '__bundle.url', 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
}

export const URL_OF_BUNDLE =
  "const __bundle = { get url() { return require('node:url').pathToFileURL(__filename).href } };"
