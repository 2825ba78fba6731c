import { createHash } from 'node:crypto'
import { crc32 } from 'node:zlib'
import { DIALECTS } from '@weft/sql'
import type { ObjectName, Value } from '../../adapter.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { keyOf, objectSql, plainOn, quoted } from '../../names.ts'
import { FOREVER, PROD } from '../../state/state.ts'
import { parseStart } from '../../time/parse-time.ts'
import { intersect, type Ranges, subtract, union } from '../../time/ranges.ts'

/** An entry of an environment's `snapshots`. */
interface Entry {
  readonly name: string
  readonly version: string
  readonly physical_schema: string
  readonly kind_name?: string
  readonly fingerprint: Readonly<Record<string, string>>
  readonly table_naming_convention?: string
  readonly virtual_environment_mode?: string
  readonly base_table_name_override?: string
}

type Sql = string | { readonly sql: string }

interface Stored {
  readonly effective_from?: string | number
  readonly node?: {
    readonly query?: Sql
    readonly pre_statements?: readonly Sql[]
    readonly post_statements?: readonly Sql[]
  }
}

/** One model as SQLMesh has it in prod. */
export interface Deployed {
  readonly kind?: string
  readonly table: ObjectName
  readonly filled: Ranges
  readonly stale: Ranges
  /** Its statements, with its query among them. Absent for a seed or a model in Python. */
  readonly statements?: readonly string[]
}

function objectOf(name: string): ObjectName {
  const [table = '', schema = '', catalog = ''] = Array.from(name.matchAll(/"((?:[^"]|"")*)"/g), ([, part = '']) =>
    part.replaceAll('""', '"'),
  ).reverse()
  return { catalog, schema, name: table }
}

/** A version is read, and never worked out again. */
function tableOf(entry: Entry): ObjectName {
  const shown = objectOf(entry.name)
  if (entry.virtual_environment_mode === 'dev_only') return shown
  const base = entry.base_table_name_override?.replaceAll('"', '').split('.').slice(-2) ?? [shown.schema, shown.name]
  const named = (parts: readonly string[]) => [...parts, entry.version].join('__').replace(/\W/g, '_')
  const full = [shown.catalog, entry.physical_schema, named(base)].join('.')
  const names: Record<string, string> = {
    table_only: named(base.slice(-1)),
    hash_md5: `sqlmesh_md5__${createHash('md5').update(full).digest('hex')}`,
  }
  return {
    catalog: shown.catalog,
    schema: entry.physical_schema,
    name: names[entry.table_naming_convention ?? ''] ?? named(base),
  }
}

const identifierOf = ({ fingerprint }: Entry): string =>
  String(
    crc32(
      ['data_hash', 'metadata_hash', 'parent_data_hash', 'parent_metadata_hash']
        .map((key) => fingerprint[key] ?? '0')
        .join(';'),
    ),
  )

type Row = Readonly<Record<string, Value | undefined>>

/** Plays the rows of `_intervals` in order. Those of other snapshots of the version count up to `effectiveFrom`. */
function replayed(rows: readonly Row[], identifier: string, effectiveFrom: number): Pick<Deployed, 'filled' | 'stale'> {
  const groups = new Map<string, Ranges>()
  let pending: Ranges = []
  for (const row of rows) {
    const ranges: Ranges = [[Number(row.start_ts), Number(row.end_ts)]]
    const group = `${row.identifier} ${row.dev_version}`
    if (row.is_pending_restatement === true) pending = union(pending, ranges)
    else if (row.is_removed === true) groups.set(group, subtract(groups.get(group) ?? [], ranges))
    else {
      groups.set(group, union(groups.get(group) ?? [], ranges))
      pending = subtract(pending, ranges)
    }
  }
  const filled = union(
    [...groups].flatMap(([group, ranges]) =>
      group.startsWith(`${identifier} `) ? ranges : intersect(ranges, [[-FOREVER, effectiveFrom]]),
    ),
  )
  return { filled, stale: intersect(filled, pending) }
}

const textOf = (sql: Sql): string => (typeof sql === 'string' ? sql : sql.sql)

/** What SQLMesh's prod holds, by the keys of its models. It only reads. Nothing says that SQLMesh has no prod here. */
export async function readSqlmesh(
  workspace: Workspace,
  { warehouse }: Snapshot,
): Promise<Map<string, Deployed> | undefined> {
  const { adapter, place } = warehouse.store
  const dialect = DIALECTS[adapter.dialect]
  const schemas = [workspace.config.stateSchema ?? [], 'sqlmesh']
    .flat()
    .map((schema) => ({ catalog: place.catalog, schema: plainOn(schema, dialect) }))
  const { objects } = await adapter.list(schemas)
  const found = schemas.flatMap(
    (schema) => objects.find((object) => keyOf(object) === keyOf({ ...schema, name: '_environments' })) ?? [],
  )[0]
  if (!found) return undefined
  const session = await adapter.connect()
  const table = (name: string) =>
    objectSql({ ...found, name: found.name === '_environments' ? name : name.toUpperCase() }, dialect)
  const rowsOf = async (sql: string): Promise<Row[]> => {
    const { columns, rows } = await session.query(sql)
    return rows.map((row) => Object.fromEntries(columns.map(({ name }, i) => [name.toLowerCase(), row[i]])))
  }
  try {
    const [prod] = await rowsOf(`SELECT * FROM ${table('_environments')} WHERE name = '${PROD}'`)
    if (!prod) return undefined
    if (prod.finalized_ts === null)
      throw new WeftError({
        code: 'unfinished-plan',
        message: "SQLMesh's last plan of prod has not finished, so its views and its state may differ.",
        hint: 'Finish it with sqlmesh plan, and adopt then.',
      })
    const entries: Entry[] = JSON.parse(String(prod.snapshots))
    const wanted = entries.map((entry) => dialect.spelling.string(identifierOf(entry)))
    const snapshots =
      wanted.length === 0
        ? []
        : await rowsOf(
            `SELECT name, identifier, ${quoted(plainOn('snapshot', dialect), dialect)} FROM ${table('_snapshots')} WHERE identifier IN (${wanted})`,
          )
    const stored = new Map(
      snapshots.map((row): [string, Stored] => [`${row.name} ${row.identifier}`, JSON.parse(String(row.snapshot))]),
    )
    const intervals = new Map<string, Row[]>()
    const all = await rowsOf(`SELECT * FROM ${table('_intervals')} WHERE NOT is_dev ORDER BY created_ts, is_removed`)
    for (const row of all)
      intervals.get(`${row.name} ${row.version}`)?.push(row) ?? intervals.set(`${row.name} ${row.version}`, [row])
    return new Map(
      entries.map((entry) => {
        const { node, effective_from: from } = stored.get(`${entry.name} ${identifierOf(entry)}`) ?? {}
        const effectiveFrom = typeof from === 'string' ? parseStart(from, workspace.now()) : (from ?? FOREVER)
        const statements =
          node?.query && [...(node.pre_statements ?? []), node.query, ...(node.post_statements ?? [])].map(textOf)
        const ranges = replayed(
          intervals.get(`${entry.name} ${entry.version}`) ?? [],
          identifierOf(entry),
          effectiveFrom,
        )
        return [
          keyOf(objectOf(entry.name)),
          { kind: entry.kind_name, table: tableOf(entry), ...ranges, statements: statements || undefined },
        ]
      }),
    )
  } finally {
    session.close()
  }
}
