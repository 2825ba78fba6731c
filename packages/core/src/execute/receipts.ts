import { DIALECTS, TEXT, typeText } from '@weft/sql'
import { type ObjectName, type Session, WarehouseError } from '../adapter.ts'
import { keyOf, plainOn, schemaKey, spellingOf } from '../names.ts'
import type { PlanSettings } from '../plan/plan.ts'
import type { Warehouse } from '../warehouse.ts'

export const receiptsTable = ({ schema, driver }: Warehouse, catalog: string): ObjectName => ({
  catalog,
  schema,
  name: plainOn('receipts', DIALECTS[driver.dialect]),
})

/** Where state is in another database than the rows, a receipt that commits with the rows tells whether they did. */
export class Receipts {
  private readonly prepared = new Map<string, Promise<void>>()
  private readonly spent = new Map<string, string[]>()
  private readonly sql: ReturnType<typeof spellingOf>

  constructor(
    private readonly warehouse: Warehouse,
    private readonly settings: PlanSettings,
  ) {
    this.sql = spellingOf(settings.target)
  }

  private table(catalog: string): string {
    return this.sql.object(receiptsTable(this.warehouse, catalog))
  }

  /** Workers share one attempt, since two that create the table at once can conflict. */
  prepare(session: Session, catalog: string): Promise<void> {
    const made =
      this.prepared.get(catalog) ??
      this.create(session, catalog).catch((error) => {
        this.prepared.delete(catalog)
        throw error
      })
    this.prepared.set(catalog, made)
    return made
  }

  private async create(session: Session, catalog: string): Promise<void> {
    const { target, idioms } = this.settings
    const table = receiptsTable(this.warehouse, catalog)
    const { objects, schemas } = await this.warehouse.catalog(() => [table])
    if (!schemas.has(schemaKey(table))) await session.execute([idioms.createSchema(table)])
    if (!objects.has(keyOf(table)))
      await session.execute([
        `CREATE TABLE IF NOT EXISTS ${this.table(catalog)} (id ${typeText(TEXT, DIALECTS[target])})`,
      ])
  }

  write(session: Session, catalog: string, id: string): Promise<void> {
    return session.execute([`INSERT INTO ${this.table(catalog)} (id) VALUES (${this.sql.string(id)})`])
  }

  async has(session: Session, catalog: string, id: string): Promise<boolean> {
    const { rows } = await session.query(`SELECT id FROM ${this.table(catalog)} WHERE id = ${this.sql.string(id)}`)
    return rows.length > 0
  }

  /** State has what the receipt stood for. */
  spend(catalog: string, id: string): void {
    this.spent.set(catalog, [...(this.spent.get(catalog) ?? []), id])
  }

  /** One that stays does no harm. */
  async discardSpent(): Promise<void> {
    const statements = [...this.spent].map(
      ([catalog, ids]) => `DELETE FROM ${this.table(catalog)} WHERE id IN (${ids.map(this.sql.string).join(', ')})`,
    )
    await this.warehouse.session
      .execute(statements)
      .catch((error) => (error instanceof WarehouseError ? undefined : Promise.reject(error)))
  }
}
