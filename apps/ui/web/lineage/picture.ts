import type { Entry, Input } from '@weft/core/editing'
import { type Indexed, parentsOf } from '../catalogue/catalogue.ts'

/** More boxes than this cannot be read at once. The nearest are kept. */
const MOST_EACH_WAY = 14

export interface Spot {
  readonly entry: string
  readonly column?: string
}

export interface Line {
  readonly from: Spot
  readonly to: Spot
  readonly role?: Input['role']
  readonly isLit: boolean
}

export interface Box {
  readonly entry: Entry
  /** The columns on the path. */
  readonly lit: ReadonlySet<string>
  /** How many entries that are not drawn it reads, and is read by. */
  readonly hiddenBefore: number
  readonly hiddenAfter: number
}

/** What to draw around an entry, or along a column's path. */
export interface Picture {
  readonly boxes: readonly Box[]
  readonly lines: readonly Line[]
  /** How many entries of the path or the neighbourhood are left out. */
  readonly omitted: number
}

type Step = Spot & Partial<Pick<Input, 'role'>>

const keyOf = ({ entry, column }: Spot) => `${entry}\n${column ?? ''}`

function before({ byId }: Indexed, { entry: id, column }: Spot): readonly Step[] {
  const entry = byId.get(id)
  if (column !== undefined) return entry?.columns.find(({ name }) => name === column)?.inputs ?? []
  return entry ? parentsOf(entry).map((parent) => ({ entry: parent })) : []
}

function after({ readers }: Indexed, spot: Spot): readonly Step[] {
  const isSpot = ({ entry, column, role }: Input) =>
    entry === spot.entry && (column === spot.column || role === 'untraced')
  return (readers.get(spot.entry) ?? []).flatMap(({ id, columns, inputs, type }): Step[] => {
    if (spot.column === undefined) return [{ entry: id }]
    const taking = columns.flatMap(({ name, inputs }) =>
      inputs.filter(isSpot).map(({ role }) => ({ entry: id, column: name, role })),
    )
    const readsWhole = (input: Input) => type === 'exposure' && input.entry === spot.entry && input.column === undefined
    const whole = taking.length > 0 ? undefined : inputs.find((input) => isSpot(input) || readsWhole(input))
    return whole ? [{ entry: id, role: whole.role }] : taking
  })
}

/** Nearest first. A column's path ends where it reaches a whole table. */
function walk(start: Spot, depth: number, stepsFrom: (spot: Spot) => readonly Step[]) {
  const reached = new Map([[keyOf(start), { spot: start, distance: 0 }]])
  const steps: { near: Spot; far: Step }[] = []
  for (const { spot, distance } of reached.values()) {
    if (distance >= depth || (start.column !== undefined && spot.column === undefined)) continue
    for (const far of stepsFrom(spot)) {
      steps.push({ near: spot, far })
      if (!reached.has(keyOf(far))) reached.set(keyOf(far), { spot: far, distance: distance + 1 })
    }
  }
  return { steps, entries: [...new Set(steps.map(({ far }) => far.entry))].filter((id) => id !== start.entry) }
}

export function pictureOf(catalogue: Indexed, start: Spot, depth: number, showsAll: boolean): Picture {
  const isLit = start.column !== undefined
  const reach = isLit ? Number.POSITIVE_INFINITY : depth
  const [up, down] = [
    walk(start, reach, (spot) => before(catalogue, spot)),
    walk(start, reach, (spot) => after(catalogue, spot)),
  ]
  const most = showsAll ? undefined : MOST_EACH_WAY
  const drawn = new Set([start.entry, ...up.entries.slice(0, most), ...down.entries.slice(0, most)])
  const lines = [
    ...up.steps.map(({ near, far }) => ({ from: far, to: near, role: far.role, isLit })),
    ...down.steps.map(({ near, far }) => ({ from: near, to: far, role: far.role, isLit })),
  ].filter(({ from, to }) => drawn.has(from.entry) && drawn.has(to.entry) && from.entry !== to.entry)
  const spots = [start, ...lines.flatMap(({ from, to }) => [from, to])]
  const hidden = (steps: readonly Step[]) => (isLit ? 0 : steps.filter(({ entry }) => !drawn.has(entry)).length)
  const boxes = [...drawn]
    .flatMap((id) => catalogue.byId.get(id) ?? [])
    .map((entry) => ({
      entry,
      lit: new Set(spots.flatMap((spot) => (spot.entry === entry.id && spot.column) || [])),
      hiddenBefore: hidden(before(catalogue, { entry: entry.id })),
      hiddenAfter: hidden(after(catalogue, { entry: entry.id })),
    }))
  return { boxes, lines, omitted: new Set([start.entry, ...up.entries, ...down.entries]).size - drawn.size }
}
