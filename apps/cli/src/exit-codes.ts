export const EXIT = { failed: 1, usage: 2, notReady: 3, interrupted: 130 } as const
