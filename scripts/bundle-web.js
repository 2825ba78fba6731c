// Bundles the pages of the app in the current folder into dist/web, for the server, and dist/site, for `weft docs build`.
import { build } from 'esbuild'

const common = {
  bundle: true,
  minify: true,
  jsx: 'automatic',
  target: ['chrome123', 'firefox120', 'safari17.5'],
  conditions: ['source'],
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
}

await Promise.all([
  build({ ...common, entryPoints: { main: 'web/app.tsx' }, outdir: 'dist/web', format: 'esm', splitting: true }),
  // A page that is opened as a file can load no module.
  build({ ...common, entryPoints: { main: 'web/site.tsx' }, outdir: 'dist/site', format: 'iife' }),
]).catch(() => process.exit(1))
