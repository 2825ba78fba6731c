import {
  badSetting,
  type Grant,
  type Listing,
  listingOf,
  type ObjectName,
  patiently,
  type Rows,
  type SchemaName,
  valuesOf,
} from '@weft/core'
import type { Service } from './service.ts'
import { EXACT_TIMES, type Page, rowsOf } from './values.ts'

const SORTS: Readonly<Record<string, string>> = { VIEW: 'view', MATERIALIZED_VIEW: 'MATERIALIZED VIEW' }
const LISTS_AT_ONCE = 8

const pathOf = ({ schema, name }: ObjectName): string =>
  `/datasets/${encodeURIComponent(schema)}/tables/${encodeURIComponent(name)}`

interface Dataset {
  readonly datasetReference: { readonly datasetId: string }
  readonly location: string
}

/** Reads datasets and tables through the API, which is free, where INFORMATION_SCHEMA bills for each query. */
export class Catalog {
  private known?: string
  /** Those of the datasets that Weft has been asked about. */
  private readonly locations = new Set<string>()

  constructor(
    private readonly service: Service,
    readonly project: string,
  ) {
    this.known = valuesOf(service.settings).text('location')
  }

  private datasets(project: string): Promise<Dataset[]> {
    return this.service.list('/datasets', 'datasets', project)
  }

  /** A session is in one location from its start, so BigQuery cannot work that out from each query. */
  async location(): Promise<string> {
    if (this.known) return this.known
    const found =
      this.locations.size > 0
        ? this.locations
        : new Set((await this.datasets(this.project)).map(({ location }) => location))
    if (found.size > 1)
      throw badSetting(
        `The datasets of ${this.project} are in ${[...found].join(' and ')}.`,
        'Add the one that the models are to be in to the connection, as location.',
      )
    this.known = [...found][0] ?? 'US'
    return this.known
  }

  async list(wanted: readonly SchemaName[]): Promise<Listing> {
    const present: SchemaName[] = []
    for (const catalog of new Set(wanted.map((one) => one.catalog))) {
      for (const { datasetReference, location } of await this.datasets(catalog)) {
        const schema = datasetReference.datasetId
        if (!wanted.some((one) => one.catalog === catalog && one.schema === schema)) continue
        present.push({ catalog, schema })
        this.locations.add(location)
      }
    }
    const rows = present.map(({ catalog, schema }) => [catalog, schema, '', 'schema'])
    const queue = present.values()
    const lister = async () => {
      for (const { catalog, schema } of queue) {
        type Table = { tableReference: { tableId: string }; type: string }
        for (const { tableReference, type } of await this.service.list<Table>(
          `/datasets/${schema}/tables`,
          'tables',
          catalog,
        ))
          rows.push([catalog, schema, tableReference.tableId, SORTS[type] ?? 'table'])
      }
    }
    await Promise.all(Array.from({ length: LISTS_AT_ONCE }, lister))
    return listingOf({ rows })
  }

  /** Listing a table's rows is free. A view has none to list. */
  async sample(table: ObjectName, limit: number): Promise<Rows | undefined> {
    const get = <T>(more: string, qs?: object) =>
      patiently(() => this.service.request<T>(pathOf(table) + more, { projectId: table.catalog, qs }))
    const { type, schema } = await get<Page & { type: string }>('')
    if (type !== 'TABLE') return undefined
    let rows: NonNullable<Page['rows']> = []
    for (let pageToken: string | undefined, more = true; more; more = pageToken !== undefined && rows.length < limit) {
      const page = await get<Page>('/data', {
        maxResults: limit - rows.length,
        ...EXACT_TIMES,
        ...(pageToken && { pageToken }),
      })
      rows = rows.concat(page.rows ?? [])
      pageToken = page.pageToken
    }
    return rowsOf({ schema, rows })
  }

  async grantsOn(object: ObjectName): Promise<Grant[]> {
    type Policy = { bindings?: { role: string; members: string[] }[] }
    const uri = `${pathOf(object)}:getIamPolicy`
    const { bindings = [] } = await patiently(() =>
      this.service.request<Policy>(uri, { body: {}, projectId: object.catalog }),
    )
    return bindings.flatMap(({ role, members }) => members.map((grantee) => ({ privilege: role, grantee })))
  }
}
