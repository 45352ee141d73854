select
    id as payment_id,
    order_id,
    status as payment_status,
    payment_method_type as payment_method,
    epoch_ms(created * 1000) as charged_at
from {{ source('stripe', 'charges') }}
