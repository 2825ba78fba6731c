import * as weft from '@weft/core'
import { markdownText, WeftError } from '@weft/core'
import type { Checkout } from './checkout.ts'
import { consentOf, type Policy } from './consent.ts'
import { examine, faultsOf, fingerprintOf, hasFailed } from './examine.ts'
import type { Host, Request } from './host.ts'
import { NoticeBoard } from './notice-board.ts'

export interface Outcome {
  /** `waiting` has passed its checks, and is not deployed yet. */
  readonly state: 'failed' | 'waiting' | 'unchanged' | 'deployed' | 'closed' | 'skipped'
  readonly environment?: string
  /** Markdown, as the comment has it. */
  readonly news: string
  readonly review?: weft.Review
}

export interface Job {
  readonly host: Host
  readonly workspace: weft.Workspace
  readonly checkout: Checkout
  /** Who may deploy is read from the target branch, so that a request cannot change it for itself. */
  policyAt(commit: string): Policy
  readonly applying: weft.ApplyOptions
}

const OBSTACLES = {
  draft: 'It is a draft.',
  conflict: 'It has conflicts.',
  rule: "The branch's protection does not let it be merged yet.",
}

/** Takes a request one step on. It goes by what the host says now, and not by the event, so any job can stand in for one that was lost. */
export class Workflow {
  private readonly board: NoticeBoard
  private readonly environment: string

  private constructor(
    private readonly job: Job,
    private readonly request: Request,
  ) {
    const { host, workspace, checkout } = job
    this.board = new NoticeBoard(host, checkout.prefix)
    this.environment = workspace.environmentName(
      `${weft.botSettings(workspace.config).prEnvironmentName ?? host.repository}_${request.number}`,
    )
  }

  static async advance(job: Job): Promise<Outcome> {
    const request = await job.host.request()
    if (request.isFromFork)
      return {
        state: 'skipped',
        news: 'A request from a fork is not built, since its code would run with the credentials of the warehouse.',
      }
    const workflow = new Workflow(job, request)
    const outcome = await workflow.advance()
    // What a merged request built stays in its tables, for a deployment that still waits.
    if (request.state !== 'open') await workflow.removeEnvironment()
    return { ...outcome, environment: workflow.environment }
  }

  /** A second pass keeps its policy, since the target may have moved to a commit that this clone lacks. */
  private async advance(known?: Policy): Promise<Outcome> {
    const { job, request, board } = this
    const { host, checkout } = job
    await board.read()
    const isDeployed = board.memory.deployed === request.head
    if (request.state === 'closed') {
      const news = `**Closed.** Its environment is removed.${board.memory.deployed ? ' What it deployed stays in prod, until another plan takes it back.' : ''}`
      await board.tell(news)
      return { state: 'closed', news }
    }
    const policy = known ?? job.policyAt(await host.tipOf(request.target))
    if (isDeployed) return this.afterDeployment(policy, 'This commit is deployed.')
    if (request.state === 'open' && !checkout.isAt(request.head)) {
      const hint =
        'If the branch has just moved, the next job takes over. Otherwise check out its end, as weft ci init does.'
      throw new WeftError({
        code: 'bad-ci',
        message: `The clone is not at ${request.head}, where the request's branch ends.`,
        hint,
      })
    }
    await host.setStatus(request.head, 'pending', 'Building and auditing')
    const review = await examine(job.workspace, request, this.environment, job.applying)
    const { proposal } = review
    if (hasFailed(review) || !proposal)
      return this.report('failed', '**It has failed its checks.** Nothing is deployed.', review)
    if (!proposal.plan.promotion) return this.report('unchanged', '**There is nothing to deploy.**', review)
    const plan = fingerprintOf(request, proposal)
    const since = board.memory.plan === plan ? (board.memory.since as number) : Number.POSITIVE_INFINITY
    const consent = await this.consent(policy, since)
    if ('given' in consent) return this.deploy(policy, review, proposal, consent.given)
    const built =
      request.state === 'open'
        ? `It is built in ${markdownText(this.environment)}, and has passed its checks.`
        : 'It is merged, and not deployed.'
    return this.report('waiting', `**${built}** ${consent.awaited}`, review, { plan })
  }

  /** Asked anew, since building may have taken hours. */
  private async consent(policy: Policy, since: number) {
    const { host, checkout } = this.job
    const { prodBranchName, checkIfBlockedOnDeployToProd } = weft.botSettings(policy)
    const request = await host.request()
    const target = markdownText(request.target)
    if (!(prodBranchName ? [prodBranchName] : ['main', 'master']).includes(request.target))
      return { awaited: `A request into ${target} is not deployed.` }
    if (request.head !== this.request.head || request.state === 'closed')
      return { awaited: 'The request has changed since this job began.' }
    if (!checkout.contains(await host.tipOf(request.target)))
      return {
        awaited: `It lacks commits of ${target}, which this plan would undo. Update the branch, or run the job again.`,
      }
    await this.board.read()
    const consent = await consentOf(host, policy, request, this.board.comments, since)
    const { obstacle } = request
    const isHeld = request.state === 'open' && obstacle && (obstacle !== 'rule' || checkIfBlockedOnDeployToProd)
    return 'given' in consent && isHeld
      ? { awaited: `${OBSTACLES[obstacle]} Run the job again once that has changed.` }
      : consent
  }

  private async deploy(policy: Policy, review: weft.Review, proposal: weft.Proposal, by: string): Promise<Outcome> {
    const { workspace, applying } = this.job
    const plan = fingerprintOf(this.request, proposal)
    // As a saved plan, which is all that a protected environment takes.
    const reviewed = weft.readProposal(weft.proposalText(proposal), 'the reviewed plan')
    const { result, faults } = await weft.apply(workspace, reviewed, applying).then(
      (result) => ({ result, faults: undefined }),
      (error) => ({ result: undefined, faults: faultsOf(error) }),
    )
    // Another request got there first. This one's plan is then another, which nobody has agreed to.
    if (faults?.[0]?.code === 'environment-moved') return this.advance(policy)
    if (!result?.promoted)
      return this.report(
        'failed',
        '**The deployment has failed.** Run the job again to go on with it.',
        { ...review, faults, trial: result && { plan: proposal.plan, result } },
        { plan },
      )
    const news = `**Deployed to prod**, as revision ${proposal.plan.revision + 1}, on ${by}.`
    await this.report('deployed', news, review, { plan, deployed: this.request.head })
    return { ...(await this.afterDeployment(policy, news)), review }
  }

  private async afterDeployment(policy: Policy, news: string): Promise<Outcome> {
    const { mergeMethod, invalidateEnvironmentAfterDeploy } = weft.botSettings(policy)
    const { request } = this
    if (invalidateEnvironmentAfterDeploy) await this.removeEnvironment()
    try {
      if (mergeMethod && request.state === 'open') await this.job.host.merge(request.head, mergeMethod)
      return { state: 'deployed', news }
    } catch (error) {
      const unmerged = `${news} **Merge it by hand**, or the next deployment undoes it. ${markdownText(faultsOf(error)[0]?.message ?? '')}`
      await this.board.tell(unmerged)
      return { state: 'failed', news: unmerged }
    }
  }

  private async report(state: Outcome['state'], news: string, review: weft.Review, memory = {}): Promise<Outcome> {
    await this.board.show(news, review, memory)
    const words = { failed: 'It has failed', deployed: 'Deployed to prod' }[state as string] ?? 'Built and audited'
    await this.job.host.setStatus(this.request.head, state === 'failed' ? 'failure' : 'success', words)
    return { state, news, review }
  }

  private async removeEnvironment(): Promise<void> {
    const { workspace } = this.job
    const exists = (await weft.environments(workspace)).some(({ name }) => name === this.environment)
    if (exists) await weft.invalidate(workspace, this.environment, { sync: true })
  }
}
