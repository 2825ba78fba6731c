import type { Rows } from '@weft/core'
import type { Diagnostic } from '@weft/sql'
import { type ReactNode, use, useState } from 'react'
import { CatalogueContext } from '../catalogue/catalogue.ts'
import type { Answer } from './answer.ts'
import { Icon, type IconName } from './icon.tsx'
import { RowsTable } from './rows-table.tsx'

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${count.toLocaleString('en')} ${count === 1 ? one : many}`

export const Empty = ({ icon, title, children }: { icon: IconName; title: string; children?: ReactNode }) => (
  <div className="empty">
    <Icon name={icon} />
    <h2>{title}</h2>
    {children}
  </div>
)

export const Loading = ({ what }: { what: string }) => (
  <div className="empty loading" role="status">
    <span className="spinner" />
    {what}…
  </div>
)

/** Shows a long list a part at a time. */
export function Paged<T>({
  items,
  size = 100,
  children,
}: {
  items: readonly T[]
  size?: number
  children: (shown: readonly T[]) => ReactNode
}) {
  const [count, setCount] = useState(size)
  return (
    <>
      {children(items.slice(0, count))}
      {items.length > count && (
        <button type="button" className="more" onClick={() => setCount(count * 3)}>
          Show more of {items.length.toLocaleString('en')}
        </button>
      )}
    </>
  )
}

export function FileLink({ file, line }: { file: string; line?: number }) {
  const href = use(CatalogueContext).fileHref?.(file, line)
  const text = line ? `${file}:${line}` : file
  return href ? (
    <a className="mono" href={href}>
      {text}
    </a>
  ) : (
    <span className="mono">{text}</span>
  )
}

type Fault = Diagnostic & { readonly severity?: string; readonly sample?: Rows }

export const Faults = ({ faults }: { faults: readonly Fault[] }) =>
  faults.length > 0 && (
    <div className="faults" role="alert">
      <Paged items={faults} size={20}>
        {(shown) =>
          shown.map(({ file, position, message, hint, severity = 'error', sample }) => (
            <div key={`${file} ${position?.line} ${position?.column} ${message}`} className={`fault ${severity}`}>
              <Icon name="alert" />
              <div>
                <p>{message}</p>
                {hint && <p className="soft">{hint}</p>}
                {file && <FileLink file={file} line={position?.line} />}
                {sample && <RowsTable {...sample} />}
              </div>
            </div>
          ))
        }
      </Paged>
    </div>
  )

export function Answered<T>({
  answer,
  what,
  children,
}: {
  answer: Answer<T>
  what: string
  children: (value: T) => ReactNode
}) {
  if (answer.value !== undefined) return children(answer.value)
  return answer.faults && !answer.isLoading ? <Faults faults={answer.faults} /> : <Loading what={what} />
}
