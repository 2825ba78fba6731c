import { apply } from '../builtins/filters.ts'
import { typeFault } from '../error.ts'
import { after, type Eventual, firstOf, mapInOrder } from '../eventual.ts'
import { getAttribute, getItem } from '../python/access.ts'
import { asNumber, calculate, negated } from '../python/arithmetic.ts'
import { COMPARISONS } from '../python/compare.ts'
import { slice } from '../python/slice.ts'
import {
  type Arguments,
  asPair,
  asString,
  Dict,
  Instance,
  isTruthy,
  iterate,
  mismatch,
  tuple,
  Undefined,
  type Value,
} from '../python/values.ts'
import type { Applied, Argument, Call, Expr, Link } from '../syntax/ast.ts'
import { Loop } from './loop.ts'
import type { Render } from './render.ts'
import type { Scope } from './scope.ts'

/** Runs an operation once its operand is ready, with faults pointing at `node`. */
function operate<T>(
  scope: Scope,
  node: { offset: number },
  operand: Eventual<T>,
  operation: (operand: T) => Eventual<Value>,
): Eventual<Value> {
  if (operand instanceof Promise) return operand.then((ready) => operate(scope, node, ready, operation))
  scope.at(node)
  return operation(operand)
}

function evaluateAll(exprs: readonly Expr[], scope: Scope): Eventual<Value[]> {
  return mapInOrder(exprs, (expr) => evaluate(expr, scope))
}

export function evaluate(expr: Expr, scope: Scope): Eventual<Value> {
  switch (expr.kind) {
    case 'literal':
      return expr.value
    case 'name':
      scope.at(expr)
      return scope.lookUp(expr.name)
    case 'list':
      return evaluateAll(expr.items, scope)
    case 'tuple':
      return after(evaluateAll(expr.items, scope), tuple)
    case 'dict':
      return operate(scope, expr, evaluateAll(expr.entries, scope), (entries) => new Dict(entries.map(asPair)))
    case 'attribute':
      return operate(scope, expr, evaluate(expr.target, scope), (target) =>
        scope.letsPass(target) ? target : readMember(target, expr.name, getAttribute),
      )
    case 'item':
      return operate(scope, expr, evaluateAll([expr.target, expr.key], scope), ([target = null, key = null]) =>
        scope.letsPass(target) ? target : readMember(target, key, getItem),
      )
    case 'slice':
      return operate(scope, expr, evaluateAll([expr.target, ...expr.bounds], scope), ([target = null, ...bounds]) =>
        slice(target, ...bounds),
      )
    case 'unary':
      return operate(scope, expr, evaluate(expr.operand, scope), (value) =>
        expr.operator === 'not' ? !isTruthy(value) : expr.operator === '-' ? negated(value) : asNumber(value),
      )
    case 'arithmetic':
      return after(evaluate(expr.first, scope), (first) => {
        let total = first
        const done = eachLink(expr.links, scope, (operator, operand) => {
          total = calculate(operator, total, operand)
          return undefined
        })
        return after(done, () => total)
      })
    case 'compare':
      return after(evaluate(expr.first, scope), (first) => {
        let left = first
        const failed = eachLink(expr.links, scope, (operator, right) => {
          const holds = COMPARISONS[operator](left, right)
          left = right
          return holds ? undefined : true
        })
        return after(failed, (stopped) => !stopped)
      })
    case 'and':
    case 'or': {
      const decides = (value: Value, index: number) =>
        index === expr.operands.length - 1 || isTruthy(value) === (expr.kind === 'or') ? value : undefined
      const result = firstOf(expr.operands, (operand, index) =>
        after(evaluate(operand, scope), (x) => decides(x, index)),
      )
      return after(result, (value) => value ?? null)
    }
    case 'conditional':
      return after(evaluate(expr.test, scope), (test) => {
        const chosen = isTruthy(test) ? expr.value : expr.otherwise
        return chosen ? evaluate(chosen, scope) : new Undefined('The condition was false, and it has no else.')
      })
    case 'filter':
    case 'test':
      return after(evaluate(expr.target, scope), (value) => evaluateApplied(expr.kind, expr.applied, value, scope))
    case 'call':
      return evaluateCall(expr, scope)
  }
}

function readMember<Key extends Value>(
  target: Value,
  key: Key,
  read: (target: Value, key: Key) => Value,
): Eventual<Value> {
  const isLoop = target instanceof Instance && target.behaviour instanceof Loop
  return isLoop && typeof key === 'string'
    ? after(target.behaviour.prepare(key), () => read(target, key))
    : read(target, key)
}

function eachLink<Operator>(
  links: readonly Link<Operator>[],
  scope: Scope,
  visit: (operator: Operator, operand: Value) => true | undefined,
): Eventual<true | undefined> {
  return firstOf(links, (link) =>
    after(evaluate(link.operand, scope), (operand) => {
      scope.at(link)
      return visit(link.operator, operand)
    }),
  )
}

function evaluateArguments(args: readonly Argument[], scope: Scope, caller?: Value): Eventual<Arguments> {
  const positional: Value[] = []
  const named = new Map<string, Value>(caller ? [['caller', caller]] : undefined)
  const name = (key: string, value: Value) =>
    named.has(key) ? typeFault(`The argument ${key} is given twice.`, 'Remove one.') : named.set(key, value)
  const done = firstOf(args, (arg) =>
    after(evaluate(arg.value, scope), (value) => {
      scope.at(arg.value)
      if (arg.name) name(arg.name, value)
      else if (!arg.spread) positional.push(value)
      else if (arg.spread === '*') for (const item of iterate(value)) positional.push(item)
      else if (value instanceof Dict) for (const [key, item] of value.entries()) name(asString(key), item)
      else mismatch(value, 'a dict')
    }),
  )
  return after(done, () => ({ positional, named }))
}

export function evaluateApplied(
  kind: 'filter' | 'test',
  applied: Applied,
  value: Value,
  scope: Scope,
): Eventual<Value> {
  return operate(scope, applied, evaluateArguments(applied.args, scope), (args) =>
    apply(kind, applied.name, value, args, scope.program.find(scope.render)),
  )
}

export function evaluateCall(call: Call, scope: Scope, caller?: Value): Eventual<Value> {
  return after(evaluate(call.callee, scope), (callee) =>
    operate(scope, call, evaluateArguments(call.args, scope, caller), (args) =>
      scope.letsPass(callee) ? callee : invoke(callee, args, scope.render),
    ),
  )
}

export function invoke(callee: Value, args: Arguments, render: Render): Eventual<Value> {
  if (callee instanceof Instance && callee.behaviour.call) return callee.behaviour.call(args, render)
  return mismatch(callee, 'a macro or a function', 'Remove the brackets, or check the name.')
}
