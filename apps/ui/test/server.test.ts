import { existsSync, symlinkSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startUi } from '../../../scripts/browser.js'
import { Folder, ON_DUCKDB, WEFT } from '../../../test/support/folder.ts'

const MODEL = 'MODEL (name m.a);\nSELECT 1 AS one\n'

async function server(files = {}) {
  const folder = new Folder({ 'config.yaml': ON_DUCKDB, 'models/a.sql': MODEL, ...files })
  const { url, stop } = await startUi(WEFT, { cwd: folder.path, env: folder.env })
  onTestFinished(stop)
  const { origin, searchParams, port } = new URL(url)
  const bearer = { authorization: `Bearer ${searchParams.get('token')}` }
  // fetch would not send another Host.
  const send = (path, headers, method = 'GET') =>
    new Promise((resolve) =>
      request(origin + path, { headers, method }, (response) => resolve(response.resume())).end(
        method === 'POST' ? '{}' : undefined,
      ),
    )
  const call = async (name, body) =>
    (await fetch(`${origin}/api/${name}`, { method: 'POST', headers: bearer, body: JSON.stringify(body) })).json()
  return { folder, url, origin, port, bearer, send, call }
}

test('it answers only with the token, at its own address, and to its own pages', async () => {
  const { folder, url, origin, port, bearer, send } = await server()
  const status = async (...args) => (await send(...args)).statusCode
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{32}$/)
  for (const path of ['/', '/?token=wrong', '/assets/main.js', '/api/news']) expect(await status(path)).toBe(401)
  const { statusCode, headers } = await send(url.slice(origin.length))
  expect([statusCode, headers['set-cookie'][0]]).toEqual([200, expect.stringContaining('HttpOnly; SameSite=Strict')])
  const cookie = headers['set-cookie'][0].split(';')[0]
  expect(await status('/api/files', { cookie, origin }, 'POST')).toBe(200)
  expect(await status('/api/files', { cookie }, 'POST')).toBe(401)
  for (const other of ['http://127.0.0.1:1', 'https://example.com', 'null'])
    expect(await status('/api/files', { ...bearer, cookie, origin: other }, 'POST')).toBe(403)
  expect(await status('/', { ...bearer, host: `example.com:${port}` })).toBe(403)
  expect(await status('/', { ...bearer, host: `localhost:${port}` })).toBe(200)
  expect(await status('/assets/..%2Fpart.cjs', bearer)).toBe(404)
  expect(await status('/api/constructor', bearer, 'POST')).toBe(404)
  expect(await folder.weft(`ui --port ${port}`)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Port ${port} is in use.`),
  })
})

test("it reads and writes only the project's own files", async () => {
  const outside = new Folder({ 'theirs.sql': 'SELECT 1' })
  const { folder, call } = await server({ '.env': 'A=b', 'profiles.yml': 'a: b', '.git/hooks/x.js': '' })
  symlinkSync(outside.path, join(folder.path, 'linked'))
  symlinkSync(join(outside.path, 'theirs.sql'), join(folder.path, 'link.sql'))
  symlinkSync(join(folder.path, '.env'), join(folder.path, 'env.sql'))
  expect(await call('files', {})).toEqual({ value: ['config.yaml', 'models/a.sql'] })
  const others = [
    '.env',
    'profiles.yml',
    '.git/hooks/x.js',
    'link.sql',
    'env.sql',
    'linked/theirs.sql',
    'linked/new.sql',
    'w.duckdb',
    '../new.sql',
    'models/../../new.sql',
    join(outside.path, 'theirs.sql'),
  ]
  for (const path of others)
    for (const name of ['read', 'save', 'check', 'preview'])
      expect(await call(name, { path, text: 'x' }), `${name} ${path}`).toMatchObject({
        faults: [{ code: 'not-a-project-file' }],
      })
  expect([outside.read('theirs.sql'), existsSync(join(outside.path, 'new.sql'))]).toEqual(['SELECT 1', false])
})

test('a save keeps the line endings, and is refused once the file has changed', async () => {
  const { folder, call } = await server({ 'models/a.sql': `\ufeff${MODEL.replaceAll('\n', '\r\n')}` })
  const path = 'models/a.sql'
  const { value: read } = await call('read', { path })
  expect(read.text).toBe(MODEL)
  const { value: saved } = await call('save', { ...read, text: MODEL.replace('1', '2') })
  expect(folder.read(path)).toBe('\ufeffMODEL (name m.a);\r\nSELECT 2 AS one\r\n')
  folder.edit(path, '2', '3')
  for (const version of [saved.version, undefined])
    expect(await call('save', { path, text: 'mine', version })).toMatchObject({ faults: [{ code: 'file-changed' }] })
  expect(folder.read(path)).toContain('SELECT 3')
})

test('a plan is not applied once another has moved its environment', async () => {
  const { folder, call } = await server()
  const { value } = await call('plan', {})
  folder.edit('models/a.sql', '1', '2')
  await folder.ok('plan --auto-apply')
  await call('apply', { id: value.review.id })
  await expect.poll(() => call('environments', {})).toMatchObject({ value: [{ revision: 1 }] })
  expect(await folder.rows('FROM m.a')).toEqual(['2'])
})
