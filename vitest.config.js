import { defineConfig } from 'vitest/config'

export default defineConfig({
  // Workspace packages resolve to their sources, so tests need no build of them.
  ssr: { resolve: { conditions: ['source'] } },
  test: {
    include: ['{packages,apps}/*/test/**/*.test.ts', 'scripts/test/*.test.ts', 'test/**/*.test.ts'],
    globalSetup: ['scripts/test-setup.js'],
    // Tests spend much of their time waiting for a database or a command.
    maxWorkers: '100%',
    // Loading the engine anew for each file would take longer than most files' tests.
    isolate: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
})
