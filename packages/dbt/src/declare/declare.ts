import { WeftError } from '@weft/core'
import {
  ALWAYS,
  type AuditUse,
  type Declaration,
  digestOf,
  type Generated,
  type GeneratedQuery,
  objectOn,
  predefinedOf,
  shownName,
  variablesOf,
  type YamlMap,
} from '@weft/core/toolkit'
import { testIdOf } from '../artifacts/ids.ts'
import { Bundler, FORMAT, hookTexts, scriptTexts } from '../late/bundle.ts'
import { CONTRACT } from '../late/contract.ts'
import { hooksOf } from '../project/configs.ts'
import { yamlValue } from '../project/configure.ts'
import { columnsOf, idOf, type Node, viewOf } from '../project/node.ts'
import type { DbtProject } from '../project/project.ts'
import { NeedsWarehouse } from '../template/faults.ts'
import type { Request } from '../template/refs.ts'
import { nameOf, objectOf } from '../template/relation.ts'
import type { Pass } from '../template/rendering.ts'
import { type Json, mapOf, optionalText, textOf, textsOf } from '../values.ts'
import { enforcesContract, type KindSettings, kindOf, strategyOf } from './kinds.ts'
import { contractWrapping, finished, inBatch } from './query.ts'
import { grantsOf, storageOf } from './storage.ts'
import { constraintAudits, verdictsOf, withoutEnding } from './tests.ts'

/** Gives nothing if the template must wait until its model runs. As in dbt, an error that it raises fails only that run. */
function unlessWaiting<T>(render: () => T): T | undefined {
  try {
    return render()
  } catch (error) {
    const isRaised = error instanceof WeftError && error.diagnostics[0]?.code === 'template-raised'
    if (isRaised || error instanceof NeedsWarehouse) return undefined
    throw error
  }
}

const withoutComments = (sql: string): string => sql.replace(/--.*|\/\*[\s\S]*?\*\//g, '')

/** What selectors go by. */
export interface Facts {
  readonly id: string
  readonly type: string
  readonly name: string
  readonly package: string
  readonly fqn: readonly string[]
  readonly source?: string
  readonly version?: 'latest' | 'old'
  readonly config: Json
  readonly tests: readonly (readonly [name: string, generic: string | undefined, id: string])[]
  readonly exposures: readonly string[]
}

/** Turns one node, with the tests that it carries, into a model. */
export class Declarer {
  private readonly bundler: Bundler
  private readonly variables: Record<string, Json> = {}

  constructor(
    private readonly project: DbtProject,
    private readonly node: Node,
    private readonly tests: readonly Node[],
  ) {
    this.bundler = new Bundler(project)
  }

  /** What a template names only now is a parent too, so no `depends_on` comment is needed for it. */
  private rendering(node: Node, pass?: Partial<Pass>) {
    const { project } = this
    const read: Pass['read'] = (kind, name, value) => {
      if (kind === 'var') this.variables[name.toLowerCase()] = value
    }
    const resolve = (request: Request) => {
      const found = project.resolved(node, request)
      if (!node.dependsOn.includes(found)) node.dependsOn.push(found)
      return found
    }
    return project.rendering(node, { read, resolve, ...pass })
  }

  private query(incremental: boolean): GeneratedQuery {
    const { node, project } = this
    const { dialect } = project
    const batched = strategyOf(node.config) === 'microbatch'
    if (batched && /\bbatch\b/.test(node.text.replace(/batch_size|microbatch/g, ''))) throw new NeedsWarehouse()
    const rendering = this.rendering(node, {
      incremental,
      inBatch: batched ? (column) => inBatch(column, dialect) : undefined,
    })
    const { text, spans } = rendering.mapped(project.templateOf(node))
    const { length } = contractWrapping(rendering.node, dialect)[0]
    return {
      sql: finished(text, rendering.node, dialect),
      spans: node.isMade ? [] : spans.map((span) => ({ ...span, start: span.start + length })),
    }
  }

  private generated(): Generated {
    const first = this.query(false)
    const later = this.node.config.materialized === 'incremental' ? this.query(true) : first
    return later.sql === first.sql ? first : { ...first, incremental: later }
  }

  private hooks(part: 'pre' | 'post'): string[] | undefined {
    const { node } = this
    const hooks = hooksOf(node.config[`${part}-hook`])
    const render = (incremental: boolean) => hooks.map(({ sql }) => this.rendering(node, { incremental }).render(sql))
    const [first, later] = [false, true].map((incremental) => unlessWaiting(() => render(incremental)))
    return later && first?.join() === later.join() ? first.filter((sql) => withoutComments(sql).trim()) : undefined
  }

  private audits(): AuditUse[] {
    const { project, bundler, node } = this
    const names = new Set<string>()
    const tests = this.tests.flatMap((test) => {
      let name = test.name
      for (let n = 2; names.has(name); n++) name = `${test.name}_${n}`
      names.add(name)
      const sql = project.attempt(test, () => ({
        text: unlessWaiting(() => this.rendering(test).render(project.templateOf(test))),
      }))
      return (sql ? verdictsOf(test, name) : []).map(({ before, after, ...use }): AuditUse => {
        if (sql?.text !== undefined)
          return {
            ...use,
            args: {},
            body: { text: before + this.audited(withoutEnding(sql.text)) + after, dialect: project.dialect.name },
          }
        const { hash, ...part } = bundler.part(test, [test.text])
        bundler.tests[use.name] = { ...part, before, after }
        return {
          ...use,
          args: {},
          late: { hash: digestOf(hash, before, after, test.config), reads: test.dependsOn.map(({ key }) => key) },
        }
      })
    })
    const promised = columnsOf(node).map(({ name, data_type }) => [name, data_type])
    const contract = enforcesContract(node.config)
      ? [{ name: CONTRACT, blocking: true, args: {}, late: { hash: digestOf(promised), reads: [] } }]
      : []
    return [...contract, ...constraintAudits(node, project), ...tests]
  }

  /** Partitions that are copied in are checked before that, in a table of their own. */
  private audited(sql: string): string {
    const { node, project } = this
    return mapOf(node.config.partition_by).copy_partitions
      ? sql.replaceAll(nameOf(node.relation, project.dialect), '@this_model')
      : sql
  }

  private facts(exposures: readonly string[]): Facts {
    const { node, tests } = this
    const { type, name, owner, fqn, source, version, isLatest } = node
    const { 'pre-hook': _, 'post-hook': __, ...config } = node.config
    const carried = tests.map((test) => [test.name, test.test?.name, testIdOf(test)] as const)
    return {
      id: idOf(node),
      type,
      name,
      package: owner.name,
      fqn,
      source,
      version: version ? (isLatest ? 'latest' : 'old') : undefined,
      config,
      tests: carried,
      exposures,
    }
  }

  private checkContract({ incremental }: KindSettings): void {
    const { config, file, name } = this.node
    if (!enforcesContract(config)) return
    const fault = (message: string, hint: string) => new WeftError({ code: 'bad-config', message, file, hint })
    const columns = columnsOf(this.node)
    const untyped = columns.filter(({ data_type }) => !data_type).map((column) => textOf(column.name))
    if (columns.length === 0 || untyped.length > 0)
      throw fault(
        `The contract of ${name} gives no data_type for ${untyped.join(', ') || 'any column'}.`,
        'List each column with its data_type.',
      )
    if (
      incremental &&
      config.materialized === 'incremental' &&
      !['append_new_columns', 'fail'].includes(textOf(config.on_schema_change))
    )
      throw fault(
        `${name} is incremental and has a contract, so it must say what a change of columns does.`,
        'Set on_schema_change to append_new_columns or fail.',
      )
  }

  /** `given` is for what has no query to take its kind from. */
  declare(exposures: readonly string[], given?: Pick<Declaration, 'kind' | 'declaredColumns'>): Declaration {
    const { project, node, bundler } = this
    const { dialect, folder } = project
    const { settings } = folder
    const { config } = node
    const hasQuery = !given || given.kind.name === 'AUDIT'
    const pure = hasQuery ? unlessWaiting(() => this.generated()) : undefined
    const { scripted, ...kind }: KindSettings = given ?? kindOf(node, project.macros, dialect, !pure)
    this.checkContract(kind)
    const generated = scripted ? undefined : pure
    const waits = hasQuery && !generated
    const runsHooks = !scripted && kind.kind.name !== 'EMBEDDED' && kind.kind.name !== 'EXTERNAL'
    const [pre, post] = (['pre', 'post'] as const).map((part) => (runsHooks ? this.hooks(part) : []))
    const waitingHooks = (['pre', 'post'] as const).filter((_, i) => ![pre, post][i])
    const audits = this.audits()

    const indexed =
      runsHooks && dialect.name === 'postgres' && config.indexes !== undefined && kind.kind.name !== 'VIEW'
    const queryTexts = [node.text, ...(scripted ? [...scriptTexts(node, project), ...hookTexts(node)] : [])]
    const waiting = waits || waitingHooks.length > 0 || indexed || audits.some(({ late }) => late)
    const { tags: _, meta: __, docs: ___, grants: ____, group: _____, access: ______, ...deciding } = config
    const queryHash = waits
      ? digestOf(bundler.part(node, queryTexts).hash, deciding, contractWrapping(viewOf(node), dialect))
      : undefined
    const hooksHash =
      waitingHooks.length > 0 || indexed
        ? digestOf(bundler.part(node, hookTexts(node)).hash, config.indexes)
        : undefined
    const own = waiting
      ? bundler.part(node, waits || enforcesContract(config) ? [...queryTexts, ...hookTexts(node)] : hookTexts(node))
      : undefined
    const template =
      own &&
      bundler.template(
        own,
        { query: queryHash, script: scripted, pre: !pre || undefined, post: !post || indexed || undefined },
        { waitingHooks },
      )
    Object.assign(
      this.variables,
      ...Object.entries(own?.vars ?? {}).map(([name, value]) => ({ [name.toLowerCase()]: value })),
    )

    // Readers use the view, so that is what a grant is meant for.
    const isGrant = (sql: string) =>
      /^\s*(grant|revoke)\b[^;]*(;\s*(grant|revoke)\b[^;]*)*;?\s*$/i.test(withoutComments(sql))
    const joined = (list: readonly string[] = []) => list.join('\n;\n') || undefined
    const header = runsHooks ? textsOf(config.sql_header) : []
    const defaults = {
      pre: joined([...(pre ?? []), ...header]),
      post: joined(post?.filter((sql) => !isGrant(sql))),
      virtual: joined(post?.filter(isGrant)),
    }
    const written = withoutComments([generated?.sql, generated?.incremental?.sql].join('\n'))
    const unseen = node.dependsOn.filter(
      ({ relation, key }) => key !== node.key && !relation.text && !written.includes(nameOf(relation, dialect)),
    )
    const object = objectOf(node.relation, dialect, settings.defaultCatalog)
    const described = columnsOf(node).flatMap(({ name, description }) =>
      description ? [[textOf(name).toLowerCase(), textOf(description).trim()]] : [],
    )
    const isSource = node.type === 'source'
    return {
      key: node.key,
      name: shownName(object, settings.defaultCatalog),
      object: objectOn(object, dialect, settings),
      file: node.file,
      project: settings.project,
      at: isSource ? -1 : 0,
      dialect: dialect.name,
      cron: ALWAYS,
      unit: 'day',
      zone: settings.zone,
      ...kind,
      ...(isSource || kind.kind.name === 'AUDIT'
        ? {}
        : { ...storageOf(node, dialect, settings.target !== dialect.name), grants: grantsOf(node, dialect) }),
      dependsOn: unseen.length > 0 ? [...new Set(unseen.map(({ key }) => key))] : undefined,
      stamp: hooksHash,
      audits,
      description: node.test ? undefined : optionalText(node.entry?.value.description)?.trim() || undefined,
      columnDescriptions: node.test || described.length === 0 ? undefined : Object.fromEntries(described),
      owner: optionalText(mapOf(config.meta).owner ?? config.group),
      tags: config.tags ? [...new Set(textsOf(config.tags))] : undefined,
      source: {
        text: isSource ? JSON.stringify({ name: nameOf(node.relation, dialect) }) : node.text,
        generated: generated ?? (template || isSource ? undefined : { sql: '', spans: [] }),
        template,
        defaults: Object.values(defaults).some(Boolean) ? defaults : undefined,
        variables: variablesOf(yamlValue(this.variables) as YamlMap),
        jinjaMacros: {},
        predefined: predefinedOf(settings),
      },
      origin: {
        format: FORMAT,
        names: isSource
          ? [`${node.source}.${node.name}`]
          : [
              ...(node.isLatest === false ? [] : [node.name]),
              ...(node.version ? [`${node.name}.v${node.version}`] : []),
            ],
        timeColumn: kind.allowPartials ? optionalText(config.event_time) : undefined,
        facts: this.facts(exposures),
      },
    }
  }
}
