import { useSyncExternalStore } from 'react'

export interface Draft {
  readonly text: string
  /** That of the file which it began from. Absent for a new file. */
  readonly version?: string
}

/** Unsaved edits outlive the editor, so that looking at another view loses none. */
let drafts: ReadonlyMap<string, Draft> = new Map()
const listeners = new Set<() => void>()

export function setDraft(path: string, draft: Draft | undefined): void {
  const others = [...drafts].filter(([other]) => other !== path)
  drafts = new Map(draft ? [...others, [path, draft]] : others)
  for (const listener of listeners) listener()
}

export const draftOf = (path: string): Draft | undefined => drafts.get(path)

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export const useDrafts = (): ReadonlyMap<string, Draft> => useSyncExternalStore(subscribe, () => drafts)

addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault()
})
