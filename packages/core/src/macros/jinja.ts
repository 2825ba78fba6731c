import { compile, hostFloat, hostFunction, hostObject, JinjaError } from '@weft/jinja'
import { parseTableName, parseWhole, SqlError, tokenize } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { objectSql } from '../names.ts'
import { strftime } from '../time/format-time.ts'
import { toLocal } from '../time/zones.ts'
import { type Fragment, fragmentOf, plainText, relocate } from './fragments.ts'
import type { MacroScope } from './scope.ts'
import { isNumericTime, timeText, timeVariable } from './time-variables.ts'
import { exactNumberOf, type Variable, type Variables } from './variables.ts'

export const JINJA_HINT = 'Check the Jinja at, or just before, this place.'

function jinjaValue(value: Variable): unknown {
  const exact = exactNumberOf(value)
  if (exact !== undefined) return /^-?\d+$/.test(exact) ? BigInt(exact) : hostFloat(Number(exact))
  if (Array.isArray(value)) return value.map(jinjaValue)
  if (typeof value !== 'object' || value === null) return value
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, jinjaValue(item)]))
}

/** Jinja's `var(name, default)`. */
export const varFunction = (variables: Variables, onRead?: (name: string) => void) =>
  hostFunction(([given], _kwargs, original) => {
    const name = String(given).toLowerCase()
    onRead?.(name)
    return Object.hasOwn(variables, name)
      ? jinjaValue(variables[name] ?? null)
      : (original(1) ?? original('default') ?? null)
  })

/** The macro files that a text uses, directly or through one another. */
export function macroFilesUsedBy(text: string, files: Readonly<Record<string, string>>): Record<string, string> {
  const used: Record<string, string> = {}
  for (const users = [text]; users.length > 0; ) {
    const user = users.pop() ?? ''
    for (const [path, content] of Object.entries(files)) {
      const names = Array.from(content.matchAll(/\{%-?\s*macro\s+(\w+)/g), (match) => match[1] ?? '')
      if (path in used || !names.some((name) => user.includes(name))) continue
      used[path] = content
      users.push(content)
    }
  }
  return used
}

function timeValue(name: string, { context, usage }: MacroScope): unknown {
  const variable = timeVariable(name)
  if (!variable) return undefined
  usage.dynamic = true
  const text = timeText(variable, context.times)
  if (isNumericTime(variable)) return variable.form === 'epoch' ? hostFloat(Number(text)) : Number(text)
  if (variable.form !== 'date' && variable.form !== 'dt' && variable.form !== 'dtntz') return text
  const at = toLocal(context.times[variable.moment], variable.form === 'date' ? context.times.zone : undefined)
  const format = (pattern: unknown) => strftime(String(pattern), at, variable.moment === 'end' ? 'end' : 'start')
  const attributes = {
    year: Number(format('%Y')),
    month: Number(format('%m')),
    day: Number(format('%d')),
    hour: Number(format('%H')),
    minute: Number(format('%M')),
    second: Number(format('%S')),
    strftime: hostFunction(([pattern]) => format(pattern)),
    isoformat: hostFunction(() => text.replace(' ', 'T')),
  }
  return hostObject({ type: variable.form === 'date' ? 'date' : 'datetime', text: () => text, attributes })
}

/** A file that dbt shares may also define tests and materializations. Their lines stay, so that errors keep theirs. */
const withoutOtherBlocks = (text: string): string =>
  text.replace(/\{%-?\s*(test|materialization)\s[\s\S]*?\{%-?\s*end\1\s*-?%\}/g, (block) => block.replace(/.+/g, ''))

function contextOf(scope: MacroScope): (name: string) => unknown {
  const { context, usage } = scope
  const { dialect, blueprint = {}, predefined } = context
  const builtIns: Record<string, unknown> = {
    var: varFunction(context.variables, (name) => usage.variables.add(name)),
    blueprint_var: hostFunction(([name], _kwargs, original) => {
      const sql = blueprint[String(name).toLowerCase()]
      return sql === undefined ? (original(1) ?? null) : plainText(fragmentOf(sql, dialect, 0))
    }),
    is_incremental: hostFunction(() => {
      usage.branches = true
      return context.incremental ?? false
    }),
    gateway: hostFunction(() => predefined.gateway),
    resolve_table: hostFunction(([name]) => {
      usage.dynamic = true
      const table = context.physical?.(parseWhole(String(name), dialect, parseTableName))
      return table ? objectSql(table, dialect) : name
    }),
    this_model: context.thisModel,
  }
  const macros: Record<string, unknown> = {}
  for (const [path, text] of Object.entries(context.jinjaMacros))
    Object.assign(macros, compile(withoutOtherBlocks(text), { path }).macros(macros))
  return (name) => {
    if (Object.hasOwn(macros, name)) return macros[name]
    if (Object.hasOwn(builtIns, name)) return builtIns[name]
    if (Array.isArray(predefined[name]) && !scope.values.has(name)) return jinjaValue(predefined[name])
    if (name !== 'runtime_stage' && !Object.hasOwn(predefined, name) && !scope.values.has(name))
      return timeValue(name, scope)
    return plainText(scope.variable(name, 0) ?? [])
  }
}

/** Renders a Jinja block that starts at `offset` of its file, into tokens placed where their author wrote them. */
export function renderJinja(text: string, offset: number, scope: MacroScope): Fragment {
  let place = (at: number) => offset + at
  try {
    const rendered = compile(text).renderMapped(contextOf(scope))
    place = (at) => offset + rendered.sourceOffset(at)
    return relocate(tokenize(rendered.text, scope.context.dialect.lexicon, { macros: true }).tokens, place)
  } catch (error) {
    if (error instanceof SqlError) error.offset = place(error.offset ?? 0)
    if (!(error instanceof JinjaError)) throw error
    const { message, hint = JINJA_HINT, path, line, column } = error
    if (path) throw new WeftError({ code: 'bad-template', message, file: path, position: { line, column }, hint })
    throw new SqlError('bad-template', message, place(error.offset), hint)
  }
}
