// Builds the JavaScript of the package in the current folder into an emptied dist/.
import { existsSync, rmSync } from 'node:fs'
import { build } from 'esbuild'

rmSync('dist', { recursive: true, force: true })
await build({
  entryPoints: ['src/index.ts', 'src/toolkit.ts', 'src/editing.ts'].filter(existsSync),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  packages: 'external',
  logLevel: 'warning',
}).catch(() => process.exit(1))
