// The client is CommonJS, so in a bundle `import()` of it would give only a default export.
export * as client from '@duckdb/node-api'
