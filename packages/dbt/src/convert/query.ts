import { strategyOf } from '../declare/kinds.ts'
import { inBatch } from '../declare/query.ts'
import type { Node } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import type { Names } from './names.ts'

const STRING = `'(?:[^'\\\\]|\\\\.)*'|"(?:[^"\\\\]|\\\\.)*"`
const TAG = new RegExp(`\\{#-?([\\s\\S]*?)-?#\\}|\\{\\{-?((?:${STRING}|[^'"])*?)-?\\}\\}(?!\\})`, 'g')
const BRANCH =
  /\{%-?\s*if\s+is_incremental\(\)\s*-?%\}((?:(?!\{%)[\s\S])*)(?:\{%-?\s*else\s*-?%\}((?:(?!\{%)[\s\S])*))?\{%-?\s*endif\s*-?%\}/g
const VARIABLE = /('?)\{\{-?\s*var\(\s*['"](\w+)['"]\s*(?:,\s*([^()]*?)\s*)?\)\s*-?\}\}\1/g

/** The template without its config, with names for its references, and with what its packages' macros give. */
function withoutDbt(node: Node, project: DbtProject, names: Names): string {
  const packages = ['dbt', ...project.packages.slice(1).map(({ name }) => name)]
  const isFixed = new RegExp(`^\\s*((ref|source)\\s*\\(|this\\s*$|(${packages.join('|')})\\.\\w+\\s*\\()`)
  const batched =
    strategyOf(node.config) === 'microbatch' ? (column: string) => inBatch(column, project.dialect) : undefined
  const text = node.text.replace(TAG, (tag, comment: string | undefined, expression = '', at: number) => {
    if (comment !== undefined) {
      const endsLine = !comment.includes('\n') && /^[ \t]*(\n|$)/.test(node.text.slice(at + tag.length))
      return endsLine ? `-- ${comment.trim()}` : `/*${comment.replaceAll('*/', '* /')}*/`
    }
    if (/^\s*config\s*\(/.test(expression)) return ''
    if (!isFixed.test(expression)) return tag
    let isSetting = false
    const read = () => {
      isSetting = true
    }
    const sql = names.shortened(project.rendering(node, { inBatch: batched, read }).render(tag)).trim()
    return isSetting
      ? tag
      : sql.includes('--')
        ? sql
        : sql.replace(/'[^']*'|\s+/g, (found) => (found[0] === "'" ? found : ' '))
  })
  return text.replace(/^[ \t]*--\s*depends_on:.*\n/gim, '').trim()
}

/** A comment at a branch's end would take the bracket with it. */
const closed = (sql: string): string => (/--.*$/.test(sql.trim()) ? `${sql.trim()}\n` : sql.trim())

/** The ways to write a node's query for Weft, the plainest first. */
export function queriesOf(node: Node, project: DbtProject, names: Names): string[] {
  const template = withoutDbt(node, project, names)
  const plain = template
    .replace(VARIABLE, (_, __, name: string, fallback?: string) =>
      fallback ? `@VAR('${name}', ${fallback})` : `@${name}`,
    )
    .replace(
      BRANCH,
      (_, later: string, first?: string) =>
        `@IF(@is_incremental, ${closed(later)}${first?.trim() ? `, ${closed(first)}` : ''})`,
    )
  return [...(/\{[{%]/.test(plain) ? [] : [plain]), `JINJA_QUERY_BEGIN;\n${template}\nJINJA_END;`]
}
