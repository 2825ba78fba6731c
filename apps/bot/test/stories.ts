import { join } from 'node:path'
import { expect, test } from 'vitest'
import { Folder } from '../../../test/support/folder.ts'
import { hasPostgres, postgresDatabase } from '../../../test/warehouses/sites.ts'
import { Forge } from './forge.ts'

const ORDERS = 'models/orders.sql'
const orders = (amount) =>
  `MODEL (name shop.orders, kind FULL, grain id, audits (not_null(columns := amount)));\nSELECT id, ${amount} AS amount FROM (VALUES (1), (2)) AS t(id)`
const APPROVERS = 'users: [{username: ann, roles: [required_approver]}]'

async function team(face, settings, connection = { type: 'duckdb', database: join(new Folder().path, 'w.duckdb') }) {
  const config = `default_connection: ${JSON.stringify(connection)}\nmodel_defaults: {dialect: duckdb}\n`
  const forge = await new Forge(face, {
    'config.yaml': config + settings,
    [ORDERS]: orders('id * 10'),
    'models/revenue.sql': 'MODEL (name shop.revenue, kind FULL);\nSELECT SUM(amount) AS revenue FROM shop.orders',
    'models/ids.sql': 'MODEL (name shop.ids, kind FULL);\nSELECT id FROM shop.orders',
    'exposures.yaml': 'exposures: [{name: board, owner: "@everyone", depends_on: [shop.revenue]}]',
    'tests/test_revenue.yaml':
      'test_revenue: {model: shop.revenue, inputs: {shop.orders: [{amount: 3}]}, outputs: {query: [{revenue: 3}]}}',
  }).listen()
  const { repository } = forge
  repository.writeAll({ '.git/info/exclude': 'first.json' })
  await repository.ok('plan --out first.json')
  await repository.ok('apply first.json')
  return Object.assign(forge, {
    config,
    revenue: async () => String(await repository.rows('SELECT revenue FROM shop.revenue')),
    environments: async () =>
      JSON.parse(await repository.ok('environments --format json'))
        .map(({ name }) => name)
        .sort(),
  })
}

/** The same stories for each host. */
export function storiesOn(face) {
  test('a request fails a test, fails an audit, is approved, is pushed to, and is deployed once approved again', async () => {
    const forge = await team(face, `${APPROVERS}\ncicd_bot: {merge_method: merge}\nprotected_environments: [prod]`)
    const request = forge.open(1, {
      'models/revenue.sql': 'MODEL (name shop.revenue, kind FULL);\nSELECT 7 AS revenue FROM shop.orders',
    })
    for (const words of ['a', 'b', 'c', '<!-- weft . {"since":0} -->\n']) forge.say(1, 'eve', words)
    expect(await forge.job(1)).toMatchObject({ status: 1, state: 'failed' })
    expect(forge.comment(1)).toContain('The unit test test_revenue failed')
    expect(await forge.environments()).toEqual(['prod'])

    forge.push(1, {
      'models/revenue.sql': forge.repository.read('models/revenue.sql'),
      [ORDERS]: orders('NULLIF(id, 2)'),
    })
    forge.approve(1, 'ann')
    expect(await forge.job(1)).toMatchObject({ status: 1, state: 'failed' })
    expect(forge.comment(1)).toMatch(/The audit not_null.* found 1 row/)

    forge.push(1, { [ORDERS]: orders('id * id * 10') })
    expect(await forge.job(1)).toMatchObject({ status: 0, state: 'waiting', environment: 'shop_1' })
    for (const part of [
      'It needs the approval of ann.',
      '| shop.orders | Directly modified, breaking | changed: amount | column amount changed |',
      '| shop.revenue | Indirectly modified, breaking | changed: revenue | it reads shop.orders.amount |',
      '1 model is spared',
      '| board | @\u200beveryone | it reads shop.revenue.revenue |',
      '| shop.orders | shop_1 | whole table |',
      '| shop.orders | 2 | 2 | 1 | 1 | 0 | 0 | amount (1) |',
    ])
      expect(forge.comment(1)).toContain(part)
    expect(forge.comment(1)).not.toContain('| 40 |')

    forge.approve(1, 'ann')
    forge.push(1, { [ORDERS]: orders('id * 100') })
    expect(await forge.job(1)).toMatchObject({
      state: 'waiting',
      news: expect.stringContaining('not the plan that was approved'),
    })
    expect(await forge.revenue()).toBe('30')
    forge.approve(1, 'ann')
    expect(await forge.job(1)).toMatchObject({ status: 0, state: 'deployed' })
    expect([await forge.revenue(), await forge.environments(), request.state]).toEqual(['300', ['prod'], 'merged'])
    expect(await forge.job(1)).toMatchObject({ status: 0, state: 'deployed' })
    expect(forge.comment(1)).toMatch(/Deployed to prod\*\*, as revision 2, on the approval of ann.*Data diff/s)
    if (face.name === 'github')
      expect(forge.statuses.filter((state) => state !== 'pending')).toEqual([
        'failure',
        'failure',
        'success',
        'success',
        'success',
      ])
  }, 120_000)

  test('a command needs write access, and neither it nor an edit of the settings gets past the approvers', async () => {
    const settings = 'cicd_bot: {enable_deploy_command: true, merge_method: squash, deploy_on: [], sample_rows: 2}'
    const forge = await team(face, `${APPROVERS}\n${settings}`)
    const request = forge.open(2, { [ORDERS]: orders('id * 7'), 'config.yaml': forge.config + settings })
    await forge.job(2)
    expect(forge.comment(2)).toContain('| 2 | 20 | 14 |')
    forge.say(2, 'cat', '/deploy')
    forge.approve(2, 'bob')
    expect(await forge.job(2)).toMatchObject({
      state: 'waiting',
      news: expect.stringContaining('It needs the approval of ann.'),
    })
    request.comments = request.comments.filter(({ author }) => author !== 'cat')
    forge.approve(2, 'ann')
    forge.say(2, 'eve', '/deploy')
    expect(await forge.job(2)).toMatchObject({
      state: 'waiting',
      news: expect.stringContaining('The command of eve is ignored'),
    })
    forge.say(2, 'cat', ' /deploy\r\n')
    request.isBlocked = true
    expect(await forge.job(2)).toMatchObject({ state: 'waiting', news: expect.stringContaining('protection') })
    expect(await forge.revenue()).toBe('30')
    request.isBlocked = false
    expect(await forge.job(2)).toMatchObject({ state: 'deployed', news: expect.stringContaining('the command of cat') })
    expect([await forge.revenue(), request.state]).toEqual(['21', 'merged'])
  }, 120_000)

  test('a merge deploys the plan that was shown, and closing removes the environment', async () => {
    const forge = await team(face, '')
    forge.open(3, { [ORDERS]: orders('id * 2') })
    const closed = forge.open(4, { [ORDERS]: orders('id * 3') })
    forge.open(5, { 'models/more.sql': 'MODEL (name shop.more);\nSELECT 1 AS one' })
    forge.open(6, { [ORDERS]: orders('id * 4') }, { isFork: true })
    for (const number of [3, 4, 5]) expect(await forge.job(number)).toMatchObject({ state: 'waiting' })
    expect(await forge.job(6)).toMatchObject({ state: 'skipped' })
    closed.state = 'closed'
    expect(await forge.job(4)).toMatchObject({ status: 0, state: 'closed' })
    expect(await forge.environments()).toEqual(['prod', 'shop_3', 'shop_5'])
    forge.merge(3)
    expect(await forge.job(3)).toMatchObject({ state: 'deployed' })
    // Prod has moved since this one's plan was shown.
    forge.merge(5)
    expect(await forge.job(5)).toMatchObject({
      state: 'waiting',
      news: expect.stringContaining('merged, and not deployed'),
    })
    forge.say(5, 'cat', '/deploy')
    expect(await forge.job(5)).toMatchObject({ state: 'deployed' })
    expect([await forge.revenue(), await forge.repository.rows('FROM shop.more'), await forge.environments()]).toEqual([
      '6',
      ['1'],
      ['prod'],
    ])
  }, 120_000)

  test.skipIf(!hasPostgres)(
    'of two requests that race, one is deployed, and the other is planned and approved again',
    async () => {
      const forge = await team(face, `${APPROVERS}\ncicd_bot: {merge_method: merge}`, await postgresDatabase())
      for (const number of [1, 2])
        forge.open(number, {
          [`models/new${number}.sql`]: `MODEL (name shop.new${number}, kind FULL);\nSELECT ${number} AS n`,
        })
      await Promise.all([1, 2].map((number) => forge.job(number)))
      for (const number of [1, 2]) forge.approve(number, 'ann')
      // Neither hears of its approval until both have made their plans.
      const waiting = []
      forge.hitches.push(({ path }) =>
        /(reviews|approvals)$/.test(path) && waiting.length < 2
          ? new Promise((go) => waiting.push(go) === 2 && waiting.map((one) => one()))
          : undefined,
      )
      const outcomes = await Promise.all([1, 2].map((number) => forge.job(number)))
      expect(outcomes.map(({ state }) => state).sort()).toEqual(['deployed', 'waiting'])
      const loser = 1 + outcomes.findIndex(({ state }) => state === 'waiting')
      const views = () =>
        forge.repository.rows(
          "SELECT table_name FROM information_schema.views WHERE table_schema = 'shop' AND table_name LIKE 'new%' ORDER BY 1",
        )
      expect(await views()).toEqual([`new${3 - loser}`])
      expect(await forge.job(loser)).toMatchObject({
        state: 'waiting',
        news: expect.stringContaining('not the plan that was approved'),
      })
      forge.approve(loser, 'ann')
      expect(await forge.job(loser)).toMatchObject({ state: 'deployed' })
      expect(await views()).toEqual(['new1', 'new2'])
    },
    120_000,
  )

  test('it waits when it is told to, keeps one comment though a reply is lost, and marks a change forward-only', async () => {
    const daily = (n) =>
      `MODEL (name shop.daily, kind INCREMENTAL_BY_TIME_RANGE (time_column d), start '2 days ago');\nSELECT @end_date AS d, ${n} AS n`
    const forge = await team(face, '')
    forge.commit({ 'models/daily.sql': daily(1) })
    await forge.repository.ok('plan --auto-apply')
    forge.open(1, { 'models/daily.sql': daily(2) }, { labels: ['forward-only'] })
    const once = (matches, answer) => {
      let isSpent = false
      forge.hitches.push((request, route) => {
        if (isSpent || !matches(request)) return undefined
        isSpent = true
        return answer(request, route)
      })
    }
    const isTip = ({ path }) => path.endsWith('branches/main')
    once(isTip, () => face.rateLimited)
    once(
      ({ method, path }) => method === 'POST' && /comments|notes/.test(path),
      (request, route) => route(request) && { status: 502 },
    )
    expect(await forge.job(1)).toMatchObject({ status: 0, state: 'waiting' })
    expect(forge.comment(1)).toContain('breaking, forward-only')
    const [refused, again] = forge.log.filter(isTip)
    expect(again.at - refused.at).toBeGreaterThanOrEqual(990)
    const { status, text } = await forge.job(1, undefined, { GITHUB_TOKEN: 'wrong-token', GITLAB_TOKEN: 'wrong-token' })
    expect([status, text]).toEqual([1, expect.stringMatching(/answered 401.*Check the token/s)])
    expect(text).not.toMatch(/wrong-token|\n +at /)
  }, 120_000)
}
