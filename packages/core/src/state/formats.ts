import type { Session } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import type { Documents, DocumentTable } from './documents.ts'

/** Goes up with any change that an earlier release could misread. */
export const STATE_FORMAT = 2

/** The tables that each format added. */
const ADDED: Readonly<Record<number, readonly DocumentTable[]>> = {
  1: ['environments', 'revisions', 'definitions', 'ledger'],
  2: ['journal', 'leases'],
}

export const tablesOfFormat = (format: number): DocumentTable[] =>
  Object.entries(ADDED).flatMap(([since, names]) => (Number(since) <= format ? names : []))

export const backupOf = (name: string): string => `${name}_backup`

export function newerFormat({ place }: Documents, format: number): WeftError {
  return new WeftError({
    code: 'newer-state',
    message: `The state in the schema ${place.schema} has format ${format}, and this release of Weft reads format ${STATE_FORMAT}.`,
    hint: 'Upgrade Weft. Nothing has been changed.',
  })
}

/** Copies each table to its backup, and brings state to the newest format. The caller holds a transaction and the lock. */
export function migrateFrom(format: number, documents: Documents, session: Session): Promise<void> {
  const old = tablesOfFormat(format)
  return session.execute([
    ...[...old, 'format'].flatMap((name) => [
      `DROP TABLE IF EXISTS ${documents.table(backupOf(name))}`,
      `CREATE TABLE ${documents.table(backupOf(name))} AS SELECT * FROM ${documents.table(name)}`,
    ]),
    ...tablesOfFormat(STATE_FORMAT).flatMap((name) => (old.includes(name) ? [] : documents.creation(name))),
    `UPDATE ${documents.table('format')} SET version = ${STATE_FORMAT}`,
  ])
}

/** Puts the backup in the place of state. The caller holds a transaction and the lock. */
export function restoreTo(format: number, documents: Documents, session: Session): Promise<void> {
  const old: string[] = [...tablesOfFormat(format), 'format']
  return session.execute([
    ...tablesOfFormat(STATE_FORMAT).flatMap((name) =>
      old.includes(name) ? [] : `DROP TABLE ${documents.table(name)}`,
    ),
    ...old.flatMap((name) => [
      `DELETE FROM ${documents.table(name)}`,
      `INSERT INTO ${documents.table(name)} SELECT * FROM ${documents.table(backupOf(name))}`,
      `DROP TABLE ${documents.table(backupOf(name))}`,
    ]),
  ])
}
