import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { didYouMean } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { ProjectFormat } from '../foreign/format.ts'
import { seedFileOf } from '../model/analyse-seed.ts'
import type { Declaration, Model, Models } from '../model/model.ts'
import { withAncestors, withDescendants } from '../plan/graph.ts'

export function matchesGlob(text: string, glob: string): boolean {
  return new RegExp(`^${glob.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 'i').test(text)
}

const unquoted = (name: string): string => name.replace(/["`]/g, '').trim().toLowerCase()

/** The model that a user means by a name, with or without its catalog. */
export function modelNamed<T extends Declaration>(written: string, models: Iterable<T>): T {
  const all = [...models]
  const model =
    all.find(({ name, key }) => name.toLowerCase() === unquoted(written) || key === unquoted(written)) ??
    all.find(({ origin }) => origin?.names.includes(written))
  if (model) return model
  const names = all.map(({ name }) => name)
  const sameTable = names.find((name) => name.toLowerCase().endsWith(`.${unquoted(written)}`))
  const hint = sameTable ? `Did you mean ${sameTable}?` : didYouMean(written, names, 'Give it as schema.table.')
  throw new WeftError({ code: 'unknown-model', message: `No model is named ${written}.`, hint })
}

const badSelector = (message: string, hint: string) => new WeftError({ code: 'bad-selector', message, hint })

/** The full paths of the files that differ from where this branch left `branch`, committed or not. */
function changedSince(branch: string, directory: string): string[] {
  const git = (...args: string[]) => {
    const { status, stdout, stderr } = spawnSync('git', args, { cwd: directory, encoding: 'utf8', maxBuffer: 2 ** 30 })
    if (status === 0) return stdout.split('\0')
    const cause = stderr?.split('\n')[0]?.replace(/^(fatal|error): |\.$/g, '') ?? 'it is not installed'
    throw badSelector(
      `git cannot compare this project with ${branch}: ${cause}.`,
      'Name a branch or commit of its repository. In a shallow clone, fetch that branch first.',
    )
  }
  const paths = [
    ...git('ls-files', '-z', '--others', '--exclude-standard'),
    ...git('diff', '-z', '--name-only', '--relative', '--merge-base', '--end-of-options', branch, '--'),
  ]
  return paths.map((path) => resolve(directory, path))
}

const MAX_NESTING = 100
const METHODS = ['tag', 'git', 'resource_type']

/** Reads `a | b & ^c`, with parentheses, where each atom may have `+` before it for ancestors and after it for descendants. */
class Selector {
  private readonly tokens: string[]
  private depth = 0

  constructor(
    private readonly text: string,
    private readonly models: Models,
    private readonly directory: string,
  ) {
    this.tokens = text.match(/[|&^()+]|(?:"[^"]*"|`[^`]*`|[^|&^()+\s])+/g) ?? []
  }

  private accept(token: string): boolean {
    return this.tokens[0] === token && this.tokens.shift() !== undefined
  }

  private fail(): never {
    throw badSelector(
      `The selector "${this.text}" cannot be read.`,
      'Write it as in +schema.model, tag:daily+ or "a.* & ^a.old". Put | between alternatives.',
    )
  }

  private nested(read: () => Set<string>): Set<string> {
    if (++this.depth > MAX_NESTING) throw badSelector(`A selector nests at most ${MAX_NESTING} deep.`, 'Flatten it.')
    const keys = read()
    this.depth--
    return keys
  }

  whole(): Set<string> {
    const keys = this.either()
    return this.tokens.length > 0 ? this.fail() : keys
  }

  private either(): Set<string> {
    const keys = this.both()
    while (this.accept('|')) for (const key of this.both()) keys.add(key)
    return keys
  }

  private both(): Set<string> {
    let keys = this.term()
    while (this.accept('&')) keys = new Set([...this.term()].filter(keys.has, keys))
    return keys
  }

  private term(): Set<string> {
    if (this.accept('^')) {
      const excluded = this.nested(() => this.term())
      return this.where(({ key }) => !excluded.has(key))
    }
    const upstream = this.accept('+')
    const grouped = this.accept('(')
    const keys = grouped ? this.nested(() => this.either()) : this.atom(this.tokens.shift() ?? this.fail())
    if (grouped && !this.accept(')')) this.fail()
    const downstream = this.accept('+') ? withDescendants(keys, this.models) : []
    return new Set([...(upstream ? withAncestors(keys, this.models) : keys), ...downstream])
  }

  private where(test: (model: Model) => boolean): Set<string> {
    return new Set([...this.models.values()].filter(test).map(({ key }) => key))
  }

  private atom(atom: string): Set<string> {
    if (/^[|&^)+]$/.test(atom)) this.fail()
    const [, method, value = ''] = /^(\w+):(.*)$/s.exec(atom) ?? []
    if (method && !value) this.fail()
    switch (method?.toLowerCase()) {
      case undefined: {
        if (!atom.includes('*')) return new Set([modelNamed(atom, this.models.values()).key])
        const glob = unquoted(atom)
        // Otherwise shop.* would pick every model of a catalog named shop.
        const hasCatalog = glob.split('.').length > 2
        return this.where(({ name, key }) => matchesGlob(name, glob) || (hasCatalog && matchesGlob(key, glob)))
      }
      case 'tag':
        return this.where(({ tags = [] }) => tags.some((tag) => matchesGlob(tag, unquoted(value))))
      case 'git': {
        const { directory } = this
        // Projects that are open together may each have a repository.
        const folders = new Set([...this.models.values()].map(({ root = '' }) => resolve(directory, root)))
        const changed = new Set([...folders].filter(existsSync).flatMap((folder) => changedSince(value, folder)))
        const filesOf = (model: Model) => [model.file, ...(model.seed ? [seedFileOf(model, directory).path] : [])]
        return this.where((model) => filesOf(model).some((file) => changed.has(resolve(directory, file))))
      }
      case 'resource_type': {
        const type = value.toLowerCase()
        if (type !== 'model' && type !== 'audit')
          throw badSelector(`There is no resource type ${value}.`, 'Use model, or audit for standalone audits.')
        return this.where(({ kind }) => (kind.name === 'AUDIT') === (type === 'audit'))
      }
      default:
        throw badSelector(
          `A selector cannot start with ${method}:.`,
          didYouMean(method ?? '', METHODS, 'Use tag:, git: or resource_type:, or give a name.'),
        )
    }
  }
}

const EXCLUDE = 'exclude:'

/** A selector that takes models away from what the others pick, or from all if there are no others. */
export const excluding = (selector: string): string => EXCLUDE + selector

/** The keys of the models that any of the selectors picks. Picking none is an error. */
export function selectModels(
  selectors: readonly string[],
  models: Models,
  { directory, format }: { readonly directory: string; readonly format?: ProjectFormat },
): string[] {
  const picked = (text: string) => [
    ...(format?.select(text, models, directory) ?? new Selector(text, models, directory).whole()),
  ]
  const wanted = selectors.filter((text) => !text.startsWith(EXCLUDE))
  const excluded = new Set(
    selectors.flatMap((text) => (text.startsWith(EXCLUDE) ? picked(text.slice(EXCLUDE.length)) : [])),
  )
  const keys = [...new Set(wanted.length > 0 ? wanted.flatMap(picked) : models.keys())].filter(
    (key) => !excluded.has(key),
  )
  if (keys.length > 0) return keys
  throw new WeftError({
    code: 'nothing-selected',
    message: `No model matches ${selectors.join(' or ')}.`,
    hint: 'Check the selector, and quote it so that the shell leaves * alone.',
  })
}
