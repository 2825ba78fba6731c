import { join } from 'node:path'
import { root } from '../scripts/workspace.js'

export const weft = [process.execPath, join(root, 'apps/cli/bin/weft.js')]
export const transpile = [process.execPath, join(root, 'apps/transpile/bin/transpile.js')]
export const polyglot = (folder) => [process.execPath, join(root, 'bench/polyglot-driver.js'), folder]
export const sqlRunner = [process.execPath, join(root, 'bench/sql-runner.js')]
export const api = [process.execPath, join(root, 'bench/api-driver.js')]
