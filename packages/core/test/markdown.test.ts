import fc from 'fast-check'
import { marked } from 'marked'
import { expect, test } from 'vitest'
import { reviewMarkdown } from '../src/index.ts'

const PIECES = [
  '|',
  '`',
  '```',
  '*',
  '_',
  '~~',
  '[a](b)',
  '![a](b)',
  '<b>',
  '<!--',
  '-->',
  '&amp;',
  '\\',
  '\n',
  '\n\n# ',
  '\n/merge',
  '@all',
  '#12',
  '!3',
  'https://example.com',
  'www.example.com',
  'a@example.com',
  '$x$',
  ':smile:',
  'word',
  ' ',
  '1. ',
  '- ',
  'é',
  '🧵',
]
const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 12 }).map((pieces) => pieces.join(''))

const reviewOf = (texts) => ({
  faults: texts.map((message) => ({ code: 'x', message })),
  diff: { source: 'prod', target: 'dev', diffs: [], shared: [], notices: texts },
})

test("users' text stays text, as a Markdown parser reads it", () => {
  const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" }
  fc.assert(
    fc.property(text, (given) => {
      const markdown = reviewMarkdown(reviewOf([`${given}.`]))
      const html = marked.parse(markdown)
      expect([...new Set(html.match(/(?<=<)[^/][^ >]*/g))].sort()).toEqual([
        'h2',
        'h3',
        'p',
        'table',
        'tbody',
        'td',
        'th',
        'thead',
        'tr',
      ])
      expect(markdown).not.toMatch(/@\w|[#!]\d|^\s*\//m)
      const shown = [...html.matchAll(/<(?:td|p)>(.*)<\//g)].map(([, inner]) =>
        inner.replace(/&(.*?);/g, (_, name) => ENTITIES[name]).replaceAll('\u200b', ''),
      )
      expect(shown.slice(2)).toEqual(Array(2).fill(`${given}.`.replace(/\s+/g, ' ').trim()))
    }),
    { seed: 3, numRuns: 1500 },
  )
})

test('a review of any size fits, and says what it leaves out', () => {
  const markdown = reviewMarkdown(reviewOf(Array(5000).fill('<🧵>'.repeat(500))))
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536)
  expect(markdown).toMatch(/\| Error .*\n\n49\d\d more rows are left out/)
})
