import { setTimeout as sleep } from 'node:timers/promises'

export const TIMEOUT_MS = 10_000

/** Gives the answer's text. A server that is busy is asked once more. No error repeats the address, which may be a secret. */
export async function postJson(url: string, body: unknown, token?: string, retries = 1): Promise<string> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'Content-Type': 'application/json; charset=utf-8', ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error) => {
    throw new Error(
      error.name === 'TimeoutError'
        ? 'It did not answer in time.'
        : `It cannot be reached (${error.cause?.code ?? 'bad address or token'}).`,
    )
  })
  const { ok, status, headers } = response
  const text = await response.text()
  if (ok) return text
  const wait = 1000 * Number(headers.get('retry-after') ?? 1)
  if (retries === 0 || (status !== 429 && status < 500) || !(wait <= TIMEOUT_MS))
    throw new Error(`It answered with status ${status}.`)
  await sleep(wait)
  return postJson(url, body, token, retries - 1)
}
