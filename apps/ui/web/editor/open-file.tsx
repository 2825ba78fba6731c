import { autocompletion, type CompletionContext } from '@codemirror/autocomplete'
import { keymap } from '@codemirror/view'
import type { Document } from '@weft/core/editing'
import type { Diagnostic } from '@weft/sql'
import { useMemo, useRef, useState } from 'react'
import { faultsOf, useAnswer } from '../parts/answer.ts'
import { Badge, Choice, Tabs } from '../parts/controls.tsx'
import { Answered, Empty, Faults } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { changed, go, useRoute } from '../shell/route.ts'
import { Code } from './code.tsx'
import { draftOf, setDraft, useDraft } from './drafts.ts'
import { Preview, Rendered } from './panels.tsx'

const completing = (path: string) => async (context: CompletionContext) => {
  if (!context.explicit && !context.matchBefore(/[\w@.']/)) return null
  const request = { path, text: context.state.doc.toString(), offset: context.pos }
  const { start = 0, items = [] } = await call('complete', request).catch(() => ({
    start: undefined,
    items: undefined,
  }))
  const options = items.map(({ label, detail, description }) => ({
    label,
    detail: detail?.toLowerCase(),
    info: description,
  }))
  return { from: start, options, validFor: /^@?\w*$/ }
}

/** `onDisk` is absent for a file that is new, or has been removed under its draft. */
export function OpenFile({
  path,
  onDisk,
  onSaved,
}: {
  path: string
  onDisk?: Document
  onSaved(saved: Document): void
}) {
  const route = useRoute()
  const draft = useDraft(path)
  const text = draft?.text ?? onDisk?.text ?? ''
  const [faults, setFaults] = useState<readonly Diagnostic[]>([])
  const files = useNews((news) => news.files)
  const checked = useAnswer(() => call('check', { path, text }), path, `${files} ${text}`)
  const { diagnostics, models = [] } = checked.value ?? {}
  const model = models.find(({ name }) => name === route.params.model) ?? models[0]
  const marks = useMemo(
    () =>
      diagnostics?.flatMap(({ range, severity, message, hint }) =>
        range
          ? { from: range.start, to: range.end, severity, message: [message, hint].filter(Boolean).join('\n') }
          : [],
      ),
    [diagnostics],
  )
  const edit = (edited: string) =>
    setDraft(path, edited === onDisk?.text ? undefined : { version: onDisk?.version, ...draft, text: edited })
  const attempt = (work: () => Promise<void>) =>
    work().then(
      () => setFaults([]),
      (error) => setFaults(faultsOf(error)),
    )
  const save = () =>
    attempt(async () => {
      if (!draft) return
      const saved = await call('save', { path, ...draft })
      const typedSince = draftOf(path)?.text ?? saved.text
      onSaved(saved)
      setDraft(path, typedSince === saved.text ? undefined : { text: typedSince, version: saved.version })
    })
  const format = () =>
    attempt(async () => {
      const formatted = await call('format', { path, text })
      if (draftOf(path) === draft) edit(formatted)
    })
  const saving = useRef(save)
  saving.current = save
  const extensions = [
    keymap.of([{ key: 'Mod-s', run: () => Boolean(saving.current()) }]),
    autocompletion({ override: [completing(path)], icons: false }),
  ]
  const isOvertaken = draft && draft.version !== onDisk?.version
  const { panel = 'problems' } = route.params
  const count = diagnostics?.length ?? 0
  return (
    <div className="stack">
      <header className="bar">
        <h1 className="mono">{path}</h1>
        {draft && <Badge tone="warning">unsaved</Badge>}
        <span className="end" />
        {models.length > 1 && (
          <Choice
            label="Model"
            options={models.map(({ name }) => name)}
            value={model?.name}
            onChange={({ target }) => go(changed(route, { model: target.value }))}
          />
        )}
        <button type="button" className="button" onClick={format}>
          Format
        </button>
        <button type="button" className="button primary" onClick={save} disabled={!draft}>
          Save
        </button>
      </header>
      {isOvertaken ? (
        <div className="banner" role="alert">
          This file has changed on disk since you began to edit it, so it will not be saved. Copy what you need from
          your text first.
          <button type="button" className="button end" onClick={() => attempt(async () => setDraft(path, undefined))}>
            Discard my edit
          </button>
        </div>
      ) : (
        <Faults faults={faults} />
      )}
      <Code
        label="Source"
        path={path}
        text={text}
        onChange={edit}
        marks={marks}
        line={Number(route.params.line)}
        extensions={extensions}
      />
      <section className="panel">
        <Tabs
          name="panel"
          tabs={{
            problems: <>Problems {count > 0 && <Badge tone="bad">{count}</Badge>}</>,
            rendered: 'Rendered SQL',
            preview: 'Preview',
          }}
        />
        <Answered answer={checked} what="Checking">
          {({ diagnostics: found }) => {
            if (panel === 'problems')
              return found.length > 0 ? (
                <Faults faults={found} />
              ) : (
                <Empty icon="check" title="No problems, here or downstream" />
              )
            if (!model) return <Empty icon="editor" title="This file defines no model" />
            const Panel = panel === 'preview' ? Preview : Rendered
            return <Panel path={path} text={text} model={model} />
          }}
        </Answered>
      </section>
    </div>
  )
}
