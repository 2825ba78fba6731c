import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Inspection, rename, withEdits } from '../src/editing.ts'
import * as weft from '../src/index.ts'
import { newProject } from './support/project.ts'

const inspect = (p, drafts?) =>
  Inspection.of((given) => new weft.Workspace({ ...p.workspace.options, drafts: given }), drafts)

function projectOf(queries) {
  const p = newProject()
  p.write('seeds/s.csv', 'id,v\n1,10\n2,20\n')
  p.write('models/s.sql', "MODEL (name m.s, kind SEED (path '../seeds/s.csv'));")
  for (const [name, query] of Object.entries(queries)) p.model(name, 'kind FULL', query)
  return p
}

/** Renames the column at `|` to `w`, and gives each query afterwards. */
async function renamed(queries) {
  const p = projectOf(
    Object.fromEntries(Object.entries(queries).map(([name, query]) => [name, query.replace('|', '')])),
  )
  const [name, marked] = Object.entries(queries).find(([, query]) => query.includes('|'))
  const inspection = await inspect(p)
  const file = `models/${name}.sql`
  const { edits } = await rename(inspection, file, inspection.textOf(file).indexOf('\n') + 1 + marked.indexOf('|'), 'w')
  const textOf = (path) =>
    withEdits(
      inspection.textOf(path),
      edits.filter((edit) => edit.file === path),
    )
  return Object.fromEntries(Object.keys(queries).map((one) => [one, textOf(`models/${one}.sql`).split('\n')[1]]))
}

test.each([
  [
    { a: 'SELECT id, v FROM m.s WHERE v > 0', b: 'SELECT a.|v FROM m.a ORDER BY v', c: 'SELECT v FROM m.s' },
    { a: 'SELECT id, v AS w FROM m.s WHERE v > 0', b: 'SELECT a.w FROM m.a ORDER BY w', c: 'SELECT v FROM m.s' },
  ],
  [
    { a: 'SELECT 1 AS |v, 2 AS id', b: 'SELECT v AS kept, v + 1 AS v FROM m.a', c: 'SELECT v, kept FROM m.b' },
    { a: 'SELECT 1 AS w, 2 AS id', b: 'SELECT w AS kept, w + 1 AS v FROM m.a', c: 'SELECT v, kept FROM m.b' },
  ],
  [
    {
      a: 'SELECT 1 AS "|v", 2 AS id',
      b: 'WITH x AS (SELECT * FROM m.a) SELECT V::INT FROM x UNION SELECT v FROM m.s',
      c: 'SELECT * EXCLUDE (v) FROM m.b, (SELECT 1 AS n)',
    },
    {
      a: 'SELECT 1 AS "w", 2 AS id',
      b: 'WITH x AS (SELECT * FROM m.a) SELECT w::INT FROM x UNION SELECT v FROM m.s',
      c: 'SELECT * EXCLUDE (w) FROM m.b, (SELECT 1 AS n)',
    },
  ],
  [
    { a: 'SELECT 1 AS |v', b: 'SELECT v FROM m.a', c: 'SELECT v FROM m.a JOIN m.b USING (v)' },
    { a: 'SELECT 1 AS w', b: 'SELECT w FROM m.a', c: 'SELECT w FROM m.a JOIN m.b USING (w)' },
  ],
  [
    { a: 'WITH x AS (SELECT v AS |n FROM m.s) SELECT SUM(n) AS n FROM x', b: 'SELECT n FROM m.a' },
    { a: 'WITH x AS (SELECT v AS w FROM m.s) SELECT SUM(w) AS n FROM x', b: 'SELECT n FROM m.a' },
  ],
])('a rename follows a column, and no other of its name: %j', async (before, after) => {
  expect(await renamed(before)).toEqual(after)
})

test.each([
  [{ a: 'SELECT 1 AS |v', b: 'SELECT 1 AS n FROM m.a JOIN m.s USING (v)' }, 'another table too'],
  [{ a: 'SELECT 1 AS |v_1', b: 'SELECT @EACH([1], n -> v_@n) FROM m.a' }, 'A macro gives the name'],
  [{ a: 'SELECT id FROM m.s WHERE |v > 0' }, 'a source or a seed'],
  [{ a: 'SELECT 1 AS |v', b: 'SELECT (SELECT v FROM (SELECT 2 AS w)) AS n FROM m.a' }, 'already has'],
  [{ a: 'SELECT 1 AS |v', b: 'SELECT nothing FROM m.a' }, 'has a fault'],
])('a rename that could change a meaning is refused: %j', async (queries, reason) => {
  await expect(renamed(queries)).rejects.toThrow(reason)
})

test('after any drafts that parse, the faults are those that loading anew finds', async () => {
  const QUERIES = [
    'SELECT id, v FROM ?',
    'SELECT * FROM ?',
    'SELECT id AS v FROM ?',
    "SELECT 'x' AS id, v + 1 AS u FROM ?",
    'SELECT u, id FROM ? WHERE v > 1',
  ]
  const parents = { a: 's', b: 'a', c: 'b', d: 'b' }
  const p = projectOf(
    Object.fromEntries(Object.entries(parents).map(([name, parent]) => [name, `SELECT id, v FROM m.${parent}`])),
  )
  const start = await inspect(p)
  const columnsOf = ({ project }) =>
    Object.fromEntries(
      [...project.models].map(([key, { columns }]) => [key, columns.map(({ name, type }) => [name, type])]),
    )
  let faulty = 0
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(...Object.keys(parents)), fc.constantFrom(undefined, ...QUERIES)), {
        minLength: 3,
      }),
      async (edits) => {
        let inspection = start
        for (const [name, query] of edits) {
          inspection = await inspection.edited(
            `models/${name}.sql`,
            query && `MODEL (name m.${name});\n${query.replace('?', `m.${parents[name]}`)}`,
          )
          const fresh = await inspect(p, inspection.drafts)
          expect([inspection.faults, columnsOf(inspection)]).toEqual([fresh.faults, columnsOf(fresh)])
          faulty += Number(fresh.faults.length > 0)
        }
      },
    ),
    { seed: 11, numRuns: 25 },
  )
  expect(faulty).toBeGreaterThan(20)
})
