import { hasJinja } from '@weft/jinja'
import { isMap, isSpelled, type Json, type JsonMap, listOf, mapOf, optionalText, textOf } from '../values.ts'
import { columnsOf, type Entry, type Node, newNode } from './node.ts'
import { LONE_EXPRESSION } from './settings.ts'

const CONFIGS =
  'severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as meta database schema alias sql_header'.split(
    ' ',
  )
const CALL = /^\s*(env_var|ref|var|source|doc)\s*\(.+\)\s*$/s

/** A value of YAML as a Jinja expression. Text is rendered, and a bare call such as `ref('a')` is made. */
function expressionOf(value: Json | undefined, key = ''): string {
  if (isSpelled(value)) return value.$number
  if (Array.isArray(value)) return `[${value.map((item) => expressionOf(item)).join(', ')}]`
  if (isMap(value))
    return `{${Object.entries(value)
      .map(([name, item]) => `${JSON.stringify(name)}: ${expressionOf(item)}`)
      .join(', ')} }`
  if (typeof value !== 'string') return value === null || value === undefined ? 'none' : String(value)
  if (key !== 'column_name' && CALL.test(value)) return `(${value})`
  const lone = LONE_EXPRESSION.exec(value)?.[1]
  return lone ? `(${lone})` : hasJinja(value) ? `render(${JSON.stringify(value)})` : JSON.stringify(value)
}

const pythonText = (value: Json | undefined): string =>
  typeof value === 'boolean'
    ? value
      ? 'True'
      : 'False'
    : value === null
      ? 'None'
      : Array.isArray(value) || isMap(value)
        ? JSON.stringify(value)
        : textOf(value)

/** The name that dbt gives it, by which its results are known. */
function nameOf(of: Node, test: string, args: JsonMap): string {
  const values = Object.keys(args)
    .sort()
    .flatMap((key) => (isMap(args[key]) ? Object.values(args[key]) : [args[key]].flat()))
  const words = values.map((value) => pythonText(value).replace(/[^0-9a-zA-Z_]+/g, '_')).join('__')
  const subject = of.source ? `${of.source}_${of.name}` : of.name + (of.version ? `_v${of.version}` : '')
  return `${test}_${subject}_${words}`
}

function testOf(
  written: Json,
  of: Node,
  entry: Entry,
  column: JsonMap | undefined,
  render: (config: JsonMap) => JsonMap,
): Node {
  const { test_name: stated, ...beside } = mapOf(written)
  const [called = textOf(written), body] = stated ? [textOf(stated), beside] : (Object.entries(beside)[0] ?? [])
  const { name: own, description: _, config, arguments: nested, ...inline } = mapOf(body)
  const fault = (message: string, hint: string) =>
    entry.file.fault(entry.at, `In a test of ${of.name}: ${message}`, hint)
  if (!/^(\w+\.)?\w+$/.test(called) || (!stated && Object.keys(beside).length > 1))
    throw fault('this is not the name of one test.', 'Write - name, or - name: with its arguments indented below it.')
  const pairs = Object.entries(inline)
  const columnName =
    column && (column.quote ? `{{ adapter.quote(${JSON.stringify(column.name)}) }}` : textOf(column.name))
  const args: JsonMap = {
    ...(columnName && { column_name: columnName }),
    ...Object.fromEntries(pairs.filter(([key]) => !CONFIGS.includes(key))),
    ...mapOf(nested),
  }
  const odd = Object.keys(args).find((key) => !/^[a-z_]\w*$/i.test(key) || key === 'model')
  if (odd) throw fault(`${odd} cannot be an argument.`, 'Give it another name.')
  const [name = '', namespace] = called.split('.').reverse()
  const subject = of.source
    ? `source(${JSON.stringify(of.source)}, ${JSON.stringify(of.name)})`
    : `ref(${JSON.stringify(of.owner.name)}, ${JSON.stringify(of.name)}${of.version ? `, v=${JSON.stringify(of.version)}` : ''})`
  const given = Object.entries(args)
    .map(([key, value]) => `, ${key}=${expressionOf(value, key)}`)
    .join('')
  const label =
    optionalText(own) ?? nameOf(of, [namespace, of.source && 'source', name].filter(Boolean).join('_'), args)
  const folders = entry.file.path.slice(entry.owner.folder.length).split('/').slice(1, -1)
  return newNode({
    type: 'test',
    owner: entry.owner,
    name: label,
    file: entry.file.path,
    fqn: [entry.owner.name, ...folders, label],
    text: `{{ ${namespace ? `${namespace}.` : ''}test_${name}(model=get_where_subquery(${subject})${given}) }}`,
    isMade: true,
    entry,
    layers: [render(Object.fromEntries(pairs.filter(([key]) => CONFIGS.includes(key)))), render(mapOf(config))],
    test: { of, name, namespace, column: optionalText(args.column_name), args },
  })
}

/** The tests that a node's entry lists, for it and for its columns. */
export function genericTestsOf(node: Node, render: (config: JsonMap, entry: Entry) => JsonMap): Node[] {
  const { entry } = node
  if (!entry) return []
  return [undefined, ...columnsOf(node)].flatMap((column) => {
    const { data_tests, tests } = column ?? entry.value
    return listOf(data_tests ?? tests).map((written) =>
      testOf(written, node, entry, column, (config) => render(config, entry)),
    )
  })
}
