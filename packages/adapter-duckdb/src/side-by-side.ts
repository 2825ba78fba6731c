import type { DuckDBSession } from './session.ts'

/** A statement that has run for this long has enough rows to share among threads. */
const LARGE_STATEMENT_MS = 100

/**
 * A connection spins while one of DuckDB's own threads does a task for it, which takes a core from the other connections. So
 * those threads rest until some statement turns out to be large. Its tasks are queued already, and they then join in.
 */
export async function withThreadsResting<T>(
  control: DuckDBSession,
  sessions: ReadonlySet<DuckDBSession>,
  work: () => Promise<T>,
): Promise<T> {
  const [[threads, usual] = []] = (
    await control.query("SELECT current_setting('threads'), current_setting('external_threads')")
  ).rows
  // A configuration may be locked.
  const set = (count: unknown) => control.execute([`SET GLOBAL external_threads = ${count}`]).catch(() => {})
  await set(threads)
  let woken: Promise<void> | undefined
  const timer = setInterval(() => {
    if ([...sessions].some((session) => session.busyFor > LARGE_STATEMENT_MS)) woken ??= set(usual)
  }, LARGE_STATEMENT_MS / 2)
  try {
    return await work()
  } finally {
    clearInterval(timer)
    await (woken ?? set(usual))
  }
}
