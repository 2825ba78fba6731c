/** How far the heap may outgrow what is alive, as a command goes on. Each step down costs more collections. */
const GROWTH = [
  { afterMs: 1500, percent: 30 },
  { afterMs: 20_000, percent: 15 },
]

/** V8 lets its heap grow to four times what is alive, which at 10,000 models is half a gigabyte of garbage. */
export function spareMemoryIfLong(): void {
  for (const { afterMs, percent } of GROWTH) {
    setTimeout(async () => {
      const { setFlagsFromString } = await import('node:v8')
      setFlagsFromString(`--heap-growing-percent=${percent}`)
      // A code cache is valid only under the flags that a process starts with.
      process.prependOnceListener('exit', () => setFlagsFromString('--heap-growing-percent=0'))
    }, afterMs).unref()
  }
}
