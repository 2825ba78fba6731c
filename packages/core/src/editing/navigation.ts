import { columnType, DIALECTS, isKnown, typeText } from '@weft/sql'
import type { MacroSummary } from '../foreign/format.ts'
import type { Place } from '../lineage/reads.ts'
import { Tables } from '../lineage/tables.ts'
import type { Model, ModelColumn } from '../model/model.ts'
import type { Project } from '../project/load-project.ts'
import { BoundModel, isPlace } from './bound-model.ts'
import { usesOf } from './column-uses.ts'
import type { Inspection } from './inspection.ts'
import { type Found, type Location, offsetOf, symbolAt, tableAt, writtenAt } from './symbols.ts'

export interface ColumnSummary {
  readonly name: string
  readonly type?: string
  readonly description?: string
}

/** Every part is plain text. */
export interface Hover {
  readonly location: Location
  readonly title: string
  /** A model's kind, or a column's type. */
  readonly detail?: string
  readonly description?: string
  readonly columns?: readonly ColumnSummary[]
}

export const columnSummary = ({ name, type, description }: ModelColumn, { dialect }: Model): ColumnSummary => ({
  name,
  type: isKnown(type) ? typeText(type, DIALECTS[dialect]) : undefined,
  description,
})

function columnHover(found: Extract<Found, { kind: 'column' }>, tables: Tables): Omit<Hover, 'location'> {
  const { bound, name, place } = found
  const [model, column] = [
    tables.models.get(place?.table ?? ''),
    tables.columnOf(place?.table ?? '', place?.column ?? ''),
  ]
  if (model && column) {
    const { type, description } = columnSummary(column, model)
    return { title: `${model.name}.${column.name}`, detail: type, description }
  }
  const origin = bound.originOf(name)
  const given = bound.selects.flatMap(({ output }) => output?.columns ?? []).find((one) => one.name === origin)
  const type = given && columnType(given)
  return {
    title: place?.table ? `${tables.nameOf(place.table)}.${name.name}` : name.name,
    detail: type && isKnown(type) ? typeText(type, DIALECTS[bound.model.dialect]) : undefined,
  }
}

export function hover(inspection: Inspection, file: string, offset: number): Hover | undefined {
  const [found, project] = [symbolAt(inspection, file, offset), inspection.project]
  if (!found || !project) return undefined
  const { location } = found
  if (found.kind === 'macro')
    return { location, title: found.macro.signature ?? found.macro.name, detail: found.macro.file }
  const tables = new Tables(project.models, project.settings.defaultCatalog)
  if (found.kind === 'column') return { location, ...columnHover(found, tables) }
  const model = project.models.get(found.key)
  if (!model) return { location, title: tables.nameOf(found.key), description: 'No file declares this table.' }
  const columns = model.columns.map((column) => columnSummary(column, model))
  return { location, title: model.name, detail: model.kind.name, description: model.description, columns }
}

/** The first time that a file has a word after another, for definitions whose place nothing has kept. */
function wordIn(inspection: Inspection, file: string, word: string, after = ''): Location {
  const text = inspection.textOf(file).toLowerCase()
  const from = Math.max(text.indexOf(after.toLowerCase()), 0)
  const at = text.slice(from).search(new RegExp(`\\b${word.toLowerCase().replace(/\W/g, '\\$&')}\\b`))
  return at < 0 ? { file, start: from, end: from } : { file, start: from + at, end: from + at + word.length }
}

function modelDefinition(inspection: Inspection, { file, at, kind, object }: Model): Location {
  return kind.name === 'EXTERNAL' ? wordIn(inspection, file, object.name) : { file, start: at, end: at }
}

function macroDefinition(inspection: Inspection, { name, file, line }: MacroSummary): Location | undefined {
  if (!file || !line) return file ? wordIn(inspection, file, name.replace('@', '')) : undefined
  const start = offsetOf(inspection.textOf(file), { line, column: 1 })
  return { file, start, end: start }
}

/** A column that a model takes with `*` is defined where its parent's is. */
function columnDefinition(
  inspection: Inspection,
  project: Project,
  { table, column = '' }: Place,
): Location | undefined {
  const model = project.models.get(table)
  if (!model) return undefined
  const [bound] = BoundModel.of(model, project)
  const name = bound?.outputNamed(column)
  if (!bound || !name)
    return wordIn(inspection, model.file, column, model.kind.name === 'EXTERNAL' ? model.object.name : '')
  const [first] = bound.trail(name)
  const above =
    first && isPlace(first) && first.table !== table ? columnDefinition(inspection, project, first) : undefined
  return above ?? writtenAt(model, name) ?? { file: model.file, start: name.at ?? model.at, end: name.at ?? model.at }
}

export function definition(inspection: Inspection, file: string, offset: number): Location | undefined {
  const [found, project] = [symbolAt(inspection, file, offset), inspection.project]
  if (!found || !project) return undefined
  if (found.kind === 'macro') return macroDefinition(inspection, found.macro)
  if (found.kind === 'table') {
    const model = project.models.get(found.key)
    return model && modelDefinition(inspection, model)
  }
  const origin = found.bound.originOf(found.name)
  return isPlace(origin) ? columnDefinition(inspection, project, origin) : writtenAt(found.bound.model, origin)
}

export const distinct = <T extends Location>(all: readonly T[]): T[] => [
  ...new Map(all.map((one) => [`${one.file} ${one.start}`, one])).values(),
]

function macroCalls({ name }: MacroSummary, { models }: Project): Location[] {
  const call = new RegExp(
    `(?<![\\w.@])${name.replace(/\W/g, '\\$&')}${name.startsWith('@') ? '\\b' : '(?=\\s*\\()'}`,
    'gi',
  )
  return [...models.values()].flatMap(({ file, source }) =>
    Array.from(source.text.matchAll(call), ({ index }) => ({ file, start: index, end: index + name.length })),
  )
}

function tableReads(key: string, project: Project): Location[] {
  const readers = new Tables(project.models, project.settings.defaultCatalog).readersOf(key)
  return readers.flatMap((model) =>
    BoundModel.of(model, project).flatMap(({ tables }) =>
      tables.filter((one) => one.key === key).map(({ table }) => tableAt(model, table)),
    ),
  )
}

/** Where a macro is called, a table is read, or a column is used, also after it has passed through other models. */
export function references(inspection: Inspection, file: string, offset: number): Location[] {
  const [found, project] = [symbolAt(inspection, file, offset), inspection.project]
  if (!found || !project) return []
  if (found.kind !== 'column')
    return distinct(found.kind === 'macro' ? macroCalls(found.macro, project) : tableReads(found.key, project))
  const { bound, name } = found
  const uses = usesOf(bound.model.key, name.name.toLowerCase(), [bound.originOf(name)], project)
  return distinct(uses.flatMap(({ model, names }) => names.flatMap((one) => writtenAt(model, one) ?? [])))
}
