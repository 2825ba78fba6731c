import { type Adoption, formatRanges, formatTimestamp } from '@weft/core'
import type { Conversion, Freshness } from '@weft/dbt'
import { bold, dim, green, harmless, plural, print, red, yellow } from './terminal.ts'

const TOOLS = { dbt: 'dbt', sqlmesh: 'SQLMesh' }

function showLeft(title: string, lines: readonly (readonly [string, string])[]): void {
  if (lines.length > 0) print(`\n${bold(title)}`)
  for (const [name, reason] of lines) print(harmless(`  ${name}: ${reason}`))
}

export function showAdoption({ from, adopted, left, held }: Adoption, zone: string | undefined): void {
  const width = Math.max(0, ...adopted.map(({ model }) => model.length))
  print(
    adopted.length > 0
      ? bold(`To adopt from ${TOOLS[from]}:`)
      : `There is nothing${held > 0 ? ' more' : ` of ${TOOLS[from]}'s`} to adopt.`,
  )
  for (const { model, table, version, ranges } of adopted) {
    const holds = ranges ? `, holding ${formatRanges(ranges, zone).join(' and ') || 'no range'}` : ''
    print(
      `  ${harmless(model.padEnd(width))}  ${dim(harmless(`${table ? `table ${table}` : 'view'} becomes version ${version}${holds}`))}`,
    )
  }
  showLeft(
    'Not adopted:',
    left.map(({ model, reason }) => [model, reason]),
  )
}

export function showConversion({ converted, kept, notes }: Conversion, folder: string): void {
  print(`Wrote ${plural(converted.length, 'native model')} to ${folder}.`)
  showLeft(
    'These stay as dbt, and run there as they do now:',
    kept.map(({ file, reason }) => [file, reason]),
  )
  if (notes.length > 0) print(`\n${harmless(notes.join('\n'))}`)
}

function ageText(milliseconds: number): string {
  const hours = milliseconds / 3_600_000
  return hours < 2
    ? plural(Math.round(hours * 60), 'minute')
    : hours < 48
      ? plural(Math.round(hours), 'hour')
      : plural(Math.round(hours / 24), 'day')
}

export function showFreshness(results: readonly Freshness[]): void {
  const marks = { pass: green('fresh'), warn: yellow('WARN '), error: red('STALE') }
  for (const { source, status, loadedAt, age } of results) {
    const loaded =
      loadedAt === undefined
        ? 'has no rows'
        : `was loaded ${ageText(age ?? 0)} ago, at ${formatTimestamp(loadedAt)} UTC`
    print(`${marks[status]} ${harmless(source)} ${loaded}`)
  }
  if (results.length === 0) print('No source has a freshness.')
}
