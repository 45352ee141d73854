select id as order_id, customer_id, product_id, quantity, created_at as ordered_at
from {{ source('shopify', 'orders') }}
