import { existsSync } from 'node:fs'
import { join, posix } from 'node:path'
import { type Model, type Models, readText } from '@weft/core'
import { findFiles, type TestTable, type UnitTest, type YamlMap, yamlRows } from '@weft/core/toolkit'
import { transpile } from '@weft/sql'
import { Bundler } from '../late/bundle.ts'
import { layersAlong, mergedConfig } from '../project/configs.ts'
import { yamlValue } from '../project/configure.ts'
import { columnsOf, type Entry, type Node } from '../project/node.ts'
import { pathsOf } from '../project/packages.ts'
import type { DbtProject } from '../project/project.ts'
import { type JsonMap, listOf, mapOf, optionalText, textOf, textsOf } from '../values.ts'

function fixtureText({ owner, file, at }: Entry, name: string, format: string, directory: string): string {
  const folders = pathsOf(owner, 'test')
    .map((folder) => `${folder}/fixtures`)
    .filter((folder) => existsSync(join(directory, folder)))
  const path = folders
    .flatMap((folder) => findFiles(directory, folder, { extensions: [`.${format}`] }))
    .find((one) => posix.basename(one) === `${name}.${format}`)
  if (!path) throw file.fault(at, `There is no fixture ${name}.${format}.`, 'Put it under tests/fixtures.')
  return readText(join(directory, path), path)
}

/** `wanted` are columns that the rows must have, though the test leaves them out. */
function tableOf(
  written: JsonMap,
  entry: Entry,
  project: DbtProject,
  wanted: readonly string[] = [],
): TestTable['content'] {
  const format = optionalText(written.format) ?? 'dict'
  const { directory } = project.folder
  const text = () =>
    written.fixture ? fixtureText(entry, textOf(written.fixture), format, directory) : textOf(written.rows)
  if (format === 'sql')
    return {
      query:
        project.dialect.name === 'duckdb' ? text() : transpile(text(), { from: project.dialect.name, to: 'duckdb' }),
    }
  if (format === 'csv')
    return { csv: { path: join(directory, entry.file.path), shownAs: entry.file.path, text: text().trim() }, types: [] }
  if (format !== 'dict')
    throw entry.file.fault(entry.at, `A fixture cannot have the format ${format}.`, 'Use dict, csv or sql.')
  const rows = listOf(written.rows).map((row) => yamlValue(mapOf(row)) as YamlMap)
  const absent = Object.fromEntries(wanted.map((name) => [name, null]))
  // One more row gives an empty table its columns too.
  const table = yamlRows([...rows, absent], () => true)
  return { ...table, rows: table.rows.slice(0, -1) }
}

/** The columns of a parent that a model reads, if only the warehouse knows which it has. */
function columnsRead(model: Model, parent: string, models: Models): string[] {
  if (models.has(parent) && !models.get(parent)?.restHash) return []
  const reads = [...model.rowReads, ...model.columns.flatMap(({ reads }) => reads)]
  return reads.flatMap((read) =>
    read.startsWith(`${parent}/`) && /^[^/*]/.test(read.slice(parent.length + 1)) ? read.slice(parent.length + 1) : [],
  )
}

function testOf(entry: Entry, node: Node, project: DbtProject, models: Models): UnitTest[] {
  const model = models.get(node.key)
  if (!model) return []
  const { name, description, given, expect, overrides } = entry.value
  const inputs = listOf(given)
    .map(mapOf)
    .map((written): [string, TestTable] => {
      const [parent] = written.input === 'this' ? [] : project.named(entry, [textOf(written.input)])
      const key = parent?.key ?? node.key
      const listed = columnsOf(project.byId.get(parent?.id ?? '') ?? node)
      const isOpen = !models.get(key) || models.get(key)?.restHash !== undefined
      const types = listed.flatMap(({ name, data_type }) =>
        data_type && isOpen ? [[textOf(name), textOf(data_type)]] : [],
      )
      return [
        key,
        {
          content: tableOf(written, entry, project, columnsRead(model, key, models)),
          types: Object.fromEntries(types),
          partial: false,
        },
      ]
    })
  const { is_incremental, ...macros } = mapOf(mapOf(overrides).macros)
  const { vars, env_vars } = mapOf(overrides)
  // A microbatch's inputs are whole in a test, so its template is rendered again too.
  const isAnother =
    Object.keys({ ...macros, ...mapOf(vars), ...mapOf(env_vars) }).length > 0 ||
    model.incremental?.batchSize !== undefined
  const bundler = new Bundler(project)
  const template = () =>
    bundler.template(bundler.part(node, [node.text]), { query: 'test' }, { overrides: { macros, vars, env_vars } })
  return [
    {
      name: textOf(name) + (node.version ? `_v${node.version}` : ''),
      file: entry.file.path,
      position: entry.file.lineOf(textOf(name)),
      description: optionalText(description),
      model: node.key,
      inputs: Object.fromEntries(inputs),
      vars: {},
      ctes: {},
      query: { content: tableOf(mapOf(expect), entry, project), types: {}, partial: true, unordered: true },
      source: isAnother ? { ...model.source, generated: undefined, template: template() } : undefined,
      incremental: is_incremental === true || undefined,
    },
  ]
}

/** Each names its model as `ref` does, and runs for each of its versions. */
export function unitTestsOf(project: DbtProject, models: Models): UnitTest[] {
  const named = new Map<string, Node[]>()
  for (const node of project.nodes)
    if (node.type === 'model') named.set(node.name, [...(named.get(node.name) ?? []), node])
  return project.resources.listed('unit_tests').flatMap((entry) => {
    const { model, versions, config, name } = entry.value
    const layers = layersAlong(entry.owner.settings.unit_tests, [entry.owner.name, textOf(model), textOf(name)])
    const isOff = (node: Node) => node.name === model && node.config.enabled === false
    const candidates = named.get(textOf(model))
    if (
      mergedConfig([...layers, mapOf(config)]).enabled === false ||
      (!candidates && project.resources.nodes.some(isOff))
    )
      return []
    if (!candidates)
      throw entry.file.fault(
        [...entry.at, 'model'],
        `No dbt model is named ${textOf(model)}.`,
        project.refs.hint({ name: textOf(model) }),
        'unknown-model',
      )
    const { include, exclude } = mapOf(versions)
    const own = candidates.filter(({ owner }) => owner === entry.owner)
    const chosen = (own.length > 0 ? own : candidates).filter(
      ({ version = '' }) => (!include || textsOf(include).includes(version)) && !textsOf(exclude).includes(version),
    )
    return chosen.flatMap((node) => testOf(entry, node, project, models))
  })
}
