-- title: Which domains are fetched, cited and linked, and how concentrated are the citations?
-- grain: one row per domain
-- order: 60
-- caveat: Counts are of pages, once per turn. The citation rate counts only the rated ones: those of complete answers
--   with a result list.
-- caveat: The cumulative share adds up the cited shares down the ranking. Effective domains is the number of equally cited
--   domains that would be as concentrated.
-- empty: No turn in scope fetched or linked a page.
-- note: select format('The leading {} of the {:,} cited domains have {:.0f}% of the cited pages.', count(*), max(cited_domains), 100 * max(cumulative_share))
--   from (from result where cited > 0 order by cumulative_share limit 10)
--   having count(*) < max(cited_domains) and (select count(split) = 0 from result)
with totals as materialized (
    select split, domain,
        count_if(is_fetched) as fetched, count_if(is_cited) as cited, count_if(is_linked) as linked
    from turn_pages
    where domain is not null
    group by all
),

ranking as materialized (
    select *,
        row_number() over by_citations as place,
        sum(cited) over by_citations / nullif(sum(cited) over whole, 0) as cumulative_share,
        count_if(cited > 0) over whole as cited_domains,
        sum(cited) over whole ^ 2 / nullif(sum(cited ^ 2) over whole, 0) as effective_domains
    from totals
    window whole as (partition by split), by_citations as (whole order by cited desc, fetched desc, domain)
    qualify is_leading(place)
),

prompt_totals as materialized (
    select split, cluster_id, count(*) as all_cited from turn_pages where is_cited and domain is not null group by all
),

wholes as (
    select split, cluster_sizes(all_cited) as whole from prompt_totals group by split
),

by_prompt as (
    select split, domain, cluster_id, count_if(fetched > 0) as turns, sum(cited) as cited,
        sum(rated) as rated, sum(if(rated > 0, cited, 0)) as rated_cited
    from (
        select split, domain, cluster_id, record_id, count_if(is_fetched) as fetched, count_if(is_cited) as cited, count_if(is_rated) as rated
        from turn_pages
        where domain in (select domain from ranking)
        group by all)
    group by all
),

rates as (
    select part.split, domain, sum(turns) as turns, sum(rated) as rated, sum(rated_cited) as rated_cited,
        rate(rated_cited, rated) as citation_rate, rate_low(rated_cited, rated) as low, rate_high(rated_cited, rated) as high,
        any_value(whole).n::bigint as all_cited,
        share(cited, whole) as cited_share,
        share_low(cited, coalesce(all_cited, 0), whole) as cited_low,
        share_high(cited, coalesce(all_cited, 0), whole) as cited_high
    from by_prompt as part
    left join prompt_totals on part.split is not distinct from prompt_totals.split and part.cluster_id = prompt_totals.cluster_id
    left join wholes on part.split is not distinct from wholes.split
    group by part.split, domain
)

select
    ranking.split, ranking.domain, fetched, linked, cited, cited_share, cited_low, cited_high, cumulative_share,
    rated, rated_cited, citation_rate, low, high,
    turns, fetched / nullif(turns, 0) as pages_per_answer, all_cited, cited_domains, effective_domains
from ranking
join rates on ranking.split is not distinct from rates.split and ranking.domain = rates.domain
order by ranking.split, place;
