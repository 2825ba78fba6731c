import { DIALECTS, type Dialect, type Statement } from '@weft/sql'
import type { ObjectName, Rows, Session } from '../adapter.ts'
import type { CodeHost } from '../code/load-rows.ts'
import { WeftError } from '../errors.ts'
import { runStep, StepFailed } from '../execute/run-step.ts'
import { lateSession } from '../foreign/late-session.ts'
import { type Idioms, idiomsOf } from '../idioms.ts'
import { Compiler, type CompilerOptions, type When } from '../kinds/compiler.ts'
import { temporaryFunctions } from '../kinds/temporary-functions.ts'
import type { Variables } from '../macros/variables.ts'
import { tablesRead } from '../model/analyse.ts'
import type { Model, Models } from '../model/model.ts'
import { objectSql, schemaSql } from '../names.ts'
import type { Operation } from '../plan/plan.ts'
import type { Project } from '../project/load-project.ts'
import { fixtureOf } from './fixture.ts'
import { withFrozenClock } from './frozen-clock.ts'
import type { TestHost } from './host.ts'
import { standIn, withVariables } from './stand-ins.ts'
import type { TestTable, UnitTest } from './unit-test.ts'

/** The test engine's SQL for a model, with the clock frozen wherever the model reads it. */
class TestCompiler extends Compiler {
  constructor(
    options: CompilerOptions,
    private readonly frozen: (sql: string) => string,
  ) {
    super(options)
  }

  override statements(list: readonly Statement[], dialect: Dialect, when: When, earlier?: readonly Statement[]) {
    return super.statements(list, dialect, when, earlier).map(this.frozen)
  }
}

/** A model as one test renders it. */
export interface Subject {
  readonly model: Model
  readonly compiler: Compiler
  readonly when: When
  /** Those that it can see, with fixtures in the place of its parents. */
  readonly models: Models
}

/** One test's session and schema on the test engine, with the tables that stand in for the warehouse's. */
export class Sandbox {
  /** The time that the clock shows, if it is frozen. */
  frozenAt: number | undefined
  private readonly tables = new Map<string, { readonly model: Model; readonly object: ObjectName }>()

  readonly project: Project
  readonly dialect: Dialect
  private readonly idioms: Idioms

  constructor(
    private readonly host: TestHost,
    readonly session: Session,
    readonly place: Omit<ObjectName, 'name'>,
  ) {
    this.project = host.project
    this.dialect = DIALECTS[host.driver.dialect]
    this.idioms = idiomsOf(host.driver.dialect, host.driver.idioms?.(host.gateway().connection))
  }

  readonly frozen = (sql: string): string =>
    this.frozenAt === undefined ? sql : withFrozenClock(sql, this.dialect, this.frozenAt)

  /** A table's name without the default catalog. */
  shown(key: string): string {
    const prefix = `${this.project.settings.defaultCatalog.toLowerCase()}.`
    return (
      this.project.models.get(key)?.name ?? (key.startsWith(prefix) ? key.slice(prefix.length) : key).replace(/^\./, '')
    )
  }

  objectFor(key: string, suffix = ''): ObjectName {
    return { ...this.place, name: this.shown(key).replaceAll('.', '__') + suffix }
  }

  /** From now on, queries read `object` where they name the model. */
  put(model: Model, object: ObjectName): void {
    this.tables.set(model.key, { model, object })
  }

  /** Makes a view of the rows, which stands in for the table that `reader` knows as `key`. */
  async give(key: string, table: TestTable, reader: Model): Promise<ObjectName> {
    const model = this.project.models.get(key)
    const { columns, sql } = await fixtureOf(this, table, key, reader)
    const object = this.objectFor(key)
    await this.session.execute([`CREATE OR REPLACE VIEW ${objectSql(object, this.dialect)} AS ${sql}`])
    const kind = { name: !model || model.kind.name === 'EXTERNAL' ? 'EXTERNAL' : 'FULL' } as const
    this.put(standIn({ ...(model ?? reader), key, kind }, columns), object)
    return object
  }

  subject(tested: Model, variables: Variables, when: When): Subject {
    const { project, tables, dialect } = this
    const model = withVariables(tested, variables)
    const models = new Map([[model.key, model]])
    // A map visits what is added while it is being walked.
    for (const { key, kind, parents } of models.values()) {
      for (const parent of key === model.key || kind.name === 'EMBEDDED' ? parents : []) {
        const found = project.models.get(parent)
        if (found && !models.has(parent)) models.set(parent, withVariables(found, variables))
      }
    }
    for (const [key, table] of tables) models.set(key, table.model)
    const { defaultCatalog } = project.settings
    const options = {
      models,
      target: dialect.name,
      defaultCatalog,
      idioms: this.idioms,
      locate: (key: string) => tables.get(key),
    }
    return { model, when, models, compiler: new TestCompiler(options, this.frozen) }
  }

  /** The keys of the tables that the query reads and that nothing stands in for. An embedded model needs nothing. */
  missingInputs({ model, compiler, when }: Subject): string[] {
    const { models, settings } = this.project
    const missing = new Set<string>()
    const readers = new Set([model])
    for (const reader of readers) {
      const { query } = compiler.rendered(
        reader === model ? model : withVariables(reader, model.source.variables),
        when,
      )
      // Only the code knows what it reads, so for that `depends_on` counts.
      const dependsOn = reader.source.program?.rows || !query ? reader.dependsOn : undefined
      for (const key of tablesRead({ ...reader, dependsOn }, query, settings).keys()) {
        const parent = models.get(key)
        if (this.tables.has(key)) continue
        if (parent?.kind.name === 'EMBEDDED') readers.add(parent)
        else missing.add(key)
      }
    }
    return [...missing]
  }

  /** Why the engine may refuse a query here that the warehouse takes. */
  hintOnColumns(): string | undefined {
    const isOpen = (model: Model | undefined) => !model || model.restHash !== undefined
    const names = [...this.tables.keys()]
      .filter((key) => isOpen(this.project.models.get(key)))
      .map((key) => this.shown(key))
    const hint = `The columns of ${names.join(', ')} and their types come from the test's rows. To set them, use columns.`
    return names.length > 0 ? hint : undefined
  }

  private codeHost(models: Models): CodeHost {
    const { config, settings, format } = this.project
    const { temporary } = this.host.driver
    return { ...settings, models, target: this.dialect.name, temporary, env: config.env, formats: format && [format] }
  }

  async query({ models }: Subject, sql: string): Promise<Rows> {
    const session = lateSession({ session: this.session, idioms: this.idioms, host: this.codeHost(models) })
    return session.query(this.frozen(await session.resolved(sql)))
  }

  /** Runs operations as a plan's step does. */
  async run({ model, models }: Subject, operations: readonly Operation[]): Promise<void> {
    const { project, session, dialect, idioms, place } = this
    const [{ directory }, host] = [project, this.codeHost(models)]
    const step = {
      model: model.name,
      key: model.key,
      catalog: place.catalog,
      table: model.key,
      needs: [],
      ledger: [],
      operations,
    }
    try {
      await runStep(
        { session, dialect, idioms, directory, host, isOwn: () => true },
        { ...step, action: 'fill' },
        model,
      )
    } catch (error) {
      if (!(error instanceof StepFailed)) throw error
      throw new WeftError({ code: 'failed-run', message: error.failure.message, hint: error.failure.hint })
    }
  }

  /** Makes the functions that the model's statements define, for this session alone. Its other statements do not run. */
  async defineFunctions({ model, compiler, when }: Subject): Promise<void> {
    await this.session.execute(temporaryFunctions(compiler, model, when))
  }
}

async function rolledBack<T>(session: Session, work: () => Promise<T>): Promise<T> {
  let done: { result: T } | undefined
  try {
    return await session.transaction(async () => {
      done = { result: await work() }
      throw done
    })
  } catch (error) {
    if (!done) throw error
    return done.result
  }
}

/** Unless it is to be kept, all that `work` makes is rolled back, so that nothing of the user's is ever dropped. */
export async function inSandbox<T>(
  host: TestHost,
  { gateway, schema }: Pick<UnitTest, 'gateway'> & { readonly schema: string },
  keep: boolean,
  work: (box: Sandbox) => Promise<T>,
): Promise<T> {
  const { connection } = host.gateway(gateway)
  const dialect = DIALECTS[host.driver.dialect]
  const place = { catalog: host.driver.defaultCatalog(connection), schema }
  const session = await (await host.open(connection)).connect()
  const inSchema = async () => {
    await session.execute([`CREATE SCHEMA IF NOT EXISTS ${schemaSql(place, dialect)}`])
    return work(new Sandbox(host, session, place))
  }
  try {
    return await (keep ? inSchema() : rolledBack(session, inSchema))
  } finally {
    session.close()
  }
}
