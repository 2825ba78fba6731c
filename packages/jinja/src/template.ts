import { builtIn, type Finder } from './builtins/filters.ts'
import { after, type Eventual } from './eventual.ts'
import { own } from './python/signature.ts'
import type { Instance, Value } from './python/values.ts'
import { invoke } from './runtime/evaluate.ts'
import { execute } from './runtime/execute.ts'
import { fromHost, Pending, toHost } from './runtime/host.ts'
import { macroValue } from './runtime/macro.ts'
import { Output, type Span } from './runtime/output.ts'
import { type Context, type Program, Render } from './runtime/render.ts'
import { Scope } from './runtime/scope.ts'
import type { Statement } from './syntax/ast.ts'
import { parseTemplate } from './syntax/parse-template.ts'

export interface CompileOptions {
  /** Named in errors. */
  readonly path?: string | undefined
  /** Finds the template that an `import`, `from` or `include` names. */
  readonly load?: (name: string) => Template | undefined
  /** Host functions that take the filtered or tested value as their first argument. */
  readonly filters?: Readonly<Record<string, Instance>>
  readonly tests?: Readonly<Record<string, Instance>>
}

export interface RenderOptions {
  /** Attributes, items and calls of what is undefined are undefined too, outside macros of other files. */
  readonly lenient?: boolean
}

export interface MappedText {
  readonly text: string
  /** Plain data, for `offsetIn`. */
  readonly spans: readonly Span[]
  /** The same character in the template if the author wrote it, or else the tag that produced it. */
  sourceOffset(outputOffset: number): number
}

function isDefinition(statement: Statement): boolean {
  if (statement.kind === 'capture') return statement.target !== undefined
  return ['macro', 'set', 'import', 'from'].includes(statement.kind)
}

export class Template {
  private readonly program: Program

  constructor(text: string, options: CompileOptions) {
    const { path, load, filters, tests } = options
    const find =
      (render: Render): Finder =>
      (kind, name) => {
        const custom = own(kind === 'filter' ? filters : tests, name)
        if (!custom) return builtIn(kind, name)
        return (value, { positional, named }) => invoke(custom, { positional: [value, ...positional], named }, render)
      }
    this.program = { text, path, body: parseTemplate({ text, path }), find, load: (name) => load?.(name)?.program }
  }

  render(context: Context = {}, options?: RenderOptions): string {
    const output = new Output()
    this.write(output, context, false, options)
    return output.text
  }

  /** Like `render`, but waits wherever a host function returns a promise. */
  async renderAsync(context: Context = {}): Promise<string> {
    const output = new Output()
    await this.write(output, context, true)
    return output.text
  }

  renderMapped(context: Context = {}): MappedText {
    const output = new Output(true)
    this.write(output, context, false)
    return { text: output.text, spans: output.spans ?? [], sourceOffset: (offset) => output.sourceOffset(offset) }
  }

  /**
   * The top-level macros, for another template's context. Nothing runs or is read until one is called, so the macros
   * of several files may be added to `context` afterwards. Names that it lacks come from the calling render's context.
   */
  macros(context: Context = {}): Record<string, Value> {
    const { program } = this
    // The file's definitions run once in each render that uses them, so no render sees another's changes.
    const define = (render: Render): Eventual<ReadonlyMap<string, Value>> => {
      const known = render.modules.get(define)
      if (known) return known
      const scope = new Scope(render, program, context)
      render.modules.set(define, scope.variables)
      const restore = render.bookmark()
      return after(execute(program.body.filter(isDefinition), scope, new Output()), () => {
        restore()
        return scope.variables
      })
    }
    const macros = program.body.flatMap((statement) => (statement.kind === 'macro' ? [statement.macro] : []))
    return Object.fromEntries(
      macros.map((macro) => [
        macro.name,
        macroValue(macro, (args, render) =>
          after(define(render), (names) => invoke(names.get(macro.name) ?? null, args, render)),
        ),
      ]),
    )
  }

  /** For a host function to return. It stands for this template's text, in the context of the render that called. */
  included(): unknown {
    return new Pending((render) => {
      const output = new Output()
      const scope = new Scope(render, this.program, render.context)
      return after(
        render.deeper(() => execute(this.program.body, scope, output)),
        () => output.text,
      )
    })
  }

  private write(output: Output, context: Context, canWait: boolean, options?: RenderOptions): Eventual<unknown> {
    const render = new Render(context, canWait)
    if (options?.lenient) render.lenient.add(this.program)
    return render.run(() => execute(this.program.body, new Scope(render, this.program, context), output))
  }
}

/** Parses a template, and throws a `JinjaError` if its syntax is wrong. */
export function compile(text: string, options: CompileOptions = {}): Template {
  return new Template(text, options)
}

function called(macro: Value, args: readonly unknown[], render: Render): Eventual<Value> {
  return invoke(macro, { positional: args.map((arg) => fromHost(arg, render.copies)), named: new Map() }, render)
}

/** Calls a macro from the host with plain values, and gives its text or the plain value that it returned. */
export async function callMacro(macro: Value, args: readonly unknown[] = [], context: Context = {}): Promise<unknown> {
  const render = new Render(context, true)
  return render.run(() => after(called(macro, args, render), toHost))
}

/** For a host function to return. It stands for what a macro gives, after `then`. */
export const calling = (macro: Value, args: readonly unknown[], then = (value: unknown) => value): unknown =>
  new Pending((render) => after(called(macro, args, render), (value) => fromHost(then(toHost(value)), new Map())))
