import { DIALECTS, locate, SqlError } from '@weft/sql'
import { WeftError } from '../errors.ts'
import { lateMarker } from '../foreign/late.ts'
import type { Compiler } from '../kinds/compiler.ts'
import { hookScope } from '../macros/hook-scope.ts'
import { statementsOf } from '../model/sql-file.ts'
import { inSetting } from '../project/faults.ts'
import type { Member } from '../state/state.ts'
import type { PlanInput } from './plan.ts'

/** The SQL of `before_all` or `after_all`. */
export function hookStatements(
  stage: 'before_all' | 'after_all',
  input: PlanInput,
  members: Readonly<Record<string, Member>>,
  compiler: Compiler,
): string[] {
  const { hooks = [], settings, options } = input
  const now = options.executionTime
  const when = { stage, times: { start: options.start ?? now, end: options.end ?? now, execution: now } }
  return hooks.flatMap((own) => {
    const views = Object.values(members).flatMap(({ view }) => view ?? [])
    const scope = hookScope({ ...settings, ...own, ...when }, { name: options.environment, views })
    const written = (stage === 'before_all' ? own.before : own.after).flatMap((text) => {
      try {
        return inSetting(stage, () => compiler.statements(statementsOf(text, scope), DIALECTS[own.dialect], when))
      } catch (error) {
        throw error instanceof SqlError ? new WeftError(locate(error, { text })) : error
      }
    })
    const [{ template }, part] = [own, stage === 'before_all' ? ('pre' as const) : ('post' as const)]
    if (!template?.[part]) return written
    const tables = Object.entries(members).flatMap(([key, { view }]) => (view ? [[key, { object: view }]] : []))
    return [...written, lateMarker({ part, template, when, tables: Object.fromEntries(tables) })]
  })
}
