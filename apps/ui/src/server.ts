import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import type { Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { createAdaptorServer, type HttpBindings } from '@hono/node-server'
import { WeftError } from '@weft/core'
import type { OpenOptions } from '@weft/library'
import { Hono } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import { streamSSE } from 'hono/streaming'
import { deployingCalls } from './deploying.ts'
import { editingCalls } from './editing.ts'
import { guard } from './guard.ts'
import { page } from './page.ts'
import { faultsOf, type News, ServedProject } from './served-project.ts'

const MOST_REQUEST_BYTES = 20_000_000

const callsOf = (served: ServedProject) => ({ ...editingCalls(served), ...deployingCalls(served) })

/** What the pages can ask for, each as a POST to `/api/<name>`. */
export type Calls = ReturnType<typeof callsOf>

function appOf(served: ServedProject, token: string) {
  const calls = new Map<string, (request: never) => unknown>(Object.entries(callsOf(served)))
  const folder = join(import.meta.dirname, 'web')
  const assets = new Set(readdirSync(folder))
  return new Hono<{ Bindings: HttpBindings }>()
    .use(guard(token))
    .get('/', (c) => c.html(page('<script type="module" src="assets/main.js"></script>')))
    .get('/assets/:name', (c) => {
      const name = c.req.param('name')
      if (!assets.has(name)) return c.notFound()
      return c.body(readFileSync(join(folder, name)), 200, {
        'Content-Type': name.endsWith('.css') ? 'text/css' : 'text/javascript',
      })
    })
    .get('/api/news', (c) =>
      streamSSE(c, async (stream) => {
        const tell = (news: News) => void stream.writeSSE({ data: JSON.stringify(news) })
        const stop = served.listen(tell)
        await new Promise<void>((resolve) => stream.onAbort(resolve))
        stop()
      }),
    )
    .post('/api/:name', bodyLimit({ maxSize: MOST_REQUEST_BYTES }), async (c) => {
      const call = calls.get(c.req.param('name'))
      if (!call) return c.notFound()
      const request = await c.req.json().catch(() => undefined)
      if (typeof request !== 'object' || request === null) return c.text('The body must be a JSON object.', 400)
      // A fault of the user's is an answer like any other, and no failure of the request.
      try {
        return c.json({ value: await call(request as never) })
      } catch (error) {
        return c.json({ faults: faultsOf(error) })
      }
    })
}

async function listen(server: Server, port: number): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
    return (server.address() as AddressInfo).port
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException
    const message = `Port ${port} ${code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`}.`
    throw new WeftError({ code: 'bad-port', message, hint: 'Give --port another, or 0 for any that is free.' })
  }
}

/** Serves a project on loopback. Closing it cancels a plan that is being applied, and waits for that. */
export async function serve(options: OpenOptions, port: number): Promise<{ url: string; close(): Promise<void> }> {
  const token = randomBytes(24).toString('base64url')
  const served = new ServedProject(options)
  const server = createAdaptorServer({ fetch: appOf(served, token).fetch, overrideGlobalObjects: false }) as Server
  const bound = await listen(server, port)
  await served.live.current
  return {
    url: `http://127.0.0.1:${bound}/?token=${token}`,
    async close() {
      server.close()
      server.closeAllConnections()
      await served.close()
    },
  }
}
