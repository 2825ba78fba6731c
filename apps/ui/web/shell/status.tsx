import { use } from 'react'
import { CatalogueContext } from '../catalogue/catalogue.ts'
import { Icon } from '../parts/icon.tsx'
import { plural } from '../parts/states.tsx'
import { useNews } from '../server.ts'
import { hrefOf } from './route.ts'

export function Status() {
  const { value, faults = value?.faults ?? [] } = use(CatalogueContext)
  const isConnected = useNews((news) => news.isConnected)
  const applying = useNews(({ progress }) => (progress?.outcome ? undefined : progress?.environment))
  return (
    <div role="status">
      {!isConnected && (
        <p className="bad">
          <Icon name="alert" />
          <span>The server has stopped</span>
        </p>
      )}
      {isConnected && applying && (
        <a href={hrefOf('plan', '', { environment: applying })}>
          <span className="spinner" />
          <span>Applying to {applying}</span>
        </a>
      )}
      {isConnected && faults.length > 0 && (
        <a className="bad" href={hrefOf('catalogue')}>
          <Icon name="alert" />
          <span>{plural(faults.length, 'problem')}</span>
        </a>
      )}
    </div>
  )
}
