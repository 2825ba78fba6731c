import { type ApplyEvent, type ApplyResult, listed, type Plan, STEP_VERBS, type Step, stepText } from '@weft/core'
import { auditLines } from './results.ts'
import { rowLines } from './table.ts'
import { dim, green, harmless, indent, isInteractive, plural, print, printError, red, yellow } from './terminal.ts'

const BAR_WIDTH = 24
const REDRAW_EVERY_MS = 80

/** Shows a plan being applied: a line for each step that is done, and on a terminal a bar below them. */
export class Progress {
  private readonly started = performance.now()
  private plan: Pick<Plan, 'steps' | 'zone' | 'environment'> = { steps: [], environment: '' }
  private positions: ReadonlyMap<Step, number> = new Map()
  private readonly timer?: NodeJS.Timeout
  private finished = 0
  private running?: { readonly text: string; readonly position: number }
  private lines: string[] = []

  constructor() {
    if (isInteractive()) this.timer = setInterval(() => this.draw(), REDRAW_EVERY_MS).unref()
  }

  get seconds(): string {
    return `${((performance.now() - this.started) / 1000).toFixed(1)} s`
  }

  private draw(): void {
    const total = this.plan.steps.length
    const { text = '', position = 0 } = this.running ?? {}
    const filled = Math.round((BAR_WIDTH * position) / Math.max(total, 1))
    const status = ` ${position}/${total} ${this.seconds} ${text}`.slice(
      0,
      Math.max((process.stdout.columns || 80) - BAR_WIDTH - 1, 0),
    )
    const bar = this.running ? green('━'.repeat(filled)) + dim('━'.repeat(BAR_WIDTH - filled)) + status : ''
    process.stdout.write(`\r\x1b[K${this.lines.splice(0).join('')}${bar}`)
  }

  private line(text: string): void {
    if (this.timer) this.lines.push(`${text}\n`)
    else print(text)
  }

  readonly onEvent = (event: ApplyEvent): void => {
    if (event.event === 'began') {
      const isRepeat = this.positions.size > 0 && this.plan.environment === event.plan.environment
      if (isRepeat) this.line(dim('Another command has changed state, so the rest is planned again.'))
      this.finished = 0
      this.plan = event.plan
      this.positions = new Map(event.plan.steps.map((step, i) => [step, i]))
    }
    const total = this.plan.steps.length
    const counter = () => dim(`[${String(++this.finished).padStart(String(total).length)}/${total}]`)
    if (event.event === 'started')
      this.running = {
        text: stepText(event.step, this.plan.zone),
        position: this.positions.get(event.step) ?? this.finished,
      }
    else if (event.event === 'promoting')
      this.running = { text: `updating ${plural(event.views, 'view')}`, position: this.plan.steps.length }
    else if (event.event === 'done')
      this.line(
        `${counter()} ${green(STEP_VERBS[event.step.action].padEnd(7))} ${stepText(event.step, this.plan.zone)} ${dim(`${Math.round(event.milliseconds)} ms`)}`,
      )
    else if (event.event === 'shared')
      this.line(`${counter()} ${dim('shared ')} ${stepText(event.step, this.plan.zone)} ${dim('by another command')}`)
    else if (event.event === 'waiting') this.line(dim(harmless(`Waiting for ${event.holder}.`)))
    else if (event.event === 'failed')
      this.line(`${counter()} ${red('FAILED ')} ${stepText(event.failure.step, this.plan.zone)}`)
    else if (event.event === 'skipped')
      this.line(`${counter()} ${yellow('skipped')} ${stepText(event.step, this.plan.zone)}`)
  }

  finish(): void {
    if (!this.timer) return
    clearInterval(this.timer)
    this.running = undefined
    this.draw()
  }
}

export function showOutcome(
  { environment, promotion, zone, atomic }: Plan,
  result: ApplyResult,
  seconds: string,
): void {
  const { done, failures, skipped, warnings, notices, promoted, unfinished, superseded, cancelled } = result
  for (const audit of warnings)
    print(
      `\n${yellow('warning:')} ${audit.model}: ${harmless(`The audit ${audit.audit}${audit.args} found ${audit.found}.`)}\n${auditLines(audit)}`,
    )
  for (const { step, file, position, message, hint, audit, sample } of failures) {
    const place = position ? `${file}:${position.line}:${position.column}` : file
    const details = audit ? auditLines(audit) : sample ? indent(rowLines(sample).join('\n'), 4) : ''
    printError(
      [
        `\n${red('error:')} ${place}: ${stepText(step, zone)} failed. ${harmless(message)}`,
        details,
        hint && `  ${hint}`,
      ]
        .filter(Boolean)
        .join('\n'),
    )
  }
  for (const notice of notices) print(notice)
  const built = new Set(done.filter(({ action }) => action === 'build' || action === 'fill').map(({ model }) => model))
    .size
  if (superseded) print(`\nStopped, since a plan has changed ${environment}. What succeeded is kept.`)
  if (failures.length === 0 && superseded) return
  if (failures.length === 0 && !cancelled) {
    print(
      `\n${green('Done')} in ${seconds}: built ${built > 0 ? plural(built, 'table') : 'nothing'}${promoted ? `, and updated ${environment}` : ''}.`,
    )
    return
  }
  if (skipped.length > 0) printError(`\nNot run, because an ancestor failed: ${listed(skipped, 8)}.`)
  const kept =
    atomic && !unfinished
      ? 'Nothing that is being served has changed.'
      : 'What succeeded is kept, and the same command goes on from there.'
  const views = unfinished ? 'are not all updated yet' : 'are unchanged'
  const unchanged = promotion && !promoted ? `The views of ${environment} ${views}. ` : ''
  printError(`\n${cancelled ? 'Cancelled. ' : ''}${unchanged}${kept}`)
}
