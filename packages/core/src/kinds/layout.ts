import { DIALECTS, parseExpr, parseWhole, tokenText, UNKNOWN } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { Layout, LayoutColumn, Partitions, Properties, PropertyValue } from '../idioms.ts'
import { type Fragment, fragmentOf, itemsOf, plainText, unbracketed } from '../macros/fragments.ts'
import type { Model } from '../model/model.ts'
import { pairsOf } from '../model/properties.ts'
import { columnName } from '../names.ts'
import type { Compiler, When } from './compiler.ts'

const valueIn = (tokens: Fragment): PropertyValue =>
  unbracketed(tokens) ? itemsOf(tokens).map(valueIn) : plainText(tokens)

/** One of a model's maps, over the same map of `model_defaults`. A value of NULL takes a default away. */
export function propertiesOf(
  compiler: Compiler,
  model: Model,
  layer: 'physical' | 'virtual' | 'session',
  when: When,
): Properties {
  const written = { ...model.storage, ...model.metadata }
  const keys = [`default_${layer}_properties`, layer === 'physical' ? 'table_properties' : '', `${layer}_properties`]
  const pairs = new Map(
    keys.flatMap((key) => (written[key] ? [...pairsOf(compiler.expanded(model, written[key], when))] : [])),
  )
  return Object.fromEntries(
    [...pairs].flatMap(([name, tokens]) => {
      if (tokens.length === 1 && tokens[0]?.key === 'NULL') return []
      if (/^[\w.]+$/.test(name)) return [[name, { sql: tokenText(tokens), value: valueIn(tokens) }]]
      const message = `${name} in ${layer}_properties is not the name of a property.`
      throw new WeftError({ code: 'bad-property', message, file: model.file, hint: 'Use letters, digits and _.' })
    }),
  )
}

export function layoutColumn(compiler: Compiler, model: Model, name: string): LayoutColumn {
  const type = model.columns.find((column) => column.name.toLowerCase() === name.toLowerCase())?.type
  return { sql: compiler.column(model, name), type: type ?? UNKNOWN }
}

/** Each part is worked out when a warehouse asks for it, since another may have no translation of it. */
export function layoutOf(compiler: Compiler, model: Model, when: When): Layout {
  const { kind, storage = {}, at, unit } = model
  const dialect = DIALECTS[model.dialect]
  const entry = (text: string) => {
    const expr = parseWhole(compiler.expanded(model, text, when), dialect, parseExpr)
    const [name] = expr.kind === 'column' ? expr.name.slice(-1) : []
    const column = name && layoutColumn(compiler, model, columnName(name, dialect))
    return { sql: column?.sql ?? compiler.expression(model, text, when), column }
  }
  return {
    get partitionedBy() {
      return (model.partitionedBy ?? []).map(entry)
    },
    get clusteredBy() {
      return itemsOf(fragmentOf(storage.clustered_by ?? '', dialect, at)).map(
        (item) => entry(item[0]?.type === 'string' ? plainText(item) : tokenText(item)).sql,
      )
    },
    get properties() {
      return propertiesOf(compiler, model, 'physical', when)
    },
    timeColumn:
      'timeColumn' in kind
        ? { ...layoutColumn(compiler, model, kind.timeColumn.name), unit, partitions: !kind.unpartitioned }
        : undefined,
    native: dialect === compiler.dialect,
  }
}

/** Places an adapter's refusal of a model's layout in the model's file. */
export function inModel<T>({ file }: Model, work: () => T): T {
  try {
    return work()
  } catch (error) {
    throw error instanceof WeftError ? new WeftError(error.diagnostics.map((fault) => ({ file, ...fault }))) : error
  }
}

export const partitionsOf = (compiler: Compiler, model: Model, when: When): Partitions =>
  inModel(model, () => compiler.idioms.partitions(layoutOf(compiler, model, when)))
