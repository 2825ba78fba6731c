import type { Dispatched } from './index.ts'

const HEADER = `{{ config.get('sql_header') or '' }}`
const CREATE = (keywords: string) =>
  `${HEADER} ${keywords} {{ relation }}{{ weft_layout if temporary is false }} as (\n{{ compiled_code }}\n)`
const LISTED = `{{ get_quoted_csv(dest_columns | map(attribute='name')) }}`
const INSERT = `insert into {{ target }} (${LISTED}) select ${LISTED} from {{ source }}`
const KEYS = `{% set keys = [unique_key] if unique_key is string else unique_key or [] %}`
const PREDICATES = `{% for predicate in incremental_predicates or [] %} and ({{ predicate }}){% endfor %}`
const strategy = (macro: string, more = '') =>
  `{{ ${macro}(arg_dict.target_relation, arg_dict.temp_relation, ${more}) }}`
const KEYED = 'arg_dict.unique_key, arg_dict.dest_columns, arg_dict.incremental_predicates'

/** A name keeps its end, since that tells a model's tables apart, and stays within the 63 bytes that Postgres keeps. */
const SUFFIXED = `base_relation.incorporate(path={'identifier': (base_relation.identifier ~ suffix)[-63:]})`

/** The dispatched macros that name things, test them and write tables. */
export const STATEMENTS: Dispatched = {
  'generate_schema_name(custom_schema_name=none, node=none)': `{{ target.schema }}{{ '_' ~ custom_schema_name | trim if custom_schema_name is not none }}`,
  'generate_database_name(custom_database_name=none, node=none)':
    '{{ target.database if custom_database_name is none else custom_database_name }}',
  'generate_alias_name(custom_alias_name=none, node=none)': `{{ custom_alias_name | trim if custom_alias_name else node.name ~ ('_v' ~ node.version | replace('.', '_') if node.version) }}`,

  'get_where_subquery(relation)': `{% set where = config.get('where') %}{{ return('(select * from ' ~ relation ~ ' where ' ~ where ~ ') dbt_subquery' if where else relation) }}`,
  'test_not_null(model, column_name)': 'select * from {{ model }} where {{ column_name }} is null',
  'test_unique(model, column_name)':
    'select {{ column_name }} as unique_field, count(*) as n_records from {{ model }} where {{ column_name }} is not null group by 1 having count(*) > 1',
  'test_accepted_values(model, column_name, values, quote=true)': `
    select {{ column_name }} as value_field, count(*) as n_records from {{ model }}
    where {{ column_name }} not in ({% for value in values %}{{ "'" ~ value ~ "'" if quote else value }}{{ ', ' if not loop.last }}{% endfor %}) group by 1`,
  'test_relationships(model, column_name, to, field)': `
    select from_field from (select {{ column_name }} as from_field from {{ model }} where {{ column_name }} is not null) as child
    left join (select {{ field }} as to_field from {{ to }}) as parent on from_field = to_field where to_field is null`,

  "make_intermediate_relation(base_relation, suffix='__dbt_tmp')": `{{ return(${SUFFIXED}) }}`,
  "make_backup_relation(base_relation, backup_relation_type, suffix='__dbt_backup')": `{{ return(${SUFFIXED}.incorporate(type=backup_relation_type)) }}`,
  "make_temp_relation(base_relation, suffix='__dbt_tmp')": {
    default: `{{ return(${SUFFIXED}.incorporate(type='table', path={'schema': none, 'database': none})) }}`,
    snowflake: `{{ return(${SUFFIXED}.incorporate(type='table')) }}`,
  },
  "create_table_as(temporary, relation, compiled_code, language='sql')": {
    default: CREATE(`create or replace {{ 'temporary' if temporary }} table`),
    postgres: `{% if temporary %}drop table if exists pg_temp.{{ relation.include(database=false, schema=false) }};{% endif %}
      {% set relation = relation.include(database=false, schema=not temporary) %}${CREATE(`create {{ 'temporary' if temporary }} table`)}`,
    duckdb: `{% set relation = relation.include(database=not temporary, schema=not temporary) %}${CREATE(`create or replace {{ 'temporary' if temporary }} table`)}`,
  },
  'create_view_as(relation, compiled_code)': CREATE('create or replace view'),
  'get_create_table_as_sql(temporary, relation, sql)': '{{ create_table_as(temporary, relation, sql) }}',
  'get_create_view_as_sql(relation, sql)': '{{ create_view_as(relation, sql) }}',
  'get_columns_in_query(select_sql)': `{{ return(adapter.get_column_schema_from_query(select_sql) | map(attribute='name') | list) }}`,
  'get_columns_in_relation(relation)': '{{ return(adapter.get_columns_in_relation(relation)) }}',
  'get_empty_subquery_sql(select_sql, select_sql_header=none)':
    'select * from (\n{{ select_sql }}\n) as weft_rows where false limit 0',
  'alter_relation_add_remove_columns(relation, add_columns=none, remove_columns=none)': `
    {% for column in add_columns or [] %}{% do run_query('alter table ' ~ relation ~ ' add column ' ~ column.quoted ~ ' ' ~ column.data_type) %}{% endfor %}
    {% for column in remove_columns or [] %}{% do run_query('alter table ' ~ relation ~ ' drop column ' ~ column.quoted) %}{% endfor %}`,
  'alter_column_type(relation, column_name, new_column_type)': `{% do run_query('alter table ' ~ relation ~ ' alter column ' ~ adapter.quote(column_name) ~ ' set data type ' ~ new_column_type) %}`,

  'get_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none)': `${KEYS}
    {% set only = config.get('merge_update_columns') %}{% set kept = config.get('merge_exclude_columns', []) | map('lower') | list %}
    {% set updated = [] %}{% for column in dest_columns if column.name | lower not in kept %}{% do updated.append(column.quoted) %}{% endfor %}
    merge into {{ target }} as DBT_INTERNAL_DEST using {{ source }} as DBT_INTERNAL_SOURCE
    on {{ 'true' if keys else 'false' }}{% for key in keys %} and DBT_INTERNAL_DEST.{{ key }} = DBT_INTERNAL_SOURCE.{{ key }}{% endfor %}${PREDICATES}
    {% if keys %}when matched then update set {% for name in only or updated %}{{ name }} = DBT_INTERNAL_SOURCE.{{ name }}{{ ', ' if not loop.last }}{% endfor %}{% endif %}
    when not matched then insert (${LISTED}) values ({% for column in dest_columns %}DBT_INTERNAL_SOURCE.{{ column.quoted }}{{ ', ' if not loop.last }}{% endfor %})`,
  'get_delete_insert_merge_sql(target, source, unique_key, dest_columns, incremental_predicates=none)': `${KEYS}
    {% if keys %}delete from {{ target }} as DBT_INTERNAL_DEST where ({{ keys | join(', ') }}) in (select {{ keys | join(', ') }} from {{ source }})${PREDICATES};{% endif %}
    ${INSERT}`,
  'get_insert_into_sql(target, source, dest_columns)': INSERT,
  'get_incremental_append_sql(arg_dict)': strategy('get_insert_into_sql', 'arg_dict.dest_columns'),
  'get_incremental_merge_sql(arg_dict)': strategy('get_merge_sql', KEYED),
  'get_incremental_delete_insert_sql(arg_dict)': strategy('get_delete_insert_merge_sql', KEYED),
  'get_incremental_default_sql(arg_dict)': {
    default: strategy('get_merge_sql', KEYED),
    duckdb: strategy('get_delete_insert_merge_sql', KEYED),
    postgres: strategy('get_delete_insert_merge_sql', KEYED),
  },
  'get_incremental_insert_overwrite_sql(arg_dict)': `delete from {{ arg_dict.target_relation }} where {{ weft_partition ~ ' in (' ~ config.get('partitions') | join(', ') ~ ')' if weft_partition else 'true' }}; ${strategy('get_insert_into_sql', 'arg_dict.dest_columns')}`,

  'snapshot_get_time()': `cast('{{ run_started_at.strftime('%Y-%m-%d %H:%M:%S.%f') }}' as timestamp)`,
  'snapshot_hash_arguments(args)': `
    {%- set texts = [] %}{% for arg in args %}{% do texts.append('coalesce(cast(' ~ arg ~ ' as ' ~ dbt.type_string() ~ "), '')") %}{% endfor -%}
    {{ 'to_hex' if target.type == 'bigquery' }}(md5({{ texts | join(" || '|' || ") }}))`,
}
