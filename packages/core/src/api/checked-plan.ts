import type { Project } from '../project/load-project.ts'
import { type PlanRequest, plan } from './planning.ts'
import type { Proposal } from './proposal.ts'
import { type LintResult, lint } from './style.ts'
import { type TestResult, test } from './testing.ts'
import type { Workspace } from './workspace.ts'

export interface CheckedPlanRequest extends PlanRequest {
  readonly skipLinter?: boolean
  readonly skipTests?: boolean
  /** Told of the checks before planning begins, which may fail. */
  readonly onChecked?: (checks: Checks) => void
}

export interface Checks {
  readonly lint?: LintResult
  readonly tests: readonly TestResult[]
  readonly passed: boolean
}

export interface CheckedPlan extends Checks {
  /** Absent unless the checks have passed. */
  readonly proposal?: Proposal
}

async function check(workspace: Workspace, project: Project, request: CheckedPlanRequest): Promise<Checks> {
  // What is computed again is what is deployed, so the files play no part.
  if (request.restate ?? request.rewind) return { tests: [], passed: true }
  const linted = request.skipLinter ? undefined : await lint(workspace, project)
  if (linted && !linted.passed) return { lint: linted, tests: [], passed: false }
  const tests = request.skipTests ? [] : await test(workspace, project, { cached: true })
  return { lint: linted, tests, passed: tests.every(({ status }) => status !== 'failed') }
}

/** Lints, runs the unit tests, and plans, as `weft plan` does. */
export async function checkAndPlan(
  workspace: Workspace,
  project: Project,
  request: CheckedPlanRequest = {},
): Promise<CheckedPlan> {
  const checks = await check(workspace, project, request)
  request.onChecked?.(checks)
  return { ...checks, proposal: checks.passed ? await plan(workspace, project, request) : undefined }
}
