{#
    Stands in for the connectors. It makes up an order for every minute of the last week.
    A row depends on its minute alone, so every run of a slot sees the same data.
#}
{% macro load_raw_tables() %}
    {% set now = utc_now() %}

    create schema if not exists raw_shopify;
    create schema if not exists raw_stripe;
    create schema if not exists raw_zendesk;

    create or replace table raw_shopify.customers as
    select
        id,
        ['DE', 'FR', 'GB', 'JP', 'US', 'US', 'BR', 'CA'][1 + (hash(id) % 8)::int] as country_code,
        ['none', 'monthly', 'weekly'][1 + (hash(id, weekofyear({{ now }} + to_days(id::int))) % 3)::int] as subscription,
        {{ now }} - interval 4 minute as _fivetran_synced
    from range(1, 501) as customers (id);

    create or replace table raw_shopify.orders as
    with minutes as (
        select unnest(range(date_trunc('minute', {{ now }}) - interval 7 day, {{ now }}, interval 1 minute)) as created_at
    )
    select
        epoch(created_at)::bigint // 60 as id,
        1 + (hash(id, 'customer') % 500)::int as customer_id,
        1 + (hash(id, 'product') % 8)::int as product_id,
        1 + (hash(id, 'quantity') % 4)::int as quantity,
        created_at,
        {{ now }} - interval 4 minute as _fivetran_synced
    from minutes;

    create or replace table raw_stripe.charges as
    select
        'ch_' || id as id,
        id as order_id,
        case hash(id, 'status') % 40 when 0 then 'failed' when 1 then 'refunded' else 'succeeded' end as status,
        ['card', 'card', 'sepa_debit', 'link'][1 + (hash(id, 'method') % 4)::int] as payment_method_type,
        epoch(created_at)::bigint + 5 as created,
        {{ now }} - interval 12 minute as _airbyte_extracted_at
    from raw_shopify.orders;

    create or replace table raw_zendesk.tickets as
    select
        id // 90 as id,
        case when id % 3600 > 0 then customer_id end as requester_id,
        ['delivery', 'billing', 'product'][1 + (hash(id, 'topic') % 3)::int] as topic,
        created_at,
        {{ now }} - interval 3 hour as _fivetran_synced
    from raw_shopify.orders
    where id % 90 = 0;
{% endmacro %}
