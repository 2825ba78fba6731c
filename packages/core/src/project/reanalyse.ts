import { declareFile } from '../model/declare.ts'
import { type Declaration, declarationOf, type Model } from '../model/model.ts'
import { interfaceOf } from '../model/shapes.ts'
import { type Declared, ProjectAnalysis } from './analyse-all.ts'
import { Faults } from './faults.ts'
import type { Project } from './load-project.ts'
import type { ProjectFile } from './project-files.ts'

const pinned = (model: Model): Declared => ({
  declaration: declarationOf(model),
  source: { path: model.file, text: model.source.text },
  earlier: { model, inputs: {}, shows: interfaceOf(model) },
  pinned: true,
})

/** What another way to write one of a project's models comes to, over the same parents. Throws a WeftError at its faults. */
export async function reanalysed(project: Project, declaration: Declaration): Promise<Model> {
  const { key, file, source } = declaration
  const { models, settings, directory } = project
  const own = models.get(key)
  const around = [...(own?.parents ?? []), ...(declaration.dependsOn ?? [])].flatMap(
    (parent) => models.get(parent) ?? [],
  )
  const declared = new Map(around.map((model) => [model.key, pinned(model)]))
  declared.set(key, { declaration, source: { path: file, text: source.text } })
  const faults = new Faults()
  const analysis = new ProjectAnalysis(declared, settings, directory, faults)
  await analysis.run([key])
  faults.throwIfAny()
  return analysis.done.get(key)?.model as Model
}

/** The model that a file declares, if it were the project's. Throws a WeftError at its faults. */
export function redeclaredFrom({ settings }: Pick<Project, 'settings'>, file: ProjectFile): Declaration {
  const faults = new Faults()
  const read = () => declareFile({ ...file, block: 'MODEL' }, settings, (error) => faults.take(error, file))
  const [declaration] = faults.attempt(file, read) ?? []
  faults.throwIfAny()
  return declaration as Declaration
}
