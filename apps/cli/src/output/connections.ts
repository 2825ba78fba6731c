import type { ConnectionCheck } from '@weft/core'
import { formatDiagnostic } from '@weft/sql'
import { green, harmless, indent, print, red, yellow } from './terminal.ts'

export function showConnection({ purpose, type, catalog, faults, missing, unreadable }: ConnectionCheck): void {
  const title = purpose === 'state' ? 'State connection' : 'Connection'
  print(
    faults.length > 0
      ? `${title}: ${red('failed')}, of type ${type}`
      : `${title}: ${green('succeeded')}, to the ${type} catalog ${harmless(catalog ?? '')}`,
  )
  for (const fault of faults) print(indent(harmless(formatDiagnostic(fault)), 2))
  for (const permission of missing)
    print(`  ${red('missing:')} ${harmless(`${permission.missing}\n    ${permission.remedy}`)}`)
  for (const { source, reason } of unreadable) print(`  ${yellow('unreadable:')} ${harmless(`${source}: ${reason}`)}`)
}
