import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { badSetting, type ConnectionSettings, mapAt, textAt, valuesOf } from '@weft/core'
import type { AuthClient, JWTInput } from 'google-auth-library'

type Library = typeof import('google-auth-library')

const METHODS = ['oauth', 'oauth-secrets', 'service-account', 'service-account-json'] as const
const SCOPE = 'https://www.googleapis.com/auth/bigquery'
const EVERYTHING = 'https://www.googleapis.com/auth/cloud-platform'

type Key = JWTInput & { readonly token_uri?: string }

/** A parser's message would quote the key. */
function keyFile(path: string): Key {
  try {
    return JSON.parse(readFileSync(path, 'utf8'))
  } catch (error) {
    const cause =
      error instanceof SyntaxError ? 'is not JSON' : `cannot be read (${(error as NodeJS.ErrnoException).code})`
    throw badSetting(`The connection's keyfile ${cause}.`, "Give the path of a service account's JSON key.")
  }
}

/** The library always asks Google's public address for tokens, whatever a key or the settings say. */
function askingAt(client: AuthClient, tokenUri: string | undefined): AuthClient {
  if (tokenUri)
    client.transporter.interceptors.request.add({
      resolved: async (request) =>
        /googleapis\.com\/.*token$/.test(String(request.url)) ? { ...request, url: new URL(tokenUri) } : request,
    })
  return client
}

async function ownClient(
  library: Library,
  settings: ConnectionSettings,
  directory: string,
  scopes: string[],
  projectId: string,
): Promise<AuthClient> {
  const { text, required, oneOf } = valuesOf(settings)
  const fromKey = async (credentials?: Key) =>
    askingAt(
      await new library.GoogleAuth({ credentials, scopes, projectId }).getClient(),
      text('token_uri') ?? credentials?.token_uri,
    )
  switch (oneOf('method', METHODS) ?? 'oauth') {
    case 'oauth':
      return fromKey().catch(() => {
        throw badSetting(
          "Google's default credentials were not found.",
          'Run gcloud auth application-default login, or set GOOGLE_APPLICATION_CREDENTIALS, or choose another method.',
        )
      })
    case 'service-account':
      return fromKey(keyFile(resolve(directory, required('keyfile'))))
    case 'service-account-json':
      return fromKey(mapAt('keyfile_json', settings.keyfile_json))
    case 'oauth-secrets': {
      const refresh = text('refresh_token')
      const client = new library.OAuth2Client(
        refresh ? { clientId: required('client_id'), clientSecret: required('client_secret') } : {},
      )
      // A token of unknown age is not used where a fresh one can be had.
      client.setCredentials(refresh ? { refresh_token: refresh } : { access_token: required('token') })
      return askingAt(client, text('token_uri'))
    }
  }
}

export async function authClientOf(
  library: Library,
  settings: ConnectionSettings,
  directory: string,
  projectId: string,
): Promise<AuthClient> {
  const { text } = valuesOf(settings)
  const scopes = [...new Set([SCOPE, ...[settings.scopes ?? []].flat().map((scope) => textAt('scopes', scope))])]
  const targetPrincipal = text('impersonated_service_account')
  const sourceClient = await ownClient(library, settings, directory, targetPrincipal ? [EVERYTHING] : scopes, projectId)
  const endpoint = text('impersonation_endpoint')
  const client = targetPrincipal
    ? new library.Impersonated({ sourceClient, targetPrincipal, targetScopes: scopes, ...(endpoint && { endpoint }) })
    : sourceClient
  client.quotaProjectId = text('quota_project') ?? client.quotaProjectId
  return client
}
