import type { Identifier } from '@weft/sql'
import type { Place } from '../lineage/reads.ts'
import type { Model } from '../model/model.ts'
import type { Project } from '../project/load-project.ts'
import { BoundModel, isPlace, type Origin, originId } from './bound-model.ts'

/** A name in a model, from which a column takes its own. */
export interface Naming {
  readonly model: Model
  /** The names that give it. A query with two forms has one in each, and a table with no query has none. */
  readonly names: readonly Identifier[]
  /** They are a source's column, which gets a name of its own only by an alias. */
  readonly ofSource: boolean
}

export interface ColumnUses {
  readonly model: Model
  readonly forms: readonly BoundModel[]
  readonly names: readonly Identifier[]
  /** Names that also stand for some other column, as in USING. */
  readonly shared: readonly Identifier[]
  /** The model has a column of that name itself. */
  readonly passesOn: boolean
}

/** Follows a model's column up through the models that take it under its own name. */
export function namingOf(place: Place, project: Project): Naming | undefined {
  const { column = '' } = place
  let found: Naming | undefined
  for (let model = project.models.get(place.table); model; ) {
    const trails = BoundModel.of(model, project).flatMap((bound) => {
      const name = bound.outputNamed(column)
      return name ? [bound.trail(name)] : []
    })
    if (trails.length === 0) return found ?? { model, names: [], ofSource: true }
    const origin = trails[0]?.at(-1) as Origin
    const names = trails.flatMap((trail) => trail.findLast((one): one is Identifier => !isPlace(one)) ?? [])
    found = { model, names, ofSource: isPlace(origin) }
    model = isPlace(origin) && origin.table !== model.key ? project.models.get(origin.table) : undefined
  }
  return found
}

/** The names that lead to some origins in one model, and then in each reader of a column that passes one on. */
export function usesOf(start: string, column: string, origins: readonly Origin[], project: Project): ColumnUses[] {
  const places = new Set(origins.filter(isPlace).map(originId))
  const own = new Set(origins.map(originId))
  const passing = new Set(origins.filter(isPlace).map(({ table }) => table))
  const found: ColumnUses[] = []
  for (const model of project.models.values()) {
    const isStart = model.key === start
    const reads =
      model.parents.some((key) => passing.has(key)) || model.rowReads.some((read) => places.has(`${read}${column}`))
    if (!isStart && !reads) continue
    const leads = (trail: readonly Origin[]) =>
      trail.some((one) => (isPlace(one) ? places : isStart ? own : undefined)?.has(originId(one)))
    const forms = BoundModel.of(model, project)
    const passesOn = forms.some((bound) => bound.output.some(({ name }) => name && leads(bound.trail(name))))
    if (passesOn) {
      passing.add(model.key)
      places.add(originId({ table: model.key, column }))
    }
    const traced = forms.flatMap((bound) => bound.names.map((name) => ({ name, trails: bound.trailsOf(name) })))
    const used = traced.filter(({ trails }) => trails.some(leads))
    const shared = used.filter(({ trails }) => !trails.every(leads)).map(({ name }) => name)
    if (used.length > 0 || passesOn) found.push({ model, forms, names: used.map(({ name }) => name), shared, passesOn })
  }
  return found
}
