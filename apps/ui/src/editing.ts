import { evaluate, parseVariables, render, type TimeOptions, WeftError } from '@weft/core'
import { catalogueText, complete, formatted, type Inspection, markedRange } from '@weft/core/editing'
import type { ServedProject } from './served-project.ts'

const MOST_PREVIEW_ROWS = 10_000

interface Draft {
  readonly path: string
  readonly text: string
}

interface ModelRequest extends Draft, TimeOptions {
  readonly model: string
  /** As `--vars` takes them. */
  readonly variables?: string
}

export function editingCalls(served: ServedProject) {
  const { live, documents } = served
  let last: (Draft & { readonly saved: Inspection; readonly edited: Promise<Inspection> }) | undefined

  /** A draft belongs to one page, so it is never part of what the others see. */
  async function withDraft({ path, text }: Draft): Promise<Inspection> {
    documents.placeOf(path)
    const saved = await live.current
    if (last?.saved !== saved || last.path !== path || last.text !== text)
      last = { saved, path, text, edited: saved.edited(path, text) }
    return last.edited
  }

  function optionsOf({ path, text, variables }: ModelRequest) {
    documents.placeOf(path)
    return { drafts: new Map([[path, text]]), variables: variables ? parseVariables([variables]) : undefined }
  }

  const catalogues = new WeakMap<Inspection, string>()

  return {
    /** The catalogue is JSON itself, since that is how its secrets are taken out. */
    async catalogue() {
      const inspection = await live.current
      const { project, workspace, faults } = inspection
      if (!project || !workspace) throw new WeftError(faults)
      const text = catalogues.get(inspection) ?? catalogueText(project, workspace)
      catalogues.set(inspection, text)
      return { text, faults }
    },
    files: () => documents.list(),
    read: ({ path }: { path: string }) => documents.read(path),
    async save({ path, text, version }: Draft & { version?: string }) {
      const saved = documents.save(path, text, version)
      await live.saved([path])
      return saved
    },
    async check(draft: Draft) {
      const inspection = await withDraft(draft)
      const diagnostics = inspection
        .diagnostics([draft.path])
        .map((one) => ({ ...one, range: one.file === draft.path ? markedRange(draft.text, one) : undefined }))
        .sort((a, b) => Number(!a.range) - Number(!b.range))
      const models = inspection.modelsIn(draft.path).filter(({ kind }) => kind.name !== 'AUDIT')
      return { diagnostics, models: models.map(({ name, dialect }) => ({ name, dialect })) }
    },
    complete: async (request: Draft & { offset: number }) =>
      complete(await withDraft(request), request.path, request.offset),
    format: async (draft: Draft) => formatted(await withDraft(draft), draft.path) ?? draft.text,
    render: (request: ModelRequest & { dialect?: string }) => {
      const { model, dialect, start, end } = request
      return served.withWarehouse((workspace) => render(workspace, model, { dialect, start, end }), optionsOf(request))
    },
    async preview(request: ModelRequest & { limit: number }) {
      const { model, start, end } = request
      const limit = Math.min(Math.max(Math.floor(request.limit) || 1, 1), MOST_PREVIEW_ROWS)
      const { columns, rows } = await served.withWarehouse(
        (workspace) => evaluate(workspace, model, { start, end, limit: limit + 1 }),
        optionsOf(request),
      )
      return { columns, rows: rows.slice(0, limit), limit, isCut: rows.length > limit }
    },
  }
}
