export { serve } from './server.ts'
export { buildSite } from './site.ts'
