// Bundles the adapter in the current folder. It brings what it uses of Weft with it, so it installs with its client alone.
import { readFileSync, rmSync } from 'node:fs'
import { build } from 'esbuild'

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'))

rmSync('dist', { recursive: true, force: true })
await build({
  entryPoints: ['src/index.ts'],
  outfile: 'dist/index.cjs',
  bundle: true,
  // The commands are scripts, which can require a module and cannot import one.
  format: 'cjs',
  platform: 'node',
  target: 'node20',
  conditions: ['source', 'module'],
  external: Object.keys(dependencies),
  logLevel: 'error',
}).catch(() => process.exit(1))
