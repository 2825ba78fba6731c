// Copied beside a command's bundle, which it runs with V8's code cache, because compiling is most of start-up.
// The first successful run writes the cache, and so does a far longer one, which has compiled more. Until then
// the build's own serves, if the same Node made it.
// Where the command's folder is read-only, the cache is among the user's own. A stale or damaged one is only a miss.
const fs = require('node:fs')
const { Script } = require('node:vm')

const LONG_RUN_MILLISECONDS = 500
// After five full collections V8 drops code that has not run since, so such a run's cache would lack the start-up.
const TOO_LONG_SECONDS = 3
const CACHE_SLOTS = 251
const DIGEST_BYTES = 64
const STAMP_BYTES = 124
const TIME_BYTES = 4

const filename = `${__dirname}/bundle.cjs`
// The bundle is one function, in ASCII, and then its digest. V8 itself compares only the source's length.
const source = fs.readFileSync(filename).toString('latin1')
// Its length keeps the code aligned, which spares V8 a copy.
const stamp = Buffer.alloc(STAMP_BYTES, process.version + process.arch + source.slice(-DIGEST_BYTES))

// A cache holds only the functions that ran, so each subcommand or pair of dialects has its own, out of a bounded number.
const task = process.argv.slice(2, process.argv[2]?.startsWith('-') ? 6 : 3).join(' ')
const slotOf = (text) => [...text].reduce((slot, character) => (slot * 31 + character.charCodeAt(0)) % CACHE_SLOTS, 0)
const cacheName = `${slotOf(task)}.v8-cache`

function findCacheFolder() {
  try {
    fs.accessSync(__dirname, fs.constants.W_OK)
    return __dirname
  } catch {
    const { XDG_CACHE_HOME, HOME } = process.env
    const caches = XDG_CACHE_HOME || (HOME && `${HOME}/.cache`)
    return caches ? `${caches}/weft/code-${slotOf(__dirname)}` : __dirname
  }
}

/**
 * The file holds the stamp, the processor time of the run that wrote it, and the code, and then all that again. V8
 * crashes on damaged code, and comparing two copies is quicker than loading a module that has a checksum.
 */
function readCache(path) {
  try {
    const file = fs.readFileSync(path)
    const copy = file.subarray(file.length / 2)
    if (!stamp.equals(copy.subarray(0, stamp.length)) || !copy.equals(file.subarray(0, copy.length))) return undefined
    return { milliseconds: copy.readUInt32LE(stamp.length), code: copy.subarray(stamp.length + TIME_BYTES) }
  } catch {
    return undefined
  }
}

function writeCache(exitCode) {
  if (exitCode !== 0 || process.uptime() > TOO_LONG_SECONDS) return
  const milliseconds = Math.ceil(process.cpuUsage().user / 1000)
  const usable = cache && !script.cachedDataRejected
  if (usable && milliseconds < Math.max(LONG_RUN_MILLISECONDS, 3 * cache.milliseconds)) return
  try {
    fs.mkdirSync(cacheFolder, { recursive: true, mode: 0o700 })
    fs.accessSync(cacheFolder, fs.constants.W_OK)
    const time = Buffer.alloc(TIME_BYTES)
    time.writeUInt32LE(milliseconds)
    const copy = [stamp, time, script.createCachedData()]
    // Commands that write at once may tear the file, which makes its halves differ.
    fs.writeFileSync(`${cacheFolder}/${cacheName}`, Buffer.concat([...copy, ...copy]))
  } catch {
    // The next run compiles again.
  }
}

const cacheFolder = findCacheFolder()
const cache = readCache(`${cacheFolder}/${cacheName}`) ?? readCache(`${__dirname}/${cacheName}`)
const cachedData = (cache ?? readCache(`${__dirname}/first-run.bin`))?.code
// A cache keeps this name, and the build's goes to other machines.
const script = new Script(source, { filename: 'bundle.cjs', cachedData })
process.once('exit', writeCache)
script.runInThisContext()(require, filename, __dirname)
