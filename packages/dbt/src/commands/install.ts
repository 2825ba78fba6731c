import { spawnSync } from 'node:child_process'
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join, relative, resolve } from 'node:path'
import { WeftError } from '@weft/core'
import { dump } from 'js-yaml'
import semver from 'semver'
import { extract } from 'tar'
import { dependenciesIn, installPathOf, PROJECT_FILE, yamlAt } from '../project/packages.ts'
import type { SettingsContext } from '../project/settings.ts'
import { type JsonMap, listOf, mapOf, optionalText, textOf, textsOf, unsupported } from '../values.ts'

export interface InstalledPackage {
  readonly name: string
  /** A version, a commit, or the folder of a local one. */
  readonly version: string
}

const HUB = 'https://hub.getdbt.com/'
const LOCK = 'package-lock.yml'
const MOST_ROUNDS = 20

/** An address may carry a token. */
const shown = (address: string): string => address.replace(/\/\/[^/@]*@/, '//').replace(/\?.*/, '')

const failed = (message: string, hint: string) =>
  new WeftError({ code: 'package-failed', message, file: 'packages.yml', hint })

async function download(address: string): Promise<Response> {
  const response = await fetch(address).catch(() => undefined)
  if (response?.ok) return response
  throw failed(
    `${shown(address)} ${response ? `answered ${response.status}` : 'cannot be reached'}.`,
    "Check the package's name, and the network.",
  )
}

/** Fetches packages into a folder of its own, so that a failure leaves those that are installed. */
class Installer {
  readonly pinned: JsonMap[] = []
  readonly installed: (InstalledPackage & { readonly folder?: string })[] = []
  private readonly ranges = new Map<string, string[]>()
  private readonly listings = new Map<string, JsonMap>()
  private readonly seen = new Set<string>()

  constructor(
    private readonly directory: string,
    private readonly scratch: string,
    private readonly context: SettingsContext,
    private readonly locked: readonly JsonMap[],
  ) {}

  private async unpacked(address: string): Promise<string> {
    const folder = mkdtempSync(join(this.scratch, 'archive-'))
    writeFileSync(`${folder}.tgz`, Buffer.from(await (await download(address)).arrayBuffer()))
    // Links could lead out of the folder, and a package has no use for them.
    await extract({
      file: `${folder}.tgz`,
      cwd: folder,
      filter: (_, entry) => 'type' in entry && /^(File|Directory)$/.test(entry.type),
    })
    const [only, other] = readdirSync(folder)
    return only && !other && !existsSync(join(folder, PROJECT_FILE)) ? join(folder, only) : folder
  }

  private async keep(folder: string, version: string, pin: JsonMap, origin: string): Promise<void> {
    if (!existsSync(join(folder, PROJECT_FILE)))
      throw failed(`${shown(origin)} has no ${PROJECT_FILE}.`, 'Check its address, and its subdirectory.')
    const name = textOf(yamlAt(folder, PROJECT_FILE).value.name)
    if (!/^\w+$/.test(name))
      throw failed(`${shown(origin)} has no plain name.`, `Correct name: in its ${PROJECT_FILE}.`)
    if (this.installed.some((one) => one.name === name)) return
    const isLocal = pin.local !== undefined
    this.installed.push({ name, version, folder: isLocal && origin === '' ? undefined : folder })
    this.pinned.push({ name, ...pin })
    await this.addAll(dependenciesIn(folder, this.context).entries, folder)
  }

  private async fromGit(entry: JsonMap, written: JsonMap): Promise<void> {
    const address = textOf(entry.git)
    const folder = mkdtempSync(join(this.scratch, 'clone-'))
    const git = (...args: string[]) => {
      const { status, stdout } = spawnSync('git', args, {
        cwd: folder,
        encoding: 'utf8',
        env: { ...this.context.env, GIT_TERMINAL_PROMPT: '0' },
      })
      if (status === 0) return stdout.trim()
      throw failed(
        `git cannot ${args[0]} ${shown(address)}${entry.revision ? ` at ${textOf(entry.revision)}` : ''}.`,
        'Check its address and its revision, and that git is installed.',
      )
    }
    const asked = optionalText(entry.revision)
    const pin = this.locked.find((one) => one.git === written.git && (one.requested ?? asked) === asked)
    git('clone', '--quiet', '--', address.startsWith('.') ? resolve(this.directory, address) : address, '.')
    const wanted = optionalText(pin?.revision) ?? asked
    if (wanted) git('checkout', '--quiet', wanted.replace(/^-+/, ''), '--')
    const revision = git('rev-parse', 'HEAD')
    rmSync(join(folder, '.git'), { recursive: true })
    const inside = join(folder, join('/', optionalText(entry.subdirectory) ?? ''))
    await this.keep(
      inside,
      revision.slice(0, 10),
      { git: written.git, revision, requested: asked, subdirectory: entry.subdirectory },
      address,
    )
  }

  /** `written` are the same entries before they were rendered, which is how the lock keeps them, since they may hold secrets. */
  async addAll(entries: readonly JsonMap[], from: string): Promise<void> {
    const written = listOf(dependenciesIn(from, this.context).file?.value.packages).map(mapOf)
    for (const [i, entry] of entries.entries()) {
      const { package: hub, git, local, tarball, version } = entry
      if (hub) this.ranges.set(textOf(hub), [...(this.ranges.get(textOf(hub)) ?? []), ...textsOf(version)])
      const id = JSON.stringify([git, tarball, entry.subdirectory, local && resolve(from, textOf(local))])
      if (hub || this.seen.has(id)) continue
      this.seen.add(id)
      if (git) await this.fromGit(entry, written[i] ?? {})
      else if (tarball)
        await this.keep(
          await this.unpacked(textOf(tarball)),
          'tarball',
          { tarball: written[i]?.tarball },
          textOf(tarball),
        )
      else if (local) {
        const folder = resolve(from, textOf(local))
        // The project's own local packages are read where they are.
        await this.keep(
          folder,
          relative(this.directory, folder),
          { local },
          from === this.directory && existsSync(folder) ? '' : folder,
        )
      } else
        throw unsupported(
          'packages.yml',
          `a package that is given by ${Object.keys(entry)[0]}`,
          'Give it by package, git, tarball or local.',
        )
    }
  }

  private async listingOf(name: string): Promise<JsonMap> {
    const hub = (this.context.env.DBT_PACKAGE_HUB_URL ?? HUB).replace(/\/?$/, '/')
    const listing =
      this.listings.get(name) ?? mapOf(await (await download(`${hub}api/v1/${name}.json`)).json().catch(() => ({})))
    this.listings.set(name, listing)
    const moved = `${optionalText(listing.redirectnamespace) ?? name.split('/')[0]}/${optionalText(listing.redirectname) ?? name.split('/')[1]}`
    return { ...listing, canonical: moved }
  }

  /** The newest version of each that all who ask for it allow. What those versions ask for in turn may narrow the choice. */
  private async chosen(): Promise<Map<string, JsonMap>> {
    let chosen = new Map<string, JsonMap>()
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const asked = [
        ...this.ranges,
        ...[...chosen.values()].flatMap(({ packages }) =>
          listOf(packages)
            .map(mapOf)
            .flatMap((one) => (one.package ? [[textOf(one.package), textsOf(one.version)] as const] : [])),
        ),
      ]
      const next = new Map<string, JsonMap>()
      const listings = await Promise.all(asked.map(([name]) => this.listingOf(name)))
      for (const [i, [name]] of asked.entries()) {
        const { canonical, versions } = listings[i] as JsonMap
        if (next.has(textOf(canonical))) continue
        const range = asked.flatMap(([, ranges], j) => (listings[j]?.canonical === canonical ? ranges : [])).join(' ')
        const fitting = Object.keys(mapOf(versions)).filter((version) =>
          semver.satisfies(version, range, { loose: true }),
        )
        const pinned = this.locked.find((one) => one.package === name && fitting.includes(textOf(one.version)))?.version
        const version = optionalText(pinned) ?? semver.rsort(fitting, { loose: true })[0]
        if (!version)
          throw failed(`No version of ${name} is ${range}.`, 'Widen the range, or change the packages that ask for it.')
        next.set(textOf(canonical), { ...mapOf(mapOf(versions)[version]), package: name, version })
      }
      const same = JSON.stringify([...next]) === JSON.stringify([...chosen])
      chosen = next
      if (same) break
    }
    return chosen
  }

  async addFromHub(): Promise<void> {
    const done = new Set<string>()
    for (let more = true; more; ) {
      const waiting = [...(await this.chosen())].filter(([name]) => !done.has(name))
      more = waiting.length > 0
      for (const [canonical, { package: name, version, downloads }] of waiting) {
        done.add(canonical)
        await this.keep(
          await this.unpacked(textOf(mapOf(downloads).tarball)),
          textOf(version),
          { package: name, version },
          textOf(name),
        )
      }
    }
  }
}

export async function installPackages(
  directory: string,
  { env = process.env, upgrade = false }: { env?: NodeJS.ProcessEnv; upgrade?: boolean } = {},
): Promise<InstalledPackage[]> {
  const root = resolve(directory)
  const context = { env, vars: {} }
  const { entries } = dependenciesIn(root, context)
  const settings = yamlAt(root, PROJECT_FILE).value
  const target = resolve(root, installPathOf({ settings }))
  const locked = !upgrade && existsSync(join(root, LOCK)) ? listOf(yamlAt(root, LOCK).value.packages).map(mapOf) : []
  if (entries.length === 0) return []
  mkdirSync(target, { recursive: true })
  const scratch = mkdtempSync(join(target, '.fetching-'))
  try {
    const installer = new Installer(root, scratch, context, locked)
    await installer.addAll(entries, root)
    await installer.addFromHub()
    for (const { name, folder } of installer.installed)
      if (folder)
        cpSync(folder, join(scratch, name), {
          recursive: true,
          filter: (path) => !/[\\/](dbt_packages|\.git)$/.test(path.slice(folder.length)),
        })
    for (const { name } of [...locked, ...installer.installed])
      if (/^\w+$/.test(optionalText(name) ?? '')) rmSync(join(target, textOf(name)), { recursive: true, force: true })
    for (const { name, folder } of installer.installed) if (folder) renameSync(join(scratch, name), join(target, name))
    const pins = (list: readonly JsonMap[]) =>
      list
        .map(({ package: hub, git, version, revision }) => [hub, git, version, revision].join())
        .sort()
        .join()
    // A lock that still holds stays as dbt wrote it.
    if (pins(locked) !== pins(installer.pinned))
      writeFileSync(join(root, LOCK), dump({ packages: installer.pinned }, { skipInvalid: true }))
    return installer.installed.map(({ name, version }) => ({ name, version }))
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
