import { type ComponentType, type ReactNode, Suspense, useEffect, useRef } from 'react'
import { Icon } from '../parts/icon.tsx'
import { Empty, Loading } from '../parts/states.tsx'
import { hrefOf, useRoute } from './route.ts'
import { switchTheme } from './theme.ts'

const TITLES = {
  catalogue: 'Catalogue',
  lineage: 'Lineage',
  editor: 'Editor',
  plan: 'Plan',
  environments: 'Environments',
  transpiler: 'Transpiler',
}

type ViewName = keyof typeof TITLES

interface ShellProps {
  project?: string
  views: Partial<Record<ViewName, ComponentType>>
  status?: ReactNode
}

function focusSearch(event: KeyboardEvent): void {
  const isTyping =
    event.target instanceof HTMLElement && event.target.closest('input, select, textarea, [contenteditable]')
  const search = document.querySelector<HTMLElement>('[type=search]')
  if (event.key !== '/' || isTyping || !search) return
  event.preventDefault()
  search.focus()
}

export function Shell({ project, views, status }: ShellProps) {
  const { view, subject } = useRoute()
  const main = useRef<HTMLElement>(null)
  const names = Object.keys(views) as ViewName[]
  const name = names.find((one) => one === view)
  const View = name && views[name]
  useEffect(() => {
    addEventListener('keydown', focusSearch)
    return () => removeEventListener('keydown', focusSearch)
  }, [])
  useEffect(() => {
    document.title = [subject, name && TITLES[name], project ?? 'Weft'].filter(Boolean).join(' · ')
  }, [subject, name, project])
  const shared = view === 'catalogue' || view === 'lineage' ? subject : ''
  return (
    <div className="shell">
      <button type="button" className="skip" onClick={() => main.current?.focus()}>
        Skip to the content
      </button>
      <header className="rail">
        <div className="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M8 3v18M16 3v18" />
            <path d="M3 8h18M3 16h18" />
          </svg>
          <div>
            <b>Weft</b>
            <small>{project}</small>
          </div>
        </div>
        <nav aria-label="Views">
          {names.map((one) => (
            <a
              key={one}
              href={hrefOf(one, one === 'catalogue' || one === 'lineage' ? shared : '')}
              aria-current={one === name ? 'page' : undefined}
            >
              <Icon name={one} />
              <span>{TITLES[one]}</span>
            </a>
          ))}
        </nav>
        <footer>
          {status}
          <button type="button" onClick={switchTheme}>
            <Icon name="theme" />
            <span>Switch theme</span>
          </button>
        </footer>
      </header>
      <main ref={main} tabIndex={-1}>
        <Suspense fallback={<Loading what="Loading" />}>
          {View ? (
            <View />
          ) : (
            <Empty icon="alert" title="There is no such page">
              <a href={hrefOf('catalogue')}>Go to the catalogue</a>
            </Empty>
          )}
        </Suspense>
      </main>
    </div>
  )
}
