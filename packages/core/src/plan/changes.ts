import { renamedValidity } from '../kinds/scd.ts'
import { describedAlike } from '../lineage/descriptions.ts'
import { allReads } from '../lineage/reads.ts'
import { hasObject, isStored, type Model, type Models, type Read } from '../model/model.ts'
import { withDescendants } from './graph.ts'
import type { Change, Plan } from './plan.ts'

interface Delta {
  readonly rows: boolean
  readonly order: boolean
  readonly changed: readonly string[]
  readonly added: readonly string[]
  readonly removed: readonly string[]
}

export function deltaOf(before: Model, after: Model): Delta {
  const [old, now] = [before, after].map((model) => new Map(model.columns.map(({ name, hash }) => [name, hash])))
  const names = after.columns.map(({ name }) => name)
  return {
    rows: before.rowsHash !== after.rowsHash,
    order: before.orderHash !== after.orderHash,
    changed: [
      ...names.filter((name) => old?.has(name) && old.get(name) !== now?.get(name)),
      ...(before.restHash === after.restHash ? [] : ['*']),
    ],
    added: names.filter((name) => !old?.has(name)),
    removed: before.columns.map(({ name }) => name).filter((name) => !now?.has(name)),
  }
}

/** The columns that a table gains and loses in place. An SCD model's validity columns are renamed, not replaced. */
export function columnsChanged(before: Model, after: Model): Pick<Delta, 'added' | 'removed'> {
  const { added, removed } = deltaOf(before, after)
  const renamed = renamedValidity(before, after).flat()
  return {
    added: added.filter((name) => !renamed.includes(name)),
    removed: removed.filter((name) => !renamed.includes(name)),
  }
}

export function listed(names: readonly string[], most = 5): string {
  const shown = names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} more`] : [...names]
  const last = shown.pop() ?? ''
  return shown.length > 0 ? `${shown.join(', ')} and ${last}` : last
}

const columnsNamed = (names: readonly string[]): string => `${names.length > 1 ? 'columns' : 'column'} ${listed(names)}`

/** Columns that are gone, each with the new one that holds the same values. */
function renamedColumns(before: Model, after: Model, { added, removed }: Delta): Map<string, string> {
  const [isAdded, isRemoved] = [new Set(added), new Set(removed)]
  const fresh = new Map(after.columns.filter(({ name }) => isAdded.has(name)).map(({ name, hash }) => [hash, name]))
  const renamed = new Map<string, string>()
  for (const { name, hash } of before.columns) {
    const now = isRemoved.has(name) ? fresh.get(hash) : undefined
    if (now !== undefined && fresh.delete(hash)) renamed.set(name, now)
  }
  return renamed
}

function ownReasons(before: Model, after: Model, delta: Delta): string[] {
  const renamed = renamedColumns(before, after, delta)
  const newNames = new Set(renamed.values())
  const changed = delta.changed.filter((name) => name !== '*')
  const added = delta.added.filter((name) => !newNames.has(name))
  const removed = delta.removed.filter((name) => !renamed.has(name))
  const reasons = [
    before.kind.name !== after.kind.name && `its kind changed from ${before.kind.name} to ${after.kind.name}`,
    before.stamp !== after.stamp ? 'its stamp changed' : delta.rows && 'which rows it has may change',
    changed.length > 0 && `${columnsNamed(changed)} changed`,
    delta.changed.includes('*') && 'the columns that it takes with * may change',
    renamed.size > 0 && `${columnsNamed([...renamed].map(([old, now]) => `${old} (now ${now})`))} renamed`,
    added.length > 0 && `${columnsNamed(added)} added`,
    removed.length > 0 && `${columnsNamed(removed)} removed`,
    delta.order && !delta.rows && 'the order of its rows changed',
  ].filter((reason) => reason !== false)
  if (reasons.length > 0) return reasons
  const moved = after.columns.some(({ name }, i) => name !== before.columns[i]?.name)
  if (moved || before.layoutHash !== after.layoutHash) return ['the order of its columns changed']
  return ['how it is stored, or a statement beside its query, changed']
}

/** What a model reads of one parent that has changed. */
function reasonsFrom(parent: Model, delta: Delta, reads: ReadonlySet<Read>): string[] {
  const prefix = `${parent.key}/`
  const read = (names: readonly string[]) =>
    names.filter((name) => reads.has(prefix + name)).map((name) => `${parent.name}.${name}`)
  const known = new Set([...parent.columns.map(({ name }) => name), ...delta.removed, '', '/', '*'])
  const assumed = delta.changed.includes('*')
    ? [...reads].flatMap((one) => (one.startsWith(prefix) ? one.slice(prefix.length) : []))
    : []
  const uses = read([...delta.changed, ...assumed.filter((name) => !known.has(name))])
  const [gains, loses] = [read(delta.added), read(delta.removed)]
  return [
    delta.rows && `the rows of ${parent.name} may change`,
    !delta.rows && uses.length > 0 && `it reads ${listed(uses)}`,
    !delta.rows && delta.order && reads.has(`${prefix}/`) && `it takes the rows of ${parent.name} in their order`,
    gains.length > 0 && `it takes in ${listed(gains)}`,
    loses.length > 0 && `it loses ${listed(loses)}`,
  ].filter((reason) => reason !== false)
}

function inheritedReasons(before: Model, after: Model, deltas: ReadonlyMap<string, Delta>, models: Models): string[] {
  const reads = new Set(
    [before, after].flatMap((model) => [...model.rowReads, ...model.columns.flatMap((column) => column.reads)]),
  )
  // A star over columns that are not known reads them all.
  if (after.restHash) for (const key of after.parents) reads.add(`${key}/*`)
  return after.parents.flatMap((key) => {
    const [parent, delta] = [models.get(key), deltas.get(key)]
    return parent && delta ? reasonsFrom(parent, delta, reads) : []
  })
}

/** Why a model that nobody edited has a new version, when no column that it is seen to read has changed. */
function unseenReasons(before: Model, after: Model, deltas: ReadonlyMap<string, Delta>, models: Models): string[] {
  const delta = deltaOf(before, after)
  const parents = after.parents.filter((key) => deltas.has(key)).map((key) => models.get(key)?.name ?? key)
  const differs = delta.rows || delta.changed.length > 0
  return differs && parents.length > 0
    ? [`it may read any column of ${listed(parents)}, by name or by position`]
    : ownReasons(before, after, delta)
}

const METADATA = {
  audits: 'audits',
  grants: 'grants',
  signals: 'signals',
  project: 'project',
  cron: 'cron',
  cronZone: 'cron_tz',
  start: 'start',
  end: 'end',
  owner: 'owner',
  tags: 'tags',
  description: 'description',
  columnDescriptions: 'column descriptions',
  incremental: 'settings of its kind',
  metadata: 'other properties',
  file: 'file',
} as const

function metadataReasons(before: Model, after: Model): string[] {
  const changed = Object.entries(METADATA).filter(
    ([key]) =>
      JSON.stringify(before[key as keyof typeof METADATA]) !== JSON.stringify(after[key as keyof typeof METADATA]),
  )
  return [
    changed.length > 0
      ? `its ${listed(changed.map(([, label]) => label))} changed`
      : before.source.text === after.source.text
        ? 'a macro or a variable that it uses changed, and its rows did not'
        : 'its text changed, and its rows did not',
  ]
}

/** Whether a model's own table or view has no successor under its name. A view that is left behind for readers is none. */
const lacksIn = (others: Models, model: Model): boolean => {
  const other = others.get(model.key)
  return hasObject(model) && (!other || (isStored(model) && !isStored(other)))
}

/** For each model that is an earlier one under a new name, the key that it had. */
export function findRenames(before: Models, after: Models): Map<string, string> {
  const gone = new Map(
    [...before.values()].filter((model) => lacksIn(after, model)).map(({ version, key }) => [version, key]),
  )
  const renames = new Map<string, string>()
  for (const model of gone.size > 0 ? after.values() : []) {
    const old = lacksIn(before, model) ? gone.get(model.version) : undefined
    if (old !== undefined && gone.delete(model.version)) renames.set(model.key, old)
  }
  return renames
}

/** A model's file, followed by the TypeScript that it uses where that differs from the other side's. */
function textOf({ source }: Model, other: Model | undefined): string {
  const codeOf = (of: Model['source']) => [...(of.library ?? []), ...(of.program ? [of.program.module] : [])]
  const edited = source.text !== other?.source.text
  const same = new Set(other && codeOf(other.source).map(({ hash }) => hash))
  const code = codeOf(source).filter(
    (module) => !same.has(module.hash) && !(edited && module === source.program?.module),
  )
  return [source.text, ...code.map(({ text }) => text)].join('\n')
}

export function describeChanges(
  before: Models,
  after: Models,
  forwardOnly: ReadonlySet<string>,
): { changes: Change[]; spared: string[] } {
  const renames = findRenames(before, after)
  const deltas = new Map<string, Delta>()
  const changes: Change[] = []
  for (const model of after.values()) {
    const old = before.get(renames.get(model.key) ?? model.key)
    const texts = { model: model.name, before: old && textOf(old, model), after: textOf(model, old) }
    if (!old) changes.push({ model: model.name, change: 'added', reasons: [] })
    else if (renames.has(model.key))
      changes.push({ model: model.name, change: 'renamed', reasons: [`it was ${old.name}, and keeps its table`] })
    else if (old.version === model.version) {
      if (old.ownHash !== model.ownHash)
        changes.push({ ...texts, change: 'metadata', reasons: metadataReasons(old, model) })
      else if (!describedAlike(old, model))
        changes.push({ model: model.name, change: 'metadata', reasons: ['a description that it inherits changed'] })
    } else {
      const delta = deltaOf(old, model)
      const inherited = inheritedReasons(old, model, deltas, after)
      deltas.set(model.key, delta)
      const direct = old.ownHash !== model.ownHash
      const verdict = {
        breaking: delta.rows || delta.changed.length + delta.removed.length > 0,
        forwardOnly: forwardOnly.has(model.key) || undefined,
        columns: { added: delta.added, changed: delta.changed, removed: delta.removed },
      }
      const reasons = direct
        ? [...ownReasons(old, model, delta), ...inherited]
        : inherited.length > 0
          ? inherited
          : unseenReasons(old, model, deltas, after)
      changes.push(
        direct
          ? { ...texts, change: 'direct', ...verdict, reasons }
          : { model: model.name, change: 'indirect', ...verdict, reasons },
      )
    }
  }
  const renamed = new Set(renames.values())
  for (const { key, name } of before.values())
    if (!after.has(key) && !renamed.has(key)) changes.push({ model: name, change: 'removed', reasons: [] })
  const spared = [...withDescendants(deltas.keys(), after)].flatMap((key) => {
    const model = after.get(key)
    return model && !deltas.has(key) && before.has(key) && hasObject(model) ? model.name : []
  })
  return { changes, spared }
}

/** Why each model that a plan spares keeps its version, by name. */
export function whySpared(
  { changes, spared }: Pick<Plan, 'changes' | 'spared'>,
  all: Iterable<Model>,
): Map<string, string> {
  const models = new Map(Array.from(all, (model) => [model.key, model]))
  const changed = new Set(changes.flatMap(({ model, columns }) => (columns ? model : [])))
  const wanted = new Set(spared)
  const reasonOf = (model: Model) => {
    const parents = model.parents.flatMap((key) => models.get(key) ?? [])
    const reads = allReads(model)
    const partial = parents
      .filter(({ name }) => changed.has(name))
      .map(({ key, name, columns }) => {
        const read = columns.flatMap((column) => (reads.has(`${key}/${column.name}`) ? column.name : []))
        return `of ${name} it reads ${read.length > 0 ? `only ${listed(read)}` : 'no column'}`
      })
    if (partial.length > 0) return partial.join('; ')
    const kept = parents.flatMap(({ name }) => (wanted.has(name) ? name : []))
    return kept.length > 0
      ? `it reads ${listed(kept)}, which ${kept.length > 1 ? 'are' : 'is'} spared`
      : 'it reads nothing that changed'
  }
  return new Map(
    [...models.values()].flatMap((model) => (wanted.has(model.name) ? [[model.name, reasonOf(model)]] : [])),
  )
}
