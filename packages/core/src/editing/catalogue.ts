import type { Diagnostic } from '@weft/sql'
import type { Workspace } from '../api/workspace.ts'
import { secretHider } from '../config/secrets.ts'
import { Graph } from '../lineage/graph.ts'
import type { Link, Role } from '../lineage/links.ts'
import { namedTests } from '../lint/tested-models.ts'
import type { AuditUse, Model } from '../model/model.ts'
import { Faults } from '../project/faults.ts'
import type { Project } from '../project/load-project.ts'
import { keyOfWritten } from '../testing/stand-ins.ts'
import { type ColumnSummary, columnSummary } from './navigation.ts'

/** Something that an entry, or one of its columns, directly reads. */
export interface Input {
  /** The id of an entry. */
  readonly entry: string
  readonly column?: string
  readonly role: Role
}

export interface CatalogueColumn extends ColumnSummary {
  readonly inputs: readonly Input[]
}

export interface Entry {
  readonly id: string
  readonly type: 'model' | 'source' | 'metric' | 'exposure' | 'test' | 'audit'
  readonly name: string
  /** A model's kind, or an exposure's type. */
  readonly kind?: string
  readonly description?: string
  readonly file?: string
  readonly url?: string
  /** Owner, schedule, tags and the like, by label. */
  readonly facts: Readonly<Record<string, string | undefined>>
  /** `*` stands for columns that are not known. */
  readonly columns: readonly CatalogueColumn[]
  /** The entries that it reads, and the columns that decide its rows. */
  readonly inputs: readonly Input[]
  /** For a test or an audit: the id of the entry that it checks. */
  readonly checks?: string
}

/** All that a project defines, with the direct links between its entries and columns. It holds no SQL and no rows. */
export interface Catalogue {
  readonly name: string
  readonly dialect: string
  readonly entries: readonly Entry[]
  /** Those of the exposures, metrics and tests that are left out for them. */
  readonly faults: readonly Diagnostic[]
}

/** Links go by these, and a short password may happen to be a part of one. */
const NAMES = new Set(['id', 'name', 'entry', 'column', 'checks', 'role', 'type', 'kind', 'file', 'dialect'])

function auditEntry({ name, args, blocking }: AuditUse, i: number, model: Model): Entry {
  return {
    id: `audit:${model.name}:${i}`,
    type: 'audit',
    name,
    kind: blocking ? 'blocking' : 'warning',
    file: model.file,
    // Other arguments may list values of the rows.
    facts: { Columns: args.columns ?? args.column },
    columns: [],
    inputs: [],
    checks: model.name,
  }
}

function entriesOf(graph: Graph): Entry[] {
  const { links, tables } = graph
  const undeclared = new Map<string, Set<string>>()
  const inputOf = ({ table, column, role }: Link): Input => {
    if (!graph.consumers.has(table) && tables.isOpen(table) && !(column && tables.columnOf(table, column)))
      undeclared.set(table, new Set([...(undeclared.get(table) ?? []), ...(column ? [column] : [])]))
    return { entry: graph.idOf({ table }), column, role }
  }
  const inputsOf = (table: string, column?: string) => links.sourcesOf({ table, column }).map(inputOf)
  const models = [...tables.models.values()].map((model) => {
    const { key, name, kind, description, file, owner, cron, start, tags, metadata } = model
    const isSource = kind.name === 'EXTERNAL'
    const entry: Entry = {
      id: name,
      type: isSource ? 'source' : kind.name === 'AUDIT' ? 'audit' : 'model',
      name,
      kind: kind.name,
      description,
      file,
      facts: {
        Owner: owner,
        Tags: tags?.join(', ') || undefined,
        Grain: metadata?.grain ?? metadata?.grains,
        'Time column': 'timeColumn' in kind ? kind.timeColumn.name : undefined,
        'Unique key': 'uniqueKey' in kind ? kind.uniqueKey.join(', ') : undefined,
        Schedule: isSource || model.origin ? undefined : cron,
        Start: model.incremental && start,
      },
      columns: model.columns.map((column) => ({ ...columnSummary(column, model), inputs: inputsOf(key, column.name) })),
      inputs: [...inputsOf(key), ...links.filtersOf(key).map((place) => inputOf({ ...place, role: 'filters' }))],
    }
    return { key, entry, audits: model.audits.map((use, i) => auditEntry(use, i, model)) }
  })
  const consumers = [...graph.consumers].map(
    ([key, { id, type, name, kind, description, file, url, owner }]): Entry => ({
      ...{ id, name, kind, description, file, url },
      type: type === 'metric' ? type : 'exposure',
      facts: { Owner: owner },
      columns: [],
      inputs: inputsOf(key),
    }),
  )
  // Columns behind a star are known only by being read, so readers come first.
  const assumedOf = (key: string) =>
    [...(undeclared.get(key) ?? [])].map((name) => ({ name, inputs: inputsOf(key, name) }))
  const declared = models
    .toReversed()
    .map(({ key, entry }) => ({ ...entry, columns: [...entry.columns, ...assumedOf(key)] }))
  const others = [...undeclared.keys()]
    .filter((key) => !tables.models.has(key))
    .map((key): Entry => {
      const name = tables.nameOf(key)
      return { id: name, type: 'source', name, facts: {}, columns: assumedOf(key), inputs: [] }
    })
  return [...declared.reverse(), ...others, ...consumers, ...models.flatMap(({ audits }) => audits)]
}

/** The catalogue as JSON, without the values of secrets that a description may have taken from the environment. */
export function catalogueText(project: Project, workspace: Workspace): string {
  const faults = new Faults()
  const attempt = <T>(work: () => T) => faults.attempt({ text: '' }, work)
  const graph = attempt(() => new Graph(project)) ?? new Graph({ ...project, folders: [] })
  const tests = project.folders.flatMap((folder) =>
    (attempt(() => namedTests({ ...project, ...folder }, () => workspace.user)) ?? []).map(
      ({ name, file, model, description }): Entry => ({
        ...{ id: `test:${folder.root}${file}:${name}`, type: 'test', name, description, file: folder.root + file },
        facts: {},
        columns: [],
        inputs: [],
        checks: model && project.models.get(keyOfWritten(model, project))?.name,
      }),
    ),
  )
  const catalogue: Catalogue = {
    name: workspace.name,
    dialect: project.settings.dialect,
    entries: [...entriesOf(graph), ...tests],
    faults: faults.list(),
  }
  const hidden = secretHider(project.config.env)
  return JSON.stringify(catalogue, (key, value) =>
    typeof value === 'string' && !NAMES.has(key) ? hidden(value) : value,
  )
}
