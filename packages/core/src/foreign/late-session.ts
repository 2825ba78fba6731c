import { DIALECTS, SqlError } from '@weft/sql'
import type { Session } from '../adapter.ts'
import { WeftError } from '../errors.ts'
import { changeViews } from '../execute/align.ts'
import { Compiler } from '../kinds/compiler.ts'
import type { Model } from '../model/model.ts'
import type { Template } from './format.ts'
import { LATE_MARKER, type Late, lateOf } from './late.ts'
import { type LateContext, LateHost } from './late-host.ts'

export function renderLate(template: Template, host: LateHost): Promise<string> {
  const format = host.context.host.formats?.find(({ name }) => name === template.format)
  if (format) return format.render(template, host)
  const message = `This is written for ${template.format}, and the workspace was opened without that format.`
  throw new WeftError({ code: 'no-format', message, file: host.model?.file, hint: 'Give it among the formats.' })
}

/** The query goes the way of any other, so that its columns are named alike. */
function compiledQuery(sql: string, model: Model, { late, context }: LateHost): string {
  const rendered = { ...model, source: { ...model.source, template: undefined, generated: { sql, spans: [] } } }
  const { host, idioms } = context
  return new Compiler({ ...host, idioms, locate: (key) => late.tables[key] }).query(rendered, late.when)
}

async function runScript(template: Template, model: Model, host: LateHost): Promise<void> {
  const { context, late } = host
  const shape = async () => (late.views?.length ? JSON.stringify(await host.columnsOf(model.object)) : '')
  const before = await shape()
  await renderLate(template, host)
  await host.finish()
  if (!(await host.sortOf(model.object))) {
    const message = 'Its materialization has made no table or view.'
    throw new WeftError({ code: 'no-relation', message, file: model.file, hint: 'Let it create {{ this }}.' })
  }
  if (before === (await shape())) return
  const changes = (late.views ?? []).map((one) => ({ view: one.view, statements: context.idioms.createView(one) }))
  await changeViews({ isOwn: () => true, ...context }, changes)
}

async function sqlOf(late: Late, context: LateContext): Promise<string> {
  const host = new LateHost(late, context)
  const { model } = host
  const template = (late.template ?? model?.source.template) as Template
  let sql = ''
  try {
    if (model && late.part === 'script') await runScript(template, model, host)
    else sql = await renderLate(template, host)
    if (!model || (late.part !== 'query' && late.part !== 'audit')) return ''
    if (late.part === 'query') return compiledQuery(sql, model, host)
    const dialect = DIALECTS[model.dialect]
    const [statement] = host.statementsIn(sql, dialect)
    if (statement) return (await host.compiled(statement, dialect)).join()
    throw new SqlError(
      'bad-audit',
      `The test ${late.audit} gives no query.`,
      0,
      'Let it select the rows that are wrong.',
    )
  } catch (error) {
    if (!(error instanceof SqlError)) throw error
    const message = `In the SQL that its template gave: ${error.message}`
    throw new WeftError({ code: error.code, message, file: model?.file, hint: error.hint })
  }
}

export interface LateSession extends Session {
  /** The SQL with its markers filled in. */
  resolved(sql: string): Promise<string>
}

/** A session that fills markers in as it meets them. Each is rendered once. */
export function lateSession(context: LateContext): LateSession {
  const { session } = context
  const known = new Map<string, string>()
  const resolved = async (sql: string) => {
    for (const [, encoded = ''] of sql.matchAll(LATE_MARKER))
      if (!known.has(encoded)) known.set(encoded, await sqlOf(lateOf(encoded), context))
    return sql.replace(LATE_MARKER, (_, encoded: string) => known.get(encoded) ?? '')
  }
  const own: Partial<LateSession> = {
    resolved,
    query: async (sql, limit) => session.query(await resolved(sql), limit),
    async execute(statements) {
      let ready: string[] = []
      for (const sql of statements) {
        if (sql.search(LATE_MARKER) < 0) ready.push(sql)
        else {
          // The template may look at what the statements before it do.
          await session.execute(ready)
          ready = [await resolved(sql)].filter(Boolean)
        }
      }
      await session.execute(ready)
    },
  }
  return new Proxy(session as LateSession, {
    get(_, name: keyof LateSession & keyof Session) {
      const member: unknown = own[name] ?? session[name]
      return typeof member === 'function' ? member.bind(session) : member
    },
  })
}
