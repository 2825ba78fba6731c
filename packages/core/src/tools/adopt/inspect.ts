import { DIALECTS, type Dialect, isKnown } from '@weft/sql'
import type { ObjectName, Session } from '../../adapter.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { lateSession } from '../../foreign/late-session.ts'
import { Batch } from '../../kinds/batch.ts'
import { Compiler } from '../../kinds/compiler.ts'
import { layoutColumn } from '../../kinds/layout.ts'
import { seedFileOf } from '../../model/analyse-seed.ts'
import { keepsHistory, type Model, type Models } from '../../model/model.ts'
import { objectSql, plainOn } from '../../names.ts'
import { isLasting } from '../../patience.ts'
import { listed } from '../../plan/changes.ts'
import { seedRows } from '../../seeds/read-seed.ts'
import { floorOn, stepOn } from '../../time/grid.ts'
import { parseStart } from '../../time/parse-time.ts'
import { type Ranges, union } from '../../time/ranges.ts'
import { type DescribedColumn, describe } from '../describe.ts'

type Column = Pick<DescribedColumn, 'name' | 'type'>

const named = (columns: readonly Column[], name: string) =>
  columns.find((column) => column.name.toLowerCase() === name.toLowerCase())

function differences(wanted: readonly Column[], present: readonly Column[], takesMore: boolean): string[] {
  const lacking = wanted.filter(({ name }) => !named(present, name)).map(({ name }) => name)
  const extra = takesMore ? [] : present.filter(({ name }) => !named(wanted, name)).map(({ name }) => name)
  const retyped = wanted.flatMap(({ name, type }) => {
    const other = named(present, name)?.type
    return other && isKnown(type) && isKnown(other) && other.family !== type.family
      ? `has ${name} as ${other.family} where the model gives ${type.family}`
      : []
  })
  return [
    ...(lacking.length > 0 ? [`lacks ${listed(lacking)}`] : []),
    ...(extra.length > 0 ? [`also has ${listed(extra)}`] : []),
    ...retyped,
  ]
}

/** Looks at the tables that are to be adopted. It reads a model's query only for its columns, and never for rows. */
export class Inspector {
  private readonly session: Session
  private readonly compiler: Compiler
  private readonly dialect: Dialect

  constructor(
    private readonly workspace: Workspace,
    private readonly snapshot: Snapshot,
    models: Models,
    private readonly now: number,
  ) {
    const { warehouse } = snapshot
    this.session = lateSession({
      ...workspace.settings,
      session: warehouse.session,
      host: workspace.codeHost(models, warehouse),
    })
    // Each model is still under its own name.
    this.compiler = new Compiler({ ...workspace.settings, models, locate: () => undefined })
    this.dialect = DIALECTS[workspace.settings.target]
  }

  private async queryColumns(model: Model): Promise<Column[]> {
    const times = { start: this.now, end: this.now, execution: this.now, zone: model.zone }
    const query = new Batch(this.compiler, model, model.object, { stage: 'evaluating', times }).query()
    const own = await describe(this.session, `(${query})`, this.dialect)
    return 'scd' in model.kind ? [...own, ...model.columns.slice(-2)] : own
  }

  /** Text says how they differ. Otherwise it is whether they come in the model's order. */
  async columns(model: Model, table: ObjectName): Promise<string | boolean> {
    const isScript = model.source.template?.script === true
    // A materialization of the project's own may shape its table as it likes.
    if (isScript && !keepsHistory(model)) return true
    const present = await describe(this.session, objectSql(table, this.dialect), this.dialect)
    let wanted: readonly Column[] = model.columns
    if (
      model.restHash ||
      (!model.seed && !model.source.program?.rows && differences(wanted, present, false).length > 0)
    ) {
      try {
        wanted = await this.queryColumns(model)
      } catch (error) {
        if (!isLasting(error) && !(error instanceof WeftError)) throw error
        if (model.restHash) return `The columns of its query cannot be found out: ${error.message.split('\n')[0]}`
      }
    }
    const found = differences(wanted, present, isScript)
    if (found.length > 0)
      return `Its table ${found.join(', and ')}. Build it again with the tool that made it, or drop it.`
    return (
      model.restHash !== undefined ||
      wanted.every(({ name }, i) => name.toLowerCase() === present[i]?.name.toLowerCase())
    )
  }

  /** Whether a seed's table has just the rows of its file. */
  async holdsSeed(model: Model, table: ObjectName): Promise<boolean> {
    const { session, compiler, dialect } = this
    const { idioms } = compiler
    const loaded = { ...this.snapshot.warehouse.driver.temporary, name: plainOn('weft_seed', dialect) }
    const columns = model.columns.map(
      ({ name, type }) => `${compiler.column(model, name)} ${compiler.type(model, type)}`,
    )
    await session.execute(idioms.createTemporary(loaded.name, { columns: columns.join(', ') }))
    await session.load(loaded, seedRows(seedFileOf(model, this.workspace.directory)))
    const list = model.columns.map(({ name }) => idioms.groupable(layoutColumn(compiler, model, name)))
    const [file, stored] = [loaded.name, objectSql(table, dialect)].map(
      (from) => `SELECT ${list}, COUNT(*) FROM ${from} GROUP BY ${list.map((_, i) => i + 1)}`,
    )
    const differing = await session.query(
      `(${file} ${idioms.except} ${stored}) UNION ALL (${stored} ${idioms.except} ${file})`,
      1,
    )
    return differing.rows.length === 0
  }

  /** With a time column, it holds all before the interval of its latest row, which may be unfinished. Without one, it is up to date. */
  async ranges(model: Model, table: ObjectName): Promise<Ranges | string> {
    const { now, session, compiler } = this
    const column =
      'timeColumn' in model.kind ? compiler.column(model, model.kind.timeColumn.name) : model.origin?.timeColumn
    const given = model.start === undefined ? undefined : floorOn(parseStart(model.start, now, model.zone), model)
    const today = floorOn(now, model)
    if (!column) return union([[given ?? stepOn(today, model, -1), today]])
    const { rows } = await session.query(
      `SELECT MIN(${column}), MAX(${column}) FROM ${objectSql(table, this.dialect)} WHERE ${column} IS NOT NULL`,
    )
    const bounds = (rows[0] ?? []).filter((value) => value !== null).map(String)
    if (!bounds.every((text) => /^\d{4}-\d\d-\d\d/.test(text)))
      return 'Its time column holds no dates, so the ranges that it covers cannot be told.'
    const [first, last] = bounds.map((text) =>
      floorOn(parseStart(text.slice(0, 19), now, text.length > 10 ? undefined : model.zone), model),
    )
    return first === undefined || last === undefined ? [] : union([[given ?? first, Math.min(last, today)]])
  }
}
