import { Inspection, type Opener } from './inspection.ts'
import { watchProject } from './watch.ts'

/** Past this many changed files, loading anew is quicker than taking them one by one. */
const MOST_SINGLE_EDITS = 5

/** Keeps an inspection up to date with an editor's drafts and with the files. */
export class LiveProject {
  /** With every change so far. */
  current: Promise<Inspection>
  private readonly waiting = new Map<string, string | undefined>()
  private readonly stop: Promise<() => Promise<void>>

  /** `onSaved` is told of the files that have changed on disk, once `current` has them. */
  constructor(directory: string, open: Opener, onSaved: (paths: readonly string[]) => void) {
    this.current = Inspection.of(open)
    // Finding the files to follow would hold up the first answer.
    const follow = () => watchProject(directory, (paths) => void this.saved(paths).then(() => onSaved(paths)))
    this.stop = this.current.then(follow, follow)
  }

  /** A fault of Weft's own rejects one change, and loses no other. */
  private change(work: (before: Inspection) => Promise<Inspection>): Promise<Inspection> {
    const before = this.current
    const after = before.then(work)
    this.current = after.catch((error) => {
      console.error(error)
      return before
    })
    return this.current
  }

  /** Without `text`, the draft is gone. Of the drafts that wait while another is analysed, only the last is. */
  draft(path: string, text?: string): Promise<Inspection> {
    const isWaiting = this.waiting.has(path)
    this.waiting.set(path, text)
    if (isWaiting) return this.current
    return this.change((before) => {
      const latest = this.waiting.get(path)
      this.waiting.delete(path)
      return before.edited(path, latest)
    })
  }

  saved(paths: readonly string[]): Promise<Inspection> {
    return this.change(async (before) => {
      const areModels = paths.every((path) => /\.sql$/i.test(path) && before.modelsIn(path).length > 0)
      if (!areModels || paths.length > MOST_SINGLE_EDITS) return before.reloaded()
      let after = before
      for (const path of paths) if (!after.drafts.has(path)) after = await after.edited(path)
      return after
    })
  }

  async close(): Promise<void> {
    await (await this.stop)()
  }
}
