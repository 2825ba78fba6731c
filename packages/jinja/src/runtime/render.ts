import type { Finder } from '../builtins/filters.ts'
import { Fault, JinjaError, type Source } from '../error.ts'
import { after, attempt, type Eventual } from '../eventual.ts'
import { charge, chargeTo, LIMITS, limitFault } from '../limits.ts'
import type { Value } from '../python/values.ts'
import type { Body } from '../syntax/ast.ts'

export type Context = Readonly<Record<string, unknown>> | ((name: string) => unknown)

/** A parsed template, with what its host gave it. */
export interface Program extends Source {
  readonly body: Body
  readonly find: (render: Render) => Finder
  readonly load: (name: string) => Program | undefined
}

/** Thrown to end the nearest macro with a value. */
export class MacroReturn {
  readonly value: Value

  constructor(value: Value) {
    this.value = value
  }
}

/** The state of one render, shared by every macro that it calls. */
export class Render {
  readonly context: Context
  readonly canWait: boolean
  /** The copy of each host collection, so that a template's changes last for the render and never reach the host. */
  readonly copies = new Map<object, Value>()
  /** The top-level names of each macro file in use. */
  readonly modules = new Map<object, ReadonlyMap<string, Value>>()
  /** The templates in which what is undefined may be used further. */
  readonly lenient = new Set<Program>()
  private readonly meter = { steps: 0 }
  private source: Source = { text: '' }
  private offset = 0
  private depth = 0

  constructor(context: Context, canWait: boolean) {
    this.context = context
    this.canWait = canWait
  }

  /** Counts a step, and notes its position for any fault that follows. */
  at(source: Source, offset: number): void {
    this.source = source
    this.offset = offset
    chargeTo(this.meter)
    charge(1)
  }

  /** Gives a function that returns to the present position. */
  bookmark(): () => void {
    const { source, offset } = this
    return () => this.at(source, offset)
  }

  deeper<T>(body: () => Eventual<T>): Eventual<T> {
    const outer = this.depth++
    if (outer >= LIMITS.callDepth) throw tooDeep()
    return after(body(), (result) => {
      this.depth = outer
      return result
    })
  }

  /** Runs the whole render, and gives its faults their position. */
  run<T>(body: () => Eventual<T>): Eventual<T> {
    chargeTo(this.meter)
    return attempt(body, (error) => {
      const fault = asFault(error)
      throw fault ? new JinjaError(fault, this.source, this.offset) : error
    })
  }
}

function tooDeep(): Fault {
  const hint = 'Look for a macro that calls itself without end, or a value that contains itself.'
  return limitFault('This recursion', LIMITS.callDepth, 'levels', hint)
}

function asFault(error: unknown): Fault | undefined {
  if (error instanceof Fault) return error
  if (error instanceof MacroReturn)
    return new Fault('jinja-value', 'This return is outside a macro.', 'Print the value.')
  if (error instanceof RangeError && error.message.includes('call stack')) return tooDeep()
  // The engine's own refusals of a value: a code point out of range, a lone surrogate in a URL.
  return error instanceof RangeError || error instanceof URIError
    ? new Fault('jinja-value', `${error.message}.`)
    : undefined
}
