-- title: Which pages are cited most?
-- grain: one row per page
-- order: 70
-- caveat: Counts are of turns. The citation rate counts only the rated ones: complete answers with a result list.
-- empty: No turn in scope fetched or linked a page.
with totals as materialized (
    select split, page, count_if(is_fetched) as fetched, count_if(is_cited) as cited, count_if(is_linked) as linked
    from turn_pages
    group by split, page
),

-- Sorting millions of pages is slow, so their counts first tell which of them can lead.
floors as (
    select min(cited) as cited
    from (
        select cited from totals group by split, cited
        qualify is_leading(1 + sum(count(*)) over (partition by split order by cited desc) - count(*)))
),

ranking as materialized (
    from totals
    where cited >= (from floors)
    qualify is_leading(row_number() over (partition by split order by cited desc, fetched desc, page))
),

by_prompt as (
    select split, page, cluster_id, min(title) as title, min(domain) as domain,
        count_if(is_rated) as rated, count(*) filter (is_rated and is_cited) as rated_cited
    from turn_pages
    where page in (select page from ranking)
    group by all
),

rates as (
    select split, page, min(title) as title, min(domain) as domain, count(*) as prompts,
        sum(rated) as rated, sum(rated_cited) as rated_cited,
        rate(rated_cited, rated) as citation_rate, rate_low(rated_cited, rated) as low, rate_high(rated_cited, rated) as high
    from by_prompt
    group by split, page
)

select
    ranking.split, ranking.page, fetched, cited, linked, prompts, rated, rated_cited, citation_rate, low, high, title, domain
from ranking
join rates on ranking.split is not distinct from rates.split and ranking.page = rates.page
order by ranking.split, cited desc, fetched desc, ranking.page;
