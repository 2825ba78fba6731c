import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { TextDocument } from 'vscode-languageserver-textdocument'
import { startEditor } from '../../../scripts/language-client.js'
import { findProgram } from '../../../scripts/programs.js'
import { Folder, ON_DUCKDB, ROOT, SHOP_IN_DBT, WEFT } from '../../../test/support/folder.ts'

const [ORDERS, DAILY, TOTALS] = ['models/orders.sql', 'models/daily.sql', 'models/totals.sql']
const SHOP = {
  'config.yaml': `${ON_DUCKDB}linter: {enabled: true, warn_rules: [noselectstar]}`,
  'macros/money.ts':
    "import { defineMacro, sql } from 'weft'\nconsole.log('not for the editor')\nexport const doubled = defineMacro({ params: { x: 'sql' }, expand: ({ x }) => sql`2 * $\u007bx}` })",
  [ORDERS]:
    "MODEL (name shop.orders, kind FULL, description 'All <b>orders</b>', audits (not_null(columns := amount)));\r\n\r\nSELECT\r\n  '🧵' AS tag, 1 AS id,\r\n  2.5::DOUBLE AS amount -- In euros\r\n",
  [DAILY]: 'MODEL (name shop.daily);\nSELECT * FROM shop.orders WHERE amount > 0\n',
  [TOTALS]: 'MODEL (name shop.totals);\nSELECT SUM(@doubled(d.amount)) AS total FROM shop.daily AS d\n',
  'tests/test_totals.yaml':
    'test_totals: {model: shop.totals, inputs: {shop.daily: [{amount: 1}]}, outputs: {query: [{total: 2}]}}',
}

async function editorOf(files) {
  const folder = new Folder(files)
  const editor = await startEditor(WEFT, folder.path, { env: folder.env })
  onTestFinished(async () => expect(await editor.stop()).toBe(0))
  const documentOf = (path) => TextDocument.create('', '', 0, editor.textOf(path))
  /** Asks with the cursor where `|` is in a piece of the text. */
  const at = (method, path, piece, more) => {
    const offset = editor.textOf(path).indexOf(piece.replace('|', ''))
    expect(offset).toBeGreaterThan(-1)
    return editor.ask(method, path, { position: documentOf(path).positionAt(offset + piece.indexOf('|')), ...more })
  }
  const shown = ({ uri, range }) =>
    `${editor.pathOf(uri)}:${range.start.line + 1} ${documentOf(editor.pathOf(uri)).getText(range)}`.trim()
  return {
    ...editor,
    ...{ folder, at, shown },
    faults: (path) =>
      (editor.diagnostics.get(path) ?? []).map(({ range, code }) => `${code} ${documentOf(path).getText(range)}`),
    async offers(path, text) {
      await editor.type(path, text.replace('|', ''))
      return (await at('completion', path, text)).map(({ label }) => label)
    },
    apply({ changes }) {
      for (const [uri, edits] of Object.entries(changes))
        folder.writeAll({ [editor.pathOf(uri)]: TextDocument.applyEdits(documentOf(editor.pathOf(uri)), edits) })
    },
  }
}

test('diagnostics follow the typing, also in the models that it breaks', async () => {
  const { type, close, faults, folder } = await editorOf(SHOP)
  await type(DAILY, SHOP[DAILY])
  expect(faults(DAILY)).toEqual(['noselectstar *'])
  await close(DAILY)
  await type(ORDERS, SHOP[ORDERS].replace('AS amount', 'AS price').replace('1 AS id', 'nothing AS id'))
  expect([faults(ORDERS), faults(DAILY), faults(TOTALS)]).toEqual([
    expect.arrayContaining(['unknown-column nothing']),
    ['unknown-column amount'],
    ['unknown-column d.amount'],
  ])
  await type(ORDERS, SHOP[ORDERS])
  expect([ORDERS, DAILY, TOTALS].flatMap(faults)).toEqual([])
  await type(ORDERS, `${SHOP[ORDERS]} FROM )`)
  expect([ORDERS, DAILY, TOTALS].flatMap(faults)).toEqual(['syntax )'])
  await close(ORDERS)
  await expect.poll(() => faults(ORDERS)).toEqual([])
  folder.edit(DAILY, '*', 'id')
  await expect.poll(() => faults(TOTALS), { timeout: 10_000 }).toEqual(['unknown-column d.amount'])
})

test('it completes models, columns and macros in text that does not parse yet', async () => {
  const { offers } = await editorOf(SHOP)
  const query = (sql) => offers(TOTALS, `MODEL (name shop.totals);\n${sql}`)
  expect(await query('SELECT 1 FROM sh|')).toEqual(['shop.orders', 'shop.daily'])
  expect(await query('SELECT o.| FROM shop.orders AS o')).toEqual(['tag', 'id', 'amount'])
  expect(await query('WITH c AS (SELECT id AS n FROM shop.orders) SELECT\n  |\n  c.n FROM c')).toEqual(['n'])
  expect(await query('SELECT 1 FROM shop.orders AS o WHERE EXISTS (SELECT 1 FROM range(3) WHERE o.i|)')).toContain('id')
  expect(await query('SELECT @d|')).toEqual(expect.arrayContaining(['@doubled', '@EACH', '@start_ds']))
})

test('it hovers, goes to definitions, finds references and formats', async () => {
  const { at, ask, shown, type, folder } = await editorOf(SHOP)
  const hover = async (...args) => (await at('hover', ...args)).contents.value
  expect(await hover(TOTALS, 'd.am|ount')).toBe('**shop.daily.amount** DOUBLE\n\nIn euros')
  expect(await hover(DAILY, 'shop.or|ders')).toMatch(
    /^\*\*shop.orders\*\* FULL\n\nAll &lt;b&gt;orders.*\*\*amount\*\* DOUBLE: In euros$/s,
  )
  expect(await at('hover', DAILY, 'SEL|ECT')).toBeNull()
  expect(shown(await at('definition', TOTALS, 'd.am|ount'))).toBe(`${ORDERS}:5 amount`)
  expect(shown(await at('definition', TOTALS, 'shop.da|ily'))).toBe(`${DAILY}:1`)
  expect(shown(await at('definition', TOTALS, '@dou|bled'))).toBe('macros/money.ts:3 doubled')
  const references = async (...args) =>
    (await at('references', ...args, { context: { includeDeclaration: true } })).map(shown)
  expect(await references(ORDERS, 'AS am|ount')).toEqual([
    `${ORDERS}:5 amount`,
    `${DAILY}:2 amount`,
    `${TOTALS}:2 amount`,
  ])
  expect(await references(ORDERS, 'shop.or|ders')).toEqual([`${DAILY}:2 shop.orders`])
  expect(await references(TOTALS, '@dou|bled')).toEqual([`${TOTALS}:2 @doubled`])
  await type(DAILY, SHOP[DAILY])
  const [{ newText }] = await ask('formatting', DAILY, { options: { tabSize: 2, insertSpaces: true } })
  await folder.ok(['format', DAILY])
  expect(newText).toBe(folder.read(DAILY))
})

test('a column is renamed across models, which then give the same rows', async () => {
  const { at, apply, folder, messages } = await editorOf(SHOP)
  await expect(at('rename', TOTALS, 'd.am|ount', { newName: 'id' })).rejects.toThrow(
    'already has, or reads, a column named id',
  )
  expect(await at('prepareRename', TOTALS, 'SU|M')).toBeNull()
  apply(await at('rename', TOTALS, 'd.am|ount', { newName: 'euros' }))
  for (const path of [ORDERS, DAILY, TOTALS]) expect(folder.read(path)).toBe(SHOP[path].replaceAll('amount', 'euros'))
  expect(messages).toEqual([expect.stringContaining('tests/test_totals.yaml')])
  await folder.ok('plan --auto-apply --skip-tests')
  expect(await folder.rows('FROM shop.totals')).toEqual(['5'])
})

test('all of it works in a dbt project', async () => {
  const { at, apply, shown, type, close, faults, offers, folder } = await editorOf(SHOP_IN_DBT)
  expect((await at('hover', TOTALS, 'o.am|ount')).contents.value).toContain('In euros.')
  expect(shown(await at('definition', TOTALS, "ref('ord|ers')"))).toBe(`${ORDERS}:1`)
  expect(shown(await at('definition', ORDERS, 'in_eu|ros'))).toBe('macros/money.sql:1')
  expect((await at('references', TOTALS, "ref('ord|ers')", { context: {} })).map(shown)).toEqual([
    `${TOTALS}:2 {{ ref('orders') }}`,
  ])
  await type(ORDERS, SHOP_IN_DBT[ORDERS].replace('as amount', 'as price'))
  expect(faults(TOTALS)).toEqual(['unknown-column o.amount'])
  await type(ORDERS, SHOP_IN_DBT[ORDERS])
  await type(ORDERS, SHOP_IN_DBT[ORDERS].replace("'sales'", "'sails'"))
  expect([faults(ORDERS).length, faults(TOTALS)]).toEqual([1, []])
  await close(ORDERS)
  expect(await offers(TOTALS, "select 1 from {{ ref('|")).toEqual(expect.arrayContaining(['orders', 'sales']))
  expect(await offers(TOTALS, "select 1 from {{ source('crm', '|")).toEqual(['people'])
  expect(await offers(TOTALS, 'select {{ in|')).toContain('in_euros')
  expect(await offers(TOTALS, "select o.| from {{ ref('orders') }} as o")).toEqual(['id', 'amount'])
  await close(TOTALS)
  apply(await at('rename', ORDERS, 'as am|ount', { newName: 'euros' }))
  for (const path of [ORDERS, TOTALS, 'models/schema.yml'])
    expect(folder.read(path)).toBe(SHOP_IN_DBT[path].replaceAll('amount', 'euros'))
})

const neovim = findProgram('nvim')

test.skipIf(!neovim)("with the manual's set-up, Neovim shows a fault and renames a column", async () => {
  const [, setUp] = /```lua\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'))
  const folder = new Folder({
    ...SHOP,
    'init.lua': setUp.replace("'weft', 'lsp'", [...WEFT, 'lsp'].map((word) => JSON.stringify(word)).join(', ')),
    'steps.lua': `vim.cmd.edit('${TOTALS}')
      local line = vim.api.nvim_buf_get_lines(0, 1, 2, true)[1]
      vim.api.nvim_buf_set_lines(0, 1, 2, true, { (line:gsub('amount', 'amuont')) })
      assert(vim.wait(30000, function() return #vim.diagnostic.get(0) > 0 end))
      io.stdout:write(vim.diagnostic.get(0)[1].message)
      vim.api.nvim_buf_set_lines(0, 1, 2, true, { line })
      assert(vim.wait(30000, function() return #vim.diagnostic.get(0) == 0 end))
      vim.api.nvim_win_set_cursor(0, { 2, (line:find('amount')) })
      vim.lsp.buf.rename('euros')
      assert(vim.wait(30000, function() return vim.api.nvim_get_current_line():find('euros') ~= nil end))
      vim.cmd('wall')`,
  })
  const { status, stdout, text } = await folder.run([neovim, '--headless', '-u', 'init.lua', '-l', 'steps.lua'])
  expect([status, stdout], text).toEqual([0, expect.stringContaining('Did you mean amount?')])
  expect(folder.read(ORDERS)).toBe(SHOP[ORDERS].replaceAll('amount', 'euros'))
})
