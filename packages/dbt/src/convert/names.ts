import type { Model } from '@weft/core'
import { type Dialect, tableText } from '@weft/sql'
import type { DbtProject } from '../project/project.ts'
import { nameOf, objectOf, type Relation } from '../template/relation.ts'
import { textOf } from '../values.ts'

/** With quotes only where it needs them. */
export function plainName(name: string, dialect: Dialect): string {
  const { folds } = dialect.lexicon
  const isPlain = /^[a-z_]\w*$/i.test(name) && !dialect.grammar.reserved.has(name.toUpperCase())
  const folded = folds === 'upper' ? name.toUpperCase() : folds ? name.toLowerCase() : name
  return isPlain && folded === name
    ? folds
      ? name.toLowerCase()
      : name
    : tableText([{ name, quoted: true, key: `\0${name}` }], dialect)
}

/** Writes tables' names as a person would. */
export class Names {
  /** The targets have different schemas, so names start with a variable. */
  readonly varies: boolean
  private readonly short = new Map<string, string>()

  constructor(private readonly project: DbtProject) {
    const schemas = Object.values(project.profile.outputs).map(({ schema, dataset }) =>
      textOf(schema ?? dataset ?? 'main'),
    )
    this.varies = new Set(schemas).size > 1 || schemas.some((schema) => schema.includes('{'))
    for (const { relation, type } of project.nodes)
      if (type !== 'test' && relation.identifier && !relation.text)
        this.short.set(nameOf(relation, project.dialect), this.of(relation, type !== 'source'))
  }

  /** `isBuilt` says that the target decides its schema. */
  of(relation: Relation, isBuilt: boolean): string {
    const { dialect, folder, view } = this.project
    const { defaultCatalog } = folder.settings
    const { catalog, schema, name } = objectOf(relation, dialect, defaultCatalog)
    const own = textOf(view.target.schema).toLowerCase()
    const follows =
      this.varies && isBuilt && (schema.toLowerCase() === own || schema.toLowerCase().startsWith(`${own}_`))
    const place = follows ? `@{target_schema}${schema.slice(own.length).toLowerCase()}` : plainName(schema, dialect)
    return [
      ...(catalog.toLowerCase() === defaultCatalog.toLowerCase() ? [] : [plainName(catalog, dialect)]),
      place,
      plainName(name, dialect),
    ].join('.')
  }

  /** SQL as a template gave it, with the short names. */
  shortened(sql: string): string {
    return sql.replace(
      /(?:(?:"[^"]*"|`[^`]*`|\w+)\.){2}(?:"[^"]*"|`[^`]*`|\w+)/g,
      (name) => this.short.get(name) ?? name,
    )
  }

  /** For YAML, where a variable is written in Jinja. */
  inYaml({ key, name }: Pick<Model, 'key' | 'name'>): string {
    const node = this.varies ? this.project.nodes.find((one) => one.key === key && one.type !== 'test') : undefined
    return node
      ? this.of(node.relation, node.type !== 'source').replace('@{target_schema}', "{{ var('target_schema') }}")
      : name
  }
}
