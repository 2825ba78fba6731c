import { createContext, Script } from 'node:vm'
import { hostFunction, hostObject, hostTuple, type Instance } from '@weft/jinja'
import { mapValues, refuse, taking } from '../values.ts'

const FLAGS = { I: 2, IGNORECASE: 2, M: 8, MULTILINE: 8, S: 16, DOTALL: 16, X: 64, VERBOSE: 64, A: 256, ASCII: 256 }
const LONGEST_MATCH_MS = 2000

let timer: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined

/** A pattern can take for ever on a short text, and only a script's timeout can stop it. */
function limited<T>(work: () => T): T {
  timer ??= { script: new Script('work()'), context: createContext({}) }
  timer.context.work = work
  try {
    return timer.script.runInContext(timer.context, { timeout: LONGEST_MATCH_MS })
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error
    return refuse(
      `This pattern took more than ${LONGEST_MATCH_MS / 1000} seconds.`,
      'Look for a repeat inside a repeat.',
    )
  }
}

const WORD = '\\p{L}\\p{N}_'

/** Python spells some things differently, and lets any symbol be escaped. */
function translated(pattern: string, has: (flag: keyof typeof FLAGS) => boolean): string {
  const escaped = (token: string, inSet: boolean) => {
    const letter = token.slice(1)
    if (letter === 'w' && !has('A')) return inSet ? WORD : `[${WORD}]`
    if (letter === 'W' && !has('A') && !inSet) return `[^${WORD}]`
    if (letter === 'A' || letter === 'Z') return letter === 'A' ? '(?<![^])' : '(?![^])'
    return /\w/.test(letter) ? token : `\\u{${letter.codePointAt(0)?.toString(16)}}`
  }
  return pattern.replace(
    /\\[\s\S]|\[\^?\]?(?:\\[\s\S]|[^\]])*\]|\(\?P<|\(\?P=\w+\)|\{\d*,?\d*\}|[{}\]$]|#.*|\s/gu,
    (token) => {
      if (token[0] === '\\') return escaped(token, false)
      if (token.length > 1 && token[0] === '[')
        return token.replace(/\\[\s\S]|(?<=^\[\^?)\]/gu, (inner) => (inner === ']' ? '\\]' : escaped(inner, true)))
      if (token[0] === '(') return token === '(?P<' ? '(?<' : `\\k<${token.slice(4, -1)}>`
      if (token === '$') return has('M') ? token : '(?=\\n?$)'
      if (/^[#\s]/.test(token)) return has('X') ? '' : token[0] + translated(token.slice(1), has)
      return /\d/.test(token) ? token.replace('{,', '{0,') : token.replace(/[{}\]]/g, '\\$&')
    },
  )
}

const patterns = new WeakMap<object, readonly [pattern: string, flags: number]>()

function regExpOf(given: string | object, more = 0, shape = (source: string) => source): RegExp {
  const [pattern, flags] = patterns.get(given as object) ?? [String(given), more]
  const [opening = '', inline = ''] = /^\(\?([a-z]+)\)/.exec(pattern) ?? []
  const has = (flag: keyof typeof FLAGS) => (flags & FLAGS[flag]) !== 0 || inline.includes(flag.toLowerCase())
  const letters = (['I', 'M', 'S'] as const).filter(has).join('').toLowerCase()
  try {
    return new RegExp(shape(translated(pattern.slice(opening.length), has)), `dgu${letters}`)
  } catch {
    return refuse(
      `${pattern} is not a regular expression that Weft can read.`,
      'Close its brackets, and put flags at its start.',
    )
  }
}

function matchOf(found: RegExpExecArray): Instance {
  const group = (key: unknown = 0) => (typeof key === 'string' ? found.groups?.[key] : found[Number(key)]) ?? null
  const span = (key = 0) => found.indices?.[key] ?? [-1, -1]
  return hostObject({
    type: 're.Match',
    item: group,
    attributes: {
      string: found.input,
      group: hostFunction((keys) => (keys.length > 1 ? hostTuple(keys.map(group)) : group(keys[0]))),
      groups: hostFunction(() => hostTuple(found.slice(1).map((text) => text ?? null))),
      groupdict: hostFunction(() => mapValues(found.groups ?? {}, (text) => text ?? null)),
      start: taking('group', (key?: number) => span(key)[0]),
      end: taking('group', (key?: number) => span(key)[1]),
      span: taking('group', (key?: number) => hostTuple(span(key))),
    },
  })
}

const allIn = (text: string, pattern: RegExp, count = 0) =>
  limited(() => [...String(text).matchAll(pattern)]).slice(0, count || undefined)

const ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', '\\': '\\' }

/** The text between the matches, with what `between` gives in the place of each. */
function around<T>(text: string, matches: readonly RegExpExecArray[], between: (found: RegExpExecArray) => T[]) {
  let at = 0
  const pieces = matches.flatMap((found) => {
    const before = text.slice(at, found.index)
    at = found.index + found[0].length
    return [before, ...between(found)]
  })
  return [...pieces, text.slice(at)]
}

type Pattern = string | object
const first = (shape?: (source: string) => string) => (pattern: Pattern, text: string, flags?: number) => {
  const found = limited(() => regExpOf(pattern, flags, shape).exec(text))
  return found && matchOf(found)
}

/** Each has the names of its arguments after the pattern. */
const FUNCTIONS: Readonly<Record<string, readonly [string, (pattern: Pattern, ...args: never[]) => unknown]>> = {
  search: ['string flags', first()],
  match: ['string flags', first((source) => `(?<![^])(?:${source})`)],
  fullmatch: ['string flags', first((source) => `(?<![^])(?:${source})(?![^])`)],
  finditer: [
    'string flags',
    (pattern, text: string, flags?: number) => allIn(text, regExpOf(pattern, flags)).map(matchOf),
  ],
  findall: [
    'string flags',
    (pattern, text: string, flags?: number) =>
      allIn(text, regExpOf(pattern, flags)).map((found) =>
        found.length > 2 ? hostTuple(found.slice(1).map((group) => group ?? '')) : (found.at(-1) ?? ''),
      ),
  ],
  split: [
    'string maxsplit flags',
    (pattern, text: string, count?: number, flags?: number) =>
      around(text, allIn(text, regExpOf(pattern, flags), count), (found) =>
        found.slice(1).map((group) => group ?? null),
      ),
  ],
  sub: [
    'repl string count flags',
    (pattern, replacement: string, text: string, count?: number, flags?: number) =>
      around(text, allIn(text, regExpOf(pattern, flags), count), (found) => [
        replacement.replace(/\\(?:g<(\w+)>|(\d\d?)|(.))/g, (written, name?: string, number = name, other = '') =>
          number === undefined ? (ESCAPES[other] ?? written) : (found[Number(number)] ?? found.groups?.[number] ?? ''),
        ),
      ]).join(''),
  ],
}

export const reModule = () => ({
  ...FLAGS,
  ...mapValues(FUNCTIONS, ([names, body]) => taking(`pattern ${names}`, body)),
  escape: taking('pattern', (text: string) => text.replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, '\\$&')),
  compile: taking('pattern flags', (pattern: string, flags = 0) => {
    const methods = mapValues(FUNCTIONS, ([names, body]) => taking(names, (...args) => body(compiled, ...args)))
    const compiled: Instance = hostObject({ type: 're.Pattern', attributes: { ...methods, pattern } })
    patterns.set(compiled, [pattern, flags])
    return compiled
  }),
})
