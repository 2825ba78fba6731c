import type { Label } from '@weft/core'

const LONGEST = 63

const fitting = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9_-]/g, '_')
    .slice(0, LONGEST)

/** A job's labels: what Weft is working on, and the pairs of the model's `query_label`. */
export function labelsOf({ environment, model, properties }: Label): Record<string, string> {
  const given = [properties?.query_label?.value ?? []].flat()
  const pairs = given.every(Array.isArray) ? given : [given]
  return Object.fromEntries([
    ['weft_environment', fitting(environment)],
    ...(model ? [['weft_model', fitting(model)]] : []),
    ...pairs.map(([key, value = '']) => [fitting(String(key)), fitting(String(value))]),
  ])
}
