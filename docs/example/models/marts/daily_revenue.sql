select
    orders.ordered_at::date as ordered_on,
    customers.region,
    orders.category,
    count(*) as orders,
    sum(orders.revenue_cents) as revenue_cents
from {{ ref('orders') }} as orders
join {{ ref('customers') }} as customers using (customer_id)
group by all
