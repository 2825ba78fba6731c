import { type ApplyOptions, type Config, reviewMarkdown } from '@weft/core'
import { type OpenOptions, openWorkspace } from '@weft/library'
import { Checkout } from './checkout.ts'
import { github } from './github.ts'
import { gitlab } from './gitlab.ts'
import { type Outcome, Workflow } from './workflow.ts'

export { writeWorkflow } from './workflow-files.ts'

const HOSTS = { github, gitlab }

export interface BotOptions extends ApplyOptions {
  /** The request's number, if it is not the job's own. */
  readonly request?: number
}

/** Does what a request needs next: its checks, its environment, its comment, its deployment or its clean-up. */
export async function advance(
  name: keyof typeof HOSTS,
  opening: OpenOptions,
  options: BotOptions = {},
): Promise<Omit<Outcome, 'review'> & { markdown: string }> {
  const workspace = openWorkspace(opening)
  try {
    const { config } = workspace
    const host = await HOSTS[name](config.env, options.request)
    const checkout = new Checkout(workspace.directory)
    const configIn = (directory: string): Config =>
      openWorkspace({ ...opening, directory, otherDirectories: [], env: config.env }).config
    const policyAt = (commit: string) => checkout.withConfigAt(commit, configIn) ?? config
    const { review, ...outcome }: Outcome = host
      ? await Workflow.advance({ host, workspace, checkout, policyAt, applying: options })
      : { state: 'skipped', news: 'No merge request brought this commit.' }
    return { ...outcome, markdown: reviewMarkdown({ ...review, lead: outcome.news }) }
  } finally {
    await workspace.close()
  }
}
