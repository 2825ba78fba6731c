import { BUILT_IN, type Macro, macrosIn } from '../template/macros.ts'
import { CROSS_DATABASE } from './cross-database.ts'
import { GLOBAL } from './global.ts'
import { MATERIALIZATIONS } from './materializations.ts'
import { SNAPSHOT } from './snapshot.ts'
import { STATEMENTS } from './statements.ts'

/** Macros by their signatures. Each has its body, or a body for each adapter that differs from the `default`. */
export type Dispatched = Readonly<Record<string, string | Readonly<Record<string, string>>>>

function dispatching(table: Dispatched): string[] {
  return Object.entries(table).flatMap(([signature, bodies]) => {
    const [, name, params = ''] = /^(\w+)\((.*)\)$/.exec(signature) ?? []
    const args = params.replace(/=("[^"]*"|[^,]*)/g, '')
    const variants = Object.entries(typeof bodies === 'string' ? { default: bodies } : bodies)
    return [
      `{% macro ${signature} %}{{ return(adapter.dispatch('${name}', 'dbt')(${args})) }}{% endmacro %}`,
      ...variants.map(([adapter, body]) => `{% macro ${adapter}__${signature} -%}${body}{%- endmacro %}`),
    ]
  })
}

let all: readonly Macro[] | undefined

/** What dbt and its adapters define. */
export function builtInMacros(): readonly Macro[] {
  all ??= macrosIn(
    [...dispatching({ ...CROSS_DATABASE, ...STATEMENTS }), GLOBAL, MATERIALIZATIONS, SNAPSHOT].join('\n'),
    BUILT_IN,
    BUILT_IN,
  ).map((macro) => ({ ...macro, line: 1 }))
  return all
}
