import type { Span } from '@weft/jinja'
import type { Position } from '@weft/sql'
import type { Layer } from '../config/layers.ts'
import type { ConfigOptions } from '../config/load-config.ts'
import type { EnvironmentVariables } from '../config/render-config.ts'
import type { Declaration, Models } from '../model/model.ts'
import type { Faults } from '../project/faults.ts'
import type { Folder } from '../project/folder.ts'
import type { ProjectFile } from '../project/project-files.ts'
import type { UnitTest } from '../testing/unit-test.ts'
import type { LateHost } from './late-host.ts'

/** The query that a template gave, with where its pieces come from in the author's file. */
export interface GeneratedQuery {
  readonly sql: string
  readonly spans: readonly Span[]
}

export interface Generated extends GeneratedQuery {
  /** For a table that holds rows already, if it is another. */
  readonly incremental?: GeneratedQuery
}

/** What a format needs to render parts of a model while it runs. State keeps it. */
export interface Template {
  readonly format: string
  /** Plain JSON, which only the format reads. */
  readonly data: unknown
  /** The model's query is rendered then, and this stands for all that decides it. */
  readonly query?: string
  /** It writes its table by itself. */
  readonly script?: boolean
  /** It has statements to run before its query, or after it. */
  readonly pre?: boolean
  readonly post?: boolean
}

/** What a model is known by in its own format. */
export interface Origin {
  readonly format: string
  /** They find it as its table's name does. */
  readonly names: readonly string[]
  /** The SQL of the column by which its batches go, if its kind has none. */
  readonly timeColumn?: string
  /** Plain JSON for the format's selectors. */
  readonly facts: unknown
}

export interface MacroSummary {
  /** As it is called: with `@`, or bare inside a template's tags. */
  readonly name: string
  readonly signature?: string
  readonly file?: string
  readonly line?: number
}

export interface ForeignReference {
  readonly key: string
  readonly function: string
  readonly args: readonly string[]
}

export interface ForeignProject {
  readonly declarations: readonly Declaration[]
  /** The files of settings that it has read, which are then none of Weft's own. */
  readonly claimed: ReadonlySet<string>
  /** Each as the text of an exposures file. */
  readonly exposures: readonly ProjectFile[]
  /** For `before_all` and `after_all`. */
  readonly hooks?: Template
  /** Models and inputs are named by key. */
  unitTests(models: Models): readonly UnitTest[]
  /** A query that is only ever rendered. */
  analysis(name: string): Template | undefined
  /** A model's file with another text. Nothing says that more than this model may have changed. Throws at its faults. */
  redeclare(file: ProjectFile): Declaration | undefined
  macros(): readonly MacroSummary[]
  /** The calls by which templates name its models. */
  references(): readonly ForeignReference[]
  /** Where its files of settings name a column of a model. */
  mentions(key: string, column: string): readonly { readonly file: string; readonly position: Position }[]
}

export interface ForeignInput {
  readonly folder: Folder
  /** Those of the same folder that are written for Weft. */
  readonly native: readonly Declaration[]
  readonly faults: Faults
}

/** Another tool's way to write a project, which loads as the same models. */
export interface ProjectFormat {
  readonly name: string
  /** The file that marks a folder as its own. */
  readonly marker: string
  /** The settings that lie beneath those of Weft's own configuration, which is `own`. */
  configure(options: ConfigOptions, env: EnvironmentVariables, own: Layer['settings']): Layer
  load(input: ForeignInput): Promise<ForeignProject>
  /** Gives the SQL of a query or an audit, with models under their own names. Any other part runs itself. */
  render(template: Template, host: LateHost): Promise<string>
  /** The keys that one of its own selectors picks. Nothing says that the selector is Weft's. */
  select(selector: string, models: Models, directory: string): Iterable<string> | undefined
}

/** In a project of another format, this is what makes a file Weft's. */
export const startsWithModelBlock = (text: string): boolean =>
  /^MODEL\s*\(/i.test(text.replace(/^(?:\s+|--.*|\/\*[\s\S]*?\*\/)+/, ''))
