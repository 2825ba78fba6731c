import type { Document } from '@weft/core/editing'
import { useMemo, useState } from 'react'
import { useAnswer } from '../parts/answer.ts'
import { Field, fieldsOf, SideList } from '../parts/controls.tsx'
import { Answered, Empty, Paged } from '../parts/states.tsx'
import { call, useNews } from '../server.ts'
import { go, hrefOf, useRoute } from '../shell/route.ts'
import { setDraft, useDraftPaths } from './drafts.ts'
import { OpenFile } from './open-file.tsx'

const folderOf = (path = '') => path.slice(0, path.lastIndexOf('/') + 1)

function FileList({ paths }: { paths: readonly string[] }) {
  const { subject, params } = useRoute()
  const [query, setQuery] = useState('')
  const drafts = useDraftPaths()
  const words = query.toLowerCase().split(/\s+/)
  const sorted = useMemo(() => [...paths].sort((a, b) => folderOf(a).localeCompare(folderOf(b))), [paths])
  const added = [...drafts].filter((path) => !paths.includes(path))
  const found = [...added, ...sorted].filter((path) => words.every((word) => path.toLowerCase().includes(word)))
  return (
    <SideList label="Find a file" query={query} onQuery={setQuery}>
      {found.length === 0 && <p className="nothing">No file matches.</p>}
      <Paged key={query} items={found} size={200}>
        {(shown) =>
          shown.flatMap((path, i) => [
            folderOf(path) !== folderOf(shown[i - 1]) && <h3 key={`${path}/`}>{folderOf(path)}</h3>,
            <a
              key={path}
              href={hrefOf('editor', path, { panel: params.panel })}
              aria-current={path === subject || undefined}
            >
              <span className="name">{path.slice(folderOf(path).length)}</span>
              {drafts.has(path) && <small>unsaved</small>}
            </a>,
          ])
        }
      </Paged>
    </SideList>
  )
}

function FileAt({ path }: { path: string }) {
  const files = useNews((news) => news.files)
  const read = useAnswer(() => call('read', { path }), path, files)
  // What was just saved holds until the file is read again.
  const [saved, setSaved] = useState<{ document: Document; over: unknown }>()
  const hasDraft = useDraftPaths().has(path)
  const onDisk = saved && saved.over === read.value ? saved.document : read.value
  const isNew = hasDraft && read.faults?.[0]?.code === 'missing-file'
  return (
    <Answered answer={{ ...read, value: onDisk || isNew ? true : undefined }} what="Opening">
      {() => <OpenFile path={path} onDisk={onDisk} onSaved={(document) => setSaved({ document, over: read.value })} />}
    </Answered>
  )
}

function NewFile({ paths }: { paths: readonly string[] }) {
  return (
    <Empty icon="editor" title="Choose a file, or begin a new one">
      <form
        className="toolbar"
        onSubmit={(event) => {
          const { path = '' } = fieldsOf(event)
          if (!paths.includes(path)) setDraft(path, { text: '' })
          go(hrefOf('editor', path))
        }}
      >
        <Field label="Path" name="path" placeholder="models/orders.sql" size={28} required />
        <button type="submit" className="button">
          New file
        </button>
      </form>
    </Empty>
  )
}

export default function EditorView() {
  const { subject } = useRoute()
  const files = useAnswer(
    () => call('files', {}),
    '',
    useNews((news) => news.files),
  )
  return (
    <Answered answer={files} what="Listing the files">
      {(paths) => (
        <div className="split">
          <FileList paths={paths} />
          {subject ? <FileAt key={subject} path={subject} /> : <NewFile paths={paths} />}
        </div>
      )}
    </Answered>
  )
}
