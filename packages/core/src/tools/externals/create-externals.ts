import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DIALECTS, type Diagnostic, tableText } from '@weft/sql'
import { WarehouseError } from '../../adapter.ts'
import type { Snapshot, Workspace } from '../../api/workspace.ts'
import { WeftError } from '../../errors.ts'
import { readText } from '../../files/read-text.ts'
import type { YamlMap } from '../../files/yaml.ts'
import type { Declaration } from '../../model/model.ts'
import { keyOf, shownName } from '../../names.ts'
import { rootExternalFile } from '../../project/externals.ts'
import type { Folder } from '../../project/folder.ts'
import type { LoadSettings } from '../../project/settings.ts'
import { viewsOf } from '../../state/state.ts'
import { declarationsOf } from '../declarations.ts'
import { describe, lookupName } from '../describe.ts'
import { writeWhole } from '../write-file.ts'
import { differs, refreshedColumns } from './columns.ts'
import { type ExternalChange, type Found, refresh } from './refresh.ts'
import { type SourceTable, sourcesOf } from './sources.ts'

/** What was done for one project. */
export interface ExternalModelsResult {
  readonly file: string
  readonly changes: readonly ExternalChange[]
  /** How many sources needed no change. */
  readonly unchanged: number
  /** Sources that could not be read, and those declared wrongly in a file that is never written. */
  readonly warnings: readonly Diagnostic[]
}

const MISSING = 'missing-source'

async function findInWarehouse(
  { state, warehouse }: Snapshot,
  sources: ReadonlyMap<string, SourceTable>,
  { target, defaultCatalog }: LoadSettings,
) {
  const deployed = new Set(viewsOf(state.environments.values()).map(keyOf))
  const found = new Map<string, Found>()
  const warnings: Diagnostic[] = []
  for (const [key, source] of [...sources].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const { object, file, position } = source
    const name = shownName(object, defaultCatalog)
    if (deployed.has(key) && !source.isDeclared) {
      const message = `${name} is a deployed model that this project does not have, so it is not declared.`
      warnings.push({ code: 'not-external', message, file, position, hint: 'If it was removed, stop reading it.' })
      continue
    }
    try {
      const sql = tableText(lookupName(object, defaultCatalog), DIALECTS[target])
      found.set(key, { ...source, actual: await describe(warehouse.session, sql, DIALECTS[target]) })
    } catch (error) {
      if (!(error instanceof WarehouseError)) throw error
      const message = `The columns of ${name} cannot be read. ${error.message.split('\n')[0]}`
      warnings.push({ code: MISSING, message, file, position, hint: 'Load that table, or correct its name.' })
    }
  }
  return { found, warnings }
}

/** Works out one project's file, and writes nothing. */
async function draft(
  snapshot: Snapshot,
  { directory, root, settings }: Folder,
  all: readonly Declaration[],
  isForGateway: boolean,
) {
  const own = all.filter((model) => (model.root ?? '') === root && model.project === settings.project)
  const built = new Set(all.filter(({ kind }) => kind.name !== 'EXTERNAL').map(({ key }) => key))
  const { found, warnings } = await findInWarehouse(snapshot, sourcesOf(own, built, settings), settings)
  const name = rootExternalFile(directory) ?? 'external_models.yaml'
  const [path, file] = [join(directory, name), root + name]
  let unchanged = found.size
  for (const other of own.filter((model) => model.file !== file)) {
    const source = found.get(other.key)
    found.delete(other.key)
    // One that a MODEL block declares has an offset, and no entry.
    const entry: YamlMap = other.at < 0 ? JSON.parse(other.source.text) : {}
    if (!source || !entry.columns || !differs(refreshedColumns(entry, source.actual, source, settings))) continue
    const message = `The columns of ${other.name} differ from the warehouse's, and only ${file} is written.`
    warnings.push({ code: 'stale-external', message, file: other.file, hint: `Edit it, or move it to ${file}.` })
    unchanged--
  }
  const exists = existsSync(path)
  const { text, changes } = refresh(
    exists ? readText(path, file) : '',
    file,
    found,
    settings,
    isForGateway ? settings.gateway : undefined,
  )
  const result: ExternalModelsResult = { file, changes, unchanged: unchanged - changes.length, warnings }
  return { path, text: exists && readFileSync(path).includes('\r\n') ? text.replaceAll('\n', '\r\n') : text, result }
}

/**
 * Declares every table that the models read and Weft does not build, with the columns that it has in the warehouse.
 * Only columns are ever changed in an entry, and none is removed. With `strict`, a missing table is an error.
 */
export async function createExternalModels(
  workspace: Workspace,
  { strict = false } = {},
): Promise<ExternalModelsResult[]> {
  const { declarations, folders } = await declarationsOf((only) => workspace.load(only))
  const snapshot = await workspace.snapshot('read')
  const drafts = []
  for (const folder of folders)
    drafts.push(await draft(snapshot, folder, declarations, Boolean(workspace.options.gateway)))
  const missing = drafts.flatMap(({ result }) => result.warnings).filter(({ code }) => code === MISSING)
  if (strict && missing.length > 0) throw new WeftError(missing)
  for (const { path, text, result } of drafts) if (result.changes.length > 0) writeWhole(path, text, result.file)
  return drafts.map(({ result }) => result)
}
