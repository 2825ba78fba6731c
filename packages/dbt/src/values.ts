import { WeftError } from '@weft/core'
import { type HostCallback, hostFloat, hostFunction, type Instance } from '@weft/jinja'

/** A number that JSON would change: 1.0, or an integer of more than 53 bits. */
export interface Spelled {
  readonly $number: string
}

export type Json = null | boolean | number | string | Spelled | readonly Json[] | JsonMap
export interface JsonMap {
  readonly [key: string]: Json | undefined
}

export const isSpelled = (value: unknown): value is Spelled =>
  typeof value === 'object' && value !== null && '$number' in value

export const isMap = (value: unknown): value is JsonMap =>
  typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype && !isSpelled(value)

export const mapOf = (value: unknown): JsonMap => (isMap(value) ? value : {})

/** One value stands for a list of it, and none for an empty one. */
export const listOf = (value: Json | undefined): readonly Json[] =>
  Array.isArray(value) ? value : value === undefined || value === null ? [] : [value]

export const textOf = (value: unknown): string => (isSpelled(value) ? value.$number : String(value))

export const optionalText = (value: unknown): string | undefined =>
  value === undefined || value === null ? undefined : textOf(value)

export const textsOf = (value: Json | undefined): string[] => listOf(value).map(textOf)

export const mapValues = <T, U>(map: Readonly<Record<string, T>>, change: (value: T, key: string) => U) =>
  Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]))

/** As a template takes it. */
export function templateValue(value: unknown): unknown {
  if (isSpelled(value)) return /^-?\d+$/.test(value.$number) ? BigInt(value.$number) : hostFloat(Number(value.$number))
  if (Array.isArray(value)) return value.map(templateValue)
  return isMap(value) ? mapValues(value, templateValue) : value
}

/** What a template gave, as it can be kept. An object, such as a relation, becomes its text. */
export function jsonOf(value: unknown): Json {
  if (typeof value === 'bigint') return { $number: String(value) }
  if (Array.isArray(value)) return value.map(jsonOf)
  if (isMap(value)) return mapValues(value, jsonOf)
  if (typeof value === 'object' && value !== null && 'behaviour' in value)
    return (value as Instance).behaviour.text?.() ?? null
  return (value ?? null) as Json
}

/** Takes arguments by place or by name. One that is not given is undefined. */
export function binding(names: string, body: (...values: never[]) => unknown): HostCallback {
  const params = names.split(' ')
  return (args, kwargs) =>
    body(...(params.map((name, i) => (i < args.length ? args[i] : kwargs[name])) as never[])) ?? null
}

/** The same as a function for templates. */
export const taking = (...given: Parameters<typeof binding>): Instance => hostFunction(binding(...given))

/** For inside a template's function. The render adds the place. */
export function refuse(message: string, hint?: string): never {
  throw Object.assign(new Error(message), { hint })
}

export const unsupported = (file: string, feature: string, hint: string): WeftError =>
  new WeftError({ code: 'unsupported', message: `Weft does not support ${feature}.`, file, hint })
