select id as ticket_id, requester_id as customer_id, topic, created_at as opened_at
from {{ source('zendesk', 'tickets') }}
