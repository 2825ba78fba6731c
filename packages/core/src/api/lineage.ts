import { basename } from 'node:path'
import { SqlError } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { Graph, type LineageNode } from '../lineage/graph.ts'
import type { Role } from '../lineage/links.ts'
import type { Place } from '../lineage/reads.ts'
import { type LineageEdge, traceDown, traceUp } from '../lineage/trace.ts'
import type { Project } from '../project/load-project.ts'
import { selectModels } from '../project/select.ts'

export interface LineageOptions {
  /** Both, by default. */
  readonly direction?: 'up' | 'down'
  /** The most edges to follow from the root. */
  readonly depth?: number
}

export interface Lineage {
  /** The id of the node that was asked about. */
  readonly root: string
  readonly nodes: readonly LineageNode[]
  /** Nearest first. A direction that was not asked for is absent. */
  readonly upstream?: readonly LineageEdge[]
  readonly downstream?: readonly LineageEdge[]
  /** The ids of the nodes that have more edges beyond the depth. */
  readonly cut: readonly string[]
  /** If the root is a model: its columns, each with what it is directly made from. */
  readonly columns?: readonly (LineageNode & { readonly sources: readonly { id: string; role: Role }[] })[]
  /** If the root is a model: the ids of the columns that decide its rows, and give it no values. */
  readonly filters?: readonly string[]
}

function rootOf(graph: Graph, target: string): Place {
  try {
    return graph.find(target)
  } catch (error) {
    throw error instanceof SqlError
      ? new WeftError({ code: error.code, message: error.message, hint: error.hint })
      : error
  }
}

function columnsOf(graph: Graph, table: string): Pick<Lineage, 'columns' | 'filters'> {
  const model = graph.tables.models.get(table)
  if (!model) return {}
  const columns = [...model.columns.map(({ name }) => name), ...(model.restHash ? ['*'] : [])].map((column) => {
    const sources = graph.links.sourcesOf({ table, column }).map((link) => ({ id: graph.idOf(link), role: link.role }))
    return { ...graph.nodeAt({ table, column }), sources }
  })
  const giving = new Set(columns.flatMap(({ sources }) => sources.map(({ id }) => id)))
  const filters = graph.links.filtersOf(table).map((place) => graph.idOf(place))
  return { columns, filters: filters.filter((id) => !giving.has(id)) }
}

/** Where a model, a column, a metric or an exposure comes from, and what uses it. It needs no warehouse. */
export function lineage(project: Project, target: string, options: LineageOptions = {}): Lineage {
  const { direction, depth = Number.POSITIVE_INFINITY } = options
  const graph = new Graph(project)
  const root = rootOf(graph, target)
  const places = new Map<string, Place>()
  const idOf = (place: Place) => {
    const id = graph.idOf(place)
    places.set(id, place)
    return id
  }
  const up = direction === 'down' ? undefined : traceUp(graph.links, root, depth, idOf)
  const down = direction === 'up' ? undefined : traceDown(graph.links, root, depth, idOf)
  const shown = new Set([
    idOf(root),
    ...[up, down].flatMap((traced) => traced?.edges.flatMap(({ from, to }) => [from, to]) ?? []),
  ])
  return {
    root: idOf(root),
    nodes: [...shown].map((id) => graph.nodeAt(places.get(id) ?? root)),
    upstream: up?.edges,
    downstream: down?.edges,
    cut: [...(up?.cut ?? []), ...(down?.cut ?? [])],
    ...(root.column === undefined && columnsOf(graph, root.table)),
  }
}

/** Writes a page that draws the models, or those selected, with their sources and consumers. Gives how many it drew. */
export async function writeDag(project: Project, file: string, select?: readonly string[]): Promise<number> {
  const [{ dagPage }, { writeWhole }] = await Promise.all([
    import('../lineage/dag-page.ts'),
    import('../tools/write-file.ts'),
  ])
  const keys = select ? selectModels(select, project.models, project) : [...project.models.keys()]
  writeWhole(file, dagPage(new Graph(project), new Set(keys), basename(project.directory)))
  return keys.length
}
