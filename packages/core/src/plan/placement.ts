import type { Diagnostic } from '@weft/sql'
import { accumulates } from '../kinds/unique-key.ts'
import { isStored, keepsHistory, type Model, type Models } from '../model/model.ts'
import { keyOf } from '../names.ts'
import type { Ledger } from '../state/ledger.ts'
import { currentTenant, endOf, modelsOf, PROD, type Redo, type TableRecord } from '../state/state.ts'
import { ceilOn, floorOn, type Grid } from '../time/grid.ts'
import { intersect, type Ranges, union } from '../time/ranges.ts'
import { columnsChanged, findRenames, listed } from './changes.ts'
import { physicalName } from './object-names.ts'
import type { PlanInput } from './plan.ts'

/** Where a model's version lives, and what must be done before it does. */
export interface Placement {
  /** As the ledger should have it. */
  readonly record: TableRecord
  /** The table or view must be made. */
  readonly isNew?: boolean
  /** It starts as a copy of this table. */
  readonly copyOf?: TableRecord
  /** The table holds another version, and is altered to hold this one. */
  readonly replaces?: Model
  /** The time from which that change applies to rows that are there already. */
  readonly effectiveFrom?: number
  /** Why a table that state knows of is built again. */
  readonly repaired?: boolean
}

function redoOf(model: Model): Redo {
  if (keepsHistory(model)) return 'never'
  const { kind } = model
  if (kind.name === 'INCREMENTAL_BY_TIME_RANGE' || (kind.name === 'CUSTOM' && kind.replacesRanges))
    return model.readsItself ? 'onward' : 'ranges'
  return accumulates(model) ? 'afresh' : model.incremental ? 'whole' : 'ranges'
}

/** The part of a table's record that follows from its model's definition. */
export const traitsOf = (model: Model) => ({
  redo: redoOf(model),
  ignoresRestatement: model.incremental?.disableRestatement || undefined,
  unit: model.incremental && model.unit,
  zone: model.incremental && model.zone,
})

/** What a table holds in whole intervals, once those are of another length. Its first counts as whole. */
const onGrid = (filled: Ranges, grid: Grid): Ranges =>
  union(filled.map(([from, to], i) => [i === 0 ? floorOn(from, grid) : ceilOn(from, grid), floorOn(to, grid)]))

const holds = (table: TableRecord | undefined, { version }: Model): boolean =>
  table !== undefined && currentTenant(table)?.version === version

/** A copy of prod's table that shows a forward-only change, as against a table that was only computed from one. */
const isAlteredCopy = ({ preview, tenants }: TableRecord): boolean => preview === true && tenants.length > 1

/** Decides which table each model's version lives in. */
export class Placer {
  readonly faults: Diagnostic[] = []
  readonly warnings: string[] = []
  /** The models whose change keeps prod's table. */
  readonly forwardOnly = new Set<string>()
  private readonly prodModels: Models
  private readonly renames: ReadonlyMap<string, string>
  private readonly homes = new Map<string, TableRecord[]>()
  private readonly isProd: boolean

  constructor(
    private readonly input: PlanInput,
    private readonly ledger: Ledger,
  ) {
    const { state, models, options } = input
    this.isProd = options.environment === PROD
    this.prodModels = modelsOf(state.environments.get(PROD), state)
    this.renames = findRenames(this.prodModels, models)
    for (const table of state.tables.values()) {
      const { model, version } = currentTenant(table) ?? {}
      this.homes.set(`${model}@${version}`, [...(this.homes.get(`${model}@${version}`) ?? []), table])
    }
  }

  private memberTable(environment: string, key: string): TableRecord | undefined {
    return this.ledger.get(this.input.state.environments.get(environment)?.members[key]?.table)
  }

  private exists({ object, type, scripted }: TableRecord): boolean {
    const found = this.input.objects.get(keyOf(object))?.type
    return type === 'none' || found === type || (scripted === true && found !== undefined)
  }

  private blank(model: Model, identity: unknown, type: TableRecord['type']): TableRecord {
    const object = physicalName(model, identity, this.input.settings)
    const tenants = [{ model: model.key, version: model.version, wrote: [] }]
    return {
      id: keyOf(object),
      object,
      type,
      tenants,
      filled: [],
      stale: [],
      audited: '',
      reads: {},
      ...traitsOf(model),
      scripted: model.source.template?.script,
      usedAt: this.input.now,
    }
  }

  /** A table under a name that neither state nor the warehouse has, so that nothing is ever replaced by chance. */
  private fresh(model: Model, own?: Pick<TableRecord, 'owner' | 'preview'>): TableRecord {
    for (let attempt = 0; ; attempt++) {
      const record = this.blank(model, [model.version, own?.owner, attempt], 'table')
      if (!this.ledger.get(record.id) && !this.input.objects.has(record.id)) return { ...record, ...own }
    }
  }

  /** A view is known by its version and by the objects that it reads, so a parent's move makes a new one. */
  view(model: Model, parents: readonly unknown[]): Placement {
    const type = model.kind.name === 'VIEW' ? 'view' : 'none'
    const record = this.blank(model, [model.version, parents], type)
    const known = this.ledger.get(record.id)
    return known && this.exists(known) ? { record: known } : { record, isNew: true, repaired: known !== undefined }
  }

  /** This environment's own copy of a table that prod uses. */
  fork(model: Model, shared: TableRecord): Placement {
    const { id, object, usedAt, owner } = this.fresh(model, { owner: this.input.options.environment })
    return { record: { ...shared, id, object, usedAt, owner, borrowed: undefined }, isNew: true, copyOf: shared }
  }

  private reuse(model: Model, table: TableRecord): Placement {
    const { id, object, owner, preview } = table
    if (!this.exists(table))
      return { record: { ...this.fresh(model), id, object, owner, preview }, isNew: true, repaired: true }
    // Development must not take prod's table over for a new name, so only prod records a rename.
    const tenants = table.tenants.map((tenant) => ({ ...tenant, model: model.key }))
    return { record: this.isProd && currentTenant(table)?.model !== model.key ? { ...table, tenants } : table }
  }

  /** `previewed` says that a parent shows a forward-only change, whose results prod must never take. */
  table(model: Model, previewed: boolean): Placement {
    const { environment } = this.input.options
    const { key } = model
    const prodTable = this.memberTable(PROD, this.renames.get(key) ?? key)
    const afresh = this.input.options.fullRefresh === true && model.incremental?.disableRestatement === false
    const falls = (table: TableRecord | undefined) => afresh && (table?.tenants.length ?? 0) > 1
    const homes = (this.homes.get(`${key}@${model.version}`) ?? []).filter((table) => !falls(table))
    const changed = !holds(prodTable, model) || falls(prodTable)
    const inPlace =
      changed && !afresh && prodTable && this.exists(prodTable) && this.staysInPlace(model, prodTable, homes)
        ? prodTable
        : undefined
    if (inPlace || (changed && model.parents.some((parent) => this.forwardOnly.has(parent)))) this.forwardOnly.add(key)
    const preview = !this.isProd && changed && (inPlace !== undefined || previewed)
    const own = [this.memberTable(environment, key), ...homes].find(
      (table) =>
        holds(table, model) && !falls(table) && table?.owner === environment && (table.preview ?? false) === preview,
    )
    const known = own ?? (!changed ? prodTable : inPlace || preview ? undefined : homes.find((table) => !table.owner))
    if (changed && !inPlace && !afresh) this.guardHistory(model)
    if (known) return this.reuse(model, known)
    const record = this.fresh(model, preview ? { owner: environment, preview } : undefined)
    if (!inPlace) return { record, isNew: true }
    const replaces = this.prodModels.get(key) as Model
    const altered = {
      ...inPlace,
      tenants: [...inPlace.tenants, ...record.tenants],
      filled: onGrid(inPlace.filled, model),
      stale: intersect(
        onGrid(inPlace.filled, model),
        union(inPlace.stale.map(([from, to]) => [floorOn(from, model), ceilOn(to, model)])),
      ),
      omitted: this.guardColumns(replaces, model, inPlace),
      ...traitsOf(model),
    }
    const effectiveFrom = this.input.options.effectiveFrom ?? homes.find(isAlteredCopy)?.effectiveFrom
    if (this.isProd) return { record: altered, replaces, effectiveFrom }
    const { id, object, usedAt, owner } = record
    const copy = { ...altered, id, object, usedAt, owner, preview, effectiveFrom }
    return { record: copy, isNew: true, copyOf: inPlace, replaces, effectiveFrom }
  }

  /** Notes that a model with no table of its own passes a forward-only change on to its readers. */
  passOn(model: Model): void {
    if (!isStored(model) && model.parents.some((parent) => this.forwardOnly.has(parent)))
      this.forwardOnly.add(model.key)
  }

  private staysInPlace(model: Model, table: TableRecord, homes: readonly TableRecord[]): boolean {
    const before = this.prodModels.get(model.key)
    if (!before || !model.incremental || before.kind.name !== model.kind.name) return false
    // The part of an interval that it holds would be run again, and these kinds would then count it twice.
    const repeats = redoOf(model) === 'afresh' || (keepsHistory(model) && !('scd' in model.kind))
    if (repeats && endOf(onGrid(table.filled, model)) !== endOf(table.filled)) return false
    return (
      model.incremental.forwardOnly ||
      this.input.options.forwardOnly === true ||
      homes.some(isAlteredCopy) ||
      table.tenants.some(({ version }) => version === model.version) ||
      model.parents.some((parent) => this.forwardOnly.has(parent))
    )
  }

  fault(model: Model, code: string, message: string, hint: string): void {
    this.faults.push({ code, message, hint, file: model.file })
  }

  private guardHistory(model: Model): void {
    const before = this.prodModels.get(model.key)
    if (!this.isProd || !before || !keepsHistory(before) || this.input.options.allowDestructive?.includes(model.key))
      return
    if (before.kind.name === model.kind.name && !('scd' in model.kind) && !model.incremental?.forwardOnly) return
    const keep =
      before.kind.name !== model.kind.name
        ? 'Keep its kind'
        : model.incremental?.forwardOnly
          ? 'Keep its interval'
          : 'Pass --forward-only'
    const hint = `${keep}, or give the new model another name. To start afresh, pass --allow-destructive-model ${model.name}.`
    if (this.memberTable(PROD, model.key)?.filled.length)
      this.fault(model, 'loses-history', `${model.name} holds history that a new table would not have.`, hint)
  }

  /** Gives the columns that are to be left out of the table. */
  private guardColumns(before: Model, model: Model, table: TableRecord): string[] | undefined {
    const { added, removed } = columnsChanged(before, model)
    const { allowDestructive, allowAdditive } = this.input.options
    const { onDestructiveChange, onAdditiveChange } = model.incremental ?? {}
    if (removed.length > 0 && onDestructiveChange === 'error' && !allowDestructive?.includes(model.key)) {
      const hint = `Keep the column, or pass --allow-destructive-model ${model.name}, or set on_destructive_change.`
      this.fault(
        model,
        'destructive-change',
        `This forward-only change would drop ${listed(removed)} from ${model.name}, with its history.`,
        hint,
      )
    }
    if (added.length > 0 && onAdditiveChange === 'error' && !allowAdditive?.includes(model.key)) {
      this.fault(
        model,
        'additive-change',
        `This forward-only change adds ${listed(added)} to ${model.name}.`,
        `Pass --allow-additive-model ${model.name}, or set on_additive_change.`,
      )
    }
    if (removed.length > 0 && onDestructiveChange === 'warn')
      this.warnings.push(`${model.name} loses ${listed(removed)}, with its history.`)
    if (added.length > 0 && onAdditiveChange === 'warn')
      this.warnings.push(`${model.name} gains ${listed(added)}, which is NULL in earlier rows.`)
    if (added.length > 0 && onAdditiveChange === 'ignore' && model.origin)
      this.warnings.push(
        `${model.name} ignores changes of schema, so its table will lack ${listed(added)}. To build it anew, pass --full-refresh.`,
      )
    return onAdditiveChange === 'ignore' ? [...(table.omitted ?? []), ...added] : undefined
  }
}
