import { posix, resolve } from 'node:path'
import { WeftError } from '@weft/core'
import {
  Cache,
  type CsvSettings,
  columnName,
  contentHashOf,
  type Declaration,
  type Folder,
  headerOf,
  openSeed,
  ownType,
} from '@weft/core/toolkit'
import { type Dialect, type DialectName, exactKey, identifier, parseType, parseWhole, SqlError } from '@weft/sql'
import type { Node } from '../project/node.ts'
import { mapOf, optionalText } from '../values.ts'

const TIME = '\\d\\d:\\d\\d:\\d\\d'
const DATE = '\\d{4}-\\d\\d?-\\d\\d?'
const DIGITS = '(\\d+|\\d{1,3}(,\\d{3})+)'

/** A column has the first of these that all its values fit. */
const SHAPES = {
  integer: (text: string) => SHAPES.bigint(text) && Math.abs(Number(text.replaceAll(',', ''))) < 2 ** 31,
  bigint: (text: string) => WHOLE.test(text) && text.length < 19,
  float: (text: string) => NUMBER.test(text),
  date: (text: string) => DAY.test(text),
  timestamp: (text: string) => MOMENT.test(text),
  boolean: (text: string) => /^(true|false)$/i.test(text),
  text: () => true,
}
const WHOLE = new RegExp(`^[-+]?${DIGITS}(\\.0*)?$`)
const NUMBER = new RegExp(`^[-+]?(${DIGITS}(\\.\\d*)?|\\.\\d+)(e[-+]?\\d+)?$`, 'i')
const DAY = new RegExp(`^${DATE}$`)
const MOMENT = new RegExp(`^${DATE}( ${TIME}|T${TIME}(\\.\\d+)?Z?)$`)

type Shape = keyof typeof SHAPES

const TYPES: Readonly<Record<DialectName, Partial<Record<Shape, string>>>> = {
  duckdb: { float: 'double' },
  postgres: { float: 'float8' },
  snowflake: { timestamp: 'timestamp_ntz' },
  bigquery: {
    integer: 'int64',
    bigint: 'int64',
    float: 'float64',
    timestamp: 'datetime',
    boolean: 'bool',
    text: 'string',
  },
}

const NULLS = ['', 'null', 'NULL', 'Null']

interface Inferred {
  readonly hash: string
  readonly columns: readonly (readonly [name: string, shape: Shape])[]
}

/** Gives seeds the types that dbt infers, and remembers them for as long as a file is the same. */
export class Seeds {
  private readonly cache: Cache<Inferred>

  constructor(
    private readonly folder: Folder,
    private readonly dialect: Dialect,
  ) {
    this.cache = new Cache(folder.cacheFolder, 'seed-types', '')
  }

  private async inferred(
    { file }: Node,
    settings: CsvSettings,
    isTyped: (name: string) => boolean,
  ): Promise<Inferred['columns']> {
    const seed = {
      path: resolve(this.folder.directory, file),
      shownAs: file,
      settings,
    }
    const names = await headerOf(seed)
    if (names.every(isTyped)) return names.map((name) => [name, 'text'])
    const hash = `${await contentHashOf(seed)} ${JSON.stringify(settings)}`
    let known = this.cache.get(file)
    if (known?.hash !== hash) {
      const left = names.map(() => Object.keys(SHAPES) as Shape[])
      for await (const rows of (
        await openSeed({ ...seed, columns: names.map((name) => ({ name, family: 'text' })) })
      ).rows())
        for (const row of rows)
          for (const [i, shapes] of left.entries()) {
            const text = shapes.length > 1 ? row[i]?.trim() : undefined
            if (text) left[i] = shapes.filter((shape) => SHAPES[shape](text))
          }
      known = { hash, columns: names.map((name, i) => [name, left[i]?.[0] ?? 'text']) }
    }
    this.cache.set(file, known)
    return known.columns
  }

  async declared(node: Node): Promise<Pick<Declaration, 'kind' | 'declaredColumns'>> {
    const { dialect } = this
    const { config, file } = node
    // DuckDB reads the file itself, and keeps the word null as text.
    const nulls = dialect.name === 'duckdb' && config.fast !== false ? [''] : NULLS
    const settings = {
      delimiter: optionalText(config.delimiter),
      keep_default_na: false,
      na_values: nulls,
      keep_empty_rows: true,
    }
    const given = new Map(
      Object.entries(mapOf(config.column_types)).map(([name, type]) => [name.toLowerCase(), String(type)]),
    )
    const quoted = (config.quote_columns ?? dialect.name !== 'snowflake') === true
    const declaredColumns = (await this.inferred(node, settings, (name) => given.has(name.toLowerCase()))).map(
      ([name, shape]) => {
        const written = given.get(name.toLowerCase()) ?? TYPES[dialect.name][shape] ?? shape
        const part = quoted && dialect.lexicon.folds ? { name, quoted, key: exactKey(name) } : identifier(name)
        try {
          const stored = columnName(part, dialect)
          return {
            name: stored,
            spelling: dialect.lexicon.folds || stored === name ? undefined : name,
            type: ownType(parseWhole(written, dialect, parseType), dialect),
          }
        } catch (error) {
          if (!(error instanceof SqlError)) throw error
          throw new WeftError({
            code: 'bad-config',
            message: `In column_types, ${written} is not a type.`,
            file,
            hint: `Correct the type of ${name}.`,
          })
        }
      },
    )
    return {
      kind: {
        name: 'SEED',
        path: posix.basename(file),
        settings,
      },
      declaredColumns,
    }
  }

  save(): void {
    this.cache.save()
  }
}
