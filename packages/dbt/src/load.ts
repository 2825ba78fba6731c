import { keyOf, WeftError } from '@weft/core'
import {
  type Declaration,
  type ForeignInput,
  type ForeignProject,
  nameSafeDigest,
  type ProjectFile,
  type Template,
} from '@weft/core/toolkit'
import { Declarer } from './declare/declare.ts'
import { Seeds } from './declare/seeds.ts'
import { unitTestsOf } from './declare/unit-tests.ts'
import { editingOf } from './editing.ts'
import { Bundler } from './late/bundle.ts'
import { hooksOf } from './project/configs.ts'
import { type Node, newNode } from './project/node.ts'
import { type Package, PROJECT_FILE } from './project/packages.ts'
import { DbtProject } from './project/project.ts'
import { mapOf, textOf, unsupported } from './values.ts'

/** Weft loads seeds and applies grants by itself, so a project's own versions of these would never run. */
const IRREPLACEABLE = [
  'load_csv_rows',
  'create_csv_table',
  'reset_csv_table',
  'get_grant_sql',
  'get_revoke_sql',
  'get_test_sql',
  'snapshot_merge_sql',
  'snapshot_staging_table',
  'build_snapshot_table',
  'materialization_seed_default',
  'materialization_test_default',
]

/** The dbt project behind what a load gave. */
export const projects = new WeakMap<ForeignProject, DbtProject>()

/** A node for a text that belongs to no file's model: a hook of the project's, or an operation. */
export function operationNode(project: DbtProject, owner: Package, name: string, text: string): Node {
  const node = newNode({
    type: 'operation',
    owner,
    name,
    file: owner.folder + PROJECT_FILE,
    fqn: [owner.name, name],
    text,
    isMade: true,
    layers: [],
  })
  project.parse(node)
  project.link(node)
  return node
}

function hooksTemplate(project: DbtProject): Template | undefined {
  const bundler = new Bundler(project)
  const [root, ...others] = project.packages
  const [pre = [], post = []] = ['on-run-start', 'on-run-end'].map((key) =>
    [...others, root].flatMap((owner) =>
      hooksOf(owner.settings[key]).map(({ sql }) => bundler.part(operationNode(project, owner, key, sql), [sql])),
    ),
  )
  const [first] = [...pre, ...post]
  return first && bundler.template(first, { pre: pre.length > 0, post: post.length > 0 }, { operations: { pre, post } })
}

/** How many models lie on the longest way to each node. A cycle is reported later, so here it only ends the way. */
function depthsOf({ nodes, byId }: DbtProject): Map<Node | undefined, number> {
  const depths = new Map<Node | undefined, number>()
  const parentsOf = (node: Node) => node.dependsOn.flatMap(({ id }) => byId.get(id) ?? [])
  const entered = new Set<Node>()
  for (const path = [...nodes]; path.length > 0; ) {
    const node = path.at(-1) as Node
    const waiting = entered.has(node) ? [] : parentsOf(node).filter((parent) => !entered.has(parent))
    entered.add(node)
    if (waiting.length > 0) path.push(...waiting)
    else if (!depths.has(path.pop()))
      depths.set(node, Math.max(0, ...parentsOf(node).map((parent) => (depths.get(parent) ?? 0) + 1)))
  }
  return depths
}

/** The tests that each model carries, by its key. A singular one goes with the model that it reads which is built last. */
function carriedTests(project: DbtProject, carriers: ReadonlyMap<string, Node>): Map<string | undefined, Node[]> {
  const carried = new Map<string | undefined, Node[]>()
  let depths: ReturnType<typeof depthsOf> | undefined
  for (const test of project.nodes.filter(({ type }) => type === 'test')) {
    const read = (test.test ? [test.test.of] : test.dependsOn).flatMap(({ key }) => carriers.get(key) ?? [])
    if (read.length > 1) depths ??= depthsOf(project)
    const key = read.sort((a, b) => (depths?.get(b) ?? 0) - (depths?.get(a) ?? 0))[0]?.key
    carried.set(key, [...(carried.get(key) ?? []), test])
  }
  return carried
}

const LONGEST_NAME = 63

/** A test as a model of its own: one that stores its failures, or an audit that has no model to go with. */
function asModel(project: DbtProject, test: Node, materialized: string): Node {
  const alias =
    test.config.alias ??
    (test.name.length > LONGEST_NAME ? `${test.name.slice(0, 30)}_${nameSafeDigest(test.name)}` : test.name)
  const node = { ...test, config: { ...test.config, materialized, alias }, dependsOn: [...test.dependsOn] }
  project.name(node)
  return node
}

function exposuresOf(project: DbtProject): { files: ProjectFile[]; byKey: Map<string, string[]> } {
  const byKey = new Map<string, string[]>()
  const files = project.resources.listed('exposures').flatMap((entry) => {
    const { name, type, label, description, url, maturity, owner, tags, config, enabled } = entry.value
    if ((mapOf(config).enabled ?? enabled) === false) return []
    const read =
      project.faults.attempt({ text: '' }, () => project.named(entry).filter(({ relation }) => !relation.text)) ?? []
    for (const { key } of read) byKey.set(key, [...(byKey.get(key) ?? []), textOf(name)])
    const depends_on = read.map(({ relation }) =>
      [relation.database, relation.schema, relation.identifier].map((part) => `"${part}"`).join('.'),
    )
    const exposure = {
      name,
      type,
      label,
      description,
      url,
      maturity,
      owner,
      tags: mapOf(config).tags ?? tags,
      depends_on,
    }
    return { path: entry.file.path, text: JSON.stringify([exposure]) }
  })
  return { files, byKey }
}

function checkSupported({ macros, nodes, faults }: DbtProject): void {
  for (const macro of IRREPLACEABLE.flatMap((name) => macros.overrides(name) ?? []))
    faults.take(
      unsupported(macro.file, `replacing the macro ${macro.name}`, 'Remove it. Weft does that work without macros.'),
      { text: '' },
    )
  for (const { file } of nodes.filter(({ file }) => file.endsWith('.py')))
    faults.take(unsupported(file, 'models in Python', 'Write it in SQL or in TypeScript, or disable it.'), { text: '' })
}

export async function load({ folder, native, faults }: ForeignInput): Promise<ForeignProject> {
  const project = new DbtProject(folder, native, faults)
  checkSupported(project)
  faults.throwIfAny()
  const { nodes } = project
  const own = new Set(native.flatMap(({ kind, object }) => (kind.name === 'EXTERNAL' ? [] : keyOf(object))))
  const built = nodes.filter(({ type }) => type === 'model' || type === 'seed' || type === 'snapshot')
  // A source may be a table that the project builds, or one that another source names too.
  const sources = nodes.filter(({ type, relation, key }) => type === 'source' && !relation.text && !own.has(key))
  const carriers = new Map([...sources.toReversed(), ...built].map((node) => [node.key, node]))
  const carried = carriedTests(project, carriers)
  const exposures = exposuresOf(project)
  const seeds = new Seeds(folder, project.dialect)
  const declarations: Declaration[] = []
  const declare = (node: Node, tests: readonly Node[], given?: Parameters<Declarer['declare']>[1]) =>
    project.attempt(node, () =>
      declarations.push(new Declarer(project, node, tests).declare(exposures.byKey.get(node.key) ?? [], given)),
    )
  for (const node of [...sources.filter((source) => carriers.get(source.key) === source), ...built]) {
    const tests = carried.get(node.key) ?? []
    if (node.type !== 'seed') declare(node, tests, node.type === 'source' ? { kind: { name: 'EXTERNAL' } } : undefined)
    else {
      const seed = await seeds
        .declared(node)
        .catch((error) =>
          error instanceof WeftError ? faults.take(error, { path: node.file, text: '' }) : Promise.reject(error),
        )
      if (seed) declare(node, tests, seed)
    }
  }
  seeds.save()
  for (const test of nodes.filter(({ type }) => type === 'test')) {
    const { store_failures, store_failures_as = store_failures ? 'table' : 'ephemeral' } = test.config
    const isAlone = carried.get(undefined)?.includes(test)
    // An embedded model has no table, and carries the test as any model would.
    if (isAlone || store_failures_as !== 'ephemeral') {
      const node = project.attempt(test, () => asModel(project, test, textOf(store_failures_as)))
      if (node)
        declare(
          store_failures_as === 'ephemeral'
            ? { ...node, text: 'select 1 as one', compiled: undefined, isMade: true }
            : node,
          isAlone ? [test] : [],
        )
    }
  }
  const foreign: ForeignProject = {
    declarations,
    claimed: project.resources.claimed,
    exposures: exposures.files,
    hooks: faults.attempt({ path: PROJECT_FILE, text: '' }, () => hooksTemplate(project)),
    unitTests: (models) => unitTestsOf(project, models),
    analysis(name) {
      const node = nodes.find((one) => one.type === 'analysis' && one.name === name)
      const bundler = new Bundler(project)
      return node && bundler.template(bundler.part(node, [node.text]), { query: name })
    },
    redeclare({ path, text }) {
      const [saved, other] = built.filter(({ file }) => file === path)
      if (saved?.type !== 'model' || other) return undefined
      const node = { ...saved, text, compiled: undefined }
      project.parse(node)
      if (node.config.enabled === false || node.key !== saved.key) return undefined
      project.link(node)
      return new Declarer(project, node, carried.get(node.key) ?? []).declare(exposures.byKey.get(node.key) ?? [])
    },
    ...editingOf(project),
  }
  projects.set(foreign, project)
  return foreign
}
