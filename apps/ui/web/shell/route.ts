import { useMemo, useSyncExternalStore } from 'react'

type Params = Readonly<Record<string, string | undefined>>

/** `#/view/subject?params`. All that a view shows is in it, so each has a link, and the static site needs no server. */
export interface Route {
  readonly view: string
  readonly subject: string
  readonly params: Params
}

export function hrefOf(view: string, subject = '', params: Params = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  )
  return `#/${view}${subject && `/${encodeURIComponent(subject).replaceAll('%2F', '/')}`}${query && `?${query}`}`
}

export const changed = ({ view, subject, params }: Route, more: Params): string =>
  hrefOf(view, subject, { ...params, ...more })

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    return text
  }
}

function subscribe(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

export function useRoute(): Route {
  const hash = useSyncExternalStore(subscribe, () => location.hash)
  return useMemo(() => {
    const [, view, subject = '', query] = /^#?\/?([^/?]*)\/?([^?]*)(.*)$/s.exec(hash) ?? []
    return {
      view: view || 'catalogue',
      subject: decoded(subject),
      params: Object.fromEntries(new URLSearchParams(query)),
    }
  }, [hash])
}

/** With `replace`, as for each letter that is typed, Back does not return to the address before. */
export function go(href: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', href)
  dispatchEvent(new HashChangeEvent('hashchange'))
}
