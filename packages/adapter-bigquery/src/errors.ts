import { messageOf, type Redact, WarehouseError } from '@weft/core'

export interface JobError {
  readonly reason?: string
  readonly message?: string
}

const RETRIED = /^(job)?(backendError|internalError|rateLimitExceeded)$|^userRateLimitExceeded$/i
const COLLIDED = /aborted due to concurrent update|Could not serialize access/i

export const endsSession = ({ message }: Error): boolean =>
  /\bsession\b.*\b(expired|not found|terminated|aborted|no longer)/is.test(message)

const ADVICE: Readonly<Record<string, string>> = {
  quotaExceeded:
    'This quota lasts hours. Write the table less often, with a larger batch_size for instance, or ask Google to raise it.',
  bytesBilledLimitExceeded: "Raise the connection's maximum_bytes_billed, or give the model a smaller batch_size.",
}

/** A job is known to have failed, and so to have changed nothing. */
export function jobFailure({ reason = '', message = reason }: JobError, redact: Redact): WarehouseError {
  const text = redact([message, ADVICE[reason]].filter(Boolean).join('\n'))
  const passes = RETRIED.test(reason) || COLLIDED.test(message) || endsSession(new Error(message))
  return new WarehouseError(text, passes ? 'passing' : 'lasting', reason)
}

/** A request has failed, after the client's own retries. Without an answer, nobody knows what became of it. */
export function requestFailure(error: unknown, redact: Redact): WarehouseError {
  const { code, errors, status } = error as { code?: unknown; errors?: JobError[]; status?: number }
  const http = typeof code === 'number' ? code : status
  const isNetwork = typeof code === 'string' && /^E[A-Z_]+$/.test(code)
  if (isNetwork || (http && (http >= 500 || http === 429 || http === 408)))
    return new WarehouseError(redact(messageOf(error)), 'passing', 'unanswered')
  return jobFailure(
    { reason: errors?.[0]?.reason ?? String(http ?? ''), message: errors?.[0]?.message ?? messageOf(error) },
    redact,
  )
}
