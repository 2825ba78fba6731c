export { PYTHON_FUNCTIONS } from './builtins/python-functions.ts'
export { JinjaError, type JinjaErrorCode } from './error.ts'
export { LIMITS } from './limits.ts'
export type { Instance, Value } from './python/values.ts'
export {
  endMacro,
  type HostCallback,
  type HostObject,
  hostDecimal,
  hostFloat,
  hostFunction,
  hostObject,
  hostTuple,
  returnFunction,
} from './runtime/host.ts'
export { offsetIn, type Span } from './runtime/output.ts'
export type { Context } from './runtime/render.ts'
export { hasJinja } from './syntax/lexer.ts'
export { type CompileOptions, calling, callMacro, compile, type MappedText, type Template } from './template.ts'
