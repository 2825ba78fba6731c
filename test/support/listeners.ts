import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { SMTPServer } from 'smtp-server'
import { onTestFinished } from 'vitest'

/** An HTTP server on loopback. `answer` gives a body, or `{ status, headers, body }`. */
export async function httpListener(answer = () => ({})) {
  const requests = []
  const server = createServer(async (request, response) => {
    const sent = await text(request)
    const { pathname: path, searchParams: query } = new URL(request.url, 'http://127.0.0.1')
    const seen = {
      method: request.method,
      path,
      query,
      headers: request.headers,
      body: sent && JSON.parse(sent),
      at: Date.now(),
    }
    requests.push(seen)
    const given = await answer(seen)
    const { status = 200, headers, body } = typeof given?.status === 'number' ? given : { body: given }
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.close()
    server.closeAllConnections()
  })
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** An SMTP server on loopback, which takes mail from the user `weft` with this password. */
export async function smtpListener(password) {
  const mails = []
  const server = new SMTPServer({
    disabledCommands: ['STARTTLS'],
    allowInsecureAuth: true,
    disableReverseLookup: true,
    onAuth: (login, _, done) =>
      login.username === 'weft' && login.password === password
        ? done(null, { user: 'weft' })
        : done(new Error('Wrong password')),
    async onData(stream, { envelope }, done) {
      mails.push({
        to: envelope.rcptTo.map(({ address }) => address),
        text: (await text(stream)).replaceAll('=\r\n', ''),
      })
      done()
    },
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close())
  return { port: server.server.address().port, mails }
}
