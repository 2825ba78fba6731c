import { DIALECTS } from '@weft/sql'
import type { CatalogObject } from '../adapter.ts'
import { auditChecks, reproduction } from '../audits/checks.ts'
import { grantSyncs } from '../grants/sync-grants.ts'
import type { Properties, ViewDefinition } from '../idioms.ts'
import { Batch, outside, run } from '../kinds/batch.ts'
import type { Compiler } from '../kinds/compiler.ts'
import { propertiesOf } from '../kinds/layout.ts'
import {
  createEmpty,
  createView,
  followsSources,
  script,
  type TableState,
  withStatements,
  writeBatch,
} from '../kinds/operations.ts'
import { copiedPartitions, partitionStage } from '../kinds/partition-copy.ts'
import { renamedValidity, rewindOperations } from '../kinds/scd.ts'
import { repeatable } from '../kinds/temporary-functions.ts'
import { widenedToTimeColumn } from '../kinds/time-filter.ts'
import type { Stage } from '../macros/scope.ts'
import type { Model } from '../model/model.ts'
import { nameOn } from '../names.ts'
import type { LedgerChange } from '../state/ledger.ts'
import type { TableRecord } from '../state/state.ts'
import type { Range } from '../time/ranges.ts'
import { SHORTEST_LENGTH } from '../time/units.ts'
import type { AuditOrder } from './auditing.ts'
import type { Alignment, Operation, PlanInput, Step } from './plan.ts'
import { physicalObject, viewDefinition } from './views.ts'

export type Draft = Pick<
  Step,
  'action' | 'range' | 'operations' | 'ledger' | 'reproduce' | 'makes' | 'copies' | 'scans' | 'alone'
>

/** Writes the steps for one model and its table. Which steps are needed is the planner's to say. */
export class ModelSteps {
  constructor(
    private readonly compiler: Compiler,
    private readonly model: Model,
    private readonly table: TableRecord,
    private readonly input: PlanInput,
    /** Worked out only for a model that has steps, since it parses audits. */
    private readonly audits: () => AuditOrder,
  ) {}

  /** The keys of the other models that a step's audits read. */
  needs(action: Step['action']): readonly string[] {
    return action === 'fill' || action === 'build' || action === 'audit' ? this.audits().earlyReads : []
  }

  /** A table that is made, or replaced, starts without the privileges that its model lists. */
  private grants(): Operation[] {
    const syncs = this.input.settings.hasGrants ? grantSyncs(this.model, 'physical', this.object) : []
    return outside(this.compiler, 'after', syncs)
  }

  private get object(): CatalogObject {
    return physicalObject(this.model, this.table.object, this.compiler)
  }

  sessionProperties(): Properties | undefined {
    const properties = propertiesOf(this.compiler, this.model, 'session', this.batch('evaluating', [0, 0]).when)
    return Object.keys(properties).length > 0 ? properties : undefined
  }

  /** The most intervals in a batch, where the warehouse limits how many partitions a statement writes. */
  largestBatch(range: Range): number | undefined {
    const { byTime } = this.batch('evaluating', range).partitions
    // A batch may start and end within a partition, and months differ in length.
    const span =
      byTime &&
      (byTime.most - 1) *
        SHORTEST_LENGTH[byTime.unit] *
        (SHORTEST_LENGTH[this.model.unit] > SHORTEST_LENGTH.day ? 0.9 : 1)
    return span && Math.max(1, Math.floor(span / SHORTEST_LENGTH[this.model.unit]))
  }

  /** The views that show the table with `*`, if only the warehouse knows which columns that is. */
  private starViews(batch: Batch): ViewDefinition[] | undefined {
    const { model, compiler, table, input } = this
    if (!model.restHash || (compiler.idioms.replacesTables && !model.source.template?.script)) return undefined
    return [...input.state.environments.values()].flatMap(({ members }) => {
      const { view, table: shown } = members[model.key] ?? {}
      return view && shown === table.id ? viewDefinition(model, view, table, compiler, batch.when, input.settings) : []
    })
  }

  private batch(stage: Stage, range: Range, adds = false): Batch {
    const { model, table } = this
    const [start, end] = widenedToTimeColumn(model, range)
    const object = table.type === 'none' ? model.object : table.object
    const times = { start, end, execution: this.input.options.executionTime, zone: model.zone }
    const asks = () =>
      model.source.template !== undefined || this.compiler.rendered(model, { stage, times }).later !== undefined
    const incremental = (adds && model.incremental && asks()) || undefined
    return new Batch(this.compiler, model, object, { stage, times, incremental }, table.omitted)
  }

  view(range: Range, ledger: readonly LedgerChange[], isNew: boolean): Draft {
    const batch = this.batch('creating', range)
    const operations = [...withStatements(batch, createView(batch)), ...this.grants()]
    return { action: 'view', operations, ledger, makes: isNew ? this.object : undefined }
  }

  create(range: Range, ledger: readonly LedgerChange[]): Draft {
    const batch = this.batch('creating', range)
    const operations = [...withStatements(batch, createEmpty(batch)), ...this.grants()]
    return { action: 'create', operations, ledger, makes: this.object }
  }

  /** Rows are written, then audited, in one transaction: those that fail are never seen. */
  write(range: Range, state: TableState, ledger: readonly LedgerChange[]): Draft {
    const batch = this.batch(
      state === 'absent' && !this.model.dynamic ? 'creating' : 'evaluating',
      range,
      state === 'filled',
    )
    // A template that looks at the stage gets both: one to make the table, and one to fill it.
    const apart = state === 'absent' && this.model.dynamic
    // Its statements for that stage may change the table, so none of them can wait for the transaction.
    const creation = apart ? outside(this.compiler, 'before', this.create(range, []).operations) : []
    const checks = auditChecks(batch, this.audits().early)
    const copied =
      state === 'filled' ? copiedPartitions(batch, (staged) => auditChecks(staged, this.audits().early)) : undefined
    const operations = [
      ...creation,
      ...withStatements(batch, copied ?? writeBatch(batch, apart ? 'empty' : state, this.starViews(batch))),
      ...(copied ? [] : checks),
      ...(!this.model.incremental || (state === 'absent' && !apart) ? this.grants() : []),
    ]
    const { seed, source } = this.model
    const draft = {
      operations,
      ledger,
      reproduce: reproduction(batch, checks),
      makes: state === 'absent' ? this.object : copied && { ...partitionStage(batch.object), type: 'table' as const },
      scans:
        this.compiler.idioms.billsBytes && !seed && !source.program?.rows && !source.template?.query
          ? [batch.rows()]
          : undefined,
      alone: copied && true,
    }
    return this.model.incremental ? { action: 'fill', range, ...draft } : { action: 'build', ...draft }
  }

  audit(range: Range, ledger: readonly LedgerChange[], uses = this.audits().early): Draft {
    const operations = auditChecks(this.batch('auditing', range), uses)
    return { action: operations.length > 0 ? 'audit' : 'record', operations, ledger }
  }

  copy(source: TableRecord, ledger: readonly LedgerChange[]): Draft {
    const { compiler, object } = this
    const operations = outside(compiler, 'before', run(compiler.idioms.copyTable(object, source.object)))
    return { action: 'copy', operations, ledger, makes: object, copies: source.id }
  }

  rewind(to: number, ledger: readonly LedgerChange[]): Draft {
    const { kind } = this.model
    const operations = 'scd' in kind ? rewindOperations(this.batch('evaluating', [to, to]), kind.scd, to) : []
    return { action: 'rewind', operations, ledger }
  }

  private alignment(batch: Batch): Alignment {
    const { model, table } = this
    const { options } = this.input
    const { onDestructiveChange = 'error', onAdditiveChange = 'allow' } = model.incremental ?? {}
    return {
      align: table.object,
      query: batch.query(),
      keep: 'scd' in model.kind ? [model.kind.scd.validFrom, model.kind.scd.validTo] : [],
      destructive: options.allowDestructive?.includes(model.key) ? 'allow' : onDestructiveChange,
      additive: options.allowAdditive?.includes(model.key) ? 'allow' : onAdditiveChange,
      views: this.starViews(batch),
    }
  }

  /** Where a source decides the columns or their types, a table that stayed as it was would refuse or round new rows. */
  followSources(range: Range): Operation[] {
    const { restHash, hasStatements, dynamic, kind } = this.model
    // Its own statements, or its kind's, may shape the table as they like.
    if (!followsSources(this.model) || hasStatements || dynamic || kind.name === 'CUSTOM') return []
    const alignment = this.alignment(this.batch('evaluating', range))
    return outside(this.compiler, 'before', [
      { ...alignment, drift: true, additive: restHash ? alignment.additive : 'ignore' },
    ])
  }

  alter(range: Range, replaces: Model): Draft {
    const { model } = this
    if (model.source.template?.script) {
      const running = this.batch('evaluating', range, true)
      return { action: 'alter', operations: script(running, this.starViews(running)), ledger: [] }
    }
    const batch = this.batch('evaluating', range)
    const { pre } = this.compiler.rendered(model, batch.when)
    // The query may need a function or a setting that an earlier statement makes.
    const setUp = this.compiler.statements(
      pre.filter(({ kind }) => kind === 'createFunction').map(repeatable),
      DIALECTS[model.dialect],
      batch.when,
    )
    const stored = (name: string) => nameOn(name, DIALECTS[model.dialect], this.compiler.dialect)
    const renames = renamedValidity(replaces, model).map(([old, now]) => [stored(old), stored(now)] as const)
    const operations = outside(this.compiler, 'before', [...run(...setUp), { ...this.alignment(batch), renames }])
    return { action: 'alter', operations, ledger: [] }
  }
}
