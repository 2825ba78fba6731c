// The static site: the views that need only the catalogue.
import { createRoot } from 'react-dom/client'
import { CatalogueContext, indexed } from './catalogue/catalogue.ts'
import { CatalogueView } from './catalogue/catalogue-view.tsx'
import LineageView from './lineage/lineage-view.tsx'
import { Shell } from './shell/shell.tsx'
import './styles/main.css'

declare const weftCatalogue: string

const catalogue = indexed(weftCatalogue)
const views = { catalogue: CatalogueView, lineage: LineageView }

createRoot(document.getElementById('root') as HTMLElement).render(
  <CatalogueContext value={{ value: catalogue, isLoading: false }}>
    <Shell project={catalogue.name} views={views} />
  </CatalogueContext>,
)
