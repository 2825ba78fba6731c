import { Gitlab } from '@gitbeaker/core'
import { requesterFn } from './gitlab-requests.ts'
import { type Host, type Request, required, unless, type Variables } from './host.ts'

const IN_PIPELINES = 'GitLab CI sets it. Write the jobs with: weft ci init gitlab'
const COMMENT_BYTES = 1_000_000
const DEVELOPER = 30
/** The pipeline's own state is left out, since this job is a part of it. */
const RULES =
  /^(not_approved|requested_changes|discussions_not_resolved|blocked_status|merge_request_blocked|status_checks_must_pass|external_status_checks|security_policy_violations|policies_denied|jira_association_missing|locked_paths|locked_lfs_files|need_rebase|merge_time|title_regex)$/

/** Gives nothing in a pipeline of a commit that no merge request brought. */
export async function gitlab(env: Variables, given?: number): Promise<Host | undefined> {
  const api = new Gitlab({
    host: required(env, 'CI_SERVER_URL', IN_PIPELINES),
    token: required(
      env,
      'GITLAB_TOKEN',
      'Make a project access token with the api scope, and add it as a masked variable.',
    ),
    requesterFn,
  })
  const project = required(env, 'CI_PROJECT_ID', IN_PIPELINES)
  const merged = async () =>
    (await api.Commits.allMergeRequests(project, required(env, 'CI_COMMIT_SHA', IN_PIPELINES))).find(
      ({ state }) => state === 'merged',
    )?.iid
  const number = given ?? (Number(env.CI_MERGE_REQUEST_IID) || (await merged()))
  if (number === undefined) return undefined
  const self = await api.Users.showCurrentUser()
  const notes = () => api.MergeRequestNotes.all(project, number, { perPage: 100, sort: 'asc', orderBy: 'created_at' })
  return {
    name: 'gitlab',
    repository: required(env, 'CI_PROJECT_NAME', IN_PIPELINES),
    commentBytes: COMMENT_BYTES,
    async request() {
      const found = await api.MergeRequests.show(project, number)
      const { state, author, sha, labels, draft } = found
      const mergedAt = found.merged_at && Date.parse(String(found.merged_at))
      const obstacle: Request['obstacle'] = found.has_conflicts
        ? 'conflict'
        : RULES.test(String(found.detailed_merge_status))
          ? 'rule'
          : undefined
      return {
        number,
        state: state === 'merged' || state === 'closed' ? state : 'open',
        author: author.username,
        head: sha,
        branch: String(found.source_branch),
        target: String(found.target_branch),
        labels: labels.map(String),
        isFromFork: found.source_project_id !== found.target_project_id,
        mergedAt: typeof mergedAt === 'number' ? mergedAt : undefined,
        obstacle: draft ? 'draft' : obstacle,
      }
    },
    tipOf: async (branch) => (await api.Branches.show(project, branch)).commit.id,
    comments: async () =>
      (await notes())
        .filter(({ system }) => !system)
        .map(({ id, body, author, created_at, updated_at }) => ({
          ...{ id, body, author: author.username, isOwn: author.id === self.id },
          createdAt: Date.parse(String(created_at)),
          updatedAt: Date.parse(String(updated_at)),
        })),
    // The list of approvals says who, and the note that GitLab leaves says when.
    async verdicts() {
      const { approved_by = [] } = await api.MergeRequestApprovals.showConfiguration(project, {
        mergerequestIId: number,
      })
      const given = (await notes()).filter(({ system, body }) => system && body === 'approved this merge request')
      return (approved_by as { user: { username: string } }[]).map(({ user: { username } }) => ({
        user: username,
        approves: true,
        at: Date.parse(String(given.findLast(({ author }) => author.username === username)?.created_at)) || 0,
      }))
    },
    async mayWrite(username) {
      const [user] = await api.Users.all({ username })
      const member = user && (await unless(404, api.ProjectMembers.show(project, user.id, { includeInherited: true })))
      return Number(member?.access_level) >= DEVELOPER
    },
    addComment: async (body) => void (await api.MergeRequestNotes.create(project, number, body)),
    editComment: async (id, body) => void (await api.MergeRequestNotes.edit(project, number, id, { body })),
    removeComment: (id) => unless(404, api.MergeRequestNotes.remove(project, number, id)),
    // A status of its own would join the pipeline, where the job already stands for it.
    setStatus: async () => {},
    merge: async (sha, method) =>
      void (await api.MergeRequests.merge(project, number, {
        sha,
        squash: method === 'squash',
        autoMerge: true,
        mergeWhenPipelineSucceeds: true,
      })),
  }
}
