import { WeftError } from '../errors.ts'
import { readText } from '../files/read-text.ts'
import { digestOf } from '../hash.ts'
import type { Model } from '../model/model.ts'
import { STATE_FORMAT } from '../state/formats.ts'
import type { Environment, TableRecord } from '../state/state.ts'
import { writeWhole } from './write-file.ts'

/** State, or the part of it that some environments need. */
export interface StateExport {
  readonly exportedAt: number
  /** The keys of models and tables start with it. */
  readonly catalog: string
  /** False for a project's local models, which have no tables. */
  readonly importable: boolean
  readonly environments: readonly Environment[]
  /** Oldest first. */
  readonly revisions: readonly Environment[]
  readonly definitions: readonly Model[]
  readonly ledger: readonly TableRecord[]
}

/** Definitions hold the variables that they read, so only its owner may read a new file. */
export function writeStateFile(path: string, state: StateExport): void {
  writeWhole(path, `${JSON.stringify({ weftState: STATE_FORMAT, checksum: digestOf(state), state })}\n`, path, 0o600)
}

function parsed(text: string) {
  try {
    return JSON.parse(text) ?? {}
  } catch {
    return {}
  }
}

export function readStateFile(path: string): StateExport {
  const { weftState, checksum, state, snapshots } = parsed(readText(path))
  const refusal = (message: string, hint = 'Make one with: weft state export -o FILE') =>
    new WeftError({ code: 'bad-state-file', message, file: path, hint })
  if (snapshots)
    throw refusal("This is SQLMesh's state, which Weft does not import.", 'Take its tables over with: weft adopt')
  if (typeof weftState !== 'number') throw refusal("This is not a whole export of Weft's state.")
  if (weftState > STATE_FORMAT)
    throw refusal(`This state has format ${weftState}, and this release reads format ${STATE_FORMAT}.`, 'Upgrade Weft.')
  if (checksum !== digestOf(state)) throw refusal('This file has been changed since it was exported.')
  if (!state.importable) throw refusal('This was exported with --local, so it holds no deployed state.')
  return state
}
