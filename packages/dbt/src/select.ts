import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { type Model, type Models, WeftError } from '@weft/core'
import { matchesGlob, withAncestors, withDescendants } from '@weft/core/toolkit'
import { didYouMean } from '@weft/sql'
import { factsOf as dbtFactsOf } from './artifacts/ids.ts'
import type { Facts } from './declare/declare.ts'
import { yamlAt } from './project/packages.ts'
import { isMap, type Json, listOf, mapOf, textOf, textsOf } from './values.ts'

type Keys = ReadonlySet<string>

const bad = (message: string, hint: string) => new WeftError({ code: 'bad-selector', message, hint })

/** A model that is written for Weft has a name, a file and tags. */
const factsOf = (model: Model): Facts =>
  dbtFactsOf(model) ?? {
    id: '',
    type: 'model',
    name: model.object.name,
    package: '',
    fqn: [model.object.name],
    config: {},
    tests: [],
    exposures: [],
  }

const startsWith = (parts: readonly string[], globs: readonly string[]): boolean =>
  globs.length <= parts.length && globs.every((glob, i) => matchesGlob(parts[i] ?? '', glob))

function byName(value: string, model: Model): boolean {
  const { fqn, name, type, tests } = factsOf(model)
  const globs = value.split('.')
  if (matchesGlob(model.name, value) || tests.some(([test]) => test === value)) return true
  const versioned = fqn.slice(fqn.lastIndexOf(name))
  return (
    type !== 'source' &&
    ([name, versioned.join('.'), versioned.join('_')].some((text) => matchesGlob(text, value)) ||
      startsWith(fqn, globs) ||
      startsWith(fqn.slice(1), globs))
  )
}

const configAt = (model: Model, path: readonly string[]): Json | undefined =>
  path.reduce<Json | undefined>((value, key) => mapOf(value)[key], factsOf(model).config)

const METHODS: Readonly<Record<string, (value: string, model: Model) => boolean>> = {
  fqn: byName,
  tag: (value, { tags = [] }) => tags.some((tag) => matchesGlob(tag, value)),
  path: (value, { file }) => startsWith(file.split('/'), posix.normalize(value).split('/').filter(Boolean)),
  file: (value, { file }) => [posix.basename(file), posix.parse(file).name].some((name) => matchesGlob(name, value)),
  package: (value, model) =>
    value === 'this' ? !/^(\.\.|dbt_packages)\//.test(model.file) : matchesGlob(factsOf(model).package, value),
  resource_type: (value, model) => (value === 'test' ? factsOf(model).tests.length > 0 : factsOf(model).type === value),
  source(value, model) {
    const { source, name, package: owner } = factsOf(model)
    const globs = value.split('.')
    return source !== undefined && startsWith(globs.length === 3 ? [owner, source, name] : [source, name], globs)
  },
  group: (value, model) => matchesGlob(textOf(configAt(model, ['group'])), value),
  access: (value, model) => factsOf(model).type === 'model' && (configAt(model, ['access']) ?? 'protected') === value,
  version: (value, model) => factsOf(model).type === 'model' && (factsOf(model).version ?? 'none') === value,
  test_name: (value, model) => factsOf(model).tests.some(([, generic]) => matchesGlob(generic ?? '', value)),
  test_type: (value, model) =>
    factsOf(model).tests.some(([, generic]) => value === 'data' || value === (generic ? 'generic' : 'singular')),
  exposure: (value, model) => factsOf(model).exposures.some((name) => matchesGlob(name, value)),
}

const INSTEAD: Readonly<Record<string, string>> = {
  state: 'A plan builds just what has changed, so leave it out. git:main picks the files that differ from a branch.',
  result: 'Run the same command again: what has succeeded is kept.',
  source_status: 'Give the source a signal, so that its readers wait for it.',
  unit_test: 'Pick unit tests with: weft test -k NAME',
}

const MOST_DEFINITIONS = 1000

class Selection {
  private read = 0

  constructor(
    private readonly models: Models,
    private readonly directory: string,
  ) {}

  private matching(method: string, value: string): Keys {
    const [name = '', ...path] = method.split('.')
    if (name === 'selector') return this.named(value)
    if (Object.hasOwn(INSTEAD, name))
      throw bad(`Weft does not support the selector method ${name}.`, INSTEAD[name] as string)
    const byConfig = (wanted: string, model: Model) =>
      textsOf(configAt(model, path)).some((text) => matchesGlob(text, wanted))
    const test = name === 'config' ? byConfig : Object.hasOwn(METHODS, name) ? METHODS[name] : undefined
    if (!test)
      throw bad(
        `A selector cannot start with ${name}:.`,
        didYouMean(name, Object.keys(METHODS), `Use one of ${Object.keys(METHODS).join(', ')} or config.`),
      )
    return new Set([...this.models.values()].filter((model) => test(value, model)).map(({ key }) => key))
  }

  /** With no depth, all the way. */
  private reach(keys: Keys, way: 'up' | 'down', depth: number | undefined): Keys {
    const { models } = this
    if (depth === undefined) return (way === 'up' ? withAncestors : withDescendants)(keys, models)
    let found = keys
    for (let step = 0; step < Math.min(depth, models.size); step++) {
      const edge = found
      const next = [...models.values()].flatMap(({ key, parents }) =>
        way === 'up' ? (edge.has(key) ? parents : []) : parents.some((parent) => edge.has(parent)) ? key : [],
      )
      found = new Set([...found, ...next])
    }
    return found
  }

  private atom(text: string): Keys {
    const [, whole, up, method, value = '', down] = /^(@)?(\d*\+)?(?:([\w.]+):)?(.*?)(\+\d*)?$/s.exec(text) ?? []
    if (!value)
      throw bad(`The selector "${text}" cannot be read.`, 'Write it as in +orders, tag:daily or path:models/marts.')
    const implied = /[\\/]/.test(value) ? 'path' : /\.(sql|csv|py)$/i.test(value) ? 'file' : 'fqn'
    const keys = this.matching(method ?? implied, value)
    if (whole) return this.reach(this.reach(keys, 'down', undefined), 'up', undefined)
    const depthOf = (mark: string) => (mark === '+' ? undefined : Number(mark.replace('+', '')))
    return new Set([
      ...(up ? this.reach(keys, 'up', depthOf(up)) : keys),
      ...(down ? this.reach(keys, 'down', depthOf(down)) : []),
    ])
  }

  private both(all: readonly Keys[]): Keys {
    return new Set([...(all[0] ?? [])].filter((key) => all.every((keys) => keys.has(key))))
  }

  /** A space is a union, and a comma an intersection. */
  text(selector: string): Keys {
    return new Set(
      selector
        .trim()
        .split(/\s+/)
        .flatMap((part) => [...this.both(part.split(',').map((atom) => this.atom(atom)))]),
    )
  }

  private definition(written: Json): Keys {
    if (++this.read > MOST_DEFINITIONS)
      throw bad('These selectors name one another without end.', 'Correct selectors.yml.')
    if (!isMap(written)) return this.text(textOf(written))
    const {
      union,
      intersection,
      method,
      value,
      exclude,
      parents,
      parents_depth = '',
      children,
      children_depth = '',
      childrens_parents,
    } = written
    const items = listOf(union ?? intersection)
    const isExclusion = (item: Json) => isMap(item) && Object.keys(item).join() === 'exclude'
    const excluded = [exclude, ...items.filter(isExclusion).map((item) => mapOf(item).exclude)]
      .flatMap(listOf)
      .map((item) => this.definition(item))
    const parts = items.filter((item) => !isExclusion(item)).map((item) => this.definition(item))
    const [name, given] = method ? [method, value] : (Object.entries(written)[0] ?? [])
    const atom = () =>
      this.atom(
        `${childrens_parents ? '@' : ''}${parents ? `${parents_depth}+` : ''}${name}:${textOf(given)}${children ? `+${children_depth}` : ''}`,
      )
    const picked = union ? parts.flatMap((keys) => [...keys]) : intersection ? this.both(parts) : atom()
    return new Set([...picked].filter((key) => !excluded.some((keys) => keys.has(key))))
  }

  private named(name: string): Keys {
    const all = existsSync(join(this.directory, 'selectors.yml'))
      ? listOf(yamlAt(this.directory, 'selectors.yml').value.selectors).map(mapOf)
      : []
    const found = all.find((one) => one.name === name)
    if (!found)
      throw bad(
        `No selector is named ${name}.`,
        didYouMean(
          name,
          all.map((one) => textOf(one.name)),
          'Define it in selectors.yml.',
        ),
      )
    return this.definition(found.definition ?? '')
  }
}

/** A selector with one of Weft's own operators, or its method `git`, is Weft's. */
export const select = (selector: string, models: Models, directory: string): Keys | undefined =>
  /[|&^()]|\bgit:/.test(selector) ? undefined : new Selection(models, directory).text(selector)
