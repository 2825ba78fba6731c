import { execFile, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

/** A problem that the person running the benchmark can mend, shown without a stack trace. */
export class BenchError extends Error {}

const ENOUGH_SECONDS = 15

// Node reads those certificates at every start, which would hide our start-up time behind its own.
const { NODE_EXTRA_CA_CERTS: _, ...inherited } = process.env
const env = { ...inherited, SQLMESH__DISABLE_ANONYMIZED_ANALYTICS: 'true', DO_NOT_TRACK: '1' }

export const hasGnuTime = spawnSync('time', ['-f', '%M', 'true']).status === 0

function failure(command, { stdout, stderr, error }) {
  const output = `${stdout ?? ''}${stderr ?? ''}`.slice(-2000) || error?.message
  return new BenchError(`This command failed: ${command.join(' ')}\n${output ?? ''}`)
}

/** Runs a command to its end and returns what it printed. It must exit with one of `exits`. */
export function run([program, ...args], { cwd, input = '', exits = [0] } = {}) {
  const result = spawnSync(program, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 2 ** 30 })
  if (exits.includes(result.status)) return result.stdout
  throw failure([program, ...args], result)
}

/** The same, while this process goes on, as it must if it is the command's proxy. */
export function runApart([program, ...args], { cwd, input = '', exits = [0] } = {}) {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { cwd, env, maxBuffer: 2 ** 30 }, (error, stdout, stderr) =>
      exits.includes(child.exitCode) ? resolve(stdout) : reject(failure([program, ...args], { stdout, stderr, error })),
    )
    child.stdin.on('error', () => {}).end(input)
  })
}

/** A check of what a command printed. */
export const prints = (word) => (output) => {
  if (!output.includes(word)) throw new BenchError(`Expected "${word}" in this output:\n${output.slice(-2000)}`)
}

async function sample({ command, cwd, input, exits, before, check, trips, timed }, scratch) {
  if (timed) return { seconds: await timed() }
  await before?.()
  const report = join(scratch, 'peak-memory')
  const start = performance.now()
  const output = await runApart(hasGnuTime ? ['time', '-q', '-f', '%M', '-o', report, ...command] : command, {
    cwd,
    input,
    exits,
  })
  const seconds = (performance.now() - start) / 1000
  const megabytes = hasGnuTime ? Number(readFileSync(report, 'utf8')) / 1024 : undefined
  return { seconds, megabytes, trips: trips?.(), outcome: await check?.(output) }
}

/**
 * Times whole processes, and gives each trial's median run. Trials take turns, so that a busy moment slows them alike.
 * A trial is `{ command, cwd, input, exits, before, check, trips }`: `before` and `check` are not timed, `check` may describe
 * the outcome, and `trips` counts round trips. One that is no process is `{ timed }`, which gives its own seconds. A long trial runs fewer times.
 */
export async function measure(trials, runs, scratch, enoughSeconds = ENOUGH_SECONDS) {
  const samples = trials.map(() => [])
  for (let round = 0; round < runs; round++) {
    for (const [index, trial] of trials.entries()) {
      const spent = samples[index].reduce((sum, { seconds }) => sum + seconds, 0)
      if (spent < enoughSeconds) samples[index].push(await sample(trial, scratch))
    }
  }
  return samples.map((all) => ({
    ...all.sort((a, b) => a.seconds - b.seconds)[(all.length - 1) >> 1],
    runs: all.length,
  }))
}
