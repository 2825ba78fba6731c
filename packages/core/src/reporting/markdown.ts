import type { Diagnostic } from '@weft/sql'
import type { Rows } from '../adapter.ts'
import type { CheckedPlan } from '../api/checked-plan.ts'
import type { ApplyResult } from '../execute/events.ts'
import { markdownText } from '../markdown-text.ts'
import { listed } from '../plan/changes.ts'
import { type Change, hasWork, type Plan } from '../plan/plan.ts'
import { backfillText, CHANGE_TITLES, plural, scanText, stepText, workText } from '../plan/wording.ts'
import type { TableDiffResult } from '../tools/diff/table-diff.ts'

/** What a reviewer is shown of a change. */
export interface Review extends Partial<CheckedPlan> {
  /** Markdown that comes first, and is never cut. */
  readonly lead?: string
  /** What kept it from being planned, built or compared. */
  readonly faults?: readonly Diagnostic[]
  /** The plan that built it in an environment of its own, and what came of that. */
  readonly trial?: { readonly plan: Plan; readonly result: ApplyResult }
  readonly diff?: TableDiffResult
}

/** GitHub's limit on a comment, which is the smallest of the hosts'. */
export const MARKDOWN_BYTES = 65_536
const MOST_ROWS = 200
const LONGEST_TEXT = 400

const text = (given = ''): string =>
  markdownText(given.length > LONGEST_TEXT ? `${given.slice(0, LONGEST_TEXT).replace(/\p{Cs}$/u, '')}…` : given)

/** Writes a review with at most `most` rows in any list. Only a cell goes through `text`, so all that users wrote is in cells. */
class Writer {
  constructor(private readonly most: number) {}

  private table(header: readonly string[], rows: readonly (readonly (string | number | undefined)[])[]): string {
    const line = (cells: readonly unknown[]) => `| ${cells.map((cell) => text(String(cell ?? ''))).join(' | ')} |`
    const shown = rows.slice(0, this.most)
    const more =
      rows.length > shown.length
        ? `\n\n${plural(rows.length - shown.length, 'more row is', 'more rows are')} left out.`
        : ''
    return [line(header), `|${' --- |'.repeat(header.length)}`, ...shown.map(line)].join('\n') + more
  }

  private section(title: string, header: readonly string[], rows: Parameters<Writer['table']>[1]): string[] {
    return rows.length > 0 ? [`### ${title}`, this.table(header, rows)] : []
  }

  problems({ faults = [], lint, tests = [], trial }: Review): string[] {
    const place = ({ file, position }: Pick<Diagnostic, 'file' | 'position'>) =>
      [file, position?.line].filter(Boolean).join(':')
    const said = ({ message, hint }: Pick<Diagnostic, 'message' | 'hint'>) => [message, hint].filter(Boolean).join(' ')
    const { failures = [], warnings = [] } = trial?.result ?? {}
    return this.section(
      'Problems',
      ['What', 'Where', 'Why'],
      [
        ...faults.map((fault) => ['Error', place(fault), said(fault)]),
        ...tests.flatMap(({ name, file, line, status, problems }) =>
          status === 'failed'
            ? [[`The unit test ${name} failed`, `${file}:${line}`, problems.map(said).join(' ')]]
            : [],
        ),
        ...failures.map((one) => [`${stepText(one.step, trial?.plan.zone)} failed`, place(one), said(one)]),
        ...(lint?.violations ?? []).map((one) => [`Lint ${one.severity}: ${one.code}`, place(one), said(one)]),
        ...warnings.map(({ model, audit, args, found }) => [
          'Warning',
          model,
          `The audit ${audit}${args} found ${found}.`,
        ]),
      ],
    )
  }

  plan(plan: Plan, trial: Plan | undefined): string[] {
    const { changes, spared, exposures = [], notices, environment } = plan
    if (!hasWork(plan)) return [`Nothing changes in ${text(environment)}.`]
    const columnsOf = ({ columns }: Change) =>
      Object.entries(columns ?? {}).flatMap(([how, names]) => (names.length > 0 ? `${how}: ${listed(names, 12)}` : []))
    const verdictOf = ({ change, breaking, forwardOnly }: Change) =>
      [
        CHANGE_TITLES[change],
        breaking !== undefined && (breaking ? 'breaking' : 'non-breaking'),
        forwardOnly && 'forward-only',
      ]
        .filter(Boolean)
        .join(', ')
    const rank = ({ change }: Change) =>
      ['removed', 'direct', 'renamed', 'added', 'indirect', 'metadata'].indexOf(change)
    const stages = [...(trial ? [trial] : []), plan]
    const costs = stages.flatMap(({ scan, environment }) => (scan ? `In ${text(environment)}: ${scanText(scan)}` : []))
    const kept =
      spared.length > 0
        ? ` ${plural(spared.length, 'model is', 'models are')} spared: nothing that they read has changed.`
        : ' No model is spared.'
    return [
      `**${plural(changes.length, 'model changes', 'models change')} in ${text(environment)}.**${kept} ${workText(plan)}`,
      ...this.section(
        'Changes',
        ['Model', 'Change', 'Columns', 'Why'],
        changes
          .toSorted((a, b) => rank(a) - rank(b))
          .map((one) => [one.model, verdictOf(one), columnsOf(one).join('; '), one.reasons.join('; ')]),
      ),
      ...this.section(
        'Exposures affected',
        ['Exposure', 'Owner', 'Why'],
        exposures.map(({ name, owner, breaks, reasons }) => [
          name,
          owner,
          `${breaks ? 'It breaks: ' : ''}${reasons.join('; ')}`,
        ]),
      ),
      ...this.section(
        'Backfill',
        ['Model', 'In', 'What', 'Why'],
        stages.flatMap(({ backfills, environment, zone }) =>
          backfills.map((one) => [one.model, environment, backfillText(one, zone), one.reason]),
        ),
      ),
      ...costs,
      ...this.section(
        'Notes',
        ['Note'],
        notices.map((notice) => [notice]),
      ),
    ]
  }

  private sample(title: string, rows: Rows | undefined): string[] {
    const cell = (value: unknown) =>
      typeof value === 'string' ? value : value === null ? 'NULL' : JSON.stringify(value)
    return rows
      ? [
          text(title),
          this.table(
            rows.columns.slice(0, this.most).map(({ name }) => name),
            rows.rows.map((row) => row.slice(0, this.most).map(cell)),
          ),
        ]
      : []
  }

  diff({ source, target, diffs, notices }: TableDiffResult): string[] {
    const rows = diffs.map(({ model, same, changed, columns, ...sides }) => [
      ...[
        model,
        sides.source.rows,
        sides.target.rows,
        same,
        sides.keys.length > 0 ? changed : 'no key',
        sides.source.only,
        sides.target.only,
      ],
      listed(
        columns.flatMap(({ name, changed }) => (changed > 0 ? `${name} (${changed})` : [])),
        8,
      ),
    ])
    return [
      ...this.section(
        `Data diff of ${text(target)} against ${text(source)}`,
        ['Model', 'Rows before', 'Rows after', 'Same', 'Changed', 'Gone', 'New', 'Columns that differ'],
        rows,
      ),
      ...notices.slice(0, this.most).map((notice) => text(notice)),
      ...diffs
        .slice(0, this.most)
        .flatMap(({ model, sample }) => [
          ...this.sample(`Changed in ${model} (s is before, t is after):`, sample.changed),
          ...this.sample(`Gone from ${model}:`, sample.sourceOnly),
          ...this.sample(`New in ${model}:`, sample.targetOnly),
        ]),
    ]
  }
}

/** A review in Markdown. Its lists are shortened until it fits in `bytes`. */
export function reviewMarkdown(review: Review, bytes = MARKDOWN_BYTES): string {
  const { lead = '## Weft', proposal, trial, diff, tests = [] } = review
  const passed = tests.filter(({ status }) => status === 'passed').length
  for (let most = MOST_ROWS; ; most = Math.floor(most * 0.7)) {
    const writer = new Writer(most)
    const markdown = [
      lead,
      ...writer.problems(review),
      ...(proposal ? writer.plan(proposal.plan, trial?.plan) : []),
      ...(diff ? writer.diff(diff) : []),
      ...(passed > 0 ? [`${plural(passed, 'unit test')} passed.`] : []),
    ].join('\n\n')
    if (Buffer.byteLength(markdown) <= bytes || most === 0) return markdown
  }
}
