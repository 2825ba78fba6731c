import { type Dialect, dialectNamed, type Table } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { type FormatResult, formatFolders } from '../format/format-folders.ts'
import type { Style } from '../format/style.ts'
import { RULE_OF_FAULT } from '../lint/built-in.ts'
import { type LintResult, lintProject, type Violation } from '../lint/lint-project.ts'
import { shapeOf } from '../model/shapes.ts'
import { keyOf, objectNamed } from '../names.ts'
import { loadProject, type Project } from '../project/load-project.ts'
import { selectModels } from '../project/select.ts'
import type { Workspace } from './workspace.ts'

export type { FormatResult, LintResult, Style, Violation }

export interface FormatOptions {
  /** Files or folders. Without any, every SQL file of models and audits is formatted. */
  readonly paths?: readonly string[]
  /** Wins over the `format` of the configuration. */
  readonly style?: Partial<Style>
  /** Writes nothing. */
  readonly check?: boolean
  /** The dialect to rewrite the files in. */
  readonly transpile?: string
}

/** A translation may depend on the types of columns, so it needs a project that loads. */
async function translationTo(to: Dialect, workspace: Workspace) {
  const { models, settings } = await workspace.loadSparingWarehouse()
  const tablesFor = (from: Dialect) => (table: Table) => {
    const model = models.get(keyOf(objectNamed(table.name, from, settings.defaultCatalog)))
    return model && shapeOf(model, from)
  }
  return { to, tablesFor }
}

/** Formats the files of models and audits in place. It never opens the warehouse, and works in a project that has faults. */
export async function format(workspace: Workspace, options: FormatOptions = {}): Promise<FormatResult> {
  const { paths = [], style = {}, check = false } = options
  const transpile =
    options.transpile === undefined ? undefined : await translationTo(dialectNamed(options.transpile), workspace)
  const open = () => workspace.openFolders()
  return formatFolders(workspace.folders, {
    open,
    cache: workspace.options.cache ?? true,
    paths,
    style,
    check,
    transpile,
  })
}

export interface LintOptions {
  /** Selectors. Without any, every model is checked. */
  readonly models?: readonly string[]
}

/** Checks a project's models by the rules that its `linter` turns on. What has not changed is not checked again. */
export async function lint(workspace: Workspace, project: Project, options: LintOptions = {}): Promise<LintResult> {
  const wanted = options.models && new Set(selectModels(options.models, project.models, workspace))
  return lintProject(project, wanted, () => workspace.user)
}

/** Loads and lints. Unknown and repeated columns stop any other command, and are here listed with the other violations. */
export async function lintFiles(workspace: Workspace, options: LintOptions = {}): Promise<LintResult> {
  const loaded = await workspace.load().catch((error) => {
    if (error instanceof WeftError && error.diagnostics.every(({ code }) => RULE_OF_FAULT[code])) return error
    throw error
  })
  if (!(loaded instanceof WeftError)) return lint(workspace, loaded, options)
  const project = await loadProject({
    ...workspace.settings,
    folders: workspace.folders,
    formats: workspace.options.formats,
    cache: false,
    despiteFaults: true,
  })
  const { violations, checked } = await lint(workspace, project, options)
  const faults = loaded.diagnostics.map(
    (fault): Violation => ({ severity: 'error', ...fault, code: RULE_OF_FAULT[fault.code] ?? fault.code }),
  )
  return { violations: [...faults, ...violations], checked, passed: false }
}
