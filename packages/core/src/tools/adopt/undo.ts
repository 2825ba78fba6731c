import { DIALECTS } from '@weft/sql'
import type { ObjectName } from '../../adapter.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { changeViews } from '../../execute/align.ts'
import { housekeep } from '../../execute/housekeeping.ts'
import type { Outcome } from '../../execute/turns.ts'
import { keyOf, objectSql, shownName } from '../../names.ts'
import { listed } from '../../plan/changes.ts'
import { dropStatement, readersFirst } from '../../plan/janitor.ts'
import { environmentLease, JANITOR } from '../../state/leases.ts'
import { PROD, type TableRecord } from '../../state/state.ts'

interface Adopted {
  readonly view: ObjectName
  readonly record: TableRecord
}

function adoptedIn({ settings }: Workspace, { state }: Snapshot): Adopted[] {
  const refuse = (message: string, hint: string) => new WeftError({ code: 'cannot-undo', message, hint })
  const members = Object.values(state.environments.get(PROD)?.members ?? {}).flatMap(({ view, table = '' }) => {
    const record = state.tables.get(table)
    return view && record ? { view, record } : []
  })
  if (![...state.tables.values()].some(({ adopted }) => adopted))
    throw refuse('Nothing here was adopted.', 'To drop what Weft has made, run: weft destroy')
  const since = members
    .filter(({ record }) => !record.adopted)
    .map(({ view }) => shownName(view, settings.defaultCatalog))
  if (since.length > 0)
    throw refuse(
      `Plans since the adoption have given ${listed(since)} other tables.`,
      `Go back to it first: see weft history, and run weft revert --to REVISION.`,
    )
  const others = [...state.environments.keys()].filter((name) => name !== PROD)
  if (others.length > 0)
    throw refuse(
      `The adopted tables are also read by ${listed(others)}.`,
      'Drop each with: weft invalidate --sync NAME',
    )
  return members
}

/** The names that `undoAdoption` would give back. It changes nothing, and throws if that cannot be done. */
export async function planUndoAdoption(workspace: Workspace): Promise<string[]> {
  return adoptedIn(workspace, await workspace.snapshot('read')).map(({ view }) =>
    shownName(view, workspace.settings.defaultCatalog),
  )
}

/** Where the table is to take its view's name again, the view steps aside first, since its readers may be bound to it. */
async function giveBack(
  { settings }: Workspace,
  { warehouse, objects }: Snapshot,
  { view, record }: Adopted,
): Promise<void> {
  const { session, driver } = warehouse
  const { idioms } = settings
  const [found, home] = [objects.get(record.id), record.adopted?.table]
  if (!found || !home) return
  const renaming = idioms.renameTable(record.object, home, found.type.toUpperCase())
  if (keyOf(home) !== keyOf(view)) return session.execute(renaming)
  const dropping = (object: ObjectName) => `DROP VIEW IF EXISTS ${objectSql(object, DIALECTS[settings.target])}`
  if (!driver.boundViews || !objects.has(keyOf(view))) return session.execute([dropping(view), ...renaming])
  const aside = { ...view, name: `${record.object.name.slice(-50)}__view` }
  const succession = await driver.boundViews.succession(session, view, 'table')
  await session.execute([...idioms.renameTable(view, aside, 'VIEW'), ...renaming, ...succession, dropping(aside)])
}

/** Gives each adopted table its name again, with the rows that it has now, and puts the views back as they were. */
export async function undoAdoption(workspace: Workspace): Promise<void> {
  const { settings } = workspace
  await housekeep(workspace, async (snapshot) => {
    const { warehouse, objects, state } = snapshot
    const { session, driver } = warehouse
    const adopted = adoptedIn(workspace, snapshot)
    const ownViews = [...state.tables.values()].filter(
      ({ type, adopted: was, object }) => type === 'view' && !was?.view?.includes(object.name),
    )
    const work = async (): Promise<Outcome> => {
      for (const one of adopted) await giveBack(workspace, snapshot, one)
      const restored = adopted.flatMap(({ view, record }) =>
        record.adopted?.view ? { view, statements: [record.adopted.view] } : [],
      )
      for (const change of restored)
        await changeViews({ session, boundViews: driver.boundViews, isOwn: () => true }, [change])
      const added = adopted.flatMap(({ view, record }) =>
        record.adopted?.view || record.adopted?.table ? [] : keyOf(view),
      )
      const doomed = [...added, ...ownViews.map(({ id }) => id)].flatMap((key) => objects.get(key) ?? [])
      await session.execute(readersFirst(doomed, objects).map((object) => dropStatement(object, settings)))
      const gone = [...state.tables.values()].filter(({ adopted: was, type }) => was || type !== 'table')
      return { changes: gone.map(({ id }) => ({ forget: id })), forgottenEnvironments: [PROD] }
    }
    return {
      result: undefined,
      covers: [JANITOR, environmentLease(PROD), ...adopted.map(({ record }) => record.id)],
      work,
      writes: adopted.map(({ view }) => view),
    }
  })
}
