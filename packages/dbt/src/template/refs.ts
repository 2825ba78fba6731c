import { didYouMean } from '@weft/sql'
import type { Relation } from './relation.ts'

/** What `ref` or `source` can name. It is plain JSON. */
export interface Referable {
  readonly id: string
  readonly package: string
  readonly name: string
  /** For a source's table. */
  readonly source?: string
  readonly version?: string
  readonly isLatest?: boolean
  readonly relation: Relation
  /** That of its model in Weft. */
  readonly key: string
  readonly eventTime?: string
}

export interface Request {
  readonly name: string
  readonly package?: string
  readonly source?: string
  readonly version?: string
}

export const requestText = ({ name, package: owner, source, version }: Request): string =>
  `${source ? 'source' : 'ref'}(${[source ?? owner, name].flatMap((part) => (part ? `'${part}'` : [])).join(', ')}${version ? `, v=${version}` : ''})`

export class Refs<T extends Omit<Referable, 'relation' | 'key'> = Referable> {
  private readonly named = new Map<string, T[]>()

  constructor(
    all: Iterable<T>,
    private readonly root: string,
  ) {
    for (const one of all) this.named.set(one.name, [...(this.named.get(one.name) ?? []), one])
  }

  /** The root project's comes first, then that of the package `from`. */
  find({ name, package: owner, source, version }: Request, from: string): T | undefined {
    const found = (this.named.get(name) ?? []).filter(
      (one) =>
        one.source === source &&
        (owner ?? one.package) === one.package &&
        (version === undefined ? one.version === undefined || one.isLatest : one.version === version),
    )
    return found.find((one) => one.package === this.root) ?? found.find((one) => one.package === from) ?? found[0]
  }

  hint({ name, source }: Request): string {
    const names = [...this.named].flatMap(([other, all]) =>
      all.some((one) => !one.source === !source) && other !== name ? other : [],
    )
    return didYouMean(
      name,
      names,
      source ? 'Declare it under sources.' : 'Add it, or install its package with weft deps.',
    )
  }
}
