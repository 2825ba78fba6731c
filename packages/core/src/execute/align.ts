import { type DataType, type Dialect, parseType, parseWhole } from '@weft/sql'
import type { ResultColumn, Session, ViewChange } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import { objectSql, quoted } from '../names.ts'
import type { Alignment } from '../plan/plan.ts'
import type { StepContext } from './run-step.ts'

/** Whether every value of one type is a value of the other. */
function fitsIn(from: DataType, to: DataType): boolean {
  if (from.family === 'text' && to.family === 'text')
    return !to.padded && (to.length ?? Number.POSITIVE_INFINITY) >= (from.length ?? Number.POSITIVE_INFINITY)
  if (to.family === 'decimal' && to.precision === undefined)
    return from.family === 'integer' || from.family === 'decimal'
  if (from.family === 'decimal' && from.precision === undefined) return false
  if (from.family === 'integer' && to.family === 'integer') return to.bits > from.bits && !to.unsigned
  if (from.family === 'float' && to.family === 'float') return to.bits > from.bits
  if (from.family === 'integer' && to.family === 'float') return from.bits < to.bits
  if (from.family === 'integer' && to.family === 'decimal')
    return (to.precision ?? 38) - (to.scale ?? 0) >= from.bits * Math.log10(2)
  if (from.family !== 'decimal' || to.family !== 'decimal') return from.family === 'date' && to.family === 'timestamp'
  const digits = ({ precision = 38, scale = 0 }) => [precision - scale, scale] as const
  return digits(to)[0] >= digits(from)[0] && digits(to)[1] >= digits(from)[1]
}

export const columnsOf = async (session: Session, source: string): Promise<readonly ResultColumn[]> =>
  (await session.query(`SELECT * FROM ${source} LIMIT 0`, 0)).columns

export function changeViews(
  { session, boundViews, isOwn }: Pick<StepContext, 'session' | 'boundViews' | 'isOwn'>,
  changes: readonly ViewChange[],
): Promise<void> {
  return boundViews
    ? boundViews.change(session, changes, isOwn)
    : session.execute(changes.flatMap(({ statements }) => statements))
}

interface ColumnChange {
  readonly action: 'add' | 'retype' | 'drop'
  readonly name: string
  readonly clause: string
}

/** The changes that give a table the columns of a query, as far as the model's guards allow. */
function columnChanges(
  { dialect, idioms }: StepContext,
  { keep, destructive, additive, drift }: Alignment,
  [present, wanted]: readonly [ReadonlyMap<string, ResultColumn>, ReadonlyMap<string, ResultColumn>],
): ColumnChange[] {
  const changes: ColumnChange[] = []
  const change = (policy: Alignment['destructive'], flag: string, what: string, made: ColumnChange) => {
    if (policy === 'error') {
      throw new WeftError({
        code: `${flag}-change`,
        message: drift
          ? `Its source has changed, so its next batch would ${what}.`
          : `This forward-only change would ${what}.`,
        hint: drift
          ? `Name and cast its columns in the query, or set on_${flag}_change, or rebuild it with a new stamp.`
          : `Pass --allow-${flag}-model, or set on_${flag}_change.`,
      })
    }
    if (policy !== 'ignore') changes.push(made)
  }
  for (const [key, { name, type }] of wanted) {
    const column = quoted(name, dialect)
    const old = present.get(key)?.type
    if (old === undefined)
      change(additive, 'additive', `add the column ${name}`, {
        action: 'add',
        name,
        clause: `ADD COLUMN ${column} ${type}`,
      })
    if (old === undefined || old === type) continue
    const [from, to] = [old, type].map((text) => parseWhole(text, dialect, parseType)) as [DataType, DataType]
    if (fitsIn(to, from)) continue
    change(fitsIn(from, to) ? 'allow' : destructive, 'destructive', `change ${name} from ${old} to ${type}`, {
      action: 'retype',
      name,
      clause: idioms.retype(column, type),
    })
  }
  for (const [key, { name }] of present) {
    if (!wanted.has(key) && !keep.some((kept) => kept.toLowerCase() === key))
      change(destructive, 'destructive', `drop the column ${name}`, {
        action: 'drop',
        name,
        clause: dropClause(name, dialect),
      })
  }
  return changes
}

const dropClause = (name: string, dialect: Dialect): string => `DROP COLUMN IF EXISTS ${quoted(name, dialect)}`

export async function alignColumns(context: StepContext, alignment: Alignment): Promise<void> {
  const { session, dialect, idioms, boundViews, isOwn, remember } = context
  const { align, query, renames = [], views = [] } = alignment
  const table = objectSql(align, dialect)
  const read = async (source: string) =>
    new Map((await columnsOf(session, source)).map((column) => [column.name.toLowerCase(), column]))
  let present = await read(table)
  for (const [old, now] of renames.filter(([old]) => present.has(old.toLowerCase()))) {
    await session.execute([`ALTER TABLE ${table} RENAME COLUMN ${quoted(old, dialect)} TO ${quoted(now, dialect)}`])
    present = await read(table)
  }
  const changes = columnChanges(context, alignment, [present, await read(`(${query}) AS weft_rows`)])
  if (changes.length === 0) return
  const those = (action: ColumnChange['action']) => changes.filter((change) => change.action === action)
  const altering = (clauses: readonly string[]) => (clauses.length > 0 ? idioms.alterTable(table, clauses) : [])
  const [adding = [], retyping = [], dropping = []] = (['add', 'retype', 'drop'] as const).map((action) =>
    altering(those(action).map(({ clause }) => clause)),
  )
  const shown = views.map((definition) => ({ view: definition.view, statements: idioms.createView(definition) }))
  if (remember) {
    // Nothing rolls these back, so a column that goes stays until the rest has committed, and one that comes can go again.
    const reshown = (statements: readonly string[]) =>
      statements.length > 0 ? [...statements, ...shown.flatMap((one) => one.statements)] : []
    await remember({
      undo: reshown(altering(those('add').map(({ name }) => dropClause(name, dialect)))),
      afterwards: reshown(dropping),
    })
  }
  const statements = [...adding, ...retyping, ...(remember ? [] : dropping)]
  const columns = [...those('retype'), ...those('drop')].map(({ name }) => name)
  if (boundViews) await boundViews.alter(session, { table: align, columns, statements }, isOwn)
  else await session.execute(statements)
  await changeViews(context, shown)
}
