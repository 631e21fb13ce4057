-- The counts of truth.json, taken from the tables alone.
with chosen as (
    select record_id, engine, status, has_result_list, turn_use_case from records where $condition
),
pages as (
    from sources join chosen using (record_id)
)
select 'totals' as topic, 'records' as key, count(*) as n, 0 as cited from chosen
union all select 'totals', 'sources', count(*), 0 from pages
union all select 'totals', 'fetched', count(*), 0 from pages where is_fetched
union all select 'totals', 'cited', count(*), 0 from pages where is_cited
union all select 'totals', 'citations', count(*), 0 from citations join chosen using (record_id)
union all select 'queries', kind, count(*), 0 from queries join chosen using (record_id) group by kind
union all select 'personal', kind, count(*), 0 from personal_sources join chosen using (record_id) group by kind
union all select 'mentions', kind, count(*), 0 from mentions join chosen using (record_id) group by kind
union all
select 'use cases', coalesce(turn_use_case, 'unknown'), count(*), 0
from chosen where engine = 'chatgpt' group by turn_use_case
union all
select 'pipelines', coalesce(result_source, 'unknown'), count(*), 0
from pages where engine = 'chatgpt' and is_fetched group by result_source
union all
select 'platforms', platform, count(*), count(*) filter (is_cited)
from pages where platform in ('Reddit', 'YouTube') and is_fetched and status = 'complete' and has_result_list
group by platform;
