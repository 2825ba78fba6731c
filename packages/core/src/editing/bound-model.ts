import {
  bind,
  type Column,
  DIALECTS,
  type Identifier,
  type Query,
  type Relation,
  type Select,
  type Table,
  walk,
} from '@weft/sql'
import type { Place } from '../lineage/reads.ts'
import { loadingOccasion, renderForLoading } from '../model/analyse.ts'
import type { Declaration } from '../model/model.ts'
import { shapeOf } from '../model/shapes.ts'
import { keyOf, objectNamed } from '../names.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'

/** Where a name was first given: to a parent's column, or by an alias in this query. */
export type Origin = Place | Identifier

/** A name in the query that stands for a column, with the one that it takes it from. */
interface Use {
  readonly name: Identifier
  /** More than one where a join merges two columns. */
  readonly targets: readonly Origin[]
}

export const isPlace = (origin: Origin): origin is Place => 'table' in origin

const idOf = ({ at, key }: Identifier): string => `${at} ${key}`

export const originId = (origin: Origin): string =>
  isPlace(origin) ? `${origin.table}/${origin.column?.toLowerCase()}` : idOf(origin)

/** A model's query with every name followed to where it was given. Its offsets are those of the author's file. */
export class BoundModel {
  readonly tables: { readonly table: Table; readonly key: string }[] = []
  readonly selects: Select[] = []
  /** Every name of a column that is written in the query, used or given. */
  readonly names: Identifier[] = []
  private readonly uses = new Map<string, Use>()
  private readonly stored = new Map<Identifier, Place>()

  private constructor(
    readonly model: Declaration,
    private readonly project: Project,
    private query: Query,
  ) {}

  /** Gives nothing for a model with no query, and for one that does not parse. A query that has two forms gives both. */
  static of(model: Declaration, project: Project): BoundModel[] {
    const occasion = loadingOccasion(model, project.settings, (key) => project.models.get(key))
    const rendered = new Faults().attempt({ text: '' }, () => renderForLoading(model, occasion))
    return [rendered?.query, rendered?.later?.query].flatMap(
      (query) =>
        (query && new Faults().attempt({ text: '' }, () => new BoundModel(model, project, query).resolved())) ?? [],
    )
  }

  get output(): readonly Column[] {
    return this.query.output?.columns ?? []
  }

  keyOfTable({ name }: Table): string {
    return keyOf(objectNamed(name, DIALECTS[this.model.dialect], this.project.settings.defaultCatalog))
  }

  private resolved(): this {
    const dialect = DIALECTS[this.model.dialect]
    const schema = (table: Table) => {
      const key = this.keyOfTable(table)
      this.tables.push({ table, key })
      const parent = this.project.models.get(key)
      const shape = parent && shapeOf(parent, dialect)
      for (const [i, { name }] of shape?.columns.entries() ?? [])
        if (name) this.stored.set(name, { table: key, column: parent?.columns[i]?.name })
      return shape
    }
    this.query = bind(this.query, { dialect, schema })
    walk(this.query, (node) => {
      if (node.kind === 'select') this.addSelect(node)
      else if (node.kind === 'aliased' && node.alias) this.names.push(node.alias)
      else if (node.kind === 'cte') this.names.push(...(node.columns ?? []))
      else if (node.kind === 'column' && node.at !== undefined && node.binding && 'column' in node.binding) {
        const { binding } = node
        const name = node.name.findLast(({ key }) => key === binding.column.name?.key) ?? node.name.at(-1)
        const relation = binding.to === 'column' ? binding.relation : undefined
        if (name) this.use(name, [{ column: binding.column, relation }])
      }
    })
    return this
  }

  /** Some names are no expressions, and mean every column of FROM that has them. */
  private addSelect(select: Select): void {
    this.selects.push(select)
    const listed: Identifier[] = select.items.flatMap(({ value }) =>
      value.kind === 'star'
        ? [
            ...(value.exclude ?? []).flatMap((name) => name.slice(-1)),
            ...(value.replace ?? []).flatMap(({ alias }) => alias ?? []),
          ]
        : [],
    )
    if (select.from)
      walk(select.from, (node) => {
        if ('using' in node && node.kind === 'join') listed.push(...(node.using ?? []))
        return node.kind === 'select' ? false : undefined
      })
    for (const name of listed)
      this.use(
        name,
        (select.relations ?? []).flatMap((relation) =>
          relation.columns.filter((column) => column.name?.key === name.key).map((column) => ({ column, relation })),
        ),
      )
  }

  private use(name: Identifier, found: readonly { column: Column; relation?: Relation }[]): void {
    const targets = found.flatMap(({ column, relation }): Origin[] => {
      if (!column.name) return []
      if (idOf(column.name) !== idOf(name)) return [this.stored.get(column.name) ?? column.name]
      // A table whose columns are not known is taken to have it.
      const table = relation?.source.kind === 'table' && !relation.query ? this.keyOfTable(relation.source) : ''
      return [{ table, column: name.name.toLowerCase() }]
    })
    this.names.push(name)
    if (targets.length > 0) this.uses.set(idOf(name), { name, targets })
  }

  /** The names from this one back to where it was given, which is last. */
  trail(name: Identifier): Origin[] {
    const trail: Origin[] = [this.stored.get(name) ?? name]
    for (let last = trail[0]; last && !isPlace(last); last = trail.at(-1)) {
      const [next] = this.uses.get(idOf(last))?.targets ?? []
      if (!next || trail.includes(next)) break
      trail.push(next)
    }
    return trail
  }

  originOf(name: Identifier): Origin {
    return this.trail(name).at(-1) as Origin
  }

  /** Those of each column that the name stands for. */
  trailsOf(name: Identifier): Origin[][] {
    const targets = this.uses.get(idOf(name))?.targets ?? []
    if (targets.length < 2) return [this.trail(name)]
    return targets.map((target) => [name, ...(isPlace(target) ? [target] : this.trail(target))])
  }

  outputNamed(column: string): Identifier | undefined {
    return this.output.find(({ name }) => name?.name.toLowerCase() === column.toLowerCase())?.name
  }
}
