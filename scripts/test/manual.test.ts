import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { root } from '../workspace.js'

const pages = [
  'README.md',
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
]
const prose = (page) => readFileSync(join(root, page), 'utf8').replace(/^```.*?^```/gms, '')
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )

test.each(pages)('the links of %s lead somewhere', (page) => {
  const links = [
    ...prose(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
  ]
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page
    return !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor))
  })
  expect(broken.map(([link]) => link)).toEqual([])
})

test('each row of the compatibility page that Weft supports names a test that is there', () => {
  const rows = prose('docs/compatibility.md')
    .split('\n')
    .map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim()))
    .filter((cells) => cells.length === 5 && !/^(Status|-+|Not supported.*)$/.test(cells[2]))
  const fileOf = (name) => {
    if (/^(warehouses|automation)\//.test(name)) return join(root, 'test', `${name}.test.ts`)
    const [, owner, rest] = /^(cli|ui|bot|adapter-duckdb)\/(.*)/.exec(name) ?? [name, 'core', name]
    return join(root, existsSync(join(root, 'apps', owner)) ? 'apps' : 'packages', owner, 'test', `${rest}.test.ts`)
  }
  const isTested = (cell) => cell.split(', ').every((name) => existsSync(fileOf(name.replaceAll('`', ''))))
  expect(rows.length).toBeGreaterThan(100)
  expect(rows.filter((cells) => !isTested(cells[3])).map((cells) => cells[1])).toEqual([])
})
