import { offsetIn } from '@weft/jinja'
import { type Comment, type Dialect, parseStatement, SqlError, type Statement, tokenize } from '@weft/sql'
import { define, expand, isDefinition } from '../macros/expand.ts'
import { closerOf, type Fragment, parseFragment, relocate, splitAt } from '../macros/fragments.ts'
import { renderJinja } from '../macros/jinja.ts'
import type { MacroScope } from '../macros/scope.ts'
import { withOwnFunctions, withOwnTypes, withReservedNames } from './borrowed-sql.ts'
import type { ModelSource } from './model.ts'
import { withNamedTables } from './named-tables.ts'
import { asPlainSql, withFoldedNames } from './written-dialect.ts'

/** One statement as it is written: tokens, or a block of Jinja that is rendered first. */
export interface Chunk {
  readonly tokens: Fragment
  readonly start: number
  readonly end: number
  readonly jinja?: { readonly text: string; readonly offset: number }
}

export interface SqlFile {
  readonly chunks: readonly Chunk[]
  readonly comments: readonly Comment[]
}

/** Comments and strings are matched too, so that the words mean nothing inside them. */
const JINJA_BLOCK =
  /--[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|'[^'\n]*'|(\bJINJA_(?:QUERY|STATEMENT)_BEGIN\s*;)([\s\S]*?)(?=\bJINJA_END\b|$)/gi

/** Divides a file of a project into its statements. */
export function readSqlFile(text: string, dialect: Dialect): SqlFile {
  const blocks = new Map<number, { text: string; offset: number }>()
  // Jinja is not SQL, so it is blanked out, which keeps every offset.
  const masked = text.replace(JINJA_BLOCK, (all, opener: string | undefined, body: string, at: number) => {
    if (!opener) return all
    if (at + all.length === text.length)
      throw new SqlError('syntax', 'This Jinja block is never closed.', at, 'End it with JINJA_END;')
    blocks.set(at, { text: body, offset: at + opener.length })
    return opener.replace(';', ' ') + ' '.repeat(body.length)
  })
  const { tokens, comments } = tokenize(masked, dialect.lexicon, { macros: true })
  const chunks = splitAt(tokens, ';').map((piece) => {
    const start = piece[0]?.start ?? 0
    return { tokens: piece, start, end: piece.at(-1)?.end ?? start, jinja: blocks.get(start) }
  })
  return { chunks, comments }
}

/** The tokens inside `MODEL (…)` or the like, if the chunk is that block. */
export function blockOf({ tokens }: Chunk, keyword: string): Fragment | undefined {
  if (tokens[0]?.key !== keyword || tokens[1]?.key !== '(') return undefined
  const close = closerOf(tokens, 1)
  const after = tokens[close + 1]
  if (!after) return tokens.slice(2, close)
  throw new SqlError(
    'syntax',
    `Expected ";" after the ${keyword} block, but found "${after.text}".`,
    after.start,
    `End ${keyword} (…) with a semicolon.`,
  )
}

export function defineAll(chunks: readonly Chunk[], scope: MacroScope): void {
  for (const { tokens } of chunks) if (isDefinition(tokens)) define(tokens, scope)
}

/** The statements that a chunk stands for, with no macro left in them. */
export function expandChunk({ tokens, jinja }: Chunk, scope: MacroScope): Fragment[] {
  if (!jinja) return isDefinition(tokens) ? [] : splitAt(expand(tokens, scope), ';')
  return splitAt(renderJinja(jinja.text, jinja.offset, scope), ';').flatMap((statement) => {
    if (!isDefinition(statement)) return splitAt(expand(statement, scope), ';')
    define(statement, scope)
    return []
  })
}

/** Parses a statement with no macro left in it. `written` is the `dialect` property, if it says more than a name. */
export function parseExpanded(tokens: Fragment, dialect: Dialect, written?: string): Statement {
  const named = withReservedNames(withNamedTables(tokens, dialect), dialect)
  const own = withOwnFunctions(withFoldedNames(named, dialect, written), dialect)
  return asPlainSql(withOwnTypes(parseFragment(own, dialect, parseStatement), dialect), written)
}

/** The statements of a text that is no model's file, such as an audit's query or `before_all`. */
export function statementsOf(text: string, scope: MacroScope, written?: string): Statement[] {
  const { dialect } = scope.context
  const { chunks } = readSqlFile(text, dialect)
  defineAll(chunks, scope)
  return chunks.flatMap((chunk) => expandChunk(chunk, scope)).map((tokens) => parseExpanded(tokens, dialect, written))
}

/** A model file's parts. */
export interface ModelFile {
  readonly header?: Chunk
  readonly body: readonly Chunk[]
  /** What runs when the model's view is pointed at a table. */
  readonly virtual: readonly Chunk[]
  /** Each audit's AUDIT block and what follows it. */
  readonly audits: readonly (readonly Chunk[])[]
  readonly comments: readonly Comment[]
}

/** With `keyword` AUDIT, it is a standalone audit's text. */
export function readModelFile(text: string, dialect: Dialect, keyword = 'MODEL'): ModelFile {
  const { chunks, comments } = readSqlFile(text, dialect)
  const header = chunks[0] && blockOf(chunks[0], keyword) ? chunks[0] : undefined
  const body: Chunk[] = []
  const virtual: Chunk[] = []
  const audits: Chunk[][] = []
  let target = body
  for (const chunk of chunks.slice(header ? 1 : 0)) {
    const { key, start } = chunk.tokens[0] ?? {}
    if (key === 'ON_VIRTUAL_UPDATE_BEGIN' || key === 'ON_VIRTUAL_UPDATE_END')
      target = key.endsWith('END') ? body : virtual
    else if (blockOf(chunk, 'MODEL')) {
      throw new SqlError(
        'bad-model',
        'A MODEL block must come first in its file, and only once.',
        start,
        'Give each model a file that starts with MODEL (…);',
      )
    } else if (blockOf(chunk, 'AUDIT')) {
      target = [chunk]
      audits.push(target)
    } else {
      target.push(chunk)
      if (target !== virtual && !isDefinition(chunk.tokens)) target = body
    }
  }
  if (target === virtual) {
    const opener = chunks.findLast(({ tokens }) => tokens[0]?.key === 'ON_VIRTUAL_UPDATE_BEGIN')
    throw new SqlError('syntax', 'This block is never closed.', opener?.start, 'End it with ON_VIRTUAL_UPDATE_END;')
  }
  return { header, body, virtual, audits, comments }
}

/** The parts of a model, whether it is written in SQL, in TypeScript or as a template. Tokens are placed in the author's file. */
export function readModelSource(
  { text, program, generated, template }: Pick<ModelSource, 'text' | 'program' | 'generated' | 'template'>,
  dialect: Dialect,
  keyword?: string,
): ModelFile {
  if (!program && !generated && !template) return readModelFile(text, dialect, keyword)
  const place = (offset: number) =>
    program
      ? (program.places.findLast(([start]) => start <= offset)?.[1] ?? 0)
      : offsetIn(generated?.spans ?? [], offset)
  const moved = (chunk: Chunk): Chunk => ({
    ...chunk,
    tokens: relocate(chunk.tokens, place),
    start: place(chunk.start),
  })
  try {
    const { header, body, virtual } = readModelFile((program ?? generated)?.sql ?? '', dialect)
    return {
      header: header && moved(header),
      body: body.map(moved),
      virtual: virtual.map(moved),
      audits: [],
      comments: [],
    }
  } catch (error) {
    if (error instanceof SqlError) error.offset = place(error.offset ?? 0)
    throw error
  }
}
