// What someone waits for in the web pages and in an editor. Each is timed alone, in processes that are running already.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { findChromium, launchBrowser, startUi } from '../scripts/browser.js'
import { startEditor } from '../scripts/language-client.js'
import { weft } from './commands.js'
import { BenchError } from './measure.js'
import { BenchProject } from './projects.js'
import { within } from './targets.js'

/** Runs in the page: the seconds from `act` until a frame shows `selector`, or with `gone` no longer does. */
const untilShown = ([selector, gone, click]) =>
  new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error(`${selector} has not ${gone ? 'gone' : 'come'} in 20 s.`)), 20_000)
    const start = click ? performance.now() : (self.typedAt ?? 0)
    if (click) document.querySelector(click).click()
    const look = () =>
      Boolean(document.querySelector(selector)) !== gone
        ? resolve((performance.now() - start) / 1000)
        : requestAnimationFrame(look)
    look()
  })

/** The edit renames the key of the first staging model, which its children read. */
function rootOf(project, format) {
  const name = project.modelsIn('staging')[0]
  const file = `models/${name.replace('.', '/')}.sql`
  const text = readFileSync(join(project.path, file), 'utf8')
  const broken = text.replace('a.id,', 'a.id AS renamed,')
  if (broken === text) throw new BenchError(`${file} of the ${format} project has no column id.`)
  return { name: format === 'dbt' ? `main_${name}` : name, file, texts: [broken, text] }
}

async function openPages(project, format, cleanUp) {
  const chromium = findChromium()
  if (!chromium) throw new BenchError('This job needs Chromium. Install it, or choose other jobs with --only.')
  project.generate('--format', format)
  const [server, browser] = [await startUi(weft, { cwd: project.path }), await launchBrowser(chromium)]
  cleanUp.push(server.stop, () => browser.close())
  const open = async (hash = '') => {
    for (const context of browser.contexts()) await context.close()
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } })
    await page.goto(server.url + hash, { waitUntil: 'commit' })
    return page
  }
  return { open, ...rootOf(project, format) }
}

function jobsFor(format, options) {
  const project = new BenchProject(weft, join(options.scratch, `views-${format}`), options.models, options)
  let opened
  const job = (name, title, seconds, prepare) => ({
    name: `${name}-${format}`,
    title: `${format}: ${title}`,
    runs: 9,
    targets: [within(seconds)],
    async trials() {
      opened ??= await openPages(project, format, options.cleanUp)
      return [{ timed: await prepare(opened) }]
    },
  })
  return [
    job(
      'first-page',
      'the first page',
      1,
      ({ open }) =>
        async () =>
          (await open()).evaluate(untilShown, ['.items a', false]),
    ),
    job('column', "a column's lineage", 0.2, ({ open, name }) => async () => {
      const page = await open(`#/lineage/${name}`)
      await page.locator('.react-flow__edge').first().waitFor({ state: 'attached' })
      return page.evaluate(untilShown, ['.react-flow__edge.lit', false, '.chosen .box-row'])
    }),
    job('typing', 'diagnostics in the page', 0.1, async ({ open, file, texts }) => {
      const page = await open(`#/editor/${file}`)
      await page.getByText('No problems').waitFor()
      await page.evaluate(() =>
        addEventListener('beforeinput', () => Object.assign(self, { typedAt: performance.now() }), true),
      )
      await page.getByRole('textbox', { name: 'Source' }).click()
      let edits = 0
      return async () => {
        await page.keyboard.press('ControlOrMeta+a')
        const mends = edits++ % 2
        await page.keyboard.insertText(texts[mends])
        return page.evaluate(untilShown, ['.panel .fault', mends === 1])
      }
    }),
    job('editor', 'diagnostics in an editor', 0.1, async ({ file, texts }) => {
      const editor = await startEditor(weft, project.path)
      options.cleanUp.push(editor.stop)
      await editor.type(file, texts[1])
      let edits = 0
      return async () => {
        const [start, mends] = [performance.now(), edits++ % 2]
        await editor.type(file, texts[mends])
        const faulty = [...editor.diagnostics.values()].filter(({ length }) => length > 0).length
        if (mends ? faulty > 0 : faulty < 2) throw new BenchError(`After an edit, ${faulty} files have diagnostics.`)
        return (performance.now() - start) / 1000
      }
    }),
  ]
}

export const viewJobs = (options) => ['sqlmesh', 'dbt'].flatMap((format) => jobsFor(format, options))
