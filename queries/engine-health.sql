-- title: Which upstream engines are blocked or silent?
-- grain: one row per upstream engine and day
-- order: 340
-- engines: each
-- caveat: Failed means that SearXNG listed the engine as unresponsive. Silent means no result and no error from an
--   engine that the account had used by that day, which is also so when the search was in another category.
-- caveat: A row named after the service itself counts searches that failed outright, as with HTTP 429.
-- caveat: A chat turn counts as one search, and only in an account whose tool reports unresponsive engines.
-- empty: No SearXNG or Brave response is in scope. Run `citetrace probe`, or load a HAR of that traffic.
-- note: select 'A row with no day comes from responses that were saved without their time.' from result
--   where day is null and coalesce(getvariable('split_by')::varchar, '') not in ('week', 'month') limit 1
with searches as (
    select split, engine, account, cluster_id, record_id, asked_at::date as asked_on,
        is_bare_search and status = 'failed' as is_lost
    from records_in_scope
    where searched
    qualify is_bare_search or bool_or(record_id in (select record_id from engine_failures)) over (partition by engine, account)
),

sightings as (
    select record_id, unnest(list_prepend(result_source, other_result_sources)) as upstream, false as is_failure, null as reason
    from sources semi join searches using (record_id)
    where result_source is not null
    union all
    select record_id, upstream, true, reason from engine_failures
    union all
    select record_id, engine, false, null from searches
    where not is_lost and (engine = 'brave' or (engine, account) in (select (engine, account) from searches where is_lost))
),

outcomes as (
    select record_id, upstream, bool_or(is_failure) as has_failed, min(reason) as reason
    from sightings
    group by all
),

in_use as (
    select engine, account, upstream, min(asked_on) as since
    from outcomes
    join searches using (record_id)
    group by all
),

by_prompt as (
    select split, engine, upstream, cluster_id,
        if(getvariable('split_by')::varchar in ('week', 'month'), null, asked_on) as day,
        count(*) as total, count(*) filter (has_failed) as hits, count(*) filter (has_failed is null) as silent,
        list(reason) as reasons
    from searches
    join in_use using (engine, account)
    left join outcomes using (record_id, upstream)
    -- A search that failed outright says nothing of the engines behind it.
    where has_failed is not null or not is_lost and coalesce(asked_on >= since, asked_on is null)
    group by all
)

select
    split, engine, upstream, day,
    sum(total) as searches,
    sum(total - hits - silent) as answered,
    sum(silent) as silent,
    sum(hits) as failed,
    rate(hits, total) as failure_rate,
    rate_low(hits, total) as low,
    rate_high(hits, total) as high,
    nullif(array_to_string(list_sort(list_distinct(flatten(list(reasons)))), '; '), '') as reasons
from by_prompt
group by split, engine, upstream, day
order by split, engine, upstream, day;
