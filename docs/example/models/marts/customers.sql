with spending as (
    select customer_id, count(*) as orders, sum(revenue_cents) as revenue_cents, max(ordered_at) as last_ordered_at
    from {{ ref('orders') }}
    group by customer_id
),

support as (
    select customer_id, count(*) as tickets
    from {{ ref('stg_zendesk__tickets') }}
    group by customer_id
)

select
    customers.customer_id,
    customers.subscription,
    countries.country_name,
    countries.region,
    coalesce(spending.orders, 0) as orders,
    coalesce(spending.revenue_cents, 0) as revenue_cents,
    spending.last_ordered_at,
    coalesce(support.tickets, 0) as tickets
from {{ ref('stg_shopify__customers') }} as customers
join {{ ref('countries') }} as countries using (country_code)
left join spending using (customer_id)
left join support using (customer_id)
