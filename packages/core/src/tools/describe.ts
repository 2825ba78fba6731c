import { type DataType, type Dialect, type Name, parseType, parseWhole, SqlError, UNKNOWN } from '@weft/sql'
import type { ObjectName, Session } from '../adapter.ts'
import { exactly } from '../names.ts'

export interface DescribedColumn {
  readonly name: string
  /** As the warehouse spells it. */
  readonly typeText: string
  readonly type: DataType
}

export function typeIn(text: string, dialect: Dialect): DataType {
  try {
    return parseWhole(text, dialect, parseType)
  } catch (error) {
    if (error instanceof SqlError) return UNKNOWN
    throw error
  }
}

/**
 * A table's name without the default catalog, since the first of two parts may itself be a catalog, which only the
 * warehouse can tell. A schema that is named like its catalog keeps it.
 */
export function lookupName({ catalog, schema, name }: ObjectName, defaultCatalog: string): Name {
  const [isDefault, isAmbiguous] = [catalog, schema].map((part) => part.toLowerCase() === defaultCatalog.toLowerCase())
  return [isDefault && !isAmbiguous ? '' : catalog, schema, name].filter(Boolean).map(exactly)
}

/** The columns of a table or a subquery, given as SQL. It reads no rows. */
export async function describe(session: Session, from: string, dialect: Dialect): Promise<DescribedColumn[]> {
  const { columns } = await session.query(`SELECT * FROM ${from} AS described LIMIT 0`, 0)
  return columns.map(({ name, type }) => ({ name, typeText: type, type: typeIn(type, dialect) }))
}
