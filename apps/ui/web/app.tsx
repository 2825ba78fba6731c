import { lazy } from 'react'
import { createRoot } from 'react-dom/client'
import { CatalogueContext, indexed } from './catalogue/catalogue.ts'
import { CatalogueView } from './catalogue/catalogue-view.tsx'
import { EnvironmentsView } from './environments/environments-view.tsx'
import LineageView from './lineage/lineage-view.tsx'
import { useAnswer } from './parts/answer.ts'
import { PlanView } from './plan/plan-view.tsx'
import { call, useNews } from './server.ts'
import { hrefOf } from './shell/route.ts'
import { Shell } from './shell/shell.tsx'
import { Status } from './shell/status.tsx'
import './styles/main.css'

const views = {
  catalogue: CatalogueView,
  lineage: LineageView,
  editor: lazy(() => import('./editor/editor-view.tsx')),
  plan: PlanView,
  environments: EnvironmentsView,
  transpiler: lazy(() => import('./transpiler/transpiler-view.tsx')),
}

async function load() {
  const { text, faults } = await call('catalogue', {})
  const catalogue = indexed(text)
  return { ...catalogue, faults: [...faults, ...catalogue.faults] }
}

function App() {
  const files = useNews((news) => news.files)
  const catalogue = useAnswer(load, '', files)
  const fileHref = (path: string, line?: number) => hrefOf('editor', path, { line: line?.toString() })
  return (
    <CatalogueContext value={{ ...catalogue, fileHref }}>
      <Shell project={catalogue.value?.name} views={views} status={<Status />} />
    </CatalogueContext>
  )
}

// The cookie has the token now, so a link that is copied from here does not.
history.replaceState(null, '', location.pathname + location.hash)
createRoot(document.getElementById('root') as HTMLElement).render(<App />)
