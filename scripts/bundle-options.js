import { root } from './workspace.js'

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
  define: { 'import.meta.url': '__bundle.url', 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
}

export const URL_OF_BUNDLE =
  "const __bundle = { get url() { return require('node:url').pathToFileURL(__filename).href } };"
