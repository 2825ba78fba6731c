import { DIALECTS, type Dialect, isQuery, parseScript, Translator, tokenize, write } from '@weft/sql'
import type { Rows } from '../adapter.ts'
import { splitAt } from '../macros/fragments.ts'
import { reported } from './built.ts'
import type { Workspace } from './workspace.ts'

/** As they are written. Text that is not all statements that Weft can read goes to the warehouse whole. */
function splitStatements(sql: string, dialect: Dialect): string[] {
  const { statements, errors } = parseScript(sql, dialect)
  const pieces = errors.length === 0 ? splitAt(tokenize(sql, dialect.lexicon).tokens, ';') : []
  return pieces.length === statements.length && pieces.length > 1
    ? pieces.map((piece) => sql.slice(piece[0]?.start, piece.at(-1)?.end))
    : [sql]
}

/** Runs SQL, in the project's dialect, on the warehouse, and gives the last statement's rows. */
export function fetchRows(workspace: Workspace, sql: string, limit?: number): Promise<Rows> {
  const [from, to] = [DIALECTS[workspace.settings.dialect], DIALECTS[workspace.settings.target]]
  return reported({ text: sql, path: '<sql>' }, async () => {
    const { statements, errors } = parseScript(sql, from)
    if (from !== to && errors[0]) throw errors[0]
    const translator = new Translator({ from, to })
    // A command such as SHOW TABLES is meant for the warehouse itself.
    const translated = () =>
      statements.flatMap(({ statement }) =>
        statement.kind === 'opaque' ? write(statement, from) : translator.translate(statement),
      )
    const texts = from === to ? splitStatements(sql, from) : translated()
    const reads = errors.length === 0 && statements.every(({ statement }) => isQuery(statement))
    const warehouse = await workspace.connect(reads ? 'read' : 'write')
    if (!reads) warehouse.writes++
    await warehouse.session.execute(texts.slice(0, -1))
    return warehouse.session.query(texts.at(-1) ?? sql, limit)
  })
}
