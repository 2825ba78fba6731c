import { execFileSync } from 'node:child_process'
import { Folder } from '../../../test/support/folder.ts'
import { httpListener } from '../../../test/support/listeners.ts'

export const TOKEN = 'token-of-the-bot'
const PAGE = 3

/** What GitHub and GitLab have in common: a real repository, and requests with their comments and verdicts. */
export class Forge {
  repository = new Folder()
  requests = new Map()
  writers = ['ann', 'bob', 'cat']
  statuses = []
  /** Each is asked before a request is answered, and may answer in its place. */
  hitches = []
  now = Date.UTC(2024, 1, 1)
  ids = 0

  constructor(
    readonly face,
    files,
  ) {
    this.git('init', '--quiet', '--initial-branch=main')
    this.commit({ '.gitignore': '.cache\n', ...files })
  }

  git(...args) {
    const identity = ['-c', 'user.name=tester', '-c', 'user.email=tester@localhost']
    return execFileSync('git', [...identity, ...args], {
      cwd: this.repository.path,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim()
  }

  tick() {
    this.now += 5000
    return new Date(this.now).toISOString()
  }

  commit(files) {
    this.repository.writeAll(files)
    this.git('add', '--all')
    this.git('commit', '--quiet', '--message=A change')
    return this.git('rev-parse', 'HEAD')
  }

  open(number, files, more = {}) {
    const request = {
      number,
      branch: `change-${number}`,
      author: 'bob',
      state: 'open',
      labels: [],
      comments: [],
      verdicts: [],
      ...more,
    }
    this.requests.set(number, request)
    this.git('branch', request.branch, 'main')
    this.push(number, files)
    return request
  }

  push(number, files) {
    const request = this.requests.get(number)
    this.git('switch', '--quiet', request.branch)
    request.head = this.commit(files)
    this.git('switch', '--quiet', 'main')
  }

  say(number, author, body) {
    const at = this.tick()
    const comment = { id: ++this.ids, author, body, created_at: at, updated_at: at }
    this.requests.get(number).comments.push(comment)
    return comment
  }

  approve(number, user) {
    const request = this.requests.get(number)
    request.verdicts.push({ user, at: this.tick(), commit: request.head })
  }

  merge(number) {
    const request = this.requests.get(number)
    this.git('merge', '--quiet', '--no-ff', '--no-edit', request.head)
    Object.assign(request, { state: 'merged', mergedAt: this.tick() })
  }

  /** The bot's comment, of which there must be one. */
  comment(number) {
    const own = this.requests.get(number).comments.filter(({ author }) => author === 'bot')
    if (own.length !== 1) throw new Error(`The bot has ${own.length} comments.`)
    return own[0].body
  }

  /** Both hosts page by a Link header. */
  page(items, { path, query }) {
    const page = Number(query.get('page') ?? 1)
    const link = items.length > page * PAGE ? { link: `<${this.url}${path}?page=${page + 1}>; rel="next"` } : {}
    return { status: 200, headers: link, body: items.slice((page - 1) * PAGE, page * PAGE) }
  }

  addComment(number, body) {
    return body.length > this.face.longestComment
      ? { status: 422 }
      : { status: 201, body: this.say(number, 'bot', body) }
  }

  changeComment(id, body) {
    for (const request of this.requests.values()) {
      const comment = request.comments.find((one) => one.id === Number(id))
      if (comment && body) Object.assign(comment, { body, updated_at: this.tick() })
      else request.comments = request.comments.filter((one) => one !== comment)
    }
    return body ? {} : { status: 204 }
  }

  mergeAt(number, sha) {
    if (this.requests.get(number).head !== sha) return { status: 409, body: { message: 'The branch has moved' } }
    this.merge(number)
    return {}
  }

  async listen() {
    const routes = this.face.routes(this)
    const route = (request) => {
      if (!this.face.isAuthorized(request.headers)) return { status: 401, body: { message: 'Bad credentials' } }
      for (const [pattern, answer] of Object.entries(routes)) {
        const found = new RegExp(`^${pattern}$`).exec(`${request.method} ${request.path.replace(this.face.prefix, '')}`)
        if (found) return answer(request, ...found.slice(1).map((part) => (/^\d+$/.test(part) ? Number(part) : part)))
      }
      return { status: 404, body: { message: 'Not Found' } }
    }
    const { url, requests } = await httpListener(async (request) => {
      for (const hitch of this.hitches) {
        const answer = await hitch(request, route)
        if (answer) return answer
      }
      return route(request)
    })
    return Object.assign(this, { url, log: requests })
  }

  /** A clone as the generated workflow makes it. */
  clone(number) {
    const { state, head } = this.requests.get(number)
    const folder = new Folder()
    this.git('clone', '--quiet', '.', folder.path)
    this.git('-C', folder.path, 'checkout', '--quiet', state === 'open' ? head : 'main')
    this.git('-C', folder.path, 'merge', '--quiet', '--no-edit', 'origin/main')
    return folder
  }

  async job(number, folder = this.clone(number), env = {}) {
    const { status, stdout, text } = await folder.weft(`ci ${this.face.name} --format json`, {
      ...this.face.variables(this, number),
      ...env,
    })
    return { status, text, ...JSON.parse(stdout) }
  }
}
