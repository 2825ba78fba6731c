import { useSyncExternalStore } from 'react'

export interface Draft {
  readonly text: string
  /** That of the file which it began from. Absent for a new file. */
  readonly version?: string
}

/** Unsaved edits outlive the editor, so that looking at another view loses none. */
const drafts = new Map<string, Draft>()
let paths: ReadonlySet<string> = new Set()
const listeners = new Set<() => void>()

export function setDraft(path: string, draft: Draft | undefined): void {
  if (draft) drafts.set(path, draft)
  else drafts.delete(path)
  if (drafts.size !== paths.size) paths = new Set(drafts.keys())
  for (const listener of listeners) listener()
}

export const draftOf = (path: string): Draft | undefined => drafts.get(path)

function subscribe(listener: () => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

export const useDraft = (path: string): Draft | undefined => useSyncExternalStore(subscribe, () => drafts.get(path))

/** It stays the same while someone types, so the list of files is not drawn again for each key. */
export const useDraftPaths = (): ReadonlySet<string> => useSyncExternalStore(subscribe, () => paths)

addEventListener('beforeunload', (event) => {
  if (drafts.size > 0) event.preventDefault()
})
