import { bind, DIALECTS, type Query } from '@weft/sql'
import { loadingOccasion, renderForLoading } from '../model/analyse.ts'
import { type Resolver, schemaFor } from '../model/analyse-query.ts'
import type { Model, Models } from '../model/model.ts'
import { renderings } from '../model/renderings.ts'
import { keyOf, objectNamed } from '../names.ts'
import type { LoadSettings } from '../project/settings.ts'
import type { LintFinding } from './define-rule.ts'

/** A model under the linter. Its SQL is parsed only if a rule asks, and then once. */
export class Subject {
  private parsed?: { readonly query?: Query }
  private resolved?: Query

  constructor(
    readonly model: Model,
    readonly models: Models,
    readonly settings: LoadSettings,
  ) {}

  get query(): Query | undefined {
    const { model, models, settings } = this
    this.parsed ??=
      renderings.get(model) ??
      renderForLoading(
        model,
        loadingOccasion(model, settings, (key) => models.get(key)),
      )
    return this.parsed.query
  }

  /** The query with each name resolved against the parents' columns. */
  get bound(): Query | undefined {
    const { model, models, settings, query } = this
    const dialect = DIALECTS[model.dialect]
    const resolver: Resolver = {
      keyOf: ({ name }) => keyOf(objectNamed(name, dialect, settings.defaultCatalog)),
      model: (key) => (key === model.key ? undefined : models.get(key)),
    }
    this.resolved ??= query && bind(query, { dialect, schema: schemaFor(model, resolver) })
    return this.resolved
  }
}

export interface Rule {
  /** In lower case. */
  readonly name: string
  /** Changes with all that its findings depend on, beside the model and its parents. Without it, they are never cached. */
  readonly inputs?: string
  check(subject: Subject): readonly LintFinding[]
}
