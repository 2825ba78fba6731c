import type { Session } from '../adapter.ts'
import { syncGrants } from '../grants/sync-grants.ts'
import { keyOf } from '../names.ts'
import { patiently } from '../patience.ts'
import type { Promotion } from '../plan/plan.ts'
import { environmentLease, JANITOR } from '../state/leases.ts'
import { PROD, tablesOf } from '../state/state.ts'
import { changeViews } from './align.ts'
import { runComparisons } from './compare.ts'
import type { Round, RoundContext } from './round.ts'
import { StepFailed } from './run-step.ts'
import { covering, type Outcome, Overtaken, type Turn } from './turns.ts'

/** With so many in one transaction, the promotion is where an embedded warehouse needs the most memory. */
const MANY_VIEWS = 3000

const catalogsOf = ({ views, grants }: Promotion): string[] => [
  ...new Set([...views.map(({ view }) => view.catalog), ...grants.map(({ grantsOn }) => grantsOn.catalog)]),
]

/** What follows once the views of one catalog are in place. */
async function dressViews(
  context: RoundContext,
  session: Session,
  { views, grants }: Promotion,
  catalog: string,
): Promise<void> {
  await session.execute(views.flatMap(({ view, virtual = [] }) => (view.catalog === catalog ? virtual : [])))
  await syncGrants(
    session,
    context.grants,
    grants.filter(({ grantsOn }) => grantsOn.catalog === catalog),
  )
}

/** In the open transaction. */
async function pointViews(
  context: RoundContext,
  session: Session,
  promotion: Promotion,
  catalog: string,
): Promise<void> {
  context.signal?.throwIfAborted()
  await changeViews(
    { ...context, session },
    promotion.views.filter(({ view }) => view.catalog === catalog),
  )
  await dressViews(context, session, promotion, catalog)
}

/** Each view stands alone here, so they are replaced side by side, to keep the time short in which they differ. */
async function pointViewsApart(
  context: RoundContext,
  sessions: readonly Session[],
  promotion: Promotion,
): Promise<void> {
  const { signal, idioms } = context
  const [session] = sessions as [Session]
  if (idioms.transactionalDdl) {
    for (const catalog of catalogsOf(promotion))
      await patiently(() => session.transaction(() => pointViews(context, session, promotion, catalog)), signal)
    return
  }
  const queue = promotion.views.values()
  const results = await Promise.allSettled(
    sessions.map(async (worker) => {
      for (const { statements } of queue) {
        signal?.throwIfAborted()
        await patiently(() => worker.execute(statements), signal)
      }
    }),
  )
  for (const result of results) if (result.status === 'rejected') throw result.reason
  for (const catalog of catalogsOf(promotion)) await dressViews(context, session, promotion, catalog)
}

/** The tables that enter the environment or leave it. If one has been written since the plan, the two may no longer match. */
function exchangedTables(
  { input, plan }: RoundContext,
  { environment }: Promotion,
): { entering: string[]; leaving: string[] } {
  const [before, after] = [tablesOf(input.state.environments.get(plan.environment)), tablesOf(environment)]
  const prod = tablesOf(plan.environment === PROD ? undefined : input.state.environments.get(PROD))
  const only = (these: Set<string>, others: Set<string>) => [...these].filter((id) => !others.has(id) && !prod.has(id))
  return { entering: only(after, before), leaving: only(before, after) }
}

async function promotionTurn(round: Round, steps: Turn, hasSteps: boolean, promotion: Promotion): Promise<Turn> {
  const { context } = round
  const { input, report, idioms, plan } = context
  const { environment, views, leaving } = promotion
  const session = await context.session(0)
  const catalogs = [...new Set([...(hasSteps ? [steps.catalog ?? []].flat() : []), ...catalogsOf(promotion)])]
  const inOne = idioms.transactionalDdl && catalogs.length <= 1
  const catalog = catalogs[0] ?? input.settings.defaultCatalog
  const workers = idioms.transactionalDdl ? 1 : Math.max(1, Math.min(context.concurrency, views.length))
  const sessions = await Promise.all(Array.from({ length: workers }, (_, worker) => context.session(worker)))
  const wanted = new Set(promotion.definitions)
  const { entering } = exchangedTables(context, promotion)
  return {
    ...steps,
    // A development plan must not go on writing a table that prod is taking.
    covers: [environmentLease(plan.environment), ...steps.covers, ...(plan.environment === PROD ? entering : [])],
    catalog: inOne ? catalog : hasSteps ? steps.catalog : undefined,
    once: true,
    helpers: sessions.slice(1),
    makes: [
      ...(steps.makes ?? []),
      ...(inOne ? views : []).flatMap(({ view }) =>
        input.objects.has(keyOf(view)) ? [] : { ...view, type: 'view' as const },
      ),
    ],
    work: async (): Promise<Outcome> => {
      const outcome = await steps.work()
      for (const worker of sessions) await worker.label?.({ environment: plan.environment })
      const { marks, notices } = await runComparisons(session, promotion.comparisons)
      report.notices.splice(0, report.notices.length, ...notices)
      report.emit({ event: 'promoting', views: views.length })
      if (inOne) await pointViews(context, session, promotion, catalog)
      return {
        steps: outcome.steps,
        changes: [...(outcome.changes ?? []), ...promotion.ledger, ...marks],
        // Views that cannot commit with it are still on their way, which tells the next command to finish them.
        environments: [inOne ? environment : { ...environment, unfinished: true, leaving }],
        definitions: [...input.models.values()].filter(({ id }) => wanted.has(id)),
      }
    },
    finish: inOne
      ? undefined
      : async () => {
          report.unfinished = true
          await pointViewsApart(context, sessions, promotion)
          report.unfinished = false
          return { environments: [environment] }
        },
  }
}

/** Runs the last steps and the promotion, of which nothing is seen unless all succeeds. Throws Overtaken if they no longer fit state. */
export async function conclude(round: Round, promotion: Promotion | undefined): Promise<void> {
  const { board, context } = round
  const { turns, report, signal } = context
  const waiting = () => [...round.last].filter((index) => board.is(index, 'waiting'))
  if (!promotion && waiting().length === 0) return
  const isLarge = promotion && promotion.views.length >= MANY_VIEWS
  if (isLarge && turns.isAlone) await context.spareMemory?.({ writeOut: true })
  const session = await context.session(0)
  const { entering = [], leaving = [] } = promotion ? exchangedTables(context, promotion) : {}
  try {
    await patiently(async () => {
      const indexes = waiting()
      const steps = round.stepTurn(session, indexes)
      const check = () => {
        board.catchUp()
        const moved = [...entering, ...leaving].some((id) => board.disturbed.has(id))
        if (board.upset || moved || waiting().length < indexes.length) throw new Overtaken()
      }
      const turn = { ...(promotion ? await promotionTurn(round, steps, indexes.length > 0, promotion) : steps), check }
      const held =
        turns.needsNoLease(turn.catalog) && !turn.finish
          ? { turn }
          : await turns.take(
              session,
              (isFree) => {
                check()
                if (indexes.some((index) => board.isOvertaken(board.step(index)))) throw new Overtaken()
                return isFree(covering([...turn.covers, ...(promotion ? [JANITOR] : [])])) ? turn : undefined
              },
              turn.helpers,
            )
      if (held) await turns.perform(session, held)
      steps.committed()
    }, signal)
    report.promoted = promotion !== undefined
  } catch (error) {
    if (!(error instanceof StepFailed)) throw error
    round.fail(error)
  }
}
