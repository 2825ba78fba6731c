import { basename } from 'node:path'
import { isYamlMap } from '../files/yaml.ts'
import { digest } from '../hash.ts'
import { Cache } from '../project/cache.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { type ProjectFile, ProjectFiles } from '../project/project-files.ts'
import { keyOfWritten } from '../testing/stand-ins.ts'
import { parseTemplate } from '../testing/test-template.ts'

/** The models that a file's tests name, under the hash of its text. */
interface Named {
  readonly hash?: string
  readonly names: readonly string[]
}

function namedIn({ path, text }: ProjectFile, { settings, config }: Project, user: () => string): Named {
  let hash: string | undefined = digest(text)
  const { value } = parseTemplate(text, path, { ...settings, env: config.env, user }, () => {
    hash = undefined
  })
  const tests = isYamlMap(value) ? Object.values(value) : []
  return { hash, names: tests.flatMap((test) => (isYamlMap(test) && test.model ? String(test.model) : [])) }
}

/** The keys of the models that the unit tests of one project name. */
export function testedModels(project: Project, user: () => string): Set<string> {
  const { directory, root, config, settings, cacheFolder } = project
  const faults = new Faults({}, root)
  const files = new ProjectFiles(directory, config.ignorePatterns, faults)
  const cache = new Cache<Named>(cacheFolder, 'tested', [settings.gateway, settings.variables])
  const paths = files
    .find('tests', '.yaml', '.yml')
    .filter((path) => /^test/i.test(basename(path)) && !project.foreign?.claimed.has(path))
  const names = files.read(paths).flatMap((file) => {
    const earlier = cache.get(file.path)
    const named =
      earlier?.hash === digest(file.text) ? earlier : faults.attempt(file, () => namedIn(file, project, user))
    if (named?.hash) cache.set(file.path, named)
    return named?.names ?? []
  })
  faults.throwIfAny()
  cache.save()
  names.push(...(project.foreign?.unitTests(project.models) ?? []).flatMap(({ model }) => model ?? []))
  return new Set(names.map((name) => keyOfWritten(name, project)))
}
