select opened_at::date as opened_on, topic, count(*) as tickets
from {{ ref('stg_zendesk__tickets') }}
group by all
