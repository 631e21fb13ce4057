-- title: Which pipelines fetch the pages, and which supply the cited ones?
-- grain: one row per pipeline label
-- order: 20
-- caveat: A share is of the labelled pages. A page with two labels counts under its first.
-- empty: No turn in scope fetched a page.
-- note: select case
--     when count(result_source) = 0
--     then format('None of the {:,} fetched pages has a pipeline label, so there are no shares. ', sum(sources)::bigint)
--       || 'ChatGPT sent labels only from about May to July 2026.'
--     else format('{:,} of the {:,} fetched pages ({:.1f}%) have a pipeline label.', sum(sources) filter (result_source is not null)::bigint,
--       sum(sources)::bigint, 100 * sum(sources) filter (result_source is not null) / sum(sources))
--   end from result
with cells as (
    select split, engine, result_source, account, cluster_id,
        count(*) as pages, count_if(is_cited) as cited
    from fetched_pages
    group by all
),

account_weights as (
    select split, engine, account,
        equal_weight(sum(pages), avg(1 / sum(pages)) over (partition by split, engine)) as weight
    from cells
    where result_source is not null
    group by split, engine, account
),

by_prompt as (
    select cells.split, cells.engine, result_source, cluster_id,
        sum(pages) as pages, sum(cited) as cited, sum(pages * weight) as weighted
    from cells
    left join account_weights on cells.split is not distinct from account_weights.split
        and cells.engine = account_weights.engine and cells.account = account_weights.account
    group by all
),

prompt_totals as (
    select split, engine, cluster_id,
        sum(pages) as all_pages, sum(cited) as all_cited, sum(weighted) as all_weighted
    from by_prompt
    where result_source is not null
    group by all
),

wholes as (
    select split, engine, cluster_sizes(all_pages) as pages_whole,
        cluster_sizes(all_cited) as cited_whole, cluster_sizes(all_weighted) as weighted_whole
    from prompt_totals
    group by split, engine
)

select
    part.split,
    result_source,
    sum(pages) as sources,
    any_value(pages_whole).n::bigint as labelled,
    share(pages, pages_whole) as share,
    share_low(pages, all_pages, pages_whole) as low,
    share_high(pages, all_pages, pages_whole) as high,
    sum(cited) as cited,
    any_value(cited_whole).n::bigint as labelled_cited,
    share(cited, cited_whole) as cited_share,
    share_low(cited, all_cited, cited_whole) as cited_low,
    share_high(cited, all_cited, cited_whole) as cited_high,
    round(share(weighted, weighted_whole), 12) as equal_weight_share,
    share_low(weighted, all_weighted, weighted_whole) as equal_weight_low,
    share_high(weighted, all_weighted, weighted_whole) as equal_weight_high,
    count(*) as prompts,
    part.engine
from by_prompt as part
left join prompt_totals on part.split is not distinct from prompt_totals.split
    and part.engine = prompt_totals.engine and part.cluster_id = prompt_totals.cluster_id
left join wholes on part.split is not distinct from wholes.split
    and part.engine = wholes.engine and result_source is not null
group by part.split, part.engine, result_source
order by part.split, part.engine, result_source is null, sources desc, result_source;
