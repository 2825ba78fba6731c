import { structuredPatch } from 'diff'
import { numbered } from '../parts/rows-table.tsx'

const TONES: Readonly<Record<string, string>> = { '+': 'added', '-': 'removed' }

export function TextDiff({ before, after }: { before: string; after: string }) {
  const { hunks } = structuredPatch('', '', `${before.trimEnd()}\n`, `${after.trimEnd()}\n`, '', '', { context: 2 })
  return hunks.map(({ newStart, lines }) => {
    let number = newStart
    return (
      <div key={newStart} className="diff">
        {numbered(lines).map(({ item: line, key }) => (
          <div key={key} className={TONES[line.charAt(0)]}>
            <i>{line.startsWith('-') ? '' : number++}</i>
            {line}
          </div>
        ))}
      </div>
    )
  })
}
