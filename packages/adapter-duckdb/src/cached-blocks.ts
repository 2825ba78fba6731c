import type { DuckDBSession } from './session.ts'

const MOST_CACHED_BYTES = 2 ** 26

const USAGE = `
  SELECT SUM(memory_usage_bytes)::DOUBLE, (SUM(memory_usage_bytes) FILTER (tag = 'BASE_TABLE'))::DOUBLE, current_setting('memory_limit')
  FROM duckdb_memory()`

/**
 * DuckDB keeps each block that it has read until it nears its limit, so thousands of small tables fill a gigabyte. A limit that
 * is lowered for a moment, while nothing runs, makes it let go of them.
 */
export function cacheTrimmer(): (session: DuckDBSession, mostBytes?: number) => Promise<void> {
  // DuckDB prints the limit rounded down, so taking it anew each time would wear it away.
  let usual: unknown
  let shown: unknown
  return async (session, mostBytes = MOST_CACHED_BYTES) => {
    const [[all, cached, limit] = []] = (await session.query(USAGE)).rows
    if (Number(cached) < mostBytes) return
    if (limit !== shown) usual = limit
    const set = (value: unknown) => session.execute([`SET GLOBAL memory_limit = '${value}'`])
    // It refuses if the blocks are in use, or the configuration is locked.
    await set(`${Number(all) - Number(cached) + MOST_CACHED_BYTES / 8} bytes`).then(
      () => set(usual),
      () => {},
    )
    shown = (await session.query(USAGE)).rows[0]?.[2]
  }
}
