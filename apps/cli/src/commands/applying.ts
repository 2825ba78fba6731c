import * as weft from '@weft/core'
import { RunResults } from '@weft/dbt'
import { EXIT } from '../exit-codes.ts'
import { answer } from '../output/answer.ts'
import { jsonLinesTo } from '../output/files.ts'
import { Progress, showOutcome } from '../output/progress.ts'

export interface ReportFlags {
  readonly events?: string
  readonly runResults?: string
  readonly openlineage?: string
}

interface Execution extends Pick<weft.ApplyOptions, 'models' | 'step'> {
  readonly exitIfSuperseded?: number
  /** Shown in place of the outcome if there is nothing to do. */
  readonly onIdle?: () => void
}

/** Ctrl+C, or a request to end, stops the work through its signal. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const stop = new AbortController()
  const interrupt = () => stop.abort()
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt)
  return work(stop.signal).finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt))
}

/** Opens the files that the flags name. Gives what applies a proposal, reports on it, and gives the exit code. */
export function executor(flags: ReportFlags) {
  const events = jsonLinesTo(flags.events, '--events')
  const onLineage = jsonLinesTo(flags.openlineage, '--openlineage')
  const writeResults = jsonLinesTo(flags.runResults, '--run-results')
  return async (
    workspace: weft.Workspace,
    proposal: weft.Proposal,
    { exitIfSuperseded, onIdle, ...share }: Execution = {},
  ): Promise<number> => {
    const progress = new Progress()
    const results = writeResults && new RunResults(workspace, proposal)
    const tell = (record: object) => events?.({ time: new Date(workspace.now()).toISOString(), ...record })
    const onEvent = (event: weft.ApplyEvent) => {
      progress.onEvent(event)
      results?.onEvent(event)
      if (events) tell(weft.eventRecord(event))
    }
    const stopIfSuperseded = exitIfSuperseded !== undefined
    const result = await interruptibly((signal) =>
      weft.apply(workspace, proposal, { ...share, onEvent, onLineage, signal, stopIfSuperseded }),
    ).finally(() => progress.finish())
    const { cancelled, failures, superseded, promoted } = result
    const exitCode = cancelled
      ? EXIT.interrupted
      : failures.length > 0
        ? EXIT.failed
        : superseded
          ? (exitIfSuperseded ?? 0)
          : 0
    tell({ event: 'ended', promoted, failures: failures.length, cancelled, exitCode })
    writeResults?.(results?.of(result))
    const { environment, notices } = proposal.plan
    const isShare = share.models !== undefined || share.step !== undefined
    answer({ environment, ...weft.resultRecord(result), notices: [...notices, ...result.notices] }, () =>
      onIdle && !weft.hasWork(proposal.plan)
        ? onIdle()
        : showOutcome(isShare ? { ...proposal.plan, promotion: undefined } : proposal.plan, result, progress.seconds),
    )
    return exitCode
  }
}
