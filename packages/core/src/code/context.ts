import { type Dialect, isKnown, parseExpr, parseTableName, tokenText, typeText } from '@weft/sql'
import { type Environment, withSecrets } from '../config/secrets.ts'
import { type Constant, evaluate } from '../macros/evaluate.ts'
import { fragmentOf, macroError, parseFragment, plainText } from '../macros/fragments.ts'
import type { MacroScope, NamedType } from '../macros/scope.ts'
import { exactNumberOf, type Variable } from '../macros/variables.ts'
import { quoted } from '../names.ts'
import { quietly } from '../project/faults.ts'
import type { ColumnInfo, Context, Plain } from './definitions.ts'
import { Sql } from './sql.ts'
import { SqlTokens, SqlWriter } from './sql-tokens.ts'

/** With `env`, credentials take the place of their stand-ins. */
function plainOf(value: Variable | Constant, env?: Environment): Plain {
  if (env && typeof value === 'string') return withSecrets(value, env)
  const exact = typeof value === 'bigint' ? String(value) : exactNumberOf(value as Variable)
  if (exact !== undefined)
    return /^-?\d+$/.test(exact) && !Number.isSafeInteger(Number(exact)) ? BigInt(exact) : Number(exact)
  if (Array.isArray(value)) return value.map((item) => plainOf(item, env))
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plainOf(item, env)]))
}

function variableIn(scope: MacroScope, name: string, at: number, env: Environment | undefined): Plain | undefined {
  const { variables, dialect } = scope.context
  const tokens = scope.variable(name, at)
  if (!tokens) return undefined
  // A map has no constant to be read back as.
  if (Object.hasOwn(variables, name) && tokenText(scope.configured(name, at) ?? []) === tokenText(tokens))
    return plainOf(variables[name] ?? null, env)
  const concrete = scope.concrete(tokens)
  const constant = quietly(() => evaluate(parseFragment(concrete, dialect, parseExpr), dialect, at))
  return constant === undefined ? plainText(concrete) : plainOf(constant, env)
}

export const columnInfo = ({ name, type }: NamedType, dialect: Dialect, at: number): ColumnInfo => ({
  name,
  type: isKnown(type) ? typeText(type, dialect) : undefined,
  sql: new SqlTokens(fragmentOf(quoted(name, dialect), dialect, at)),
})

/** What code may ask of a rendering, with `more` added. Each answer is noted in the scope's usage, as a macro's is. */
export function contextFor<More extends object>(scope: MacroScope, at: number, more: More): Context & More {
  const { dialect, predefined, stage, times, columnsOf } = scope.context
  const varying = <T>(value: T): T => {
    scope.usage.dynamic = true
    return value
  }
  return {
    ...more,
    dialect: dialect.name,
    gateway: String(predefined.gateway),
    get stage() {
      return varying(stage)
    },
    get start() {
      return varying(new Date(times.start))
    },
    get end() {
      return varying(new Date(times.end))
    },
    get executionTime() {
      return varying(new Date(times.execution))
    },
    variable<Value>(name: string, fallback?: Value) {
      const value = variableIn(scope, name.toLowerCase(), at, (more as { env?: Environment }).env)
      if (value === undefined && fallback === undefined) throw scope.undefinedVariable(name, at)
      return (value === undefined ? fallback : value) as Value
    },
    columns(table) {
      const name = new SqlWriter(scope, at).tokens(typeof table === 'string' ? new Sql([table]) : table)
      const columns = columnsOf(parseFragment(name, dialect, parseTableName))
      if (columns) return columns.map((column) => columnInfo(column, dialect, at))
      throw macroError(`The columns of ${tokenText(name)} are not known.`, at, 'Declare them in external_models.yaml.')
    },
  }
}
