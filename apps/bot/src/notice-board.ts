import { type Review, reviewMarkdown } from '@weft/core'
import type { Comment, Host } from './host.ts'

/** What the comment remembers from one job to the next, hidden in its first line. */
export interface Memory {
  /** The fingerprint of the plan that it shows. */
  readonly plan?: string
  /** When it first showed that plan, by the host's clock. */
  readonly since?: number
  /** The commit that has been deployed. */
  readonly deployed?: string
}

const MARK = /^<!-- weft (\S*) (\{.*?\}) -->\n/
const HEADING = '## Weft'

/** The bot's one comment on a request. Each project of a repository has its own. */
export class NoticeBoard {
  memory: Memory = {}
  /** All of the request's, as last read. */
  comments: readonly Comment[] = []
  private own?: Comment
  private readonly project: string

  constructor(
    private readonly host: Host,
    prefix: string,
  ) {
    this.project = encodeURIComponent(prefix || '.')
  }

  async read(): Promise<void> {
    this.comments = await this.host.comments()
    const [own, ...repeats] = this.comments.filter(({ isOwn, body }) => isOwn && MARK.exec(body)?.[1] === this.project)
    // A request that is tried again may have been taken the first time.
    for (const { id } of repeats) await this.host.removeComment(id)
    this.own = own
    try {
      this.memory = { since: own?.updatedAt, ...JSON.parse(MARK.exec(own?.body ?? '')?.[2] ?? '{}') }
    } catch {
      this.memory = {}
    }
  }

  private leadOf(memory: Memory, news: string): string {
    const since = memory.plan === this.memory.plan ? this.memory.since : undefined
    return `<!-- weft ${this.project} ${JSON.stringify({ ...memory, since })} -->\n${HEADING}\n\n${news}`
  }

  /** `news` is one paragraph of Markdown. */
  async show(news: string, review: Review, memory: Memory): Promise<void> {
    await this.write(reviewMarkdown({ ...review, lead: this.leadOf(memory, news) }, this.host.commentBytes - 1000))
  }

  /** Changes the news above a review, if there is one. */
  async tell(news: string): Promise<void> {
    const [, , ...review] = this.own?.body.replaceAll('\r\n', '\n').split('\n\n') ?? []
    if (this.own) await this.write([this.leadOf(this.memory, news), ...review].join('\n\n'))
  }

  private async write(body: string): Promise<void> {
    if (body === this.own?.body) return
    await (this.own ? this.host.editComment(this.own.id, body) : this.host.addComment(body))
    await this.read()
  }
}
