#!/usr/bin/env node
// The package.json beside this file makes it CommonJS, which spares the start-up of Node's module loader.
const asksForUsage =
  /^(\w\S* )?(--help|-h|--version)$/.test(process.argv.slice(2).join(' ')) && process.argv.length <= 4
const main = `${__dirname}/../dist/${asksForUsage ? 'usage' : 'main'}.cjs`
if (require('node:fs').existsSync(main)) require(main)
else {
  console.error('weft is not built yet: run npm run setup in its checkout.')
  process.exitCode = 1
}
