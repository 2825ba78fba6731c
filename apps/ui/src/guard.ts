import { hash, timingSafeEqual } from 'node:crypto'
import type { HttpBindings } from '@hono/node-server'
import type { MiddlewareHandler } from 'hono'
import { getCookie, setCookie } from 'hono/cookie'

const HEADERS = {
  // The editor and the graph set styles of their own.
  'Content-Security-Policy':
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
}

/**
 * Lets in only the browser that was given the token. Host is checked against names that another site points at this machine,
 * and Origin against other pages in that browser, which would otherwise bring the cookie along.
 */
export function guard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const digest = (text: string) => hash('sha256', text, 'buffer')
  const isToken = (given = '') => timingSafeEqual(digest(given), digest(token))
  return async (c, next) => {
    for (const [name, value] of Object.entries(HEADERS)) c.header(name, value)
    const port = c.env.incoming.socket.localPort
    const { host = '', origin, authorization = '' } = c.req.header()
    const isOwnHost = ['127.0.0.1', 'localhost'].some(
      (name) => host === `${name}:${port}` || (host === name && port === 80),
    )
    if (!isOwnHost) return c.text(`Weft answers only at 127.0.0.1:${port} and localhost:${port}.`, 403)
    if (origin !== undefined && origin !== `http://${host}`) return c.text('Weft answers only its own pages.', 403)
    const cookie = `weft-${port}`
    const isGiven = isToken(c.req.query('token')) || isToken(authorization.replace(/^Bearer /, ''))
    const isRemembered = isToken(getCookie(c, cookie)) && (c.req.method === 'GET' || origin !== undefined)
    if (!isGiven && !isRemembered) return c.text('Open the address that weft ui printed, with its token.', 401)
    if (isGiven) setCookie(c, cookie, token, { httpOnly: true, sameSite: 'Strict' })
    return next()
  }
}
