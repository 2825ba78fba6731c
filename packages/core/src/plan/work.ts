import type { Model } from '../model/model.ts'
import type { Ledger, LedgerChange } from '../state/ledger.ts'
import type { TableRecord } from '../state/state.ts'
import type { Range } from '../time/ranges.ts'
import type { Draft, ModelSteps } from './model-steps.ts'
import type { Placement } from './placement.ts'
import type { Step } from './plan.ts'
import type { Span } from './schedule.ts'

/** The steps of a plan so far, and the ledger as it will be after them. */
export interface Draftboard {
  readonly ledger: Ledger
  readonly steps: Step[]
  /** For each model, the steps that its readers wait for. */
  readonly awaited: Map<string, readonly number[]>
}

/** What is being worked out for one model. */
export class Work {
  readonly id: string
  /** The table has not been made yet. */
  absent: boolean
  /** The ranges of its steps that write rows. */
  readonly written: Range[] = []
  /** Changes that wait for the model's next step, such as the record of a table that it is about to make. */
  private readonly pending: LedgerChange[] = []

  constructor(
    private readonly board: Draftboard,
    readonly model: Model,
    readonly span: Span,
    readonly placement: Placement,
    readonly steps: ModelSteps,
  ) {
    this.id = placement.record.id
    this.absent = placement.isNew === true && !placement.copyOf
    if (placement.record !== board.ledger.get(this.id)) this.defer({ put: placement.record })
  }

  get table(): TableRecord {
    return this.board.ledger.get(this.id) as TableRecord
  }

  /** `others` are the keys of models whose steps it needs, beside its own parents'. */
  add({ ledger, ...draft }: Draft, others: readonly string[] = this.steps.needs(draft.action)): void {
    const { steps, awaited } = this.board
    const { key, name, object, hasStatements, source, kind } = this.model
    const alone = draft.alone || hasStatements || source.program?.rows || source.template?.script
    for (const change of ledger) this.board.ledger.apply(change)
    const changes = [...this.pending.splice(0), ...ledger]
    const writes = draft.action === 'fill' || draft.action === 'build'
    if (writes) this.written.push(draft.range ?? [this.span.start, this.span.end])
    const buildsOnItself = this.table.redo !== 'ranges' || kind.name === 'CUSTOM' || this.model.readsItself
    steps.push({
      model: name,
      key,
      ...draft,
      needs: [key, ...others].flatMap((one) => awaited.get(one) ?? []),
      catalog: object.catalog,
      ledger: changes,
      table: this.id,
      once: (writes && (buildsOnItself || hasStatements)) || undefined,
      session: draft.operations.length > 0 ? this.steps.sessionProperties() : undefined,
      alone,
    })
    awaited.set(key, [steps.length - 1])
  }

  defer(...changes: readonly LedgerChange[]): void {
    for (const change of changes) this.board.ledger.apply(change)
    this.pending.push(...changes)
  }

  /** Makes a step of the changes that no other has taken. */
  finish(): void {
    if (this.pending.length > 0) this.add({ action: 'record', operations: [], ledger: [] })
  }
}
