const LONG_COMMAND_MS = 1500

/** V8 lets its heap grow to four times what is alive, which at 10,000 models is half a gigabyte of garbage. */
export function spareMemoryIfLong(): void {
  setTimeout(async () => {
    const { setFlagsFromString } = await import('node:v8')
    setFlagsFromString('--heap-growing-percent=30')
    // A code cache is valid only under the flags that a process starts with.
    process.prependOnceListener('exit', () => setFlagsFromString('--heap-growing-percent=0'))
  }, LONG_COMMAND_MS).unref()
}
