// Records what Jinja2 prints in dbt's environment: node record-jinja.js PYTHON_WITH_DBT [COUNT] [SEED]
import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { CONTEXT, DECIMAL, templates } from './jinja-grammar.js'

const PROGRAM = `
import decimal, json, sys, jinja2.runtime
import dbt.deprecations
from dbt.context.base import generate_base_context
from dbt.clients.jinja import get_rendered
from dbt_common.exceptions import MacroReturn

dbt.deprecations.warn = lambda *args, **named: None
invoke = jinja2.runtime.Macro._invoke
def returning(macro, *args):
    try: return invoke(macro, *args)
    except MacroReturn as returned: return returned.value
jinja2.runtime.Macro._invoke = returning

def outcome(text):
    values = {**generate_base_context({}), **json.loads(sys.argv[1]), 'dec': decimal.Decimal(sys.argv[2])}
    try: return get_rendered(text.replace('macro f(', 'macro _f(').replace('{% endmacro %}', '{% endmacro %}{% set f = dbt_macro___f %}'), values)
    except Exception: return None
outcomes = [outcome(text) for text in json.load(sys.stdin)]
print('\\n' + json.dumps(outcomes))
`

const [python, count = 2000, seed = 1] = process.argv.slice(2)
const input = JSON.stringify(templates(Number(count), Number(seed)))
const printed = execFileSync(python, ['-c', PROGRAM, JSON.stringify(CONTEXT), DECIMAL], { input, maxBuffer: 2 ** 30 })
const outcomes = JSON.parse(String(printed).trim().split('\n').at(-1))
writeFileSync(new URL('jinja-outcomes.json', import.meta.url), JSON.stringify({ seed: Number(seed), outcomes }))
