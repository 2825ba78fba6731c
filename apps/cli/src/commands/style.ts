import * as weft from '@weft/core'
import { answer } from '../output/answer.ts'
import { reportError } from '../output/errors.ts'
import { lintSummary, violationText } from '../output/lint.ts'
import { harmless, plural, print } from '../output/terminal.ts'
import { type GlobalFlags, inWorkspace } from './workspace.ts'

interface FormatFlags extends GlobalFlags, Partial<weft.Style> {
  readonly check?: boolean
  readonly transpile?: string
  readonly rewriteCasts?: boolean
}

function formatSummary({ changed, unchanged, skipped }: weft.FormatResult, check = false): string {
  const files = plural(changed.length, 'file')
  const counts = [
    changed.length > 0 && (check ? `${files} would be formatted` : `Formatted ${files}`),
    unchanged > 0 && `${plural(unchanged, 'file is', 'files are')} formatted already`,
    skipped > 0 && `${plural(skipped, 'file has', 'files have')} formatting off`,
  ].filter(Boolean)
  return counts.length > 0 ? `${counts.join('; ')}.` : 'No SQL file of a model or an audit was formatted.'
}

export const format = (flags: FormatFlags, paths: string[]): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const { check, transpile, rewriteCasts } = flags
    const style = { ...flags, noRewriteCasts: rewriteCasts === undefined ? undefined : !rewriteCasts }
    const result = await weft.format(workspace, { paths, style, check, transpile })
    answer(result)
    for (const file of result.changed)
      print(check ? `${harmless(file)} needs formatting.` : `Formatted ${harmless(file)}`)
    print(formatSummary(result, check))
    if (result.faults.length > 0) reportError(new weft.WeftError(result.faults))
    return result.faults.length === 0 && !(check && result.changed.length > 0)
  })

interface LintFlags extends GlobalFlags {
  readonly model?: string[]
  readonly models?: string[]
}

export const lint = (flags: LintFlags): Promise<number> =>
  inWorkspace(flags, async (workspace) => {
    const models = [...(flags.model ?? []), ...(flags.models ?? [])]
    const result = await weft.lintFiles(workspace, { models: models.length > 0 ? models : undefined })
    const enabled = workspace.folders.some(({ config }) => config.linter.enabled)
    answer(result.violations, (all) => print([...all.map(violationText), lintSummary(result, enabled)].join('\n')))
    return result.passed
  })
