import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { WeftError } from '@weft/core'
import { placeInRepository } from './checkout.ts'

const MERGE = 'git -c user.name=weft -c user.email=weft@localhost merge --no-edit'

/** `@{{` stands for the start of GitHub's expressions, which a template here would take for its own. */
const github = (folder: string) =>
  `name: Weft
on:
  pull_request:
    types: [opened, synchronize, reopened, ready_for_review, labeled, unlabeled, closed]
  pull_request_review:
    types: [submitted]
  issue_comment:
    types: [created]
permissions:
  contents: write # To merge, with merge_method.
  pull-requests: write
  statuses: write
jobs:
  weft:
    if: github.event_name != 'issue_comment' || (github.event.issue.pull_request && contains(github.event.comment.body, '/deploy'))
    runs-on: ubuntu-latest
    concurrency: weft-@{{ github.event.pull_request.number || github.event.issue.number }}
    steps:
      # A comment's job has the secrets whoever wrote it, so nothing of a fork is ever checked out.
      - id: request
        env:
          GH_TOKEN: @{{ github.token }}
          NUMBER: @{{ github.event.pull_request.number || github.event.issue.number }}
        run: |
          gh api "repos/$GITHUB_REPOSITORY/pulls/$NUMBER" --jq '
            select(.head.repo.full_name == .base.repo.full_name)
            | "target=\\(.base.ref)", "ref=\\(if .state == "open" then .head.sha else .base.ref end)"' >> "$GITHUB_OUTPUT"
      - if: steps.request.outputs.ref
        uses: actions/checkout@v5
        with:
          ref: @{{ steps.request.outputs.ref }}
          fetch-depth: 0
          persist-credentials: false
      - if: steps.request.outputs.ref
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: steps.request.outputs.ref
        working-directory: ${folder}
        env:
          TARGET: @{{ steps.request.outputs.target }}
        run: |
          ${MERGE} "origin/$TARGET" || git merge --abort
          npm ci
      - if: steps.request.outputs.ref
        working-directory: ${folder}
        env:
          GITHUB_TOKEN: @{{ github.token }}
          # Add the secrets that the connection reads.
        run: npx --no -- weft ci github
`.replaceAll('@{{', () => '${{')

const gitlab = (
  folder: string,
) => `# Include this file in .gitlab-ci.yml. It needs GITLAB_TOKEN: a project access token with the api scope.
.weft:
  image: node:22
  variables:
    GIT_DEPTH: "0"
    WEFT_FOLDER: ${folder}
  script:
    - TARGET="\${CI_MERGE_REQUEST_TARGET_BRANCH_NAME:-$CI_COMMIT_BRANCH}"
    - git fetch origin "$TARGET"
    - ${MERGE} FETCH_HEAD || git merge --abort
    - cd "$WEFT_FOLDER" && npm ci
    - npx --no -- weft ci gitlab

.weft-request:
  extends: .weft
  resource_group: weft-$CI_MERGE_REQUEST_IID
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID

weft:
  extends: .weft-request
  environment:
    name: weft/$CI_MERGE_REQUEST_IID
    on_stop: weft-close

# GitLab starts no pipeline for an approval or a comment. This job acts on them, and gives no right of its own.
weft-deploy:
  extends: .weft-request
  when: manual
  allow_failure: true

# GitLab starts this when the request is merged or closed, and its branch may be gone by then.
weft-close:
  extends: .weft-request
  when: manual
  allow_failure: true
  variables:
    GIT_STRATEGY: none
  before_script:
    - cd "$(mktemp -d)"
    - git clone --branch "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME" "$CI_REPOSITORY_URL" .
  environment:
    name: weft/$CI_MERGE_REQUEST_IID
    action: stop

weft-merged:
  extends: .weft
  resource_group: weft-prod
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
`

const FILES = { github: ['.github/workflows/weft.yml', github], gitlab: ['.gitlab/weft.yml', gitlab] } as const

function create(path: string, text: string): string {
  const file = relative('.', path)
  if (existsSync(path))
    throw new WeftError({
      code: 'file-exists',
      message: 'This file exists already.',
      file,
      hint: 'Remove it to have it written again.',
    })
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text)
  return file
}

/** Writes the host's jobs at the root of the repository, or in the project if it is in none yet. Gives the files, and what is left to do by hand. */
export function writeWorkflow(directory: string, host: keyof typeof FILES): { files: string[]; steps: string[] } {
  const { root, prefix } = placeInRepository(directory) ?? { root: directory, prefix: '' }
  const [path, textOf] = FILES[host]
  const files = [create(join(root, path), textOf(JSON.stringify(prefix.slice(0, -1) || '.')))]
  const [pipeline, include] = [join(root, '.gitlab-ci.yml'), `include:\n  - local: ${path}\n`]
  const isIncluded = host === 'github' || (!existsSync(pipeline) && files.push(create(pipeline, include)) > 0)
  const steps = [
    ...(isIncluded ? [] : [`Add \`- local: ${path}\` under include in .gitlab-ci.yml.`]),
    ...(existsSync(join(directory, 'package-lock.json'))
      ? []
      : ['Install Weft and your adapter in the project with npm, and commit package.json and package-lock.json.']),
    host === 'github'
      ? `Add the connection's secrets to the last step of ${path}.`
      : "Add GITLAB_TOKEN and the connection's secrets as masked CI/CD variables.",
  ]
  return { files, steps }
}
