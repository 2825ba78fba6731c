import { describe, expect, test } from 'vitest'
import { BY_DAY, IN_BATCH, siteOn, WAREHOUSES } from './sites.ts'

const FORWARD = 'kind INCREMENTAL_BY_TIME_RANGE (time_column d, forward_only true, on_destructive_change allow)'
const select = (items) => `SELECT id, d, ${items} FROM raw.events ${IN_BATCH}`

describe.each(WAREHOUSES)('on %s', (warehouse) => {
  async function deployed(properties, items) {
    const p = await siteOn(warehouse)
    await p.events(9)
    p.model('a', properties, select(items))
    p.model('through', 'kind VIEW', 'SELECT * FROM m.a')
    await p.deploy(3)
    return p
  }

  test('a promotion drops, moves and retypes the columns of a view, and drops the view of a removed model', async () => {
    const p = await deployed(BY_DAY, "v, 'x' AS note")
    p.model('a', BY_DAY, `SELECT d, CAST(id AS TEXT) || '!' AS id FROM raw.events ${IN_BATCH}`)
    p.remove('models/through.sql')
    await p.deploy(3)
    expect([await p.sql('SELECT * FROM m.a ORDER BY d'), await p.objects('m')]).toEqual([
      ['2023-05-01,0!', '2023-05-02,1!'],
      ['m.a'],
    ])
  })

  test('a forward-only change adds, widens and drops columns, after a preview that leaves prod alone', async () => {
    const p = await deployed(FORWARD, "CAST(v AS INT) AS v, 'x' AS note")
    await p.sql('UPDATE raw.events SET v = 5 WHERE TRUE')
    // Snowflake changes no column's scale.
    p.model(
      'a',
      FORWARD,
      select(`CAST(v AS ${warehouse === 'snowflake' ? 'DECIMAL(38, 0)' : 'DECIMAL(30, 2)'}) AS v, id + 10 AS more`),
    )
    await p.deploy(3, { environment: 'dev' })
    expect(await p.sql('SELECT * FROM m__dev.through ORDER BY d')).toEqual(['0,2023-05-01,1,null', '1,2023-05-02,5,11'])
    expect(await p.sql('SELECT * FROM m.through ORDER BY d')).toEqual(['0,2023-05-01,1,x', '1,2023-05-02,1,x'])
    await p.deploy(3)
    await p.run(4)
    for (const name of ['a', 'through'])
      expect(await p.sql(`SELECT * FROM m.${name} ORDER BY d`)).toEqual([
        '0,2023-05-01,1,null',
        '1,2023-05-02,1,null',
        '2,2023-05-03,5,12',
      ])
  })

  test('a forward-only change that fails its audit leaves prod as it was, and running', async () => {
    const p = await deployed(FORWARD, "v, 'x' AS note")
    p.model('a', `${FORWARD}, audits (not_null(columns := (more)))`, select('v + 1 AS v, CAST(NULL AS INT) AS more'))
    await expect(p.deploy(3, { forwardOnly: true, effectiveFrom: '2023-05-02' })).rejects.toThrow('not_null')
    await p.run(4)
    expect(await p.sql('SELECT * FROM m.through WHERE id > 0 ORDER BY d')).toEqual([
      '1,2023-05-02,1,x',
      '2,2023-05-03,1,x',
    ])
  })

  test('models that select * follow their source when it gains and loses a column', async () => {
    const p = await siteOn(warehouse)
    await p.events(9)
    p.model('whole', 'kind FULL', 'SELECT * FROM raw.events WHERE id < 1')
    p.model(
      'daily',
      'kind INCREMENTAL_BY_TIME_RANGE (time_column d, on_destructive_change allow)',
      `SELECT * FROM raw.events ${IN_BATCH}`,
    )
    await p.deploy(2)
    await p.sql(
      'CREATE TABLE raw.next AS SELECT id, d, 7 AS w FROM raw.events; DROP TABLE raw.events; CREATE TABLE raw.events AS SELECT * FROM raw.next',
    )
    await p.run(3)
    expect(await p.sql('SELECT * FROM m.whole')).toEqual(['0,2023-05-01,7'])
    expect(await p.sql('SELECT * FROM m.daily ORDER BY id')).toEqual(['0,2023-05-01,null', '1,2023-05-02,7'])
  })

  test("an SCD table's validity columns take new names, and it is rewound", async () => {
    const p = await siteOn(warehouse)
    await p.events(1)
    const scd = (more) =>
      p.model('a', `kind SCD_TYPE_2_BY_COLUMN (unique_key id, columns *${more})`, 'SELECT id, v FROM raw.events')
    scd('')
    await p.deploy(2)
    await p.sql('UPDATE raw.events SET v = 2 WHERE TRUE')
    await p.run(3)
    scd(', valid_to_name ended')
    await p.deploy(3)
    expect(await p.sql('SELECT v, ended FROM m.a ORDER BY v')).toEqual(['1,2023-05-03 02:00:00', '2,null'])
    await p.sql('UPDATE raw.events SET v = 1 WHERE TRUE')
    await p.deploy(3, { rewind: ['m.a'], rewindTo: '2023-05-02 12:00' })
    expect(await p.sql('SELECT v, ended FROM m.a')).toEqual(['1,null'])
  })
})
