import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { chromium } from 'playwright-core'
import { findProgram } from './programs.js'

/** Without these, Chromium calls its maker's servers as it starts. */
const OFFLINE = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
]

export const findChromium = () => findProgram('chromium', 'chromium-browser', 'google-chrome')

export const launchBrowser = (executablePath) => chromium.launch({ executablePath, args: OFFLINE })

/** Starts `weft ui`, and gives the address that it prints. */
export async function startUi([program, ...args], options) {
  const child = spawn(program, [...args, 'ui', '--port', '0'], { ...options, stdio: ['ignore', 'pipe', 'pipe'] })
  let errors = ''
  child.stderr.on('data', (text) => {
    errors += text
  })
  const ended = once(child, 'close')
  const [url] = await Promise.race([once(createInterface({ input: child.stdout }), 'line'), ended])
  if (typeof url !== 'string') throw new Error(`weft ui has ended:\n${errors}`)
  return {
    url,
    errors: () => errors,
    async stop() {
      child.kill()
      return (await ended)[0]
    },
  }
}
