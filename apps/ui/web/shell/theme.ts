const KEY = 'weft-theme'

function set(theme: string | null): void {
  if (theme) document.documentElement.dataset.theme = theme
}

/** A browser may refuse storage to a page that is opened as a file. The system's theme then holds. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage)
  } catch {}
}

withStorage((storage) => set(storage.getItem(KEY)))

export function switchTheme(): void {
  const theme = getComputedStyle(document.documentElement).colorScheme === 'dark' ? 'light' : 'dark'
  set(theme)
  withStorage((storage) => storage.setItem(KEY, theme))
}
