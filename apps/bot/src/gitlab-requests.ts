import { setTimeout as sleep } from 'node:timers/promises'
import { createRequesterFn, type RequestHandlerFn } from '@gitbeaker/requester-utils'
import { LONGEST_WAIT_SECONDS, MOST_RETRIES, refusedBy } from './host.ts'

const TIMEOUT_MS = 60_000

/** The client's own handler tries again within milliseconds, whatever `Retry-After` says. */
const send: RequestHandlerFn = async (endpoint, options = {}) => {
  const { prefixUrl, searchParams, method, headers, body } = options as RequestInit &
    Record<'prefixUrl' | 'searchParams', string>
  const url = Object.assign(new URL(endpoint, prefixUrl.replace(/\/*$/, '/')), { search: searchParams ?? '' })
  for (let retries = 0; ; retries++) {
    // A redirect would take the token along.
    const sent = { method, headers, body, redirect: 'manual', signal: AbortSignal.timeout(TIMEOUT_MS) } as const
    const response = await fetch(url, sent).catch((error: Error) => error)
    const [status, text] =
      response instanceof Error ? [undefined, response.message] : [response.status, await response.text()]
    const answered = response instanceof Error ? {} : Object.fromEntries(response.headers)
    if (status && status < 300) return { status, headers: answered, body: text ? JSON.parse(text) : null }
    const seconds = Number(answered['retry-after'] ?? 2 ** retries)
    const passes = !status || status === 429 || status >= 500
    if (!passes || retries === MOST_RETRIES || !(seconds <= LONGEST_WAIT_SECONDS))
      throw refusedBy('GitLab', status, `${method} ${url.pathname}: ${text.slice(0, 300)}`)
    await sleep(seconds * 1000)
  }
}

export const requesterFn = createRequesterFn(async (_, options) => options, send)
