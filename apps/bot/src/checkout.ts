import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { WeftError } from '@weft/core'

const CONFIG_FILES = ['config.yaml', 'config.yml', 'config.ts']

/** Gives nothing if it fails. */
function git(cwd: string, ...args: string[]): string | undefined {
  const { status, stdout } = spawnSync('git', args, { cwd, encoding: 'utf8' })
  return status === 0 ? stdout : undefined
}

/** The root of a folder's repository, and the folder from there, with a closing slash unless it is empty. */
export function placeInRepository(directory: string): { root: string; prefix: string } | undefined {
  const [root, prefix = ''] = git(directory, 'rev-parse', '--show-toplevel', '--show-prefix')?.split('\n') ?? []
  return root ? { root, prefix } : undefined
}

/** The git repository that a project's folder is in. */
export class Checkout {
  readonly prefix: string

  constructor(private readonly directory: string) {
    const place = placeInRepository(directory)
    if (!place)
      throw new WeftError({
        code: 'bad-ci',
        message: 'The project is in no git repository, or git is not installed.',
        hint: 'Run this in a clone.',
      })
    this.prefix = place.prefix
  }

  private git(...args: string[]): string | undefined {
    return git(this.directory, ...args)
  }

  /** Whether it is that commit, or a merge of it with another. */
  isAt(commit: string): boolean {
    const [own, ...parents] = this.git('log', '-1', '--format=%H %P')?.trim().split(' ') ?? []
    return own === commit || (parents.length > 1 && parents.includes(commit))
  }

  contains(commit: string): boolean {
    return this.git('merge-base', '--is-ancestor', '--end-of-options', commit, 'HEAD') !== undefined
  }

  /** Lends the project's folder as it is at a commit, if its configuration may differ there and it has one. */
  withConfigAt<T>(commit: string, read: (directory: string) => T): T | undefined {
    const hasCode = existsSync(join(this.directory, 'config.ts'))
    if (!hasCode && this.git('diff', '--quiet', commit, '--', ...CONFIG_FILES) !== undefined) return undefined
    const folder = mkdtempSync(join(tmpdir(), 'weft-target-'))
    try {
      if (this.git('worktree', 'add', '--detach', folder, commit) === undefined)
        throw new WeftError({
          code: 'bad-ci',
          message: `The commit ${commit} of the target branch is not in this clone.`,
          hint: 'Fetch the whole history, and run the job again.',
        })
      const directory = join(folder, this.prefix)
      return CONFIG_FILES.some((file) => existsSync(join(directory, file))) ? read(directory) : undefined
    } finally {
      rmSync(folder, { recursive: true, force: true })
      this.git('worktree', 'prune')
    }
  }
}
