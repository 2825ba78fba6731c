import { bind, DIALECTS, lineAndColumn, type Name, nameKey, type Position, UNKNOWN } from '@weft/sql'
import type { ObjectName } from '../../adapter.ts'
import { EPOCH } from '../../macros/time-variables.ts'
import { renderForLoading } from '../../model/analyse.ts'
import type { Declaration } from '../../model/model.ts'
import type { Occasion } from '../../model/render.ts'
import { statementsAround } from '../../model/statements-around.ts'
import { identifierFor, keyOf, objectNamed, objectOn } from '../../names.ts'
import { Faults } from '../../project/faults.ts'
import type { LoadSettings } from '../../project/settings.ts'

/** A table that models read and that Weft does not build. */
export interface SourceTable {
  readonly object: ObjectName
  /** Where it is first read, or else declared. */
  readonly file: string
  readonly position?: Position
  readonly readers: Declaration[]
  readonly isDeclared?: boolean
}

/** Nothing is checked against the columns that are declared now, since they may be the very thing that is wrong. */
function namesIn(model: Declaration): Name[] {
  const dialect = DIALECTS[model.dialect]
  const names: Name[] = (model.dependsOn ?? []).map((key) =>
    key.split('.').flatMap((part) => (part ? { ...identifierFor(part, dialect), key: part.toUpperCase() } : [])),
  )
  const occasion: Occasion = {
    stage: 'evaluating',
    times: EPOCH,
    columnsOf: (name) => (names.push(name) ? [{ name: 'weft_any', type: UNKNOWN }] : undefined),
  }
  const rendered = renderForLoading(model, occasion)
  if (rendered.query) bind(rendered.query, { dialect, schema: ({ name }) => void names.push(name) })
  const made = [...rendered.pre, ...rendered.post].flatMap((statement) =>
    statement.kind === 'createTable' || statement.kind === 'createView' ? nameKey(statement.name) : [],
  )
  return [...names, ...statementsAround(model, rendered, occasion).reads].filter(
    (name) => !made.includes(nameKey(name)),
  )
}

/** The external models among `declarations`, and the tables that they read and that are not `built`, by key. */
export function sourcesOf(
  declarations: readonly Declaration[],
  built: ReadonlySet<string>,
  settings: Pick<LoadSettings, 'target' | 'defaultCatalog'>,
): Map<string, SourceTable> {
  const sources = new Map<string, SourceTable>()
  const faults = new Faults()
  for (const model of declarations.filter(({ key }) => built.has(key))) {
    const { file, source } = model
    const dialect = DIALECTS[model.dialect]
    for (const name of faults.attempt({ path: file, text: source.text }, () => namesIn(model)) ?? []) {
      const object = objectOn(objectNamed(name, dialect, settings.defaultCatalog), dialect, settings)
      const key = keyOf(object)
      if (built.has(key)) continue
      const position = lineAndColumn(source.text, name[0]?.at ?? model.at)
      if (!sources.has(key)) sources.set(key, { object, file, position, readers: [] })
      sources.get(key)?.readers.push(model)
    }
  }
  faults.throwIfAny()
  for (const { key, object, file } of declarations)
    if (!built.has(key)) sources.set(key, { object, file, readers: [], ...sources.get(key), isDeclared: true })
  return sources
}

/** Every table that some models read or declare, and do not build, in the order of their names. */
export function projectSources(
  declarations: readonly Declaration[],
  settings: Parameters<typeof sourcesOf>[2],
): SourceTable[] {
  const built = new Set(declarations.filter(({ kind }) => kind.name !== 'EXTERNAL').map(({ key }) => key))
  return [...sourcesOf(declarations, built, settings)].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, source]) => source)
}
