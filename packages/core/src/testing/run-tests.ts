import { basename, join, resolve, sep } from 'node:path'
import { findFiles } from '../files/find-files.ts'
import { readText } from '../files/read-text.ts'
import { Faults } from '../project/faults.ts'
import { matchesGlob } from '../project/select.ts'
import type { TestHost } from './host.ts'
import { PassedTests } from './passed-tests.ts'
import type { TestResult, UnitTest } from './unit-test.ts'

export interface TestOptions {
  /** Each is a file, a folder or `FILE::NAME`, from the project's folder or the working directory. */
  readonly only?: readonly string[]
  /** Each is a part of `FILE::NAME`, or a glob. */
  readonly patterns?: readonly string[]
  /** Skips a file whose tests passed before, if nothing that they depend on has changed. */
  readonly cached?: boolean
  /** Leaves each test's inputs in the test database, in a schema of its own. */
  readonly preserveFixtures?: boolean
}

/** Without a `name`, whether any test of the file may be chosen. */
function isChosen(directory: string, { only = [], patterns = [] }: TestOptions, path: string, name?: string): boolean {
  const file = `${resolve(directory, path)}${sep}`
  const isNamed = (choice: string) => {
    const [place = '', test = name] = choice.split(/::(.*)/s)
    const holdsFile = [directory, '.'].some((start) => file.startsWith(`${resolve(start, place)}${sep}`))
    return holdsFile && (name === undefined || test === name)
  }
  const matches = (pattern: string) =>
    name === undefined ||
    `${path}::${name}`.includes(pattern) ||
    [name, `${path}::${name}`].some((text) => matchesGlob(text, pattern))
  return (only.length === 0 || only.some(isNamed)) && (patterns.length === 0 || patterns.some(matches))
}

/** Names a schema after each test, and no two alike. */
function schemaNamer(): (test: string) => string {
  const taken = new Set<string>()
  return (test) => {
    const stem = `weft_${test.toLowerCase().replace(/\W+/g, '_')}`
    let name = stem
    for (let n = 2; taken.has(name); n++) name = `${stem}_${n}`
    taken.add(name)
    return name
  }
}

export async function runTests(host: TestHost, options: TestOptions): Promise<TestResult[]> {
  const { project, base: directory } = host
  const search = { extensions: ['.yaml', '.yml'], ignore: project.config.ignorePatterns }
  const paths = findFiles(project.directory, 'tests', search).map((path) => project.root + path)
  const passed = new PassedTests(host)
  const faults = new Faults()
  const results = new Map<string, readonly TestResult[]>()
  const toRun: { path: string; text: string }[] = []
  const foreign = new Map<string, UnitTest[]>()
  for (const test of project.foreign?.unitTests(project.models) ?? [])
    foreign.set(test.file, [...(foreign.get(test.file) ?? []), test])
  const own = paths.filter((path) => /^test/i.test(basename(path)) && !project.foreign?.claimed.has(path))
  for (const path of [...own, ...foreign.keys()]) {
    const isWanted = isChosen(directory, options, path)
    const text = (isWanted ? faults : new Faults()).attempt({ path, text: '' }, () =>
      foreign.has(path) ? JSON.stringify(foreign.get(path)) : readText(join(directory, path), path),
    )
    const earlier = passed.resultsOf(path, text ?? '')
    if (!isWanted) continue
    const known = options.cached ? earlier : undefined
    results.set(path, known?.filter(({ name }) => isChosen(directory, options, path, name)) ?? [])
    if (!known) toRun.push({ path, text: text ?? '' })
  }
  if (toRun.length === 0) return [...results.values()].flat()

  const [{ dependenciesOf, readTests }, { runTest }] = await Promise.all([
    import('./read-tests.ts'),
    import('./run-test.ts'),
  ])
  const fileOf = ({ path, text }: (typeof toRun)[number]) => {
    const tests = foreign.get(path)
    return tests ? { tests, reads: [], isOpenEnded: false } : readTests(path, text, host)
  }
  const files = toRun.flatMap((source) => faults.attempt(source, () => ({ ...source, file: fileOf(source) })) ?? [])
  faults.throwIfAny()
  const schemaFor = options.preserveFixtures ? schemaNamer() : undefined
  for (const { path, text, file } of files) {
    const own: TestResult[] = []
    for (const test of file.tests.filter(({ name }) => isChosen(directory, options, path, name)))
      own.push(await runTest(test, host, schemaFor?.(test.name)))
    results.set(path, own)
    const dependencies = own.length === file.tests.length && !schemaFor ? dependenciesOf(file, project) : undefined
    if (own.some(({ status }) => status !== 'passed')) passed.forget(path)
    else if (dependencies) passed.remember(path, text, dependencies, own)
  }
  passed.save()
  return [...results.values()].flat()
}
