import { diagnosticsOf, WeftError, type Workspace } from '@weft/core'
import { Documents, LiveProject } from '@weft/core/editing'
import { type OpenOptions, openWorkspace } from '@weft/library'
import type { Diagnostic } from '@weft/sql'
import type { Job, Progress } from './job.ts'

/** What every open page is told, whenever any of it changes. */
export interface News {
  /** They count the changes to the files, and the plans that have been applied here. */
  readonly files: number
  readonly applied: number
  readonly progress?: Progress
}

export function faultsOf(error: unknown): readonly Diagnostic[] {
  const diagnostics = diagnosticsOf(error)
  if (diagnostics) return diagnostics
  console.error(error)
  return [
    {
      code: 'internal',
      message: `Weft has hit a fault of its own: ${error}`,
      hint: 'Please report it, with the trace in the terminal.',
    },
  ]
}

/** The project behind the pages. Its warehouse is open only while a request needs it. */
export class ServedProject {
  readonly live: LiveProject
  readonly documents: Documents
  job?: Job
  private news: News = { files: 0, applied: 0 }
  private readonly listeners = new Set<(news: News) => void>()
  private turn: Promise<unknown> = Promise.resolve()

  constructor(private readonly options: OpenOptions) {
    this.documents = new Documents(options.directory)
    this.live = new LiveProject(
      options.directory,
      (drafts) => this.open({ drafts }),
      () => this.announce(({ files }) => ({ files: files + 1 })),
    )
  }

  open(more: Partial<OpenOptions> = {}): Workspace {
    return openWorkspace({ ...this.options, ...more, variables: { ...this.options.variables, ...more.variables } })
  }

  /** Requests take turns, since a DuckDB file has one user at a time. None waits for a plan, which may take hours. */
  withWarehouse<T>(work: (workspace: Workspace) => Promise<T>, more?: Partial<OpenOptions>): Promise<T> {
    if (this.job?.isRunning)
      throw new WeftError({
        code: 'busy',
        message: 'A plan is being applied.',
        hint: 'This will load when it has ended.',
      })
    const result = this.turn.then(async () => {
      const workspace = this.open(more)
      return work(workspace).finally(() => workspace.close())
    })
    this.turn = result.catch(() => {})
    return result
  }

  announce(change: (news: News) => Partial<News>): void {
    this.news = { ...this.news, ...change(this.news) }
    for (const tell of this.listeners) tell(this.news)
  }

  /** Gives what stops it. */
  listen(tell: (news: News) => void): () => void {
    this.listeners.add(tell)
    tell(this.news)
    return () => this.listeners.delete(tell)
  }

  async close(): Promise<void> {
    this.job?.cancel()
    await Promise.all([this.turn, this.live.close()])
  }
}
