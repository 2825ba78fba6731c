import { setTimeout as sleep } from 'node:timers/promises'
import { WarehouseError } from './adapter.ts'

/** About a minute in all, which outlasts a server's restart. */
const WAITS_MS = [50, 100, 200, 400, 800, 1500, 3000, 5000, 8000, 10_000, 15_000, 15_000]

export const isPassing = (error: unknown): boolean => error instanceof WarehouseError && error.nature === 'passing'

export const isLasting = (error: unknown): error is WarehouseError =>
  error instanceof WarehouseError && error.nature === 'lasting'

/** Clients that collided would collide again if they all waited alike. */
export const pause = (milliseconds: number, signal?: AbortSignal): Promise<void> =>
  sleep(milliseconds * (0.5 + Math.random()), undefined, { signal })

/** Runs `work` again for as long as it fails in passing, up to a limit. */
export async function patiently<T>(work: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (const wait of WAITS_MS) {
    try {
      return await work()
    } catch (error) {
      if (!isPassing(error)) throw error
      await pause(wait, signal)
    }
  }
  return work()
}
