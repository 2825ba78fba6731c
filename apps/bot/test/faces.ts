// The parts of each host's REST API that the bot uses, with the paths and fields of its reference.
import { join } from 'node:path'
import { Folder } from '../../../test/support/folder.ts'
import { TOKEN } from './forge.ts'

const NOT_FOUND = { status: 404, body: { message: 'Not Found' } }

const github = {
  name: 'github',
  prefix: '/repos/acme/shop',
  longestComment: 65_536,
  isAuthorized: ({ authorization }) => authorization === `token ${TOKEN}`,
  rateLimited: {
    status: 403,
    headers: { 'retry-after': '1' },
    body: { message: 'You have exceeded a secondary rate limit' },
  },
  variables: ({ url }, number) => ({
    GITHUB_API_URL: url,
    GITHUB_TOKEN: TOKEN,
    GITHUB_REPOSITORY: 'acme/shop',
    GITHUB_EVENT_PATH: join(
      new Folder({ event: JSON.stringify({ issue: { number, pull_request: {} } }) }).path,
      'event',
    ),
  }),
  routes: (forge) => ({
    'GET /user': () => ({ status: 403, body: { message: 'Resource not accessible by integration' } }),
    'GET /pulls/(\\d+)': (_, number) => {
      const { state, mergedAt = null, author, head, branch, labels, isFork, isBlocked } = forge.requests.get(number)
      return {
        ...{
          number,
          state: state === 'open' ? state : 'closed',
          merged_at: mergedAt,
          user: { login: author },
          draft: false,
        },
        head: { sha: head, ref: branch, repo: { full_name: isFork ? 'eve/shop' : 'acme/shop' } },
        base: { ref: 'main', repo: { full_name: 'acme/shop' } },
        labels: labels.map((name) => ({ name })),
        mergeable: true,
        mergeable_state: isBlocked ? 'blocked' : 'clean',
      }
    },
    'GET /branches/main': () => ({ commit: { sha: forge.git('rev-parse', 'main') } }),
    'GET /issues/(\\d+)/comments': (request, number) =>
      forge.page(
        forge.requests.get(number).comments.map(({ author, ...comment }) => ({
          ...comment,
          user: { login: author, type: author === 'bot' ? 'Bot' : 'User' },
        })),
        request,
      ),
    'POST /issues/(\\d+)/comments': ({ body }, number) => forge.addComment(number, body.body),
    '(?:PATCH|DELETE) /issues/comments/(\\d+)': ({ body }, id) => forge.changeComment(id, body.body),
    'GET /pulls/(\\d+)/reviews': (request, number) =>
      forge.page(
        forge.requests.get(number).verdicts.map(({ user, at, commit }) => ({
          user: { login: user },
          state: 'APPROVED',
          submitted_at: at,
          commit_id: commit,
        })),
        request,
      ),
    'GET /collaborators/(\\w+)/permission': (_, user) => ({
      permission: forge.writers.includes(user) ? 'write' : 'read',
    }),
    'POST /statuses/(\\w+)': ({ body }) => ({ status: 201, body: { id: forge.statuses.push(body.state) } }),
    'PUT /pulls/(\\d+)/merge': ({ body }, number) => forge.mergeAt(number, body.sha),
  }),
}

const USERS = ['bot', 'ann', 'bob', 'cat', 'eve']
const userOf = (username) => ({ id: USERS.indexOf(username) + 1, username })

const gitlab = {
  name: 'gitlab',
  prefix: /^\/api\/v4(\/projects\/7)?/,
  longestComment: 1_000_000,
  isAuthorized: (headers) => headers['private-token'] === TOKEN,
  rateLimited: { status: 429, headers: { 'retry-after': '1' }, body: 'Retry later' },
  // A merged request's job is in the pipeline of the target branch.
  variables: (forge, number) => ({
    CI_SERVER_URL: forge.url,
    GITLAB_TOKEN: TOKEN,
    CI_PROJECT_ID: '7',
    CI_PROJECT_NAME: 'shop',
    CI_COMMIT_SHA: `merge_of_${number}`,
    ...(forge.requests.get(number).state !== 'merged' && { CI_MERGE_REQUEST_IID: String(number) }),
  }),
  routes: (forge) => ({
    'GET /user': () => userOf('bot'),
    'GET /users': ({ query }) => [userOf(query.get('username'))],
    'GET /members/all/(\\d+)': (_, id) => (forge.writers.includes(USERS[id - 1]) ? { access_level: 30 } : NOT_FOUND),
    'GET /repository/commits/merge_of_(\\d+)/merge_requests': (_, iid) => [{ iid, state: 'merged' }],
    'GET /repository/branches/main': () => ({ commit: { id: forge.git('rev-parse', 'main') } }),
    'GET /merge_requests/(\\d+)': (_, iid) => {
      const { state, mergedAt = null, author, head, branch, labels, isFork, isBlocked } = forge.requests.get(iid)
      return {
        ...{
          iid,
          state: state === 'open' ? 'opened' : state,
          merged_at: mergedAt,
          author: userOf(author),
          sha: head,
          labels,
          draft: false,
        },
        ...{
          source_branch: branch,
          target_branch: 'main',
          source_project_id: isFork ? 8 : 7,
          target_project_id: 7,
          has_conflicts: false,
        },
        detailed_merge_status: isBlocked ? 'discussions_not_resolved' : 'ci_still_running',
      }
    },
    'GET /merge_requests/(\\d+)/notes': (request, iid) => {
      const { comments, verdicts } = forge.requests.get(iid)
      const notes = [
        ...comments.map((comment) => ({ ...comment, author: userOf(comment.author), system: false })),
        ...verdicts.map(({ user, at }) => ({
          body: 'approved this merge request',
          author: userOf(user),
          system: true,
          created_at: at,
        })),
      ]
      return forge.page(
        notes.sort((a, b) => a.created_at.localeCompare(b.created_at)),
        request,
      )
    },
    'POST /merge_requests/(\\d+)/notes': ({ body }, iid) => forge.addComment(iid, body.body),
    '(?:PUT|DELETE) /merge_requests/\\d+/notes/(\\d+)': ({ body }, id) => forge.changeComment(id, body.body),
    'GET /merge_requests/(\\d+)/approvals': (_, iid) => ({
      approved_by: forge.requests.get(iid).verdicts.map(({ user }) => ({ user: userOf(user) })),
    }),
    'PUT /merge_requests/(\\d+)/merge': ({ body }, iid) => forge.mergeAt(iid, body.sha),
  }),
}

export const FACES = { github, gitlab }
