import { WeftError } from '@weft/core'
import type { YamlPath } from '@weft/core/toolkit'
import { hasJinja, hostFunction, JinjaError } from '@weft/jinja'
import { modulesOf } from '../python/modules.ts'
import { BASE_FUNCTIONS } from '../template/functions.ts'
import { compiled } from '../template/macros.ts'
import { envValue, type Pass } from '../template/rendering.ts'
import { isMap, type Json, type JsonMap, jsonOf, mapValues, refuse, taking, templateValue } from '../values.ts'
import type { YamlFile } from './yaml.ts'

export interface SettingsContext {
  readonly env: Pass['env']
  readonly vars: JsonMap
  readonly target?: JsonMap
  readonly takesSecrets?: boolean
  readonly docs?: ReadonlyMap<string, string>
  /** Values under these keys are rendered later, with more at hand. */
  readonly later?: RegExp
}

/** A text that is one expression and nothing else. */
export const LONE_EXPRESSION = /^\s*\{\{-?((?:(?!\}\}|\{\{)[\s\S])*?)-?\}\}\s*$/

/** Renders the strings in a part of a file. A lone expression keeps its type. */
export function rendered<T extends Json | undefined>(
  value: T,
  file: YamlFile,
  at: YamlPath,
  settings: SettingsContext,
): T {
  if (Array.isArray(value)) return value.map((item, i) => rendered(item, file, [...at, i], settings)) as never
  if (isMap(value))
    return mapValues(value, (item, key) =>
      settings.later?.test(key) ? item : rendered(item, file, [...at, key], settings),
    ) as never
  if (typeof value !== 'string' || !hasJinja(value)) return value
  const { env, vars, target, takesSecrets, docs } = settings
  let result: Json | undefined
  const context: Record<string, unknown> = {
    ...BASE_FUNCTIONS,
    target: templateValue(target),
    get modules() {
      return modulesOf(Date.now)
    },
    env_var: hostFunction(([name], _, original) =>
      envValue(env, String(name), original(1) ?? original('default'), takesSecrets),
    ),
    var: hostFunction(([given], _, original) => {
      const name = String(given)
      if (!Object.hasOwn(vars, name))
        return (
          original(1) ??
          original('default') ??
          refuse(`The variable ${name} is not set.`, 'Pass it with --vars, or give var a default.')
        )
      const found = vars[name]
      return typeof found === 'string' && hasJinja(found) ? compiled(found).included() : templateValue(found)
    }),
    doc: hostFunction(
      (names) =>
        docs?.get(String(names.at(-1))) ??
        refuse(`No docs block is named ${names.at(-1)}.`, 'Write one in a .md file.'),
    ),
    weft_keep: taking('value', (kept: unknown) => {
      result = jsonOf(kept)
    }),
  }
  try {
    const expression = LONE_EXPRESSION.exec(value)?.[1]
    const text = compiled(expression ? `{{ weft_keep(${expression}) }}` : value, undefined, 'yaml').render(context)
    return (expression ? result : text) as T
  } catch (error) {
    if (!(error instanceof JinjaError)) throw error
    throw error.cause instanceof WeftError
      ? error.cause
      : file.fault(at, error.message, error.hint ?? 'Check its Jinja.', 'bad-template')
  }
}
