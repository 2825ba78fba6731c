export { type Adoption, type AdoptOptions, adopt, planAdoption } from '../tools/adopt/adopt.ts'
export { planUndoAdoption, undoAdoption } from '../tools/adopt/undo.ts'
export { clean } from '../tools/clean.ts'
export { type ConnectionCheck, checkConnections } from '../tools/connections.ts'
export { selectableNames } from '../tools/declarations.ts'
export { type Destruction, destroy, planDestroy } from '../tools/destroy.ts'
export type { SideCounts, TableDiff } from '../tools/diff/compare-tables.ts'
export { type TableDiffRequest, type TableDiffResult, tableDiff } from '../tools/diff/table-diff.ts'
export {
  createExternalModels,
  type ExternalModelsResult,
} from '../tools/externals/create-externals.ts'
export type { ExternalChange } from '../tools/externals/refresh.ts'
export { type Pulled, type PullRequest, pull } from '../tools/pull.ts'
export { type FileKind, schemaText } from '../tools/schemas/file-schemas.ts'
export { readStateFile, type StateExport, writeStateFile } from '../tools/state-file.ts'
export {
  exportLocal,
  exportState,
  importState,
  migrate,
  planImport,
  rollBack,
  type StateImport,
} from '../tools/state-transfer.ts'
export { tableName } from '../tools/table-name.ts'
