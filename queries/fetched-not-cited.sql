-- title: Which domains reach the model and are then passed over?
-- grain: one row per domain with a page that was fetched but not cited
-- order: 80
-- caveat: Counts are of pages, once per complete answer with a result list. A page may shape an answer without being cited.
-- empty: No complete answer with a result list left a page uncited. Exports often hold no result lists.
with ranking as materialized (
    select split, domain, count(*) as pages, count_if(not is_cited) as not_cited
    from fetched_pages
    where is_rated and domain is not null
    group by split, domain
    having not_cited > 0
    qualify is_leading(row_number() over (partition by split order by not_cited desc, pages, domain))
),

by_prompt as (
    select split, domain, cluster_id, count(*) as fetched, count_if(is_cited) as cited,
        count_if(is_opened and not is_cited) as opened_not_cited,
        count(*) filter (rank <= 3 and not is_cited) as top_three_not_cited
    from fetched_pages
    where is_rated and domain in (select domain from ranking)
    group by all
)

select
    split, domain,
    sum(fetched - cited) as not_cited,
    sum(fetched) as fetched,
    sum(cited) as cited,
    rate(cited, fetched) as citation_rate,
    rate_low(cited, fetched) as low,
    rate_high(cited, fetched) as high,
    sum(opened_not_cited) as opened_not_cited,
    sum(top_three_not_cited) as top_three_not_cited,
    count(*) as prompts
from by_prompt
semi join ranking on by_prompt.split is not distinct from ranking.split and by_prompt.domain = ranking.domain
group by split, domain
order by split, not_cited desc, fetched, domain;
