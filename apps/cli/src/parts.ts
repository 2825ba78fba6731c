import { createRequire } from 'node:module'

interface Parts {
  ui: typeof import('@weft/ui')
  lsp: typeof import('@weft/lsp')
  bot: typeof import('@weft/bot')
}

/** Each is a bundle of its own beside this one, so that no other command starts slower for it. */
export const part = <Name extends keyof Parts>(name: Name): Parts[Name] =>
  createRequire(import.meta.url)(`../../${name}/dist/part.cjs`)
