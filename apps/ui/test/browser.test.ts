import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Browser } from 'playwright-core'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { findChromium, launchBrowser, startUi } from '../../../scripts/browser.js'
import { Folder, ON_DUCKDB, SHOP_IN_DBT, WEFT } from '../../../test/support/folder.ts'

const chromium = findChromium()
const TRIPS = 'models/staging/trips.sql'
const FARE = 'p.unlock_fee + p.minute_rate * GREATEST(t.minutes - @free_minutes, 0)'
const MARKUP = '<img src=x onerror=alert(1)><b>bold</b>'

let browser: Browser

/** A page on which any error in the console, any dialog of the browser's and any request to another host fails the test. */
async function pageAt(url) {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 } })
  const page = await context.newPage()
  page.setDefaultTimeout(15_000)
  const complaints = []
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()))
  page.on('pageerror', (error) => complaints.push(error.stack))
  page.on('dialog', (dialog) => complaints.push(dialog.message()) && dialog.dismiss())
  page.on(
    'request',
    (request) => /^(file:|data:|http:\/\/127\.0\.0\.1)/.test(request.url()) || complaints.push(request.url()),
  )
  onTestFinished(async () => {
    const seen = [...complaints]
    await context.close()
    expect(seen).toEqual([])
  })
  await page.goto(url)
  const link = (name) => page.getByRole('link', { name }).first()
  return Object.assign(page, {
    open: (name) => link(name).click(),
    push: (name) => page.getByRole('button', { name, exact: true }).click(),
    see: (text) => page.getByText(text).first().waitFor(),
    texts: (selector) => expect.poll(() => page.locator(selector).allTextContents(), { timeout: 15_000 }),
    async retype(label, text) {
      await page.getByRole('textbox', { name: label }).click()
      await page.keyboard.press('ControlOrMeta+a')
      await page.keyboard.insertText(text)
    },
    /** With WEFT_SCREENSHOTS set to a folder, keeps a picture in each theme. */
    async picture(name) {
      for (const colorScheme of process.env.WEFT_SCREENSHOTS ? ['dark', 'light'] : []) {
        await page.emulateMedia({ colorScheme })
        await page.waitForTimeout(400)
        await page.screenshot({ path: join(process.env.WEFT_SCREENSHOTS, `${name}-${colorScheme}.png`) })
      }
    },
  })
}

async function served(folder) {
  const server = await startUi(WEFT, { cwd: folder.path, env: folder.env })
  onTestFinished(async () => {
    expect(await server.stop()).toBe(0)
    expect(server.errors()).not.toMatch(/Error/)
  })
  return pageAt(server.url)
}

describe.skipIf(!chromium)('in Chromium', () => {
  beforeAll(async () => {
    browser = await launchBrowser(chromium)
  })
  afterAll(() => browser.close())

  test('the catalogue finds everything by keyboard, lights a column, and follows the files', async () => {
    const folder = Folder.of('bikeshare')
    folder.edit('config.yaml', 'variables:', 'project: bikeshare\n\nvariables:')
    const page = await served(folder)
    await page.texts('.tiles b').toEqual(['10', '0', '1', '1', '2', '5'])
    expect(page.url()).not.toContain('token')
    await page.picture('catalogue')
    await page.keyboard.press('/')
    await page.keyboard.type('staging trips')
    await page.texts('.items .name').toContain('staging.trips')
    await page.keyboard.press('ArrowDown')
    await page.keyboard.press('Enter')
    await page
      .texts('tbody th')
      .toEqual([
        'trip_id',
        'rider_id',
        'pass',
        'from_station',
        'to_station',
        'started_at',
        'trip_date',
        'minutes',
        'fare',
      ])
    await page.see('What the rider paid')
    await page.getByRole('searchbox').fill('')
    await page.picture('model')
    for (const [query, found] of [
      ['per_dock', 'departures_per_dock'],
      ['mean fare', 'revenue_per_trip'],
      ['monday_', 'monday_meeting'],
      ['time_travel', 'no_time_travel'],
    ]) {
      await page.getByRole('searchbox').fill(query)
      await page.texts('.items .name').toEqual([found])
    }
    await page.getByRole('searchbox').fill('zebra')
    await page.see('Nothing matches “zebra”.')
    await page.getByRole('searchbox').fill('')
    await page.open('Show lineage')
    await page.texts('.box b').toContain('marts.weekly_summary')
    await page.picture('graph')
    await page.getByRole('searchbox').fill('weekly')
    await page.texts('.items .name').toContain('marts.weekly_summary')
    await page.getByRole('searchbox').fill('')
    await page.locator('.chosen').getByRole('link', { name: /^fare/ }).press('Enter')
    const path = ['fare', 'unlock_fee', 'minute_rate', 'started_at', 'ended_at', 'revenue', 'revenue']
    await page.texts('.box-row.lit span').toSatisfy((lit) => String(lit.toSorted()) === String(path.toSorted()))
    await page.texts('.box b').toContain('monday_meeting')
    await page.texts('.box b').not.toContain('marts.daily_ridership')
    await page.texts(':focus span').toEqual(['fare'])
    await page.picture('lineage')
    await page.reload()
    await page.texts('.box-row[aria-current] span').toEqual(['fare'])

    folder.writeAll({
      'models/marts/odd.sql': `MODEL (name marts.odd, description '${MARKUP}');\nSELECT fair FROM staging.trips`,
    })
    await page.open('1 problem')
    await page.see('Did you mean fare?')
    await page.picture('problem')
    await page.open('marts.odd')
    await page.texts('.lead').toEqual([MARKUP])
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor)
    const light = await background()
    await page.push('Switch theme')
    await page.reload()
    expect(await background()).not.toBe(light)
  })

  test('an edit is checked, previewed, saved, planned, applied, compared and promoted', async () => {
    const folder = Folder.of('bikeshare')
    folder.edit('config.yaml', 'variables:', 'project: bikeshare\n\nvariables:')
    const page = await served(folder)
    await page.open('Environments')
    await page.see('Nothing is deployed yet')
    await page.picture('empty')
    await page.open('Make the first plan')
    await page.see('Added')
    // The command works beside it.
    await folder.ok('plan --auto-apply --execution-time 2024-06-10')
    const revenue = () => folder.rows('SELECT revenue FROM marts.weekly_summary')
    const before = await revenue()

    await page.open('Editor')
    await page.getByRole('searchbox').fill('staging/trips')
    await page.keyboard.press('Enter')
    await page.getByRole('searchbox').fill('')
    await page.see('No problems, here or downstream')
    const saved = folder.read(TRIPS)
    await page.retype('Source', saved.replace('AS fare', 'AS price').replace('t.pass,', 't.pas,'))
    await page.see('models/marts/daily_revenue.sql:')
    await page.texts('.cm-lintRange-error').toContain('t.pas')
    await page.picture('editor')
    await page.retype('Source', `${saved.trimEnd()} AND p.`)
    await page.keyboard.type('min')
    await page.texts('.cm-completionLabel').toEqual(['minute_rate'])
    const edited = saved.replace(FARE, `LEAST(${FARE}, 4)`)
    await page.retype('Source', edited)
    await page.open('Rendered SQL')
    await page.getByLabel('Dialect').selectOption('postgres')
    await page.texts('.panel .cm-content').toEqual([expect.stringMatching(/EXTRACT|DATE_TRUNC/i)])
    await page.picture('rendered')
    await page.open('Preview')
    await page.getByLabel('From').fill('2024-06-03')
    await page.getByLabel('To', { exact: true }).fill('2024-06-04')
    await page.getByLabel('Variables').fill('free_minutes=9999')
    await page.push('Run')
    const trips = folder.read('seeds/trips.csv').match(/^\d.*?,2024-06-0[34] [\d:]+,/gm).length
    await page.see(`${trips} rows, within the limit of 100.`)
    // With no minute to pay for, a fare is the unlock fee.
    const fees = folder
      .read('seeds/passes.csv')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => Math.min(4, Number(line.split(',')[1])))
    await page
      .texts('.rows td:last-child')
      .toSatisfy((fares) => fares.length === trips && fares.every((fare) => fees.includes(Number(fare))))
    await page.picture('preview')
    expect(folder.read(TRIPS)).toBe(saved)
    await page.getByRole('textbox', { name: 'Source' }).press('ControlOrMeta+s')
    await expect.poll(() => folder.read(TRIPS)).toBe(edited)

    folder.edit('models/staging/stations.sql', 'INITCAP(name)', 'UPPER(name)')
    await page.open('Plan')
    await page.getByLabel('Environment').fill('dev')
    await page.push('Plan')
    await page.getByLabel('staging.stations').click()
    await page.texts('[aria-label="Directly modified"] .subject').toEqual(['staging.trips'])
    await page.texts('.diff .added').toEqual([expect.stringContaining('LEAST(')])
    await page.see('It reads staging.trips.fare.')
    await page.see('Of staging.trips it reads only rider_id, pass and trip_date.')
    await page.picture('plan')
    await page.push('Apply to dev')
    await page.see('Built 3 tables, and updated dev.')
    await page.picture('applied')
    expect(await revenue()).toEqual(before)
    folder.writeAll({
      'models/staging/stations.sql': folder.read('models/staging/stations.sql').replace('UPPER', 'INITCAP'),
    })
    await page.open('Compare with prod')
    const [capped] = await folder.rows('SELECT COUNT(*) FROM staging.trips WHERE fare > 4')
    await page.see(`fare differs in ${capped} rows`)
    await page
      .getByText(/^Changed rows/)
      .first()
      .click()
    await page.picture('diff')
    await page.open('Plan dev')
    await page.see('dev is up to date')
    await page.getByLabel('Environment').fill('prod')
    await page.push('Plan')
    await page.push('Apply to prod')
    await page.push('Yes, apply')
    await page.see('Built nothing, and updated prod.')
    expect(await revenue()).toEqual(await folder.rows('SELECT revenue FROM marts__dev.weekly_summary'))
    expect(await revenue()).not.toEqual(before)

    await folder.ok(
      'plan -r marts.last_trips -r marts.daily_ridership -s 2024-06-05 -e 2024-06-06 --skip-backfill --auto-apply --execution-time 2024-06-10',
    )
    await page.open('Environments')
    await page.getByLabel('Up to').fill('2024-06-14')
    await page.keyboard.press('Enter')
    const days = (fill) => page.locator(`[aria-label="marts.daily_ridership"] .day.${fill}`).count()
    await expect.poll(async () => [await days('filled'), await days('stale'), await days('missing')]).toEqual([5, 2, 5])
    await page.picture('calendar')
    await page.open('History')
    await page.texts('.lines b').toEqual(['Revision 2', 'Revision 1'])
    await page.picture('history')
  }, 180_000)

  test('a file that changes on disk is followed, and never overwritten', async () => {
    const folder = new Folder({ 'config.yaml': ON_DUCKDB, 'models/a.sql': 'MODEL (name m.a);\nSELECT 1 AS one' })
    const page = await served(folder)
    await page.open('Editor')
    await page.open('a.sql')
    await page.see('AS one')
    folder.edit('models/a.sql', 'one', 'two')
    await page.see('AS two')
    await page.retype('Source', 'MODEL (name m.a);\nselect 3 as mine')
    await page.push('Format')
    await page.see('3 AS mine')
    folder.edit('models/a.sql', 'two', 'theirs')
    await page.see('has changed on disk')
    await page.push('Save')
    await page.picture('conflict')
    await page.push('Discard my edit')
    await page.see('AS theirs')
    expect(folder.read('models/a.sql')).toContain('theirs')
    await page.open('Editor')
    await page.getByLabel('Path').fill('models/b.sql')
    await page.push('New file')
    await page.retype('Source', `MODEL (name m.b);\nSELECT '${MARKUP}' AS text FROM range(500)`)
    await page.open('Preview')
    await page.push('Run')
    await page.see('The first 100 rows. There are more.')
    await page.texts('.rows tr:first-child td').toEqual([MARKUP])
    await page.push('Save')
    await page.open('Catalogue')
    await page.texts('.items .name').toEqual(['m.a', 'm.b'])
  })

  test('a plan shows its progress and can be cancelled, and a failed audit shows its rows', async () => {
    const slow = 'MODEL (name m.slow, kind FULL);\nSELECT MAX(hash(i)) AS n FROM range(1000000000000) AS t(i)'
    const folder = new Folder({ 'config.yaml': ON_DUCKDB, 'models/slow.sql': slow })
    const page = await served(folder)
    await page.open('Plan')
    await page.push('Apply to prod')
    await page.push('Yes, apply')
    await page.texts('.applying p').toEqual(['m.slow'])
    await page.picture('applying')
    await page.push('Cancel')
    await page.see('Cancelled')
    expect(await folder.ok('environments')).toContain('no environments')
    folder.writeAll({
      'models/slow.sql':
        'MODEL (name m.slow, kind FULL, audits (not_null(columns := n)));\nSELECT 7 AS id, NULL::INT AS n',
    })
    await page.getByLabel('Environment').fill('dev')
    await page.push('Plan')
    await page.push('Apply to dev')
    await page.see('The plan was not deployed to dev.')
    await page.texts('.fault td').toEqual(['7', 'NULL'])
    await page.picture('failed')
  })

  test('the transpiler runs in the page', async () => {
    const page = await served(new Folder({ 'config.yaml': ON_DUCKDB }))
    await page.see('This project has no models yet')
    await page.open('Transpiler')
    await page.texts('.cm-content').toEqual([expect.any(String), expect.stringContaining('NULLIF')])
    await page.picture('transpiler')
    const asked = []
    page.on('request', (request) => asked.push(request.url()))
    await page.retype('SQL to translate', 'SELECT `a b` FROM t')
    await page.texts('.cm-content').toEqual([expect.any(String), expect.stringContaining('"a b"')])
    await page.retype('SQL to translate', 'SELECT (')
    await page.see('Line 1:')
    await expect.poll(() => page.url()).toContain('sql=SELECT')
    expect(asked).toEqual([])
  })

  test('a dbt project has its catalogue, lineage, editor and plans', async () => {
    const page = await served(new Folder(SHOP_IN_DBT))
    await page.open(/^main.orders/)
    await page.see('In euros.')
    await page.open(/^amount$/)
    await page.texts('.box-row.lit span').toEqual(['amount', 'cents', 'total'])
    await page.open('Details')
    await page.open('models/orders.sql')
    await page.retype('Source', SHOP_IN_DBT['models/orders.sql'].replace('as amount', 'as euros'))
    await page.see('models/totals.sql:1')
    await page.retype('Source', SHOP_IN_DBT['models/orders.sql'].replace('id,', 'id + 40 as id,'))
    await page.open('Preview')
    await page.push('Run')
    await page.texts('.rows td').toEqual(['41', '2.5', '42', '7'])
    await page.push('Save')
    await page.open('Plan')
    await page.push('Apply to prod')
    await page.push('Yes, apply')
    await page.see('and updated prod.')
  })

  test('the static site opens as a file, and holds no secret and no row', async () => {
    const folder = new Folder(SHOP_IN_DBT)
    folder.edit('models/schema.yml', 'In euros.', `"</script>${MARKUP} {{ env_var('SHOP_TOKEN') }}"`)
    folder.writeAll({ 'seeds/sales.csv': 'id,cents\n1,918273\n', 'models/fixed.sql': "select 'a value of a row' as v" })
    await folder.ok('docs build --out out/site', { SHOP_TOKEN: 'hunter2hunter2' })
    const site = join(folder.path, 'out/site')
    const files = readdirSync(site, { recursive: true }).filter((name) => name.includes('.'))
    expect(files.map((name) => readFileSync(join(site, name), 'utf8')).join()).not.toMatch(
      /hunter2|918273|a value of a row|weft-folder-\w+\//,
    )
    const page = await pageAt(pathToFileURL(join(site, 'index.html')).href)
    await page.texts('.rail nav a').toEqual(['Catalogue', 'Lineage'])
    await page.open(/^main.orders/)
    await page.see(`</script>${MARKUP} ***`)
    await page.picture('site')
    await page.open(/^amount$/)
    await page.texts('.box-row.lit span').toEqual(['amount', 'cents', 'total'])
    folder.writeAll({ 'mine/index.html': 'My own page' })
    expect(await folder.weft('docs build --out mine', { SHOP_TOKEN: 'x' })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('did not write'),
    })
    expect(folder.read('mine/index.html')).toBe('My own page')
  })
})
