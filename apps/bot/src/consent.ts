import { botSettings, type Config, listed, markdownText } from '@weft/core'
import type { Comment, Host, Request } from './host.ts'

export type Policy = Pick<Config, 'cicdBot' | 'users'>

/** Either who or what lets a plan be deployed, or what it waits for. Both are Markdown. */
export type Consent = { readonly given: string } | { readonly awaited: string }

const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase()

const names = (users: readonly string[]) => markdownText(listed(users).replace(' and ', ' or '))

/** Whether people have agreed to the plan that the comment has shown `since` a time. Nothing from before it counts. */
export async function consentOf(
  host: Host,
  policy: Policy,
  request: Request,
  comments: readonly Comment[],
  since: number,
): Promise<Consent> {
  const { deployOn, enableDeployCommand, commandNamespace = '' } = botSettings(policy)
  const isMerged = request.state === 'merged'
  const approvers = policy.users
    .filter(({ roles }) => roles.includes('required_approver'))
    .map((user) => (host.name === 'github' ? user.githubUsername : user.gitlabUsername) ?? user.username)
  const isApprover = (user: string) => approvers.some((one) => same(one, user)) && !same(user, request.author)
  const command = `${commandNamespace}/deploy`
  // A merged request can no longer be approved, so the command is the only way on.
  const takesCommand = enableDeployCommand || isMerged
  const asking = comments.filter(
    ({ body, createdAt, updatedAt, isOwn }) =>
      body.trim() === command && createdAt > since && updatedAt - createdAt < 1000 && !isOwn,
  )
  const [allowed, refused]: [string[], string[]] = [[], []]
  for (const user of new Set(takesCommand ? asking.map(({ author }) => author) : []))
    ((await host.mayWrite(user)) ? allowed : refused).push(user)
  const ignored = refused.length > 0 ? ` The command of ${names(refused)} is ignored: it needs write access.` : ''
  const comment = `the comment ${markdownText(command)}`

  const verdicts = approvers.length > 0 ? (await host.verdicts()).filter(({ user }) => isApprover(user)) : []
  const objecting = verdicts.filter(({ approves }) => !approves).map(({ user }) => user)
  if (objecting.length > 0 && !isMerged) return { awaited: `${names(objecting)} has asked for changes.${ignored}` }
  const approving = [
    ...verdicts
      .filter(({ approves, at, commit = request.head }) => approves && at > since && commit === request.head)
      .map(({ user }) => user),
    ...(isMerged ? allowed.filter(isApprover) : []),
  ]
  if (approvers.length > 0 && approving.length === 0) {
    const again = verdicts.some(({ approves }) => approves) ? 'This is not the plan that was approved. ' : ''
    return {
      awaited: `${again}It needs the approval of ${names(approvers)}${isMerged ? `, by ${comment}` : ''}.${ignored}`,
    }
  }
  if (allowed.length > 0) return { given: `the command of ${names(allowed.slice(0, 1))}` }
  if (approving.length > 0 && deployOn.includes('approval'))
    return { given: `the approval of ${names(approving.slice(0, 1))}` }
  if (deployOn.includes('merge') && (request.mergedAt ?? 0) > since) return { given: 'the merge' }
  const ways = [...(takesCommand ? [comment] : []), ...(deployOn.includes('merge') && !isMerged ? ['a merge'] : [])]
  return {
    awaited: `${ways.length > 0 ? `It is deployed by ${ways.join(', or by ')}.` : 'The settings give no way to deploy it from here.'}${ignored}`,
  }
}
