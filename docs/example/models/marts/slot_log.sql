{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='scheduled_for') }}

select
    coalesce(try_cast('{{ var("scheduled_for", "") }}' as timestamp), {{ slot_end() }}) as scheduled_for,
    {{ slot_start() }} as slot_start,
    {{ slot_end() }} as slot_end,
    timestamp '{{ run_started_at.strftime("%Y-%m-%d %H:%M:%S") }}' as built_at
