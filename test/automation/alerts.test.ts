import { expect, test } from 'vitest'
import { Folder, ON_DUCKDB, SHOP_IN_DBT } from '../support/folder.ts'
import { httpListener, smtpListener } from '../support/listeners.ts'

const PASSWORD = 'open-sesame'
const DAILY = 'kind INCREMENTAL_BY_TIME_RANGE (time_column d)'
const model = (name, more, sql) => ({ [`models/${name}.sql`]: `MODEL (name m.${name}, ${more});\n${sql}` })
const mailTo = (port, more) => ({
  type: 'smtp',
  host: '127.0.0.1',
  port,
  user: 'weft',
  password: "{{ env_var('SMTP_PASSWORD') }}",
  sender: 'weft@example.com',
  ...more,
})

function project(files, settings) {
  const folder = new Folder({
    ...files,
    'config.yaml':
      ON_DUCKDB +
      Object.entries(settings)
        .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
        .join('\n'),
  })
  folder.env.SMTP_PASSWORD = PASSWORD
  return folder
}

test('a failed audit and a failed model reach Slack, a webhook, the team by mail, and each owner', async () => {
  const [http, smtp] = [await httpListener(() => ({ ok: true })), await smtpListener(PASSWORD)]
  const failures = ['run_failure', 'audit_failure']
  const folder = project(
    {
      ...model(
        'audited',
        `${DAILY}, owner ann, audits (not_null(columns := n))`,
        "SELECT @end_date AS d, IF(@end_ds < '2024-01-03', 1, NULL) AS n",
      ),
      ...model(
        'broken',
        `${DAILY}, owner 'bob@example.com'`,
        "SELECT @end_date AS d, IF(@end_ds < '2024-01-03', 1, error('<!channel> & co')) AS n",
      ),
    },
    {
      notification_targets: [
        { type: 'slack_webhook', url: `${http.url}/slack`, notify_on: ['run_failure'] },
        { type: 'slack_api', url: `${http.url}/api`, token: 'xoxb', channel: 'data', notify_on: ['apply_end'] },
        { type: 'webhook', url: `${http.url}/hook`, notify_on: ['run_start', 'run_end', ...failures] },
        mailTo(smtp.port, { recipients: ['team@example.com'], notify_on: ['audit_failure'] }),
      ],
      users: [
        { username: 'ann', notification_targets: [{ type: 'webhook', url: `${http.url}/ann`, notify_on: failures }] },
      ],
    },
  )
  const at = (path) => http.requests.filter((request) => request.path === path)
  await folder.ok('plan --auto-apply --execution-time 2024-01-03')
  expect(at('/api')).toMatchObject([
    {
      headers: { authorization: 'Bearer xoxb' },
      body: { channel: 'data', text: expect.stringContaining('The plan for prod has ended') },
    },
  ])
  await folder.ok('run --execution-time 2024-01-03')
  expect(at('/hook')).toEqual([])

  expect(await folder.weft('run --execution-time 2024-01-04')).toMatchObject({ status: 1 })
  expect(
    at('/hook')
      .map(({ body }) => body.event)
      .sort(),
  ).toEqual(['audit_failure', 'run_failure', 'run_start'])
  expect(at('/slack')[0].body.text).toMatch(
    /The run of prod has failed\n.*m\.audited \(owner: ann\).*&lt;!channel&gt; &amp; co/s,
  )
  expect(at('/ann').flatMap(({ body }) => body.details.map(({ model }) => model))).toEqual(['m.audited', 'm.audited'])
  const mailOf = (address) => smtp.mails.filter(({ to }) => to.includes(address)).map(({ text }) => text)
  expect(mailOf('team@example.com')).toEqual([expect.stringMatching(/Subject: .*1 audit failed in prod.*m\.audited/s)])
  expect(mailOf('bob@example.com')).toEqual([expect.stringContaining('m.broken')])
  expect(mailOf('bob@example.com')[0]).not.toContain('m.audited')

  expect(await folder.weft('run nowhere')).toMatchObject({ status: 1 })
  expect(at('/hook').at(-1).body).toMatchObject({
    event: 'run_failure',
    details: [{ message: expect.stringContaining('no environment named') }],
  })
})

test('an alert that fails neither fails a run nor hides its failure, and names no secret', async () => {
  const [http, smtp] = [await httpListener(() => ({ status: 403 })), await smtpListener('another')]
  const notify_on = ['apply_end', 'apply_failure']
  const folder = project(model('a', 'kind FULL', 'SELECT 1 AS n'), {
    notification_targets: [
      { type: 'slack_webhook', url: `${http.url}/T0/hidden-part`, notify_on },
      { type: 'webhook', url: 'hidden-part', notify_on },
      mailTo(smtp.port, { recipients: ['team@example.com'], notify_on }),
    ],
  })
  const { status, stdout, stderr } = await folder.weft('plan --auto-apply')
  expect([status, stdout, stderr.match(/was not sent/g).length]).toEqual([
    0,
    expect.stringContaining('updated prod'),
    3,
  ])
  expect(stderr).not.toMatch(/hidden-part|open-sesame/)
  folder.edit('models/a.sql', '1', "error('its own fault')")
  expect(await folder.weft('plan --auto-apply')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('its own fault'),
  })
})

test('data is late once a signal has held it for late_after, and when a dbt source is not fresh', async () => {
  const http = await httpListener()
  const notification_targets = [{ type: 'webhook', url: http.url, notify_on: ['late_data'] }]
  const signals = "ready_until (SELECT TIMESTAMP '2024-01-03')"
  const folder = project(model('a', `${DAILY}, ${signals}`, 'SELECT @end_date AS d'), {
    notification_targets,
    late_after: 'in 6 hours',
  })
  await folder.ok('plan --auto-apply --execution-time 2024-01-03')
  await folder.ok(['run', '--execution-time', '2024-01-04 05:00'])
  expect(http.requests).toEqual([])
  await folder.ok(['run', '--execution-time', '2024-01-04 07:00'])
  expect(http.requests).toMatchObject([
    { body: { event: 'late_data', details: [{ model: 'm.a', message: expect.stringContaining('2024-01-03') }] } },
  ])

  const dbt = new Folder({ ...SHOP_IN_DBT, 'config.yaml': JSON.stringify({ notification_targets }) })
  dbt.edit(
    'models/schema.yml',
    '{name: people}',
    '{name: people, loaded_at_field: seen, freshness: {warn_after: {count: 1, period: day}}}',
  )
  await dbt.ok(['fetchdf', "CREATE SCHEMA crm; CREATE TABLE crm.people AS SELECT TIMESTAMP '2024-01-01' AS seen"])
  await dbt.ok('source freshness --execution-time 2024-01-05')
  expect(http.requests[1].body.details).toEqual([
    { model: 'crm.people', message: expect.stringContaining('2024-01-01') },
  ])
})
