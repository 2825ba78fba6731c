import { randomUUID } from 'node:crypto'
import type { Session } from '../adapter.ts'
import type { Model } from '../model/model.ts'
import { patiently } from '../patience.ts'
import type { Lease } from './leases.ts'
import { type Echo, Ledger, type LedgerChange } from './ledger.ts'
import { type Environment, type State, shieldedFrom, type TableRecord } from './state.ts'
import type { StateStore, StateWrite } from './store.ts'

/** A command that has fallen further behind than this plans again. */
const ENTRIES_KEPT = 200

/** A change to state. It is plain JSON, so that a lease can hold it for whoever finishes the work. */
export interface Update {
  /** The command that made it. */
  readonly author: string
  /** The environment in which the work was done. */
  readonly environment: string
  /** The signatures of the steps that it records. */
  readonly steps?: readonly string[]
  readonly changes?: readonly LedgerChange[]
  readonly environments?: readonly Environment[]
  readonly forgottenEnvironments?: readonly string[]
  readonly revisions?: readonly Environment[]
  readonly definitions?: readonly Model[]
  readonly forgottenDefinitions?: readonly string[]
}

/** An update as other commands learn of it. */
export interface Entry extends Pick<Update, 'author' | 'environment' | 'steps'> {
  readonly position: number
  /** The id of the lease under which it was made. */
  readonly lease?: string
  readonly tables: readonly (readonly [id: string, record: TableRecord | null])[]
  readonly echoes: readonly Echo[]
  /** The names of the environments that it changed. */
  readonly environments: readonly string[]
  /** It removed something that any plan may count on, or stands for entries that are no longer kept. */
  readonly upsets?: boolean
}

/** State as it is now, for one command among several. Every change takes the lock, and first reads what the others did. */
export class Journal {
  readonly tables: Map<string, TableRecord>
  /** Those since `state` was read. */
  readonly entries: Entry[] = []
  /** As they were when the lock was last taken. */
  leases: readonly Lease[] = []
  position: number
  private queue: Promise<unknown> = Promise.resolve()

  constructor(
    private readonly store: StateStore,
    private readonly session: Session,
    private readonly state: State,
    private readonly leaseSeconds: number,
    readonly holder: string = randomUUID(),
  ) {
    this.tables = new Map(state.tables)
    this.position = state.position
  }

  /** Takes the lock in a session's open transaction. Only what has committed is ever read, so a rollback undoes nothing here. */
  async lock(session: Session): Promise<void> {
    await this.store.lock(session)
    const { journal, leases } = await this.store.news(session, this.position)
    this.leases = leases
    const [first] = journal
    if (first && first.position > this.position + 1) {
      const records = await this.store.ledger(session)
      this.tables.clear()
      for (const record of records) this.tables.set(record.id, record)
      this.entries.push({ ...first, author: '', lease: undefined, steps: [], tables: [], echoes: [], upsets: true })
    }
    for (const entry of journal.filter(({ position }) => position > this.position)) {
      for (const [id, record] of entry.tables) {
        if (record) this.tables.set(id, record)
        else this.tables.delete(id)
      }
      this.entries.push(entry)
      this.position = entry.position
    }
  }

  /** Runs `work` under the lock, in a transaction of its own. It may run more than once. */
  change<T>(work: (session: Session) => Promise<T> | T): Promise<T> {
    const { session } = this
    const turn = this.queue.then(() =>
      patiently(() => session.transaction(() => this.lock(session).then(() => work(session)))),
    )
    this.queue = turn.catch(() => {})
    return turn
  }

  /** Under the lock. A lease that is written, and each of `renewed`, lasts from now. */
  writeLeases(session: Session, written: readonly Lease[], renewed: readonly Lease[] = written): Promise<void> {
    return this.store.write(session, this.leaseWrite(written, renewed))
  }

  /** Under the lock. The lease stays, and has run out. */
  abandon(session: Session, lease: Lease): Promise<void> {
    const leases = new Map([[lease.id, { ...lease, holder: '' }]])
    return this.store.write(session, { leases, renewed: { ids: [lease.id], seconds: -1 } })
  }

  private leaseWrite(written: readonly Lease[], renewed = written): StateWrite {
    return {
      leases: new Map(written.map((lease) => [lease.id, { ...lease, expired: undefined }])),
      renewed: { ids: renewed.map(({ id }) => id), seconds: this.leaseSeconds },
    }
  }

  /** Under the lock. It lets go of the lease, unless `kept` takes its place. */
  async record(session: Session, update: Update | undefined, lease?: Lease, kept?: Lease): Promise<void> {
    const leases = kept ? this.leaseWrite([kept]) : { leases: new Map(lease && [[lease.id, undefined]]) }
    await this.store.write(session, { ...(update && (await this.writeOf(session, update, lease))), ...leases })
  }

  private async writeOf(session: Session, update: Update, lease: Lease | undefined): Promise<StateWrite> {
    const { author, environment, steps, changes = [], environments = [], forgottenEnvironments = [] } = update
    const ledger = new Ledger(this.tables, shieldedFrom(environment, this.state))
    for (const change of changes) ledger.apply(change)
    for (const entry of lease && changes.length > 0 ? await this.entriesSince(session, lease.since) : []) {
      const shielded = entry.echoes.length > 0 ? shieldedFrom(entry.environment, this.state) : undefined
      const among = lease?.covers.filter((id) => !shielded?.has(id))
      for (const echo of entry.echoes) ledger.hear(echo, among)
    }
    const tables = new Map([...ledger.touched].map((id) => [id, ledger.get(id)]))
    const named = [
      ...environments.map((one) => [one.name, one] as const),
      ...forgottenEnvironments.map((name) => [name, undefined] as const),
    ]
    const entry: Entry = {
      position: this.position + 1,
      author,
      environment,
      steps,
      lease: lease?.id,
      tables: [...tables].map(([id, record]) => [id, record ?? null]),
      echoes: ledger.echoes,
      environments: named.map(([name]) => name),
      upsets: forgottenEnvironments.length > 0 || changes.some((change) => 'forget' in change) || undefined,
    }
    const kept = this.store.adapter.exclusive ? 0 : ENTRIES_KEPT
    const pruned = Math.min(this.position - kept, ...this.leases.map(({ since }) => since))
    return { ...update, tables, environments: new Map(named), entry, pruned: pruned > 0 ? pruned : undefined }
  }

  private async entriesSince(session: Session, position: number): Promise<readonly Entry[]> {
    if (position < this.state.position) return (await this.store.news(session, position)).journal
    return this.entries.slice(this.entries.findLastIndex((entry) => entry.position <= position) + 1)
  }
}
