// How a plan is put into words, for the terminal, the web pages and the bot alike.
import { formatRange, formatRanges } from '../time/format-time.ts'
import { listed } from './changes.ts'
import type { Backfill, Change, Plan, Step } from './plan.ts'

const BYTE_UNITS = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB']

export const CHANGE_TITLES: Readonly<Record<Change['change'], string>> = {
  added: 'Added',
  removed: 'Removed',
  renamed: 'Renamed',
  direct: 'Directly modified',
  indirect: 'Indirectly modified',
  metadata: 'Metadata changed',
}

export const STEP_VERBS: Readonly<Record<Step['action'], string>> = {
  build: 'built',
  fill: 'filled',
  view: 'view',
  copy: 'copied',
  alter: 'altered',
  rewind: 'rewound',
  create: 'created',
  audit: 'audited',
  record: 'recorded',
}

export const plural = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`

export const stepText = ({ model, range }: Step, zone: string | undefined): string =>
  range ? `${model} ${formatRange(range, zone)}` : model

export const backfillText = ({ ranges, batches }: Backfill, zone: string | undefined): string =>
  `${ranges ? listed(formatRanges(ranges, zone), 3) : 'whole table'}${batches > 1 ? `, in ${batches} batches` : ''}`

export function workText({ steps, promotion }: Plan): string {
  const count = (...actions: readonly string[]) =>
    new Set(steps.filter(({ action }) => actions.includes(action)).map(({ model }) => model)).size
  const work = [
    count('build', 'fill') > 0 ? `build ${plural(count('build', 'fill'), 'table')}` : 'build nothing',
    count('copy') > 0 && `copy ${plural(count('copy'), 'table')}`,
    count('alter') > 0 && `alter ${plural(count('alter'), 'table')}`,
    count('rewind') > 0 && `rewind ${plural(count('rewind'), 'table')}`,
    count('audit') > 0 && `audit ${plural(count('audit'), 'model')}`,
    promotion && promotion.views.length > 0 && `update ${plural(promotion.views.length, 'view')}`,
  ]
  return `This will ${listed(work.flatMap((part) => part || []))}.`
}

export function scanText({ bytes, queries, unknown }: NonNullable<Plan['scan']>): string {
  if (unknown === queries) return 'What its queries would scan cannot be told before their parents are built.'
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), BYTE_UNITS.length - 1)
  const size = `${Number((bytes / 1024 ** power).toFixed(1))} ${BYTE_UNITS[power]}`
  return unknown > 0
    ? `Its queries would scan at least ${size}. Dry runs cannot tell yet for ${unknown} of ${queries}.`
    : `Its queries would scan ${size}, by dry runs.`
}
