import { randomUUID } from 'node:crypto'
import { type CatalogObject, type Session, WarehouseError } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import { keyOf } from '../names.ts'
import { isLasting, isPassing, patiently, pause } from '../patience.ts'
import { dropStatement } from '../plan/janitor.ts'
import type { PlanSettings } from '../plan/plan.ts'
import { Journal, type Update } from '../state/journal.ts'
import { hasLapsed, holderText, type Lease, thisProcess } from '../state/leases.ts'
import type { State } from '../state/state.ts'
import type { Warehouse } from '../warehouse.ts'
import { Receipts } from './receipts.ts'

const LEASE_SECONDS = 30
const POLL_MS = { first: 40, longest: 1000 }

/** Another command has changed what this one counted on. It plans again. */
export class Overtaken extends Error {}

/** Keeps statements with the lease, for whoever finds that its work has not committed, or has. */
export type Remember = (statements: Pick<Lease, 'undo' | 'afterwards'>) => Promise<void>

export type Outcome = Omit<Update, 'author' | 'environment'>

/** Work that reaches the warehouse and state whole and once, whatever crashes and whoever else is at work. */
export interface Turn {
  readonly covers: readonly string[]
  /** The catalog that `work` writes to. Without one, it runs in no transaction. */
  readonly catalog?: string
  /** It must not be repeated once the warehouse has committed it. */
  readonly once?: boolean
  readonly makes?: readonly CatalogObject[]
  /** More sessions that it uses. */
  readonly helpers?: readonly Session[]
  before?(remember: Remember): Promise<void>
  work(): Promise<Outcome>
  after?(): Promise<void>
  /** Under the lock, just before the commit. It may throw Overtaken. */
  check?(): void
  /** Runs once the work is recorded, and while the lease is still held. It can be repeated by a later plan. */
  finish?(): Promise<Outcome>
}

export interface Held {
  readonly turn: Turn
  /** Absent where no other command can be at work, and data and state commit together. */
  lease?: Lease
}

export interface TurnOptions {
  readonly environment: string
  readonly user: string
  readonly settings: PlanSettings
  readonly leaseSeconds?: number
  readonly signal?: AbortSignal
  readonly onWait?: (holder: string) => void
}

/** Gives a turn whose leases are free, or nothing if there is none to wait for either. It runs under the lock. */
export type Choose = (isFree: (conflicts: (lease: Lease) => boolean) => boolean) => Turn | undefined

export const covering =
  (ids: readonly string[]) =>
  ({ covers }: Lease): boolean =>
    covers.some((id) => ids.includes(id))

/** Takes leases, does the work that they cover, and settles what a command that has died left behind. */
export class Turns {
  private readonly receipts: Receipts
  private readonly heartbeat?: NodeJS.Timeout
  private holding = 0

  private constructor(
    private readonly warehouse: Warehouse,
    readonly journal: Journal,
    private readonly stateSession: Session,
    private readonly options: TurnOptions,
    seconds: number,
  ) {
    this.receipts = new Receipts(warehouse, options.settings)
    if (!warehouse.store.adapter.exclusive)
      this.heartbeat = setInterval(() => this.renew(), (seconds * 1000) / 5).unref()
  }

  static async during<T>(
    warehouse: Warehouse,
    state: State,
    options: TurnOptions,
    work: (turns: Turns) => Promise<T>,
  ): Promise<T> {
    const { store } = warehouse
    const seconds = options.leaseSeconds ?? LEASE_SECONDS
    warehouse.writes++
    await store.prepare()
    const session = await patiently(() => store.adapter.connect(), options.signal)
    const turns = new Turns(warehouse, new Journal(store, session, state, seconds), session, options, seconds)
    try {
      return await work(turns)
    } finally {
      await turns.close()
    }
  }

  private async close(): Promise<void> {
    clearInterval(this.heartbeat)
    await this.receipts.discardSpent()
    this.stateSession.close()
  }

  private renew(): void {
    const { journal } = this
    const own = () => journal.leases.filter(({ holder }) => holder === journal.holder)
    // If it fails, the lease runs out, and the next write is refused.
    if (this.holding > 0) journal.change((session) => journal.writeLeases(session, [], own())).catch(() => {})
  }

  /** Whether a transaction on this catalog can hold state too. */
  sharesState(catalog: string | undefined): boolean {
    const { adapter, store } = this.warehouse
    const isOne = adapter === store.adapter && catalog?.toLowerCase() === store.place.catalog.toLowerCase()
    return isOne && this.options.settings.idioms.transactionalDdl
  }

  /** No other process can use the warehouse. */
  get isAlone(): boolean {
    return this.warehouse.adapter.exclusive === true
  }

  needsNoLease(catalog: string | undefined): boolean {
    return this.isAlone && this.sharesState(catalog)
  }

  private hasLapsed(lease: Lease): boolean {
    return lease.holder !== this.journal.holder && (this.warehouse.store.adapter.exclusive || hasLapsed(lease))
  }

  private async identities(sessions: readonly Session[]): Promise<string[]> {
    return (await Promise.all(sessions.map((session) => session.identity?.() ?? []))).flat()
  }

  private get holder() {
    return { holder: this.journal.holder, user: this.options.user, ...thisProcess() }
  }

  /** Waits until `choose` gives a turn, and takes its lease. Gives nothing once `choose` has found no lease in its way. */
  async take(session: Session, choose: Choose, helpers: readonly Session[] = []): Promise<Held | undefined> {
    const { journal, options } = this
    for (let wait = POLL_MS.first, told = false; ; ) {
      options.signal?.throwIfAborted()
      const sessions = await this.identities([session, ...helpers])
      const id = randomUUID()
      let turn: Turn | undefined
      const { lease, lapsed, awaited } = await journal.change(async (locked) => {
        const inTheWay: Lease[] = []
        // The reply to an earlier attempt's commit may have been lost.
        const taken = journal.leases.find((one) => one.id === id)
        if (taken) return { lease: taken }
        turn = choose((conflicts) => {
          const found = journal.leases.filter(conflicts)
          inTheWay.push(...found)
          return found.length === 0
        })
        if (!turn) {
          const lapsed = inTheWay.find((one) => this.hasLapsed(one))
          return lapsed ? { lapsed: await this.adopt(locked, lapsed) } : { awaited: inTheWay[0] }
        }
        const makes = this.sharesState(turn.catalog) ? [] : (turn.makes ?? [])
        const undo = makes.map((object) => dropStatement(object, options.settings))
        const lease = {
          id,
          ...this.holder,
          covers: turn.covers,
          since: journal.position,
          sessions,
          makes: makes.map(keyOf),
          undo,
          afterwards: [],
        }
        await journal.writeLeases(locked, [lease])
        return { lease }
      })
      if (turn) return { turn, lease }
      if (lapsed) await this.settle(session, lapsed)
      else if (!awaited) return undefined
      else {
        if (!told && awaited.holder !== journal.holder) options.onWait?.(holderText(awaited))
        told = true
        await pause(wait, options.signal)
        wait = Math.min(wait * 1.5, POLL_MS.longest)
      }
    }
  }

  private async adopt(locked: Session, lease: Lease): Promise<Lease> {
    const adopted = { ...lease, ...this.holder }
    await this.journal.writeLeases(locked, [adopted])
    return adopted
  }

  /** Settles all that dead commands have left. What cannot be settled stays in the way of only those who need it. */
  async settleLapsed(session: Session): Promise<void> {
    const { journal } = this
    const lapsed = () => journal.leases.filter((lease) => this.hasLapsed(lease))
    for (const { id } of await journal.change(lapsed)) {
      const lease = await journal.change((locked) => {
        const found = lapsed().find((one) => one.id === id)
        return found && this.adopt(locked, found)
      })
      if (lease)
        await this.settle(session, lease).catch((error) =>
          error instanceof WeftError ? undefined : Promise.reject(error),
        )
    }
  }

  private isOwn({ id }: Lease): boolean {
    return this.journal.leases.some((lease) => lease.id === id && lease.holder === this.journal.holder)
  }

  /** Under the lock. */
  private fence(lease: Lease | undefined): void {
    if (lease && !this.isOwn(lease)) throw new Overtaken()
  }

  private wasRecorded({ id }: Lease): boolean {
    return this.journal.entries.some(({ lease }) => lease === id)
  }

  /** Finds out whether a lease's work has committed, brings state and the warehouse in line with that, and lets go. */
  private async settle(session: Session, { id }: Lease, own: readonly Session[] = [session]): Promise<void> {
    const { journal, warehouse } = this
    const current = () => journal.leases.find((lease) => lease.id === id && this.isOwn(lease))
    const lease = await journal.change(current)
    if (!lease) return
    const { intent, recorded } = lease
    this.holding++
    try {
      const committed = await patiently(async () => {
        const alive = await this.identities(own)
        for (const identity of lease.sessions)
          if (!alive.includes(identity)) await warehouse.adapter.endSession?.(identity)
        const committed = recorded || (intent && (await this.receipts.has(session, intent.catalog, id)))
        await session.execute(committed ? lease.afterwards : lease.undo)
        return committed
      })
      await journal.change(
        (locked) => current() && journal.record(locked, committed ? intent?.update : undefined, lease),
      )
      if (committed && intent) this.receipts.spend(intent.catalog, id)
    } catch (error) {
      if (!isLasting(error)) throw error
      // Whoever has the permission can take it over at once.
      await journal.change((locked) => current() && journal.abandon(locked, lease))
      throw new WeftError({
        code: 'unsettled',
        message: `Work on ${lease.covers.join(', ')} was cut short, and cannot be settled: ${error.message}`,
        hint: 'Run any plan or run as the warehouse user who began that work.',
      })
    } finally {
      this.holding--
    }
  }

  /** Resolves once the turn is recorded. If it rejects, the turn is settled, and may be taken again. */
  async perform(session: Session, held: Held): Promise<void> {
    this.holding++
    try {
      await this.attempt(session, held)
    } catch (error) {
      const { lease, turn } = held
      if (!lease) throw error
      await this.settle(session, lease, [session, ...(turn.helpers ?? [])])
      await this.journal.change(() => {})
      if (!this.wasRecorded(lease) || !isPassing(error)) throw error
      // Only a reply was lost. What is recorded must not be tried again, so what was to follow is left to the next command.
      if (turn.finish) throw new WarehouseError((error as Error).message, 'lasting')
    } finally {
      this.holding--
    }
  }

  private async attempt(session: Session, held: Held): Promise<void> {
    const { journal } = this
    const { turn } = held
    const { catalog } = turn
    const updateOf = (outcome: Outcome) => ({
      ...outcome,
      author: journal.holder,
      environment: this.options.environment,
    })
    const amend = async (more: Partial<Lease>, check?: () => void) => {
      const lease = { ...(held.lease as Lease), ...more }
      await journal.change((locked) => {
        this.fence(lease)
        check?.()
        return journal.writeLeases(locked, [lease])
      })
      held.lease = lease
    }
    await turn.before?.(({ undo, afterwards }) =>
      amend({
        undo: [...undo, ...(held.lease?.undo ?? [])],
        afterwards: [...(held.lease?.afterwards ?? []), ...afterwards],
      }),
    )
    const { lease } = held
    const kept = lease && (turn.finish || lease.afterwards.length > 0) ? { ...lease, recorded: true } : undefined
    const record = (locked: Session, update: Update) => {
      this.fence(lease)
      return journal.record(locked, update, lease, kept)
    }
    if (this.sharesState(catalog)) {
      await session.transaction(async () => {
        const update = updateOf(await turn.work())
        await journal.lock(session)
        turn.check?.()
        await record(session, update)
      })
      await turn.after?.()
    } else {
      const leased = lease as Lease
      const receipted = turn.once && catalog !== undefined
      if (receipted) await this.receipts.prepare(session, catalog)
      const work = async () => {
        const update = updateOf(await turn.work())
        if (receipted) await this.receipts.write(session, catalog, leased.id)
        if (receipted || turn.check) await amend(receipted ? { intent: { catalog, update } } : {}, turn.check)
        return update
      }
      const update = await (catalog === undefined ? work() : session.transaction(work))
      await turn.after?.()
      await journal.change((locked) => (this.wasRecorded(leased) ? undefined : record(locked, update)))
      if (receipted) this.receipts.spend(catalog, leased.id)
    }
    if (!kept) return
    const outcome = await turn.finish?.()
    await session.execute(kept.afterwards)
    await journal.change((locked) =>
      this.isOwn(kept) ? journal.record(locked, outcome && updateOf(outcome), kept) : undefined,
    )
  }
}
