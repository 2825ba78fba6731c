import { WarehouseError } from './adapter.ts'

export const cancelled = (): WarehouseError => new WarehouseError('The statement was cancelled.', 'cancelled')

/** For a session on a server: its calls take turns, and a cancel stops those that were made before it. */
export class Calls {
  private last: Promise<unknown> = Promise.resolve()
  private stop = new AbortController()
  private isClosed = false
  private waiting = 0

  get isIdle(): boolean {
    return this.waiting === 0 && !this.isClosed
  }

  /** `signal` tells the call that it is cancelled. Whatever it then throws is taken for that. */
  run<T>(call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { signal } = this.stop
    const turn = this.last.then(() => {
      if (this.isClosed || signal.aborted) throw cancelled()
      return call(signal).catch((error) => Promise.reject(signal.aborted ? cancelled() : error))
    })
    this.waiting++
    const counted = turn.finally(() => this.waiting--)
    this.last = counted.catch(() => {})
    return counted
  }

  cancel(): void {
    this.stop.abort()
    this.stop = new AbortController()
  }

  /** Takes no more calls, and runs `end` once the last has returned. It never rejects. */
  close(end: () => Promise<unknown> | undefined): Promise<unknown> {
    if (!this.isClosed) this.last = this.last.then(end).catch(() => {})
    this.isClosed = true
    this.cancel()
    return this.last
  }
}

/** Runs `stop` if the signal comes while `work` is under way. */
export async function stoppable<T>(
  signal: AbortSignal,
  stop: () => Promise<unknown>,
  work: () => Promise<T>,
): Promise<T> {
  // If it fails, the statement runs to its end, and nothing follows it.
  const onAbort = () => void stop().catch(() => {})
  signal.addEventListener('abort', onAbort)
  try {
    signal.throwIfAborted()
    return await work()
  } finally {
    signal.removeEventListener('abort', onAbort)
  }
}

/** The sessions of an adapter, which closes those that are still open when it closes. */
export class Sessions<Open extends { close(): Promise<unknown> }> {
  private readonly all = new Set<Open>()

  constructor(private readonly make: (onClosed: () => void) => Open) {}

  open(): Open {
    const session: Open = this.make(() => this.all.delete(session))
    this.all.add(session)
    return session
  }

  async close(): Promise<void> {
    await Promise.all([...this.all].map((session) => session.close()))
  }
}
