import { type Layout, type LayoutColumn, type Partitions, WeftError } from '@weft/core'
import { sql } from './values.ts'

const PARTITIONS_PER_JOB = 4000
const DAY = 86_400_000
const INGESTION = '_PARTITIONTIME'
const ID_FORMATS = { hour: '%Y%m%d%H', day: '%Y%m%d', month: '%Y%m', year: '%Y' } as const

type Unit = keyof typeof ID_FORMATS

export interface Partitioning {
  /** What follows PARTITION BY. */
  readonly clause: string
  readonly column: string
  /** Absent for ranges of integers. */
  readonly unit?: Unit
  /** A partition holds several values of what the model named. */
  readonly widened?: boolean
  /** The clause is a guess, since the column's type is not known. */
  readonly untyped?: boolean
}

const NAME = '(`[^`]+`|\\w+)'
const BY_TIME = new RegExp(
  `^(?:DATE|(?:DATE|DATETIME|TIMESTAMP)_TRUNC)\\(\\s*${NAME}\\s*(?:,\\s*(HOUR|DAY|MONTH|YEAR)\\s*)?\\)$`,
  'i',
)
const BY_RANGE = new RegExp(`^RANGE_BUCKET\\(\\s*${NAME}`, 'i')

const bare = (name: string): string => name.replaceAll('`', '').toUpperCase()

function ofColumn({ sql: column, type }: LayoutColumn, unit: Unit): Partitioning | undefined {
  if (bare(column) === '_PARTITIONDATE' || bare(column) === INGESTION)
    return { clause: '_PARTITIONDATE', column: INGESTION, unit: 'day' }
  if (type.family === 'unknown') return { clause: column, column, unit, widened: true, untyped: true }
  if (type.family === 'date' && unit === 'day') return { clause: column, column, unit }
  if (type.family !== 'date' && type.family !== 'timestamp') return undefined
  const truncate = type.family !== 'timestamp' ? 'DATE_TRUNC' : type.zoned ? 'TIMESTAMP_TRUNC' : 'DATETIME_TRUNC'
  return { clause: `${truncate}(${column}, ${unit.toUpperCase()})`, column, unit, widened: true }
}

function ofEntry({ sql: clause, column }: Layout['partitionedBy'][number]): Partitioning | undefined {
  if (column) return ofColumn(column, 'day')
  const [, timed, unit = 'day'] = BY_TIME.exec(clause) ?? []
  if (timed) return { clause, column: bare(timed) === INGESTION ? INGESTION : timed, unit: unit.toLowerCase() as Unit }
  const [, ranged] = BY_RANGE.exec(clause) ?? []
  return ranged ? { clause, column: ranged } : undefined
}

/** A model that is written for another warehouse is partitioned as far as BigQuery can. */
export function partitioningOf({ partitionedBy, timeColumn, native }: Layout): Partitioning | undefined {
  const [first, second] = partitionedBy
  if (native && second) {
    const hint = 'Keep one in partitioned_by, and move the others to clustered_by.'
    throw new WeftError({ code: 'bad-property', message: 'BigQuery partitions a table by one expression.', hint })
  }
  if (native && first) return ofEntry(first) ?? { clause: first.sql, column: first.sql }
  const given = partitionedBy.map(ofEntry).find(Boolean)
  if (given || !timeColumn?.partitions) return given
  // By the hour, a table would reach its 10,000 partitions in 14 months.
  return ofColumn(timeColumn, timeColumn.unit === 'month' || timeColumn.unit === 'year' ? timeColumn.unit : 'day')
}

const isSet = ({ properties }: Layout, name: string): boolean => /^true$/i.test(String(properties[name]?.value))

export function partitions(layout: Layout): Partitions {
  const partitioning = partitioningOf(layout)
  if (!partitioning) return {}
  const { column, unit, widened } = partitioning
  const { timeColumn } = layout
  const ingests = column === INGESTION
  const timed = unit && timeColumn && (ingests || bare(column) === bare(timeColumn.sql))
  const truncated = (time: string) => `TIMESTAMP_TRUNC(CAST(${time} AS TIMESTAMP), ${unit?.toUpperCase()})`
  const literal = (at: number) => sql.string(new Date(at).toISOString())
  const given = layout.properties.partition_time_column?.sql
  const value = given ?? timeColumn?.sql
  const copies = unit && isSet(layout, 'copy_partitions') && (timed || (ingests ? given : !widened))
  const named = (alias?: string) => (alias ? `${alias}.${column}` : column)
  return {
    needTypes: partitioning.untyped,
    any: isSet(layout, 'require_partition_filter')
      ? (alias) => `(${named(alias)} IS NULL OR ${named(alias)} IS NOT NULL)`
      : undefined,
    hidden: ingests
      ? {
          name: INGESTION,
          shownAs: 'partition_time',
          value: value && truncated(value),
          // A date is read in the project's zone, which is less than a day from UTC.
          within:
            timeColumn &&
            (([start, end]) => `${INGESTION} BETWEEN ${truncated(literal(start - DAY))} AND ${literal(end + DAY)}`),
        }
      : undefined,
    byTime: timed ? { unit, most: PARTITIONS_PER_JOB } : undefined,
    copiedBy: copies
      ? `COALESCE(FORMAT_TIMESTAMP('${ID_FORMATS[unit]}', CAST(${column} AS TIMESTAMP)), '__NULL__')`
      : undefined,
  }
}
