import { readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import type { Update } from './journal.ts'

/** The right to write some tables, or an environment, with all that it takes to finish or undo that work after a crash. */
export interface Lease {
  readonly id: string
  /** Tells one command from all others. A write is refused once this is no longer the writer's. */
  readonly holder: string
  readonly user: string
  readonly host: string
  readonly pid: number
  /** Two containers may share a host's name, and not its processes. */
  readonly processes?: string
  /** The ids of tables, and what `environmentLease` and `JANITOR` give. */
  readonly covers: readonly string[]
  /** The last entry of the journal when it was taken. */
  readonly since: number
  /** Its sessions on the warehouse, which whoever takes it over ends first. */
  readonly sessions: readonly string[]
  /** The keys of the objects that it makes. */
  readonly makes: readonly string[]
  /** Statements for when its work has not committed, and for when it has. Each can be repeated. */
  readonly undo: readonly string[]
  readonly afterwards: readonly string[]
  /** What state is to get if the warehouse, in this catalog, holds a receipt with the lease's id. */
  readonly intent?: { readonly catalog: string; readonly update: Update }
  readonly recorded?: boolean
  /** Set on reading, by the database's clock. */
  readonly expired?: boolean
}

export const environmentLease = (name: string): string => `environment:${name}`

export const JANITOR = 'janitor:'

export const coversEnvironment = ({ covers }: Lease): boolean =>
  covers.some((id) => id.startsWith(environmentLease('')))

export function thisProcess(): Pick<Lease, 'host' | 'pid' | 'processes'> {
  const own = { host: hostname(), pid: process.pid }
  try {
    return { ...own, processes: readlinkSync('/proc/self/ns/pid') }
  } catch {
    return own
  }
}

/** A holder that ran on this machine need not be waited for once its process is gone. */
export function hasLapsed({ expired, host, pid, processes }: Lease): boolean {
  if (expired) return true
  const own = thisProcess()
  if (host !== own.host || processes !== own.processes) return false
  try {
    process.kill(pid, 0)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH'
  }
}

export const holderText = ({ user, host, pid }: Lease): string => `${user} on ${host} (PID ${pid})`
