import type { Diagnostic } from '@weft/sql'
import type { TextRow } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import type { CsvRecord } from './csv-records.ts'
import { inferFields } from './infer-fields.ts'
import { bodyOf, fieldIndexes, type Layout, layoutOf } from './layout.ts'
import { isWithin, misfit } from './misfit.ts'
import { nullsOf } from './nulls.ts'
import { badSeed, type Field, looseName, type SeedColumn, type SeedFile, type Survey } from './seed-file.ts'
import { configuredStyle, provenStyles } from './styles.ts'
import { AMBIGUOUS, CONVERTERS } from './values.ts'

const MAX_FAULTS = 20

const namesIn = ({ header }: Layout): string[] => [...new Set(header.fields.map((name) => name.trim()).filter(Boolean))]

export const headerOf = async (file: SeedFile): Promise<string[]> => namesIn(await layoutOf(file))

async function fieldsOf(seed: SeedFile, layout: Layout): Promise<Field[]> {
  const { columns, possibleColumns = [], settings } = seed
  if (settings?.decimal !== undefined && !/^[.,]$/.test(settings.decimal)) {
    throw badSeed(seed, 'The decimal of csv_settings is not a decimal mark.', "Set it to '.' or ','.")
  }
  const names = columns?.map(({ name }) => name) ?? namesIn(layout)
  const indexes = fieldIndexes(seed, layout, names)
  if (columns) return columns.map((column, i) => ({ ...column, index: indexes[i] ?? 0 }))
  return (await inferFields(seed, layout)).map((field) => {
    const known =
      possibleColumns.find(({ name }) => name.toLowerCase() === field.name.toLowerCase()) ??
      possibleColumns.find(({ name }) => looseName(name) === looseName(field.name))
    return known ? { ...known, index: field.index } : field
  })
}

/** A CSV file whose header and columns are known. */
export class Seed {
  constructor(
    private readonly file: SeedFile,
    private readonly layout: Layout,
    public survey: Survey,
  ) {}

  /** Those that are declared, or else the header's, trimmed. */
  get columns(): readonly SeedColumn[] {
    return this.survey.fields
  }

  /** Gives nothing at an ambiguous value, if the file has not been searched for what settles it. */
  private convert(batch: readonly CsvRecord[], faults: Diagnostic[]): TextRow[] | undefined {
    const { file, layout, survey } = this
    const width = layout.header.fields.length
    const readers = survey.fields.map((field, i) => ({
      field,
      nulls: nullsOf(file, field),
      converter: CONVERTERS[field.family],
      style: survey.styles?.[i] ?? configuredStyle(file),
    }))
    const found: WeftError[] = []
    const rows: TextRow[] = []
    for (const { line, fields } of batch) {
      if (found.length >= MAX_FAULTS) break
      if (fields.length > width && fields.slice(width).some((field) => field.trim() !== '')) {
        const message = `This row has ${fields.length} values, and the header has ${width}.`
        found.push(badSeed(file, message, 'Put quotes around a value that holds the delimiter.', line, width + 1))
        continue
      }
      const row: (string | null)[] = []
      for (const { field, nulls, converter, style } of readers) {
        const text = converter ? fields[field.index]?.trim() : fields[field.index]
        if (text === undefined || nulls.has(text)) row.push(null)
        else if (!converter) row.push(text)
        else {
          const value = converter.convert(text, style)
          if (value === AMBIGUOUS && !survey.styles) return undefined
          const fits = typeof value === 'string' && (!field.bounds || isWithin(value, field.bounds))
          if (!fits && (value === AMBIGUOUS || !file.possibleColumns))
            found.push(misfit(file, field, text, value, line))
          row.push(fits ? value : text)
        }
      }
      rows.push(row)
    }
    faults.push(...found.flatMap(({ diagnostics }) => diagnostics))
    return rows
  }

  /**
   * The rows in batches, as canonical text, in bounded memory. At a value that does not fit it stops yielding, reads on
   * for more faults, and rejects with a WeftError that lists up to 20.
   */
  async *rows(): AsyncGenerator<TextRow[]> {
    const { file, layout } = this
    const faults: Diagnostic[] = []
    for await (const batch of bodyOf(file, layout)) {
      let rows = this.convert(batch, faults)
      // Few files hold an ambiguous value, so the extra pass waits for the first.
      if (!rows) {
        this.survey = { ...this.survey, styles: await provenStyles(file, layout, this.survey.fields) }
        rows = this.convert(batch, faults)
      }
      if (faults.length >= MAX_FAULTS) break
      if (faults.length === 0 && rows?.length) yield rows
    }
    if (faults.length > 0) throw new WeftError(faults.slice(0, MAX_FAULTS))
  }
}

/** Declared columns are checked against the header. Others take a pass over the rows. Rejects with a WeftError. */
export async function openSeed(file: SeedFile): Promise<Seed> {
  const layout = await layoutOf(file)
  return new Seed(file, layout, file.survey ?? { fields: await fieldsOf(file, layout) })
}

export async function* seedRows(file: SeedFile): AsyncGenerator<TextRow[]> {
  yield* (await openSeed(file)).rows()
}
