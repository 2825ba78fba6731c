import { WeftError } from '@weft/core'
import { type ProjectFile, parseYaml, type YamlPath } from '@weft/core/toolkit'
import { lineAndColumn } from '@weft/sql'
import { FAILSAFE_SCHEMA, load, Type, YAMLException } from 'js-yaml'
import { isMap, type Json, type JsonMap, refuse } from '../values.ts'

const scalar = (name: string, shape: RegExp, construct: (text: string) => unknown) =>
  new Type(`tag:yaml.org,2002:${name}`, { kind: 'scalar', resolve: (text) => shape.test(text ?? ''), construct })

function integer(written: string): Json {
  const text = written.replaceAll('_', '').replace(/^([-+]?)0(?=\d)/, '$10o')
  const value = (text.startsWith('-') ? -1n : 1n) * BigInt(text.replace(/^[-+]/, ''))
  return Number.isSafeInteger(Number(value)) ? Number(value) : { $number: String(value) }
}

function float(written: string): Json {
  const value = Number(written.replaceAll('_', ''))
  return Number.isInteger(value) ? { $number: Math.abs(value) < 1e21 ? value.toFixed(1) : String(value) } : value
}

/** YAML 1.1 as PyYAML reads it, except that a date stays text. Thousands of files are read, so this is the quicker library. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalar('null', /^(~|null|Null|NULL|)$/, () => null),
    scalar('bool', /^(yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/, (text) =>
      /^(y|t|on)/i.test(text),
    ),
    scalar('int', /^[-+]?(0|[1-9][\d_]*|0[0-7]+|0x[\da-fA-F]+|0b[01]+)$/, integer),
    scalar('float', /^[-+]?(\d[\d_]*\.[\d_]*|\.\d[\d_]*)([eE][-+]\d+)?$/, float),
    scalar('merge', /^<<$/, (text) => text),
  ],
})

/** Far above any real file. Anchors that copy anchors could otherwise stand for billions. */
const MOST_VALUES = 5_000_000

/** A file of settings, with the means to blame a place in it. */
export class YamlFile {
  readonly value: JsonMap
  readonly path: string

  /** Throws a WeftError whose message quotes nothing, since a line may hold a secret. */
  constructor(private readonly file: ProjectFile) {
    this.path = file.path
    const value = this.parsed() ?? {}
    if (!isMap(value)) throw this.fault([], 'The file is not a map of settings.', 'Write `key: value` lines.')
    this.value = value
    if (file.text.includes('*')) this.checkSize()
  }

  private parsed(): unknown {
    const { text, path } = this.file
    try {
      return load(text, { schema: SCHEMA, json: true })
    } catch (error) {
      // The other library says better what is wrong.
      parseYaml(text, path)
      if (!(error instanceof YAMLException)) throw error
      const position = error.mark && { line: error.mark.line + 1, column: error.mark.column + 1 }
      throw new WeftError({
        code: 'bad-yaml',
        message: 'This is not valid YAML.',
        file: path,
        position,
        hint: 'Check the indentation.',
      })
    }
  }

  private checkSize(): void {
    const waiting: unknown[] = [this.value]
    for (let count = 0; waiting.length > 0; count++) {
      const value = waiting.pop()
      if (typeof value === 'object' && value !== null) for (const item of Object.values(value)) waiting.push(item)
      if (count + waiting.length > MOST_VALUES)
        throw new WeftError({
          code: 'bad-yaml',
          message: `Its anchors stand for more than ${MOST_VALUES} values.`,
          file: this.path,
          hint: 'Copy fewer.',
        })
    }
  }

  positionOf(path: YamlPath) {
    try {
      return parseYaml(this.file.text, this.path).positionOf(path)
    } catch {
      // dbt takes a key that is given twice.
      return undefined
    }
  }

  /** Where an entry of this name starts. It needs no second reading of the file. */
  lineOf(name: string) {
    const { text } = this.file
    return lineAndColumn(text, Math.max(0, text.search(new RegExp(`name:\\s*['"]?${name.replace(/\W/g, '\\$&')}\\b`))))
  }

  fault(path: YamlPath, message: string, hint: string, code = 'bad-dbt-project'): WeftError {
    return new WeftError({ code, message, file: this.path, position: this.positionOf(path), hint })
  }
}

/** What `as_bool`, `as_number` and `as_native` make of text. */
export function pythonLiteral(text: string): unknown {
  if (!/^\s*([-+.\d[{('"]|(True|False|None|true|false)\s*$)/.test(text)) return text
  try {
    return load(
      text.replace(/'[^']*'|"(?:[^"\\]|\\.)*"|\bNone\b/g, (found) => (found === 'None' ? 'null' : found)),
      { schema: SCHEMA },
    )
  } catch {
    return refuse('This text is not a Python literal.', 'Write a number, True, False, a list or a dict.')
  }
}
