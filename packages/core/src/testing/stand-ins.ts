import type { NamedType } from '../macros/scope.ts'
import type { Variables } from '../macros/variables.ts'
import type { Declaration, Model } from '../model/model.ts'
import { keyOf } from '../names.ts'
import type { Project } from '../project/load-project.ts'

const NAME_PART = /"((?:[^"]|"")*)"|([^."`\s][^."`]*)/g

/**
 * The key of a table that a test names, in any dialect's quotes. A catalog that the project does not know is dropped if
 * that finds a model, since the default catalog's name may come from a variable that is not set where tests run.
 */
export function keyOfWritten(written: string, { settings, models }: Project): string {
  const parts = Array.from(written.matchAll(NAME_PART), ([, inQuotes, bare = '']) =>
    inQuotes === undefined ? bare.trim() : inQuotes.replaceAll('""', '"'),
  )
  const [name = '', schema = '', catalog = settings.defaultCatalog] = parts.reverse()
  const [own, inDefault] = [keyOf({ catalog, schema, name }), keyOf({ catalog: settings.defaultCatalog, schema, name })]
  const referred = schema ? undefined : [...models.values()].find(({ origin }) => origin?.names.includes(name))
  if (referred) return referred.key
  return !models.has(own) && models.has(inDefault) ? inDefault : own
}

/** A model that is never versioned or deployed. */
export function standIn(declaration: Declaration, columns: readonly NamedType[] = []): Model {
  return {
    ...declaration,
    ...{ id: '', version: '', rowsHash: '', ownHash: '', rowReads: [], parents: [], parentReads: [] },
    columns: columns.map(({ name, type }) => ({ name, type, hash: '', reads: [] })),
    restHash: columns.length > 0 ? undefined : 'unknown',
  }
}

/** Always a copy, so that what is rendered for a test is not kept for a plan. */
export const withVariables = (model: Model, variables: Variables): Model => ({
  ...model,
  source: { ...model.source, variables: { ...model.source.variables, ...variables } },
})
