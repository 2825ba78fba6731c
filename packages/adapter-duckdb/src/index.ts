export { driver, motherduck } from './driver.ts'
