import { type Node, type Relation, walk } from '@weft/sql'
import { hasObject, type Model } from '../model/model.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { BoundModel, isPlace } from './bound-model.ts'
import type { Inspection } from './inspection.ts'
import { macrosOf } from './macros.ts'
import { columnSummary } from './navigation.ts'

export interface Completion {
  readonly label: string
  readonly kind: 'model' | 'column' | 'macro' | 'variable'
  readonly detail?: string
  readonly description?: string
}

/** Each item takes the place of the text from `start` to the cursor. */
export interface Completions {
  readonly start: number
  readonly items: readonly Completion[]
}

/** No context is longer. */
const LOOK_BACK = 2000
const CURSOR = 'weft_cursor'

function holdsCursor(root: Node): boolean {
  let found = false
  walk(root, (node) => {
    // A name that no table has is bound as a field.
    found ||=
      (node.kind === 'column' ? node.name.at(-1) : node.kind === 'field' ? node.name : undefined)?.name === CURSOR
  })
  return found
}

const modelItem = (label: string, model: Model | undefined): Completion => ({
  label,
  kind: 'model',
  detail: model?.kind.name,
  description: model?.description,
})

const macroItems = (project: Project, inSql: boolean): Completion[] =>
  macrosOf(project)
    .filter(({ name }) => name.startsWith('@') === inSql)
    .map(({ name, signature }) => ({ label: name, kind: signature ? 'macro' : 'variable', detail: signature }))

/** `tag` is the text of a template's tag up to the cursor. */
function inTemplate(project: Project, tag: string): { typed: string; items: Completion[] } {
  const [, called, earlier = '', typed] = /(\w+)\(\s*((?:['"][^'"]*['"]\s*,\s*)*)['"]([^'"]*)$/.exec(tag) ?? []
  const references = project.foreign?.references() ?? []
  if (typed === undefined) {
    const functions = new Set(references.map((one) => one.function))
    const items = [
      ...Array.from(functions, (label): Completion => ({ label, kind: 'macro' })),
      ...macroItems(project, false),
    ]
    return { typed: /[\w.]*$/.exec(tag)?.[0] ?? '', items }
  }
  const given = Array.from(earlier.matchAll(/['"]([^'"]*)['"]/g), ([, text]) => text)
  const items = references
    .filter((one) => one.function === called && given.every((text, i) => one.args[i] === text))
    .flatMap(({ key, args: [...args] }) => {
      const [label, more] = args.slice(given.length)
      return label === undefined ? [] : modelItem(label, more === undefined ? project.models.get(key) : undefined)
    })
  return { typed, items }
}

function tableItems(project: Project, file: string): Completion[] {
  const references = project.foreign?.references()
  if (references)
    return references.map(({ key, function: name, args }) =>
      modelItem(`{{ ${name}(${args.map((text) => `'${text}'`).join(', ')}) }}`, project.models.get(key)),
    )
  const isReadable = (model: Model) => hasObject(model) || ['EXTERNAL', 'EMBEDDED'].includes(model.kind.name)
  return [...project.models.values()]
    .filter((model) => isReadable(model) && model.file !== file)
    .map((model) => modelItem(model.name, model))
}

/** The tables in scope at the cursor, found by making the text parse. Failing that, all that the model had when it last did. */
function relationsAt(inspection: Inspection, project: Project, file: string, start: number, end: number) {
  const text = inspection.textOf(file)
  const within = (bound: BoundModel, selects = bound.selects) =>
    selects.flatMap(({ relations = [] }) => relations).map((relation) => ({ bound, relation }))
  for (const filler of [CURSOR, `${CURSOR},`]) {
    const draft = { path: file, text: text.slice(0, start) + filler + text.slice(end) }
    const declarations = inspection.declarationsOf(draft, new Faults())
    for (const bound of typeof declarations === 'object'
      ? declarations.slice(0, 1).flatMap((one) => BoundModel.of(one, project))
      : []) {
      const begun = bound.selects.filter(({ at = 0 }) => at <= start)
      const holding = begun.filter((select) => holdsCursor(select))
      if (holding.length > 0)
        return { inner: within(bound, holding.slice(-1)), outer: within(bound, holding.toReversed()) }
    }
  }
  const all = inspection
    .modelsIn(file)
    .slice(0, 1)
    .flatMap((model) => BoundModel.of(model, project))
    .flatMap((bound) => within(bound))
  return { inner: all, outer: all }
}

function columnItems(
  { bound, relation }: { bound: BoundModel; relation: Relation },
  { models }: Project,
): Completion[] {
  return relation.columns.flatMap(({ name }): Completion[] => {
    if (!name) return []
    const origin = bound.originOf(name)
    const model = isPlace(origin) ? models.get(origin.table) : undefined
    const column = isPlace(origin) ? model?.columns.find((one) => one.name === origin.column) : undefined
    const { type, description } = (model && column && columnSummary(column, model)) ?? {}
    return [{ label: name.name, kind: 'column', detail: type, description }]
  })
}

/** The models, columns or macros that could stand at an offset. */
export function complete(inspection: Inspection, file: string, offset: number): Completions {
  const { project } = inspection
  const text = inspection.textOf(file)
  const before = text.slice(Math.max(0, offset - LOOK_BACK), offset)
  const offer = (typed: string, items: readonly Completion[]) => ({
    start: offset - typed.length,
    items: [...new Map(items.toReversed().map((item) => [item.label, item])).values()].reverse(),
  })
  if (!project || !/\.sql$/i.test(file)) return offer('', [])
  const opened = Math.max(before.lastIndexOf('{{'), before.lastIndexOf('{%'))
  if (opened > Math.max(before.lastIndexOf('}}'), before.lastIndexOf('%}'))) {
    const { typed, items } = inTemplate(project, before.slice(opened))
    return offer(typed, items)
  }
  const written = /[@\w.]*$/.exec(before.slice(-200))?.[0] ?? ''
  if (written.startsWith('@')) return offer(written, macroItems(project, true))
  if (/\b(FROM|JOIN)$/i.test(before.slice(0, before.length - written.length).trimEnd()))
    return offer(written, tableItems(project, file))
  const [typed = '', qualifier] = written.split('.').reverse()
  const end = offset + (/^\w*/.exec(text.slice(offset, offset + 200))?.[0].length ?? 0)
  const { inner, outer } = relationsAt(inspection, project, file, offset - typed.length, end)
  const named = outer.filter(({ relation }) => relation.path.at(-1)?.name.toLowerCase() === qualifier?.toLowerCase())
  return offer(
    typed,
    (qualifier ? named.slice(0, 1) : inner).flatMap((one) => columnItems(one, project)),
  )
}
