-- title: Are pages near the top of a result list cited more?
-- grain: one row per band of ranks
-- order: 90
-- caveat: Rank is the place in the first list that has the page. ChatGPT groups its lists by domain, so this need not be
--   the search engine's order. Pages that no list has are left out.
-- caveat: The citation-by-age report does the same by the age of the page.
-- empty: No complete answer in scope has a result list, which a citation rate needs. Exports often hold none.
with by_prompt as (
    select split, cluster_id,
        case when rank <= 5 then rank when rank <= 10 then 6 when rank <= 20 then 11 else 21 end as first_rank,
        count(*) as fetched, count_if(is_cited) as cited
    from fetched_pages
    where is_rated and rank is not null
    group by all
)

select
    split,
    case first_rank when 6 then '6–10' when 11 then '11–20' when 21 then '21+' else first_rank::varchar end as rank,
    sum(fetched) as fetched,
    sum(cited) as cited,
    rate(cited, fetched) as citation_rate,
    rate_low(cited, fetched) as low,
    rate_high(cited, fetched) as high,
    count(*) as prompts
from by_prompt
group by split, first_rank
order by split, first_rank;
