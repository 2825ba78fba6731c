import { retry } from '@octokit/plugin-retry'
import { throttling } from '@octokit/plugin-throttling'
import { Octokit } from '@octokit/rest'
import { MARKDOWN_BYTES, readText, WeftError } from '@weft/core'
import {
  type Host,
  LONGEST_WAIT_SECONDS,
  MOST_RETRIES,
  refusedBy,
  required,
  unless,
  type Variables,
  type Verdict,
} from './host.ts'

const IN_ACTIONS = 'GitHub Actions sets it. Write the workflow with: weft ci init github'

function numberInEvent(env: Variables): number {
  const { pull_request, issue } = JSON.parse(
    readText(required(env, 'GITHUB_EVENT_PATH', `${IN_ACTIONS}, or give --request.`)),
  )
  const number = pull_request?.number ?? (issue?.pull_request && issue.number)
  if (number) return number
  throw new WeftError({
    code: 'bad-ci',
    message: 'This event is about no pull request.',
    hint: 'Give its number with --request.',
  })
}

function clientOf(env: Variables) {
  const waits = (seconds: number, _options: unknown, _client: unknown, retries: number) =>
    retries < MOST_RETRIES && seconds <= LONGEST_WAIT_SECONDS
  const silent = () => {}
  const client = new (Octokit.plugin(throttling, retry))({
    auth: required(env, 'GITHUB_TOKEN', 'Give the step `GITHUB_TOKEN: github.token` under env.'),
    baseUrl: env.GITHUB_API_URL,
    userAgent: 'weft',
    throttle: { onRateLimit: waits, onSecondaryRateLimit: waits },
    retry: { doNotRetry: [400, 401, 403, 404, 405, 409, 410, 422, 429, 451] },
    log: { debug: silent, info: silent, warn: silent, error: silent },
  })
  client.hook.error('request', (error) => {
    throw refusedBy('GitHub', 'response' in error && error.response ? error.status : undefined, error.message)
  })
  return client
}

export function github(env: Variables, number = numberInEvent(env)): Host {
  const [owner = '', repo = ''] = required(env, 'GITHUB_REPOSITORY', IN_ACTIONS).split('/')
  const { rest, paginate } = clientOf(env)
  const [pull, issue] = [
    { owner, repo, pull_number: number },
    { owner, repo, issue_number: number },
  ]
  // The token of a workflow or an app belongs to no user, and writes as a bot.
  let self: Promise<string | undefined> | undefined
  return {
    name: 'github',
    repository: repo,
    commentBytes: MARKDOWN_BYTES,
    async request() {
      const { state, merged_at, user, head, base, labels, draft, mergeable, mergeable_state } = (
        await rest.pulls.get(pull)
      ).data
      return {
        number,
        state: merged_at ? 'merged' : state,
        author: user.login,
        head: head.sha,
        branch: head.ref,
        target: base.ref,
        labels: labels.map(({ name }) => name),
        isFromFork: head.repo?.full_name !== base.repo.full_name,
        mergedAt: merged_at ? Date.parse(merged_at) : undefined,
        obstacle: draft
          ? 'draft'
          : mergeable === false
            ? 'conflict'
            : ['blocked', 'behind'].includes(mergeable_state)
              ? 'rule'
              : undefined,
      }
    },
    tipOf: async (branch) => (await rest.repos.getBranch({ owner, repo, branch })).data.commit.sha,
    async comments() {
      self ??= unless(403, rest.users.getAuthenticated()).then((answer) => answer?.data.login)
      const login = await self
      const comments = await paginate(rest.issues.listComments, { ...issue, per_page: 100 })
      return comments.map(({ id, user, body = '', created_at, updated_at }) => ({
        ...{ id, body, author: user?.login ?? '' },
        createdAt: Date.parse(created_at),
        updatedAt: Date.parse(updated_at),
        isOwn: login ? user?.login === login : user?.type === 'Bot',
      }))
    },
    async verdicts() {
      const latest = new Map<string, Verdict>()
      for (const { user, state, submitted_at = '', commit_id } of await paginate(rest.pulls.listReviews, {
        ...pull,
        per_page: 100,
      })) {
        const login = user?.login ?? ''
        if (state === 'DISMISSED') latest.delete(login)
        else if (state === 'APPROVED' || state === 'CHANGES_REQUESTED')
          latest.set(login, {
            user: login,
            approves: state === 'APPROVED',
            at: Date.parse(submitted_at),
            commit: commit_id ?? '',
          })
      }
      return [...latest.values()]
    },
    async mayWrite(username) {
      const answer = await unless(404, rest.repos.getCollaboratorPermissionLevel({ owner, repo, username }))
      return ['admin', 'write'].includes(answer?.data.permission ?? '')
    },
    addComment: async (body) => void (await rest.issues.createComment({ ...issue, body })),
    editComment: async (comment_id, body) => void (await rest.issues.updateComment({ owner, repo, comment_id, body })),
    removeComment: async (comment_id) =>
      void (await unless(404, rest.issues.deleteComment({ owner, repo, comment_id }))),
    setStatus: async (sha, state, description) =>
      void (await rest.repos.createCommitStatus({ owner, repo, sha, state, description, context: 'Weft' })),
    merge: async (sha, merge_method) => void (await rest.pulls.merge({ ...pull, sha, merge_method })),
  }
}
