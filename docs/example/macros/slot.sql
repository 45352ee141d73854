{# The window of a run, as UTC timestamps. Without slot vars it is the day before the start of dbt. #}

{% macro slot_end() -%}
    timestamp '{{ var("slot_end", run_started_at.strftime("%Y-%m-%dT%H:%M:%SZ")) }}'
{%- endmacro %}

{% macro slot_start() -%}
    {%- if var("slot_start", none) -%}
        timestamp '{{ var("slot_start") }}'
    {%- else -%}
        ({{ slot_end() }} - interval 1 day)
    {%- endif -%}
{%- endmacro %}

{% macro in_slot(column) -%}
    {{ column }} >= {{ slot_start() }} and {{ column }} < {{ slot_end() }}
{%- endmacro %}

{# A pre-hook. A rerun or backfill gets the same window again, and Run now overlaps the next, so a model empties it first. #}
{% macro empty_slot(column) -%}
    {%- if is_incremental() -%}
        delete from {{ this }} where {{ in_slot(column) }}
    {%- endif -%}
{%- endmacro %}
