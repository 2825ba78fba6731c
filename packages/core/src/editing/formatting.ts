import { formatOwnFile } from '../format/format-folders.ts'
import { Cache } from '../project/cache.ts'
import { Faults } from '../project/faults.ts'
import type { Inspection } from './inspection.ts'

/** A model's or an audit's file as `weft format` would write it, if it would. Throws a WeftError if it cannot. */
export function formatted(inspection: Inspection, path: string): string | undefined {
  const { project } = inspection
  if (!project || !/^(models|audits)\/.*\.sql$/i.test(path)) return undefined
  const { config, settings } = project
  const file = { path, text: inspection.textOf(path) }
  const formatting = {
    config,
    style: config.format,
    formatted: new Cache<string>(undefined, '', ''),
    settings: () => settings,
  }
  const faults = new Faults()
  const text = faults.attempt(file, () => formatOwnFile(file, formatting))
  faults.throwIfAny()
  return text
}
