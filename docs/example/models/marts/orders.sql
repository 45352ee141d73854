{{ config(materialized='incremental', pre_hook="{{ empty_slot('ordered_at') }}") }}

select
    orders.order_id,
    orders.customer_id,
    orders.product_id,
    orders.ordered_at,
    products.category,
    payments.payment_status,
    payments.payment_method,
    case when payments.payment_status = 'succeeded' then orders.quantity * products.price_cents else 0 end as revenue_cents
from {{ ref('stg_shopify__orders') }} as orders
join {{ ref('products') }} as products using (product_id)
left join {{ ref('stg_stripe__payments') }} as payments using (order_id)
{% if is_incremental() %}
where {{ in_slot('orders.ordered_at') }}
{% else %}
where orders.ordered_at < {{ slot_end() }}
{% endif %}
