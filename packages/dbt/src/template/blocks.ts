import { WeftError } from '@weft/core'
import { lineAndColumn } from '@weft/sql'

/** A top-level block of a file: a macro, a test, a materialization, a snapshot or some docs. */
export interface Block {
  readonly tag: string
  /** What follows the tag's name. */
  readonly head: string
  readonly body: string
  /** With its tags. */
  readonly text: string
  /** Counted from 1. */
  readonly line: number
}

const STRING = `'(?:[^'\\\\]|\\\\.)*'|"(?:[^"\\\\]|\\\\.)*"`
const SKIPPED = '\\{#[\\s\\S]*?#\\}|\\{%[-+]?\\s*raw\\s*[-+]?%\\}[\\s\\S]*?\\{%[-+]?\\s*endraw\\s*[-+]?%\\}'
const TAG = new RegExp(
  `${SKIPPED}|\\{%[-+]?\\s*(end)?(macro|test|data_test|materialization|snapshot|docs)\\b((?:${STRING}|[^'"])*?)[-+]?%\\}`,
  'g',
)

export function blocksOf(text: string, file: string): Block[] {
  const blocks: Block[] = []
  const open: RegExpExecArray[] = []
  let [line, counted] = [1, 0]
  for (const tag of text.matchAll(TAG)) {
    if (!tag[2]) continue
    if (!tag[1]) open.push(tag)
    const opener = tag[1] ? open.pop() : undefined
    if (!opener || open.length > 0) continue
    line += text.slice(counted, opener.index).split('\n').length - 1
    counted = opener.index
    const body = text.slice(opener.index + opener[0].length, tag.index)
    blocks.push({ tag: opener[2] ?? '', head: opener[3]?.trim() ?? '', body, text: opener[0] + body + tag[0], line })
  }
  const [unclosed] = open
  if (!unclosed) return blocks
  throw new WeftError({
    code: 'bad-template',
    message: `This ${unclosed[2]} is never closed.`,
    file,
    position: lineAndColumn(text, unclosed.index),
    hint: `Close it with {% end${unclosed[2]} %}.`,
  })
}
