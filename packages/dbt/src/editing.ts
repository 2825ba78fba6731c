import type { ForeignProject } from '@weft/core/toolkit'
import { columnsOf } from './project/node.ts'
import type { DbtProject } from './project/project.ts'
import { textOf } from './values.ts'

/** What an editor asks of a dbt project. */
export function editingOf(project: DbtProject): Pick<ForeignProject, 'macros' | 'references' | 'mentions'> {
  const { nodes, resources, view } = project
  return {
    macros: () =>
      resources.macros
        .filter(({ name }) => !/^(test|materialization)_|__/.test(name))
        .map(({ package: owner, name, text, file, line }) => ({
          name: owner === view.root ? name : `${owner}.${name}`,
          signature: /\w+\s*\(.*?\)(?=\s*[-+]?%\})/s.exec(text)?.[0].replace(/\s+/g, ' '),
          file,
          line,
        })),
    references: () =>
      nodes.flatMap(({ type, key, name, source = '', isLatest }) => {
        if (type === 'source') return { key, function: 'source', args: [source, name] }
        return type === 'test' || type === 'analysis' || isLatest === false
          ? []
          : { key, function: 'ref', args: [name] }
      }),
    mentions: (key, column) =>
      nodes.flatMap((node) => {
        const { entry } = node
        if (node.key !== key || node.type !== 'model' || !entry) return []
        return columnsOf(node).flatMap(({ name }, i) => {
          const isNamed = textOf(name).toLowerCase() === column.toLowerCase()
          const position = isNamed && entry.file.positionOf([...entry.at, 'columns', i, 'name'])
          return position ? { file: entry.file.path, position } : []
        })
      }),
  }
}
