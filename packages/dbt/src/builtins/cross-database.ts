import type { Dispatched } from './index.ts'

const typeNamed = (label: string) => `{{ api.Column.translate_type('${label}') }}`

/** Postgres has no DATEDIFF. Two times are cut down to the unit, and the units between them are counted. */
const COUNTED_BOUNDARIES = `
  {%- set unit = datepart | lower -%}
  {%- set a, b = '(' ~ first_date ~ ')', '(' ~ second_date ~ ')' -%}
  {%- set months = {'year': 12, 'quarter': 3, 'month': 1} -%}
  {%- set seconds = {'hour': 3600, 'minute': 60, 'second': 1, 'millisecond': 0.001, 'microsecond': 0.000001} -%}
  {%- if unit == 'day' -%}
    (cast({{ b }} as date) - cast({{ a }} as date))
  {%- elif unit == 'week' -%}
    ((cast(date_trunc('week', cast({{ b }} as date) + 1) as date) - cast(date_trunc('week', cast({{ a }} as date) + 1) as date)) {{ '//' if target.type == 'duckdb' else '/' }} 7)
  {%- elif target.type == 'duckdb' -%}
    date_diff('{{ unit }}', cast({{ a }} as timestamp), cast({{ b }} as timestamp))
  {%- elif unit in months -%}
    ({% for time in [b, a] %}{{ ' - ' if loop.last }}floor((date_part('year', cast({{ time }} as date)) * 12 + date_part('month', cast({{ time }} as date)) - 1) / {{ months[unit] }}){% endfor %})
  {%- elif unit in seconds -%}
    cast(round(extract(epoch from date_trunc('{{ unit }}', cast({{ b }} as timestamp)) - date_trunc('{{ unit }}', cast({{ a }} as timestamp))) / {{ '%f' % seconds[unit] }}) as double precision)
  {%- else -%}
    {{ exceptions.raise_compiler_error('datediff does not take the part ' ~ datepart ~ '.') }}
  {%- endif -%}`

const AGGREGATED = `string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }}`
const firstOf = (joining: string) =>
  `{% if limit_num %}${joining}((array_agg({{ measure }} {{ order_by_clause or '' }}))[1:{{ limit_num }}], {{ delimiter_text }}){% else %}${AGGREGATED}){% endif %}`
const WITHIN_GROUP = `{% if order_by_clause %} within group ({{ order_by_clause }}){% endif %}`
const BACKSLASHED = `{{ expression | replace("'", "\\\\'") }}`

/** The SQL that dbt's cross-database macros stand for. Snowflake's is the default where they all differ. */
export const CROSS_DATABASE: Dispatched = {
  'dateadd(datepart, interval, from_date_or_timestamp)': {
    default: 'dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})',
    duckdb: `({{ from_date_or_timestamp }} + cast({{ interval }} as bigint) * interval 1 {{ datepart }})`,
    postgres: `({{ from_date_or_timestamp }} + interval '{{ '3 month' if datepart | lower == 'quarter' else '1 ' ~ datepart }}' * ({{ interval }}))`,
    bigquery: 'datetime_add(cast({{ from_date_or_timestamp }} as datetime), interval {{ interval }} {{ datepart }})',
  },
  'datediff(first_date, second_date, datepart)': {
    default: 'datediff({{ datepart }}, {{ first_date }}, {{ second_date }})',
    duckdb: COUNTED_BOUNDARIES,
    postgres: COUNTED_BOUNDARIES,
    bigquery: 'datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})',
  },
  'date_trunc(datepart, date)': {
    default: `date_trunc('{{ datepart }}', {{ date }})`,
    bigquery: 'timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }})',
  },
  'last_day(date, datepart)': '{{ dbt.default_last_day(date, datepart) }}',
  'date(year, month, day)': {
    default: `cast('{{ modules.datetime.date(year, month, day) }}' as date)`,
    duckdb: 'make_date({{ year }}, {{ month }}, {{ day }})',
    bigquery: 'date({{ year }}, {{ month }}, {{ day }})',
  },
  'current_timestamp()': {
    default: 'now()',
    bigquery: 'current_timestamp()',
    snowflake: `convert_timezone('UTC', current_timestamp())`,
  },
  'current_timestamp_backcompat()': 'cast(current_timestamp as timestamp)',
  'current_timestamp_in_utc_backcompat()': {
    default: `cast(current_timestamp at time zone 'utc' as timestamp)`,
    bigquery: 'current_timestamp',
    snowflake: `cast(convert_timezone('UTC', current_timestamp) as timestamp)`,
  },
  'get_intervals_between(start_date, end_date, datepart)': `{% set found = run_query('select ' ~ dbt.datediff(start_date, end_date, datepart)) %}{{ return(found.rows[0][0] | int if execute else 1) }}`,
  'date_spine(datepart, start_date, end_date)': `
    select * from (
      select {{ dbt.dateadd(datepart, '(generated_number - 1)', start_date) }} as date_{{ datepart }}
      from ({{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }}) as numbers
    ) as periods where date_{{ datepart }} <= {{ end_date }}`,
  'generate_series(upper_bound)': {
    default: 'select generated_number from generate_series(1, {{ upper_bound }}) as numbers (generated_number)',
    bigquery: 'select generated_number from unnest(generate_array(1, {{ upper_bound }})) as generated_number',
    snowflake:
      'select row_number() over (order by seq8()) as generated_number from table(generator(rowcount => {{ upper_bound }}))',
  },

  'concat(fields)': `{{ fields | join(' || ') }}`,
  'hash(field)': {
    default: `md5(cast({{ field }} as ${typeNamed('string')}))`,
    bigquery: 'to_hex(md5(cast({{ field }} as string)))',
  },
  'length(expression)': 'length({{ expression }})',
  'position(substring_text, string_text)': {
    default: 'position({{ substring_text }} in {{ string_text }})',
    bigquery: 'strpos({{ string_text }}, {{ substring_text }})',
  },
  'replace(field, old_chars, new_chars)': 'replace({{ field }}, {{ old_chars }}, {{ new_chars }})',
  'right(string_text, length_expression)': 'right({{ string_text }}, {{ length_expression }})',
  'split_part(string_text, delimiter_text, part_number)': {
    default: 'split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})',
    duckdb: 'string_split({{ string_text }}, {{ delimiter_text }})[{{ part_number }}]',
    bigquery: `{% set parts = 'split(' ~ string_text ~ ', ' ~ delimiter_text ~ ')' %}{{ parts if part_number >= 0 else 'array_reverse(' ~ parts ~ ')' }}[safe_ordinal({{ part_number | abs }})]`,
  },
  'string_literal(value)': { default: `'{{ value }}'`, bigquery: `'''{{ value }}'''` },
  'escape_single_quotes(expression)': {
    default: `{{ expression | replace("'", "''") }}`,
    bigquery: BACKSLASHED,
    snowflake: BACKSLASHED,
  },

  'type_string()': typeNamed('string'),
  'type_int()': typeNamed('integer'),
  'type_bigint()': typeNamed('bigint'),
  'type_float()': typeNamed('float'),
  'type_numeric()': `{{ api.Column.numeric_type('numeric', 28, 6) }}`,
  'type_boolean()': typeNamed('boolean'),
  'type_timestamp()': typeNamed('timestamp'),
  'cast(field, type)': 'cast({{ field }} as {{ type }})',
  'safe_cast(field, type)': {
    default: 'cast({{ field }} as {{ type }})',
    bigquery: 'safe_cast({{ field }} as {{ type }})',
    snowflake: `{{ 'cast' if type | upper == 'VARIANT' else 'try_cast' }}({{ "'" ~ field ~ "'" if field is number else field }} as {{ type }})`,
  },
  'cast_bool_to_text(field)': `cast({{ field }} as ${typeNamed('string')})`,

  'any_value(expression)': {
    default: 'any_value({{ expression }})',
    duckdb: 'arbitrary({{ expression }})',
    postgres: 'min({{ expression }})',
  },
  'bool_or(expression)': {
    default: 'bool_or({{ expression }})',
    bigquery: 'logical_or({{ expression }})',
    snowflake: 'boolor_agg({{ expression }})',
  },
  'listagg(measure, delimiter_text="\',\'", order_by_clause=none, limit_num=none)': {
    default: `{% if limit_num %}array_to_string(array_slice(array_agg({{ measure }})${WITHIN_GROUP}, 0, {{ limit_num }}), {{ delimiter_text }}){% else %}listagg({{ measure }}, {{ delimiter_text }})${WITHIN_GROUP}{% endif %}`,
    duckdb: firstOf('array_to_string'),
    postgres: firstOf('array_to_string'),
    bigquery: `${AGGREGATED}{% if limit_num %} limit {{ limit_num }}{% endif %})`,
  },

  "array_construct(inputs=[], data_type='integer')": {
    default: `{% if inputs %}array[{{ inputs | join(', ') }}]{% else %}cast(array[] as {{ data_type }}[]){% endif %}`,
    bigquery: `{% if inputs %}[{{ inputs | join(', ') }}]{% else %}array<{{ api.Column.translate_type(data_type) }}>[]{% endif %}`,
    snowflake: `array_construct({{ inputs | join(', ') }})`,
  },
  'array_append(array, new_element)': {
    default: 'array_append({{ array }}, {{ new_element }})',
    bigquery: 'array_concat({{ array }}, [{{ new_element }}])',
  },
  'array_concat(array_1, array_2)': {
    default: 'array_cat({{ array_1 }}, {{ array_2 }})',
    bigquery: 'array_concat({{ array_1 }}, {{ array_2 }})',
  },
  'except()': { default: '{{ " except " }}', bigquery: '{{ " except distinct " }}' },
  'intersect()': { default: '{{ " intersect " }}', bigquery: '{{ " intersect distinct " }}' },
  'equals(expr1, expr2)': '({{ expr1 }} = {{ expr2 }})',
}
