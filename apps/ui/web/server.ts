import { useSyncExternalStore } from 'react'
import type { News } from '../src/served-project.ts'
import type { Calls } from '../src/server.ts'
import { Refusal } from './parts/answer.ts'

export type Result<Name extends keyof Calls> = Awaited<ReturnType<Calls[Name]>>

const OUT_OF_REACH = {
  code: 'no-server',
  message: 'The server does not answer this page.',
  hint: 'Run weft ui again, and open the address that it prints.',
}

export async function call<Name extends keyof Calls>(
  name: Name,
  request: Parameters<Calls[Name]> extends [infer Request] ? Request : object,
): Promise<Result<Name>> {
  // With the page's own policy of no referrer, a browser would send no Origin either.
  const sent = { method: 'POST', body: JSON.stringify(request), referrerPolicy: 'same-origin' } as const
  const response = await fetch(`api/${name}`, sent).catch(() => undefined)
  const { value, faults } = response?.ok ? await response.json() : { value: undefined, faults: [OUT_OF_REACH] }
  if (faults) throw new Refusal(faults)
  return value
}

let news: News & { readonly isConnected: boolean } = { files: 0, applied: 0, isConnected: true }
let isFirst = true
let offsets = { files: 0, applied: 0 }
const listeners = new Set<() => void>()

function hear(change: Partial<typeof news>): void {
  news = { ...news, ...change }
  for (const listener of listeners) listener()
}

const source = new EventSource('api/news')
source.onerror = () => hear({ isConnected: false })
source.onmessage = ({ data }) => {
  const told: News = JSON.parse(data)
  // Counting from the first message keeps it from looking like a change.
  if (isFirst) offsets = told
  isFirst = false
  hear({
    progress: told.progress,
    files: told.files - offsets.files,
    applied: told.applied - offsets.applied,
    isConnected: true,
  })
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export const useNews = <T>(pick: (all: typeof news) => T): T => useSyncExternalStore(subscribe, () => pick(news))
