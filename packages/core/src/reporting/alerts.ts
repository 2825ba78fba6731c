import { formatDiagnostic } from '@weft/sql'
import type { Workspace } from '../api/workspace.ts'
import { messageOf } from '../config/redact.ts'
import { secretHider } from '../config/secrets.ts'
import type { ApplyResult } from '../execute/events.ts'
import type { Model } from '../model/model.ts'
import type { PlanOptions } from '../plan/plan.ts'
import { plural } from '../plan/wording.ts'
import { PROD } from '../state/state.ts'
import { formatRanges } from '../time/format-time.ts'
import { stepOn } from '../time/grid.ts'
import { expiryOf } from '../time/parse-time.ts'
import { diagnosticsOf } from '../user-faults.ts'
import { type Alert, deliver, type Target } from './alert-channels.ts'

export type { Alert }

type Details = Alert['details']

/** Sends alerts to the project's `notification_targets`, and to the owners of the models that they are about. It never throws. */
export class Alerts {
  private readonly sending: Promise<void>[] = []

  constructor(
    private readonly workspace: Workspace,
    private readonly environment?: string,
  ) {}

  /** Each with the part of the details that is for it. Owners hear only of prod. */
  private recipients(event: Alert['event'], details: Details): [Target, Details][] {
    const { notificationTargets, users, username } = this.workspace.config
    const wanting = (targets: readonly Target[]) => targets.filter(({ notifyOn }) => notifyOn.includes(event))
    // As in SQLMesh, a developer who names themselves spares the team their own trials.
    if (username)
      return wanting(users.find((user) => user.username === username)?.notificationTargets ?? []).map((target) => [
        target,
        details,
      ])
    const owners = new Set((this.environment ?? PROD) === PROD ? details.flatMap(({ owner }) => owner ?? []) : [])
    const mail = notificationTargets.find(({ type }) => type === 'smtp')
    const ofOwners = [...owners].flatMap((owner) => {
      const user = users.find((one) =>
        [one.username, one.email].some((name) => name?.toLowerCase() === owner.toLowerCase()),
      )
      const address = user?.email ?? /^[\w.+-]+@[\w.-]+$/.exec(owner)?.[0]
      const isTold = address && mail?.notifyOn.includes(event) && mail.recipients.includes(address)
      const byMail = mail && address && !isTold ? [{ ...mail, recipients: [address] }] : []
      const targets = user?.notificationTargets.length ? wanting(user.notificationTargets) : byMail
      return targets.map((target): [Target, Details] => [target, details.filter((one) => one.owner === owner)])
    })
    return [...wanting(notificationTargets).map((target): [Target, Details] => [target, details]), ...ofOwners]
  }

  send(event: Alert['event'], title: string, given: Details = []): this {
    const { workspace, environment } = this
    const hidden = secretHider(workspace.config.env)
    const log = (text: string) => (workspace.options.log ?? console.error)(hidden(text))
    const details = given.map((one) => ({ ...one, message: hidden(one.message) }))
    const time = new Date(workspace.now()).toISOString()
    for (const [target, own] of this.recipients(event, details)) {
      if (target.type === 'smtp' && target.recipients.length === 0) continue
      this.sending.push(
        deliver(target, { event, project: workspace.name, environment, title, details: own, time }, log).catch(
          (error) => log(`warning: The alert ${event} was not sent by ${target.type}. ${messageOf(error)}`),
        ),
      )
    }
    return this
  }

  /** Resolves once each has been taken or given up. */
  async sent(): Promise<void> {
    await Promise.all(this.sending)
  }

  private subject(work: 'apply' | 'run' | 'migration'): string {
    return work === 'migration'
      ? 'The migration of state'
      : `The ${work === 'run' ? 'run of' : 'plan for'} ${this.environment}`
  }

  began(work: 'apply' | 'run' | 'migration'): this {
    return this.send(`${work}_start`, `${this.subject(work)} has begun`)
  }

  stopped(work: 'apply' | 'run' | 'migration', error: unknown): this {
    const messages = diagnosticsOf(error)?.map(formatDiagnostic) ?? [messageOf(error)]
    return this.send(
      `${work}_failure`,
      `${this.subject(work)} has failed`,
      messages.map((message) => ({ message })),
    )
  }

  ended(work: 'apply' | 'run' | 'migration', result?: ApplyResult, models: readonly Model[] = []): this {
    const { failures = [], warnings = [], cancelled } = result ?? {}
    const owners = new Map(models.map(({ name, owner }) => [name, owner]))
    const about = (model: string, message: string) => ({ model, owner: owners.get(model), message })
    const audits = [...failures.flatMap(({ audit }) => audit ?? []), ...warnings].map(
      ({ model, audit, args, found, blocking }) =>
        about(
          model,
          `The audit ${audit}${args} found ${found}${blocking ? ', so those rows were not published' : ''}.`,
        ),
    )
    if (audits.length > 0)
      this.send('audit_failure', `${plural(audits.length, 'audit')} failed in ${this.environment}`, audits)
    if (failures.length === 0 && !cancelled) return this.send(`${work}_end`, `${this.subject(work)} has ended`)
    const details = failures.map(({ step, message }) => about(step.model, message.split('\n')[0] ?? ''))
    return this.send(`${work}_failure`, `${this.subject(work)} ${cancelled ? 'was cancelled' : 'has failed'}`, details)
  }

  late(details: Details): this {
    return details.length > 0 ? this.send('late_data', 'Data is late', details) : this
  }

  /** Tells of the models whose own signals have held a range back for longer than `late_after`. */
  waiting({ held = {}, executionTime }: PlanOptions, models: readonly Model[]): this {
    const { lateAfter } = this.workspace.config
    return this.late(
      models.flatMap(({ key, name, owner, signals, zone, unit }) => {
        const [first] = (signals && held[key]) || []
        if (!first || expiryOf(lateAfter, stepOn(first[0], { unit, zone }, 1)) > executionTime) return []
        return {
          model: name,
          owner,
          message: `It still waits for its signals, with ${formatRanges(held[key] ?? [], zone).join(', ')}.`,
        }
      }),
    )
  }
}
