import { checkTextLength } from '../limits.ts'

export interface Span {
  readonly start: number
  readonly sourceOffset: number
  /** Whether the span is the author's own text, character for character. */
  readonly verbatim: boolean
}

export class Output {
  text = ''
  readonly spans: Span[] | undefined

  constructor(mapped = false) {
    this.spans = mapped ? [] : undefined
  }

  write(text: string, sourceOffset: number, verbatim = false): void {
    checkTextLength(this.text.length + text.length)
    if (text) this.spans?.push({ start: this.text.length, sourceOffset, verbatim })
    this.text += text
  }

  sourceOffset(outputOffset: number): number {
    return offsetIn(this.spans ?? [], Math.min(outputOffset, this.text.length))
  }
}

/** Where a character of the output comes from in the template. */
export function offsetIn(spans: readonly Span[], outputOffset: number): number {
  let [low, high] = [0, spans.length]
  while (low < high) {
    const middle = (low + high) >> 1
    if ((spans[middle] as Span).start <= outputOffset) low = middle + 1
    else high = middle
  }
  const span = spans[low - 1]
  return span ? span.sourceOffset + (span.verbatim ? outputOffset - span.start : 0) : 0
}
