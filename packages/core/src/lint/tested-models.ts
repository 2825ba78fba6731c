import { basename } from 'node:path'
import { isYamlMap } from '../files/yaml.ts'
import { digest } from '../hash.ts'
import { Cache } from '../project/cache.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { type ProjectFile, ProjectFiles } from '../project/project-files.ts'
import { keyOfWritten } from '../testing/stand-ins.ts'
import { parseTemplate } from '../testing/test-template.ts'

export interface NamedTest {
  readonly name: string
  readonly file: string
  /** As it is written. */
  readonly model?: string
  readonly description?: string
}

/** The tests of a file, under the hash of its text. */
interface Named {
  readonly hash?: string
  readonly tests: readonly NamedTest[]
}

function namedIn({ path, text }: ProjectFile, { settings, config }: Project, user: () => string): Named {
  let hash: string | undefined = digest(text)
  const { value } = parseTemplate(text, path, { ...settings, env: config.env, user }, () => {
    hash = undefined
  })
  const textOf = (given: unknown) => (given ? String(given) : undefined)
  const tests = Object.entries(isYamlMap(value) ? value : {}).flatMap(([name, test]) =>
    isYamlMap(test) ? { name, file: path, model: textOf(test.model), description: textOf(test.description) } : [],
  )
  return { hash, tests }
}

/** The unit tests of one project, without their rows. */
export function namedTests(project: Project, user: () => string): NamedTest[] {
  const { directory, root, config, settings, cacheFolder } = project
  const faults = new Faults({}, root)
  const files = new ProjectFiles(directory, config.ignorePatterns, faults)
  const cache = new Cache<Named>(cacheFolder, 'tested', [settings.gateway, settings.variables])
  const paths = files
    .find('tests', '.yaml', '.yml')
    .filter((path) => /^test/i.test(basename(path)) && !project.foreign?.claimed.has(path))
  const tests = files.read(paths).flatMap((file) => {
    const earlier = cache.get(file.path)
    const named =
      earlier?.hash === digest(file.text) ? earlier : faults.attempt(file, () => namedIn(file, project, user))
    if (named?.hash) cache.set(file.path, named)
    return named?.tests ?? []
  })
  faults.throwIfAny()
  cache.save()
  const foreign = project.foreign?.unitTests(project.models) ?? []
  return [...tests, ...foreign.map(({ name, file, model, description }) => ({ name, file, model, description }))]
}

/** The keys of the models that the unit tests of one project name. */
export const testedModels = (project: Project, user: () => string): Set<string> =>
  new Set(namedTests(project, user).flatMap(({ model }) => (model ? keyOfWritten(model, project) : [])))
