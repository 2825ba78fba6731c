import { createHash } from 'node:crypto'
import { calling, hostFunction, PYTHON_FUNCTIONS, returnFunction, type Value } from '@weft/jinja'
import { dump, load } from 'js-yaml'
import { jsonOf, taking, textOf } from '../values.ts'
import { Raised } from './faults.ts'

/** The release of dbt whose behaviour is followed. */
export const DBT_VERSION = '1.11.7'

const orDefault = (read: (text: string) => unknown) => (text: string, fallback: unknown) => {
  try {
    return read(text)
  } catch {
    return fallback
  }
}

const lowered = (values: unknown) => (Array.isArray(values) ? values.map((value) => String(value).toLowerCase()) : [])

/** The functions that need nothing of a project, and so are there in YAML too. */
export const BASE_FUNCTIONS: Readonly<Record<string, unknown>> = {
  ...PYTHON_FUNCTIONS,
  dbt_version: DBT_VERSION,
  return: returnFunction,
  fromjson: taking('string default', orDefault(JSON.parse)),
  toyaml: taking('value default sort_keys', (value: unknown, _: unknown, sortKeys = false) =>
    dump(jsonOf(value), { sortKeys, noArrayIndent: true }),
  ),
  fromyaml: taking(
    'value default',
    orDefault((text) => JSON.parse(JSON.stringify(load(text) ?? null))),
  ),
  local_md5: taking('value', (text: string) => createHash('md5').update(text).digest('hex')),
  diff_of_two_dicts: taking('dict_a dict_b', (a: Record<string, string[]>, b: Record<string, string[]>) => {
    const others = new Map(Object.entries(b).map(([key, values]) => [key.toLowerCase(), lowered(values)]))
    const left = Object.entries(a).map(
      ([key, values]) =>
        [key, values.filter((value) => !others.get(key.toLowerCase())?.includes(value.toLowerCase()))] as const,
    )
    return Object.fromEntries(left.filter(([, values]) => values.length > 0))
  }),
  try_or_compiler_error: hostFunction(([, work, ...args]) => calling(work as Value, args)),
}

const messageOf = (values: readonly unknown[]) =>
  values
    .map((value) => textOf(jsonOf(value)))
    .join(' ')
    .trim()

/** Every member but `warn` raises an error with the words that it is given. */
export const exceptionsOf = (log: (text: string) => void) => (name: string) =>
  hostFunction((args, named) => {
    const message = messageOf(
      name.startsWith('raise_') || name === 'warn' ? [args[0] ?? named.msg] : [`${name}:`, ...args],
    )
    if (name !== 'warn') throw new Raised(message)
    log(`warning: ${message}`)
    return ''
  })
