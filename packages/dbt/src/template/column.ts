import { typeIn } from '@weft/core/toolkit'
import { hostFunction, hostObject, type Instance } from '@weft/jinja'
import { type DataType, type Dialect, typeText } from '@weft/sql'
import { mapValues, refuse, taking } from '../values.ts'
import { quotedIn } from './relation.ts'

const LABELS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  bigquery: { TEXT: 'STRING', FLOAT: 'FLOAT64', INTEGER: 'INT64' },
}
const DEFAULT_TEXT_SIZE = 256

export const translatedType = (label: string, { name }: Dialect): string =>
  (LABELS[name] ?? { STRING: 'TEXT' })[label.toUpperCase()] ?? label

const TESTS: Readonly<Record<string, readonly DataType['family'][]>> = {
  is_string: ['text'],
  is_integer: ['integer'],
  is_float: ['float'],
  is_numeric: ['decimal'],
  is_number: ['integer', 'float', 'decimal'],
}

const sizes = new WeakMap<object, number>()

/** dbt's Column. `written` is its whole type, as the warehouse spells it. */
export function columnValue(name: string, written: string, dialect: Dialect): Instance {
  const type = typeIn(written, dialect)
  const inner = type.family === 'array' ? type.element : type
  const members = () => (inner.family === 'struct' ? inner.fields : [])
  const child = (prefix: string) => (field: ReturnType<typeof members>[number]) =>
    columnValue(prefix + field.name?.name, typeText(field.type, dialect), dialect)
  const leaves = (prefix: string, of: DataType): Instance[] =>
    (of.family === 'struct' ? of.fields : []).flatMap((field) =>
      field.type.family === 'struct' ? leaves(`${prefix}${field.name?.name}.`, field.type) : child(prefix)(field),
    )
  const size = type.family === 'text' ? (type.length ?? DEFAULT_TEXT_SIZE) : undefined
  // Only DuckDB's catalog keeps a type's arguments in its name.
  const dtype = dialect.name === 'duckdb' ? written : written.replace(/\([\d, ]+\)/, '')
  const attributes = {
    name,
    column: name,
    quoted: quotedIn(dialect, name),
    dtype,
    data_type: written,
    expanded_data_type: written,
    char_size: (type.family === 'text' && type.length) || null,
    numeric_precision: type.family === 'decimal' ? (type.precision ?? null) : null,
    numeric_scale: type.family === 'decimal' ? (type.scale ?? null) : null,
    mode: type.family === 'array' ? 'REPEATED' : 'NULLABLE',
    fields: members().map(child('')),
    flatten: hostFunction(() => (inner.family === 'struct' ? leaves(`${name}.`, inner) : [instance])),
    ...mapValues(TESTS, (families) => hostFunction(() => families.includes(type.family))),
    string_size: hostFunction(() => size ?? refuse(`The column ${name} is not text, so it has no size.`)),
    can_expand_to: taking(
      'other_column',
      (other: object) => (sizes.get(other) ?? 0) > (size ?? Number.POSITIVE_INFINITY),
    ),
    literal: taking('value', (value: unknown) => `cast(${value} as ${written})`),
  }
  const instance: Instance = hostObject({
    type: 'Column',
    attributes,
    text: () => `<Column ${name} (${written})>`,
    key: () => `column ${name} ${written}`,
  })
  if (size) sizes.set(instance, size)
  return instance
}

/** `api.Column`. */
export function columnClass(dialect: Dialect): Instance {
  const create = (name: string, label: string) => columnValue(name, translatedType(label, dialect), dialect)
  return hostObject({
    type: 'type',
    call: ([name, type], named) => create(String(name ?? named.column), String(type ?? named.dtype)),
    attributes: {
      create: taking('name label_or_dtype', create),
      from_description: taking('name raw_data_type', create),
      translate_type: taking('dtype', (label: string) => translatedType(label, dialect)),
      string_type: taking('size', (size: number) =>
        dialect.name === 'bigquery' ? 'string' : `character varying(${size})`,
      ),
      numeric_type: taking('dtype precision scale', (type: string, precision?: number, scale?: number) =>
        precision == null || scale == null || dialect.name === 'bigquery' ? type : `${type}(${precision},${scale})`,
      ),
    },
  })
}
