import { CommanderError } from 'commander'
import { EXIT } from './exit-codes.ts'
import { withSingleValues } from './flags/testing.ts'
import { createProgram } from './program.ts'

async function main(): Promise<void> {
  try {
    await createProgram().parseAsync(withSingleValues(process.argv))
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage
    else await report(error)
  }
}

const report = async (error: unknown) => (await import('./output/errors.ts')).reportError(error)

/** A project's code may leave a timer or a connection open, and a warehouse may be left open, so nothing is waited for. */
function exit(): void {
  process.stdout.write('', () => process.stderr.write('', () => process.exit()))
}

/** Node would end in silence, and with success. */
function stalled(): void {
  process.stderr.write("error: The project's code waits for a promise that nothing will settle.\n")
  process.exitCode = 1
}

process.once('beforeExit', stalled)
process.once('uncaughtException', (error) => report(error).then(() => process.exit()))
main().then(() => {
  process.off('beforeExit', stalled)
  exit()
})
