import { BIGINT, BOOLEAN, type DataType, DOUBLE, TEXT } from '@weft/sql'
import { WeftError } from '../errors.ts'
import type { DayOrder } from '../time/date-spelling.ts'

export type DecimalMark = '.' | ','

type Marker = string | number | boolean | null

/** A model's `csv_settings`, with pandas' names. What is not set is worked out from the file. */
export interface CsvSettings {
  readonly delimiter?: string
  readonly quotechar?: string
  readonly doublequote?: boolean
  readonly escapechar?: string
  readonly skipinitialspace?: boolean
  readonly lineterminator?: string
  readonly encoding?: string
  /** More spellings of NULL, for all columns or by column. */
  readonly na_values?: readonly Marker[] | Readonly<Record<string, readonly Marker[]>>
  readonly keep_default_na?: boolean
  /** The decimal mark, for a file in which 1,234 or 1.234 is ambiguous. */
  readonly decimal?: DecimalMark
  /** Whether 01/02/2024 is in February, for a file in which that is ambiguous. */
  readonly dayfirst?: boolean
  /** How many lines stand above the header. */
  readonly skiprows?: number
  /** How many rows at the end are not data, such as a row of totals. */
  readonly skipfooter?: number
  /** A row of empty fields is one of NULLs. */
  readonly keep_empty_rows?: boolean
  /** The columns of a file that has no header. */
  readonly names?: readonly string[]
  /** The character that starts a line which is not data. */
  readonly comment?: string
}

/** What each of `csv_settings` takes, for the model loader to check. */
export const CSV_SETTINGS = {
  delimiter: 'text',
  quotechar: 'text',
  doublequote: 'boolean',
  escapechar: 'text',
  skipinitialspace: 'boolean',
  lineterminator: 'text',
  encoding: 'text',
  na_values: 'list',
  keep_default_na: 'boolean',
  decimal: 'text',
  dayfirst: 'boolean',
  skiprows: 'integer',
  skipfooter: 'integer',
  keep_empty_rows: 'boolean',
  names: 'list',
  comment: 'text',
} as const satisfies Record<keyof CsvSettings, string>

const FAMILIES = ['integer', 'decimal', 'float', 'boolean', 'date', 'timestamp', 'time', 'text', 'other'] as const

export type TypeFamily = (typeof FAMILIES)[number]

export interface SeedColumn {
  readonly name: string
  readonly family: TypeFamily
  /** The lowest and highest whole parts that its type holds, in decimal. */
  readonly bounds?: readonly [string, string]
}

/** A column of the result, and the field that it reads. */
export interface Field extends SeedColumn {
  readonly index: number
  readonly isInferred?: boolean
}

/** What settles the values that can be read in two ways. */
export interface Style {
  readonly decimal?: DecimalMark
  readonly order?: DayOrder
}

/** What takes a whole pass over the file to find out. It is plain JSON, so that a model keeps it for the load. */
export interface Survey {
  readonly fields: readonly Field[]
  /** For each field, if the file has an ambiguous value. */
  readonly styles?: readonly Style[]
}

export interface SeedFile {
  readonly path: string
  /** The name in messages, if not `path`. */
  readonly shownAs?: string
  /** CSV that is written inside the file at `path`, below `linesAbove` of its lines. */
  readonly text?: string
  readonly linesAbove?: number
  readonly settings?: CsvSettings
  /** The columns that the model declares. Without them, all of the file's are read and their types inferred. */
  readonly columns?: readonly SeedColumn[]
  /** For a test's rows: the types of columns that the file may have. A value that does not fit one is left as it is. */
  readonly possibleColumns?: readonly SeedColumn[]
  /** From an earlier reading of the same bytes. */
  readonly survey?: Survey
}

function boundsOf(type: DataType): SeedColumn['bounds'] {
  if (type.family === 'integer') {
    const count = 2n ** BigInt(type.bits)
    return type.unsigned ? ['0', `${count - 1n}`] : [`${-count / 2n}`, `${count / 2n - 1n}`]
  }
  if (type.family !== 'decimal' || type.precision === undefined) return undefined
  const highest = '9'.repeat(Math.max(type.precision - (type.scale ?? 0), 0)) || '0'
  return [`-${highest}`, highest]
}

export function seedColumn({ name, type }: { readonly name: string; readonly type: DataType }): SeedColumn {
  const isZonedTime = type.family === 'time' && type.zoned
  const family = FAMILIES.find((known) => known === type.family && !isZonedTime) ?? 'other'
  return { name, family, bounds: boundsOf(type) }
}

const INFERRED: Partial<Record<TypeFamily, DataType>> = { integer: BIGINT, float: DOUBLE, boolean: BOOLEAN }

/** The type of a column that is not declared. Dates are text, as in SQLMesh. */
export const inferredType = ({ family }: SeedColumn): DataType => INFERRED[family] ?? TEXT

/** `column` counts fields, from 1. */
export function badSeed(seed: SeedFile, message: string, hint: string, line?: number, column = 1): WeftError {
  const position = line === undefined ? undefined : { line: line + (seed.linesAbove ?? 0), column }
  return new WeftError({ code: 'bad-seed', message, file: seed.shownAs ?? seed.path, position, hint })
}

/** Names match whatever their letter case, and whether their words are joined by spaces, hyphens or underscores. */
export function looseName(name: string): string {
  return name
    .normalize()
    .trim()
    .toLowerCase()
    .replace(/[\s_-]+/g, '_')
}
