import { materialization } from './materializations.ts'

const SETTINGS = `
  {% set renamed = config.get('snapshot_meta_column_names', {}) %}
  {% set names = [] %}
  {% for name in ['dbt_scd_id', 'dbt_updated_at', 'dbt_valid_from', 'dbt_valid_to', 'dbt_is_deleted'] %}{% do names.append(renamed.get(name) or name) %}{% endfor %}
  {% set scd_id, updated_at, valid_from, valid_to, is_deleted = names %}
  {% set keys = config.get('unique_key') %}{% set keys = [keys] if keys is string else keys %}
  {% set deletes = config.get('hard_deletes', 'invalidate' if config.get('invalidate_hard_deletes') else 'ignore') %}
  {% set marks = deletes == 'new_record' %}
  {% set now = snapshot_get_time() %}
  {% set changed_at = config.get('updated_at', now) %}
  {% set current = config.get('dbt_valid_to_current') %}
  {% set is_open = '(' ~ valid_to ~ ' is null' ~ (' or ' ~ valid_to ~ ' = ' ~ current if current) ~ ')' %}
  {% set still_open = 'coalesce(nullif(' ~ changed_at ~ ', ' ~ changed_at ~ '), ' ~ (current or 'null') ~ ')' %}
  {% set opened %}
    select *, {{ snapshot_hash_arguments(keys + [changed_at]) }} as {{ scd_id }}, {{ changed_at }} as {{ updated_at }},
      {{ changed_at }} as {{ valid_from }}, {{ still_open }} as {{ valid_to }}{% if marks %}, 'False' as {{ is_deleted }}{% endif %}
    from (
{{ sql }}
    ) as weft_rows
  {% endset %}`

/** A key may be an expression, so each side works its own out before they are joined. */
const SIDES = `
  {% set key_items %}{% for key in keys %}, {{ key }} as weft_key_{{ loop.index }}{% endfor %}{% endset %}
  {% set same_key %}{% for key in keys %}{{ ' and ' if not loop.first }}held.weft_key_{{ loop.index }} = given.weft_key_{{ loop.index }}{% endfor %}{% endset %}
  {% set held = '(select *' ~ key_items ~ ' from ' ~ target ~ ' where ' ~ is_open ~ ') as held' %}
  {% set given = '(select *' ~ key_items ~ ' from ' ~ batch ~ ') as given' %}`

const CHANGED = `
  {% set checked = config.get('check_cols') %}
  {% if config.get('strategy') == 'timestamp' %}
    {% set changed = 'held.' ~ valid_from ~ ' < given.' ~ valid_from %}
  {% else %}
    {% set checked = own if checked == 'all' else get_columns_in_query('select ' ~ checked | join(', ') ~ ' from ' ~ batch) %}
    {% set changed %}
      {% for name in checked %}{{ ' or ' if not loop.first }}
        {% if name in added | map(attribute='name') %}true{% else %}held.{{ adapter.quote(name) }} is distinct from given.{{ adapter.quote(name) }}{% endif %}
      {% endfor %}
    {% endset %}
  {% endif %}`

const MERGE = `
  {% set batch, closing = make_temp_relation(target), make_temp_relation(target, '__dbt_closing') %}
  {% do adapter.execute(create_table_as(true, batch, opened)) %}
  {% set added = adapter.get_missing_columns(batch, target) %}
  {% if added | selectattr('name', 'in', names + names | map('upper') | list) | list %}
    {% do exceptions.raise_compiler_error('Its table lacks some of the columns ' ~ names[:5 if marks else 4] | join(', ') ~ '. Rename or add them there first.') %}
  {% endif %}
  {% do alter_relation_add_remove_columns(target, added) %}
  {% set all = adapter.get_columns_in_relation(batch) | map(attribute='name') | list %}
  {% set own = all[:-5 if marks else -4] %}
  ${SIDES}
  ${CHANGED}
  {% set closed %}
    select held.{{ scd_id }} as weft_id, given.{{ valid_from }} as weft_closed, false as weft_gone
    from {{ held }} join {{ given }} on {{ same_key }} where {{ changed }}{% if marks %} or held.{{ is_deleted }} = 'True'{% endif %}
    {% if deletes != 'ignore' %}
      union all select held.{{ scd_id }}, {{ now }}, true from {{ held }} left join {{ given }} on {{ same_key }}
      where given.weft_key_1 is null{% if marks %} and coalesce(held.{{ is_deleted }}, 'False') <> 'True'{% endif %}
    {% endif %}
  {% endset %}
  {% do adapter.execute(create_table_as(true, closing, closed)) %}
  {% call statement('main') %}
    {% if marks %}
      insert into {{ target }} ({{ get_quoted_csv(all) }})
      select {{ get_quoted_csv(own) }}, {{ snapshot_hash_arguments([scd_id, now]) }}, {{ now }}, {{ now }}, {{ valid_to }}, 'True'
      from {{ target }} where {{ is_open }} and {{ scd_id }} in (select weft_id from {{ closing }} where weft_gone);
    {% endif %}
    update {{ target }} set {{ valid_to }} = weft_closed from {{ closing }} where {{ scd_id }} = weft_id and {{ is_open }};
    insert into {{ target }} ({{ get_quoted_csv(all) }})
    select {% for name in all %}given.{{ adapter.quote(name) }}{{ ', ' if not loop.last }}{% endfor %}
    from {{ given }} left join {{ held }} on {{ same_key }} where held.weft_key_1 is null
  {% endcall %}
  {% do adapter.drop_relation(batch) %}{% do adapter.drop_relation(closing) %}`

/** It keeps the columns and the ids that dbt gives, so that a snapshot's history goes on in the same table. */
export const SNAPSHOT = materialization(
  'snapshot',
  'table',
  `${SETTINGS}{% if existing %}${MERGE}{% else %}{% do adapter.execute(create_table_as(false, target, opened)) %}{% endif %}`,
)
