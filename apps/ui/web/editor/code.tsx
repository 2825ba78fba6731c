import { closeBrackets } from '@codemirror/autocomplete'
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { PostgreSQL } from '@codemirror/lang-sql'
import { yaml } from '@codemirror/lang-yaml'
import { bracketMatching, syntaxHighlighting } from '@codemirror/language'
import { type Diagnostic, setDiagnostics } from '@codemirror/lint'
import { searchKeymap } from '@codemirror/search'
import { EditorState, type Extension } from '@codemirror/state'
import { EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view'
import { classHighlighter } from '@lezer/highlight'
import { useEffect, useRef, useState } from 'react'
import { flushSync } from 'react-dom'

interface CodeProps {
  label: string
  text: string
  /** Its ending picks the language. SQL by default. */
  path?: string
  /** Without it, the text cannot be edited. */
  onChange?(text: string): void
  marks?: readonly Diagnostic[]
  line?: number
  /** Read once, like `label` and `path`. */
  extensions?: Extension
}

const languageOf = (path = '.sql'): Extension =>
  /\.sql$/i.test(path) ? PostgreSQL.language : /\.ya?ml$/i.test(path) ? yaml() : []

/** Tab is left to move the focus, as everywhere else. */
export function Code(props: CodeProps) {
  const { text, marks, line } = props
  const parent = useRef<HTMLDivElement>(null)
  const latest = useRef(props)
  latest.current = props
  const [view, setView] = useState<EditorView>()
  useEffect(() => {
    const { label, text: doc, path, onChange, extensions = [] } = latest.current
    const made = new EditorView({
      doc,
      parent: parent.current ?? undefined,
      extensions: [
        extensions,
        languageOf(path),
        syntaxHighlighting(classHighlighter),
        lineNumbers(),
        bracketMatching(),
        EditorView.contentAttributes.of({ 'aria-label': label }),
        keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
        onChange
          ? [history(), closeBrackets(), highlightActiveLine()]
          : [EditorState.readOnly.of(true), EditorView.lineWrapping],
        EditorView.updateListener.of(({ docChanged, state }) => {
          // A render that came later would put an older text back.
          if (docChanged && state.doc.toString() !== latest.current.text)
            flushSync(() => latest.current.onChange?.(state.doc.toString()))
        }),
      ],
    })
    setView(made)
    return () => made.destroy()
  }, [])
  useEffect(() => {
    if (view && text !== view.state.doc.toString())
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } })
  }, [view, text])
  useEffect(() => {
    if (view && marks)
      view.dispatch(
        setDiagnostics(
          view.state,
          marks.filter(({ to }) => to <= view.state.doc.length),
        ),
      )
  }, [view, marks])
  useEffect(() => {
    if (!view || !line) return
    view.dispatch({
      selection: { anchor: view.state.doc.line(Math.max(1, Math.min(line, view.state.doc.lines))).from },
      scrollIntoView: true,
    })
    view.focus()
  }, [view, line])
  return <div className="code" ref={parent} />
}
