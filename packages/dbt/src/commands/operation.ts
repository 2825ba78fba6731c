import { type Project, WeftError, type Workspace } from '@weft/core'
import { LateHost, modelsOf, PROD, reported } from '@weft/core/toolkit'
import { didYouMean } from '@weft/sql'
import { operationNode, projects } from '../load.ts'
import { PROJECT_FILE } from '../project/packages.ts'
import type { DbtProject } from '../project/project.ts'
import { YamlFile } from '../project/yaml.ts'
import { macroValue } from '../template/macros.ts'
import { templateValue } from '../values.ts'

export async function loadDbt(workspace: Workspace): Promise<{ project: Project; dbt: DbtProject }> {
  const project = await workspace.load()
  const dbt = project.foreign && projects.get(project.foreign)
  if (dbt) return { project, dbt }
  throw new WeftError({
    code: 'bad-request',
    message: `This command is for a dbt project, and there is no ${PROJECT_FILE} here.`,
    hint: "Run it in that project's folder.",
  })
}

/** The warehouse with an environment's models: their views, or their tables for a statement that changes rows. */
export async function hostOn(
  workspace: Workspace,
  mode: 'read' | 'write',
  name: string,
  executionTime?: string,
): Promise<LateHost> {
  const { state, warehouse } = await workspace.snapshot(mode, [PROD, name])
  const environment = state.environments.get(name)
  const models = modelsOf(environment, state)
  const members = Object.entries(environment?.members ?? {})
  const prod = new Set(
    name === PROD ? [] : Object.values(state.environments.get(PROD)?.members ?? {}).map(({ table }) => table),
  )
  const views = Object.fromEntries(members.flatMap(([key, { view }]) => (view ? [[key, { object: view }]] : [])))
  // Development never writes to a table that prod uses.
  const own = members.flatMap(([key, { table = '' }]) => {
    const record = prod.has(table) ? undefined : state.tables.get(table)
    return record ? [[key, record] as const] : []
  })
  const writable = Object.fromEntries(
    own.flatMap(([key, { object, type }]) => (type === 'table' ? [[key, { object }]] : [])),
  )
  const { executionTime: execution } = workspace.times({ executionTime })
  const when = { stage: 'evaluating', times: { start: execution, end: execution, execution } } as const
  if (mode === 'write') warehouse.writes++
  return new LateHost(
    { part: 'pre', when, tables: views },
    {
      ...workspace.settings,
      session: warehouse.session,
      host: workspace.codeHost(models, warehouse),
      writable: { ...views, ...writable },
    },
  )
}

/** As in dbt, the text that the macro gives is not run. */
export async function runOperation(
  workspace: Workspace,
  name: string,
  { args = '', environment }: { args?: string; environment?: string } = {},
): Promise<void> {
  const { dbt } = await loadDbt(workspace)
  const [root] = dbt.packages
  const [own = '', owner] = name.split('.').reverse()
  const macro = owner ? dbt.macros.in(owner, own) : (dbt.macros.find(own, root.name) ?? dbt.macros.anywhere(own))
  if (!macro)
    throw new WeftError({
      code: 'bad-request',
      message: `No macro is named ${name}.`,
      hint: didYouMean(
        own,
        dbt.macros.own.map((one) => one.name),
        'Define it in the macros folder.',
      ),
    })
  const given = templateValue(new YamlFile({ path: '--args', text: args }).value)
  const host = await hostOn(workspace, 'write', workspace.environmentName(environment))
  const node = { ...operationNode(dbt, root, own, ''), file: macro.file }
  const rendering = dbt.rendering(node, { host })
  await reported({ path: macro.file, text: '' }, () =>
    rendering.renderAsync('{% do weft_macro(**weft_args) %}', { weft_macro: macroValue(macro), weft_args: given }),
  )
}
