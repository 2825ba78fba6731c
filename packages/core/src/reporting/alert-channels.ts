import { createRequire } from 'node:module'
import type { RootSettings } from '../config/schema.ts'
import { postJson, TIMEOUT_MS } from './post-json.ts'

export type Target = RootSettings['notificationTargets'][number]

/** What a webhook is sent, as it is. */
export interface Alert {
  readonly event: Target['notifyOn'][number]
  readonly project: string
  readonly environment?: string
  readonly title: string
  /** One for each model or source that it is about. They hold no rows. */
  readonly details: readonly { readonly model?: string; readonly owner?: string; readonly message: string }[]
  readonly time: string
}

const MOST_LINES = 20
const LONGEST_LINE = 500
const SLACK_API = 'https://slack.com/api/chat.postMessage'

function linesOf({ details }: Alert): string[] {
  const lines = details
    .slice(0, MOST_LINES)
    .map(({ model, owner, message }) =>
      `${model ? `${model}${owner ? ` (owner: ${owner})` : ''}: ` : ''}${message}`.slice(0, LONGEST_LINE),
    )
  return details.length > lines.length ? [...lines, `And ${details.length - lines.length} more.`] : lines
}

const subjectOf = ({ project, title }: Alert): string => `${project}: ${title}`

/** Slack reads mentions and links between angle brackets, with or without its other formatting. */
function slackMessage(alert: Alert) {
  const text = [subjectOf(alert), ...linesOf(alert)]
    .join('\n')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
  return { text, mrkdwn: false, parse: 'none', unfurl_links: false }
}

async function sendMail(
  { host, port, user, password, sender, recipients, subject }: Target,
  alert: Alert,
): Promise<void> {
  const { createTransport } = createRequire(import.meta.url)('nodemailer')
  const isLocal = /^(localhost|127\.0\.0\.1|::1)$/.test(host ?? '')
  const timeouts = { connectionTimeout: TIMEOUT_MS, greetingTimeout: TIMEOUT_MS, socketTimeout: TIMEOUT_MS }
  // A password leaves this machine only under TLS.
  const login = user ? { auth: { user, pass: password }, requireTLS: !isLocal } : {}
  await createTransport({ host, port, secure: port === 465, ...login, ...timeouts }).sendMail({
    from: sender,
    to: recipients,
    subject: subject ?? subjectOf(alert),
    text: [subjectOf(alert), '', ...linesOf(alert), ''].join('\n'),
  })
}

/** Rejects if the alert was not taken. */
export async function deliver(target: Target, alert: Alert, log: (text: string) => void): Promise<void> {
  const { type, url, token, channel } = target
  switch (type) {
    case 'console':
      return log([subjectOf(alert), ...linesOf(alert)].join('\n  '))
    case 'smtp':
      return sendMail(target, alert)
    case 'webhook':
      return void (await postJson(url ?? '', alert, token))
    case 'slack_webhook':
      return void (await postJson(url ?? '', slackMessage(alert)))
    case 'slack_api': {
      const { ok, error } = JSON.parse(await postJson(url ?? SLACK_API, { channel, ...slackMessage(alert) }, token))
      if (!ok) throw new Error(`Slack answered ${error}.`)
    }
  }
}
