import { compile, hostFunction, type Template, type Value } from '@weft/jinja'
import { builtInMacros } from '../builtins/index.ts'
import { pythonLiteral } from '../project/yaml.ts'
import { refuse } from '../values.ts'
import { blocksOf } from './blocks.ts'

/** dbt's own macros are in this package. */
export const BUILT_IN = 'dbt'

export interface Macro {
  readonly package: string
  readonly name: string
  /** A `macro` block, whatever tag it was written with. */
  readonly text: string
  readonly file: string
  readonly line: number
}

/** How macros are found. It is plain JSON. */
export interface Lookup {
  readonly root: string
  readonly adapter: string
  /** The packages to search for each namespace's macros. */
  readonly dispatch: Readonly<Record<string, readonly string[]>>
}

const unchanged = hostFunction((_, __, original) => original(0))
const literal = hostFunction(([value], _, original) => (typeof value === 'string' ? pythonLiteral(value) : original(0)))
const CASTS = ['as_bool', 'as_number', 'as_native']
const filtersWith = (cast: typeof literal) => ({
  ...Object.fromEntries(CASTS.map((name) => [name, cast])),
  as_text: unchanged,
  is_list: hostFunction(([value]) => Array.isArray(value)),
})
const FILTERS = { sql: filtersWith(unchanged), yaml: filtersWith(literal) }

export const compiled = (text: string, path?: string, within: keyof typeof FILTERS = 'sql'): Template =>
  compile(text, { path, filters: FILTERS[within] })

export function macrosIn(text: string, file: string, owner: string): Macro[] {
  return blocksOf(text, file).flatMap(({ tag, head, body, text: whole, line }) => {
    const [written = ''] = /^\w+/.exec(head) ?? []
    const define = (name: string, source: string) => ({ package: owner, name, text: source, file, line })
    if (tag === 'macro') return define(written, whole)
    if (tag === 'materialization') {
      const name = `materialization_${written}_${/\badapter\s*=\s*['"](\w+)/.exec(head)?.[1] ?? 'default'}`
      return define(name, `{% macro ${name}() %}${body}{% endmacro %}`)
    }
    if (!tag.endsWith('test')) return []
    return define(
      `test_${written}`,
      whole.replace(/\w+\s+/, 'macro test_').replace(/end\w+(?=\s*[-+]?%\}$)/, 'endmacro'),
    )
  })
}

const values = new WeakMap<Macro, Value>()
const words = new WeakMap<Macro, ReadonlySet<string>>()

export const wordsOf = (text: string): Set<string> => new Set(text.replace(/\{#[\s\S]*?#\}/g, '').match(/\w+/g))

/** A name that is put together as the template runs may be any. */
const NAMES_ANY =
  /\bcontext\s*(\[|\.get)|\bdispatch\(\s*(?!['"]|macro_name\s*=\s*['"])\S|\bdispatch\(\s*['"]\w*['"]\s*[~+]/

/** A macro is parsed when it is first used, so a package costs little until then. */
export function macroValue(macro: Macro): Value {
  const { text, file, line, name } = macro
  const value = values.get(macro) ?? (compiled('\n'.repeat(line - 1) + text, file).macros()[name] as Value)
  values.set(macro, value)
  return value
}

export class Macros {
  private readonly packages = new Map<string, Map<string, Macro>>()
  private readonly named = new Map<string, Macro[]>()

  constructor(
    readonly own: readonly Macro[],
    readonly lookup: Lookup,
  ) {
    for (const macro of [...builtInMacros(), ...own]) {
      this.packages.set(macro.package, (this.packages.get(macro.package) ?? new Map()).set(macro.name, macro))
      this.named.set(macro.name, [...(this.named.get(macro.name) ?? []), macro])
    }
  }

  hasPackage(name: string): boolean {
    return this.packages.has(name) || name === this.lookup.root
  }

  in(owner: string, name: string): Macro | undefined {
    return this.packages.get(owner)?.get(name)
  }

  /** As a bare name finds it, from a node of the package `from`. */
  find(name: string, from: string): Macro | undefined {
    return this.in(from, name) ?? this.in(this.lookup.root, name) ?? this.in(BUILT_IN, name)
  }

  /** For a package's macro that calls its sibling by a bare name. */
  anywhere(name: string): Macro | undefined {
    return this.named.get(name)?.[0]
  }

  private variants(name: string): string[] {
    return [`${this.lookup.adapter}__${name}`, `default__${name}`]
  }

  dispatched(name: string, namespace: string | undefined, from: string): Macro {
    const { root, dispatch } = this.lookup
    const order = namespace ? (dispatch[namespace] ?? [root, namespace]) : undefined
    const variants = this.variants(name)
    const [found] = order
      ? order.flatMap((owner) => variants.flatMap((variant) => this.in(owner, variant) ?? []))
      : variants.flatMap((variant) => this.find(variant, from) ?? this.anywhere(variant) ?? [])
    return (
      found ??
      refuse(
        `No macro is named ${variants.join(' or ')}${order ? ` in ${order.join(' or ')}` : ''}.`,
        'Define one, or install its package with weft deps.',
      )
    )
  }

  /** A package cannot replace one that is built in. */
  materialization(name: string): Macro | undefined {
    const candidates = [this.lookup.adapter, 'default'].flatMap((adapter) => {
      const all = this.named.get(`materialization_${name}_${adapter}`) ?? []
      return all.toSorted((a, b) => Number(b.package === this.lookup.root) - Number(a.package === this.lookup.root))
    })
    const isBuiltIn = candidates.some((macro) => macro.package === BUILT_IN)
    return candidates.find((macro) => !isBuiltIn || macro.package === BUILT_IN || macro.package === this.lookup.root)
  }

  /** Whether the project has its own version of one of dbt's macros. */
  overrides(name: string): Macro | undefined {
    const { root, dispatch } = this.lookup
    const owners = [root, ...(dispatch[BUILT_IN] ?? [])].filter((owner) => owner !== BUILT_IN)
    return owners.flatMap((owner) => [name, ...this.variants(name)].flatMap((one) => this.in(owner, one) ?? []))[0]
  }

  /** The project's and its packages' macros that some texts may come to call. */
  usedBy(texts: readonly string[]): Macro[] {
    const used = new Set<Macro>()
    const names = wordsOf(texts.join('\n'))
    for (const name of names) {
      for (const macro of [name, ...this.variants(name)].flatMap((one) => this.named.get(one) ?? [])) {
        if (!words.has(macro)) words.set(macro, wordsOf(macro.text))
        if (macro.package !== BUILT_IN) used.add(macro)
        for (const word of words.get(macro) ?? []) names.add(word)
      }
    }
    const namesAny = [...texts, ...Array.from(used, ({ text }) => text)].some((text) => NAMES_ANY.test(text))
    return this.own.filter((macro) => namesAny || used.has(macro))
  }
}
