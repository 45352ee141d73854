{# The database's clock. If Jinja read the clock, dbt would have to parse the whole project for every run. #}
{% macro utc_now() -%}
    (current_timestamp at time zone 'UTC')
{%- endmacro %}

{# The window of a run, as UTC timestamps. Without slot vars it is the last 24 hours. #}
{% macro slot_end() -%}
    {%- if var("slot_end", none) -%}
        timestamp '{{ var("slot_end") }}'
    {%- else -%}
        {{ utc_now() }}
    {%- endif -%}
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
