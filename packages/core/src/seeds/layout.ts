import { didYouMean } from '@weft/sql'
import type { Options } from 'csv-parse'
import { WeftError } from '../errors.ts'
import { type CsvRecord, headOf, type Padding, parserOptions, recordsOf, textOf, unescaped } from './csv-records.ts'
import { badSeed, looseName, type SeedFile } from './seed-file.ts'

/** How a file is cut into fields, and where its table starts. */
export interface Layout {
  readonly delimiter: string
  readonly options: Options
  readonly header: CsvRecord
  /** The table stands between the backticks that mark code in Markdown. */
  readonly isFenced: boolean
}

interface Reading extends Layout {
  /** How much like a table the file looks when it is read this way. */
  readonly score: number
  /** The first row might be the header of one column, and not a title. */
  readonly isDoubtful: boolean
  readonly sample: readonly CsvRecord[]
}

const DELIMITERS = [',', ';', '\t', '|']
const SAMPLE_ROWS = 100
const MAX_TITLE_ROWS = 20
/** Excel's first line, which names the delimiter. */
const SEPARATOR_LINE = /^"?sep=(.)"?\r?\n/i

const FENCE = /^```\w*\s*$/

const isFilled = (field: string) => field.trim() !== ''
const isNumeric = (field: string) => /^\s*[-+]?\d[\d.,:/ -]*$/.test(field)
const widthOf = ({ fields }: CsvRecord) => fields.findLastIndex(isFilled) + 1

function isData({ settings }: SeedFile, { fields: [first = ''] }: CsvRecord, isFenced: boolean): boolean {
  return !(settings?.comment && first.trimStart().startsWith(settings.comment)) && !(isFenced && FENCE.test(first))
}

async function sampleOf(seed: SeedFile, head: string, options: Options): Promise<CsvRecord[]> {
  const sample: CsvRecord[] = []
  const to = SAMPLE_ROWS + (seed.settings?.skiprows ?? 0)
  try {
    for await (const batch of recordsOf(seed, [head], { ...options, to })) sample.push(...batch)
  } catch (error) {
    // The head may end inside a quoted value. A real fault is met again when the rows are read.
    if (!(error instanceof WeftError)) throw error
  }
  return sample
}

function declaredNamesIn(seed: SeedFile, { fields }: CsvRecord): number {
  const names = new Set(fields.map(looseName))
  return (seed.columns ?? seed.possibleColumns)?.filter(({ name }) => names.has(looseName(name))).length ?? 0
}

/** A row of a few labels, each over a group of columns, with a full header and then numbers below it. */
function isGroupRow([first, second, ...body]: readonly CsvRecord[]): boolean {
  if (!first || !second || body.length === 0) return false
  const names = second.fields.slice(0, widthOf(second))
  const isHeader = names.every((name) => isFilled(name) && !/^\W*\d/.test(name)) && new Set(names).size === names.length
  const isOverNumbers = (i: number) =>
    !isFilled(first.fields[i] ?? '') && body.every(({ fields }) => isNumeric(fields[i] ?? ''))
  return isHeader && first.fields.filter(isFilled).length <= names.length / 2 && names.some((_, i) => isOverNumbers(i))
}

/** A title is a lone cell, or is narrower than the table and set apart from it by an empty line. */
function headerIndex(seed: SeedFile, rows: readonly CsvRecord[]): number {
  if (seed.settings?.skiprows !== undefined) return 0
  const top = rows.slice(0, MAX_TITLE_ROWS + 1)
  const matches = top.map((row) => declaredNamesIn(seed, row))
  if (Math.max(...matches) > 0) return matches.indexOf(Math.max(...matches))
  const filled = top.map(({ fields }) => fields.filter(isFilled).length)
  const index = top.findIndex((row, i) => {
    const above = filled.slice(0, i)
    if (i === 0 || above.some((count) => count >= (filled[i] ?? 0)) || row.fields.some(isNumeric)) return false
    const isSetApart = row.line > (top[i - 1]?.line ?? 0) + 1
    const below = rows.slice(i + 1)
    if (below.filter(({ fields }) => fields.length >= widthOf(row)).length <= below.length / 2) return false
    return (isSetApart || above.every((count) => count === 1)) && rows.every((other) => widthOf(other) <= widthOf(row))
  })
  return index < 0 && isGroupRow(rows) ? 1 : Math.max(index, 0)
}

async function readingWith(seed: SeedFile, head: string, delimiter: string, padding: Padding) {
  const options = parserOptions(seed, delimiter, padding)
  const { names, skiprows } = seed.settings ?? {}
  const isFenced = skiprows === undefined && FENCE.test(head.split('\n', 1)[0] ?? '')
  const skipped = skiprows ?? (isFenced || SEPARATOR_LINE.test(head) ? 1 : 0)
  const sample = (await sampleOf(seed, head, options)).filter(
    (row) => row.line > skipped && isData(seed, row, isFenced),
  )
  const rows = Array.isArray(names) ? [{ line: skipped, fields: names }, ...sample] : sample
  const index = names ? 0 : headerIndex(seed, rows)
  const [header, title, body] = [rows[index], rows[index - 1], rows.slice(index + 1)]
  if (!header) return undefined
  const width = widthOf(header)
  const fitting = body.filter((row) => row.fields.length >= width && widthOf(row) <= width).length
  const fit = (fitting + 1) / (body.length + 1)
  const declared = declaredNamesIn(seed, header)
  const isDoubtful =
    title !== undefined &&
    declared === 0 &&
    title.fields.length === 1 &&
    title.line + 1 === header.line &&
    !body.some(({ fields }) => fields.some(isNumeric))
  const tieBreak = (title ? 0 : 0.01) + width / 1e6
  const score = 4 * declared + (width > 1 ? (isDoubtful ? 0 : 1) + fit + tieBreak : 0)
  return { delimiter, options, header, isFenced, score, isDoubtful, sample: body } satisfies Reading
}

/** Spaces are padding if the header has them after each delimiter and most values do too, and perhaps before it as well. */
function paddingOf({ header, sample }: Reading): Padding | undefined {
  const later = ({ fields }: CsvRecord) => fields.slice(1).filter(isFilled)
  const isSpaced = (field: string) => field.startsWith(' ')
  const values = sample.flatMap(later)
  const isPadded = later(header).every(isSpaced) && values.filter(isSpaced).length > values.length / 2
  return isPadded ? { ltrim: true, rtrim: header.fields.slice(0, -1).some((name) => /\S +$/.test(name)) } : undefined
}

export async function layoutOf(seed: SeedFile): Promise<Layout> {
  const { delimiter, skipinitialspace } = seed.settings ?? {}
  const head = await headOf(seed)
  const given = delimiter ? unescaped(delimiter) : SEPARATOR_LINE.exec(head)?.[1]
  let best: Reading | undefined
  for (const candidate of given ? [given] : DELIMITERS.filter((mark) => mark === ',' || head.includes(mark))) {
    const reading = await readingWith(seed, head, candidate, { ltrim: skipinitialspace ?? false })
    if (reading && reading.score > (best?.score ?? -1)) best = reading
  }
  if (!best) throw badSeed(seed, 'The file has no header.', 'Start it with a row of column names.', 1)
  const padding = skipinitialspace === undefined && paddingOf(best)
  if (padding) best = (await readingWith(seed, head, best.delimiter, padding)) ?? best
  if (!best.isDoubtful) return best
  const { line } = best.header
  const hint = `Declare the model's columns, or set csv_settings (skiprows = ${line - 1}) if this row is the header and 0 if not.`
  throw badSeed(seed, 'This row could be the header, below a title, or a value with an unquoted delimiter.', hint, line)
}

/** The records between the header and the footer, in batches. */
export async function* bodyOf(seed: SeedFile, { options, header, isFenced }: Layout): AsyncGenerator<CsvRecord[]> {
  const footer = seed.settings?.skipfooter ?? 0
  let held: CsvRecord[] = []
  const keptWidth = seed.settings?.keep_empty_rows ? header.fields.length : undefined
  for await (const batch of recordsOf(seed, textOf(seed), options, keptWidth)) {
    const rows = held.concat(batch.filter((row) => row.line > header.line && isData(seed, row, isFenced)))
    held = rows.splice(Math.max(rows.length - footer, 0))
    yield rows
  }
}

/** The field that each name reads. An exact match wins over a loose one. */
export function fieldIndexes(seed: SeedFile, { header }: Layout, names: readonly string[]): number[] {
  const written = header.fields.map((field) => field.trim())
  const lookups = [(name: string) => name.toLowerCase(), looseName].map((spell) => {
    const indexes = new Map<string, number[]>()
    for (const [index, name] of written.entries())
      indexes.set(spell(name), [...(indexes.get(spell(name)) ?? []), index])
    return (name: string) => indexes.get(spell(name))
  })
  const faults: WeftError[] = []
  const found = names.map((name) => {
    const alike = lookups.map((lookup) => lookup(name)).find(Boolean) ?? []
    const exact = alike.filter((index) => written[index] === name)
    const [index, second] = exact.length > 0 ? exact : alike
    if (second !== undefined) {
      faults.push(badSeed(seed, `The header has ${name} twice.`, 'Rename one of them.', header.line, second + 1))
    } else if (index === undefined) {
      const hint = didYouMean(name, written, "Add it to the file, or remove it from the model's columns.")
      faults.push(badSeed(seed, `The header has no column ${name}.`, hint, header.line))
    }
    return index ?? 0
  })
  if (faults.length > 0) throw new WeftError(faults.flatMap(({ diagnostics }) => diagnostics))
  return found
}

/** A delimiter that Weft had to find marks a spreadsheet's export, whose numbers and dates may follow its locale. */
export function mayBeLocalised({ settings }: SeedFile, { delimiter }: Layout): boolean {
  return settings?.delimiter === undefined && delimiter !== ','
}
