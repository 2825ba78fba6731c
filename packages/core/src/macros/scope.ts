import { type DataType, type Dialect, didYouMean, exprText, type Name, type Token } from '@weft/sql'
import type { ObjectName } from '../adapter.ts'
import { namesOf } from '../code/library.ts'
import type { Program } from '../code/program.ts'
import type { MacroEnvironment } from './environment.ts'
import { type Fragment, fragmentOf, macroError, stringToken } from './fragments.ts'
import { TIME_VARIABLE_NAMES, type Times, timeLiteral, timeVariable } from './time-variables.ts'
import { type Variables, variableFragment } from './variables.ts'

export type Stage =
  'loading' | 'creating' | 'evaluating' | 'promoting' | 'auditing' | 'testing' | 'before_all' | 'after_all'

export interface NamedType {
  readonly name: string
  readonly type: DataType
}

/** All that a rendering may depend on. */
export interface MacroContext extends MacroEnvironment {
  readonly dialect: Dialect
  /** The `dialect` property, if it says more than that dialect's name. */
  readonly writtenDialect?: string
  /** The SQL of each value of a blueprint. */
  readonly blueprint?: Readonly<Record<string, string>>
  /** Such as `gateway`. A variable of the same name is hidden. */
  readonly predefined: Variables
  /** The SQL that `@this_model` stands for. */
  readonly thisModel?: string
  readonly stage: Stage
  readonly times: Times
  /** The model's table holds rows, and the batch adds to them. */
  readonly incremental?: boolean
  /** For a model in TypeScript: it, and the text of its file. */
  readonly program?: Program
  readonly written?: string
  /** Gives nothing for a table whose columns are not known. */
  columnsOf(name: Name): readonly NamedType[] | undefined
  /** Where a model's rows are, once that is decided. Without a name, this model's. */
  physical?(name?: Name): ObjectName | undefined
}

/** What a rendering turned out to depend on. */
export class Usage {
  readonly variables = new Set<string>()
  /** It looked at the stage, a time or a physical name, so another occasion may render differently. */
  dynamic = false
  /** It looked at `@is_incremental`. */
  branches = false
  /** Macro calls so far, which a limit keeps from running away. */
  calls = 0
}

export interface MacroFunction {
  readonly parameters: readonly string[]
  readonly body: Fragment
}

/** The names that `@DEF`, a lambda or an audit's arguments add to a context. */
export class MacroScope {
  readonly values = new Map<string, Fragment>()
  readonly functions = new Map<string, MacroFunction>()

  constructor(
    readonly context: MacroContext,
    readonly usage: Usage,
    private readonly parent?: MacroScope,
    /** A lambda's parameters are also found without their `@`. */
    private readonly bare = false,
    readonly depth = 0,
  ) {}

  child(bare: boolean): MacroScope {
    return new MacroScope(this.context, this.usage, this, bare, this.depth + 1)
  }

  parameter(name: string): Fragment | undefined {
    return this.bare ? (this.values.get(name.toLowerCase()) ?? this.parent?.parameter(name)) : undefined
  }

  function(name: string): MacroFunction | undefined {
    return this.functions.get(name) ?? this.parent?.function(name)
  }

  configured(name: string, at: number): Fragment | undefined {
    const { variables, dialect } = this.context
    this.usage.variables.add(name)
    return Object.hasOwn(variables, name) ? variableFragment(variables[name] ?? null, dialect, at) : undefined
  }

  blueprint(name: string, at: number): Fragment | undefined {
    const { blueprint = {}, dialect } = this.context
    return Object.hasOwn(blueprint, name) ? fragmentOf(blueprint[name] ?? '', dialect, at) : undefined
  }

  /** A time stays a parameter, so that one parsed query serves every batch. `name` is in lower case. */
  variable(name: string, at: number): Fragment | undefined {
    const local = this.values.get(name)
    if (local || this.parent) return local ?? this.parent?.variable(name, at)
    const { dialect, predefined, thisModel, stage } = this.context
    if (timeVariable(name))
      return [{ type: 'parameter', text: `@${name}`, key: '', value: `@${name}`, start: at, end: -1 }]
    if (name === 'this_model' && thisModel) return fragmentOf(thisModel, dialect, at)
    if (name === 'is_incremental' && !Object.hasOwn(this.context.variables, name)) {
      this.usage.branches = true
      return variableFragment(this.context.incremental ?? false, dialect, at)
    }
    if (name === 'runtime_stage') {
      this.usage.dynamic = true
      return [stringToken(stage, dialect, at)]
    }
    if (Object.hasOwn(predefined, name)) return variableFragment(predefined[name] ?? null, dialect, at)
    return this.blueprint(name, at) ?? this.configured(name, at)
  }

  /** The fragment with each time as the literal that it is on this occasion. */
  concrete(tokens: Fragment): Fragment {
    return tokens.flatMap((token): Token | Token[] => {
      const variable = token.type === 'parameter' ? timeVariable(token.text) : undefined
      if (!variable) return token
      this.usage.dynamic = true
      const { dialect, times } = this.context
      return fragmentOf(exprText(timeLiteral(variable, times), dialect), dialect, token.start)
    })
  }

  private names(): string[] {
    const { variables, blueprint, predefined } = this.context
    const root = this.parent?.names() ?? [
      ...Object.keys({ ...variables, ...blueprint, ...predefined }),
      ...TIME_VARIABLE_NAMES,
    ]
    return [...this.values.keys(), ...root]
  }

  undefinedVariable(name: string, at: number): Error {
    const known = this.names().map((other) => `@${other}`)
    for (const macro of namesOf(this.context.library, 'macro')) known.push(`@${macro}()`)
    const hint = didYouMean(`@${name}`, known, 'Define it with @DEF, or under variables in config.yaml.')
    return macroError(`The variable @${name} is not defined.`, at, hint)
  }
}
