-- title: How often are pages cited, by the channel that they came through?
-- grain: one row per channel (ref_type)
-- order: 50
-- caveat: Only this report is comparable with Ahrefs' rates by channel (reddit 1.93%, youtube 0.51%, over 1.4 million prompts).
--   A Reddit page that came through search counts under search.
-- caveat: Pages with no stated channel get no rate, since many are known only from being cited.
-- empty: No complete answer in scope has a result list, which a citation rate needs. Exports often hold none.
with by_prompt as (
    select split, ref_type, cluster_id, count(*) as fetched, count_if(is_cited) as cited,
        if(ref_type is null, 0, count(*)) as rated
    from fetched_pages
    where is_rated
    group by split, ref_type, cluster_id
)

select
    split,
    ref_type as channel,
    sum(fetched) as fetched,
    sum(cited) as cited,
    rate(cited, rated) as citation_rate,
    rate_low(cited, rated) as low,
    rate_high(cited, rated) as high,
    count(*) as prompts
from by_prompt
group by split, ref_type
order by split, channel is null, fetched desc, channel;
