import * as weft from '@weft/core'
import { answer, answerSql } from '../output/answer.ts'
import { showLineage } from '../output/lineage.ts'
import { mermaidOf } from '../output/mermaid.ts'
import { rowObjects, showMetrics } from '../output/metrics.ts'
import { showRows } from '../output/table.ts'
import { plural, print } from '../output/terminal.ts'
import { type GlobalFlags, inWorkspace } from './workspace.ts'

interface LineageFlags extends GlobalFlags {
  readonly up?: boolean
  readonly down?: boolean
  readonly depth?: number
  readonly columns?: boolean
  readonly format: 'tree' | 'json' | 'mermaid'
}

interface QueryFlags extends GlobalFlags, Omit<weft.MetricsQuery, 'metrics'> {
  readonly dimension?: string[]
  readonly where?: string[]
  readonly sql?: boolean
}

export const lineage = (flags: LineageFlags, name: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const direction = flags.up === flags.down ? undefined : flags.up ? 'up' : 'down'
    const found = weft.lineage(await workspace.loadSparingWarehouse(), name, { direction, depth: flags.depth })
    answer(found, () => (flags.format === 'mermaid' ? print(mermaidOf(found)) : showLineage(found, flags)))
    return true
  })

export const dag = (flags: GlobalFlags & { selectModel?: string[] }, file: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const models = await weft.writeDag(await workspace.loadSparingWarehouse(), file, flags.selectModel)
    answer({ file, models }, () => print(`Drew ${plural(models, 'model')} in ${file}.`))
    return true
  })

export const rewrite = (flags: GlobalFlags & { read?: string; write?: string }, sql: string): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answerSql(await weft.rewrite(workspace, await workspace.load(), sql, flags))
    return true
  })

export const listMetrics = (flags: GlobalFlags, names: string[]): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    answer(weft.metrics(await workspace.load(), names), showMetrics)
    return true
  })

export const queryMetrics = (flags: QueryFlags, metrics: string[]): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const query = { ...flags, metrics, dimensions: flags.dimension, filters: flags.where }
    const project = await workspace.load()
    if (flags.sql) answerSql(await weft.metricsSql(workspace, project, query))
    else {
      const rows = await weft.queryMetrics(workspace, project, query)
      answer(rowObjects(rows), () => showRows(rows, flags.limit))
    }
    return true
  })
