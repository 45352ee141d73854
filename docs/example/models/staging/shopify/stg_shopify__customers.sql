select id as customer_id, country_code, subscription
from {{ source('shopify', 'customers') }}
