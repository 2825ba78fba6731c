import type { Outcome, Progress } from '../../src/job.ts'
import { Badge } from '../parts/controls.tsx'
import { Faults, plural } from '../parts/states.tsx'
import { call } from '../server.ts'
import { hrefOf, useRoute } from '../shell/route.ts'

function verdictOf({ cancelled, faults, built, promoted }: Outcome, environment: string) {
  if (cancelled && !promoted)
    return { tone: 'warning', word: 'Cancelled', text: 'What was built is kept, and the next plan goes on from there.' }
  if (faults.some(({ severity }) => !severity))
    return { tone: 'bad', word: 'Failed', text: `The plan was not deployed to ${environment}.` }
  return {
    tone: 'good',
    word: 'Done',
    text: `Built ${built > 0 ? plural(built, 'table') : 'nothing'}${promoted ? `, and updated ${environment}` : ''}.`,
  }
}

export function Applying({ progress, onClose }: { progress: Progress; onClose(): void }) {
  const { environment, total, finished, doing, lines, outcome } = progress
  const verdict = outcome && verdictOf(outcome, environment)
  const { select, forwardOnly } = useRoute().params
  const isInDev = outcome?.promoted && environment !== 'prod'
  return (
    <section className="card applying" aria-label="Progress">
      <header>
        {verdict ? <Badge tone={verdict.tone}>{verdict.word}</Badge> : <span className="spinner" />}
        <h2 role="status">{verdict?.text ?? `Applying to ${environment}`}</h2>
        <span className="soft end">
          {finished} of {plural(total, 'step')}
        </span>
        {isInDev && (
          <>
            <a className="button" href={hrefOf('environments', environment, { tab: 'diff' })}>
              Compare with prod
            </a>
            <a className="button primary" href={hrefOf('plan', '', { environment: 'prod', select, forwardOnly })}>
              Promote to prod
            </a>
          </>
        )}
        <button type="button" className="button" onClick={outcome ? onClose : () => call('cancel', {})}>
          {outcome ? 'Plan again' : 'Cancel'}
        </button>
      </header>
      <progress
        className={verdict?.tone}
        value={outcome?.promoted ? total + 1 : finished}
        max={total + 1}
        aria-label="Steps done"
      />
      {!outcome && <p className="mono soft">{doing}</p>}
      <Faults faults={outcome?.faults ?? []} />
      {outcome?.notices.map((notice) => (
        <p key={notice}>{notice}</p>
      ))}
      <ol className="log mono" reversed>
        {lines.toReversed().map(({ number, verb, text, milliseconds, failed }) => (
          <li key={number}>
            <span className={failed ? 'bad' : 'good'}>{verb}</span> {text}
            {milliseconds !== undefined && <small className="end">{Math.round(milliseconds)} ms</small>}
          </li>
        ))}
      </ol>
    </section>
  )
}
