{{ config(materialized='incremental', incremental_strategy='delete+insert', unique_key='slot') }}

select
    coalesce(try_cast('{{ var("scheduled_for", "") }}' as timestamp), {{ slot_end() }}) as slot,
    {{ slot_start() }} as slot_start,
    {{ slot_end() }} as slot_end,
    {{ utc_now() }} as built_at
