import type { CatalogObject, Grant, GrantSupport, Session } from '../adapter.ts'
import type { Model } from '../model/model.ts'

/** Gives an object exactly these privileges. Only the warehouse knows which it has now. */
export interface GrantSync {
  readonly grantsOn: CatalogObject
  readonly wanted: readonly Grant[]
}

/** The sync of one layer of a model, if its grants are for that layer. */
export const grantSyncs = ({ grants }: Model, layer: 'virtual' | 'physical', grantsOn: CatalogObject): GrantSync[] =>
  grants?.layer === layer || grants?.layer === 'all' ? [{ grantsOn, wanted: grants.wanted }] : []

/** Warehouses fold the letter case of privileges and of roles, each its own way. */
const byName = (grants: readonly Grant[]): Map<string, Grant> =>
  new Map(grants.map((grant) => [JSON.stringify([grant.privilege, grant.grantee]).toLowerCase(), grant]))

const without = (grants: ReadonlyMap<string, Grant>, others: ReadonlyMap<string, Grant>): Grant[] =>
  [...grants].flatMap(([name, grant]) => (others.has(name) ? [] : grant))

export async function syncGrants(
  session: Session,
  support: GrantSupport | undefined,
  syncs: readonly GrantSync[],
): Promise<void> {
  if (!support || syncs.length === 0) return
  const present = await support.read(
    session,
    syncs.map(({ grantsOn }) => grantsOn),
  )
  await session.execute(
    syncs.flatMap(({ grantsOn, wanted }, i) => {
      const [has, wants] = [byName(present[i] ?? []), byName(wanted)]
      // Revoking goes first, since it may take away part of a wider privilege, such as ALL, that is then granted.
      return [
        ...without(has, wants).map((grant) => support.statement('revoke', grantsOn, grant)),
        ...without(wants, has).map((grant) => support.statement('grant', grantsOn, grant)),
      ]
    }),
  )
}
