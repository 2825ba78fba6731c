import type { ConnectionSettings } from '../adapter.ts'

export type Redact = (message: string) => string

const SECRET_KEY = /secret|password|passphrase|token(?!_uri)|key(?!file|_path)|credential|connection_string|headers/i
/** A password in a connection string or an address. */
const INLINE_SECRET = /(?:password|passwd|pwd|token)\s*=\s*('[^']*'|[^\s&;]+)|:\/\/[^\s:/@]*:([^\s@]+)@/gi

function* secretsIn(value: unknown, isSecret: boolean): Generator<string> {
  if (typeof value === 'object' && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      // The key `secrets`, and a secret's name, say nothing about the fields below them.
      const isGroup = typeof item === 'object' && !/headers/i.test(key)
      yield* secretsIn(item, isSecret || (!isGroup && SECRET_KEY.test(key)))
    }
  } else if (isSecret) yield String(value)
  else for (const [, password, inAddress] of String(value).matchAll(INLINE_SECRET)) yield password ?? inAddress ?? ''
}

/** Hides the connection's secrets in a message from a warehouse or its client. */
export function redactor(settings: ConnectionSettings): Redact {
  const secrets = [...secretsIn(settings, false)]
    .flatMap((secret) => [secret, secret.replaceAll("'", "''"), secret.replace(/^'|'$/g, '')])
    .filter(Boolean)
    .sort((a, b) => b.length - a.length)
  return (message) => secrets.reduce((text, secret) => text.replaceAll(secret, '***'), message)
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error))
