import type { Diagnostic, Identifier, Position, Table } from '@weft/sql'
import type { MacroSummary } from '../foreign/format.ts'
import type { Place } from '../lineage/reads.ts'
import type { Model } from '../model/model.ts'
import type { Project } from '../project/load-project.ts'
import { BoundModel, isPlace, originId } from './bound-model.ts'
import type { Inspection } from './inspection.ts'
import { macrosOf } from './macros.ts'

/** Offsets in a file's text, whose line breaks are `\n`. The path is from the project's folder. */
export interface Location {
  readonly file: string
  readonly start: number
  readonly end: number
}

export type Found = { readonly location: Location } & (
  | { readonly kind: 'table'; readonly key: string }
  | { readonly kind: 'macro'; readonly macro: MacroSummary }
  | {
      readonly kind: 'column'
      readonly bound: BoundModel
      readonly name: Identifier
      /** The column of a table that it is, or becomes. Absent for a name that the query keeps to itself. */
      readonly place?: Place
    }
)

export function offsetOf(text: string, { line, column }: Position): number {
  let start = 0
  for (let passed = 1; passed < line; passed++) start = text.indexOf('\n', start) + 1 || text.length
  return Math.min(start + column - 1, text.length)
}

/** What an editor underlines for a fault: the name or the sign at its place, or else the first line. */
export function markedRange(text: string, { position }: Diagnostic): Omit<Location, 'file'> {
  const start = position ? offsetOf(text, position) : 0
  const marked = position ? /\{\{.*?\}\}|(?:[\w@.]|"[^"\n]*")+|\S?/y : /.*/y
  marked.lastIndex = start
  return { start, end: start + (marked.exec(text)?.[0].length ?? 0) }
}

/** Where a name is written out, without its quotes. One that a macro gave is written nowhere. */
export function writtenAt(
  { file, source }: Pick<Model, 'file' | 'source'>,
  { at, name }: Identifier,
): Location | undefined {
  const start = at === undefined ? -1 : at + Number(/["`]/.test(source.text[at] ?? ''))
  const end = start + name.length
  const isThere =
    source.text.slice(start, end).toLowerCase() === name.toLowerCase() && !/[\w@]/.test(source.text[end] ?? '')
  return start >= 0 && isThere ? { file, start, end } : undefined
}

/** A table's name, or the template's tag that gave it. */
export function tableAt(model: Pick<Model, 'file' | 'source'>, { name, at = 0 }: Table): Location {
  const { file, source } = model
  const [first, last] = [name[0], name.at(-1)].map((part) => part && writtenAt(model, part))
  if (first && last) return { file, start: first.start, end: last.end }
  const written = /\{\{.*?\}\}|[^\s,()]*/sy
  written.lastIndex = at
  return { file, start: at, end: at + (written.exec(source.text)?.[0].length ?? 0) }
}

const holds = (location: Location | undefined, offset: number): location is Location =>
  location !== undefined && location.start <= offset && offset <= location.end

function macroAt(project: Project, file: string, text: string, offset: number): Found | undefined {
  const start = offset - (/[@\w.]*$/.exec(text.slice(Math.max(0, offset - 200), offset))?.[0].length ?? 0)
  const word = /^@?[\w.]*/.exec(text.slice(start, offset + 200))?.[0] ?? ''
  const isCalled = word.startsWith('@') || text[start + word.length] === '('
  const macro = isCalled && macrosOf(project).find(({ name }) => name.toLowerCase() === word.toLowerCase())
  return macro ? { kind: 'macro', macro, location: { file, start, end: start + word.length } } : undefined
}

function columnAt(bound: BoundModel, offset: number): Found | undefined {
  for (const name of bound.names) {
    const location = writtenAt(bound.model, name)
    if (!holds(location, offset)) continue
    const origin = bound.originOf(name)
    const given = bound.output.find(
      (column) => column.name && originId(bound.originOf(column.name)) === originId(origin),
    )
    const place = isPlace(origin) ? origin : given && { table: bound.model.key, column: given.name?.name }
    return { kind: 'column', location, bound, name, place }
  }
  return undefined
}

/** The macro, table or column that is named at an offset. */
export function symbolAt(inspection: Inspection, file: string, offset: number): Found | undefined {
  const { project } = inspection
  if (!project) return undefined
  const text = inspection.textOf(file)
  const macro = macroAt(project, file, text, offset)
  // A model that stands in for a draft which does not parse has other offsets.
  const [model] = inspection.modelsIn(file).filter(({ source }) => source.text === text)
  if (macro || !model) return macro
  const start = text.toLowerCase().indexOf(model.name.toLowerCase(), model.at)
  const own = { file, start, end: start + model.name.length }
  if (!model.origin && start >= 0 && holds(own, offset)) return { kind: 'table', key: model.key, location: own }
  for (const bound of BoundModel.of(model, project)) {
    const table = bound.tables.find((one) => holds(tableAt(model, one.table), offset))
    const found = table
      ? { kind: 'table' as const, key: table.key, location: tableAt(model, table.table) }
      : columnAt(bound, offset)
    if (found) return found
  }
  return undefined
}
