select order_id, payment_status, revenue_cents
from {{ ref('orders') }}
where revenue_cents <> 0 and payment_status is distinct from 'succeeded'
