import { WeftError } from '@weft/core'

/** A pull request, or a merge request. Times are epoch milliseconds by the host's clock. */
export interface Request {
  readonly number: number
  readonly state: 'open' | 'merged' | 'closed'
  readonly author: string
  /** The commit at the end of its branch. */
  readonly head: string
  readonly branch: string
  readonly target: string
  readonly labels: readonly string[]
  readonly isFromFork: boolean
  readonly mergedAt?: number
  /** Why the host would not merge it now. Only a `rule` can be set aside by the settings. */
  readonly obstacle?: 'draft' | 'conflict' | 'rule'
}

export interface Comment {
  readonly id: number
  readonly author: string
  readonly body: string
  readonly createdAt: number
  readonly updatedAt: number
  /** It was written with the bot's own token. */
  readonly isOwn: boolean
}

/** Where someone stands now. */
export interface Verdict {
  readonly user: string
  readonly approves: boolean
  readonly at: number
  /** The commit that they saw, if the host says. */
  readonly commit?: string
}

export type Status = 'pending' | 'success' | 'failure'

/** One request on one host. */
export interface Host {
  readonly name: 'github' | 'gitlab'
  /** Without its owner. */
  readonly repository: string
  readonly commentBytes: number
  request(): Promise<Request>
  tipOf(branch: string): Promise<string>
  /** Oldest first. */
  comments(): Promise<Comment[]>
  verdicts(): Promise<Verdict[]>
  mayWrite(user: string): Promise<boolean>
  addComment(body: string): Promise<void>
  editComment(id: number, body: string): Promise<void>
  removeComment(id: number): Promise<void>
  setStatus(commit: string, status: Status, description: string): Promise<void>
  /** The host refuses if the branch no longer ends at `head`. */
  merge(head: string, method: 'merge' | 'squash' | 'rebase'): Promise<void>
}

export type Variables = Readonly<Record<string, string | undefined>>

export function required(env: Variables, name: string, hint: string): string {
  const value = env[name]
  if (value) return value
  throw new WeftError({ code: 'bad-ci', message: `The environment variable ${name} is not set.`, hint })
}

export function refusedBy(host: string, status: number | undefined, message: string): WeftError {
  const hint =
    status === 401 || status === 403 || status === 404
      ? "Check the token, its permissions and the request's number."
      : 'Run the job again.'
  return new WeftError({
    code: `host-${status ?? 'unreachable'}`,
    message: `${host} ${status ? `answered ${status}` : 'cannot be reached'}: ${message}`,
    hint,
  })
}

/** Gives nothing if the host answers with this status. */
export async function unless<T>(status: number, asked: Promise<T>): Promise<T | undefined> {
  return asked.catch((error) =>
    error instanceof WeftError && error.diagnostics[0]?.code === `host-${status}` ? undefined : Promise.reject(error),
  )
}

/** A host that asks for a longer wait is better tried by a later job. */
export const LONGEST_WAIT_SECONDS = 600
export const MOST_RETRIES = 4
