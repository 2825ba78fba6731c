/** `body` has `target` and `existing`, and runs between the model's hooks. */
export const materialization = (name: string, type: string, body: string): string => `
{% materialization ${name}, default %}
  {% set target = this.incorporate(type='${type}') %}
  {% set existing = load_relation(this) %}
  {% do run_hooks(pre_hooks, false) %}{% do run_hooks(pre_hooks) %}
  ${body}
  {% do run_hooks(post_hooks) %}{% do run_hooks(post_hooks, false) %}
  {{ return({'relations': [target]}) }}
{% endmaterialization %}`

/** The old table stays until the new one is whole, since not every warehouse can roll that back. */
const REPLACE_TABLE = `
  {% set built = make_intermediate_relation(target) if existing else target %}
  {% if existing %}{% do adapter.drop_relation(built) %}{% endif %}
  {% do adapter.execute(get_create_table_as_sql(false, built, sql)) %}
  {% if existing %}{% do adapter.drop_relation(existing) %}{% do adapter.rename_relation(built, target) %}{% endif %}`

/**
 * Weft's own kinds do this work for most models. These serve a project that replaces one of the macros in them, has a
 * strategy of its own, or calls them from a materialization.
 */
export const MATERIALIZATIONS = [
  materialization('table', 'table', REPLACE_TABLE),
  materialization(
    'view',
    'view',
    '{% do drop_relation_if_exists(existing) %}{% do adapter.execute(get_create_view_as_sql(target, sql)) %}',
  ),
  materialization(
    'incremental',
    'table',
    `{% if not existing or should_full_refresh() %}${REPLACE_TABLE}
    {% else %}
      {% set batch = make_temp_relation(target) %}
      {% do adapter.execute(get_create_table_as_sql(true, batch, sql)) %}
      {% set columns = process_schema_changes(config.get('on_schema_change', 'ignore'), batch, existing) or adapter.get_columns_in_relation(existing) %}
      {% do adapter.execute(context[weft_strategy]({
        'target_relation': target, 'temp_relation': batch, 'unique_key': config.get('unique_key'), 'dest_columns': columns,
        'incremental_predicates': config.get('predicates') or config.get('incremental_predicates')})) %}
      {% do adapter.drop_relation(batch) %}
    {% endif %}`,
  ),
].join('\n')
