import { DIALECTS, type Identifier, lineAndColumn, type Token } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { Model } from '../model/model.ts'
import { readModelSource } from '../model/sql-file.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { ProjectFiles } from '../project/project-files.ts'
import { isPlace } from './bound-model.ts'
import { type ColumnUses, type Naming, namingOf, usesOf } from './column-uses.ts'
import type { Inspection } from './inspection.ts'
import { distinct } from './navigation.ts'
import { type Location, offsetOf, symbolAt, writtenAt } from './symbols.ts'

export interface Edit extends Location {
  readonly text: string
}

export interface Renaming {
  readonly edits: readonly Edit[]
  /** Files of tests, audits, metrics and exposures that hold the old name. They are left as they are. */
  readonly mentionedIn: readonly string[]
}

const OTHER_FOLDERS = ['tests', 'audits', 'metrics', 'exposures']

function refusal(message: string, hint: string, model?: Model, name?: Identifier): WeftError {
  const position = model && name && lineAndColumn(model.source.text, name.at ?? 0)
  return new WeftError({ code: 'not-renamed', message, hint, file: model?.file, position })
}

/** The name of a column at an offset, if there is one to rename. */
export function renamable(inspection: Inspection, file: string, offset: number): Location | undefined {
  const found = symbolAt(inspection, file, offset)
  return found?.kind === 'column' ? found.location : undefined
}

function namingAt(inspection: Inspection, project: Project, file: string, offset: number): Naming & { old: string } {
  const found = symbolAt(inspection, file, offset)
  if (found?.kind !== 'column')
    throw refusal('There is no column here.', "Put the cursor on a column's name in a query.")
  const { bound, name } = found
  const model = project.models.get(bound.model.key) as Model
  const origin = bound.originOf(name)
  const old = name.name.toLowerCase()
  if (!isPlace(origin)) return { model, names: [origin], ofSource: false, old }
  const above = namingOf(origin, project)
  const naming = above?.names.length ? above : namingOf({ table: model.key, column: old }, project)
  if (naming?.names.length) return { ...naming, old }
  const hint = 'List it by name in the model that first selects it, and rename it there.'
  throw refusal(`${name.name} is a column of a source or a seed, which no model gives a name.`, hint, model, name)
}

/** Properties such as `grain`, `unique_key` and `audits` name the model's own columns. */
function headerEdits(model: Model, old: string, text: string): Edit[] {
  if (model.origin || model.source.program) return []
  const tokens =
    readModelSource(model.source, DIALECTS[model.dialect], model.kind.name === 'AUDIT' ? 'AUDIT' : 'MODEL').header
      ?.tokens ?? []
  let depth = 0
  const namesColumn = ({ key, type, value }: Token, i: number) => {
    depth += Number(key === '(') - Number(key === ')')
    const [before = '', after = ''] = [tokens[i - 1]?.key, tokens[i + 1]?.key]
    const isProperty = depth === 1 && (before === '(' || before === ',')
    const isOther = ['.', 'NAME', 'OWNER', 'KIND'].includes(before) || ['.', ':=', '('].includes(after)
    return (type === 'word' || type === 'quoted') && value.toLowerCase() === old && !isProperty && !isOther
  }
  return tokens
    .filter(namesColumn)
    .flatMap(({ start, value }) => writtenAt(model, { at: start, name: value, key: '', quoted: false }) ?? [])
    .map((location) => ({ ...location, text }))
}

function settingEdits(inspection: Inspection, project: Project, key: string, old: string, text: string): Edit[] {
  return (project.foreign?.mentions(key, old) ?? []).flatMap(({ file, position }) => {
    const whole = inspection.textOf(file)
    const value = /(?:name\s*:\s*)?['"]?/y
    value.lastIndex = offsetOf(whole, position)
    const start = value.lastIndex + (value.exec(whole)?.[0].length ?? 0)
    return whole.slice(start, start + old.length).toLowerCase() === old
      ? { file, start, end: start + old.length, text }
      : []
  })
}

/** Under a name that a query already has, some use could come to mean the other column. */
function checkFree({ model, forms, shared }: ColumnUses, name: string): void {
  const [merged] = shared
  if (merged)
    throw refusal(
      `This ${merged.name} stands for a column of another table too.`,
      'Name each with its table, as with ON in place of USING.',
      model,
      merged,
    )
  const visible = forms.flatMap(({ names, selects }) => [
    ...names,
    ...selects.flatMap(({ relations = [] }) =>
      relations.flatMap(({ columns }) => columns.map((column) => column.name)),
    ),
  ])
  if (visible.some((one) => one?.name.toLowerCase() === name.toLowerCase()))
    throw refusal(`${model.name} already has, or reads, a column named ${name}.`, 'Choose another name.', model)
}

function queryEdits({ model, names }: ColumnUses, naming: Naming, text: string): Edit[] {
  return names.map((name) => {
    const location = writtenAt(model, name)
    if (!location)
      throw refusal(`A macro gives the name ${name.name} here.`, 'Write it out in the query first.', model, name)
    const aliases = naming.ofSource && model === naming.model && naming.names.some(({ at }) => at === name.at)
    const end = location.end + Number(/["`]/.test(model.source.text[location.end] ?? ''))
    return aliases ? { ...location, start: end, end, text: ` AS ${text}` } : { ...location, text }
  })
}

export function withEdits(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start)
    .reduce((edited, { start, end, text }) => edited.slice(0, start) + text + edited.slice(end), text)
}

async function checkLoads(inspection: Inspection, edits: readonly Edit[]): Promise<void> {
  const drafts = new Map(inspection.drafts)
  for (const file of new Set(edits.map((edit) => edit.file)))
    drafts.set(
      file,
      withEdits(
        inspection.textOf(file),
        edits.filter((edit) => edit.file === file),
      ),
    )
  const [fault] = (await inspection.reloaded(drafts)).faults
  if (fault)
    throw new WeftError({ ...fault, message: `Nothing was renamed, since this would follow: ${fault.message}` })
}

/**
 * Renames a column where it is first named, and in every model that uses it under that name. A source's column gets an alias
 * in the first model that lists it. Throws a WeftError if the project would not be the same but for the name.
 */
export async function rename(inspection: Inspection, file: string, offset: number, name: string): Promise<Renaming> {
  const { project, faults } = inspection
  if (!project || faults[0])
    throw refusal(`The project has a fault in ${faults[0]?.file}, so some uses could be missed.`, 'Correct it first.')
  if (!/^[a-z_]\w*$/i.test(name)) throw refusal(`${name} is no plain name.`, 'Use letters, digits and underscores.')
  const { old, ...naming } = namingAt(inspection, project, file, offset)
  const uses = usesOf(naming.model.key, old, naming.names, project)
  for (const one of uses) checkFree(one, name)
  const passing = uses.filter(({ passesOn }) => passesOn).map(({ model }) => model)
  const edits = distinct([
    ...uses.flatMap((one) => queryEdits(one, naming, name)),
    ...passing.flatMap((model) => [
      ...headerEdits(model, old, name),
      ...settingEdits(inspection, project, model.key, old, name),
    ]),
  ])
  await checkLoads(inspection, edits)
  const files = new ProjectFiles(project.directory, project.config.ignorePatterns, new Faults(), inspection.drafts)
  const others =
    passing.length > 0 ? OTHER_FOLDERS.flatMap((folder) => files.find(folder, '.sql', '.yaml', '.yml', '.csv')) : []
  const word = new RegExp(`\\b${old.replace(/\W/g, '\\$&')}\\b`, 'i')
  const isLeft = ({ path, text }: { path: string; text: string }) =>
    word.test(text) && !edits.some((edit) => edit.file === path)
  return {
    edits,
    mentionedIn: files
      .read(others)
      .filter(isLeft)
      .map(({ path }) => path),
  }
}
