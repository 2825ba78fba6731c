import { GLOBALS } from '../builtins/globals.ts'
import { own } from '../python/signature.ts'
import { Undefined, type Value } from '../python/values.ts'
import { readContext } from './host.ts'
import type { Context, Program, Render } from './render.ts'

export class Scope {
  readonly variables = new Map<string, Value>()
  readonly render: Render
  readonly program: Program
  readonly context: Context
  private readonly parent: Scope | undefined

  constructor(render: Render, program: Program, context: Context, parent?: Scope) {
    this.render = render
    this.program = program
    this.context = context
    this.parent = parent
  }

  child(): Scope {
    return new Scope(this.render, this.program, this.context, this)
  }

  at(node: { readonly offset: number }): void {
    this.render.at(this.program, node.offset)
  }

  /** Whether it is undefined, and its attributes, items and calls are to be undefined too. */
  letsPass(value: Value): boolean {
    return value instanceof Undefined && this.render.lenient.has(this.program)
  }

  /** Variables, then the context that the template was given, then that of the render, then the built-ins. */
  lookUp(name: string): Value {
    const { context, render } = this
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const variable = scope.variables.get(name)
      if (variable !== undefined) return variable
    }
    let value = readContext(context, name, render.copies)
    if (value === undefined && context !== render.context) value = readContext(render.context, name, render.copies)
    return value === undefined ? (own(GLOBALS, name) ?? new Undefined(`'${name}' is undefined.`)) : value
  }
}
