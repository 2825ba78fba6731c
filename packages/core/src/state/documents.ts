import { DIALECTS, type Dialect } from '@weft/sql'
import type { Adapter, SchemaName, Session } from '../adapter.ts'
import { keepingStandIns } from '../config/secrets.ts'
import { objectSql, plainOn } from '../names.ts'
import { slicesOf } from '../slices.ts'

/** Each table maps a key to a JSON document, which keeps the format the same on every warehouse. */
export const DOCUMENT_TABLES = ['environments', 'revisions', 'definitions', 'ledger', 'journal', 'leases'] as const
export type DocumentTable = (typeof DOCUMENT_TABLES)[number]

/** An entry without a document is removed. */
export type Replacements = Partial<
  Record<DocumentTable, readonly (readonly [id: string, document: object | undefined])[]>
>

const KEYS_PER_STATEMENT = 2000
/** More than this is loaded in bulk. Less goes with the other statements, in one round trip. */
const INLINE_CHARACTERS = 50_000

/** The tables of state, as tables. */
export class Documents {
  readonly dialect: Dialect

  constructor(
    private readonly adapter: Adapter,
    readonly place: SchemaName,
  ) {
    this.dialect = DIALECTS[adapter.dialect]
  }

  object(name: string) {
    return { ...this.place, name: plainOn(name, this.dialect) }
  }

  table(name: string): string {
    return objectSql(this.object(name), this.dialect)
  }

  string(text: string): string {
    return this.dialect.spelling.string(text)
  }

  creation(name: DocumentTable): string {
    // An index makes DuckDB's writes slower, and it scans faster than it would look up.
    const key = this.adapter.exclusive ? '' : ' PRIMARY KEY'
    const more = name === 'leases' ? ', expires TIMESTAMPTZ' : ''
    return `CREATE TABLE IF NOT EXISTS ${this.table(name)} (id TEXT NOT NULL${key}, document TEXT NOT NULL${more})`
  }

  /** Conditions that between them match these ids. */
  among(ids: readonly string[]): string[] {
    return slicesOf(ids, KEYS_PER_STATEMENT).map((some) => `id IN (${some.map((id) => this.string(id)).join(', ')})`)
  }

  /**
   * Reads some tables in one statement, and so at one moment. Each comes in the order of its ids, which no collation has a
   * say in. A lease that has run out is `expired`.
   */
  async read<T extends Partial<Record<DocumentTable | 'format', unknown>>>(
    session: Session,
    conditions: { readonly [Name in keyof T]: string },
  ): Promise<{ [Name in keyof T]: T[Name][] }> {
    const selects = Object.entries(conditions).map(([name, condition]) => {
      if (name === 'format')
        return `SELECT 'format' AS part, '' AS id, CAST(MAX(version) AS TEXT) AS document, FALSE AS expired FROM ${this.table(name)}`
      const expired = name === 'leases' ? 'expires < CURRENT_TIMESTAMP' : 'FALSE'
      return `SELECT '${name}' AS part, id, document, ${expired} AS expired FROM ${this.table(name)} WHERE ${condition}`
    })
    const { rows } = await session.query(selects.join(' UNION ALL '))
    const found = Object.fromEntries(Object.keys(conditions).map((name) => [name, [] as unknown[]]))
    for (const [part, , text, expired] of rows.toSorted((a, b) => (String(a[1]) < String(b[1]) ? -1 : 1))) {
      const document = JSON.parse(String(text))
      found[String(part)]?.push(part === 'leases' ? { ...document, expired } : document)
    }
    return found as never
  }

  /** The caller holds a transaction. `more` statements run last. */
  async replace(session: Session, replacements: Replacements, more: readonly string[]): Promise<void> {
    const statements: string[] = []
    // In slices, so that the text of all documents is never held at once.
    const slices = Object.entries(replacements).flatMap(([name, all]) =>
      slicesOf(all, KEYS_PER_STATEMENT).map((entries) => ({ name, entries })),
    )
    for (const { name, entries } of slices) {
      const table = this.table(name)
      statements.push(...this.among(entries.map(([id]) => id)).map((among) => `DELETE FROM ${table} WHERE ${among}`))
      const rows = entries.flatMap(([id, document]) =>
        document ? [[id, keepingStandIns(JSON.stringify(document))] as const] : [],
      )
      if (
        rows.reduce((size, [, text]) => size + text.length, 0) > (this.adapter.inlineCharacters ?? INLINE_CHARACTERS)
      ) {
        await session.execute(statements.splice(0))
        await session.load(this.object(name), name === 'leases' ? rows.map((row) => [...row, null]) : rows)
      } else if (rows.length > 0) {
        const values = rows.map((row) => `(${row.map((text) => this.string(text)).join(', ')})`)
        statements.push(`INSERT INTO ${table} (id, document) VALUES ${values.join(', ')}`)
      }
    }
    await session.execute([...statements, ...more])
  }
}
