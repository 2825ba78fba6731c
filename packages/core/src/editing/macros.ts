import { lineAndColumn } from '@weft/sql'
import { once } from '../code/once.ts'
import type { MacroSummary } from '../foreign/format.ts'
import { OPERATORS, PARAMETERS } from '../macros/operators.ts'
import { SQL_OPERATORS } from '../macros/sql-operators.ts'
import { TIME_VARIABLE_NAMES } from '../macros/time-variables.ts'
import type { Folder } from '../project/folder.ts'
import type { Project } from '../project/load-project.ts'

const JINJA_MACRO = /\{%[-+]?\s*macro\s+((\w+)\s*\(.*?\))\s*[-+]?%\}/gs

function builtIn(name: string): MacroSummary {
  const parameters = PARAMETERS[name]?.replace('... ', '').replaceAll(' ', ', ') ?? '…'
  return { name: `@${name.toUpperCase()}`, signature: `@${name.toUpperCase()}(${parameters})` }
}

const macrosIn = once(({ settings, foreign }: Folder): MacroSummary[] => [
  ...(settings.library ?? []).flatMap(({ role, names, file }) =>
    role === 'macro' ? names.map((name) => ({ name: `@${name}`, signature: `@${name}(…)`, file })) : [],
  ),
  ...(foreign?.macros() ??
    Object.entries(settings.jinjaMacros ?? {}).flatMap(([file, text]) =>
      Array.from(text.matchAll(JINJA_MACRO), ({ 1: signature, 2: name = '', index }) => ({
        name,
        signature,
        file,
        line: lineAndColumn(text, index).line,
      })),
    )),
  ...Object.keys({ ...OPERATORS, ...SQL_OPERATORS }).map(builtIn),
  // A variable's value may be a secret, so only its name is given.
  ...[...TIME_VARIABLE_NAMES, ...Object.keys(settings.variables)].map((name) => ({ name: `@${name}` })),
])

/** The macros and variables that a model can name, the project's own first. */
export const macrosOf = (project: Project): readonly MacroSummary[] => macrosIn(project.folders[0] ?? project)
