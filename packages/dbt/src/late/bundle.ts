import { digestOf, type Template } from '@weft/core/toolkit'
import { strategyMacro } from '../declare/kinds.ts'
import type { Verdict } from '../declare/tests.ts'
import { hooksOf } from '../project/configs.ts'
import { type Node, viewOf } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import type { Macro } from '../template/macros.ts'
import type { Referable } from '../template/refs.ts'
import type { NodeView, ProjectView } from '../template/rendering.ts'
import { type JsonMap, textOf } from '../values.ts'

export const FORMAT = 'dbt'

export interface Part {
  readonly node: NodeView
  readonly vars: JsonMap
  /** Its lines are not those of its file. */
  readonly isMade?: boolean
}

/** All that rendering a node takes, so that a run needs state alone. It is plain JSON. */
export interface Bundle extends Part {
  readonly project: ProjectView
  readonly macros: readonly Macro[]
  readonly relations: readonly Referable[]
  readonly graph?: JsonMap
  readonly tests?: Readonly<Record<string, Part & Pick<Verdict, 'before' | 'after'>>>
  /** For the project's own hooks, by when they run. */
  readonly operations?: Readonly<Record<'pre' | 'post', readonly Part[]>>
  /** Which of the node's hooks are run from here. */
  readonly waitingHooks?: readonly ('pre' | 'post')[]
  /** A unit test's. */
  readonly overrides?: JsonMap
}

export const hookTexts = ({ config }: Node): string[] =>
  [...hooksOf(config['pre-hook']), ...hooksOf(config['post-hook'])].map(({ sql }) => sql)

/** The words by which a script finds its materialization, and its strategy. */
export function scriptTexts({ config }: Node, project: DbtProject): string[] {
  return [project.macros.materialization(textOf(config.materialized))?.name ?? '', strategyMacro(config)]
}

/** A name that is put together as the template runs may be any variable's. */
const READS_ANY = /\bvar\s*(\.|\(\s*(?!['"][^'"]*['"]\s*[,)]))/

/** What some of a node's texts depend on. An edit to anything else in the project leaves them alone. */
export function needsOf(node: Node, texts: readonly string[], project: DbtProject) {
  const all = project.varsOf(node.owner)
  let [macros, vars] = [[] as Macro[], {} as JsonMap]
  // A variable may be a template, which calls macros that read more variables.
  for (let count = -1; count < Object.keys(vars).length; ) {
    count = Object.keys(vars).length
    const own = [...texts, JSON.stringify(Object.values(vars)).replaceAll('\\"', '"')]
    macros = project.macros.usedBy(own)
    const text = [...own, ...macros.map((macro) => macro.text)].join('\n')
    const readsAny = READS_ANY.test(text)
    vars = Object.fromEntries(Object.entries(all).filter(([name]) => readsAny || text.includes(name)))
  }
  const text = [...texts, ...macros.map((macro) => macro.text)].join('\n')
  const graph = /\b(graph\s*[.[]|selected_resources\b)/.test(text) ? project.graph : undefined
  // Of the environment, only a digest is kept. Its values are read when the template runs.
  const env = Array.from(text.matchAll(/env_var\(\s*['"](\w+)/g), ([, name = '']) =>
    project.folder.config.env[name]?.length ? [name, digestOf(project.folder.config.env[name]).slice(0, 4)] : name,
  )
  const target = Object.entries(project.view.target).filter(
    ([key]) => key !== 'threads' && new RegExp(`\\btarget\\W+(get\\W+)?${key}\\b`).test(text),
  )
  const names = node.dependsOn.map(({ key, relation }) => relation.text ?? key)
  const hash = digestOf(
    texts,
    macros.map((macro) => macro.text),
    vars,
    env,
    target,
    names,
    graph && Object.keys(graph.nodes ?? {}),
  )
  return { macros, vars, graph, hash }
}

/** Gathers the parts of one model that wait for their run. */
export class Bundler {
  private readonly macros = new Set<Macro>()
  private readonly relations = new Set<Referable>()
  private graph?: JsonMap
  readonly tests: Record<string, NonNullable<Bundle['tests']>[string]> = {}

  constructor(private readonly project: DbtProject) {}

  part(node: Node, texts: readonly string[]): Part & { hash: string } {
    const { macros, vars, graph, hash } = needsOf(node, texts, this.project)
    for (const macro of macros) this.macros.add(macro)
    for (const parent of node.dependsOn) this.relations.add(parent)
    this.graph ??= graph
    return { node: viewOf(node), vars, isMade: node.isMade, hash }
  }

  template(own: Part, parts: Omit<Template, 'format' | 'data'>, more?: Partial<Bundle>): Template {
    const { project, macros, relations, graph, tests } = this
    // What differs between two people's profiles, and decides nothing, must not show as a change.
    const { threads: _, user: __, ...target } = project.view.target
    const data: Bundle = {
      ...own,
      project: { ...project.view, target },
      macros: [...macros],
      relations: [...relations],
      graph,
      tests,
      ...more,
    }
    return { format: FORMAT, data, ...parts }
  }
}
