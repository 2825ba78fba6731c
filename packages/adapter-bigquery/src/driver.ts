import {
  type Adapter,
  badSetting,
  type ConnectionSettings,
  type Driver,
  type GrantSupport,
  isLasting,
  isMap,
  type MissingPermission,
  messageOf,
  type NeededSchema,
  type OpenOptions,
  redactor,
  type Session,
  Sessions,
  valuesOf,
  WeftError,
} from '@weft/core'
import { Catalog } from './catalog.ts'
import { authClientOf } from './credentials.ts'
import { endsSession } from './errors.ts'
import { idioms } from './idioms.ts'
import { Service } from './service.ts'
import { abortSession, BigQuerySession } from './session.ts'
import { sql } from './values.ts'

const KEYS = [
  'method',
  'project',
  'execution_project',
  'quota_project',
  'location',
  'keyfile',
  'keyfile_json',
  'token',
  'refresh_token',
  'client_id',
  'client_secret',
  'token_uri',
  'scopes',
  'impersonated_service_account',
  'impersonation_endpoint',
  'api_endpoint',
  'job_creation_timeout_seconds',
  'job_execution_timeout_seconds',
  'job_retries',
  'job_retry_deadline_seconds',
  'priority',
  'maximum_bytes_billed',
  'reservation',
]

function projectOf(settings: ConnectionSettings): string {
  const { keyfile_json: key } = settings
  return (
    valuesOf(settings).text('project') ??
    String((isMap(key) && key.project_id) || process.env.GOOGLE_CLOUD_PROJECT || '')
  )
}

/** A dry run is refused as the statement itself would be. */
async function missingPermissions(
  session: Session,
  schemas: readonly NeededSchema[],
  payer: string,
): Promise<MissingPermission[]> {
  const isRefused = (text: string) =>
    session.bytesScanned?.(text).then(
      () => false,
      (error) => (isLasting(error) ? error.code === 'accessDenied' : Promise.reject(error)),
    )
  if (await isRefused('SELECT 1'))
    return [{ missing: `bigquery.jobs.create on the project ${payer}`, remedy: 'Grant roles/bigquery.jobUser there.' }]
  const found = new Map<string, MissingPermission>()
  for (const one of schemas) {
    const probe = one.exists
      ? `CREATE TABLE ${sql.object({ ...one, name: 'weft_probe' })} (id INT64)`
      : `CREATE SCHEMA ${sql.schema(one)}`
    const missing = one.exists
      ? `bigquery.tables.create on the dataset ${one.catalog}.${one.schema}`
      : `bigquery.datasets.create on the project ${one.catalog}`
    if (await isRefused(probe)) found.set(missing, { missing, remedy: 'Grant roles/bigquery.dataEditor there.' })
  }
  return [...found.values()]
}

async function open(settings: ConnectionSettings, { directory }: OpenOptions): Promise<Adapter> {
  const { text, required } = valuesOf(settings)
  const project = projectOf(settings) || required('project')
  const payer = text('execution_project') ?? project
  const [{ BigQuery }, library] = await Promise.all([import('@google-cloud/bigquery'), import('google-auth-library')])
  const authClient = await authClientOf(library, settings, directory, payer)
    .then((client) => client.getAccessToken().then(() => client))
    .catch((error) => {
      const message = redactor(settings)(`Google refused the credentials: ${messageOf(error)}`)
      throw error instanceof WeftError
        ? error
        : badSetting(message, "Check the connection's method, and its key or tokens.")
    })
  const service = new Service(
    new BigQuery({ projectId: payer, authClient, apiEndpoint: text('api_endpoint') }),
    settings,
  )
  const catalog = new Catalog(service, project)
  const sessions = new Sessions((onClosed) => new BigQuerySession(service, catalog, onClosed))
  const own = sessions.open()
  return {
    dialect: 'bigquery',
    concurrency: Number(settings.concurrent_tasks ?? 4),
    connect: async () => sessions.open(),
    list: (schemas) => catalog.list(schemas),
    async endSession(id) {
      await own.query(abortSession(id)).catch((error) => (endsSession(error) ? undefined : Promise.reject(error)))
    },
    missingPermissions: (schemas) => missingPermissions(own, schemas, payer),
    close: () => sessions.close(),
  }
}

const grants: GrantSupport = {
  read: (session, objects) =>
    Promise.all(objects.map((object) => (session as BigQuerySession).catalog.grantsOn(object))),
  statement: (action, object, { privilege, grantee }) =>
    `${action.toUpperCase()} ${sql.name(privilege)} ON ${object.keyword ?? object.type.toUpperCase()} ${sql.object(object)} ${action === 'grant' ? 'TO' : 'FROM'} ${sql.string(grantee)}`,
}

export const driver: Driver = {
  type: 'bigquery',
  dialect: 'bigquery',
  keys: KEYS,
  temporary: { catalog: '', schema: '_SESSION' },
  idioms: () => idioms,
  grants,
  refusesState:
    'a table there takes 25 changes in 10 seconds, and a transaction that a crash leaves open blocks it for a day.',
  defaultCatalog: projectOf,
  open,
}
