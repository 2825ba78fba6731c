import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import type { BigQuery } from '@google-cloud/bigquery'
import {
  type ConnectionSettings,
  isLasting,
  patiently,
  pause,
  type Redact,
  redactor,
  stoppable,
  valuesOf,
  WarehouseError,
} from '@weft/core'
import { type JobError, jobFailure, requestFailure } from './errors.ts'
import { EXACT_TIMES, type Page } from './values.ts'

const POLL_MS = 500
const PAGE_ROWS = 10_000

export interface JobReference {
  readonly projectId: string
  readonly jobId: string
  readonly location: string
}

export interface Job {
  readonly status?: { readonly state?: string; readonly errorResult?: JobError }
  readonly statistics?: { readonly sessionInfo?: { readonly sessionId: string }; readonly totalBytesProcessed?: string }
}

export interface JobRequest {
  readonly configuration: { readonly [part: string]: unknown; readonly load?: object }
  readonly location: string
  readonly signal: AbortSignal
  /** What a load job loads. */
  readonly data?: string
  /** How many rows of a query's result to fetch with it. */
  readonly rows?: number
}

/** The REST API, through the client's authentication and retries. */
export class Service {
  readonly redact: Redact

  constructor(
    private readonly client: BigQuery,
    readonly settings: ConnectionSettings,
  ) {
    this.redact = redactor(settings)
  }

  /** The path starts below a project: by default, the one that runs and pays for jobs. */
  request<T>(
    uri: string,
    { body, qs, projectId }: { body?: object; qs?: object; projectId?: string } = {},
  ): Promise<T> {
    // Given as `json`, the client would put the project's name wherever a user's text has {{projectId}}.
    const sent = body
      ? { method: 'POST', body: JSON.stringify(body), headers: { 'Content-Type': 'application/json' } }
      : {}
    return new Promise((resolve, reject) =>
      this.client.request({ uri, qs, projectId, ...sent } as never, (error, answer) =>
        error ? reject(requestFailure(error, this.redact)) : resolve(answer),
      ),
    )
  }

  /** All pages of a list. */
  async list<T>(uri: string, key: string, projectId: string): Promise<T[]> {
    const all: T[][] = []
    for (let pageToken: string | undefined, more = true; more; more = pageToken !== undefined) {
      const page = await patiently(() =>
        this.request<Record<string, never>>(uri, {
          projectId,
          qs: { maxResults: 1000, ...(pageToken && { pageToken }) },
        }),
      )
      all.push(page[key] ?? [])
      pageToken = page.nextPageToken
    }
    return all.flat()
  }

  results({ jobId, location }: JobReference, rows = PAGE_ROWS, pageToken?: string): Promise<Page> {
    const qs = {
      location,
      maxResults: Math.min(rows, PAGE_ROWS),
      ...EXACT_TIMES,
      ...(pageToken && { pageToken }),
    }
    return this.request(`/queries/${jobId}`, { qs })
  }

  job({ jobId, location }: JobReference): Promise<Job> {
    return this.request(`/jobs/${jobId}`, { qs: { location } })
  }

  dryRun(query: object, location: string): Promise<Job> {
    const jobReference = { projectId: this.client.projectId, location }
    return patiently(() => this.request('/jobs', { body: { jobReference, configuration: { dryRun: true, query } } }))
  }

  private async upload({ jobId, location }: JobReference, { configuration, data }: JobRequest): Promise<void> {
    // The job runs in the project of the table that it is started from, whatever its destination is.
    const table = this.client.dataset('weft', { location }).table('weft', { location })
    const stream = table.createWriteStream_({ ...configuration.load, jobId })
    stream.end(data)
    await once(stream, 'job').catch((error) => Promise.reject(requestFailure(error, this.redact)))
  }

  /** Sending a job again under its id can never run it twice. */
  private async insert(jobReference: JobReference, request: JobRequest): Promise<void> {
    try {
      if (request.data === undefined)
        await this.request('/jobs', { body: { jobReference, configuration: request.configuration } })
      else await this.upload(jobReference, request)
    } catch (error) {
      if ((error as WarehouseError).code !== 'duplicate') throw error
    }
  }

  /** Gives the first page of a query's result, or why the job failed. Rejects only if that cannot be found out. */
  private async outcome(
    reference: JobReference,
    { configuration, rows = 0, signal }: JobRequest,
  ): Promise<Page | WarehouseError> {
    for (let wait = 20; ; wait = Math.min(2 * wait, POLL_MS)) {
      // The service holds this request until the job ends, or for ten seconds.
      const page = configuration.query
        ? await this.results(reference, rows).catch((error: WarehouseError) => error)
        : undefined
      if (page && !(page instanceof WarehouseError)) {
        if (page.jobComplete) return page
        continue
      }
      const { status } = await patiently(() => this.job(reference))
      if (status?.errorResult) return jobFailure(status.errorResult, this.redact)
      if (status?.state === 'DONE' && !page) return {}
      if (isLasting(page)) throw page
      await pause(wait, signal)
    }
  }

  /** Runs one job to its end. An error whose code is `unanswered` leaves it unknown whether the job ran. */
  async run(request: JobRequest): Promise<{ reference: JobReference; page: Page }> {
    const { location, signal } = request
    const reference = { projectId: this.client.projectId, jobId: `weft_${randomUUID()}`, location }
    const cancel = () => this.request(`/jobs/${reference.jobId}/cancel`, { body: {}, qs: { location } })
    const { count, text } = valuesOf(this.settings)
    const timeout = count('job_execution_timeout_seconds')
    const configuration = {
      ...request.configuration,
      jobTimeoutMs: timeout && String(timeout * 1000),
      reservation: text('reservation'),
    }
    const refusal = await patiently(() =>
      this.insert(reference, { ...request, configuration }).catch((error: WarehouseError) =>
        error.code === 'unanswered' ? Promise.reject(error) : error,
      ),
    )
    if (refusal) throw refusal
    if (signal.aborted) await cancel()
    const page = await stoppable(signal, cancel, () => this.outcome(reference, request))
    if (page instanceof WarehouseError) throw page
    return { reference, page }
  }
}
