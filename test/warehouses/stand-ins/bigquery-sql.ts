import { literal, Refusal } from './engine.ts'

const NAME = '((?:`[^`]+`|\\w+)(?:\\.(?:`[^`]+`|\\w+))*)'
const statement = (pattern) => new RegExp(`^${pattern.replaceAll('<name>', NAME)}$`, 'is')

/** The manual's order of the clauses of CREATE TABLE and CREATE VIEW. */
const CLAUSES = statement(
  '(?:CLONE <name>)?\\s*(?:PARTITION BY (.*?))?\\s*(?:CLUSTER BY (.*?))?\\s*(?:OPTIONS \\((.*)\\))?',
)
const PARTITION =
  /^(?:(?:DATE|(?:DATE|DATETIME|TIMESTAMP)_TRUNC|RANGE_BUCKET)\()?`?(\w+)`?(?:, (HOUR|DAY|MONTH|YEAR)|, GENERATE_ARRAY\(.*\))?\)?$/
const ID_FORMATS = { HOUR: '%Y%m%d%H', DAY: '%Y%m%d', MONTH: '%Y%m', YEAR: '%Y' }
const CHANGES_ROWS = new RegExp(`^(INSERT INTO|UPDATE|DELETE FROM|MERGE INTO|TRUNCATE TABLE) ${NAME}`, 'i')

/** GoogleSQL's statements and quotas, as its manual gives them. A window of ten seconds lasts `windowMs` here. */
export class BigQuerySql {
  private recent = new Map()

  constructor(
    private readonly engine,
    private readonly options,
  ) {}

  /** Counts against a rate. */
  spend(what, key, most) {
    const now = Date.now()
    const times = (this.recent.get(what + key) ?? []).filter((at) => at > now - this.options.windowMs)
    if (times.length >= most)
      throw new Refusal(`Exceeded rate limits: too many ${what} for this table: ${key}`, 'rateLimitExceeded')
    this.recent.set(what + key, [...times, now])
  }

  update(key) {
    if (key.includes('.')) this.spend('table update operations', key, this.engine.meta.get(key)?.partition ? 50 : 5)
  }

  partitionId(key) {
    const { column, unit } = this.engine.meta.get(key).partition
    return `COALESCE(strftime(CAST("${column}" AS TIMESTAMP), '${ID_FORMATS[unit]}'), '__NULL__')`
  }

  /** A pseudo-column is a real one here, which `*` must leave out. */
  private withoutHidden(text) {
    return text.replace(new RegExp(`SELECT \\*((?:, _PARTITIONTIME AS \\S+)? FROM ${NAME})`, 'g'), (all, rest, name) =>
      this.engine.meta.get(this.engine.keyOf(name))?.ingests ? `SELECT * EXCEPT (_PARTITIONTIME)${rest}` : all,
    )
  }

  private checkGrammar(text) {
    const code = text.replace(/'(\\.|[^'\\])*'/g, "''")
    if (text.length > 1024 * 1024) throw new Refusal('The query is too large.')
    if (/\b(EXCEPT|INTERSECT|UNION)\s+(SELECT|\(SELECT)|\b(EXCEPT|INTERSECT) ALL\b/i.test(code))
      throw new Refusal('Syntax error: Expected ALL, DISTINCT, or "("')
    if (/^(DELETE|UPDATE)\b/i.test(code) && !/\bWHERE\b/i.test(code))
      throw new Refusal('DELETE and UPDATE must have a WHERE clause')
    if (/^DELETE FROM \S+( AS \w+)? USING|::|\bBY NAME\b/i.test(code)) throw new Refusal('Syntax error')
    for (const [, before, name] of code.matchAll(new RegExp(`\\b(FROM|JOIN|UPDATE|MERGE INTO) ${NAME}`, 'g'))) {
      const { partition, filtered } = this.engine.meta.get(name.includes('.') ? this.engine.keyOf(name) : '') ?? {}
      const isChecked = filtered && !/LIMIT 0$|^CREATE OR REPLACE VIEW/.test(code)
      if (
        isChecked &&
        !new RegExp(`\\b(WHERE|ON)\\b.*\\b${partition.column}\\b`, 'is').test(
          code.slice(code.indexOf(`${before} ${name}`)),
        )
      )
        throw new Refusal(
          `Cannot query over table '${name}' without a filter over column(s) '${partition.column}' that can be used for partition elimination`,
        )
    }
  }

  private async create(session, text) {
    const { engine } = this
    const parsed = engine.parseCreate(text)
    const { head, name, query, clauses } = parsed
    const [matched, clone, partitionBy, clusterBy, options = ''] = CLAUSES.exec(clauses) ?? []
    if (matched === undefined) throw new Refusal(`Syntax error at ${clauses}`)
    const [valid, column, unit = 'DAY'] = PARTITION.exec(partitionBy ?? 'none') ?? []
    if (!valid)
      throw new Refusal('PARTITION BY expression must be _PARTITIONDATE, DATE(<column>), a truncation or RANGE_BUCKET')
    if (clusterBy?.split(',').length > 4) throw new Refusal('Too many clustering fields')
    const ingests = column.startsWith('_PARTITION')
    if (ingests && query) throw new Refusal('CREATE TABLE AS SELECT does not support ingestion-time partitioning')
    if (head.includes('VIEW') && session.functions.size > 0)
      throw new Refusal('Creating views with temporary user-defined functions is not supported')
    const key = engine.keyOf(name)
    this.update(key)
    await engine.create(session, parsed, {
      clone,
      more: ingests ? ", _PARTITIONTIME TIMESTAMPTZ DEFAULT date_trunc('day', now())" : '',
    })
    const partition = partitionBy && {
      column: ingests ? '_PARTITIONTIME' : column,
      unit: partitionBy.startsWith('RANGE') ? undefined : unit,
    }
    const own = {
      head,
      partitionBy,
      clusterBy,
      options,
      partition,
      ingests,
      query,
      columns: parsed.columns,
      filtered: /require_partition_filter = true/i.test(options),
    }
    engine.meta.set(
      key,
      clone ? { ...engine.meta.get(engine.keyOf(clone)), clone, grants: [] } : { ...own, grants: [] },
    )
  }

  private async changeRows(session, text, [, verb, name]) {
    const { engine } = this
    const key = engine.keyOf(name)
    if (key.includes('.')) this.spend('DML statements', key, 25)
    if (key.includes('.') && !/^INSERT/i.test(verb)) {
      await engine.lock(session, key, () => {
        if (session.inTransaction)
          throw new Refusal(`Transaction is aborted due to concurrent update against table ${key}.`)
      })
    }
    const { partition } = engine.meta.get(key) ?? {}
    const count = async () =>
      Number(
        (
          await engine.rows(session, `SELECT count(DISTINCT ${this.partitionId(key)}) FROM ${engine.nameOf(name)}`)
        )[0][0],
      )
    const before = partition?.unit && /^INSERT/i.test(verb) ? await count() : undefined
    await session.db.execute([await engine.translate(session, text)])
    if (before !== undefined && (await count()) - before > 4000)
      throw new Refusal('Too many partitions produced by query, allowed 4000')
  }

  private async view(session, text) {
    const { engine } = this
    const rows = (await engine.objects(session))
      .filter(([, , name]) => name)
      .map(([catalog, schema, name, isView]) => {
        const query = engine.meta.get(`${catalog}.${schema}.${name}`.toLowerCase())?.query
        return `(${[catalog, schema, name, query, isView ? 'VIEW' : 'BASE TABLE'].map(literal)})`
      })
    await engine.change(session, [
      `CREATE OR REPLACE TEMP TABLE listed AS FROM (VALUES ${[...rows, "('', '', '', '', '')"]}) AS t(table_catalog, table_schema, table_name, view_definition, table_type)`,
    ])
    return text.replace(
      /`[\w-]+`?\.`?(\w+)`\.INFORMATION_SCHEMA\.(VIEWS|TABLES)/g,
      (_, schema, view) =>
        `(SELECT * FROM listed WHERE table_schema = '${schema}'${view === 'VIEWS' ? " AND table_type = 'VIEW'" : ''})`,
    )
  }

  /** Gives rows for a query, and nothing for any other statement. */
  async run(session, given) {
    const { engine } = this
    const text = this.withoutHidden(given.trim()).replace(/`_SESSION`\.`(\w+)`|`_SESSION\.(\w+)`/g, '$1$2')
    const is = (pattern) => statement(pattern).exec(text)
    this.checkGrammar(given.trim())
    if (is('BEGIN TRANSACTION')) {
      if (session.inTransaction || !session.isNamed)
        throw new Refusal('A transaction needs a session, and cannot be nested.')
      session.inTransaction = true
      return session.db.execute(['BEGIN'])
    }
    const ending = is('(COMMIT|ROLLBACK) TRANSACTION')
    if (ending && !session.inTransaction) throw new Refusal('There is no transaction in progress.')
    if (ending) return engine.endTransaction(session, ending[1])
    const changes = CHANGES_ROWS.exec(text)
    if (changes) return this.changeRows(session, text, changes)
    if (/^[(\s]*(SELECT|WITH)\b/i.test(text))
      return session.db.query(
        await engine.translate(session, text.includes('INFORMATION_SCHEMA') ? await this.view(session, text) : text),
      )

    const defined = is('CREATE (OR REPLACE )?TEMP(?:ORARY)? FUNCTION (\\w+).*')
    if (defined && !defined[1] && session.functions.has(defined[2]))
      throw new Refusal(`Already Exists: Function ${defined[2]}`)
    if (defined) {
      await session.db.execute([await engine.translate(session, text)])
      return void session.functions.set(defined[2], text)
    }
    const undefinedAgain = is('DROP FUNCTION IF EXISTS (\\w+)')
    if (undefinedAgain) {
      session.functions.delete(undefinedAgain[1])
      return session.db.execute([`DROP MACRO IF EXISTS ${undefinedAgain[1]}`])
    }
    if (session.inTransaction && !/^CREATE (OR REPLACE )?TEMP|^DROP TABLE \w+$/i.test(text))
      throw new Refusal('DDL statements that create or drop permanent entities are not supported in a transaction.')
    const schema = is('(CREATE SCHEMA(?: IF NOT EXISTS)?|DROP SCHEMA IF EXISTS) <name>')
    if (schema) {
      const parts = schema[2].replaceAll('`', '').split('.')
      if (!/^\w+$/.test(parts.at(-1)))
        throw new Refusal('Dataset IDs must be alphanumeric (plus underscores)', 'invalid')
      return engine.change(session, [`${schema[1]} ${parts.map((part) => `"${part}"`).join('.')}`])
    }
    if (/^CREATE\b/i.test(text)) return this.create(session, text)
    const dropped = is('DROP (TABLE|VIEW|MATERIALIZED VIEW) (IF EXISTS )?<name>')
    if (dropped) {
      const [, sort, ifExists = '', name] = dropped
      const { head = sort } = engine.meta.get(engine.keyOf(name)) ?? {}
      if (head.includes('MATERIALIZED') !== sort.includes('MATERIALIZED'))
        throw new Refusal(`Cannot drop ${name}, which has another type.`)
      await engine.change(session, [`DROP ${sort.replace('MATERIALIZED ', '')} ${ifExists}${engine.nameOf(name)}`])
      return void engine.meta.delete(engine.keyOf(name))
    }
    const altered = is('ALTER TABLE <name> (.*)')
    if (altered) {
      this.update(engine.keyOf(altered[1]))
      if (/SET DATA TYPE (?!NUMERIC|BIGNUMERIC|FLOAT64)/.test(text))
        throw new Refusal(
          'ALTER COLUMN SET DATA TYPE requires that the existing column type is assignable to the new type',
        )
      return engine.alter(session, altered[1], altered[2])
    }
    const granted = is(
      "(GRANT|REVOKE) `(roles/[\\w.]+)` ON (?:TABLE|VIEW|MATERIALIZED VIEW) <name> (?:TO|FROM) '(\\w+:.*)'",
    )
    if (!granted) throw new Refusal(`Syntax error: ${text}`)
    const [, action, role, name, member] = granted
    const meta = engine.meta.get(engine.keyOf(name))
    meta.grants = [
      ...meta.grants.filter((one) => one.role !== role || one.member !== member),
      ...(action === 'GRANT' ? [{ role, member }] : []),
    ]
  }
}
