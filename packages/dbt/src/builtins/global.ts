/** Weft gives grants and comments to a model's views itself, so a materialization has nothing to do for them. */
const DONE_BY_WEFT = ['apply_grants', 'persist_docs', 'should_revoke', 'create_indexes']

/** The macros of dbt's own that are not dispatched. */
export const GLOBAL = `
{% macro is_incremental() %}{{ return(execute and weft_is_incremental and model.config.materialized == 'incremental') }}{% endmacro %}
{% macro should_full_refresh() %}{{ return(weft_is_afresh is true) }}{% endmacro %}
{% macro should_store_failures() %}{{ return(config.get('store_failures') is true) }}{% endmacro %}
{% macro generate_schema_name_for_env(custom_schema_name, node) -%}
  {{ custom_schema_name | trim if target.name == 'prod' and custom_schema_name is not none else target.schema }}
{%- endmacro %}
{% macro set_sql_header(config) %}{{ config.set('sql_header', caller()) }}{% endmacro %}
{% macro default_last_day(date, datepart) -%}
  cast({{ dbt.dateadd('day', '-1', dbt.dateadd(datepart, '1', dbt.date_trunc(datepart, date))) }} as date)
{%- endmacro %}

{% macro statement(name=none, fetch_result=false, auto_begin=true, language='sql') -%}
  {%- if execute -%}
    {%- set response, table = adapter.execute(caller(), fetch=fetch_result) -%}
    {%- if name %}{% do store_result(name, response, table) %}{% endif -%}
  {%- endif -%}
{%- endmacro %}
{% macro noop_statement(name=none, message=none, code=none, rows_affected=none, res=none) -%}
  {%- do caller() %}{% if name %}{% do store_raw_result(name, message=message) %}{% endif -%}
{%- endmacro %}
{% macro run_query(sql) %}{{ return(adapter.execute(sql, fetch=true)[1]) }}{% endmacro %}
{% macro get_quoted_csv(column_names) -%}
  {% for name in column_names %}{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
{%- endmacro %}

{% macro load_relation(relation) %}{{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}{% endmacro %}
{% macro load_cached_relation(relation) %}{{ return(load_relation(relation)) }}{% endmacro %}
{% macro get_or_create_relation(database, schema, identifier, type) %}
  {% set found = adapter.get_relation(database, schema, identifier) %}
  {{ return((found is not none, found or api.Relation.create(database, schema, identifier, type))) }}
{% endmacro %}
{% macro drop_relation_if_exists(relation) %}{% if relation is not none %}{% do adapter.drop_relation(relation) %}{% endif %}{% endmacro %}
${[
  'drop_relation',
  'truncate_relation',
  'create_schema',
  'drop_schema',
  'list_schemas',
  'list_relations_without_caching',
]
  .map((name) => `{% macro ${name}(relation) %}{{ return(adapter.${name}(relation) or '') }}{% endmacro %}`)
  .join('\n')}
{% macro rename_relation(from_relation, to_relation) %}{% do adapter.rename_relation(from_relation, to_relation) %}{% endmacro %}
${DONE_BY_WEFT.map((name) => `{% macro ${name}() %}{% do (varargs, kwargs) %}{% endmacro %}`).join('\n')}

{% macro make_hook_config(sql, inside_transaction) %}{{ return({'sql': sql, 'transaction': inside_transaction}) }}{% endmacro %}
{% macro before_begin(sql) %}{{ return(make_hook_config(sql, false)) }}{% endmacro %}
{% macro in_transaction(sql) %}{{ return(make_hook_config(sql, true)) }}{% endmacro %}
{% macro after_commit(sql) %}{{ return(make_hook_config(sql, false)) }}{% endmacro %}
{% macro run_hooks(hooks, inside_transaction=true) -%}
  {% for hook in hooks if hook.transaction == inside_transaction %}{% do adapter.execute(render(hook.sql)) %}{% endfor %}
{%- endmacro %}

{% macro incremental_validate_on_schema_change(on_schema_change, default='ignore') %}{{ return(on_schema_change or default) }}{% endmacro %}
{% macro process_schema_changes(on_schema_change, source_relation, target_relation) %}
  {% if on_schema_change == 'ignore' %}{{ return({}) }}{% endif %}
  {% set added = adapter.get_missing_columns(source_relation, target_relation) %}
  {% set removed = adapter.get_missing_columns(target_relation, source_relation) %}
  {% if on_schema_change == 'fail' and (added or removed) %}
    {% do exceptions.raise_compiler_error('The columns ' ~ (added + removed) | map(attribute='name') | join(', ') ~ ' have changed, and on_schema_change is fail.') %}
  {% endif %}
  {% do alter_relation_add_remove_columns(target_relation, added, removed if on_schema_change == 'sync_all_columns' else []) %}
  {{ return(adapter.get_columns_in_relation(source_relation)) }}
{% endmacro %}
`
