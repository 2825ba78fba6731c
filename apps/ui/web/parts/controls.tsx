import type { ComponentProps, FormEvent, KeyboardEvent, ReactNode } from 'react'
import { changed, useRoute } from '../shell/route.ts'
import { Icon } from './icon.tsx'

export const Badge = ({ tone = '', children }: { tone?: string; children: ReactNode }) => (
  <span className={`badge ${tone}`}>{children}</span>
)

export const Field = ({ label, ...input }: { label: string } & ComponentProps<'input'>) => (
  <label className={input.type === 'checkbox' ? 'tick' : 'field'}>
    <span>{label}</span>
    <input autoComplete="off" spellCheck={false} {...input} />
  </label>
)

export const Choice = ({
  label,
  options,
  ...select
}: { label: string; options: readonly string[] } & ComponentProps<'select'>) => (
  <label className="field">
    <span>{label}</span>
    <select {...select}>
      {options.map((option) => (
        <option key={option}>{option}</option>
      ))}
    </select>
  </label>
)

/** Gives a form's fields by name. One that is empty, or not ticked, is undefined. */
export function fieldsOf(event: FormEvent<HTMLFormElement>): Record<string, string | undefined> {
  event.preventDefault()
  const data = new FormData(event.currentTarget)
  const inputs = event.currentTarget.querySelectorAll<HTMLInputElement>('[name]')
  return Object.fromEntries(Array.from(inputs, ({ name }) => [name, String(data.get(name) ?? '').trim() || undefined]))
}

/** Links that set one parameter of the address. The first is the default. */
export function Tabs({ name, tabs }: { name: string; tabs: Readonly<Record<string, ReactNode>> }) {
  const route = useRoute()
  const current = route.params[name] ?? Object.keys(tabs)[0]
  return (
    <nav className="tabs" aria-label={name}>
      {Object.entries(tabs).map(([key, label]) => (
        <a key={key} href={changed(route, { [name]: key })} aria-current={key === current || undefined}>
          {label}
        </a>
      ))}
    </nav>
  )
}

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  const isSearching = event.target instanceof HTMLInputElement && event.target.type === 'search'
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('[type=search], .items a')]
  if (event.key === 'Enter' && isSearching) stops[1]?.click()
  if (!step) return
  event.preventDefault()
  stops[stops.indexOf(event.target as HTMLElement) + step]?.focus()
}

interface SideListProps {
  label: string
  query: string
  onQuery(query: string): void
  tools?: ReactNode
  children: ReactNode
}

/** A search box over a list of links, which the arrow keys go through. */
export const SideList = ({ label, query, onQuery, tools, children }: SideListProps) => (
  <aside className="side" aria-label={label} onKeyDown={moveFocus}>
    <div className="side-head">
      <label className="search">
        <Icon name="search" />
        <input
          type="search"
          aria-label={label}
          placeholder={label}
          value={query}
          onChange={({ target }) => onQuery(target.value)}
        />
        <kbd>/</kbd>
      </label>
      {tools}
    </div>
    <div className="items">{children}</div>
  </aside>
)
