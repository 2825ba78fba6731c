// Bundles the app in the current folder as a part of the weft command. It is a file of its own, with its own copy of the
// engine, so that the other commands never read it.
import { readFileSync, rmSync } from 'node:fs'
import { build } from 'esbuild'
import { commandOptions, URL_OF_BUNDLE } from './bundle-options.js'

const { name } = JSON.parse(readFileSync('package.json', 'utf8'))

rmSync('dist', { recursive: true, force: true })
await build({
  ...commandOptions,
  entryPoints: [`apps/${name.split('/')[1]}/src/main.ts`],
  outfile: `${process.cwd()}/dist/part.cjs`,
  banner: { js: `'use strict'; ${URL_OF_BUNDLE}` },
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
}).catch(() => process.exit(1))
