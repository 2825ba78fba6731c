import { existsSync, readdirSync } from 'node:fs'
import { join, posix, relative, resolve } from 'node:path'
import { readText, WeftError } from '@weft/core'
import { ExactNumber, type YamlValue } from '@weft/core/toolkit'
import { isMap, type Json, type JsonMap, listOf, mapOf, mapValues, optionalText, textOf, textsOf } from '../values.ts'
import { rendered, type SettingsContext } from './settings.ts'
import { YamlFile } from './yaml.ts'

export const PROJECT_FILE = 'dbt_project.yml'

/** The root project, or one that it installs. */
export interface Package {
  readonly name: string
  /** From the root's folder, with a closing slash. Empty for the root. */
  readonly folder: string
  readonly file: YamlFile
  /** Rendered, apart from its hooks and its variables. */
  readonly settings: JsonMap
}

export const HOOK_KEYS = '\\+?(pre|post)[-_]hook|\\+?sql_header'
const LATER = new RegExp(`^(${HOOK_KEYS}|on-run-(start|end)|vars|query-comment)$`)

export const yamlAt = (directory: string, path: string): YamlFile =>
  new YamlFile({ path, text: readText(resolve(directory, path), path) })

export function givenVars(value: YamlValue | undefined): JsonMap {
  const read = (item: YamlValue): Json => {
    if (item instanceof ExactNumber) return { $number: item.text }
    return Array.isArray(item)
      ? item.map(read)
      : isMap(item)
        ? mapValues(item as Record<string, YamlValue>, read)
        : (item as Json)
  }
  return mapOf(read(value ?? null))
}

function packageAt(directory: string, folder: string, context: SettingsContext): Package {
  const file = yamlAt(directory, folder + PROJECT_FILE)
  const apart = existsSync(join(directory, folder, 'vars.yml'))
    ? yamlAt(directory, `${folder}vars.yml`).value.vars
    : undefined
  if (apart && file.value.vars)
    throw file.fault(['vars'], 'Variables are both here and in vars.yml.', 'Keep them in one of the two.')
  const vars = mapOf(apart ?? file.value.vars)
  const settings: JsonMap = {
    ...rendered(file.value, file, [], { ...context, vars: { ...vars, ...context.vars }, later: LATER }),
    vars,
  }
  if (typeof settings.name !== 'string') throw file.fault([], 'The project has no name.', 'Add name: to it.')
  return { name: settings.name, folder, file, settings }
}

const DEFAULT_PATHS = {
  model: 'models',
  seed: 'seeds',
  snapshot: 'snapshots',
  test: 'tests',
  macro: 'macros',
  analysis: 'analyses',
}

/** From the root's folder. */
export const pathsOf = ({ settings, folder }: Package, kind: keyof typeof DEFAULT_PATHS | 'docs'): string[] =>
  textsOf(settings[`${kind}-paths`] ?? (kind === 'docs' ? [] : DEFAULT_PATHS[kind])).map((path) =>
    posix.join(folder, path.replaceAll('\\', '/')).replace(/\/$/, ''),
  )

export const installPathOf = ({ settings }: Pick<Package, 'settings'>): string =>
  optionalText(settings['packages-install-path']) ?? 'dbt_packages'

/** The entries of a folder's packages.yml or dependencies.yml. */
export function dependenciesIn(directory: string, context: SettingsContext): { file?: YamlFile; entries: JsonMap[] } {
  const [file, second] = ['packages.yml', 'dependencies.yml']
    .flatMap((name) => (existsSync(join(directory, name)) ? yamlAt(directory, name) : []))
    .filter(({ value }) => value.packages)
  if (second) throw second.fault(['packages'], 'Packages are listed both here and in packages.yml.', 'Keep one list.')
  const entries = file && rendered(file.value.packages, file, ['packages'], { ...context, takesSecrets: true })
  return { file, entries: listOf(entries).map(mapOf) }
}

/** The root first. A local package needs no installing: it is read where it is. */
export function packagesOf(directory: string, context: SettingsContext): [Package, ...Package[]] {
  const root = packageAt(directory, '', context)
  const all: [Package, ...Package[]] = [root]
  const add = (folder: string) => {
    const found = packageAt(directory, `${folder}/`, {
      ...context,
      vars: { ...mapOf(root.settings.vars), ...context.vars },
    })
    if (!all.some(({ name }) => name === found.name)) all.push(found)
  }
  const installed = installPathOf(root)
  const names = existsSync(resolve(directory, installed)) ? readdirSync(resolve(directory, installed)).sort() : []
  const present = names.filter((name) => existsSync(resolve(directory, installed, name, PROJECT_FILE)))
  for (const name of present) add(posix.join(installed, name))
  // Their addresses may hold secrets, which only installing needs.
  const lenient = {
    ...context,
    env: new Proxy(context.env, {
      get: (env, name: string) => env[name] ?? '',
      getOwnPropertyDescriptor: () => ({ configurable: true }),
    }),
  }
  const { entries, file } = dependenciesIn(directory, lenient)
  const locals = entries.flatMap(({ local }) => (local ? resolve(directory, textOf(local)) : [])).filter(existsSync)
  for (const folder of locals) add(relative(directory, folder).replaceAll('\\', '/'))
  if (entries.length - locals.length > present.length)
    throw new WeftError({
      code: 'missing-package',
      message: 'Some of these packages are not installed.',
      file: file?.path,
      hint: 'Run: weft deps',
    })
  return all
}

/** `--vars`, then the root's for that package, then the root's own, then the package's. */
export function varsFor(owner: Package, root: Package, given: JsonMap): JsonMap {
  const [own, roots] = [mapOf(owner.settings.vars), mapOf(root.settings.vars)]
  return { ...own, ...mapOf(own[owner.name]), ...roots, ...mapOf(roots[owner.name]), ...given }
}
