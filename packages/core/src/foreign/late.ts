import type { ViewDefinition } from '../idioms.ts'
import type { Location, When } from '../kinds/compiler.ts'
import type { Template } from './format.ts'

/** SQL that a template gives only once it can ask the warehouse. A plan holds a marker in its place. */
export interface Late {
  readonly part: 'query' | 'audit' | 'pre' | 'post' | 'script'
  /** The key of its model. Without one it is the project's, and brings its template. */
  readonly model?: string
  readonly template?: Template
  readonly audit?: string
  readonly when: When
  /** Where the models are that it may name. */
  readonly tables: Readonly<Record<string, Location>>
  /** For a script: they show its table with `*`. */
  readonly views?: readonly ViewDefinition[]
}

export const LATE_MARKER = /<<late ([\w-]+)>>/g

export const lateMarker = (late: Late): string => `<<late ${Buffer.from(JSON.stringify(late)).toString('base64url')}>>`

export const lateOf = (encoded: string): Late => JSON.parse(Buffer.from(encoded, 'base64url').toString())

const SHOWN = { query: 'query', audit: 'test', pre: 'hooks', post: 'hooks', script: 'materialization' }

/** For people. */
export const withoutMarkers = (sql: string): string =>
  sql.replace(LATE_MARKER, (_, encoded: string) => `<its ${SHOWN[lateOf(encoded).part]}, rendered when this runs>`)
