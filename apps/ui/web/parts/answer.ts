import type { Diagnostic } from '@weft/sql'
import { useEffect, useRef, useState } from 'react'

export class Refusal extends Error {
  constructor(readonly faults: readonly Diagnostic[]) {
    super(faults[0]?.message)
  }
}

export const faultsOf = (error: unknown): readonly Diagnostic[] =>
  error instanceof Refusal ? error.faults : [{ code: 'internal', message: String(error) }]

export interface Answer<T> {
  readonly value?: T
  readonly faults?: readonly Diagnostic[]
  readonly isLoading: boolean
}

/**
 * Asks again when `subject` or `version` changes, one question at a time, and only the latest of those that wait. The old
 * answer stays in view meanwhile, unless it was about another subject.
 */
export function useAnswer<T>(ask: () => Promise<T>, subject: string, version: unknown = 0): Answer<T> {
  const [last, setLast] = useState<Omit<Answer<T>, 'isLoading'> & { subject: string; version: unknown }>()
  const latestAsk = useRef(ask)
  const turn = useRef(Promise.resolve())
  latestAsk.current = ask
  useEffect(() => {
    let isWanted = true
    turn.current = turn.current.then(async () => {
      if (!isWanted) return
      const answer = await latestAsk.current().then(
        (value) => ({ value }),
        (error) => ({ faults: faultsOf(error) }),
      )
      setLast({ ...answer, subject, version })
    })
    return () => {
      isWanted = false
    }
  }, [subject, version])
  return last?.subject === subject ? { ...last, isLoading: last.version !== version } : { isLoading: true }
}
