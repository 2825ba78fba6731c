import { spawnSync } from 'node:child_process'
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'

let folder: string

const writeBundle = (source: string) => writeFileSync(join(folder, 'bundle.cjs'), `(function () {${source}})`)
const caches = () => readdirSync(folder).filter((name) => name.endsWith('.v8-cache'))

function launch(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [join(folder, 'main.cjs'), ...args], {
    encoding: 'utf8',
  })
  return { status, output: stdout + stderr }
}

/** Runs a bundle that prints "one", and returns the path of the cache that it leaves. */
function warmUp() {
  writeBundle("console.log('one')")
  expect(launch()).toEqual({ status: 0, output: 'one\n' })
  expect(caches()).toHaveLength(1)
  return join(folder, caches()[0])
}

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'weft-launcher-'))
  copyFileSync(new URL('../launcher.cjs', import.meta.url), join(folder, 'main.cjs'))
})
afterEach(() => rmSync(folder, { recursive: true }))

test('a second run accepts the cache of the first', () => {
  const cache = warmUp()
  const written = statSync(cache).mtimeMs
  expect(launch()).toEqual({ status: 0, output: 'one\n' })
  expect(statSync(cache).mtimeMs).toBe(written)
})

test('a far longer run replaces the cache, and a short one then leaves it', () => {
  writeBundle("if (process.argv[3]) process.cpuUsage = () => ({ user: 60e6 }); console.log('one')")
  launch('command')
  const cache = join(folder, caches()[0])
  const short = readFileSync(cache)
  launch('command', 'long')
  const long = readFileSync(cache)
  expect(long).not.toEqual(short)
  expect(launch('command')).toEqual({ status: 0, output: 'one\n' })
  expect(readFileSync(cache)).toEqual(long)
})

test('a run so long that V8 may have dropped code leaves the cache as it is', () => {
  writeBundle('if (process.argv[3]) Object.assign(process, { cpuUsage: () => ({ user: 60e6 }), uptime: () => 60 })')
  launch('command')
  const cache = join(folder, caches()[0])
  const short = readFileSync(cache)
  launch('command', 'long')
  expect(readFileSync(cache)).toEqual(short)
})

test('a new bundle of the same length does not run the old code', () => {
  warmUp()
  writeBundle("console.log('two')")
  expect(launch()).toEqual({ status: 0, output: 'two\n' })
})

test.each([
  ['empty', () => Buffer.alloc(0)],
  ['cut short', (bytes: Buffer) => bytes.subarray(0, bytes.length >> 1)],
  ['overwritten', (bytes: Buffer) => bytes.fill(0xff, 64, bytes.length - 8)],
])('a cache that is %s is a miss, and is replaced', (_, damage) => {
  const cache = warmUp()
  const damaged = damage(readFileSync(cache))
  writeFileSync(cache, damaged)
  expect(launch()).toEqual({ status: 0, output: 'one\n' })
  expect(readFileSync(cache)).not.toEqual(damaged)
})

test('a cache that cannot be written is a miss', () => {
  const cache = warmUp()
  rmSync(cache)
  mkdirSync(cache)
  expect(launch()).toEqual({ status: 0, output: 'one\n' })
})

test("the build's cache serves a first run, which then writes its own", () => {
  // Only cached code can print the old word, since the end of the bundle, where its digest goes, is the same.
  const bundle = (word) => `console.log('${word}')${' '.repeat(100)}`
  writeBundle(bundle('one'))
  launch()
  renameSync(join(folder, caches()[0]), join(folder, 'first-run.bin'))
  writeBundle(bundle('two'))
  expect(launch('other')).toEqual({ status: 0, output: 'one\n' })
  expect(caches()).toHaveLength(1)
})

test('a read-only command keeps its cache among those of the user', () => {
  writeBundle("console.log('one')")
  // Permissions do not bind root, so the check itself is made to fail.
  const denial = `const fs = require('fs'), { accessSync } = fs
    fs.accessSync = (path, mode) => accessSync(path === __dirname ? path + '/denied' : path, mode)`
  writeFileSync(join(folder, 'deny.cjs'), denial)
  const env = { ...process.env, XDG_CACHE_HOME: join(folder, 'home') }
  const run = () => spawnSync(process.execPath, ['-r', join(folder, 'deny.cjs'), join(folder, 'main.cjs')], { env })
  run()
  const kept = readdirSync(env.XDG_CACHE_HOME, { recursive: true }).filter((name) => name.endsWith('.v8-cache'))
  expect([kept.length, caches().length]).toEqual([1, 0])
  const written = () => statSync(join(env.XDG_CACHE_HOME, kept[0])).mtimeMs
  const first = written()
  expect(run().stdout.toString()).toBe('one\n')
  expect(written()).toBe(first)
})

test('a failed run keeps its exit code and leaves no cache', () => {
  writeBundle('process.exitCode = 3')
  expect(launch()).toEqual({ status: 3, output: '' })
  expect(caches()).toEqual([])
})
