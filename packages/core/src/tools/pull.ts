import {
  build,
  type DataType,
  DIALECTS,
  didYouMean,
  isKnown,
  meaningOf,
  parseExpr,
  parseWhole,
  TEXT,
  tableText,
  typeText,
} from '@weft/sql'
import type { ObjectName, Rows, Session, TextRow } from '../adapter.ts'
import { reported } from '../api/built.ts'
import { Workspace } from '../api/workspace.ts'
import { driverFor } from '../drivers.ts'
import { WeftError } from '../errors.ts'
import { Compiler } from '../kinds/compiler.ts'
import { keyOf, objectOn, objectSql, quoted, shownName } from '../names.ts'
import { isLasting } from '../patience.ts'
import { quietly } from '../project/faults.ts'
import { declarationsOf } from './declarations.ts'
import { lookupName, typeIn } from './describe.ts'
import { projectSources } from './externals/sources.ts'

const DEFAULT_ROWS = 10_000
/** The comment by which a later pull knows that a table holds nothing of the user's own. */
const MARK = 'A sample by weft pull'
const TEXTS = 'weft_pulled'

export interface PullRequest {
  /** The gateway to read from. */
  readonly from: string
  /** By default, all that the models read. */
  readonly sources?: readonly string[]
  /** The most rows of each source. */
  readonly limit?: number
  /** A condition in the project's dialect. */
  readonly where?: string
  /** Also replaces local tables that no pull made. */
  readonly overwrite?: boolean
  readonly onPulled?: (pulled: Pulled) => void
}

/** A source has its count of rows, or the reason why it was left as it is. */
export type Pulled = { readonly source: string } & ({ readonly rows: number } | { readonly failure: string })

const refusal = (message: string, hint: string) => new WeftError({ code: 'bad-request', message, hint })

function chosen(all: readonly ObjectName[], names: readonly string[], defaultCatalog: string): ObjectName[] {
  const byName = new Map(all.map((object) => [shownName(object, defaultCatalog).toLowerCase(), object]))
  return names.map((name) => {
    const found = byName.get(name.toLowerCase()) ?? all.find((object) => keyOf(object) === name.toLowerCase())
    if (found) return found
    throw refusal(
      `No model reads a source named ${name}.`,
      didYouMean(name, byName.keys(), 'Leave the names out to pull all of them.'),
    )
  })
}

/** Replaces a local table by some rows of another warehouse, in one transaction. */
async function store(
  local: Workspace,
  session: Session,
  table: ObjectName,
  { columns, rows }: Rows,
  types: readonly DataType[],
): Promise<void> {
  const { settings, options } = local
  const compiler = new Compiler({ ...settings, models: new Map(), locate: () => undefined })
  const { dialect, idioms } = compiler
  const names = columns.map(({ name }) => quoted(name, dialect))
  const items = names.map((name, i) => {
    const type = meaningOf(types[i] ?? TEXT)
    // What DuckDB has no type for is kept as text.
    const written = isKnown(type) && type.family !== 'named' ? quietly(() => typeText(type, dialect)) : undefined
    return written ? `CAST(${compiler.fromText(name, type)} AS ${written}) AS ${name}` : name
  })
  const texts = rows.map(
    (row): TextRow => row.map((value) => (value === null || typeof value === 'string' ? value : JSON.stringify(value))),
  )
  await session.transaction(async () => {
    await session.execute(idioms.createTemporary(TEXTS, { columns: names.map((name) => `${name} TEXT`).join(', ') }))
    await session.load({ ...options.drivers[0].temporary, name: TEXTS }, texts)
    await session.execute([
      idioms.createSchema(table),
      `CREATE OR REPLACE TABLE ${objectSql(table, dialect)} AS SELECT ${items.join(', ')} FROM ${TEXTS}`,
      `COMMENT ON TABLE ${objectSql(table, dialect)} IS '${MARK}'`,
      `DROP TABLE ${TEXTS}`,
    ])
  })
}

async function othersTables(session: Session): Promise<Set<string>> {
  const { rows } = await session.query(
    `SELECT table_catalog, table_schema, table_name FROM information_schema.tables WHERE table_comment IS DISTINCT FROM '${MARK}'`,
  )
  return new Set(rows.map((row) => row.join('.').toLowerCase()))
}

/** Fills this gateway's local database with a sample of each source, from another gateway's warehouse, which is only read. */
export async function pull(local: Workspace, request: PullRequest): Promise<Pulled[]> {
  const { from, sources, limit = DEFAULT_ROWS, where, overwrite } = request
  const { config, options, settings } = local
  const [embedded] = options.drivers
  const remote = new Workspace({ ...options, gateway: from })
  if ((config.connection?.type ?? embedded.type) !== embedded.type || remote.config.gateway === config.gateway)
    throw refusal(
      `A pull writes to a local ${embedded.type} gateway, and reads from another.`,
      `Name both: weft --gateway local pull --from ${from}`,
    )
  const { declarations } = await declarationsOf((only) => local.loadAlone(only))
  const all = projectSources(declarations, settings).map(({ object }) => object)
  const tables = sources?.length ? chosen(all, sources, settings.defaultCatalog) : all
  const [own, theirs] = [DIALECTS[settings.dialect], DIALECTS[remote.settings.target]]
  const connection = remote.config.connection ?? { type: embedded.type }
  const warehouse = await local.connect('write')
  warehouse.writes++
  const kept = overwrite ? new Set() : await othersTables(warehouse.session)
  const { schemas } = await warehouse.catalog(() => tables)
  const adapter = await driverFor(connection, options, remote.config.file).open(connection, {
    directory: options.workingDirectory ?? local.directory,
    readOnly: true,
  })

  async function pullOne(session: Session, object: ObjectName): Promise<Pulled> {
    const source = shownName(object, settings.defaultCatalog)
    const table = { ...object, schema: object.schema || 'main' }
    if (kept.has(keyOf(table)))
      return {
        source,
        failure: 'A table or view of that name is there, which no pull made. To replace it, pass --overwrite.',
      }
    if (![...schemas].some((key) => key.startsWith(`${table.catalog.toLowerCase()}.`)))
      return { source, failure: `The local connection has no catalog ${table.catalog}. Add it under catalogs.` }
    const isDefault = object.catalog === settings.defaultCatalog
    const far = objectOn(
      { ...object, catalog: isDefault ? remote.settings.defaultCatalog : object.catalog },
      own,
      remote.settings,
    )
    const name = lookupName(far, remote.settings.defaultCatalog)
    const filtered = await reported({ text: where ?? '', path: '--where' }, () => {
      const compiler = new Compiler({ ...remote.settings, models: new Map(), locate: () => undefined })
      const items = [build.aliased({ kind: 'star' })]
      return (
        where &&
        compiler.translate(
          { kind: 'select', items, from: build.table(name), where: parseWhole(where, own, parseExpr) },
          own,
        )
      )
    })
    try {
      const sample =
        (!filtered && (await session.sample?.(far, limit))) ||
        (await session.query(`${filtered || `SELECT * FROM ${tableText(name, theirs)}`} LIMIT ${limit}`))
      await store(
        local,
        warehouse.session,
        table,
        sample,
        sample.columns.map(({ type }) => typeIn(type, theirs)),
      )
      return { source, rows: sample.rows.length }
    } catch (error) {
      if (!isLasting(error)) throw error
      return { source, failure: error.message.split('\n', 1).join() }
    }
  }

  try {
    const session = await adapter.connect()
    const results: Pulled[] = []
    for (const object of tables) {
      results.push(await pullOne(session, object))
      request.onPulled?.(results.at(-1) as Pulled)
    }
    return results
  } finally {
    await adapter.close()
  }
}
