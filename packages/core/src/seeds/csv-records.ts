import { createReadStream } from 'node:fs'
import { pipeline } from 'node:stream'
import type { Options } from 'csv-parse'
import { errorCode, unreadable } from '../files/read-text.ts'
import { badSeed, type SeedFile } from './seed-file.ts'

export interface CsvRecord {
  readonly line: number
  readonly fields: readonly string[]
}

/** The sides of each field on which spaces only line the columns up. */
export type Padding = Pick<Options, 'ltrim' | 'rtrim'>

const MAX_ROW_MEGABYTES = 64
const LINE_BREAK = /\r\n?|\n/g
const ESCAPES: Readonly<Record<string, string>> = { '\\t': '\t', '\\n': '\n', '\\r': '\r', '\\\\': '\\' }

/** In most dialects, '\t' is a backslash and a letter. */
export function unescaped(setting: string): string {
  return setting.replace(/\\[tnr\\]/g, (sequence) => ESCAPES[sequence] ?? sequence)
}

function wrongEncoding(seed: SeedFile) {
  const hint = "Save it as UTF-8, or name its encoding, as in csv_settings (encoding = 'windows-1252') or 'utf-16'."
  return badSeed(seed, `The file is not ${seed.settings?.encoding ?? 'UTF-8'} text.`, hint)
}

/** The file's text, in pieces. */
export async function* textOf(seed: SeedFile): AsyncGenerator<string> {
  if (seed.text !== undefined) return yield seed.text
  const encoding = seed.settings?.encoding ?? 'utf-8'
  // Projects hold Python's names for encodings.
  const label = encoding
    .replace(/[-_]sig$/i, '')
    .replace(/(?<=latin)[-_]|(?<=16)[-_]/i, '')
    .replace(/(?<!shift)_/gi, '-')
  try {
    const decoder = new TextDecoder(label, { fatal: true })
    for await (const bytes of createReadStream(seed.path)) yield decoder.decode(bytes, { stream: true })
    yield decoder.decode()
  } catch (error) {
    if (errorCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw wrongEncoding(seed)
    if (errorCode(error) !== 'ERR_ENCODING_NOT_SUPPORTED') throw unreadable(error, seed.shownAs ?? seed.path)
    throw badSeed(seed, `The encoding '${encoding}' is not known.`, 'Use a name such as utf-8, utf-16 or windows-1252.')
  }
}

/** The start of the file, which is enough to find its header. */
export async function headOf(seed: SeedFile): Promise<string> {
  let head = ''
  for await (const text of textOf(seed)) {
    head += text
    if (head.length > 2 ** 20 || (head.match(LINE_BREAK)?.length ?? 0) > 100) break
  }
  // UTF-16 with no byte-order mark is valid UTF-8, full of NULs.
  if (head.split('\n', 1)[0]?.includes('\0')) throw wrongEncoding(seed)
  return head
}

export function parserOptions({ settings = {} }: SeedFile, delimiter: string, { ltrim, rtrim }: Padding): Options {
  const quote = settings.quotechar ?? '"'
  const terminator = unescaped(settings.lineterminator ?? '\n')
  return {
    delimiter,
    quote,
    escape: settings.escapechar ? unescaped(settings.escapechar) : settings.doublequote === false ? null : quote,
    record_delimiter: [...new Set(['\r\n', '\n', '\r', terminator])].filter(Boolean),
    ltrim,
    rtrim,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: MAX_ROW_MEGABYTES * 2 ** 20,
  }
}

/** The parser lets a quote that is never closed run on to one that opens a later value, and loses the rows between. */
function hasRunOn(field: string, { quote, delimiter }: Options): boolean {
  const [before, inside = '', after = ''] = field.split(String(quote), 3)
  const endsField = inside.endsWith(String(delimiter)) || /[\r\n]$/.test(inside)
  return before === '' && endsField && /[\r\n]/.test(inside) && /^\S/.test(after)
}

function unclosedQuote(seed: SeedFile, line: number) {
  const hint = 'Close each quoted value, and double a quote inside one, or set escapechar in csv_settings.'
  return badSeed(seed, 'A quote in this row is not closed where its value ends.', hint, line)
}

/** The records of `text` in batches, without the empty rows, unless they have `keptWidth` fields. A line break inside a field becomes `\n`. */
export async function* recordsOf(
  seed: SeedFile,
  text: Iterable<string> | AsyncIterable<string>,
  options: Options,
  keptWidth?: number,
): AsyncGenerator<CsvRecord[]> {
  const { Parser } = await import('csv-parse')
  // Faults are skipped and raised in their turn, because a stream that fails drops the records that it holds.
  let fault: string | undefined
  let recordsBeforeFault = Infinity
  const parser = new Parser({ ...options, skip_records_with_error: true })
  parser.once('skip', (error) => {
    fault = errorCode(error)
    recordsBeforeFault = parser.info.records
    if (fault === 'CSV_MAX_RECORD_SIZE') parser.push(null)
  })
  pipeline(text, parser, () => {})
  let line = 1
  let count = 0
  for await (const first of parser) {
    const batch: CsvRecord[] = []
    for (let fields: string[] | null = first; fields && count < recordsBeforeFault; fields = parser.read()) {
      const start = line++
      count++
      for (let i = 0; i < fields.length; i++) {
        const field = fields[i] ?? ''
        if (!field.includes('\n') && !field.includes('\r')) continue
        if (hasRunOn(field, options)) {
          yield batch
          throw unclosedQuote(seed, start)
        }
        line += field.match(LINE_BREAK)?.length ?? 0
        fields[i] = field.replace(LINE_BREAK, '\n')
      }
      if (fields.length === keptWidth || fields.some((field) => field.trim() !== ''))
        batch.push({ line: start, fields })
    }
    yield batch
    if (count >= recordsBeforeFault) break
  }
  if (fault === undefined) return
  if (fault !== 'CSV_MAX_RECORD_SIZE') throw unclosedQuote(seed, line)
  throw badSeed(
    seed,
    `This row is larger than ${MAX_ROW_MEGABYTES} MB.`,
    'Check that each of its quotes is closed.',
    line,
  )
}
