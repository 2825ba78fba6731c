import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { type Diagnostic, didYouMean, SqlError } from '@weft/sql'
import { anyMap, fields, flag, listOf, oneOf, optional, type Reader, type Report, text } from '../config/readers.ts'
import { findFiles } from '../files/find-files.ts'
import { readText } from '../files/read-text.ts'
import { isYamlMap, parseYaml, type YamlPath } from '../files/yaml.ts'
import type { Faults } from '../project/faults.ts'
import type { Folder, FolderConfig } from '../project/folder.ts'
import type { Place } from './reads.ts'
import { dottedParts, type Tables } from './tables.ts'

/** Something outside the project that reads its models: a dashboard, a service. */
export interface Exposure {
  readonly name: string
  readonly type?: string
  readonly label?: string
  readonly description?: string
  readonly owner?: string
  readonly url?: string
  readonly maturity?: string
  readonly tags: readonly string[]
  readonly file: string
  readonly reads: readonly Place[]
  /** The names of the metrics that it shows. */
  readonly metrics: readonly string[]
}

export interface ExposureSources {
  readonly folders: readonly (FolderConfig & Pick<Folder, 'foreign'>)[]
  /** A name is looked for in each in turn. */
  readonly tables: readonly [Tables, ...Tables[]]
  /** There are models of other projects, which are not at hand. */
  readonly isPartial?: boolean
  metricNames(): Iterable<string>
}

const owner: Reader<string> = (value, path, report) => {
  if (!isYamlMap(value)) return text(value, path, report)
  const [name, email] = ['name', 'email'].map((key) => optional(text)(value[key], [...path, key], report))
  return name && email ? `${name} <${email}>` : (name ?? email ?? '')
}

const settings = { enabled: optional(flag), tags: listOf(text), meta: optional(anyMap) }

/** One entry of an exposures file, with dbt's keys. */
export const exposureEntry = fields({
  name: text,
  type: optional(oneOf('dashboard', 'notebook', 'analysis', 'ml', 'application', 'service')),
  label: optional(text),
  description: optional(text),
  url: optional(text),
  maturity: optional(oneOf('high', 'medium', 'low')),
  owner: optional(owner),
  depends_on: listOf(text),
  config: fields(settings),
  ...settings,
})

export const fileWithHeading = fields({ version: optional(text), exposures: listOf((value) => value) })

const CALL = /^(?:\{\{\s*)?(ref|source|metric)\s*\(([^)]*)\)(?:\s*\}\})?(?:\.(.+))?$/i

/** What an entry of `depends_on` names: a metric, or the parts of a table's or a column's name. */
function dependencyOf(written: string): string | string[] {
  const [, call, inside = '', column = ''] = CALL.exec(written.trim()) ?? []
  if (!call) return dottedParts(written)
  // A keyword argument gives a version, and the first of ref's two names is a package.
  const names = [...inside.matchAll(/(?:^|,)\s*(['"])(.*?)\1/g)].map(([, , name = '']) => name)
  if (call.toLowerCase() === 'metric') return names.join().toLowerCase()
  return [...(call.toLowerCase() === 'ref' ? names.slice(-1) : names), column].flatMap(dottedParts)
}

function placeIn([first, ...others]: ExposureSources['tables'], parts: readonly string[]): Place | SqlError {
  try {
    return first.place(parts)
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
    const [next, ...rest] = others
    const elsewhere = next ? placeIn([next, ...rest], parts) : error
    return elsewhere instanceof SqlError ? error : elsewhere
  }
}

function unknownMetric(name: string, known: readonly string[]): SqlError | undefined {
  if (known.includes(name)) return undefined
  return new SqlError('unknown-metric', `No metric is named ${name}.`, 0, didYouMean(name, known, 'Remove it.'))
}

function readFile(
  file: string,
  yaml: string,
  sources: ExposureSources,
  found: Map<string, Exposure>,
  faults: Faults,
): void {
  const { value, positionOf } = parseYaml(yaml, file)
  const fault = (path: YamlPath, { code, message, hint }: Diagnostic) =>
    faults.add({ code, message, hint, file, position: positionOf(path) })
  const report: Report = (path, problem, hint) => {
    const key = path.findLast((step) => typeof step === 'string')
    const subject = key === undefined ? 'This' : key === 'exposures' ? 'An exposure' : `The key ${key}`
    fault(path, { code: 'bad-exposure', message: `${subject} ${problem}.`, hint })
  }
  const entries = Array.isArray(value) ? value : fileWithHeading(value, [], report).exposures
  for (const [index, written] of entries.entries()) {
    const path = Array.isArray(value) ? [index] : ['exposures', index]
    const { depends_on, config, enabled, meta, tags, ...entry } = exposureEntry(written, path, report)
    if (!entry.name || !(config.enabled ?? enabled ?? true)) continue
    const twin = found.get(entry.name.toLowerCase())
    if (twin) report([...path, 'name'], `is that of another exposure, in ${twin.file}`, 'Rename one of them.')
    const [reads, metrics]: [Place[], string[]] = [[], []]
    for (const [i, dependency] of depends_on.map(dependencyOf).entries()) {
      const read =
        typeof dependency === 'string'
          ? (unknownMetric(dependency, [...sources.metricNames()]) ?? dependency)
          : placeIn(sources.tables, dependency)
      if (read instanceof SqlError && read.code === 'unknown-model' && sources.isPartial) continue
      if (read instanceof SqlError)
        fault([...path, 'depends_on', i], { ...read, message: `In the exposure ${entry.name}: ${read.message}` })
      else if (typeof read === 'string') metrics.push(read)
      else reads.push(read)
    }
    found.set(entry.name.toLowerCase(), { ...entry, tags: [...tags, ...config.tags], file, reads, metrics })
  }
}

/** The exposures of `exposures.yaml` and of the files under `exposures/`. */
export function readExposures(sources: ExposureSources, faults: Faults): Exposure[] {
  const found = new Map<string, Exposure>()
  for (const { directory, root, config, foreign } of sources.folders) {
    const files = [
      ...['exposures.yaml', 'exposures.yml'].filter((name) => existsSync(join(directory, name))),
      ...findFiles(directory, 'exposures', { extensions: ['.yaml', '.yml'], ignore: config.ignorePatterns }),
    ]
    for (const { path, text } of foreign?.exposures ?? [])
      faults.attempt({ path, text: '' }, () => readFile(root + path, text, sources, found, faults))
    for (const file of files.filter((path) => !foreign?.claimed.has(path))) {
      const path = root + file
      faults.attempt({ path, text: '' }, () =>
        readFile(path, readText(join(directory, file), path), sources, found, faults),
      )
    }
  }
  return [...found.values()]
}
