import { randomUUID } from 'node:crypto'
import { DIALECTS, isKnown, typeText } from '@weft/sql'
import type { Workspace } from '../api/workspace.ts'
import { messageOf } from '../config/redact.ts'
import { withoutSecrets } from '../config/secrets.ts'
import { findDriver } from '../drivers.ts'
import type { ApplyEvent } from '../execute/events.ts'
import { type Link, Links } from '../lineage/links.ts'
import { Tables } from '../lineage/tables.ts'
import type { Model } from '../model/model.ts'
import type { Plan, PlanInput, Step } from '../plan/plan.ts'
import { postJson } from './post-json.ts'

const SPEC = 'https://openlineage.io/spec'
const PRODUCER = 'urn:weft'
const FACETS = {
  schema: ['1-2-0', 'SchemaDatasetFacet'],
  columnLineage: ['1-2-0', 'ColumnLineageDatasetFacet'],
  errorMessage: ['1-0-1', 'ErrorMessageRunFacet'],
  nominalTime: ['1-0-1', 'NominalTimeRunFacet'],
  jobType: ['2-0-4', 'JobTypeJobFacet'],
} as const
const TRANSFORMATIONS = {
  copied: { type: 'DIRECT', subtype: 'IDENTITY' },
  computed: { type: 'DIRECT' },
  filters: { type: 'INDIRECT' },
}

function facet(name: keyof typeof FACETS, fields: object) {
  const [version, type] = FACETS[name]
  return {
    [name]: { _producer: PRODUCER, _schemaURL: `${SPEC}/facets/${version}/${type}.json#/$defs/${type}`, ...fields },
  }
}

const writes = ({ action }: Step): boolean => action === 'build' || action === 'fill' || action === 'view'

/** Gives an OpenLineage run for each step that writes a model, with the lineage of its columns. */
export class OpenLineage {
  private readonly links: Links
  private readonly namespace: string
  private readonly running = new Map<Step, string>()
  private members: NonNullable<Plan['promotion']>['environment']['members'] = {}
  private sending: Promise<unknown> = Promise.resolve()
  private url?: string

  constructor(
    private readonly workspace: Workspace,
    private readonly input: PlanInput,
    private readonly listener?: (event: object) => void,
  ) {
    const { config, options, settings } = workspace
    const { connection = { type: options.drivers[0].type }, env } = config
    this.links = new Links(new Tables(input.models, settings.defaultCatalog), [])
    this.namespace = findDriver(connection, options)?.lineageNamespace?.(connection) ?? connection.type
    const isOn = env.OPENLINEAGE_URL && !/^true$/i.test(env.OPENLINEAGE_DISABLED ?? '')
    if (isOn)
      this.url = `${env.OPENLINEAGE_URL?.replace(/\/$/, '')}/${env.OPENLINEAGE_ENDPOINT?.replace(/^\//, '') ?? 'api/v1/lineage'}`
  }

  /** A model goes by the view that people read in this environment. */
  private dataset(key: string) {
    const object = this.members[key]?.view ?? this.input.models.get(key)?.object
    return { namespace: this.namespace, name: object ? [object.catalog, object.schema, object.name].join('.') : key }
  }

  private output({ key, columns, dialect }: Model) {
    const fieldsOf = (links: readonly Link[]) =>
      links.flatMap(({ table, column: field, role }) =>
        field && field !== '*' && role in TRANSFORMATIONS
          ? { ...this.dataset(table), field, transformations: [TRANSFORMATIONS[role as keyof typeof TRANSFORMATIONS]] }
          : [],
      )
    const fields = columns.map(({ name, type, description }) => ({
      name,
      type: isKnown(type) ? typeText(type, DIALECTS[dialect]) : undefined,
      description,
    }))
    const lineage = {
      fields: Object.fromEntries(
        columns.map(({ name }) => [
          name,
          { inputFields: fieldsOf(this.links.sourcesOf({ table: key, column: name })) },
        ]),
      ),
      dataset: fieldsOf(this.links.filtersOf(key).map((place) => ({ ...place, role: 'filters' }))),
    }
    return { ...this.dataset(key), facets: { ...facet('schema', { fields }), ...facet('columnLineage', lineage) } }
  }

  private emit(eventType: 'START' | 'COMPLETE' | 'FAIL' | 'ABORT', step: Step, message?: string): void {
    const { workspace, input } = this
    const { env } = workspace.config
    const runId = this.running.get(step)
    if (!runId) return
    if (eventType !== 'START') this.running.delete(step)
    const [nominalStartTime, nominalEndTime] = step.range?.map((at) => new Date(at).toISOString()) ?? []
    const event = {
      eventType,
      eventTime: new Date(workspace.now()).toISOString(),
      producer: PRODUCER,
      schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
      run: {
        runId,
        facets: {
          ...(step.range && facet('nominalTime', { nominalStartTime, nominalEndTime })),
          ...(message && facet('errorMessage', { message: withoutSecrets(message, env), programmingLanguage: 'SQL' })),
        },
      },
      job: {
        namespace: env.OPENLINEAGE_NAMESPACE ?? workspace.name,
        name: `${input.options.environment}.${step.model}`,
        facets: facet('jobType', { processingType: 'BATCH', integration: 'WEFT', jobType: 'MODEL' }),
      },
      inputs: this.links.sourcesOf({ table: step.key }).map(({ table }) => this.dataset(table)),
      outputs: [this.output(input.models.get(step.key) as Model)],
    }
    this.listener?.(event)
    this.sending = this.sending
      .then(() => this.url && postJson(this.url, event, env.OPENLINEAGE_API_KEY))
      .catch((error) => {
        this.url = undefined
        ;(workspace.options.log ?? console.error)(
          `warning: No more events are sent to OPENLINEAGE_URL. ${messageOf(error)}`,
        )
      })
  }

  onEvent(event: ApplyEvent): void {
    if (event.event === 'began') {
      const { promotion, environment } = event.plan
      this.members = (promotion?.environment ?? this.input.state.environments.get(environment))?.members ?? {}
    } else if (event.event === 'started' && writes(event.step) && !this.running.has(event.step)) {
      this.running.set(event.step, randomUUID())
      this.emit('START', event.step)
    } else if (event.event === 'done') this.emit('COMPLETE', event.step)
    else if (event.event === 'failed') this.emit('FAIL', event.failure.step, event.failure.message)
  }

  async close(): Promise<void> {
    for (const step of [...this.running.keys()]) this.emit('ABORT', step)
    await this.sending
  }
}
