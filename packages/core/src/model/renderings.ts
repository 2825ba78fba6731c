import type { Model } from './model.ts'
import type { Rendered } from './render.ts'

/** A tree takes some forty times the memory of its text, so a very large project parses some models twice. */
const MOST_CHARACTERS = 2_000_000

const kept = new WeakMap<Model, Rendered>()
let recent: { readonly model: WeakRef<Model>; readonly size: number }[] = []
let characters = 0

function forgetOldest(count: number): void {
  for (const { model, size } of recent.slice(0, count)) {
    const alive = model.deref()
    if (alive) kept.delete(alive)
    characters -= size
  }
  recent = recent.slice(count)
}

/** The latest renderings that hold on every occasion, which a plan in the same process need not make again. */
export const renderings = {
  get: (model: Model): Rendered | undefined => kept.get(model),
  set(model: Model, rendered: Rendered): void {
    if (kept.has(model)) return
    const size = model.source.text.length
    kept.set(model, rendered)
    recent.push({ model: new WeakRef(model), size })
    characters += size
    if (characters > MOST_CHARACTERS) forgetOldest(Math.floor(recent.length / 2))
  },
  clear: (): void => forgetOldest(recent.length),
}
