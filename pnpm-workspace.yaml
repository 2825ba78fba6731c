packages:
  - packages/*
  - apps/*
engineStrict: true
# The newest of these, which snowflake-sdk brings, need Node 22. npm picks older ones by itself, and pnpm does not.
overrides:
  "@azure/identity": 4.13.1
  "@azure/core-auth": 1.10.1
  "@azure/abort-controller": 2.1.2
  "@azure/core-client": 1.10.2
  "@azure/core-rest-pipeline": 1.24.0
  "@azure/core-tracing": 1.3.1
  "@azure/core-util": 1.13.1
  "@azure/logger": 1.3.0
  "@azure/core-http-compat": 2.4.0
  "@azure/core-paging": 1.6.2
  "@azure/core-xml": 1.5.1
  "@typespec/ts-http-runtime": 0.3.6
