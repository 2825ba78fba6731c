import {
  backfillText,
  CHANGE_TITLES,
  type Change,
  formatRange,
  hasWork,
  listed,
  type Operation,
  type Plan,
  scanText,
  withoutMarkers,
  workText,
} from '@weft/core'
import { exposureLine } from './exposures.ts'
import { bold, cyan, dim, green, harmless, indent, print, red, yellow } from './terminal.ts'

export interface ShowOptions {
  readonly diff: boolean
  readonly verbose?: boolean
}

/** Lists that need no review are cut here. Edits and their consequences never are. */
const MOST_LISTED = 25

function section(title: string, lines: readonly string[], count: number, cut: boolean): void {
  if (count === 0) return
  const shown =
    cut && lines.length > MOST_LISTED
      ? [...lines.slice(0, MOST_LISTED), dim(`and ${lines.length - MOST_LISTED} more (-v lists them)`)]
      : lines
  print(`\n${bold(title)} ${dim(`(${count})`)}\n${indent(shown.join('\n'), 2)}`)
}

async function diffLines(before: string, after: string): Promise<string[]> {
  const { structuredPatch } = await import('diff')
  const [old, now] = [before, after].map((text) => `${text.replace(/\r\n?/g, '\n').trimEnd()}\n`)
  return structuredPatch('', '', old ?? '', now ?? '', '', '', { context: 2 }).hunks.flatMap(
    ({ oldStart, oldLines, newStart, newLines, lines }) => [
      cyan(`@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`),
      ...lines.map((line) => (line.startsWith('+') ? green : line.startsWith('-') ? red : dim)(harmless(line))),
    ],
  )
}

async function changeText(
  { model, change, breaking, forwardOnly, reasons, before, after }: Change,
  { diff }: ShowOptions,
): Promise<string> {
  const verdict =
    breaking === undefined
      ? ''
      : ` (${breaking ? red('breaking') : green('non-breaking')}${forwardOnly ? ', forward-only' : ''})`
  const name =
    change === 'added'
      ? green(model)
      : change === 'removed'
        ? red(model)
        : change === 'indirect'
          ? yellow(model)
          : cyan(model)
  const lines = diff && before !== undefined && after !== undefined ? await diffLines(before, after) : []
  return [
    `${name}${verdict}${reasons.length > 0 ? `: ${reasons.join('; ')}` : ''}`,
    ...lines.map((line) => `  ${line}`),
  ].join('\n')
}

export async function showChanges(
  { changes, spared }: Pick<Plan, 'changes' | 'spared'>,
  options: ShowOptions,
): Promise<void> {
  for (const [kind, title] of Object.entries(CHANGE_TITLES)) {
    const texts = await Promise.all(
      changes.filter(({ change }) => change === kind).map((change) => changeText(change, options)),
    )
    section(title, texts, texts.length, kind === 'added' && !options.verbose)
  }
  const names = options.verbose ? spared : [listed(spared, 8)]
  section('Spared, since they read nothing that changed', names.map(dim), spared.length, false)
}

export function showBackfills(title: string, { backfills, zone }: Plan, verbose: boolean | undefined): void {
  const width = Math.min(
    backfills.reduce((widest, { model }) => Math.max(widest, model.length), 0),
    50,
  )
  const lines = backfills.map(
    (one) => `${one.model.padEnd(width)}  ${backfillText(one, zone)} ${dim(`(${one.reason})`)}`,
  )
  section(title, lines, lines.length, !verbose)
}

export async function showPlan(plan: Plan, options: ShowOptions): Promise<void> {
  const { environment, revision, comparedWith, notices } = plan
  if (!hasWork(plan)) {
    print(revision > 0 ? `No changes: ${environment} is up to date.` : 'No changes.')
    for (const notice of notices) print(notice)
    return
  }
  const origin = revision > 0 ? `revision ${revision}` : comparedWith ? `new, from ${comparedWith}` : 'new'
  print(`\n${bold(`Plan for ${environment}`)} ${dim(`(${origin})`)}`)
  await showChanges(plan, options)
  const exposures = plan.exposures?.map(exposureLine) ?? []
  section('Exposures affected', exposures, exposures.length, false)
  showBackfills('Backfill', plan, options.verbose)
  section('Notes', notices, notices.length, !options.verbose)
  print(`\n${workText(plan)}`)
  if (plan.scan) print(scanText(plan.scan))
}

function operationText(operation: Operation): string {
  if ('sql' in operation) return `${operation.sql};`
  if ('check' in operation)
    return `-- ${operation.audit ? `The audit ${operation.audit}` : 'Repeated keys'}: ${operation.tolerance ? 'its rows count toward its thresholds' : 'any row is a failure'}.\n${operation.check};`
  if ('grantsOn' in operation) {
    const wanted = operation.wanted.map(({ privilege, grantee }) => `${privilege} to ${JSON.stringify(grantee)}`)
    return `-- On ${operation.grantsOn.schema}.${operation.grantsOn.name}, grant ${wanted.join(', ') || 'nothing'}, and revoke all else.`
  }
  if ('create' in operation)
    return `-- Create ${operation.create.name}, partitioned as the types allow, from:\n${operation.query};`
  if ('copyPartitionsOf' in operation)
    return `-- Copy each partition of ${operation.copyPartitionsOf.name} into ${operation.to.name}.`
  if ('loadRows' in operation) return `-- Run the model's code, and load its rows into ${operation.loadRows}.`
  return 'align' in operation
    ? `-- Alter ${operation.align.name} to have the columns of:\n${operation.query};`
    : `-- Load the seed into ${operation.loadSeed.name}.`
}

export function showSql({ before, schemas, steps, promotion, after, zone }: Plan): void {
  const block = (title: string, lines: readonly string[]) =>
    lines.length > 0 && print(`\n${bold(`-- ${title}`)}\n${harmless(withoutMarkers(lines.join('\n')))}`)
  const terminated = (statements: readonly string[]) => statements.map((sql) => `${sql};`)
  block('First', terminated([...before, ...schemas]))
  for (const { model, action, range, operations } of steps)
    block(`${model}: ${action}${range ? ` ${formatRange(range, zone)}` : ''}`, operations.map(operationText))
  for (const { model, lost, purged, differs } of promotion?.comparisons ?? [])
    block(
      `${model}: compare with the table that it replaces`,
      terminated([lost ?? [], purged ?? [], differs.map(({ sql }) => sql)].flat()),
    )
  const views = promotion?.views ?? []
  block(
    'Promote',
    terminated([...views.flatMap(({ statements }) => statements), ...views.flatMap(({ virtual = [] }) => virtual)]),
  )
  block('Grant', (promotion?.grants ?? []).map(operationText))
  block('Last', terminated(after))
}
