import type { Diagnostic, Position } from '@weft/sql'
import type { YamlMap, YamlValue } from '../files/yaml.ts'
import type { NamedType } from '../macros/scope.ts'
import type { ModelSource } from '../model/model.ts'
import type { SeedFile } from '../seeds/seed-file.ts'
import type { RowDifference } from './row-difference.ts'

/** The keys that each level of a test file takes. */
export const TEST_KEYS = ['model', 'macro', 'description', 'gateway', 'schema', 'inputs', 'outputs', 'vars', 'runs']
export const OUTPUT_KEYS = ['query', 'ctes', 'value', 'sql', 'partial']
export const RUN_KEYS = ['description', 'inputs', 'outputs', 'vars']
export const RUN_OUTPUT_KEYS = ['table', 'partial']
export const TABLE_KEYS = ['rows', 'format', 'csv_settings', 'path', 'query', 'columns', 'partial']

/** Rows as a test writes them. Each column has the type that its values suggest. */
export interface WrittenRows {
  readonly columns: readonly NamedType[]
  readonly rows: readonly (readonly YamlValue[])[]
}

/** CSV is read once its columns' types are known. `types` are those that its own settings give. */
export interface CsvRows {
  readonly csv: SeedFile
  readonly types: readonly NamedType[]
}

/** A table that a test gives or expects. */
export interface TestTable {
  /** A query is in the test engine's dialect. */
  readonly content: WrittenRows | CsvRows | { readonly query: string }
  /** As written, by column. */
  readonly types: Readonly<Record<string, string>>
  readonly partial: boolean
  /** Expected rows match in any order, though the query sets one. */
  readonly unordered?: boolean
  readonly position?: Position
}

/** One of several runs of a model. Inputs and variables that it does not give stay as they were. */
export interface TestRun {
  readonly description?: string
  readonly inputs: Readonly<Record<string, TestTable>>
  readonly vars: YamlMap
  readonly table?: TestTable
  readonly position: Position
}

export interface UnitTest {
  readonly name: string
  readonly file: string
  readonly position: Position
  readonly description?: string
  /** With `macro`, it only lends its dialect and its `@DEF`s. */
  readonly model?: string
  /** SQL that calls macros, which is tested in place of a model's query. */
  readonly macro?: string
  readonly gateway?: string
  readonly schema?: string
  readonly inputs: Readonly<Record<string, TestTable>>
  readonly vars: YamlMap
  readonly query?: TestTable
  readonly ctes: Readonly<Record<string, TestTable>>
  /** The one value that `macro` gives, as a table. */
  readonly value?: TestTable
  /** What `macro` expands to. */
  readonly sql?: { readonly text: string; readonly position: Position }
  readonly runs?: readonly TestRun[]
  /** For a test in another format: the model as the test has it, and whether its table counts as filled. */
  readonly source?: ModelSource
  readonly incremental?: boolean
}

export interface TestProblem extends Diagnostic {
  readonly difference?: RowDifference
}

export interface TestResult {
  readonly name: string
  readonly file: string
  readonly line: number
  readonly description?: string
  readonly status: 'passed' | 'failed' | 'skipped'
  /** Why it failed or was skipped. */
  readonly problems: readonly TestProblem[]
  /** Where its fixtures are, if they were kept. */
  readonly fixtures?: { readonly database?: string; readonly schema: string }
}

export const NO_ROWS: TestTable = { content: { columns: [], rows: [] }, types: {}, partial: false }

/** A name without the quotes that SQL would put around it. */
export const unquoted = (name: string): string =>
  /^"(.*)"$/s.exec(name)?.[1]?.replaceAll('""', '"') ?? /^`(.*)`$/s.exec(name)?.[1] ?? name

type Named = { readonly name: string }

/** The test engine takes no note of letter case in names, and so tests do not. */
export function indexOfNamed(items: readonly Named[], name: string): number {
  const lower = name.toLowerCase()
  return items.findIndex((item) => item.name.toLowerCase() === lower)
}

export const findNamed = <T extends Named>(items: readonly T[], name: string): T | undefined =>
  items[indexOfNamed(items, name)]
